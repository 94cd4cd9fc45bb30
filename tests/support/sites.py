"""Real sites, which scripts/test installs from npm."""

from pathlib import Path

MODULES = Path(__file__).parents[1] / "sites" / "node_modules"
SB_ADMIN = MODULES / "startbootstrap-sb-admin" / "dist"
CREATIVE = MODULES / "startbootstrap-creative" / "dist"
REVEAL = MODULES / "reveal.js"


def make_site(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
