"""CSV and Parquet files that were dropped on a Studio. They lie beside a design, outside its files, history and git."""

import keyword
from pathlib import Path

from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...disk import disk_errors, replace_file
from ...errors import InvalidInputError, NotFoundError
from ..data import Data
from ..query_files import NAME
from .namespace import DATA_FILE


class DroppedFiles:
    """Each is named after its binding, so the line of Python that binds it also finds a newer drop."""

    def __init__(self, design: BaseDesign) -> None:
        self._design, self._data = design, design.part(Data)
        self._folder = design.private_path("dropped")

    def paths(self) -> dict[str, Path]:
        """By the name of each one's binding."""
        files = {path.name.partition(".")[0]: path for path in sorted(self._folder.glob("*"))}
        return {name: path for name, path in files.items() if NAME.fullmatch(name) and DATA_FILE.fullmatch(path.name)}

    def is_bound(self, name: str) -> bool:
        bound = self._data.bound.get(name)
        return bool(bound and (path := getattr(bound.source, "path", None)) and path == self.paths().get(name))

    def add(self, name: str, file_name: str, content: bytes) -> None:
        """Keep a file and bind it. If it cannot be bound, the earlier one of that name stays."""
        if not NAME.fullmatch(name) or keyword.iskeyword(name):
            raise InvalidInputError(
                f"{name[:80]!r} cannot name data. Use letters, digits and _, and no Python keyword."
            )
        if (found := DATA_FILE.fullmatch(file_name)) is None:
            raise InvalidInputError(f"{file_name[:80]} is no CSV or Parquet file. Read it with pandas in a cell.")
        if alike := [other for other in self.paths() if other != name and other.lower() == name.lower()]:
            raise InvalidInputError(f"A dropped file is already called {alike[0]}. Use that name, or another.")
        path, earlier = self._folder / f"{name}{found[1].lower()}", self.paths().get(name)
        with disk_errors(f"keep {file_name[:80]}"), self._design.workspace.scratch() as scratch:
            aside = earlier and earlier.rename(scratch / earlier.name)
            try:
                replace_file(path, content)
                self._data.bind({name: path})
            except BaseException as error:
                path.unlink(missing_ok=True)
                if earlier and aside:
                    aside.rename(earlier)
                if isinstance(error, InvalidInputError):  # The person knows the file by its own name.
                    raise InvalidInputError(str(error).replace(str(path), file_name)) from None
                raise

    @operation("bind_dropped_file", "host", via=WIDGET, slow=True)
    def bind(self, name: str) -> None:
        """Bind a file that was dropped earlier, such as before a restart."""
        self._data.bind({name: self._require(name)})

    @operation("delete_dropped_file", "host", via=WIDGET)
    def delete(self, name: str) -> None:
        """Delete the Studio's copy of a dropped file, and its binding."""
        path = self._require(name)
        if self.is_bound(name):
            self._data.unbind(name)
        with disk_errors(f"delete {path.name}"):
            path.unlink()
        self._data.changed.emit(None)

    def _require(self, name: str) -> Path:
        if (path := self.paths().get(name)) is None:
            raise NotFoundError(f"There is no dropped file called {name[:80]} now. Drop it again.")
        return path
