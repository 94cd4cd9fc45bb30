"""The ways in which a design leaves the Studio: as a file, and as a widget of its own."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from ..core.operations.table import Operations, Scope, operation
from ..export.export import Export, export
from .binder import Binder

if TYPE_CHECKING:
    from ..design import Design
    from ..widget.design import DesignWidget


class Outputs(Binder, Operations):
    """A part of `Design`."""

    _shown: Any = None

    @classmethod
    def of(cls, scope: Scope) -> "Outputs":
        return scope.design

    @operation("export", "host", via=["cli"], slow=True, omit=["data"])
    def export(self, path: str | Path, page: str | None = None, data: bool = False) -> Export:
        """Write the design to one file, whose suffix chooses the format: .zip, .html to open offline, .png or .pdf.

        >>> design.export("shop.html").outside
        ['https://fonts.googleapis.com/css2?family=Inter']
        """
        return export(cast("Design", self), path, page, data)

    def widget(
        self, page: str | None = None, height: int | Literal["window"] | None = None, frozen: bool = False
    ) -> "DesignWidget":
        """The design alone, as a live widget. It is as tall as its content, unless `height` is pixels or "window".

        With `frozen`, it shows the files as they were frozen, whatever happens to them later.

        >>> ipywidgets.VBox([slider, design.widget()])
        """
        from ..widget.design import DesignWidget

        return DesignWidget(cast("Design", self), page, height, frozen)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        # One widget serves every display, so that showing a design again and again costs nothing more.
        if self._shown is None or self._shown.comm is None:
            self._shown = self.widget()
        data, metadata = self._shown._repr_mimebundle_(**options)
        return data | {"text/plain": repr(self)}, metadata
