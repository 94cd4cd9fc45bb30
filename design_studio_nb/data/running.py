"""A session's queries while they run, on threads of their own, so that the kernel stays free and any can be stopped."""

import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import Context
from dataclasses import dataclass
from typing import Any

from ..cancellation import cancel_token
from .page_data import PageData, PageQuery

TOGETHER_SECONDS = 0.25
"""How long finished answers wait for the others of their batch, so that a page's figures change at once."""
MAX_RUNNING = 500
_workers = ThreadPoolExecutor(8, "design-studio-query")
_preparer = ThreadPoolExecutor(1, "design-studio-prepare")


@dataclass(frozen=True)
class _Job:
    done: Future[Any]
    stop: Future[None]

    def cancel(self) -> None:
        self.stop.set_result(None)


class RunningQueries:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs: dict[tuple[str, str], _Job] = {}
        self._preparation: tuple[object, _Job] | None = None

    def answers(
        self, data: PageData, queries: Sequence[PageQuery], cancel: Iterable[str], scope: str
    ) -> dict[str, Any]:
        """The answers that are ready, of which there is at least one. Ids mean something only within their `scope`."""
        shared = data.shared_columns(queries)
        with self._lock:
            for key in cancel:
                if job := self._jobs.pop((scope, key), None):
                    job.cancel()
            for query in queries:
                if (scope, query.id) not in self._jobs:
                    self._jobs[scope, query.id] = _start(_workers, data.answer, query, shared.get(query.id))
            jobs = {query.id: self._jobs[scope, query.id].done for query in queries}
            while len(self._jobs) > MAX_RUNNING:  # Their pages have gone.
                self._jobs.pop(next(iter(self._jobs))).cancel()
        if not wait(jobs.values(), TOGETHER_SECONDS).done:
            wait(jobs.values(), return_when=FIRST_COMPLETED)
        ready = {key: job for key, job in jobs.items() if job.done()}
        with self._lock:
            for key in ready:
                self._jobs.pop((scope, key), None)
        if queries and len(ready) == len(jobs):
            self._prepare(data)
        return {key: job.result() for key, job in ready.items()}

    def ahead(self, data: PageData, queries: Sequence[PageQuery], seconds: float) -> dict[str, Any]:
        """The answers that are ready in this time. The others go on, and are cached when the page asks for them."""
        jobs = _start_all(data, queries[:MAX_RUNNING])
        ready, late = wait([job.done for job in jobs.values()], seconds)
        with self._lock:
            self._jobs |= {(f"ahead {id(job)}", key): job for key, job in jobs.items() if job.done in late}
        if not late:
            self._prepare(data)
        return {key: job.done.result() for key, job in jobs.items() if job.done in ready}

    def cancel_all(self) -> None:
        with self._lock:
            while self._jobs:
                self._jobs.popitem()[1].cancel()
            self._stop_preparing()

    def _prepare(self, data: PageData) -> None:
        """Only once a page has its figures, which preparing would hold up."""
        with self._lock:
            if not self._preparation or self._preparation[0] != data.version:
                self._stop_preparing()
                self._preparation = data.version, _start(_preparer, data.prepare)

    def _stop_preparing(self) -> None:
        if self._preparation:
            self._preparation[1].cancel()
        self._preparation = None


def all_answers(data: PageData, queries: Sequence[PageQuery]) -> dict[str, Any]:
    """For a page with no session, which cancels nothing and waits for its whole batch."""
    return {key: job.done.result() for key, job in _start_all(data, queries).items()}


def _start_all(data: PageData, queries: Sequence[PageQuery]) -> dict[str, _Job]:
    shared = data.shared_columns(queries)
    return {query.id: _start(_workers, data.answer, query, shared.get(query.id)) for query in queries}


def _start(pool: ThreadPoolExecutor, work: Any, *arguments: Any) -> _Job:
    context, stop = Context(), Future[None]()
    context.run(cancel_token.set, stop)
    return _Job(pool.submit(context.run, work, *arguments), stop)
