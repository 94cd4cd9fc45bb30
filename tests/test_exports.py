import subprocess
import sys

import design_studio_nb


def test_the_public_names():
    errors = {
        f"{kind}Error"
        for kind in [
            "Studio",
            "NotFound",
            "InvalidInput",
            "Conflict",
            "Frozen",
            "Access",
            "Unavailable",
            "Agent",
            "Storage",
        ]
    }
    assert set(design_studio_nb.__all__) == errors | {"Design", "Studio", "Workspace", "extensions"}
    assert all(issubclass(getattr(design_studio_nb, name), design_studio_nb.StudioError) for name in errors)


def test_importing_the_widget_loads_nothing_heavy():
    code = "import sys; from design_studio_nb import Studio; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "anywidget" in loaded
    assert not loaded & {"pygit2", "pydantic_ai", "pydantic_settings", "turbohtml", "playwright", "coloraide"}


def test_a_verb_loads_nothing_that_only_other_work_needs(ws):
    code = "import sys; from design_studio_nb.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    loaded = set(
        subprocess.check_output([sys.executable, "-c", code, "designs", "--workspace", ws.path]).decode().split()
    )
    assert "pygit2" in loaded
    assert not loaded & {
        "IPython",
        "ipywidgets",
        "keyring",
        "pydantic_ai",
        "playwright",
        "duckdb",
        "pyarrow",
        "httpx",
        "PIL",
    }
