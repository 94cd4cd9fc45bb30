"""Remembers what axe-core said of each situation that an element can be in, so that a check judges only new ones."""

import asyncio
from functools import lru_cache
from pathlib import Path

from pydantic import TypeAdapter

from ...resources import bundle
from .tab import Tab

Verdicts = dict[str, list[tuple[str, str]]]
"""The rules that each situation breaks, with their messages. js/src/probe/situations.ts says what a situation is."""

MAX_REMEMBERED = 50_000
_SITUATIONS = TypeAdapter(list[str])
_VERDICTS = TypeAdapter(Verdicts)


class SharedVerdicts:
    """Those of one check. The first of its tabs to meet a new situation judges it, and the others wait for that."""

    def __init__(self) -> None:
        self._judging: dict[str, asyncio.Task[Verdicts]] = {}

    async def faulty_situations(self, tab: Tab, design_folder: Path) -> Verdicts:
        situations = _SITUATIONS.validate_json(await tab.probe("situations"))
        remembered = _remembered(design_folder)
        verdicts = {situation: remembered[situation] for situation in situations if situation in remembered}
        unknown = [situation for situation in situations if situation not in verdicts]
        if new := [situation for situation in unknown if situation not in self._judging]:
            self._judging |= dict.fromkeys(new, asyncio.create_task(_judge(tab, new)))
        for judged in await asyncio.gather(*{self._judging[situation] for situation in unknown}):
            verdicts |= judged
        if len(remembered) > MAX_REMEMBERED:
            remembered.clear()
        remembered |= verdicts
        return {situation: faults for situation, faults in verdicts.items() if faults}


async def _judge(tab: Tab, situations: list[str]) -> Verdicts:
    await tab.page.evaluate(bundle("axe.js") + ";0")
    return _VERDICTS.validate_json(await tab.probe("judge", situations))


@lru_cache(maxsize=4)
def _remembered(design_folder: Path) -> Verdicts:
    """Each design has its own, because a page's script can forge a verdict."""
    return {}
