"""What can still be interrupted. tests/robustness tries an interrupt at each point of each write."""

import itertools
import signal
import sys
import threading
import traceback

import pytest
from filelock import FileLock

from design_studio_nb import interrupts
from design_studio_nb.export.export import zipped
from design_studio_nb.signals import Lock, Signal
from design_studio_nb.store.record import Record


@pytest.fixture(autouse=True)
def stop_button():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


def test_an_interrupt_waits_for_the_outermost_lock_and_listeners_still_hear():
    outer, inner, changed, heard = Lock(), Lock(), Signal(), []
    changed.connect(heard.append)

    def work():
        with inner:
            signal.raise_signal(signal.SIGINT)
        changed.emit("finished")

    with pytest.raises(KeyboardInterrupt), outer:
        work()
    assert heard == ["finished"]


def test_a_listener_can_be_interrupted_and_later_signals_are_not_lost():
    lock, first, second, heard = Lock(), Signal(), Signal(), []
    first.connect(lambda _: (signal.raise_signal(signal.SIGINT), heard.append("went on")))
    second.connect(heard.append)
    with pytest.raises(KeyboardInterrupt), lock:
        _ = first.emit(1), second.emit(2)
    second.emit(3)
    assert heard == [2, 3]


@pytest.mark.parametrize("holder", ["thread", "process"])
def test_a_wait_for_the_lock_can_be_interrupted(ws, design, holder):
    lock = ws.lock if holder == "thread" else FileLock(ws.private_path("locks", "history.lock"))
    taken, done = threading.Event(), threading.Event()

    def hold():
        with lock:
            taken.set()
            done.wait()

    (thread := threading.Thread(target=hold, daemon=True)).start()
    taken.wait()
    with interrupts.held():
        signal.raise_signal(signal.SIGINT)
        with pytest.raises(KeyboardInterrupt):
            design.write("a.txt", "never")
    done.set()
    thread.join()
    assert design.write("a.txt", "now").id == "r2"


def test_long_work_under_the_lock_stops_early(ws, design, monkeypatch):
    copied, blob = [], design.folder.blob

    def interrupted(name):
        copied.append(blob(name))
        signal.raise_signal(signal.SIGINT)
        return copied[-1]

    monkeypatch.setattr(design.folder, "blob", interrupted)
    with pytest.raises(KeyboardInterrupt):
        design.fork("Night")
    assert (len(copied), ws.slugs()) == (1, ["shop"])


@pytest.mark.parametrize(
    ("work", "inside"),
    [(Record().model_dump_json, "model_dump_json"), (lambda: zipped({"a.txt": b"text"}), "writestr")],
    ids=["pydantic", "zipfile"],
)
def test_no_library_turns_an_interrupt_into_another_error(work, inside):
    def interrupt_at(point):
        passed = itertools.count()

        def hook(frame, event, _):
            names = [caller.f_code.co_name for caller, _ in traceback.walk_stack(frame)]
            if event == "call" and inside in names and next(passed) == point:
                signal.raise_signal(signal.SIGINT)

        sys.setprofile(hook)
        try:
            work()
        except KeyboardInterrupt:
            return True
        finally:
            sys.setprofile(None)
        return False

    assert list(itertools.takewhile(interrupt_at, itertools.count()))
