import pytest
from PIL import Image

from design_studio_nb import InvalidInputError, UnavailableError
from design_studio_nb.apps.navigation import destinations
from design_studio_nb.apps.targets.android_tree import Hierarchy
from design_studio_nb.apps.targets.compose_tree import compose_nodes, compose_screen
from tests.support.phone import PAY, SCREENS, button, label, page, render, view


def read(root, scale=0.1):
    xml, picture, _ = render(root, scale=scale)
    return Hierarchy(xml).screen(picture)


@pytest.mark.parametrize("scale", [1, 0.5, 4 / 3])
def test_a_pick_lands_whatever_the_screenshots_scale(scale):
    node = read(SCREENS["home"], scale).element_at_pixel(900 * scale, 1850 * scale)
    assert (node.bounds, node.text) == (PAY, "Pay now")


def test_a_hierarchy_without_the_navigation_bar_is_not_stretched():
    screen = Hierarchy(render(SCREENS["home"])[0]).screen(Image.new("RGB", (540, 1170)))
    assert (screen.scale, screen.size) == (0.5, (1080, 2340))


def test_adbs_format_clipping_and_locators():
    dump = """<hierarchy rotation="0"><node class="a.Frame" bounds="[0,0][100,200]">
      <node class="a.Bar" content-desc="Top" bounds="[0,0][100,50]"/>
      <node class="a.List" scrollable="true" bounds="[0,50][100,200]">
        <node class="a.Text" text='Say "hi"' bounds="[0,40][50,70]"/></node></node></hierarchy>"""
    screen = Hierarchy(dump).screen(Image.new("RGB", (100, 200)))
    assert [str(screen.element_at(10, y).locator) for y in (45, 60, 150)] == [
        "accessibility id: Top",
        """xpath: //*[@text=concat("Say ", '"', "hi", '"', "")]""",
        "xpath: /*/a.Frame[1]/a.List[1]",
    ]


def test_a_removed_row_is_stale_and_not_its_neighbour():
    def rows(*names):
        tag = {"resource-id": "row"}
        return read(
            page(
                "SCREEN_A",
                *(view((0, n * 99, 999, n * 99 + 99), label(name, 0, n * 99), **tag) for n, name in enumerate(names)),
            )
        )

    first, second = rows("One", "Two").search("row")
    after = rows("Two")
    assert (after.find(first), after.find(second).bounds[1]) == (None, 0)


def test_a_route_tag_names_the_screen_unless_it_is_a_control():
    screen = read(page("ROUTE_feed", button("Me", PAY, "ROUTE_profile")))
    assert [(d.name, d.current, d.control) for d in destinations(screen, [], [])] == [
        ("FEED", True, None),
        ("PROFILE", False, 2),
    ]


@pytest.mark.parametrize("source", ["", "<html/>", '<hierarchy><a bounds="1,2"/></hierarchy>', "<hierarchy>\ud800"])
def test_a_bad_hierarchy_is_refused(source):
    with pytest.raises(InvalidInputError):
        Hierarchy(source)


def test_a_compose_popup_is_picked_before_what_it_covers():
    def node(number, width, height, **rest):
        return {"id": number, "bounds": {"x": 0, "y": 0, "width": width, "height": height}, **rest}

    tree = [
        node(1, 99, 60, children=[node(2, 20, 60, text="Under")]),
        node(3, 200, 100, children=[node(4, 90, 30, text="Over")]),
    ]
    screen = compose_screen(Image.new("RGB", (100, 50)), compose_nodes(tree), "")
    assert [screen.element_at_pixel(5, y).text for y in (5, 25)] == ["Over", "Under"]
    dense = Image.new("RGB", (400, 300))
    dense.info["dpi"] = (144, 144)
    assert [compose_screen(dense, compose_nodes(tree), "", None, width).scale for width in (400, 200)] == [0.5, 1]
    with pytest.raises(UnavailableError, match="no window"):
        compose_nodes({"error": "no window"})
    with pytest.raises(InvalidInputError):
        compose_nodes([{"id": 1}])
