"""Real sites, which scripts/test installs from npm."""

import re
import shutil
from pathlib import Path

MODULES = Path(__file__).parents[1] / "sites" / "node_modules"
SB_ADMIN = MODULES / "startbootstrap-sb-admin" / "dist"
CREATIVE = MODULES / "startbootstrap-creative" / "dist"
REVEAL = MODULES / "reveal.js"
_OUTSIDE_FILES = re.compile(rb'<script src="https:.*?</script>|<link href="https:.*?>')


def offline_copy(site, folder):
    """The site without its CDN files, which the browser behind captures and checks would fetch."""
    shutil.copytree(site, folder)
    for page in folder.glob("*.html"):
        page.write_bytes(_OUTSIDE_FILES.sub(b"", page.read_bytes()))
    return folder


def make_site(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
