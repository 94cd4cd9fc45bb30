"""The sandbox and network policy of a mockup."""

import re
from collections.abc import Sequence

from ...errors import InvalidInputError

SANDBOX = "allow-scripts allow-forms allow-modals"

CDNS = (
    "https://cdn.jsdelivr.net",
    "https://cdnjs.cloudflare.com",
    "https://unpkg.com",
    "https://esm.sh",
    "https://cdn.tailwindcss.com",
    "https://code.jquery.com",
    "https://use.fontawesome.com",
    "https://fonts.googleapis.com",
    "https://fonts.gstatic.com",
)
"""Scripts, styles and fonts may come from these. Images and requests may not."""

_NOWHERE = "'none'"
_ORIGIN = re.compile(r"(https?|wss?)://[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:\d{1,5})?")


def check_origin(origin: str) -> str:
    """An origin that is safe to put in a header. A mockup suggests these, so nothing else passes."""
    if not _ORIGIN.fullmatch(origin := origin.lower().rstrip("/")):
        raise InvalidInputError(f"{origin[:100]!r} is not an origin. Give one such as https://images.example.com.")
    return origin


def content_policy(own: str, allowed: Sequence[str], cdns: bool = True) -> str:
    """The Content-Security-Policy of a mockup whose own files are under the address `own`, or "" with no server."""
    anything = " ".join([own, "data: blob:", *map(check_origin, allowed)]).strip()
    code = " ".join([anything, *(CDNS if cdns else ())])
    return "; ".join(
        [
            f"default-src {anything}",
            f"script-src {code} 'unsafe-inline' 'unsafe-eval'",
            f"style-src {code} 'unsafe-inline'",
            f"font-src {code}",
            f"form-action {own or _NOWHERE}",
            f"base-uri {own or _NOWHERE}",
        ]
    )
