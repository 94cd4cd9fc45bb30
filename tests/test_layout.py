"""The rules of docs/architecture.md that import-linter cannot state."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import grimp

import design_studio_nb

PACKAGE = Path(design_studio_nb.__file__).parent
SOURCES = sorted(PACKAGE.rglob("*.py"))


def test_no_import_circle_has_more_than_five_modules():
    graph = grimp.build_graph("design_studio_nb", cache_dir=None)
    circles = {
        frozenset(graph.find_upstream_modules(module) & graph.find_downstream_modules(module) | {module})
        for module in graph.modules
    }
    assert [sorted(circle) for circle in circles if len(circle) > 5] == []


def test_no_folder_has_more_than_25_python_files():
    assert max(Counter(path.parent for path in SOURCES).values()) <= 25


def test_no_public_class_name_means_two_things():
    names = Counter(name for path in SOURCES for name in re.findall(r"^class ([A-Z]\w*)", path.read_text(), re.M))
    assert [name for name, count in names.items() if count > 1] == []


def test_features_leave_the_repository_and_the_workspace_folder_to_their_owners():
    owners = [PACKAGE / name for name in ("store", "core", "workspace.py", "cli/doctor.py")]
    features = [path for path in SOURCES if not any(map(path.is_relative_to, owners))]
    reaching = re.compile(r"(?<!store)\.(repository|journal|directory)\b")
    assert [path.name for path in features if reaching.search(path.read_text())] == []


def test_importing_every_module_starts_no_thread():
    code = """
import importlib, pkgutil, threading, design_studio_nb
for module in pkgutil.walk_packages(design_studio_nb.__path__, "design_studio_nb."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
print(threading.active_count())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1"
