"""What the test project's Gradle wrapper runs. The task's name says how it behaves."""

import json
import os
import subprocess
import sys
from pathlib import Path


def main():
    task = sys.argv[-1]
    Path("gradle.json").write_text(json.dumps({"argv": sys.argv[1:], "environment": dict(os.environ)}))
    if task == "hotMcpServer":
        from tests.support.app_servers import compose

        compose()
    elif task in ("hotRun", "hang"):
        app = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(150)"])
        Path("app.pid").write_text(str(app.pid))
        print("> Task :app:compileKotlin", flush=True)
        app.wait()
    elif task == ":app:assembleDebug":
        (apk := Path("app/build/outputs/apk/debug/app-debug.apk")).parent.mkdir(parents=True, exist_ok=True)
        apk.write_bytes(b"PK")
        print("BUILD SUCCESSFUL")
    else:
        sys.exit(
            f"FAILURE: Build failed.\n\n* What went wrong:\nTask '{task}' not found in root project.\n\nBUILD FAILED"
        )
