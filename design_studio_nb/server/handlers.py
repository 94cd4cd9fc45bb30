"""The routes: a design's files under a grant, a full-window wrapper, and the address that people can type."""

import asyncio
import html
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.auth.decorator import allow_unauthenticated, authorized
from jupyter_server.base.handlers import JupyterHandler
from tornado import web

from ..core.preview import grants
from ..core.preview.policy import SANDBOX, content_policy
from ..core.preview.serve import Response, file_page, follow_link, media_type, notice_page, served_page
from ..core.preview.site import Site
from ..data.stand_in_files import respond_with_stand_ins
from ..errors import StudioError

LINK_SECONDS = 12 * 3600
_ITSELF = "design-studio-itself"
"""Asks for a file without the page around it. It is also in js/src/frame/features/notice.ts."""
_BYTE_RANGE = re.compile(r"bytes=(\d{1,18})-(\d{0,18})")


class _GrantHandler(web.RequestHandler):
    """Deliberately not a JupyterHandler: it must inherit no cookies, no frame-ancestors and no error template."""

    def initialize(self, prefix: str) -> None:
        self.prefix = prefix

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", f"sandbox {SANDBOX}; default-src 'none'; style-src 'unsafe-inline'")
        self.set_header("Access-Control-Allow-Origin", "*")
        self.set_header("Timing-Allow-Origin", "*")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("X-DNS-Prefetch-Control", "off")
        self.set_header("Cache-Control", "private, no-cache")
        self.set_header("Vary", "Sec-Fetch-Dest, Upgrade-Insecure-Requests")

    def prepare(self) -> None:
        self.secret = self.path_args[0]
        # Jupyter logs the address of each failed request, and the secret must stay out of logs.
        self.request.uri = (self.request.uri or "").replace(self.secret, "[secret]")
        self.request.headers.pop("Referer", None)

    def check_xsrf_cookie(self) -> None:
        """Nothing here changes state or reads a cookie."""

    def own_files(self) -> str:
        return f"{self.request.host}{self.prefix}_files/{self.secret}/"

    def grant(self) -> grants.Grant:
        if grant := grants.look_up(self.secret):
            return grant
        self.set_status(404)
        self.set_header("X-Preview-Ended", "true")
        raise web.Finish(notice_page("This preview has ended", "Its Studio was closed or its kernel stopped."))


class FileHandler(_GrantHandler):
    @allow_unauthenticated
    async def get(self, _secret: str, path: str) -> None:
        grant, headers = self.grant(), self.request.headers
        # Browsers name the destination only to secure origins; the second header marks a navigation everywhere.
        navigation = headers.get("Sec-Fetch-Dest") in ("document", "iframe", "frame")
        navigation = navigation or "Upgrade-Insecure-Requests" in headers
        try:
            response = await asyncio.to_thread(self._response, grant.site, path, navigation)
        except StudioError as error:
            self.set_status(422)
            raise web.Finish(notice_page(f"{path} cannot be shown", str(error))) from None
        if response is None:
            self.redirect(quote(path.rpartition("/")[2]) + f"/?{self.request.query}".removesuffix("?"))
            return
        policy = content_policy(self.own_files(), grant.allowed, grant.cdns)
        self.set_header("Content-Security-Policy", f"sandbox {SANDBOX}; {policy}")
        self.set_header("Content-Type", response.content_type)
        self.set_status(response.status)
        self.finish(self._requested_part(response.body) if response.status == 200 else response.body)

    head = post = get

    @allow_unauthenticated
    def options(self, _secret: str, _path: str) -> None:
        self.set_header("Access-Control-Allow-Methods", "GET, HEAD")
        self.set_header("Access-Control-Allow-Headers", "*")
        self.set_status(204)

    def _response(self, site: Site, path: str, navigation: bool) -> Response | None:
        """None for a folder whose address lacks its slash, without which its page's relative addresses go astray."""
        if navigation and media_type(path) != "text/html":
            file, data = follow_link(site.read, path)
            if file == f"{path}/index.html":
                return None
            if data is not None and media_type(file) != "text/html" and _ITSELF not in self.request.arguments:
                return Response(200, "text/html; charset=utf-8", served_page(file_page(file, data), file).encode())
        return respond_with_stand_ins(site, path, navigation, self.request.body)

    def _requested_part(self, body: bytes) -> bytes:
        """Video cannot seek without ranges."""
        self.set_header("Accept-Ranges", "bytes")
        wanted = _BYTE_RANGE.fullmatch(self.request.headers.get("Range", ""))
        if not wanted or not (part := body[(start := int(wanted[1])) : int(wanted[2] or len(body)) + 1]):
            return body
        self.set_status(206)
        self.set_header("Content-Range", f"bytes {start}-{start + len(part) - 1}/{len(body)}")
        return part


class TabHandler(_GrantHandler):
    """A mockup in a tab of its own still needs a parent whose policy stops it from navigating away."""

    @allow_unauthenticated
    def get(self, secret: str, path: str) -> None:
        title = html.escape(Path(self.grant().root).name)
        address = html.escape(f"{self.prefix}_files/{secret}/{quote(path)}")
        policy = f"sandbox {SANDBOX}; default-src 'none'; style-src 'unsafe-inline'; frame-src {self.own_files()}"
        self.set_header("Content-Security-Policy", policy)
        self.finish(
            f'<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>{title}</title>'
            f'<iframe title="Design preview" sandbox="{SANDBOX}" referrerpolicy="no-referrer" src="{address}" '
            'style="position:fixed;inset:0;width:100%;height:100%;border:0"></iframe>'
        )


class ProbeHandler(web.RequestHandler):
    """Tells a view that requests without cookies reach these routes. Where they do not, it uses the comm loader."""

    @allow_unauthenticated
    def get(self) -> None:
        self.set_header("Content-Type", "text/plain")
        self.finish("design-studio")


class SealedHandler(web.RequestHandler):
    """The empty frame around a page with real rows. Only a header can deny that page WebRTC and connection hints."""

    @allow_unauthenticated
    def get(self) -> None:
        self.set_header("Connection-Allowlist", "()")
        self.set_header("Cache-Control", "private, max-age=86400")
        self.finish("<!doctype html><title>design-studio</title>")


class OpenHandler(JupyterHandler):
    """Needs a login, then sends the browser on to a grant, since a sandboxed page's requests carry no cookies."""

    auth_resource = "contents"

    def initialize(self, prefix: str) -> None:
        self.prefix = prefix

    @web.authenticated
    @authorized
    async def get(self, slug: str, path: str | None) -> None:
        try:
            secret, page = await asyncio.to_thread(self._mint, slug, path or "")
        except StudioError as error:
            self.set_status(404)
            self.finish(notice_page("This design cannot be opened", str(error)))
            return
        self.set_header("Referrer-Policy", "no-referrer")
        self.redirect(f"{self.prefix}_tab/{secret}/{quote(page)}")

    def _mint(self, slug: str, path: str) -> tuple[str | None, str]:
        from ..core.preview.access import link
        from ..workspace import Workspace

        root = Path(self.settings["server_root_dir"]).expanduser()
        return link(Workspace(root / self.get_query_argument("workspace", "."))[slug], path, LINK_SECONDS)


def sealed_route(base_url: str) -> tuple[str, type[SealedHandler]]:
    return re.escape(f"{base_url.rstrip('/')}/design-studio/_sealed"), SealedHandler


def routes(base_url: str, typed_address: bool) -> list[Any]:
    prefix = f"{base_url.rstrip('/')}/design-studio/"
    start, arguments = re.escape(prefix), {"prefix": prefix}
    return [
        (start + r"_files/([\w-]+)/(.*)", FileHandler, arguments),
        (start + r"_tab/([\w-]+)/(.*)", TabHandler, arguments),
        (start + "_probe", ProbeHandler),
        sealed_route(base_url),
        *([(start + r"([^_/][^/]*)(?:/(.*))?", OpenHandler, arguments)] if typed_address else []),
    ]
