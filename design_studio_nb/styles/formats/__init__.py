"""Token files: DESIGN.md, DTCG and DSH presets."""

from ...errors import InvalidInputError
from ...source.text import Text
from ...source.tokens import check_tokens
from ...store.documents import MAX_DOCUMENT_BYTES, parse_json
from . import design_md, dsh, dtcg
from .shared import Imported


def read_tokens(data: bytes, name: str) -> Imported:
    """The tokens of a file in any of the formats, which is told by its content."""
    try:
        if len(data) > MAX_DOCUMENT_BYTES:
            raise InvalidInputError(f"A token file may have at most {MAX_DOCUMENT_BYTES // 1_000_000} MB.")
        text = Text.decode(data).value.strip()
        if text.startswith("---"):
            found = design_md.read(text)
        elif not text.startswith("{"):
            found_instead = f"It starts with {text.splitlines()[0][:30]!r}" if text else "It is empty"
            raise InvalidInputError(f"{found_instead}, with neither YAML front matter (---) nor a JSON object.")
        else:
            document = parse_json(text.encode(), "It")
            found = dsh.read(document) if dsh.is_preset(document) else dtcg.read(document)
        if not check_tokens(found.tokens):
            raise InvalidInputError("It holds no colours, fonts or sizes. In DTCG, each token needs a $value.")
    except (InvalidInputError, ValueError, RecursionError) as error:
        reason = str(error).removesuffix(" Fix it.").rstrip(".")
        raise InvalidInputError(
            f"{name} cannot be imported: {reason}. Give a DESIGN.md, DTCG tokens or a DSH preset."
        ) from error
    return found
