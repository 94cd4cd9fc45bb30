"""The page API's files, for a page with no kernel behind it: a tab of its own, or the headless browser.

Only stand-ins are ever served this way.
"""

import base64

from pydantic_core import to_json

from ..core.preview.serve import Response, respond
from ..core.preview.site import Site
from ..resources import bundle
from .page_data import PageData, PageQuery
from .stored import read_schema

FOLDER = "_studio/data/"
"""No file of a design is served from here. It is also in js/src/frame/features/data.ts."""


def respond_with_stand_ins(site: Site, path: str, navigation: bool) -> Response:
    """Answer a frame's request for a file of the design or of the page API."""
    answer = _data_file(site, path)
    return Response(200, "application/json", answer) if answer else respond(site, path, navigation)


def _data_file(site: Site, path: str) -> bytes | None:
    """The JSON that answers a request, or None if the path names none."""
    if path == f"{FOLDER}start":
        catalogue = PageData(site, read_schema(site.root), state=site.state).catalogue()
        return to_json({"runtime": bundle("data.js"), "catalogue": catalogue})
    if path.startswith(f"{FOLDER}query/"):
        try:
            query = PageQuery.model_validate_json(base64.urlsafe_b64decode(path.rpartition("/")[2]))
        except ValueError:
            return to_json({"error": "This is no query."})
        return to_json(PageData(site, read_schema(site.root), state=site.state).answer(query))
    return to_json(bundle("charts.js")) if path == f"{FOLDER}charts" else None
