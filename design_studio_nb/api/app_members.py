"""The members of `Design` that reach its running app."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from ..apps.app import App
    from ..design import Design

Location = str | Path | None


class AppMembers:
    """In each `connect_` method, what is left out keeps its saved value, and paths start from the workspace."""

    @cached_property
    def app(self) -> "App":
        """The running app, through the connection that was saved for this design."""
        from ..apps.app import App

        return App(cast("Design", self))

    def connect_android(
        self,
        server: str | None = None,
        package: str | None = None,
        *,
        activity: str | None = None,
        device: str | None = None,
        project: Location = None,
        task: str | None = None,
        apk: Location = None,
        jdk: Location = None,
        sdk: Location = None,
    ) -> "App":
        """Connect to an app through an Appium server.

        >>> design.connect_android("http://127.0.0.1:4723", package="com.example.app").element_at(540, 820)
        """
        device_fields = {"server": server, "package": package, "activity": activity, "device": device}
        return self.app.connect("android", **device_fields, project=project, task=task, apk=apk, jdk=jdk, sdk=sdk)

    def connect_compose(
        self,
        project: Location = None,
        *,
        run_task: str | None = None,
        mcp_task: str | None = None,
        jdk: Location = None,
        share_screenshots: bool | None = None,
    ) -> "App":
        """Run a project's Compose Hot Reload MCP server.

        >>> design.connect_compose("../desktop").start()
        """
        tasks = {"run_task": run_task, "mcp_task": mcp_task}
        return self.app.connect("compose", project=project, **tasks, jdk=jdk, share_screenshots=share_screenshots)

    def connect_qalens(self, script: Location = None, access_file: Location = None, project: Location = None) -> "App":
        """Turn QaLens on and read the phone through it. Its workbench shows both paths.

        >>> design.connect_qalens("~/QaLense/tools/local-bridge/mcp_server.py", access_file).screen()
        """
        return self.app.connect("qalens", enabled=True, script=script, access_file=access_file, project=project)
