"""Parses the command line."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from ..errors import StudioError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="design-studio",
        description="Start JupyterLab on the Design Studio tour. Other options are passed to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument("--workspace", type=Path, default=Path(), metavar="DIR", help="the folder to work in")
    options, for_jupyter = parser.parse_known_args(arguments)
    try:
        from .lab import start_lab

        start_lab(options.workspace, for_jupyter)
    except StudioError as error:
        print(f"design-studio: {error}", file=sys.stderr)
        return 1
    return 0
