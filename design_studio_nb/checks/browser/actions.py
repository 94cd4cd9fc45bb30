"""Sets a page's inputs, clicks and types, so that a capture shows a dialog or a filtered state."""

from playwright.async_api import Error

from ...errors import InvalidInputError, NotFoundError
from .scene import Actions, CaptureStep
from .tab import Tab

STEP_MILLISECONDS = 5000
_SET_INPUTS = "async (inputs) => { for (const name in inputs) await notebook.set(name, inputs[name]); }"


async def perform(tab: Tab, actions: Actions) -> list[str]:
    """Return notes on what the picture will not show."""
    if actions.inputs:
        if not tab.uses_data:
            raise InvalidInputError("This page shows no bound data, so it has no inputs to set. Use steps.")
        await tab.page.evaluate(_SET_INPUTS, actions.inputs)
        await tab.wait()
    for step in actions.steps:
        await _take(tab, step)
        await tab.wait()
    return ["A step leads to another page, which is not followed. Capture that page."] * tab.tried_to_leave


async def _take(tab: Tab, step: CaptureStep) -> None:
    """A step acts on the first visible match."""
    if (boxes := await tab.probe("boxes", step.selector)) is None:
        raise InvalidInputError(f"{step.selector!r} is not a valid CSS selector.")
    if not boxes:
        raise NotFoundError(f"Nothing visible matches the step {step.selector!r}. Try another selector.")
    element = tab.page.locator(f"css={step.selector}").filter(visible=True).first
    try:
        if step.text is None:
            await element.click(timeout=STEP_MILLISECONDS)
        elif await element.evaluate("(element) => element.localName") == "select":
            await element.select_option(step.text, timeout=STEP_MILLISECONDS)
        else:
            await element.fill(step.text, timeout=STEP_MILLISECONDS)
    except Error:  # Playwright's message quotes the page, which may hold real rows.
        reason = "is covered or disabled" if step.text is None else "does not take that text"
        raise InvalidInputError(f"The step failed: {step.selector!r} {reason}.") from None
