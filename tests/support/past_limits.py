"""Offers input past each stated limit, under a cap on memory. It prints each outcome as a line of JSON."""

import json
import resource
import struct
import sys
import time
import zipfile
import zlib

import psutil

from design_studio_nb import Workspace, settings
from design_studio_nb.agent.chat.attachments import pictures
from design_studio_nb.core.session.session import Session
from design_studio_nb.operations import table
from design_studio_nb.session_parts import SESSION_PARTS
from tests.support.populated_workspace import picture

MIB = 1024 * 1024
HEADROOM = 200 * MIB

ws = Workspace(sys.argv[1])
design = ws.create("shop")


def sparse(path, size):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as file:
        file.truncate(size)
    return path


def saved(name, data):
    (ws.path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return ws.path / name


def archive(count, claimed_size=None):
    with zipfile.ZipFile(path := ws.path / "site.zip", "w") as made:
        for number in range(count):
            made.writestr(member := zipfile.ZipInfo(f"{number}.html"), b"")
            member.file_size = claimed_size or 0
    return path


def vast_png(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return picture()[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture()[33:]


def holding(files):
    """A design into which another program put these files. A number is a size."""
    other = ws.create(ws.free_slug("other"))
    for path, content in files.items():
        sparse(other.path / path, content) if isinstance(content, int) else (other.path / path).write_text(content)
    return other


def tokens(count):
    return saved("t.json", json.dumps({f"c{n}": {"$type": "color", "$value": "#123"} for n in range(count)}))


def heavy():
    return holding({f"{n}.mp4": 101 * MIB for n in range(2)})


def session(shown):
    """Opening it would record its files in history, which is not what is timed."""
    made = Session(ws, "host", lambda _: None, SESSION_PARTS)
    made.design = shown
    return made


# Each is the words that the refusal must hold, the call, and what makes its argument.
CASES = {
    "a file": ("200 MiB", design.assets.add, lambda: sparse(ws.path / "a.mp4", 8192 * MIB)),
    "a file from outside": ("200 MiB", lambda d: d.read("a.txt"), lambda: holding({"a.txt": 8192 * MIB})),
    "files in a zip": ("50,000", ws.adopt, lambda: archive(50_001)),
    "a zip, unpacked": ("4,096 MiB", ws.adopt, lambda: archive(30, 199 * MIB)),
    "a file in a zip": ("200 MiB", ws.adopt, lambda: archive(1, 2000 * MIB)),
    "a long path": ("1,000", lambda path: design.write(path, ""), lambda: "a" * 1001),
    "a deep path": ("64", lambda path: design.write(path, ""), lambda: "a/" * 65 + "a"),
    "a slug": ("64", ws.create, lambda: "a" * 65),
    "a page id": ("64", design.pages.create, lambda: "a" * 65),
    "a title": ("80", design.set_title, lambda: "a" * 81),
    "alt text": ("1,000", lambda alt: design.assets.add_bytes(picture(), "a.png", alt), lambda: "a" * 1001),
    "an image": ("179 million", lambda data: design.assets.add_bytes(data, "a.png"), lambda: vast_png(14_000)),
    "tokens": ("5,000", ws.presets.import_file, lambda: tokens(5001)),
    "a token file": ("4 MB", ws.presets.import_file, lambda: sparse(ws.path / "t.json", 100 * MIB)),
    "front matter": ("500,000", ws.presets.import_file, lambda: saved("D.md", "---\na:\n" + "- b\n" * 900_000)),
    "a lorebook": ("4 MB", ws.deck.import_lorebook, lambda: sparse(ws.path / "l.json", 8192 * MIB)),
    "cards": ("2000", ws.deck.save, lambda: {"entries": [{"text": "a"}] * 2001}),
    "a card": ("50000", ws.deck.add_entry, lambda: "a" * 50_001),
    "a pattern": ("1000", lambda find: ws.deck.add_script(find, ""), lambda: "a" * 1001),
    "steps": ("50", ws.workflows.create("flow").save, lambda: {"steps": [{"id": "a", "operation": "undo"}] * 51}),
    "a skin": (
        "500,000",
        ws.skins.import_css,
        lambda: saved("s.css", ":root{--bg:#fff;--text:#000}" + "a{b:c}" * 700_000),
    ),
    "a download": ("at most 200", lambda s: s.call("download", {"suffix": ".zip"}), lambda: session(heavy())),
    "nesting": (
        "nested too deeply",
        lambda s: s.call("knobs", {}),
        lambda: session(holding({"css/style.css": "a{" * 5000})),
    ),
    "instructions": ("20000", lambda text: settings.update(agent_instructions=text), lambda: "a" * 20_001),
    "a request": ("100,000", design.ask, lambda: "a" * 100_001),
    "a first request": ("100,000", lambda text: ws.create("new", brief=text), lambda: "a" * 100_001),
    "a comment": ("5,000", lambda text: design.comments.add("h1", text), lambda: "a" * 5001),
    "images in a request": (
        "12",
        lambda all: pictures(design, "Go", all),
        lambda: [picture((n, 0, 0)) for n in range(13)],
    ),
    "an image in a request": (
        "50",
        lambda f: pictures(design, "Go", [f]),
        lambda: sparse(ws.path / "a.png", 8192 * MIB),
    ),
    "a viewport": ("7680", lambda size: design.capture(viewport=size), lambda: (7681, 200)),
    "an HTML export": ("at most 200", lambda d: d.export(ws.path / "a.html"), heavy),
}

if __name__ == "__main__":
    table()
    cap = psutil.Process().memory_info().vms + HEADROOM
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    for name, (words, offer, make) in CASES.items():
        argument, started, outcome = make(), time.process_time(), None
        try:
            offer(argument)
        except Exception as error:
            outcome = error
        found = {"error": type(outcome).__name__, "named": words in str(outcome), "message": str(outcome)[:200]}
        print(json.dumps({"case": name, **found, "seconds": time.process_time() - started}), flush=True)
