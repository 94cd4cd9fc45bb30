"""Runs each kind of write in a child that is killed, interrupted, or finds the disk full, at some point of it.

Usage: interrupted.py WORKSPACE POINTS. It prints what went wrong, one line each, and then how many cases it ran.
A child is forked for each case and for each check, so that nothing is remembered between them.
"""

import errno
import gc
import itertools
import os
import pickle
import random
import shutil
import signal
import sys
import traceback
from contextlib import ExitStack
from pathlib import Path

from design_studio_nb import StudioError, Workspace, settings
from design_studio_nb.operations import table
from tests.support.populated_workspace import picture

WRITES = {
    "create": lambda ws: ws.create("new"),
    "adopt": lambda ws: ws.adopt(ws.path / "site.zip", "new"),
    "fork": lambda ws: ws["shop"].fork("New"),
    "delete": lambda ws: ws.delete("shop"),
    "undelete": lambda ws: ws.undelete("old"),
    "purge": lambda ws: ws.purge("old"),
    "pack": lambda ws: ws.directory.repository.packs.pack(),
    "undo": lambda ws: ws["shop"].history.undo(),
    "apply preset": lambda ws: ws["shop"].identity.apply("look"),
    "freeze": lambda ws: ws["shop"].freeze(),
    "thaw": lambda ws: ws["shop-final"].thaw(),
    "title": lambda ws: ws["shop"].set_title("Renamed"),
    "edit": lambda ws: ws["shop"].write("a.txt", "new"),
    "page": lambda ws: ws["shop"].pages.create("pay"),
    "asset": lambda ws: ws["shop"].assets.add_bytes(picture("blue"), "new.png"),
    "restore": lambda ws: ws["shop"].history.restore("r1"),
    "comment": lambda ws: ws["shop"].comments.add("h1", "Another"),
    "park": lambda ws: ws["shop"].edit_request.save("Also this"),
    "unpark": lambda ws: ws["shop"].edit_request.clear(),
    "accept": lambda ws: ws["shop"].changes.clear(),
    "preset": lambda ws: ws["shop"].identity.save("Second"),
    "settings": lambda ws: settings.update(repair_rounds=1, style_scope="page"),
    "deck": lambda ws: ws.deck.add_entry("Be bold"),
    "workflow": lambda ws: ws.workflows["flow"].add("checkpoint"),
    "export": lambda ws: ws["shop"].export(ws.path / "site.zip"),
}
MISHAPS = ("kill", "full", "read-only")


def in_child(work, until=None):
    """What `work` returns, or None if the child was killed. The child lives on until the stack `until` closes."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        signal.alarm(60)
        try:
            outcome = work()
        except BaseException as error:
            outcome = error if isinstance(error, StudioError) else RuntimeError(traceback.format_exc(limit=-4))
        os.write(writer, pickle.dumps(outcome))
        os.close(writer)
        signal.pause()
    os.close(writer)
    with ExitStack() as now, open(reader, "rb") as pipe:
        (until or now).callback(os.waitpid, child, 0)
        (until or now).callback(os.kill, child, signal.SIGKILL)
        data = pipe.read()
    return pickle.loads(data) if data else None


def stopped(write, folder, point):
    """Press Jupyter's stop button at a point of the write, and carry on as a kernel does.

    Python acts on a signal as a function starts or a built-in returns, so those are the points. With no point, this
    returns the first and last passage of each, in two lists: those on the way into or out of a block, and the rest.
    """
    ws, passed, places, pressed = Workspace(folder), itertools.count(), {}, []

    def hook(frame, event, _):
        if event in ("call", "c_return"):
            if (number := next(passed)) == point:
                pressed.append(True)
                signal.raise_signal(signal.SIGINT)
            elif point is None:
                edge = frame.f_code.co_name in ("__enter__", "__exit__", "acquire", "hold", "release")
                place = edge, frame.f_code, frame.f_lasti
                places[place] = (places.get(place, [number])[0], number)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.unraisablehook = lambda _: pressed.clear()  # Python drops an interrupt that lands in a finaliser.
    try:
        sys.setprofile(hook)
        write(ws)
        sys.setprofile(None)
        assert not pressed, "The interrupt was swallowed."
    except KeyboardInterrupt as error:
        sys.setprofile(None)
        sys.last_value = error  # IPython keeps it, and so every frame that it passed through.
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if "shop" in ws:
        ws["shop"].history.save("Carried on")
    ws.create("carried").write("a.txt", "The kernel carries on")
    if point is None:
        return [
            sorted({n for place, ends in places.items() if place[0] == edge for n in ends}) for edge in (True, False)
        ]
    return "stopped" if hasattr(sys, "last_value") else 0


def interrupted(write, folder, point, how):
    """The number of changes that the write made to the disk. From change number `point` on, `how` happens."""
    changes = itertools.count()

    def hook(event, arguments):
        creates = event == "open" and arguments[2] & os.O_CREAT
        needs_space = creates or (event == "os.mkdir" and not os.path.isdir(arguments[0]))
        if (needs_space or event in ("os.rename", "os.remove", "os.rmdir")) and next(changes) >= point:
            if how == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            if needs_space or how == "read-only":
                raise OSError(*{"full": (errno.ENOSPC, "full"), "read-only": (errno.EROFS, "read-only")}[how])

    sys.addaudithook(hook)
    write(Workspace(folder))
    return next(changes)


def state(folder):
    """All that a user can see, by part, and the stamps that the history of "shop" holds."""
    ws = Workspace(folder)
    seen = {"settings": settings.load().model_dump(), "presets": ws.presets.all()}
    seen |= {"deck": (ws.deck.cards, ws.deck.problem), "workflow": ws.workflows["flow"].dry_run()}
    seen["export"] = (folder / "site.zip").read_bytes()
    for name in ws.deleted():
        copy = max(ws.directory.private.glob(f"trash/{name}/*"))
        seen[f"deleted {name}"] = sorted(str(file.relative_to(copy)) for file in copy.rglob("*"))
    for design in map(ws.__getitem__, ws.slugs()):
        for blob in {blob for step in design.history for blob in design.folder.listing(step.entry).values()}:
            design.folder.blob(blob)
        if design.slug == "carried":
            assert (len(design.history), design.read("a.txt", "r2")) == (2, "The kernel carries on")
            continue
        seen[f"{design.slug} files"] = design.stamp
        notes = [comment.text for comment in design.comments], design.edit_request.read(), len(design.chat.turns())
        seen[design.slug] = design.title, design.frozen, len(list(design.pages)) > 0, notes
    stamps = {step.stamp for step in ws["shop"].history} if "shop" in ws else None
    ws.create("afterwards").write("a.txt", "It still takes writes")
    settings.update(repair_rounds=0)
    return seen, stamps


def faults(how, outcome, found, before, after):
    if isinstance(outcome, Exception) and not (isinstance(outcome, StudioError) and how in str(outcome)):
        yield f"it failed with {outcome!r}"
    if outcome is None and how != "kill":
        yield "it hung"
    if found is None or isinstance(found, Exception):
        yield f"afterwards, reading failed with {found!r}"
        return
    (seen, stamps), acknowledged = found, isinstance(outcome, int)
    if stamps is not None and not before[1] <= stamps:
        yield "history lost a step"
    for part in seen.keys() | before[0].keys() | after[0].keys():
        allowed = [after[0].get(part)] + ([] if acknowledged else [before[0].get(part)])
        if seen.get(part) not in allowed:
            yield f"{part} is {seen.get(part)!r:.200}"


def main(source, points):
    folder, home, chance, cases = source.with_name("copy"), settings.home(), random.Random(10), 0
    os.fsync = lambda _: (
        None
    )  # A kill loses nothing that the system holds, and waiting for the disk is most of the time.
    table()
    ws = Workspace(source)
    ws["shop"].identity.save("look")
    ws.directory.repository.packs.pack()
    ws["shop"].write("loose.txt", "Not packed yet")

    def fresh(place):
        shutil.rmtree(place, ignore_errors=True)
        shutil.copytree(home, shutil.copytree(source, place, copy_function=os.link) / "home")
        os.environ["DESIGN_STUDIO_HOME"] = str(place / "home")

    def run(write, point=float("inf"), how=None):
        fresh(folder)
        return in_child(lambda: interrupted(write, folder, point, how)), in_child(lambda: state(folder))

    def stop(write, point=None):
        fresh(folder)
        with ExitStack() as kernel:
            return in_child(lambda: stopped(write, folder, point), kernel), in_child(lambda: state(folder))

    fresh(warm := source.with_name("warm"))  # What is loaded lazily is loaded here, once for all children.
    for kind in ("asset", "preset", "export", "accept", "freeze"):
        WRITES[kind](Workspace(warm))
    state(warm)
    gc.freeze()
    before = run(lambda _: None)[1]
    for kind, write in WRITES.items():
        count, after = run(write)
        chosen = [(point, how) for how in MISHAPS for point in chance.sample(range(count), min(count, points))]
        for places in stop(write)[0]:
            chosen += [(point, "interrupt") for point in chance.sample(places, min(len(places), points))]
        for point, how in chosen:
            cases += 1
            result = stop(write, point) if how == "interrupt" else run(write, point, how)
            for fault in faults(how, *result, before, after):
                print(f"{kind}, {how} at point {point}: {fault}", flush=True)
    print(cases)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
