import time


def eventually(condition, seconds=15, pause=time.sleep):
    """The first true value of `condition`, or a failure once `seconds` have passed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still {value!r} after {seconds} s"
        pause(0.02)
    return value
