from playwright.sync_api import expect

from design_studio_nb import settings


def test_a_broken_saved_connection_is_named_beside_the_form(screen, design):
    settings.update_entry("apps", design.settings_key, {"android": {"server": "nowhere"}})
    screen.show(design).button("App").click()
    expect(screen.ui.get_by_text("settings.json is not valid at android server")).to_be_visible()
    expect(screen.button("Connect")).to_be_visible()
