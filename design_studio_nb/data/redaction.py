"""What may be repeated of a frame's report on a picked element while that frame shows real rows."""

from dataclasses import dataclass

from ..core.preview.site import Site
from .query_files import query_path
from .shape import Schema
from .stand_ins import stand_in

_TAGS = (
    "a article b button canvas circle dd details div dl dt em figure g h1 h2 h3 h4 h5 h6 i img input label li line "
    "meter ol option p path progress rect section select small span strong svg table tbody td text tfoot th thead "
    "time tr ul"
)
PLAIN_TAGS = frozenset(_TAGS.split())
"""A script can name an element after a row, so other names are not repeated."""


@dataclass(frozen=True)
class BoundOrigin:
    name: str
    stand_in: str


def known_origin(reported: str, schema: Schema, site: Site) -> BoundOrigin | None:
    """The binding and column that a frame named, as far as the schema has them, or else the named query."""
    name, _, column = reported.partition(".")
    if (shape := schema.get(name)) is None:
        return BoundOrigin(name, "") if site.read(query_path(name)) is not None else None
    shape = shape.named if shape.named and column in shape.named.columns else shape
    if column not in shape.columns or (table := stand_in(shape).table) is None:
        return BoundOrigin(name, "")
    return BoundOrigin(reported, str(table.rows[0][table.names.index(column)]))
