"""A small site that loads its files in every way that a page can. `window.results` says what worked."""

DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9" fill="red"/></svg>'
FRAGMENT = "<p><svg/>é</p>\r\n<svg/>"

FILES = {
    "index.html": """<!doctype html><html lang="en"><meta charset="utf-8"><title>Kinds</title>
<link rel="stylesheet" href="css/a.css">
<script type="importmap">{"imports": {"lib/": "./js/lib/"}}</script>
<h1>Kinds</h1><img id="logo" alt="" src="img/a%20dot.svg">
<p><a id="next" href="deep/two.html?q=1#end">Next</a> <a id="route" href="#/route">Route</a></p>
<button id="jump" onclick="location.href = 'deep/two.html'">Jump</button>
<script>function makeURL(x) { return x } localStorage.visits = Number(localStorage.visits ?? 0) + 1</script>
<script type="module">import { run } from "./js/main.js"; window.results = await run()</script>""",
    "deep/two.html": '<!doctype html><link rel="stylesheet" href="../css/a.css"><h1>Two</h1><a href="/">Home</a>',
    "css/a.css": '@import "b.css"; h1 { background: url(../img/a%20dot.svg) }',
    "css/b.css": '@import url("a.css"); h1 { color: rgb(0, 128, 0) }',
    "img/a dot.svg": DOT,
    "img/late.svg": DOT,
    "img/written.svg": DOT,
    "data/part.html": FRAGMENT,
    "js/lib/bare.js": "export default 'bare'",
    "js/cycle.js": "import { run } from './main.js'; export const cycle = () => typeof run",
    "js/computed.js": "export { default } from './lib/late.js'",
    "js/lib/late.js": "export default 'late'",
    "js/main.js": """import { cycle } from "./cycle.js";
import bare from "lib/bare.js";
// import nothing from "./comment.js"
const width = (image) => new Promise((done, fail) => {
  image.onload = () => done(image.naturalWidth); image.onerror = fail });
const request = (address) => new Promise((done) => {
  const it = new XMLHttpRequest(); it.open("GET", address); it.onload = () => done(it); it.send() });
export async function run() {
  const box = document.createElement("div");
  document.body.append(box);
  box.innerHTML = '<img alt="" src="img/written.svg">';
  const written = await width(box.firstChild);
  return {
    written, bare, cycle: cycle(), text: 'import x from "./y.js"',
    computed: (await import("./comp" + "uted.js")).default,
    fetched: await (await fetch(new URL("../data/part.html", import.meta.url))).text(),
    requested: (await request("data/part.html")).responseText,
    image: await width(Object.assign(new Image(), { src: "img/late.svg" })),
  };
}""",
}

RESULTS = {"written": 9, "bare": "bare", "cycle": "function", "text": 'import x from "./y.js"', "computed": "late"}
RESULTS |= {"fetched": FRAGMENT, "requested": FRAGMENT, "image": 9}
