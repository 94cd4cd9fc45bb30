"""Checks an installation, says how to fix each problem, and repairs broken histories."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from jupyter_core.paths import jupyter_config_path, jupyter_path
from packaging.requirements import Requirement

from .. import settings
from ..checks.browser.process import find_browser
from ..errors import StudioError
from ..resources import bundle
from ..store import recovery
from ..store.record import read_record
from ..workspace import Workspace
from .printing import print_json, printable

DISTRIBUTION = "design-studio-nb"
_REINSTALL = f"Run `pip install --force-reinstall {DISTRIBUTION}` where Jupyter runs, then restart Jupyter."
_LOW_DISK_BYTES = 200 * 1024 * 1024


@dataclass(frozen=True)
class Check:
    """A "note" is something optional that is absent, or a repair that was made."""

    name: str
    status: Literal["ok", "note", "problem"]
    detail: str
    fix: str | None = None


def _front_end() -> Check:
    try:
        bundle("studio.js")
    except StudioError as error:
        return Check("bundle", "problem", str(error), _REINSTALL)
    if not any(Path(folder, DISTRIBUTION).is_dir() for folder in jupyter_path("labextensions")):
        return Check("bundle", "note", "The Launcher card is not installed.", _REINSTALL)
    return Check("bundle", "ok", "The Studio and its Launcher card are installed.")


def _extension() -> Check:
    from jupyter_server.extension.config import ExtensionConfigManager

    enabled = ExtensionConfigManager(read_config_path=jupyter_config_path()).get_jpserver_extensions()
    if enabled.get("design_studio_nb.server"):
        return Check("extension", "ok", "The server extension is enabled.")
    fix = "Run `jupyter server extension enable design_studio_nb.server`, then restart Jupyter."
    return Check("extension", "problem", "The server extension is off, so previews use the comm loader.", fix)


def _voila() -> Iterator[Check]:
    if find_spec("voila") is None:
        return
    from voila.configuration import VoilaConfiguration
    from voila.server_extension import load_config_file

    from ..server import DENIED_TO_VOILA

    denied = VoilaConfiguration(config=load_config_file() or {}).file_denylist
    if any(re.fullmatch(pattern, "design-studio/a/b.svg") for pattern in denied):
        yield Check("voila", "ok", "Voilà's file route refuses design files.")
    else:
        fix = f"Add {DENIED_TO_VOILA!r} to VoilaConfiguration.file_denylist in your voila.json."
        yield Check("voila", "problem", "Voilà's file route would serve design files without a sandbox.", fix)


def _browser() -> Check:
    from playwright.sync_api import sync_playwright

    fix = "Install Chrome, Edge or Chromium, run `playwright install chromium`, or set DESIGN_STUDIO_BROWSER."
    try:
        found = find_browser(settings.load().browser)
    except StudioError as error:
        return Check("browser", "problem", str(error), "Correct that setting, or remove it.")
    if found is None:
        with sync_playwright() as playwright:
            found = playwright.chromium.executable_path
    if Path(found).exists():
        return Check("browser", "ok", found)
    return Check("browser", "note", "There is no browser for captures and checks.", fix)


def _model(workspace: Workspace) -> Check:
    status, fix = workspace.models.status(), "Connect one in the Studio's chat, or set DESIGN_STUDIO_MODEL."
    if status.connected:
        return Check("model", "ok", str(status.label))
    return Check("model", "problem" if status.problem else "note", status.problem or "No model is connected.", fix)


def _lacking(name: str, extra: str) -> Iterator[str]:
    """The packages that an extra names and that are absent, through the extras of those packages too."""
    for wanted in map(Requirement, metadata.requires(name) or ()):
        if wanted.marker and wanted.marker.evaluate({"extra": extra}) and not wanted.marker.evaluate({"extra": ""}):
            if next(iter(metadata.distributions(name=wanted.name)), None) is None:
                yield wanted.name
            else:
                yield from (absent for inner in wanted.extras for absent in _lacking(wanted.name, inner))


def _extras() -> Iterator[Check]:
    for extra in sorted(set(metadata.metadata(DISTRIBUTION).get_all("Provides-Extra") or ()) - {"all"}):
        if absent := sorted(set(_lacking(DISTRIBUTION, extra))):
            fix = f"Run `pip install '{DISTRIBUTION}[{extra}]'`."
            yield Check(f"extra {extra}", "note", f"Not installed: {', '.join(absent)}.", fix)
        else:
            yield Check(f"extra {extra}", "ok", "Installed.")


def _megabytes(folder: Path) -> float:
    return sum(os.lstat(Path(place, name)).st_size for place, _, names in os.walk(folder) for name in names) / 1e6


def _storage(workspace: Workspace) -> Check:
    directory = workspace.directory
    place = next(folder for folder in (directory.root, *directory.root.parents) if folder.exists())
    detail = (
        f"{directory.root}: {len(workspace)} designs in {_megabytes(directory.root):.1f} MB, of which history has "
        f"{_megabytes(directory.repository.path):.1f} and the trash {_megabytes(directory.private / 'trash'):.1f}."
    )
    if not os.access(place, os.W_OK):
        return Check("storage", "problem", detail, f"You cannot write to {place}. Check its owner and mode.")
    if shutil.disk_usage(place).free < _LOW_DISK_BYTES:
        return Check("storage", "problem", detail, "The disk is nearly full. `design-studio purge` empties the trash.")
    return Check("storage", "ok", detail)


def _designs(workspace: Workspace) -> Iterator[Check]:
    """Name each design that does not open, and repair each history whose latest snapshot is lost."""
    directory = workspace.directory
    for slug in directory.slugs():
        try:
            record = read_record(directory.root / slug)
            if record is None or not recovery.is_broken(directory.track(slug, record.id)):
                continue
        except StudioError as error:
            yield Check(f"design {slug}", "problem", str(error))
            continue
        try:
            survivor = recovery.repair(workspace[slug].folder)
        except StudioError as error:
            fix = f"If that folder is damaged, move {directory.repository.path} away. A new history then starts."
            yield Check(f"design {slug}", "problem", str(error), fix)
        else:
            kept = (
                f"It now runs to r{survivor.number}, and goes on" if survivor else "None of it survives, so it starts"
            )
            yield Check(f"design {slug}", "note", f"Its history was broken. {kept} from the present files.")


def report(workspace: Workspace, as_json: bool) -> int:
    checks = [_front_end(), _extension(), *_voila(), _browser(), _model(workspace), *_extras(), _storage(workspace)]
    checks += _designs(workspace)
    if as_json:
        print_json([asdict(check) for check in checks])
    else:
        for check in checks:
            fix = f"\n{'':26}{check.fix}" if check.fix else ""
            print(printable(f"{check.status:<8} {check.name:<16} {check.detail}{fix}"))
    return int(any(check.status == "problem" for check in checks))
