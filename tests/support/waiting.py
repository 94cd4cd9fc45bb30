import time

PATIENCE = 45
"""Seconds. Only a failing test waits this long, and a busy machine takes 20 over a first turn's imports."""


def eventually(condition, seconds=PATIENCE, pause=time.sleep):
    """The first true value of `condition`, or a failure once `seconds` have passed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still {value!r} after {seconds} s"
        pause(0.02)
    return value
