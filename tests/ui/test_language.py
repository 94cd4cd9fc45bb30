from playwright.sync_api import expect

from design_studio_nb import settings


def region(studio_page, name):
    return studio_page.page.get_by_role("region", name=name, exact=True).first


def chunks(studio_page):
    return studio_page.page.evaluate("JSON.stringify(sent)")


def test_a_host_switches_the_language_and_other_viewers_follow_their_browser(studio_page, design):
    studio_page.show(design)
    host = studio_page.page.locator("#view")
    expect(host).to_have_attribute("lang", "en")
    assert "language-pack" not in chunks(studio_page)
    studio_page.button("Maximise").click()
    studio_page.command("Language")
    studio_page.ui.get_by_role("option", name="简体中文").click()

    english, studio_page.ui = studio_page.ui, region(studio_page, "设计工作室")
    expect(host).to_have_attribute("lang", "zh-CN")
    expect(studio_page.ui.get_by_placeholder("描述一个界面或一处修改…")).to_be_visible()
    expect(studio_page.ui.get_by_role("tab", name="对话")).to_be_visible()
    design.apply_style("swiss")
    studio_page.button("历史").click()
    expect(studio_page.ui.get_by_text("应用了风格 瑞士")).to_be_visible()
    expect(studio_page.ui.get_by_text("已打开历史")).to_be_attached()
    studio_page.button("工作台").click()
    expect(studio_page.ui.get_by_role("menuitem").first).to_be_focused()
    studio_page.page.keyboard.press("Escape")  # It closes only the menu.
    studio_page.button("退出最大化").click()
    studio_page.button("工作台").click()
    studio_page.ui.get_by_role("menuitem", name="设置").click()
    expect(studio_page.ui.get_by_label("推理强度", exact=True)).to_contain_text("关闭")
    assert studio_page.looks("chinese") == []
    studio_page.ui.get_by_label("语言", exact=True).select_option(label="English")
    studio_page.button("保存").click()
    expect(english.get_by_label("Reasoning effort", exact=True)).to_be_visible()
    expect(host).to_have_attribute("lang", "en")

    studio_page.ui = english
    settings.update(language="zh-CN")
    studio_page.studio.close()
    studio_page.show(design, access="edit")
    expect(host).to_have_attribute("lang", "en")

    settings.update(language="en")
    studio_page.page.add_init_script("Object.defineProperty(navigator, 'language', {value: 'zh-CN'})")
    studio_page.page.reload()
    expect(region(studio_page, "设计工作室")).to_be_visible()
