"""Runs git in a workspace."""

import subprocess


def git(ws, *arguments):
    command = ["git", "-C", ws.path, "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def commit(ws, branch):
    for arguments in (["checkout", "-B", branch], ["add", "-A"], ["commit", "--allow-empty", "-m", branch]):
        git(ws, *arguments)
