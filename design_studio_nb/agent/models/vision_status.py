"""Whether any model can see."""

from dataclasses import dataclass

from ... import settings
from ...core.operations.declaration import operation
from ...errors import StudioError
from .vision import NO_VISION, RouteName, find_route


@dataclass(frozen=True)
class VisionStatus:
    """With no `route`, `problem` says why and what to do."""

    route: RouteName | None
    model: str | None
    problem: str | None


class Vision:
    @operation("vision", "edit", slow=True)
    def status(self) -> VisionStatus:
        """Say which model, if any, would look at an image."""
        try:
            route = find_route(settings.load())
        except StudioError as error:
            return VisionStatus(None, None, str(error))
        return VisionStatus(route.name, route.connection.label, None) if route else VisionStatus(None, None, NO_VISION)
