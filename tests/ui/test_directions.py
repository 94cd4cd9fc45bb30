from playwright.sync_api import expect

from tests.support.directions import directions_script
from tests.support.scripted_model import Reply, call, calls


def test_three_directions_land_on_a_board_to_compare_and_pick_from(studio_page, design, model):
    def restyle(style, **options):
        rename = call("edit_file", path="html/index.html", old="<h1>Shop", new=f"<h1>Shop in {style}")
        return calls(call("read_file", path="html/index.html"), rename, call("apply_style", style=style), **options)

    replies = {"Paper": restyle("bauhaus"), "Night": restyle("terminal", hold=0), "Poster": Reply("No.", status=400)}
    model.play(*directions_script(replies.get))
    ui = studio_page.show(design).ui
    run = design.ask("Show me three directions")
    studio_page.eventually(replies["Night"].holding.is_set, 60)

    def card(title):
        return ui.get_by_role("region", name="Alternatives").get_by_role("listitem", name=title)

    def heading(title):
        shown = 'iframe[title="Design preview"]'
        return card(title).frame_locator(shown).frame_locator(shown).locator("h1")

    expect(heading("Paper")).to_have_text("Shop in bauhaus")
    expect(heading("Night")).to_have_text("Shop")
    expect(card("Night")).to_contain_text("Building…")
    expect(card("Poster").get_by_role("status")).to_contain_text("No.")
    assert studio_page.looks("directions") == []
    replies["Night"].release.set()
    expect(heading("Night")).to_have_text("Shop in terminal")
    run.wait()
    expect(ui.get_by_text("Building…")).to_have_count(0)

    studio_page.button("Compare Paper").click()
    studio_page.button("Compare Night").click()
    for side, title in (("Left", "Paper"), ("Right", "Night")):
        expect(ui.get_by_role("combobox", name=f"{side} design").locator(":checked")).to_have_text(title)
    studio_page.button("Show the directions").click()
    card("Night").get_by_role("button", name="Pick as winner").click()
    expect(studio_page.preview.locator("h1")).to_have_text("Shop in terminal")
    studio_page.eventually(lambda: design.alternatives.winner is studio_page.studio.design)

    studio_page.command("Show alternatives side by side")
    expect(card("Night")).to_contain_text("Winner")
    expect(heading("Paper")).to_have_text("Shop in bauhaus")
    studio_page.screenshot("directions-picked")
    studio_page.button("Open Paper").click()
    expect(studio_page.preview.locator("h1")).to_have_text("Shop in bauhaus")

    expect(ui.locator(".outcome li", has_text="assets/fonts/")).to_have_text(["~assets/fonts/"])

    design.workspace.create("other")
    studio_page.command("Library")
    family = ui.get_by_role("listitem", name="Shop and its alternatives")
    expect(family.locator(".library-row")).to_have_count(4)
    expect(family.locator(".library-row", has_text="Winner")).to_contain_text("Night")
    assert studio_page.looks("library-family") == []


def test_the_board_of_pages_opens_with_all_of_them_in_view(studio_page, design):
    design.save({f"pages/p{number}.html": f"<h1>{number}".encode() for number in range(8)}, "Pages")
    studio_page.show(design).command("Show all pages")
    expect(studio_page.ui.locator(".board-page")).to_have_count(9)
    for page in studio_page.ui.locator(".board-page").all():
        expect(page).to_be_in_viewport(ratio=0.99)
    studio_page.screenshot("board-fits")
