from itertools import combinations

import pytest
from coloraide import Color

from design_studio_nb import NotFoundError
from design_studio_nb.source.tokens import check_tokens

PAIRS = [(ink, ground) for ink in ("--text", "--muted") for ground in ("--bg", "--panel", "--panel2")]


@pytest.mark.parametrize("mode", ["light", "dark"])
def test_every_style_is_complete_and_readable(ws, design, mode):
    names = design.styling.tokens().keys()
    assert len(ws.styles) >= 100
    for style in ws.styles:
        tokens = check_tokens(style.tokens(mode))
        assert tokens.keys() == names, style
        assert all([style._keywords, style.suits, style.guidance]), style
        assert (Color(tokens["--bg"]).luminance() < 0.18) == (mode == "dark"), style
        for ink, ground in [*PAIRS, ("--accent-ink", "--accent")]:
            assert Color(tokens[ink]).contrast(tokens[ground]) >= 4.5, (style, ink, ground)


def test_no_two_styles_differ_in_colour_alone(ws):
    shapes = {
        style.id: {(name, value) for name, value in style.tokens().items() if not value.startswith("#")}
        for style in ws.styles
    }
    assert [(a, b) for a, b in combinations(shapes, 2) if shapes[a] == shapes[b]] == []


def test_an_unknown_style_suggests_others_and_creates_nothing(ws):
    with pytest.raises(NotFoundError, match="Did you mean swiss"):
        ws.create("shop", style="swis")
    assert len(ws) == 0
    design = ws.create("shop", style="swiss")
    assert design.styling.tokens() == ws.styles["swiss"].tokens()
    assert len(design.history) == 1


def test_search_knows_everyday_words_modes_and_chinese(ws):
    for word, style in {"e-commerce": "minimalism", "corporate": "executive", "kids": "clay", "金融": "ledger"}.items():
        assert style in [found.id for found in ws.styles.search(word)]
    dark = [style for style in ws.styles if style.mode == "dark"]
    assert ws.styles.search("深色") == dark
    assert all(style in ws.styles.search("dark") for style in dark)
