import io
from itertools import accumulate

import pytest
from PIL import Image, ImageDraw

from design_studio_nb.checks.browser.pictures import MAX_TILES, MODEL_SIDE, for_model


def parts_of(picture):
    picture.save(buffer := io.BytesIO(), "PNG")
    return [Image.open(io.BytesIO(part)) for part in for_model(buffer.getvalue(), "page")]


@pytest.mark.parametrize("slides", [3, 5, 10, 22])
def test_slides_go_to_a_model_whole(slides):
    picture = Image.new("RGB", (1280, slides * 722 - 2), "#d8d6d0")
    for top in range(0, picture.height, 722):
        picture.paste("#f7f6f2", (0, top, 1280, top + 720))
        picture.paste("#222222", (80, top + 60, 700, top + 400))
    parts = parts_of(picture)
    assert 1 < len(parts) <= MAX_TILES
    assert max(part.height for part in parts) <= MODEL_SIDE
    held = [part.height / part.width * 1280 / 722 for part in parts]
    assert held == pytest.approx([round(count) for count in held], abs=0.02)
    assert round(sum(held)) == slides


def test_a_page_with_a_sidebar_is_cut_between_lines():
    picture = Image.new("RGB", (1440, 3010), "white")
    picture.paste("navy", (0, 0, 200, 3010))
    for top in range(0, 3000, 30):
        ImageDraw.Draw(picture).ellipse((300, top, 1300, top + 20), "black")
    cut, end = accumulate(part.height for part in parts_of(picture))
    assert cut % 30 > 20
    assert end == 3010
