"""Says why a query failed. DuckDB's own messages quote cells and paths, so they are kept apart as `detail`."""

import duckdb

from ...errors import InvalidInputError

_CAUSES: list[tuple[type[Exception], str]] = [
    (duckdb.ConversionException, "A value or an input does not fit the type that it is used as. Try TRY_CAST."),
    (duckdb.OutOfRangeException, "A number grew past what its type holds. Cast it to DOUBLE."),
    (duckdb.BinderException, "An input does not fit the type that it is used as. Add a cast."),
    (duckdb.IOException, "A bound file could not be read. Check that it is still there, and bind it again."),
]


class QueryError(InvalidInputError):
    """Its message holds no value of any row. `detail` may, and is for the person who bound the data alone."""

    def __init__(self, message: str, *, detail: str = "", path: str | None = None, line: int | None = None) -> None:
        place = f"{path}, line {line}: " if path and line else f"{path}: " if path else ""
        super().__init__(place + message)
        self.reason, self.detail, self.path, self.line = message, detail, path, line

    def at(self, path: str) -> "QueryError":
        return self if self.path else QueryError(self.reason, detail=self.detail, path=path)

    def in_full(self) -> "QueryError":
        return QueryError(f"{self.reason}\n{self.detail}".strip(), path=self.path, line=self.line)


class QueryCancelledError(InvalidInputError):
    def __init__(self) -> None:
        super().__init__("The query was cancelled.")


def failure(error: Exception, seconds: float, megabytes: int) -> QueryError:
    if isinstance(error, duckdb.InterruptException):
        return QueryError(
            f"The query was stopped after {seconds:g} s. Check its joins and recursion, or raise query_timeout."
        )
    if isinstance(error, duckdb.OutOfMemoryException):
        return QueryError(
            f"The query needs more than {megabytes:,} MB of memory. Filter or group earlier, or raise query_memory."
        )
    cause = next((text for kind, text in _CAUSES if isinstance(error, kind)), "Run it in Python for the details.")
    return QueryError(f"The query failed on the rows ({type(error).__name__}). {cause}", detail=str(error))
