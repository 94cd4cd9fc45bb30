"""A token as an ipywidget."""

import threading
from typing import TYPE_CHECKING, Any

from ...errors import StudioError

if TYPE_CHECKING:
    import ipywidgets

    from .knobs import Knob, Knobs


def control(knobs: "Knobs", knob: "Knob", page: str | None) -> "ipywidgets.Widget":
    """Changing its value writes the token, and it follows the files until it is closed."""
    from traitlets import TraitError

    widget = _make(knob)
    following = threading.local()

    def write(change: Any) -> None:
        if not getattr(following, "now", False):
            try:
                knobs.turn(knob.name, change["new"], page)
            except StudioError:
                follow(None)
                raise

    def follow(_: object) -> None:
        following.now = True
        try:
            now = knobs.find(knob.name, page)
            if now.slider and knob.slider:
                widget.min, widget.max = min(widget.min, now.slider.value), max(widget.max, now.slider.value)
            widget.value = now.slider.value if now.slider and knob.slider else now.value
            widget.disabled = False
        except (StudioError, TraitError):  # The token is gone, or is no longer of this control's kind.
            widget.disabled = True
        finally:
            following.now = False

    disconnect = knobs.design.folder.files_changed.connect(follow)
    widget.observe(write, "value")
    widget.observe(lambda change: change["new"] is None and disconnect(), "comm")
    return widget


def _make(knob: "Knob") -> "ipywidgets.Widget":
    import ipywidgets

    common = {"description": knob.name, "style": {"description_width": "11em"}, "layout": {"width": "32em"}}
    if slider := knob.slider:
        bounds = {"min": slider.min, "max": slider.max, "step": slider.step}
        decimals = len(f"{slider.step:g}".partition(".")[2])
        return ipywidgets.FloatSlider(slider.value, readout_format=f".{decimals}f", **bounds, **common)
    if knob.choices:
        return ipywidgets.Dropdown(options=knob.choices, value=knob.value, **common)
    if knob.kind == "color" and "(" not in knob.value:  # The picker knows only names and hex.
        return ipywidgets.ColorPicker(value=knob.value, **common)
    return ipywidgets.Text(knob.value, continuous_update=False, **common)
