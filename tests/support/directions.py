"""A script for a turn that starts three directions, whose requests arrive in any order."""

import re

from tests.support.scripted_model import call, calls, say

TITLES = ("Paper", "Night", "Poster")


def plans(titles=TITLES):
    return [{"title": title, "plan": "A layout, type and colour of its own."} for title in titles]


def direction_of(request):
    """The title of the direction that a request builds, or None for the turn that asked for them."""
    prompts = (str(message["content"]) for message in request["messages"] if message["role"] == "user")
    found = (re.search(r"</context>\s+(\w+): A layout", prompt) for prompt in prompts)
    return next((match[1] for match in found if match), None)


def directions_script(build):
    """`build` takes a title, and returns the first reply to that direction's turn."""

    def reply(request):
        title = direction_of(request)
        if any(message["role"] == "tool" for message in request["messages"]):
            return say("Built." if title else "Three directions are on their way.")
        return build(title) if title else calls(call("build_directions", directions=plans()))

    return [reply] * 20
