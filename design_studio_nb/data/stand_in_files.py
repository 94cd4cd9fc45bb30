"""The page API's files, for a page with no kernel behind it: a tab of its own, or the headless browser.

Over a network, only stand-ins are ever served this way.
"""

import base64
from dataclasses import replace

from pydantic_core import to_json

from ..core.preview.serve import Response, respond
from ..core.preview.site import Site
from ..resources import bundle
from .bound import StandIns
from .figures import plotly_script
from .page_data import PageData, PageQuery
from .stored import read_schema

FOLDER = "_studio/data/"
"""No file of a design is served from here. It is also in js/src/frame/features/data.ts."""


def respond_with_stand_ins(site: Site, path: str, navigation: bool) -> Response:
    """Answer a frame's request for a file of the design or of the page API."""
    return respond_with_data(site, path, navigation, None, "marked")


def respond_with_data(site: Site, path: str, navigation: bool, data: PageData | None, stand_ins: StandIns) -> Response:
    """`data` takes the place of the stand-ins. Only the headless browser is given any, for an export."""
    answer = None
    if path.startswith(FOLDER):
        data = data or PageData(site, read_schema(site.root), state=site.state)
        answer = _data_file(data, path.removeprefix(FOLDER), stand_ins)
    return Response(200, "application/json", answer) if answer else respond(site, path, navigation)


def _data_file(data: PageData, name: str, stand_ins: StandIns) -> bytes | None:
    """The JSON that answers a request, or None if the name is that of none."""
    if name == "start":
        return to_json({"runtime": bundle("data.js"), "catalogue": replace(data.catalogue(), stand_ins=stand_ins)})
    if name.startswith("query/"):
        try:
            query = PageQuery.model_validate_json(base64.urlsafe_b64decode(name.rpartition("/")[2]))
        except ValueError:
            return to_json({"error": "This is no query."})
        return to_json(data.answer(query))
    if name == "plotly" and any(offer.figure and offer.real for offer in data.catalogue().bindings.values()):
        return to_json(plotly_script())
    return to_json(bundle("charts.js")) if name == "charts" else None
