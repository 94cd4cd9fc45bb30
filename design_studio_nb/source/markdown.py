"""Writes Markdown for a model to read."""

import re


def fenced(text: str, language: str = "") -> str:
    """A Markdown code block that its content cannot close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
