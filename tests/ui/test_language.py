from playwright.sync_api import expect

from design_studio_nb import settings


def region(screen, name):
    return screen.page.get_by_role("region", name=name, exact=True).first


def chunks(screen):
    return screen.page.evaluate("JSON.stringify(sent)")


def test_a_host_switches_the_language_and_other_viewers_follow_their_browser(screen, design):
    screen.show(design)
    host = screen.page.locator("#view")
    expect(host).to_have_attribute("lang", "en")
    assert "language-pack" not in chunks(screen)
    screen.button("Maximise").click()
    screen.command("Language")
    screen.ui.get_by_role("option", name="简体中文").click()

    english, screen.ui = screen.ui, region(screen, "设计工作室")
    expect(host).to_have_attribute("lang", "zh-CN")
    expect(screen.ui.get_by_placeholder("描述一个界面或一处修改…")).to_be_visible()
    expect(screen.ui.get_by_role("tab", name="对话")).to_be_visible()
    screen.button("退出最大化").click()
    screen.button("设置").click()
    expect(screen.ui.get_by_label("推理强度", exact=True)).to_contain_text("关闭")
    assert screen.looks("chinese") == []
    screen.ui.get_by_label("语言", exact=True).select_option(label="English")
    screen.button("保存").click()
    expect(english.get_by_label("Reasoning effort", exact=True)).to_be_visible()
    expect(host).to_have_attribute("lang", "en")

    screen.ui = english
    settings.update(language="zh-CN")
    screen.studio.close()
    screen.show(design, access="edit")
    expect(host).to_have_attribute("lang", "en")

    settings.update(language="en")
    screen.page.add_init_script("Object.defineProperty(navigator, 'language', {value: 'zh-CN'})")
    screen.page.reload()
    expect(region(screen, "设计工作室")).to_be_visible()
