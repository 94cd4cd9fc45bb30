"""Keeps a widget's traits equal to its session's state, whichever side changes it."""

import logging
import threading
from typing import TYPE_CHECKING, Any, ClassVar

import anywidget
import traitlets

from ..errors import StudioError

if TYPE_CHECKING:
    from ..core.session.session import Session


class ViewTraits(anywidget.AnyWidget):
    """The session holds the truth. Setting a trait asks it, and its answer is mirrored into the traits.

    A synced trait is saved with a notebook, so it holds only view state: no secret, file content or bound value.
    """

    page = traitlets.Unicode(None, allow_none=True, help="The id of the page that is shown.").tag(sync=True)
    """The id of the page that is shown."""

    _session: "Session"
    _operations: ClassVar[dict[str, str]] = {"page": "show_page"}
    """The traits that a page may set, each with the operation whose access it needs."""

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self._setter = threading.local()
        self._session.changed.connect(self._mirror)

    def set_state(self, sync_data: Any) -> None:
        """Take what a page may set. Anything else, such as the code that other views run, is put back in that page."""
        asked = {name: value for name, value in sync_data.items() if name in self.keys}
        refused = []
        with self._lock_property(**asked):
            for name, value in asked.items():
                if not self._take(name, value):
                    refused.append(name)
        # The echo, which a page ignores if it has set the trait again since, carries the values that now hold.
        self._send({"method": "echo_update", "state": self.get_state(list(asked)), "buffer_paths": []})
        self.send_state(refused)

    def _take(self, name: str, value: object) -> bool:
        if name not in self._operations:
            return False
        try:
            self._session.call(self._operations[name], {name: value})
        except StudioError as error:
            self._tell(str(error))
            return False
        return True

    @traitlets.validate("design", "page", "viewport", "revision")
    def _set_from_python(self, proposal: Any) -> Any:
        """A bad value raises and changes nothing. An observer's error is raised once every trait is up to date."""
        name = proposal["trait"].name
        outer = getattr(self._setter, "errors", None)
        errors: list[Exception] = []
        self._setter.errors = errors
        try:
            self._apply(name, proposal["value"])
        finally:
            self._setter.errors = outer
        if errors:
            raise errors[0]
        return self._state()[name]

    def _apply(self, name: str, value: Any) -> None:
        getattr(self._session, self._operations[name])(value)

    def _state(self) -> dict[str, Any]:
        return {"page": self._session.page.id if self._session.page else None}

    def _mirror(self, _: None) -> None:
        """Change all traits together and send them as one message. Only then, with no lock held, run the observers."""
        with self._session.lock:
            changes = [
                traitlets.Bunch(name=name, old=getattr(self, name), new=value, owner=self, type="change")
                for name, value in self._state().items()
                if value != getattr(self, name)
            ]
            self._trait_values.update({change.name: change.new for change in changes})
            synced = [change for change in changes if change.name in self.keys]
            self.send_state([change.name for change in synced if self._should_send_property(change.name, change.new)])
        for change in changes:
            if getattr(self, change.name) == change.new:  # An earlier observer may have set it again.
                self._notify(change)

    def _notify(self, change: traitlets.Bunch) -> None:
        try:
            traitlets.HasTraits.notify_change(self, change)
        except Exception as error:
            if (errors := getattr(self._setter, "errors", None)) == []:
                errors.append(error)
            else:
                self._observer_failed(change.name, error)

    def _observer_failed(self, name: str, error: Exception) -> None:
        """No cell is there to raise it in."""
        logging.getLogger(__name__).error("An observer of %s failed", name, exc_info=error)

    def _tell(self, message: str) -> None:
        from ..core.session.session import ErrorEvent

        self._session.send(ErrorEvent(message))
