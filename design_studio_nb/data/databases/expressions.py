"""Translates the expressions that a database is tested to compute as DuckDB does, and refuses every other."""

import re
from dataclasses import replace

from ..sql.syntax import Node, column_name, function_name, nodes, operands
from .dialect import DUCKDB_TYPES, Kind, Value
from .local import LocalEngine, is_aggregate, is_volatile, kind_of, lower_case
from .remote_rows import RemoteRows, UntranslatableError

_SIGNS = {
    "COMPARE_EQUAL": "=",
    "COMPARE_NOTEQUAL": "<>",
    "COMPARE_LESSTHAN": "<",
    "COMPARE_LESSTHANOREQUALTO": "<=",
    "COMPARE_GREATERTHAN": ">",
    "COMPARE_GREATERTHANOREQUALTO": ">=",
}
_NUMBERS: tuple[Kind, ...] = ("integer", "decimal", "number")
_TIMES: tuple[Kind, ...] = ("date", "timestamp", "instant")
_PARTS = ("year", "quarter", "month", "day", "hour")
_CLOCK = ("current_date", "current_timestamp")
_PLAIN_TIME = re.compile(r"\d{4}-\d\d-\d\d( [\d:.+-]+)?")
_ZONE = re.compile(r"UTC|(Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)/[\w/-]+")


class Translator:
    """Whatever is the same for every row is computed first, and sent as a bound parameter."""

    def __init__(self, local: LocalEngine, rows: RemoteRows) -> None:
        self._local, self._rows, self._dialect = local, rows, rows.connection.dialect

    def test(self, node: Node) -> str:
        return self._of_kind(node, "boolean").sql

    def value(self, node: Node) -> Value:
        if self.is_constant(node):
            return self._constant(node)
        kind, parts = node["type"], operands(node)
        if kind == "COLUMN_REF" and (column := self._rows.column(node)) and column.value:
            return column.value
        if kind in _SIGNS or kind == "COMPARE_BETWEEN":
            values = self.alike(parts)
            sql = [item.sql if _SIGNS.get(kind) in ("=", "<>") else self._dialect.ordered(item) for item in values]
            return _boolean(f" {_SIGNS[kind]} ".join(sql) if kind in _SIGNS else "{} BETWEEN {} AND {}".format(*sql))
        if kind in ("COMPARE_IN", "COMPARE_NOT_IN"):
            subject, *choices = (item.sql for item in self.alike(parts))
            return _boolean(f"{subject} {'NOT ' * ('NOT' in kind)}IN ({', '.join(choices)})")
        if node.get("subquery_type") == "ANY" and node["comparison_type"] == "COMPARE_EQUAL":
            return self._in_list(node)
        if kind in ("CONJUNCTION_AND", "CONJUNCTION_OR"):
            return _boolean(f" {kind.partition('_')[2]} ".join(map(self.test, parts)))
        if kind == "OPERATOR_NOT":
            return _boolean(f"NOT {self.test(parts[0])}")
        if kind in ("OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL"):
            return _boolean(f"{self.value(parts[0]).sql} IS {'NOT ' * ('NOT' in kind)}NULL")
        if kind == "OPERATOR_COALESCE":
            values = self.alike(parts)
            return _widest(f"COALESCE({', '.join(item.sql for item in values)})", values)
        if kind == "CASE_EXPR":
            checks = node["case_checks"]
            values = self.alike([*(check["then_expr"] for check in checks), node["else_expr"]])
            cases = (f"WHEN {self.test(c['when_expr'])} THEN {v.sql}" for c, v in zip(checks, values, strict=False))
            return _widest(f"CASE {' '.join(cases)} ELSE {values[-1].sql} END", values)
        if kind == "OPERATOR_CAST":
            return self._cast(self.value(parts[0]), node["type_expr"].get("type_name", "").lower())
        if kind == "FUNCTION":
            return self._call(function_name(node), parts)
        raise UntranslatableError(f"the column {name}" if (name := column_name(node)) else f"a {node['class'].lower()}")

    def aggregate(self, node: Node) -> list[Value]:
        """A mean is given as a sum and a count, since the databases round a mean of decimals."""
        name, parts, dialect = function_name(node), operands(node), self._dialect
        only = f" FILTER (WHERE {self.test(node['filter'])})" if node["filter"] else ""
        distinct = "DISTINCT " * node["distinct"]
        if name == "count_star" or (name == "count" and not parts):
            return [Value(f"count(*){only}", "integer")]
        if len(parts) == 1 and not node["order_bys"]["orders"]:
            value = self.value(parts[0])
            count = Value(f"count({distinct}{value.sql}){only}", "integer")
            if name == "count":
                return [count]
            if name in ("min", "max") and value.kind in (*_NUMBERS, *_TIMES, "text"):
                return [replace(value, sql=f"{name}({dialect.ordered(value)}){only}")]
            if name in ("sum", "fsum", "avg", "favg", "mean") and value.kind in _NUMBERS:
                value = dialect.cast(value.sql, "decimal") if value.kind == "integer" else value
                return [replace(value, sql=f"sum({distinct}{value.sql}){only}"), *[count] * ("sum" not in name)]
            if name == "median" and value.kind in ("integer", "number") and not distinct:
                # PostgreSQL's percentile_cont gives NaN between two infinities.
                middle = f"percentile_disc(0.5) WITHIN GROUP (ORDER BY {dialect.cast(value.sql, 'number').sql}"
                return [Value(f"({middle}){only} / 2 + {middle} DESC){only} / 2)", "number")]
        raise UntranslatableError(f"{name}() as it is used here")

    def alike(self, parts: list[Node]) -> list[Value]:
        """Values that can be compared. A constant in quotes takes the type of the others, as it does in DuckDB."""
        known = {at: self.value(part) for at, part in enumerate(parts) if not self.is_constant(part)}
        beside = next((item.kind for item in known.values()), None)
        values = [known.get(at) or self._constant(part, beside) for at, part in enumerate(parts)]
        self._check_alike(values)
        return values

    def is_constant(self, node: Node) -> bool:
        def varies(part: Node) -> bool:
            if part.get("class") == "COLUMN_REF":
                return column_name(part) not in _CLOCK or self._rows.column(part) is not None
            unknown = part.get("class") in ("SUBQUERY", "WINDOW", "STAR", "POSITIONAL_REFERENCE")
            return unknown or is_aggregate(part) or is_volatile(part) or function_name(part) == "unnest"

        if self._local.is_single_value(node):
            return True
        return not any(map(varies, nodes(node, skip=self._local.is_single_value)))

    def _check_alike(self, values: list[Value]) -> None:
        kinds = {item.kind for item in values} - {"null"}
        times = set(_TIMES if self._local.in_utc else _TIMES[:2])
        if len(kinds) > 1 and not (kinds <= set(_NUMBERS) or kinds <= times):
            raise UntranslatableError(f"a mix of {' and '.join(sorted(kinds))}")

    def _of_kind(self, node: Node, *kinds: Kind) -> Value:
        value = self.value(node)
        if value.kind == "null":
            return self._dialect.cast("NULL", kinds[0])
        if value.kind not in kinds or (value.kind == "instant" and not self._local.in_utc):
            raise UntranslatableError(f"this use of a {value.kind}")
        return value

    def _constant(self, node: Node, beside: Kind | None = None) -> Value:
        return self._constants(node, beside)[0]

    def _constants(self, node: Node, beside: Kind | None) -> list[Value]:
        texts, column = self._local.constants(node)
        quoted = column.sql_type == "VARCHAR" and node["class"] in ("CONSTANT", "PARAMETER")
        if quoted and beside in DUCKDB_TYPES and beside != "text":
            texts, column = self._local.constants(node, DUCKDB_TYPES[beside])
        kind = "decimal" if "HUGEINT" in column.sql_type or column.sql_type == "UBIGINT" else kind_of(column)
        values = []
        for text in texts:
            if text is None:
                values.append(Value("NULL", "null"))
            elif "\0" in text or kind == "duration" or (kind in _TIMES and not _PLAIN_TIME.fullmatch(text)):
                raise UntranslatableError(f"a {kind} that the database may read in another way")
            else:
                places = len(text.partition(".")[2]) if kind == "decimal" else 0
                values.append(self._dialect.cast(self._local.parameter(text), kind, places))
        return values

    def _text(self, node: Node) -> str:
        """A constant that decides how something is translated."""
        if self.is_constant(node) and (text := self._local.constants(node)[0][0]) is not None and "\0" not in text:
            return text
        raise UntranslatableError("an argument that is not a constant")

    def _in_list(self, node: Node) -> Value:
        """`x IN (SELECT unnest($list))`, as the short form writes many choices."""
        inner, subject = node["subquery"]["node"], self.value(node["child"])
        listed = inner.get("select_list", ())
        plain = inner.get("from_table", {}).get("type") == "EMPTY" and not (inner["where_clause"] or inner["modifiers"])
        unnests = plain and len(listed) == 1 and function_name(listed[0]) == "unnest"
        if not (unnests and all(map(self.is_constant, operands(listed[0])))):
            raise UntranslatableError("IN with a subquery")
        self._check_alike([subject, *(choices := self._constants(listed[0], None))])
        return _boolean(f"{subject.sql} IN ({', '.join(item.sql for item in choices)})" if choices else "FALSE")

    def _cast(self, value: Value, target: str) -> Value:
        on_the_clock = value.kind in _TIMES and (value.kind != "instant" or self._local.in_utc)
        if target in ("date", "timestamp") and on_the_clock:
            return self._dialect.cast(value.sql, "date" if target == "date" else "timestamp")
        if target in ("integer", "bigint") and value.kind == "boolean":
            return Value(f"CAST({value.sql} AS INTEGER)", "integer")
        if target == "double" and value.kind in _NUMBERS:
            return self._dialect.cast(value.sql, "number")
        if (target, value.kind) in (("varchar", "text"), ("bigint", "integer")):
            return value
        if (target, value.kind) == ("varchar", "integer"):
            return self._dialect.cast(value.sql, "text")
        raise UntranslatableError(f"a cast of {value.kind} to {target}")

    def _call(self, name: str, parts: list[Node]) -> Value:
        dialect = self._dialect
        if name in ("+", "-", "*", "/") and len(parts) == 2:
            return self._arithmetic(name, parts)
        if name in ("-", "abs") and len(parts) == 1:
            value = self._of_kind(parts[0], *_NUMBERS)
            return replace(value, sql=f"({name}({value.sql}))")
        if name in ("floor", "isfinite") and len(parts) == 1:
            sql = self._of_kind(parts[0], "number").sql
            if name == "isfinite":
                return _boolean(f"abs({sql}) < {dialect.cast(repr('Infinity'), 'number').sql}")
            # Spark's floor is a 64-bit integer. A float that is too large for that is whole already.
            whole = dialect.cast(f"floor({sql})", "number").sql
            return Value(f"CASE WHEN abs({sql}) < 1e18 THEN {whole} ELSE {sql} END", "number")
        if name == "nullif" and len(values := self.alike(parts)) == 2:
            if values[0].kind == _widest("", values).kind:
                return replace(values[0], sql=f"NULLIF({values[0].sql}, {values[1].sql})")
        elif name in (*_PARTS, "date_part", "date_trunc") and len(parts) == 1 + name.startswith("date_"):
            unit = name if name in _PARTS else self._text(parts[0]).lower()
            time = dialect.cast((value := self._of_kind(parts[-1], *_TIMES)).sql, "timestamp").sql
            if name == "date_trunc" and unit in (*_PARTS, "week"):
                return dialect.cast(
                    f"date_trunc('{unit}', {time})", "instant" if value.kind == "instant" else "timestamp"
                )
            if name != "date_trunc" and unit in _PARTS:
                return dialect.cast(f"EXTRACT({unit} FROM {time})", "integer")
        elif name == "timezone" and len(parts) == 2:
            zone, value = self._text(parts[0]), self.value(parts[1])
            if value.kind == "instant" and _ZONE.fullmatch(zone):
                return Value(dialect.in_zone.format(zone=self._sent(zone), instant=value.sql), "timestamp")
        elif name == "contains" and len(parts) == 2:
            return self._contains(parts[0], self._text(parts[1]))
        elif name in ("~~", "!~~") and len(parts) == 2:  # A backslash escapes nothing in DuckDB's LIKE.
            pattern = self._sent(self._text(parts[1]).replace("\\", "\\\\"))
            return _boolean(f"{self._of_kind(parts[0], 'text').sql} {'NOT ' * ('!' in name)}LIKE {pattern}")
        raise UntranslatableError(f"{name}() as it is used here")

    def _arithmetic(self, sign: str, parts: list[Node]) -> Value:
        values = [self._of_kind(part, *_NUMBERS) for part in parts]
        if sign == "/":  # A division by zero is an error in one engine, and infinite or missing in another.
            guarded = function_name(parts[1]) == "nullif"
            if (float(self._text(operands(parts[1])[1] if guarded else parts[1])) == 0) != guarded:
                raise UntranslatableError("a division that may be by zero")
        kind: Kind = "number" if sign == "/" else _widest("", values).kind
        places = (sum if sign == "*" else max)([item.places for item in values]) if kind == "decimal" else 0
        if places > self._dialect.exact_places:
            raise UntranslatableError(f"arithmetic with {places} decimal places")
        sql = [item.sql if kind == "decimal" else self._dialect.cast(item.sql, kind).sql for item in values]
        return Value(f"({f' {sign} '.join(sql)})", kind, places)

    def _contains(self, text: Node, wanted: str) -> Value:
        """Under lower(), only the letters that matter to the wanted text are changed, by DuckDB's own table."""
        lowered = function_name(text) == "lower"
        sql = self._of_kind(operands(text)[0] if lowered else text, "text").sql
        pairs = {key: low for key, low in lower_case().items() if key in wanted or low in wanted} if lowered else {}
        if pairs:
            sql = f"translate({sql}, {self._sent(''.join(pairs))}, {self._sent(''.join(pairs.values()))})"
        return _boolean(f"position({self._sent(wanted)} IN {sql}) > 0")

    def _sent(self, text: str) -> str:
        return self._dialect.cast(self._local.parameter(text), "text").sql


def _boolean(sql: str) -> Value:
    return Value(f"({sql})", "boolean")


def _widest(sql: str, values: list[Value]) -> Value:
    order: list[Kind] = ["null", *_NUMBERS, *_TIMES, "text", "boolean", "duration"]
    return Value(sql, max((item.kind for item in values), key=order.index), max(item.places for item in values))
