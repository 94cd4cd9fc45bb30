"""The members of a design for its data."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from ..data.data import Data
    from ..design import Design
    from ..styles.chart_theme import Theme


class Binder:
    @cached_property
    def data(self) -> "Data":
        """What is bound to it."""
        from ..data.data import Data

        return Data(cast("Design", self))

    def bind(self, /, **values: object) -> None:
        """Give its pages frames, plain values or figures, by name. Binding a name again updates them in place.

        >>> design.bind(sales=frame, target=1200, trend=figure)
        """
        self.data.bind(values)

    def theme(self, page: str | None = None) -> "Theme":
        """Its tokens as a theme for matplotlib, Plotly and Altair.

        >>> matplotlib.rcParams.update(design.theme().matplotlib)
        """
        from ..styles.chart_theme import Theme

        return Theme.of(cast("Design", self), page)

    def ship(
        self,
        folder: str | os.PathLike[str],
        loader: Callable[..., Mapping[str, object]] | None = None,
        *,
        actions: Mapping[str, Callable[..., Any]] | None = None,
        notebook: str | os.PathLike[str] | None = None,
        cell: str | None = None,
    ) -> Path:
        """Write a folder that serves the design as a dashboard under Voilà. It holds code, and no rows.

        The rows come from `loader`, as in `app.feed`, or from the cells of `notebook` that have the tag or id `cell`.

        >>> design.ship("sales-app", load, actions={"refresh": refresh})
        """
        from ..export.ship import ship

        return ship(
            cast("Design", self), Path(folder), loader, actions or {}, Path(notebook) if notebook else None, cell
        )
