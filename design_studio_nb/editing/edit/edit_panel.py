"""Direct edits of the selection. Each gesture is one step, and answers with the Python that does the same."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from ...core.assets.images import IMAGE_SUFFIXES
from ...core.operations.declaration import WIDGET, operation
from ...core.session.part import SessionPart
from ...errors import ConflictError, StudioError
from ...source.cascade import Rule, matches
from ...source.html import attributes, children
from ...source.markup import SPACE, is_emptied, text_nodes
from ...source.references import relative_address
from ...source.styling import Cascade
from ...store.steps import step
from ..element import Element
from ..picker.picker_panel import PickerPanel
from ..picker.selection import Pick, Selection
from ..style_change import StyleScope

MAX_OFFERED_IMAGES = 200


@dataclass(frozen=True)
class RuleTarget:
    """`count` is how many elements written in this page it applies to."""

    rule: Rule
    count: int


@dataclass(frozen=True)
class TokenTarget:
    name: str
    value: str
    selector: str


@dataclass(frozen=True)
class EditTargets:
    """Where a change to the selection can go. `rules` are strongest first; `written` and `tokens` go by property."""

    of: int
    texts: list[str]
    attributes: dict[str, str]
    rules: list[RuleTarget]
    written: dict[str, str]
    tokens: dict[str, TokenTarget]
    images: list[str]


class EditPanel(SessionPart):
    @operation("edit_targets", "edit", via=WIDGET)
    def targets(self, properties: Annotated[list[str], Field(max_length=100)]) -> EditTargets:
        """What the inspector can change of the selection, and what these properties come from."""
        selection = self.session.part(PickerPanel).current()
        page, node = selection.locate()
        cascade, own = selection.cascade(), not selection.made_by_script
        winners = {name: found.declaration for name in properties if (found := cascade.winner(name))}
        files = selection.design.files() if node.tag == "img" else []
        images = [path for path in files if path.lower().endswith(IMAGE_SUFFIXES)]
        return EditTargets(
            selection.serial,
            _texts(selection),
            attributes(node) if own else {},
            [RuleTarget(rule, sum(matches(item, rule) for item in page.elements)) for rule in cascade.rules],
            {name: item.value for name, item in winners.items() if item.name == name},
            {name: token for name in winners if (token := _token(cascade, name))},
            [relative_address(path, selection.file) for path in images[:MAX_OFFERED_IMAGES]],
        )

    @operation("written_texts", "edit", via=WIDGET)
    def texts(self, of: int) -> list[str]:
        """The selection's own runs of text, as the file has them."""
        return _texts(self.session.part(PickerPanel).current(of))

    @operation("set_text", "edit", writes=True, via=WIDGET)
    def set_text(self, of: int, text: str, part: int, was: str, breaks: bool = False) -> str:
        """Replace one run of the selection's text, if it is still `was`. `of` is the selection's serial."""
        selection = self.session.part(PickerPanel).current(of)
        with selection.design.folder.writing():
            selection.check_editable()
            if _texts(selection)[part : part + 1] != [was]:
                raise ConflictError("That text changed while you typed. Look at it, then edit it again.")
            node, breaks = selection.locate()[1], breaks and "\n" in text
            alone = node.text.strip(SPACE) == was and bool(was or not children(node))
            arguments = [repr(text), *[f"part={part}"] * (not alone), *["breaks=True"] * breaks]
            call = f"set_text({', '.join(arguments)})"
            return self._each([selection], call, lambda element: element.set_text(text, part, breaks=breaks))

    @operation("set_attribute", "edit", writes=True, via=WIDGET)
    def set_attribute(self, of: int, name: str, value: str | None) -> str:
        """Set an attribute of the selection, or with None remove it."""
        chosen = self._chosen(of)[-1:] if name.lower() == "id" else self._chosen(of)
        return self._each(chosen, f"set_attribute({name!r}, {value!r})", lambda item: item.set_attribute(name, value))

    @operation("set_style", "edit", writes=True, via=WIDGET)
    def set_style(
        self,
        of: int,
        name: str,
        value: str | None,
        scope: StyleScope,
        rule: Rule | None = None,
        important: bool = False,
    ) -> str:
        """Set a property of the selected elements, of a rule or of a token, so that it wins at this viewport."""
        plain = name.replace("-", "_")
        arguments = [f"{plain}={value!r}" if plain.isidentifier() and name[0] != "-" else repr({name: value})]
        options = {"scope": scope, "rule": rule and rule.selector, "viewport": self.session.viewport}
        arguments += [f"{key}={item!r}" for key, item in options.items() if item not in (None, "element", "desktop")]
        return self._each(
            self._chosen(of) if scope == "element" else self._chosen(of)[-1:],
            f"set_style({', '.join(arguments + ['important=True'] * important)})",
            lambda element: element.set_style({name: value}, scope=scope, rule=rule, important=important),
        )

    @operation("place_icon", "edit", writes=True, via=WIDGET)
    def place_icon(self, of: int, name: str) -> str:
        """Swap each selected icon for this one, and add it to any other selected element."""
        return self._each(self._chosen(of), f"place_icon({name!r})", lambda element: element.place_icon(name))

    @operation("place_image", "edit", writes=True, via=WIDGET)
    def place_image(self, path: str, at: int | Pick) -> str:
        """Place an image of the design at the selection with this serial, or at the element that it was dropped on."""
        design = self.session.scope.design
        chosen = self._chosen(at) if isinstance(at, int) else [Selection(design, at, self.session.revision)]
        return self._each(chosen, f"place_image({path!r})", lambda element: element.place_image(path))

    @operation("remove_selection", "edit", writes=True, via=WIDGET)
    def remove(self) -> str:
        """Delete the selected elements."""
        code = self._each(self._outermost(), "remove()", Element.remove)
        self.session.part(PickerPanel).select(None)
        return code

    @operation("duplicate_selection", "edit", writes=True, via=WIDGET)
    def duplicate(self) -> str:
        """Put a copy after each selected element."""
        return self._each(self._outermost(), "duplicate()", Element.duplicate)

    @operation("move_selection", "edit", writes=True, via=WIDGET)
    def move(self, by: int) -> str:
        """Move the selected elements among their siblings."""
        chosen = sorted(self._outermost(), key=lambda element: element.range, reverse=by > 0)
        return self._each(chosen, f"move({by})", lambda element: element.move(by))

    def _chosen(self, serial: int | None = None) -> list[Selection]:
        selection = self.session.part(PickerPanel).current(serial)
        return [*selection.others, selection]

    def _outermost(self) -> list[Selection]:
        nodes = {item.locate()[1] for item in self._chosen()}
        return [item for item in self._chosen() if nodes.isdisjoint(item.locate()[1].ancestors)]

    def _each(self, chosen: list[Selection], call: str, edit: Callable[[Selection], object]) -> str:
        design, page, lines = self.session.scope.design, self.session.page, []
        where = f", page={page.id!r}" if page and page != design.pages[None] else ""
        with design.folder.writing(), step():
            before = design.read_bytes(chosen[0].file)
            try:
                for element in chosen:
                    lines.append(f"design.element({element.locate()[1].css_path()!r}{where}).{call}")
                    edit(element)
            except StudioError:
                if len(lines) > 1:  # All of the selection changes, or none of it.
                    design.save({chosen[0].file: before}, "Took back a refused edit")
                raise
        return "\n".join(lines)


def _texts(selection: Selection) -> list[str]:
    if selection.made_by_script:
        return []
    node = selection.locate()[1]
    return [""] if is_emptied(node) else [run.data.strip(SPACE) for run in text_nodes(node)]


def _token(cascade: Cascade, name: str) -> TokenTarget | None:
    found = cascade.token(name)
    if found is None or found.rule is None:
        return None
    return TokenTarget(found.declaration.name, found.declaration.value, found.rule.selector)
