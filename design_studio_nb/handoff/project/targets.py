"""The project in which a frozen design is to be built. Only the user's settings can name it."""

import hashlib
import os
from pathlib import Path

from ... import settings
from ...core.design import BaseDesign
from ...disk import given_path, replace_file
from ...errors import InvalidInputError, NotFoundError

RECENT = 6


def resolve_target(design: BaseDesign, target: str | Path | None) -> Path:
    """Without one: the target confirmed before, else the project that holds the workspace."""
    project = design.workspace.path
    path = given_path(target or confirmed_target(design) or project, project)
    if not path.is_dir():
        raise NotFoundError(f"The target {path} is not a folder. Create it, or choose another.")
    if path.is_relative_to(design.workspace.root):
        raise InvalidInputError("The target lies inside design-studio/. Choose the project that the design is for.")
    return path


def confirmed_target(design: BaseDesign) -> Path | None:
    target = settings.load().targets.get(design.settings_key)
    return Path(target) if target else None


def confirm_target(design: BaseDesign, target: Path) -> None:
    settings.update_entry("targets", design.settings_key, str(target))


def note_chosen(design: BaseDesign, project: Path) -> None:
    replace_file(_chosen_note(design, project), b"")


def was_chosen(design: BaseDesign, project: Path) -> bool:
    return _chosen_note(design, project).exists()


def _chosen_note(design: BaseDesign, project: Path) -> Path:
    """A chat can arrive with a copied workspace, so the projects that it may name are noted in the user's home."""
    name = hashlib.sha256(repr((str(design.workspace.path), design.id, str(project))).encode())
    return settings.home() / "coder" / "projects" / name.hexdigest()


def recent_targets() -> list[str]:
    return [path for path in dict.fromkeys(reversed(settings.load().targets.values())) if os.path.isdir(path)][:RECENT]
