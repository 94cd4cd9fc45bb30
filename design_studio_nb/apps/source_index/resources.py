"""View ids, navigation destinations and colours in Android's XML resources."""

from ...errors import InvalidInputError
from ..xml_elements import xml_elements
from .facts import ColourToken, Facts, SourcePlace, css_colour


def read_resource(file: str, data: bytes) -> Facts:
    try:
        elements = xml_elements(data, file, "Fix it to have it indexed.")
    except InvalidInputError as error:
        return Facts(trouble=str(error))
    facts = Facts()
    for element in elements:
        written = element.attributes.get("android:id", "")
        place = SourcePlace(file, element.line, f'<{element.name} android:id="{written}">')
        if written.startswith(("@+id/", "@id/")):
            name = written.partition("/")[2]
            if elements[0].name != "navigation":
                facts.view_ids.append((name, place))
            elif element.name in ("fragment", "activity", "dialog"):
                facts.routes.append(((name,), place))
        elif element.name == "color" and (value := css_colour((text := element.text.strip()).removeprefix("#"))):
            name = element.attributes.get("name", "")
            facts.colours.append(ColourToken(name, value, SourcePlace(file, element.line, text)))
    return facts
