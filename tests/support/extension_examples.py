import re
from pathlib import Path

GUIDE = Path(__file__).parents[2] / "docs/extending.md"


def documented(language):
    """The guide's code blocks, so that its examples are the ones tested."""
    return re.findall(rf"```{language}\n(.*?)```", GUIDE.read_text(), re.DOTALL)
