"""Markdown from an untrusted file, as HTML that is safe to show inside the Studio."""

from collections.abc import Callable

from .references import resolve


def render_markdown(text: str, file: str, image: Callable[[str], str | None]) -> str:
    """Raw HTML stays text. `image` gives a data address for a path; any other image is shown as its description."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default")
    tokens = parser.parse(text)
    for token in (child for block in tokens for child in block.children or ()):
        if token.type == "image":
            path = resolve(str(token.attrs["src"]), file)
            if address := path and image(path):
                token.attrs["src"] = address
            else:
                token.type, token.children = "text", None
        elif token.type == "link_open":
            address = str(token.attrs["href"])
            outside = address.lower().startswith(("https://", "http://"))
            token.attrs = {"href": address, "target": "_blank", "rel": "noopener noreferrer"} if outside else {}
    return str(parser.renderer.render(tokens, parser.options, {}))
