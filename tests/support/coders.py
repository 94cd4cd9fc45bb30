"""A small coding agent that misbehaves on request."""

import shlex
import sys

FAULTY_CODER = shlex.join([sys.executable, "-m", "tests.support.faulty_coder"])
