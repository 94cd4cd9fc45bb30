"""How to reach an app. These come from the user's settings, never from a workspace."""

import re
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict

TargetKind = Literal["android", "compose", "qalens"]


def _like(pattern: str, example: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value, re.ASCII):
            raise ValueError(f"write it like {example}")
        return value

    return AfterValidator(check)


def _server(value: str) -> str:
    address = urlsplit(value)
    if address.scheme not in ("http", "https") or not address.hostname or address.port == 0:
        raise ValueError("write it like http://127.0.0.1:4723")
    if "@" in address.netloc or address.query or address.fragment:
        raise ValueError("leave out passwords and queries, because the address is saved as plain text")
    return value.rstrip("/")


# A task can be neither an option nor anything that Windows' batch wrapper would interpret.
Task = Annotated[str, _like(r"[:A-Za-z][\w:.-]*", ":app:assembleDebug, with no options")]
Location = Annotated[str, _like(r"[^\x00\n]*", "an ordinary path")]


class _Connection(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, str_max_length=2000)

    project: Location = ""


class AndroidConnection(_Connection):
    server: Annotated[str, AfterValidator(_server)] = "http://127.0.0.1:4723"
    package: Annotated[str, _like(r"([A-Za-z]\w*(\.[A-Za-z]\w*)*)?", "com.example.app")] = ""
    activity: Annotated[str, _like(r"[\w.$]*", ".MainActivity")] = ""
    device: Annotated[str, _like(r"(\w[\w.:-]*)?", "emulator-5554, as `adb devices` lists it")] = ""
    task: Task = ":app:assembleDebug"
    apk: Location = ""
    jdk: Location = ""
    sdk: Location = ""

    @property
    def app(self) -> tuple[str, ...]:
        """Connections that agree in this show the same app."""
        return "android", self.package


class ComposeConnection(_Connection):
    run_task: Task = "hotRun"
    mcp_task: Task = "hotMcpServer"
    jdk: Location = ""
    share_screenshots: bool = False
    """Whether an agent may get a frame that the person has not seen."""

    @property
    def app(self) -> tuple[str, ...]:
        return "compose", self.project, self.run_task


class QaLensConnection(_Connection):
    enabled: bool = False
    script: Location = ""
    access_file: Location = ""

    @property
    def app(self) -> tuple[str, ...]:
        return "qalens", self.access_file, self.project


Connection = AndroidConnection | ComposeConnection | QaLensConnection


class SavedConnections(BaseModel):
    """`active` is None until the person connects, and again once they disconnect."""

    active: TargetKind | None = None
    android: AndroidConnection = AndroidConnection()
    compose: ComposeConnection = ComposeConnection()
    qalens: QaLensConnection = QaLensConnection()

    @property
    def current(self) -> Connection | None:
        connection: Connection | None = getattr(self, self.active) if self.active else None
        return connection
