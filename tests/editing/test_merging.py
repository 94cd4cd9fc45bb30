import pytest

from design_studio_nb.editing.files.merge import merge


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        ("A b c", "a B c", "A B c"),
        ("a b C", "a b c d", "a b C d"),
        ("a c", "a b C", "a C"),
        ("a x b c", "a B c", "a x B c"),
        ("A b c", "A b C", "A b C"),
    ],
)
def test_neighbouring_lines_merge(mine, theirs, merged):
    assert merge("a\nb\nc", mine.replace(" ", "\n"), theirs.replace(" ", "\n"), False) == merged.replace(" ", "\n")


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        ("one MINE three four", "ONE TWO THREE four", "ONE MINE THREE four"),
        ("one MINE three four", "one! new two! three! four", "one! new MINE three! four"),
        ("one MINE three four", "one three FOUR", "one MINE three FOUR"),
        ("one two three four x", "one two three four y", "one two three four x y"),
    ],
)
def test_mine_wins_only_the_lines_that_both_changed(mine, theirs, merged):
    texts = [words.replace(" ", "\n") for words in ("one two three four", mine, theirs)]
    assert merge(*texts, False) is None
    assert merge(*texts, True) == merged.replace(" ", "\n")


def test_saving_over_a_version_holds_only_for_that_version(adopt):
    design = adopt({"index.html": "<p>", "a.txt": "a\r\nb\r\nc\r\n"})
    base = design.editor.open("a.txt").hash
    design.write("a.txt", b"1\r\nb\r\n3\r\n")
    seen = design.editor.save("a.txt", "A\nb\nc\n", base).file.hash
    design.write("a.txt", b"2\r\nb\r\n3\r\n")
    again = design.editor.save("a.txt", "A\nb\nc\n", base, over=seen)
    assert again.outcome == "conflict"
    design.editor.save("a.txt", "A\nb\nc\n", base, over=again.file.hash)
    assert design.read_bytes("a.txt") == b"A\r\nb\r\n3\r\n"
    (design.path / "a.txt").unlink()
    design.editor.save("a.txt", "A\n", base, over="")
    assert design.read_bytes("a.txt") == b"A\r\n"
