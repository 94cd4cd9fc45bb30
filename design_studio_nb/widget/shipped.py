"""What the notebook of a shipped folder calls, in the kernel of one viewer."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil

from ..data.data import Data
from ..data.page_data import PageData
from ..errors import InvalidInputError, NotFoundError, StudioError
from ..export.copied_data import read_copies, tables_read
from .design import DesignWidget

__all__ = ["check", "explain_failures", "read_copies", "wait_for_viewer"]


def explain_failures() -> None:
    """Show the cause of a failed cell, which Voilà would hide."""
    from IPython.core.getipython import get_ipython
    from IPython.display import display

    def explain(result: Any) -> None:
        if (error := result.error_before_exec or result.error_in_exec) is not None:
            cause = _cause(error)  # Our Voilà template shows no output but this, which it finds in the metadata.
            text = f"The dashboard could not start. {cause}"
            display({"text/plain": text}, metadata={"design_studio_cause": cause}, raw=True)

    if shell := get_ipython():
        shell.events.register("post_run_cell", explain)


def wait_for_viewer(app: DesignWidget, imports: Iterable[str] = ()) -> None:
    """Get ready, and in a preheated kernel wait for its viewer, so that the cells after this one load fresh rows."""
    for module in imports:
        with suppress(ImportError):  # The cell that imports it reports that, unless it can do without.
            import_module(module)
    if os.environ.get("VOILA_PREHEAT") == "True":
        from voila.utils import wait_for_request

        _find_server()
        list(_opening_errors(app))
        wait_for_request()


def check(app: DesignWidget, known: Iterable[str] = ()) -> None:
    """Raise if a page reads something that is not bound, or if a query that it opens with fails."""
    site, tables = app.design.site(), app.design.part(Data).tables()
    for name in tables_read(site, tables.bound, known):
        if name not in tables.bound and name not in tables.queries:
            raise NotFoundError(f"The design shows {name}, which nothing binds. Load it, or copy it with data=[…].")
        tables.read_by(name)
    for error in _opening_errors(app):
        raise InvalidInputError(error)


def _opening_errors(app: DesignWidget) -> Iterator[str]:
    """Run the queries that the pages open with. Their answers stay in the cache."""
    data = PageData(app.design.site(), {}, app.design.part(Data).current(), viewer=True)
    catalogue = replace(data.catalogue(), inputs=app._controls.page_values())
    for page in app.design.pages:
        with suppress(StudioError):
            for query in data.first_queries(page.path, catalogue):
                if isinstance(answer := data.answer(query), dict) and "error" in answer:
                    yield f"{page.path}: {answer['error']}"


def _find_server() -> None:
    """Voilà tells a preheated kernel the port that it wished for, and no address. Its socket has the real ones."""
    with suppress(psutil.Error, StopIteration):
        sockets = (found for parent in psutil.Process().parents()[:2] for found in parent.net_connections("tcp4"))
        address, port = next(found.laddr for found in sockets if found.status == psutil.CONN_LISTEN)
        os.environ["VOILA_APP_PORT"] = str(port)
        os.environ.setdefault("VOILA_APP_IP", "127.0.0.1" if address == "0.0.0.0" else address)


def _cause(error: BaseException) -> str:
    """Any viewer reads this, and an error's own message may quote a row or a password."""
    if isinstance(error, ImportError) and error.name:
        return f"Python cannot import from {error.name}. Run: pip install -r requirements.txt"
    if isinstance(error, OSError) and isinstance(error.filename, str | Path):
        return f"It cannot read {Path(error.filename).name}: {error.strerror}."
    return str(error) if isinstance(error, NotFoundError) else f"Its code raised {type(error).__name__}."
