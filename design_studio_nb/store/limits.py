"""Sizes past which the store refuses quickly. docs/limits.md lists them."""

from ..errors import InvalidInputError

MIB = 1024 * 1024
MAX_FILE_BYTES = 200 * MIB
MAX_DESIGN_FILES = 50_000
MAX_ADOPTED_BYTES = 4096 * MIB
MAX_PATH_CHARACTERS = 1000
MAX_PATH_DEPTH = 64


def check_file_size(path: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InvalidInputError(
            f"{path} is {size / MIB:,.0f} MiB, and a file may be at most {MAX_FILE_BYTES // MIB} MiB. "
            "Shrink it or keep it outside the design."
        )


def check_file_count(count: int) -> None:
    if count > MAX_DESIGN_FILES:
        raise InvalidInputError(
            f"A design may hold at most {MAX_DESIGN_FILES:,} files. Leave out what it does not use."
        )
