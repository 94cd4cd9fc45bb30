from tests.support.docs import ROOT, code_blocks


def documented(language):
    """The guide's code blocks, so that its examples are the ones tested."""
    return [block.code for block in code_blocks(ROOT / "docs/extending.md", language)]
