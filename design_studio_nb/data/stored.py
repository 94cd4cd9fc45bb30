"""A design's schema on disk, which is how other processes come by stand-ins."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..disk import replace_file
from ..store.paths import STUDIO_FOLDER
from ..store.record import read_record
from .shape import Schema

_SCHEMA = TypeAdapter(Schema)


def read_schema(root: Path) -> Schema:
    """What was last bound to the design in this folder, or to its original, on top of its contract."""
    if (record := read_record(root)) is None:
        return {}
    files = (_file(root, key) for key in (record.id, record.family) if key and key.replace("-", "").isalnum())
    file = next((file for file in files if file.is_file()), None)
    try:
        return contract(root) | (_SCHEMA.validate_json(file.read_bytes()) if file else {})
    except ValidationError:  # It is derived, and the next bind writes it again.
        return contract(root)


def write_schema(root: Path, design_id: str, schema: Schema) -> None:
    replace_file(_file(root, design_id), _SCHEMA.dump_json(schema, indent=2))


def contract(root: Path) -> Schema:
    """The schema that the design was frozen with. Empty unless it is frozen."""
    record = read_record(root)
    try:
        return _SCHEMA.validate_python(record.freeze.data) if record and record.freeze else {}
    except ValidationError:
        return {}


def as_json(schema: Schema) -> dict[str, object]:
    return dict(_SCHEMA.dump_python(schema))


def _file(root: Path, design_id: str) -> Path:
    return root.parent / STUDIO_FOLDER / "data" / f"{design_id}.json"
