"""The synced traits, from the page's side."""

from playwright.sync_api import expect

from design_studio_nb.store.watcher import RELAXED_STEP_MS, VIEWED_STEP_MS


def test_traits_are_the_view_state_and_a_refused_value_snaps_back(studio_page, design):
    design.pages.create("cart")
    page, studio = studio_page.show(design).page, studio_page.studio
    studio_page.eventually(lambda: design.watcher.step_ms == VIEWED_STEP_MS)
    with studio_page.cell_running():
        studio_page.button("Phone").click()
        expect(page.locator(".device.phone")).to_be_visible()
        assert studio.viewport == "desktop"
    studio_page.eventually(lambda: studio.viewport == "phone")
    page.evaluate("model.set('page', 'cart'), model.set('viewport', 'watch'), model.save_changes()")
    page.wait_for_function("model.get('viewport') == 'phone'")
    expect(page.get_by_text("Input should be").or_(page.get_by_text("viewport:"))).to_be_visible()
    studio_page.eventually(lambda: studio_page.in_preview("location.pathname").endswith("cart.html"))
    assert studio.page == "cart"
    page.evaluate("view.style.display = 'none'")
    studio_page.eventually(lambda: design.watcher.step_ms == RELAXED_STEP_MS)


def test_the_design_widgets_page_follows_links_and_python(studio_page, design):
    design.pages.create("cart")
    design.write("html/index.html", '<a href="../pages/cart.html">Cart</a>')
    app = studio_page.display(design.widget()).studio
    frame = 'iframe[title="Design preview"]'
    link = studio_page.page.frame_locator(frame).first.frame_locator(frame).get_by_role("link", name="Cart")
    link.click()
    studio_page.eventually(lambda: app.page == "cart")
    expect(link).to_have_count(0)
    app.page = "index"
    expect(link).to_be_visible()


def test_link_and_jslink_in_jupyterlab(notebook):
    notebook.open(
        "import ipywidgets as w; from design_studio_nb import Studio\n"
        "studio, typed, linked = Studio('shop'), w.Text(placeholder='Size', continuous_update=False), w.Text()\n"
        "w.jslink((studio, 'viewport'), (typed, 'value')); w.link((studio, 'viewport'), (linked, 'value'))\n"
        "w.VBox([typed, studio])"
    )
    notebook.run_all()
    field = notebook.page.get_by_placeholder("Size")
    notebook.button("Phone").click()
    expect(field).to_have_value("phone")
    for text in ("tablet", "watch"):
        field.fill(text)
        field.press("Enter")
        expect(field).to_have_value("tablet")
        expect(notebook.page.locator(".device.tablet")).to_be_visible()
    assert notebook.python("studio.viewport == linked.value == 'tablet'")
