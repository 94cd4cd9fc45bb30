"""Every operation is sent wrong and odd arguments. It answers, with a result or one of our errors."""

import os
import random

from design_studio_nb.core.session.session import Session
from design_studio_nb.operations import table
from design_studio_nb.session_parts import SESSION_PARTS
from tests.support.populated_workspace import pick_heading, plausible_calls

TEXTS = [
    "",
    " ",
    "\0",
    "a\nb",
    "\ud83d",
    "名前 😀",
    "x" * 300,
    "x" * 200_000,
    "..",
    "../x",
    "~nobody-here/x",
    "css",
    "*",
]
TEXTS += ["css/style.css/x", "r0", "r²", "-1", "0" * 40, "[", "{0}%s$&\\1", "(" * 3000, "http://[", "<b>", "a::b", "."]
NUMBERS = [-1, 0, 10**6, 10**30, -(10**30), 0.5]
SHAPES = [None, True, [], [None], ["x"], [-1, 10**30], {}, {"x": "x"}, {"": []}]
TRIES = int(os.environ.get("PROTOCOL_TRIES", 5))
"""For each parameter. 100 tries nearly every odd value, in some minutes."""


def odd_versions(value):
    """Mostly of the right type, since those get past validation. One part of an object is changed at a time."""
    if isinstance(value, dict) and value:
        return [value | {key: odd} for key, inner in value.items() for odd in odd_versions(inner)]
    if isinstance(value, list):
        return SHAPES + [[odd] * max(len(value), 1) for odd in TEXTS + NUMBERS]
    return (NUMBERS if isinstance(value, int | float) else TEXTS + NUMBERS[:4] * (value is None)) + SHAPES[:3]


def test_every_operation_answers_whatever_it_is_sent(ws, valid_arguments, view):
    page, design = view(ws["shop"]), ws["shop"]
    start = design.history.save().id
    for name, arguments in plausible_calls(valid_arguments).items():
        chance, fields = random.Random(name), table()[name].arguments.model_fields
        if "of" in fields or "selection" in name or name in ("comment", "park"):
            design.history.restore(start)
            page.ask("select", {"pick": pick_heading(design)})
            arguments |= {"of": page.ask("edit_targets", {"properties": []})["result"]["of"]} if "of" in fields else {}
        for parameter, field in fields.items():
            odd = odd_versions(arguments.get(parameter, field.default))
            for value in chance.sample(odd, min(len(odd), TRIES)):
                page.ask(name, arguments | {parameter: value})
        for whole in (arguments, None, [], arguments | {"unknown": 1}):
            page.ask(name, whole)
        if page.studio.design is not design:
            page.ask("open", {"slug": "shop"})
    assert not page.foreign, "\n".join(page.foreign)


def test_a_message_of_any_shape_is_refused_or_ignored(design, view):
    page = view(design)
    for message in [*SHAPES, *TEXTS, {"id": 1, "op": "files"}]:
        page.studio._receive(None, message, [])
    for name in [*SHAPES, *TEXTS, "__init__", "write_file"]:
        assert page.ask(name, {})["error"]["type"] in ("NotFoundError", "AccessError")


def test_half_an_emoji_is_stored_as_a_replacement_character(design, view):
    assert "error" not in view(design).ask("set_title", {"title": "Tea \ud83c"})
    assert design.title == "Tea \ufffd"


def test_every_operation_answers_on_the_start_screen(ws, valid_arguments, view):
    page = view(ws["shop"])
    page.studio.close()
    page.studio._session = Session(ws, "host", lambda _: None, SESSION_PARTS)  # One that has never had a design open.
    for name, arguments in plausible_calls(valid_arguments).items():
        if name not in ("open", "manage_in"):
            page.ask(name, arguments)
    assert not page.foreign, "\n".join(page.foreign)
