"""Tells a plain approval from a request. Anything more than the approval itself makes it a request."""

import re
from typing import Literal

Approval = Literal["freeze", "implement"]

_PRAISE = (
    r"lgtm|looks? (?:good|great|perfect)(?: to me)?|approved?|i approve|ship it|perfect|good to go"
    r"|很好|没问题|通过|可以了"
)
_POLITE = r"(?:ok(?:ay)?|yes|please|thanks|thank you|now|it|that|this|the design|let's|好的|谢谢)"
_FREEZE = r"freeze|冻结"
_IMPLEMENT = r"(?:freeze(?: it| this)? (?:and|&|then)(?: then)? (?:implement|build)|冻结并实现)"
_MESSAGE = re.compile(
    rf"(?:(?:(?P<implement>{_IMPLEMENT})|(?P<freeze>{_FREEZE}|{_PRAISE})|{_POLITE})\b[\s,.!，。！]*)+"
)


def approval_in(message: str) -> Approval | None:
    found = _MESSAGE.fullmatch(" ".join(message.lower().split())) if len(message) < 100 else None
    return None if not found else "implement" if found["implement"] else "freeze" if found["freeze"] else None
