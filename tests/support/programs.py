"""The outside programs of the integration tests. A missing one fails the test that asks for it."""

import shutil
from pathlib import Path

_MODULES = Path(__file__).parents[1] / "programs" / "node_modules"
_ADVICE = "`scripts/test --integration` installs the programs listed in tests/programs."


def program(*names):
    """The path of the first of these programs that is on PATH."""
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH. {_ADVICE}"
    return found


def from_npm(pattern):
    """The first path in the installed npm packages that matches a glob pattern."""
    found = min(_MODULES.glob(pattern), default=None)
    assert found, f"{pattern} is not in {_MODULES}. {_ADVICE}"
    return found
