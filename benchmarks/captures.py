"""A warm capture against starting Chromium for one screenshot of the same page."""

import subprocess

from benchmarks.report import milliseconds, report, scratch, side_by_side
from design_studio_nb import Workspace, settings
from design_studio_nb.checks.browser.process import find_browser


def compare(design, folder):
    command = [find_browser(settings.load().browser), "--headless", "--no-sandbox", "--window-size=1440,900"]
    command += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--screenshot={folder / 'shot.png'}"]
    command += [(design.path / design.pages[None].path).as_uri()]
    medians = side_by_side(
        lambda _: milliseconds(design.capture),
        lambda _: milliseconds(lambda: subprocess.run(command, check=True, capture_output=True)),
        21,
    )
    report(f"Warm capture of {design.slug} against the command", *medians, 0.2)


def main():
    with scratch() as folder:
        workspace = Workspace(folder)
        for design in (workspace.create("starter"), *map(workspace.add_example, ("dashboard", "landing"))):
            compare(design, folder)


if __name__ == "__main__":
    main()
