"""A project's own Gradle wrapper, and what it builds."""

import os
from dataclasses import dataclass
from pathlib import Path

from ...environment import build_environment
from ...errors import InvalidInputError, NotFoundError


@dataclass(frozen=True)
class GradleCommand:
    argv: list[str]
    folder: Path
    environment: dict[str, str]


def project_folder(project: str) -> Path:
    if not project:
        raise NotFoundError("No project is set. Give the app's project root in the connection.")
    if not os.path.isdir(project):
        raise NotFoundError(f"The project {project} is not a folder. Correct the project root in the connection.")
    return Path(project)


def gradle(project: str, task: str, jdk: str = "", sdk: str = "", quiet: bool = False) -> GradleCommand:
    """Without a daemon, which would outlive the kernel."""
    folder = project_folder(project)
    wrapper = folder / ("gradlew.bat" if os.name == "nt" else "gradlew")
    if not wrapper.is_file():
        raise NotFoundError(f"{folder} has no Gradle wrapper. Choose the folder with gradlew, or run `gradle wrapper`.")
    if not os.access(wrapper, os.X_OK):
        raise InvalidInputError(f"{wrapper} is not executable. Run `chmod +x gradlew` there.")
    homes = {
        name: path for name, path in (("JAVA_HOME", jdk), ("ANDROID_HOME", sdk), ("ANDROID_SDK_ROOT", sdk)) if path
    }
    for path in homes.values():
        if not os.path.isdir(path):
            raise NotFoundError(
                f"The {'JDK' if path == jdk else 'SDK'} {path} is not a folder. Correct it, or clear it."
            )
    argv = [str(wrapper), "--no-daemon", *["--quiet"] * quiet, "--console=plain", task]
    return GradleCommand(argv, folder, build_environment() | homes)


def built_apk(project: str, apk: str) -> Path:
    folder = Path(project)
    if apk:
        if not (path := folder / os.path.expanduser(apk)).is_file():
            raise NotFoundError(f"The build made no {path}. Correct the APK path or the Gradle task.")
        return path
    found = [path for depth in ("", "*/", "*/*/") for path in folder.glob(f"{depth}build/outputs/apk/**/*.apk")]
    found = sorted(path for path in found if "androidTest" not in path.relative_to(folder).parts)
    if len(found) != 1:
        listed = ", ".join(str(path.relative_to(folder)) for path in found[:5]) or "none"
        raise NotFoundError(f"Cannot tell which APK to install (found: {listed}). Give the APK path in the connection.")
    return found[0]
