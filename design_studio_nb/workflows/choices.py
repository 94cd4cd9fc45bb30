"""Arguments that must name something that exists, so that a mistake is found before the first step runs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import PurePath
from typing import Any

from ..core.operations.operation import Operation
from ..errors import InvalidInputError, NotFoundError
from ..styles.catalogue import Styles
from ..styles.presets import Presets
from .graph import WorkflowStep


@dataclass(frozen=True)
class Choices:
    """The values that an argument may have, and the operation that adds one."""

    argument: str
    values: Callable[[], list[str]]
    added_by: str


_CHOICES = {
    "apply_style": Choices("style", lambda: sorted(style.id for style in Styles()), "save_style"),
    "apply_preset": Choices("preset", lambda: sorted(preset.id for preset in Presets()), "save_preset"),
}


def argument_schema(name: str, entry: Operation) -> dict[str, Any]:
    """The JSON Schema of a step's arguments, with the values that there are to choose from now."""
    schema = entry.arguments.model_json_schema()
    if choices := _CHOICES.get(name):
        schema["properties"][choices.argument]["enum"] = choices.values()
    return schema


def check_choices(step: WorkflowStep, earlier: Iterable[WorkflowStep]) -> None:
    """A value with a placeholder, or one that an earlier step may save, is known only during the run."""
    if choices := _CHOICES.get(step.operation):
        value, known = str(step.arguments[choices.argument]), choices.values()
        if not (value in known or "{" in value or any(other.operation == choices.added_by for other in earlier)):
            near = get_close_matches(value, known)
            hint = f"Did you mean {', '.join(near)}?" if near else "Choose another."
            raise NotFoundError(f"The step {step.id} cannot run. There is no {choices.argument} {value[:60]!r}. {hint}")
    elif step.operation in ("export", "export_design"):
        from ..export.export import check_format

        try:
            check_format(PurePath(str(step.arguments["path"])).suffix)
        except InvalidInputError as error:
            raise InvalidInputError(f"The step {step.id} cannot run. {error}") from None
