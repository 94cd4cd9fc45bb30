"""Parquet and CSV files, which are read where they lie for each query."""

import glob
import re
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet
from duckdb import DuckDBPyConnection

from ...errors import InvalidInputError, NotFoundError
from ...temporary_folder import temporary_folder
from ..sql.database import database
from ..sql.failures import QueryError
from ..sql.statement import Read, Source, literal
from .csv_encoding import is_utf8, utf8_copy
from .csv_format import csv_rows
from .scanned import Binding, ScannedSource

_PARQUET = re.compile(r".*\.(parquet|parq|pq)", re.IGNORECASE)
_CSV = re.compile(r".*\.(csv|tsv)(\.gz|\.zst)?", re.IGNORECASE)
_HIDDEN = re.compile(r"\..*|_[^=]*")
"""Such as .ipynb_checkpoints, which holds second copies of the rows. A folder such as _year=2026 is a column."""
_SPARK_FILES = {"_SUCCESS", "_temporary", "_metadata", "_common_metadata"}
_SNIFF_SECONDS = 3600


class FileSource(ScannedSource):
    """`path` is a file, a folder or a glob. Several files are matched by column name."""

    def __init__(self, path: Path, binding: Binding) -> None:
        self.path, self._binding = path.expanduser().absolute(), binding
        if (self.path / "_delta_log").is_dir():
            raise InvalidInputError(
                f"{path} is a Delta table, whose files also hold deleted rows. Bind polars.scan_delta(path) instead."
            )
        self._stamps = _stamps(self.path)
        self.files = list(self._stamps)
        if not self.files:
            raise NotFoundError(f"{binding.name} cannot be bound: there is no Parquet or CSV file at {path}.")
        try:
            if all(map(_PARQUET.fullmatch, self.files)):
                self._open_parquet()
            elif all(map(_CSV.fullmatch, self.files)):
                self._open_csv()
            else:
                raise InvalidInputError(f"{path} must be Parquet or CSV, and not both. Read other files with pandas.")
        except (QueryError, pa.ArrowException, OSError) as error:
            raise InvalidInputError(f"{path} cannot be read. {getattr(error, 'detail', '') or error}") from None

    def refreshed(self) -> Source:
        return self if _stamps(self.path) == self._stamps else FileSource(self.path, self._binding)

    def _scan(self, cursor: DuckDBPyConnection, read: Read | None) -> str:
        return self._call

    def _has_nanoseconds(self, sql: str) -> bool:
        with database().cursor(_SNIFF_SECONDS) as cursor:
            return bool(cursor.sql(f"SELECT 1 FROM {self._call} WHERE epoch_ns({sql}) % 1000 != 0 LIMIT 1").fetchall())

    def _arguments(self, files: list[str]) -> tuple[str, list[str]]:
        """Those of DuckDB's reader, which takes each name as a glob, and the paths that it must be allowed."""
        patterns = [glob.escape(file) for file in files]
        arguments = f"[{', '.join(map(literal, patterns))}]{', union_by_name = true' * (len(files) > 1)}"
        return arguments + ", hive_partitioning = false" * self.path.is_file(), [*files, *patterns]

    def _open_parquet(self) -> None:
        arguments, allowed = self._arguments(self.files)
        self._call = f"read_parquet({arguments})"
        with database(allowed).cursor() as cursor:
            names = cursor.sql(f"SELECT * FROM {self._call}").columns
            self.rows = cursor.execute(f"SELECT count(*) FROM {self._call}").fetchall()[0][0]
        if not {"file_index", "file_row_number"} & set(map(str.lower, names)):
            self._row = "file_row_number" + " + (file_index::BIGINT << 40)" * (len(self.files) > 1)
        written = {field.name: field.type for field in pyarrow.parquet.read_schema(self.files[0])}
        self._describe(self._binding, pa.schema([(name, written.get(name, pa.null())) for name in names]))

    def _open_csv(self) -> None:
        read = {file: file for file in self.files}
        if encoded := [file for file in self.files if not is_utf8(file)]:
            copies = temporary_folder(self, "design-studio-csv-")
            read |= {file: utf8_copy(file, copies) for file in encoded}
        arguments, allowed = self._arguments(list(read.values()))
        with database(allowed).cursor(_SNIFF_SECONDS) as cursor:
            self._call = csv_rows(cursor, arguments, read)
            self.rows = cursor.execute(f"SELECT count(*) FROM {self._call}").fetchall()[0][0]
        self._describe(self._binding)


def _stamps(path: Path) -> dict[str, tuple[int, int]]:
    """The size and time of each file that a path stands for."""
    if path.is_file():
        files = [path]
    elif path.is_dir():
        listed = (file for file in path.rglob("*") if _PARQUET.fullmatch(file.name) or _CSV.fullmatch(file.name))
        files = [file for file in listed if not any(map(_HIDDEN.fullmatch, file.relative_to(path).parts))]
    else:
        matches = (Path(name) for name in glob.glob(str(path), recursive=True))
        files = [file for file in matches if not _SPARK_FILES & (set(file.parts) - set(path.parts))]
    return {str(file): ((found := file.stat()).st_size, found.st_mtime_ns) for file in sorted(files) if file.is_file()}
