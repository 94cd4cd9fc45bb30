"""Token files: DESIGN.md, DTCG, CSS themes and DSH presets."""

import re
from collections.abc import Mapping

from ...errors import InvalidInputError
from ...source.text import Text
from ...source.tokens import check_tokens
from ...store.documents import MAX_DOCUMENT_BYTES, parse_json
from ..palette import Mode
from . import design_md, dsh, dtcg, prose, theme_css
from .shared import Imported, mapping

_CSS_THEME = re.compile(r"(?:@theme|:root)[\w\s,:]{0,40}\{")


def read_tokens(data: bytes, name: str, mode: Mode = "light", others: Mapping[str, bytes] | None = None) -> Imported:
    """The tokens of a file in any of the formats. `others` are further DTCG files of the same set, by name."""
    try:
        text = _text(data)
        if text.startswith("{"):
            document = parse_json(text.encode(), "It")
            rest = {file: mapping(parse_json(_text(d).encode(), file), file) for file, d in (others or {}).items()}
            found = dsh.read(document) if dsh.is_preset(document) else dtcg.read(document, rest)
        elif others:
            raise InvalidInputError("Only DTCG files can be imported together")
        elif text.startswith("---"):
            found = design_md.read(text)
        elif name.lower().endswith(".css") or (_CSS_THEME.search(text) and "```" not in text):
            found = theme_css.read(text, mode)
        else:
            found = prose.read(text)
        if not check_tokens(found.tokens):
            hint = " In DTCG, each token needs a $value." if text.startswith("{") else ""
            raise InvalidInputError(f"It holds no colours, fonts or sizes.{hint}" if text else "It is empty")
    except (InvalidInputError, ValueError, RecursionError) as error:
        reason = str(error).removesuffix(" Fix it.").rstrip(".")
        raise InvalidInputError(
            f"{name} cannot be imported: {reason}. Give a DESIGN.md, DTCG tokens, a CSS theme or a DSH preset."
        ) from error
    return found


def _text(data: bytes) -> str:
    if len(data) > MAX_DOCUMENT_BYTES:
        raise InvalidInputError(f"A token file may have at most {MAX_DOCUMENT_BYTES // 1_000_000} MB.")
    return Text.decode(data).value.strip()
