"""Time zones as SQL macros, since the browser's DuckDB knows none."""

from bisect import bisect_left
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from ..data.wire import time_zone


class ZoneOffsets:
    """Times with a zone are stored as UTC. Each macro is right in and around the years that the stored times have."""

    def __init__(self) -> None:
        self._macros: dict[str, str] = {}
        self._years: set[int] = set()

    def macro(self, zone: str) -> str:
        """The name of the one that gives a time's offset in seconds."""
        return self._macros.setdefault(zone, f"offset_{len(self._macros)}")

    def on_the_clock(self, sql: str, zone: str) -> str:
        return f"({sql} + to_seconds({self.macro(zone)}({sql})))"

    def as_utc(self, sql: str, zone: str) -> str:
        """For a time on a zone's clock."""
        offset = self.macro(zone)
        return f"({sql} - to_seconds({offset}({sql} - to_seconds({offset}({sql})))))"

    def cover(self, times: pa.ChunkedArray) -> None:
        years = pc.unique(pc.year(times)).drop_null().to_pylist()
        self._years.update(near for year in years for near in (year - 1, year, year + 1) if 1 < near < 9999)

    def definitions(self) -> list[str]:
        return [f"CREATE MACRO {name}(moment) AS {self._offset(zone)}" for zone, name in self._macros.items()]

    def _offset(self, zone: str) -> str:
        clock = time_zone(zone)

        def offset(moment: datetime) -> int:
            return int((moment.astimezone(clock).utcoffset() or timedelta()).total_seconds())

        def change(before: datetime, after: datetime) -> datetime:
            seconds = range(int((after - before).total_seconds()))
            return before + timedelta(
                seconds=bisect_left(seconds, True, key=lambda at: offset(before + timedelta(0, at)) != offset(before))
            )

        years = sorted(self._years) or [datetime.now(UTC).year]
        days = [datetime(year, 1, 1, tzinfo=UTC) + timedelta(day) for year in years for day in range(366)]
        cases = [
            f"WHEN moment < TIMESTAMP '{change(before, after).replace(tzinfo=None)}' THEN {offset(before)}"
            for before, after in pairwise(days)
            if offset(before) != offset(after)
        ]
        return f"CASE {' '.join(cases)} ELSE {offset(days[-1])} END" if cases else str(offset(days[-1]))
