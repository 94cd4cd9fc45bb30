"""The settings of captures, checks and reviews, and whether anything can see."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from .. import settings
from ..agent import keys
from ..agent.vision import NO_VISION, RouteName, fallback, find_route
from ..errors import StudioError
from .operations import WIDGET, Operations, Scope, operation


class SightChoices(BaseModel):
    vision: bool | None
    vision_route: Literal["auto", "primary", "fallback"]
    vision_model: str | None
    review_strictness: Literal["lenient", "normal", "strict"]
    capture_viewport: Literal["desktop", "tablet", "phone"]
    auto_verify: bool
    repair_rounds: Annotated[int, Field(ge=0, le=5)]
    browser: str | None


@dataclass(frozen=True)
class VisionStatus:
    """With no `route`, `problem` says why and what to do."""

    route: RouteName | None
    model: str | None
    problem: str | None


class SightSettings(Operations):
    @classmethod
    def of(cls, scope: Scope) -> "SightSettings":
        return cls()

    @operation("vision", "edit", slow=True)
    def status(self) -> VisionStatus:
        """Say which model, if any, would look at an image."""
        try:
            route = find_route(settings.load())
        except StudioError as error:
            return VisionStatus(None, None, str(error))
        return VisionStatus(route.name, route.connection.label, None) if route else VisionStatus(None, None, NO_VISION)

    @operation("sight_settings", "host", via=WIDGET)
    def read(self) -> SightChoices:
        """Read the settings of captures, checks and reviews."""
        return SightChoices(**settings.load().model_dump())

    @operation("set_sight_settings", "host", via=WIDGET, slow=True)
    def save(self, choices: SightChoices, key: str | None = None) -> bool:
        """Save them for all workspaces. Return False if there is no keyring and the key lasts for this kernel."""
        before, kept = self.read(), True
        if choices.vision_model and (key or choices.vision_model != before.vision_model):
            made = fallback(choices.vision_model, settings.load().vision_url, key)
            kept = keys.remember(made.account, made.key) if key and made.key else True
        settings.update(**{name: value for name, value in choices if value != getattr(before, name)})
        return kept
