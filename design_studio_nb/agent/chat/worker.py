"""Takes a turn from the queue to its stored end, on a thread of its own."""

import threading
from contextlib import ExitStack, suppress
from typing import Protocol

from ... import interrupts
from ...editing.comments.comments import Comments
from ...errors import AgentError, ConflictError, StudioError
from ..usage.meter import Meter
from . import relay
from .chat import Chat
from .request import Request
from .run import Run
from .storage import Memory


class TurnTaker(Protocol):
    """An agent that takes one turn. Its constructor has already refused a turn that cannot run."""

    run: Run
    request: Request

    def take_turn(self) -> bool:
        """Do the work. Return False if it was cancelled."""

    def finish(self) -> Memory | None:
        """Clean up once the turn's status and files are known. Return what the next turn should remember."""


@interrupts.held()  # A turn that has joined the queue must get its thread, or the design stays busy for ever.
def start_turn(agent: TurnTaker, queue: bool) -> Run:
    """While another turn runs on the design, wait for it if `queue`, else raise."""
    run, request, chat = agent.run, agent.request, agent.run.design.part(Chat)
    with ExitStack() as until_ended, ExitStack() as unless_started:
        if claim := chat.stored.claim(run.turn):
            until_ended.callback(chat.stored.release, claim)
        unless_started.callback(chat.stored.forget, run.turn)
        chat.stored.add(run.turn, request)
        if request.comments:
            run.design.part(Comments).mark_sent(request.comments, run.turn.id)
        starts = chat.queue.join(run, may_wait=queue)
        if not (starts or queue):
            raise ConflictError(f"The agent is already working on {run.design.slug}. Wait for that turn or cancel it.")
        unless_started.pop_all()
        arguments = (agent, until_ended.pop_all())
    run.turn.status = "running" if starts else "queued"
    try:
        run.announce()
    finally:
        threading.Thread(target=_work, args=arguments, name="design-studio-turn", daemon=True).start()
    return run


def turn_meter(run: Run, within: Meter | None = None) -> Meter:
    """Books a turn's model requests to the design that it is working on at that moment."""
    return Meter("turn", lambda: (str(run.design.workspace.path), run.design.slug), run.turn.id, within)


def _work(agent: TurnTaker, until_ended: ExitStack) -> None:
    run, done, failure = agent.run, False, None
    try:
        chat = run.design.part(Chat)
        with relay.listening(run, chat.stored.save):
            done = chat.queue.wait_for_turn(run) and agent.take_turn()
    except StudioError as error:
        failure = error
    except Exception as error:  # Whatever went wrong, the turn must end and its waiters must hear of it.
        failure = AgentError(f"The turn failed unexpectedly: {error!r}")
        failure.__cause__ = error
    try:
        _store_end(agent, done, failure)
    except StudioError as error:
        failure = failure or error
        run.turn.status, run.turn.error = "failed", str(failure)
    finally:
        until_ended.close()
        run.design.part(Chat).queue.leave(run)
        run.announce()
        if failure:
            run.outcome.set_exception(failure)
        else:
            run.outcome.set_result(run)


def _store_end(agent: TurnTaker, done: bool, failure: StudioError | None) -> None:
    turn, chat = agent.run.turn, agent.run.design.part(Chat)
    turn.end_items()
    turn.thinking, turn.error = False, str(failure) if failure else None
    turn.files = chat.touched(turn) if turn.after_step else []
    turn.status = "failed" if failure else "done" if done else "cancelled"
    chat.stored.save(turn, agent.finish())
    if not failure:
        with suppress(StudioError):  # The turn has ended well, and a request that stays is never read.
            chat.stored.forget_request(turn)
