from scripts.reference import pages


def test_the_reference_pages_are_fresh():
    stale = [path.name for path, text in pages().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "Run scripts/check --fix."
