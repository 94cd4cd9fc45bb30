import pytest

from design_studio_nb.apps.source_index.index import SourceIndex
from tests.support.phone import SOURCE
from tests.support.sites import make_site


@pytest.fixture
def index_of(tmp_path):
    def make(files):
        index = SourceIndex(make_site(tmp_path, files))
        index.refresh()
        return index

    return make


def test_a_tag_leads_to_its_definition_composable_and_call_sites(index_of):
    preview = "@Preview(showBackground = true)\n@Composable\nprivate fun Shown() {\n    PayButton()\n}\n"
    unused = '@Composable fun Other() { Box(Modifier.testTag("PAY")) }'
    index = index_of(SOURCE | {"P.kt": preview, "app/build/G.kt": unused, "app/src/androidTest/T.kt": unused})
    (origin,) = index.claim("PAY").origins
    assert (origin.place.line, origin.place.composable, origin.constant.line) == (6, "PayButton", 3)
    assert [(site.composable, site.line) for site in origin.call_sites] == [("Shown", 4), ("Home", 7)]
    assert [index.claim(tag).status for tag in ("tea_12", "nothing")] == ["unique", "unavailable"]
    assert index.troubles == []


@pytest.mark.parametrize(
    "code",
    [
        'Box(Modifier.semantics { testTag = "a_b" })',
        'Box(Modifier.testTag(tag = "a" + "_b"))',
        'Box(Modifier.testTag("a_$name"))',
        'Box(Modifier.testTag("""a_b"""))',
        'Box(Modifier.testTag("${Ids.FIRST}_b"))',
        "Box(Modifier.testTag(Kind.ONE.tag))",
        "Box(Modifier.testTag(Holder.IN_COMPANION))",
        'Chip("é 茶", testTag = "a_b")',
        'Box(Modifier.testTag(if (on) "c" else if (off) { "a_b" } else "a_b"))',
        'Box(Modifier.testTag("a_" + when (n) { 1, 2 -> "c"; else -> "b" }))',
        'Box(Modifier.testTag(given ?: "a_b"))',
        'val chosen = if (on) "a_b" else "c"; Box(Modifier.testTag(chosen))',
        "Box(Modifier.testTag(Tab.SECOND.tag))",
        "Tab.entries.forEach { Box(Modifier.testTag(it.tag)) }",
        'Chip("x_b", "a_b")',
        'Pill("x_b", "a_b")',
    ],
)
def test_the_ways_to_write_a_tag(index_of, code):
    names = """object Ids {\n const val FIRST = "a"\n}\nenum class Kind(val tag: String) { ONE("a_b") }
class Holder {\n companion object {\n const val IN_COMPANION = "a_b"\n }\n}
enum class Tab(val label: String, val tag: String) { FIRST("x_b", "c"), SECOND("x_b", "a_b") }
fun Chip(label: String, tag: String) {\n Box(Modifier.testTag(tag))\n}
fun Pill(label: String, id: String) {\n Box(Modifier.testTag(id))\n}\n"""
    index = index_of({"A.kt": f"\ufeff// é\r\n@Composable\r\nfun A() {{\r\n  {code}\r\n}}\r\n", "Ids.kt": names})
    assert [(origin.place.line, origin.place.composable) for origin in index.claim("a_b").origins] == [(4, "A")]
    assert index.claim("x_b").status == "unavailable"


def test_a_variable_gives_only_the_tags_of_its_own_class_and_function(index_of):
    code = """enum class Tab(val tag: String) { ONE("tab") }
enum class Size(val tag: String) { BIG("big") }
fun A(tab: Tab) {
    val name = if (on) "first" else tab.tag
    Box(Modifier.testTag(name))
}
fun B() {
    val name = "second"
    Box(Modifier.testTag(name))
}
"""
    index = index_of({"A.kt": code})
    lines = {tag: [origin.place.line for origin in index.claim(tag).origins] for tag in index.tags}
    assert lines == {"first": [5], "tab": [5], "second": [9]}


def test_routes_colours_and_view_ids(index_of):
    code = """sealed class Screen(val route: String) { object Feed : Screen("feed") }
val Scrim: Color = Color(0x80112233)
val Light = lightColorScheme(primary = Color(0xFF000000))
fun NavGraphBuilder.graph() {
    composable(route = Screen.Feed.route) { Feed() }
    composable<Profile> { Me() }
    findViewById<View>(R.id.pay)
}
"""
    layout = '<A xmlns:android="x">\n<B android:id="@+id/pay"/></A>'
    files = {"A.kt": code, "res/layout/a.xml": layout, "res/layout-land/a.xml": layout, "res/layout/bad.xml": "<a"}
    index = index_of(files | {"res/values/c.xml": '<resources><color name="ink">#123</color></resources>'})
    assert sorted(route.route for route in index.routes) == ["Profile", "feed"]
    assert {c.name: c.value for c in index.colours} == {"Scrim": "#11223380", "primary": "#000000", "ink": "#112233"}
    claim = index.claim("com.example:id/pay")
    assert (claim.status, claim.origins[0].call_sites[0].line) == ("ambiguous", 7)
    assert ["bad.xml is malformed" in trouble for trouble in index.troubles] == [True]


def test_only_changed_files_are_read_again(index_of, tmp_path):
    index = index_of(SOURCE)
    assert index.refresh() == []
    make_site(tmp_path, {"B.kt": '@Composable fun B() { Box(Modifier.testTag("PAY")) }'})
    assert (index.refresh(), index.claim("PAY").status) == (["B.kt"], "ambiguous")
    (tmp_path / "B.kt").unlink()
    assert (index.refresh(), index.claim("PAY").status) == (["B.kt"], "unique")
