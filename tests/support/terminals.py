"""A real shell that reads none of the machine's own start-up files."""

from contextlib import contextmanager


@contextmanager
def own_terminal(design, home, monkeypatch):
    (home / ".bashrc").write_text("PS1='\\[\\e[32m\\]\\W\\[\\e[0m\\] $ '\n")
    monkeypatch.setenv("HOME", str(home))
    try:
        yield design.terminal
    finally:
        design.terminal.close()


def at_prompt(terminal):
    return terminal.state.alive and not terminal.state.busy
