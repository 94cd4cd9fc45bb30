"""A design alone, as a widget."""

import inspect
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeVar, overload

from ..core.design import BaseDesign
from ..core.version import Version
from ..data.controls import Controls
from ..data.data import Data
from ..data.data_panel import DataPanel, Failed, Rebound
from ..data.feeds import Feed, Feeds
from ..data.usage import usage_of
from ..environment import served_by_voila
from ..errors import ConflictError, InvalidInputError
from ..export.view_inputs import ViewInputs
from ..resources import bundle
from ..store.adopt import PAGE_SUFFIXES
from .base import SessionWidget, sized
from .embedded_session import EmbeddedSession

F = TypeVar("F", bound=Callable[..., Any])


class DesignWidget(SessionWidget):
    """What `design.widget()` returns. Its viewer can load that design, query its data and use its controls.

    `page` is a synced trait: the id of the page that is shown.
    `inputs` has a trait for each of the page's inputs. `error` is the last exception of a callback or an observer.

    >>> app = design.widget(page="checkout")
    >>> app.inputs.observe(print, "region")
    >>> app.on("refresh", lambda: design.bind(sales=load()))
    """

    def __init__(
        self,
        design: BaseDesign,
        page: str | None = None,
        height: int | Literal["window"] | None = None,
        frozen: bool = False,
        stand_ins: bool = True,
    ) -> None:
        size, revision = sized(height), _frozen_revision(design) if frozen else None
        first = page and (page if frozen else design.pages[page].id)
        self.design = design
        self.error: Exception | None = None
        self._controls = Controls(Feeds(design.part(Data), self._note_loaded), self._report, self._input_changed)
        self.inputs = self._controls.inputs
        """A widget with a trait for each `data-nb-input` of the design."""
        self._session = EmbeddedSession(design.workspace, self._send_event)
        self._session.part(DataPanel).controls = self._controls
        self._session.part(DataPanel).stand_ins = "marked" if stand_ins else "never"
        self._esm = bundle("design.js")
        super().__init__(**size)
        self._session.open(design.slug)
        if revision:
            self._session.show_revision(revision)
        if first:
            self.page = first
        self._declare(page.path for page in Version.at(design, revision).manifest.pages)
        self._stop_following = design.folder.files_changed.connect(self._declare)

    @overload
    def on(self, action: str) -> Callable[[F], F]: ...
    @overload
    def on(self, action: str, callback: F) -> F: ...
    def on(self, action: str, callback: Callable[..., Any] | None = None) -> Any:
        """Call a function when a `data-nb-action` button of that name is pressed. It also works as a decorator.

        Parameters get the inputs that they are named after, and `value` the button's value. A dict that it returns
        is bound.
        """
        if callback is None:
            return lambda decorated: self.on(action, decorated)
        names = self._parameters(callback, "value")
        self._controls.actions[action] = lambda value: self._bind(self._call(callback, names, value=value))
        self._session.send(Rebound())
        return callback

    def feed(self, loader: F) -> F:
        """Bind the dict that a function returns: now, and whenever an input that it has as a parameter changes.

        It replaces an earlier loader of the same bindings, so its cell can run again.

        >>> app.feed(lambda region: {"sales": load(region)})
        """
        names = self._parameters(loader)
        self._controls.feeds.add(Feed(loader, names, lambda: self._call(loader, names)))
        self._controls.settle()
        self._session.send(Rebound())
        return loader

    def _parameters(self, function: Callable[..., Any], *others: str) -> list[str]:
        if not callable(function) or inspect.iscoroutinefunction(function):
            raise InvalidInputError("A callback must be a plain function. Start a task in it for async work.")
        offered, names = [*self.inputs.trait_names(), *others], []
        for name, parameter in inspect.signature(function).parameters.items():
            if name in offered:
                names.append(name)
            elif parameter.default is parameter.empty and "VAR" not in parameter.kind.name:
                raise InvalidInputError(
                    f"The parameter {name} is none of these inputs: {', '.join(offered) or 'none'}."
                )
        return names

    def _call(self, function: Callable[..., Any], names: list[str], **more: object) -> object:
        values = self.inputs.trait_values() | more
        return function(**{name: values[name] for name in names})

    def _bind(self, result: object) -> None:
        if isinstance(result, Mapping):
            self.design.part(Data).bind(result)

    def _note_loaded(self, names: Iterable[str], inputs: list[str]) -> None:
        values = self._controls.page_values()
        self.design.part(ViewInputs).note_loaded(names, {name: values[name] for name in inputs})

    def _input_changed(self) -> None:
        self.design.part(ViewInputs).last = self._controls.page_values()
        self._session.send(Rebound())

    def _declare(self, paths: Iterable[str]) -> None:
        site, known = self.design.site(self._session.revision), len(self.inputs.traits())
        if any(path.lower().endswith(PAGE_SUFFIXES) for path in paths):
            self._controls.declare(usage_of(site).inputs)
        if len(self.inputs.traits()) > known:
            self._session.send(Rebound())

    def _observer_failed(self, name: str, error: Exception) -> None:
        self._controls.settle(error=error)

    def _report(self, error: Exception | None) -> None:
        """It goes to the widget as a message, and not to the cell's output, since a traceback can quote rows."""
        if error is None:
            self._session.send(Failed("", ""))
        elif served_by_voila():
            traceback.print_exception(error, file=sys.__stderr__)
            self._session.send(Failed("That did not work.", "The server's log has the error."))
        else:
            summary = f"{type(error).__name__}: {error}"[:300]
            self._session.send(Failed(summary, "".join(traceback.format_exception(error))[-8000:]))
        self.error = error or self.error

    def close(self) -> None:
        if hasattr(self, "_stop_following"):
            self._stop_following()
        super().close()

    def __repr__(self) -> str:
        return "DesignWidget()"


def _frozen_revision(design: BaseDesign) -> str:
    if (freeze := design.record.freeze) is None:
        raise ConflictError(f"{design.slug} is not frozen. Freeze it first, or leave out frozen=True.")
    design.folder.sync()
    return Version.frozen(design, freeze.stamp).revision
