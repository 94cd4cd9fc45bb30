"""The wording of pydantic's validation errors."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from .errors import InvalidInputError

_LISTED_FAULTS = 5


def describe_faults(error: Exception) -> str:
    """Each fault as "place: cause", without the value, which may be private. Other errors give their own message."""
    if not isinstance(error, ValidationError):
        return str(error)
    faults = []
    for item in error.errors()[:_LISTED_FAULTS]:
        place = " ".join(f"#{part + 1}" if isinstance(part, int) else part[:40] for part in item["loc"])
        cause = "There is no such field" if item["type"] == "extra_forbidden" else item["msg"]
        faults.append(": ".join(filter(None, [place, cause.removeprefix("Value error, ").rstrip(".")])))
    return "; ".join(faults)


M = TypeVar("M", bound=BaseModel)


def checked(model: type[M], value: object, name: str) -> M:
    """Validate a value that a person or a model gave. `name` starts the error's sentence."""
    try:
        return model.model_validate(value)
    except ValidationError as error:
        raise InvalidInputError(f"{name} is not valid ({describe_faults(error)}). Fix it.") from None
