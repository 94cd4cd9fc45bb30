"""Time zones as SQL macros, since the browser's DuckDB knows none."""

from bisect import bisect_left
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from ..data.wire import time_zone

UNDER_AN_HOUR = "m|mins?|minutes?|s|secs?|seconds?|ms|msec.*|millis.*|us|usec.*|micros.*"
HOUR = "h|hrs?|hours?"
_HAS_OFFSET = r":\d\d(\.\d+)?\s*(Z|UTC|[+-]\d\d(:?\d\d)?)$"
# Each does what the kernel's DuckDB does in the zone @. A macro repeats an argument's SQL wherever it uses it, and
# an offset uses it once for each change of the clocks. `[… FOR x IN [argument]][1]` names the value instead, without
# which nested calls would need gigabytes to plan.
_MACROS = [
    "@_clock(moment) AS [utc + to_seconds(@(utc)) FOR utc IN [moment]][1]",
    "@_from_clock(clock) AS [wall - to_seconds(@_by_clock(wall)) FOR wall IN [clock]][1]",
    f"""@_given(value) AS CASE WHEN regexp_matches(value::VARCHAR, '{_HAS_OFFSET}')
        THEN value::VARCHAR::TIMESTAMPTZ::TIMESTAMP ELSE @_from_clock(value::VARCHAR::TIMESTAMP) END""",
    f"""@_trunc(unit, moment) AS CASE WHEN regexp_full_match(lower(unit), '{UNDER_AN_HOUR}')
        THEN date_trunc(unit, moment)::TIMESTAMP ELSE @_from_clock(date_trunc(unit, @_clock(moment))::TIMESTAMP) END""",
    f"""@_diff(unit, early, late) AS CASE WHEN regexp_full_match(lower(unit), '{UNDER_AN_HOUR}|{HOUR}')
        THEN date_sub(unit, @_trunc(unit, early), @_trunc(unit, late))
        ELSE date_diff(unit, @_clock(early), @_clock(late)) END""",
    """@_days(moment, n) AS [CASE WHEN @(d['moved']) = @(d['t']) THEN d['moved']
            ELSE @_from_clock(d['moved'] + to_seconds(@(d['t']))) END
        FOR d IN [{t: moment, moved: moment + to_days(n::INT)}]][1]""",
    "@_months(moment, n) AS CASE WHEN n = 0 THEN moment ELSE @_from_clock(@_clock(moment) + to_months(n::INT)) END",
    """@_plus(moment, span) AS [[CASE WHEN p['m'] < 0 OR p['d'] < 0 OR p['rest'] < INTERVAL 0 SECOND
            THEN @_months(@_days(p['t'] + p['rest'], p['d']), p['m'])
            ELSE @_days(@_months(p['t'], p['m']), p['d']) + p['rest'] END
        FOR p IN [{t: q['t'], m: year(q['s']) * 12 + month(q['s']), d: day(q['s']),
            rest: q['s'] - to_months((year(q['s']) * 12 + month(q['s']))::INT) - to_days(day(q['s'])::INT)}]][1]
        FOR q IN [{t: moment, s: span::INTERVAL}]][1]""",
    """@_whole_days(early, late, about) AS CASE WHEN @_days(early, about + 1) <= late THEN about + 1
        WHEN @_days(early, about) <= late THEN about ELSE about - 1 END""",
    """@_between(one, other) AS [[
            (to_days(n::INT) + to_microseconds(epoch_us(p['late']) - epoch_us(@_days(p['early'], n)))) * p['sign']
        FOR n IN [@_whole_days(p['early'], p['late'], day(p['late'] - p['early']))]][1]
        FOR p IN [{early: least(one, other), late: greatest(one, other),
            sign: CASE WHEN one < other THEN -1 WHEN one >= other THEN 1 END}]][1]""",
]


class ZoneOffsets:
    """Times with a zone are stored as UTC. Each macro is right in and around the years that the stored times have."""

    def __init__(self) -> None:
        self._macros: dict[str, str] = {}
        self._years: set[int] = set()

    def macro(self, zone: str) -> str:
        """The name of the one that gives a time's offset in seconds. The names of the zone's others begin with it."""
        return self._macros.setdefault(zone, f"offset_{len(self._macros)}")

    def cover(self, times: pa.ChunkedArray) -> None:
        years = pc.unique(pc.year(times)).drop_null().to_pylist()
        self._years.update(near for year in years for near in (year - 1, year, year + 1) if 1 < near < 9999)

    def definitions(self) -> list[str]:
        return [
            f"CREATE MACRO {text.replace('@', name)}"
            for zone, name in self._macros.items()
            for text in (*self._offsets(zone), *_MACROS)
        ]

    def _offsets(self, zone: str) -> list[str]:
        """The offset of a moment, and that of a time on the clock. Of one that comes twice, the later is meant."""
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
        changes = [
            (change(a, b).replace(tzinfo=None), offset(a), offset(b))
            for a, b in pairwise(days)
            if offset(a) != offset(b)
        ]

        def by(on_the_clock: bool) -> str:
            cases = [
                f"WHEN moment < TIMESTAMP '{at + timedelta(0, after * on_the_clock)}' THEN {before}"
                for at, before, after in changes
            ]
            return f"CASE {' '.join(cases)} ELSE {offset(days[-1])} END" if cases else str(offset(days[-1]))

        return [f"@(moment) AS {by(False)}", f"@_by_clock(moment) AS {by(True)}"]
