"""Pages that source positions must hold on."""

from tests.support.sites import CREATIVE, REVEAL, SB_ADMIN

SITES = {"sb-admin": SB_ADMIN, "creative": CREATIVE, "reveal": REVEAL}

AWKWARD_PAGES = {
    "sloppy": "<title>x</title><P CLASS=a>one<p>two<ul><li>a<li><b>b</ul></b>"
    "<table><tr><td>1<td>2</table></i><dl><dt>t<dd>d",
    "minified": "<!doctype html><div a='1'b=\"2\"><span>a</span><span>a</span>"
    "<svg viewBox='0 0 1 1'><path d='M0'/></svg></div>",
    "crlf": "\ufeff<!doctype html>\r\n<main\r\n  id=m>\r\n<pre>\r\na\r\n</pre>\r<p>b\r\nc</p>\n<p>d</p></main>\r\n",
    "emoji": "<p title='👩‍👩‍👧'>😀😀<b>𝒳</b>🇳🇱<i>é</i></p><p>😀</p>",
}


def real_pages():
    return {
        f"{name}/{file.name}": file.read_bytes() for name, site in SITES.items() for file in sorted(site.glob("*.html"))
    }
