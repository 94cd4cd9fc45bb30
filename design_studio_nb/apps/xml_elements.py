"""An XML document as a flat list of elements with their lines."""

from dataclasses import dataclass
from xml.parsers import expat

from ..errors import InvalidInputError


@dataclass
class XmlElement:
    name: str
    attributes: dict[str, str]
    parent: int | None
    line: int
    text: str = ""


def xml_elements(document: str | bytes, what: str, next_step: str) -> list[XmlElement]:
    """Parents come first. Expat fetches no outside entity, and bounds the growth of inner ones."""
    parser = expat.ParserCreate()
    elements: list[XmlElement] = []
    inside: list[int] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        elements.append(XmlElement(name, attributes, inside[-1] if inside else None, parser.CurrentLineNumber))
        inside.append(len(elements) - 1)

    def text(data: str) -> None:
        elements[inside[-1]].text += data

    parser.StartElementHandler, parser.CharacterDataHandler = start, text
    parser.EndElementHandler = lambda _: inside.pop()
    try:
        parser.Parse(document, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        cause = error.reason if isinstance(error, UnicodeError) and hasattr(error, "reason") else error
        raise InvalidInputError(f"{what} is malformed XML ({cause}). {next_step}") from None
    return elements
