"""Labelled pictures that hold the place of a photo until one is dropped on them."""

import hashlib
import html

from slugify import slugify

SLOT = "data-photo"
"""The attribute that marks an img element as waiting for a photo."""
SLOTS = "assets/slots/"

# It has no size of its own, so it fills any box without stretching its label. Its greys are translucent, so that the
# element's background colours it.
_PICTURE = """<svg xmlns="http://www.w3.org/2000/svg">
<style>
div {{ display: grid; place-items: center; box-sizing: border-box; height: 100%; padding: 12px }}
p {{ margin: 0; padding: 6px 12px; border-radius: 15px; background: #17191cc4; color: #fff; text-align: center;
  font: 500 13px/18px system-ui, sans-serif }}
@media (max-width: 119px), (max-height: 63px) {{ p {{ display: none }} }}
</style>
<g fill="#80858c">
<rect width="100%" height="100%" opacity=".14"/>
<circle cx="76%" cy="26%" r="8%" opacity=".26"/>
<svg viewBox="0 0 100 100" preserveAspectRatio="none" opacity=".5">
<path d="M0 70Q18 46 36 60T70 62T100 54V100H0z" opacity=".4"/>
<path d="M0 88Q26 70 52 80T100 72V100H0z" opacity=".5"/>
</svg>
</g>
<foreignObject width="100%" height="100%"><div xmlns="http://www.w3.org/1999/xhtml"><p>{label}</p></div></foreignObject>
</svg>
"""


def slot_picture(label: str) -> tuple[str, bytes]:
    """The path and content of the picture for a slot."""
    words = "".join(filter(str.isprintable, " ".join(label.split())))[:200] or "Photo"
    data = _PICTURE.format(label=html.escape(words)).encode()
    return f"{SLOTS}{slugify(words, max_length=32)}-{hashlib.sha256(data).hexdigest()[:6]}.svg", data
