import pytest

from design_studio_nb import InvalidInputError, UnavailableError
from tests.support.folder_server import serving
from tests.support.sites import make_site

PAGE = """<!doctype html><body style="margin:0">
<h1 style="height:100px;margin:0">Order 7</h1>
<p style="height:200px;margin:0">Free delivery</p>
<div style="width:96px;height:48px;background:blue"></div>"""


def test_it_compares_with_the_frozen_design(adopt, tmp_path):
    design = adopt({"index.html": PAGE})
    design.freeze()
    (design.path / "index.html").write_text("<h1>Drift</h1>")
    same = PAGE.replace("Order 7", "Order <!-- -->7")
    other = PAGE.replace("Free delivery", "").replace("blue", "red")
    built = make_site(tmp_path / "built", {"same.html": same, "other.html": other})
    with serving(built, {"/": "/same.html"}) as (url, _):
        matching = design.conformance(url)
        result = design.conformance({"index": f"{url}/other.html"}, "phone")
    assert matching.matches
    assert [item.viewport for item in matching.comparisons] == ["desktop", "tablet", "phone"]
    [phone] = result.comparisons
    assert [(item.text, item.line) for item in phone.missing_text] == [("Free delivery", 3)]
    assert [(region.near, region.box.y) for region in phone.regions] == [("Free delivery", 96), ("", 288)]
    assert not result.matches
    assert "Missing text 'Free delivery' (line 3)" in result.text


def test_only_the_entered_origin_is_reached_and_failures_do_not_pass(design, tmp_path):
    with serving(tmp_path) as (elsewhere, requested):
        built = make_site(tmp_path / "built", {"index.html": f"<img src='{elsewhere}/a.png'>"})
        with serving(built, {"/login": elsewhere}) as (url, _):
            assert not design.conformance(url, "phone").matches
            for path, reason in [("/login", "which was not entered"), ("/none", "answered 404")]:
                with pytest.raises(UnavailableError, match=reason):
                    design.conformance(url + path)
        with pytest.raises(UnavailableError, match="did not answer"):
            design.conformance(url)
    assert requested == []
    for bad in ("localhost:3000", "index.html", "http://", {}):
        with pytest.raises(InvalidInputError):
            design.conformance(bad)


def test_a_label_is_missing_although_a_sentence_holds_its_word(adopt, tmp_path):
    design = adopt({"index.html": "<p>Water the ivy</p><ul><li>Ivy</li><li>Fern 2</li></ul>"})
    built = make_site(tmp_path, {"index.html": "<p>Water <b>the</b> ivy</p><ul><li>Fern <b>2</b></li></ul>"})
    with serving(built) as (url, _):
        [phone] = design.conformance(url, "phone").comparisons
    assert [item.text for item in phone.missing_text] == ["Ivy"]
