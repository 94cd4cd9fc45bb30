"""`%studio` and `%%design`, which `%load_ext design_studio_nb` adds."""

import argparse
from typing import Any, NoReturn

from IPython.core.magic import Magics, cell_magic, line_magic, magics_class

from ..agent.chat.ask_once import ask_once
from ..core.operations.declaration import LEVELS
from ..design import Design
from ..environment import split_arguments
from ..errors import InvalidInputError
from ..workspace import Workspace
from .studio import Studio


class _Line(argparse.ArgumentParser):
    def __init__(self, magic: str) -> None:
        super().__init__(prog=magic, add_help=False, allow_abbrev=False)
        self.add_argument("design", nargs="?")
        self.add_argument("--workspace", metavar="DIR")

    def error(self, message: str) -> NoReturn:
        raise InvalidInputError(f"{message}. {self.format_usage().strip().capitalize()}")

    def read(self, line: str) -> argparse.Namespace:
        try:
            return self.parse_args(split_arguments(line))
        except ValueError as error:
            self.error(str(error))


@magics_class
class StudioMagics(Magics):
    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self.studios: dict[str, Studio] = {}
        """By the line that opened each, the latest last."""

    @line_magic
    def studio(self, line: str) -> Studio:
        """%studio [design] [--workspace DIR] [--access LEVEL] [--height PIXELS]

        Show the Studio. Running the same line again shows the same one.
        """
        parser = _Line("%studio")
        parser.add_argument("--access", choices=LEVELS)
        parser.add_argument("--height", type=int)
        studio = self.studios.pop(line, None)
        if studio is None or studio.comm is None:
            studio = Studio(**vars(parser.read(line)))
        self.studios[line] = studio
        return studio

    @cell_magic
    def design(self, line: str, cell: str) -> None:
        """%%design [design] [--workspace DIR] [--again]

        Send the cell's text to the design agent and wait for it. Text that was applied before is skipped.
        Without a name, it acts on the design in the latest %studio.
        """
        parser = _Line("%%design")
        parser.add_argument("--again", action="store_true")
        options = parser.read(line)
        design = self._chosen(options.design, options.workspace)
        if (run := ask_once(design, cell, options.again)) is None:
            print(f"Already applied to {design.slug}. Add --again to send it once more.")
            return
        try:
            print(run.wait().summary)
        except KeyboardInterrupt:
            run.cancel()
            raise

    def _chosen(self, slug: str | None, folder: str | None) -> Design:
        latest = next((studio for studio in reversed(self.studios.values()) if studio.comm), None)
        workspace = latest.workspace if latest and folder is None else Workspace(folder)
        if slug is not None:
            return workspace.create(slug, exist_ok=True)
        if latest and folder is None and isinstance(latest.design, Design):
            return latest.design
        if len(workspace) != 1:
            raise InvalidInputError("Name the design, as in `%%design shop`, or open one with `%studio shop` first.")
        return next(iter(workspace))
