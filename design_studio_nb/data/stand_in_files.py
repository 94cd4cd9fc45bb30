"""The page API's files, for a page with no kernel behind it: a tab of its own, or the headless browser.

Over a network, only stand-ins are ever served this way.
"""

from dataclasses import replace
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import to_json

from ..core.preview.serve import Response, respond
from ..core.preview.site import Site
from ..resources import bundle
from ..validation import describe_faults
from .bound import StandIns
from .figures import plotly_script
from .page_data import MAX_QUERIES, PageData, PageQuery
from .running import all_answers
from .stored import read_schema

FOLDER = "_studio/data/"
"""No file of a design is served from here. It is also in js/src/frame/data.ts."""
_BATCH = TypeAdapter(Annotated[list[PageQuery], Field(max_length=MAX_QUERIES)])


def respond_with_stand_ins(site: Site, path: str, navigation: bool, body: bytes) -> Response:
    """Answer a frame's request for a file of the design or of the page API."""
    return respond_with_data(site, path, navigation, body, None, "marked")


def respond_with_data(
    site: Site, path: str, navigation: bool, body: bytes, data: PageData | None, stand_ins: StandIns
) -> Response:
    """`data` takes the place of the stand-ins. Only the headless browser is given any, for an export."""
    answer = None
    if path.startswith(FOLDER):
        data = data or PageData(site, read_schema(site.root), state=site.state)
        try:
            answer = _data_file(data, path.removeprefix(FOLDER), body, stand_ins)
        except ValidationError as error:
            return Response(400, "text/plain", f"These are no queries ({describe_faults(error)}).".encode())
    return Response(200, "application/json", answer) if answer else respond(site, path, navigation)


def _data_file(data: PageData, name: str, body: bytes, stand_ins: StandIns) -> bytes | None:
    """The JSON that answers a request, or None if the name is that of none."""
    if name == "start":
        return to_json({"runtime": bundle("data.js"), "catalogue": replace(data.catalogue(), stand_ins=stand_ins)})
    if name == "queries":
        return to_json(all_answers(data, _BATCH.validate_json(body)))
    if name == "plotly" and any(offer.figure and offer.real for offer in data.catalogue().bindings.values()):
        return to_json(plotly_script())
    return to_json(bundle("charts.js")) if name == "charts" else None
