"""Other dialects' dates and times, as calls of the functions in `engines/functions.py`."""

import re

from sqlglot import exp

from refevals.kinds.query.engines.functions import MONTHS, PARTS, SECONDS
from refevals.kinds.query.faults import UntranslatableError
from refevals.kinds.query.parsing import Node, grammar

NOW = "now", "getdate", "sysdate", "curdate"
"""Functions for the present that sqlglot does not know in every dialect."""

# The names of sqlglot's nodes, such as "dateadd" and "timestamp_trunc".
_ARITHMETIC = re.compile(r"(?:date|datetime|timestamp|tsords)(add|sub|diff|trunc)")
_ABOUT_TIME = re.compile(r"(?<!vali)date|time|unix|^tsor|^week|^day|month|^year|^tochar")
_TO_MOMENT = "tsordstotimestamp", "timestrtotime", "tsordstodatetime", "timestamp", "datetime"
_TO_DATE = "date", "tsordstodate", "datestrtodate"
_PART_NAMES = {"dayofmonth": "day", "dayofyear": "doy", "dayofweekiso": "isodow"}
_WEEKS_BEGIN_ON_MONDAY = "postgres", "redshift", "duckdb", "snowflake", "presto", "trino", "spark"
_COUNT_WHOLE_UNITS = "presto", "trino", "athena"
_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)[ T]00:00(?::00(?:\.0+)?)?")
# A format that SQLite's strftime reads as Python's does, such as "%Y-%m".
_SHARED_FORMAT = re.compile(r"(?:%[YmdHMSjw]|[^%a-zA-Z]|T)*")


def call(name: str, *arguments: Node) -> Node:
    values = [each if isinstance(each, exp.Expr) else exp.convert(each) for each in arguments]
    return exp.Anonymous(this=f"refevals_{name}", expressions=values)


def spelling(node: Node, dialect: str | None) -> str:
    """For a message."""
    return re.sub("(?i)refevals_", "", node.sql(grammar(dialect), unsupported_level=None))


def rewritten(node: Node, dialect: str | None) -> Node | None:
    """None for what has nothing to do with time."""
    if isinstance(node, exp.Literal):
        midnight = _MIDNIGHT.fullmatch(node.name) if dialect else None
        return exp.Literal.string(midnight[1]) if midnight else None
    if isinstance(node, exp.Add | exp.Sub):
        return _with_interval(node, dialect)
    if not isinstance(node, exp.Func):
        return None
    key = node.name.lower() if isinstance(node, exp.Anonymous) else node.key
    if key in NOW or key in ("currentdate", "currenttimestamp", "currentdatetime"):
        return exp.CurrentDate() if key in ("curdate", "currentdate") else exp.CurrentTimestamp()
    if isinstance(node, exp.Anonymous):
        return None
    if isinstance(node, exp.Cast):
        if not node.to.is_type(*exp.DataType.TEMPORAL_TYPES) or node.to.is_type("time", "timetz"):
            return None
        key = "date" if node.to.is_type("date") else "timestamp"
    elif key in (*_TO_DATE, *_TO_MOMENT) and (node.args.get("format") or node.args.get("zone")):
        return None if dialect is None else _refuse(node, dialect)
    if key in _TO_DATE:
        return call("start_of", node.this, "day")
    if key in _TO_MOMENT:
        return node.this if dialect is None and key != "timestamp" else call("moment", node.this)
    if arithmetic := _ARITHMETIC.fullmatch(key):
        return _arithmetic(node, arithmetic[1], dialect)
    if isinstance(node, exp.Extract):
        return _part(node, node.expression, node.name.lower(), dialect)
    if key in PARTS or key in _PART_NAMES:
        return _part(node, node.this, key, dialect)
    if isinstance(node, exp.TimeToStr) and _SHARED_FORMAT.fullmatch(node.text("format") or "?x"):
        return node
    return _refuse(node, dialect) if _ABOUT_TIME.search(key) else None


def _refuse(node: Node, dialect: str | None) -> Node:
    raise UntranslatableError(spelling(node, dialect))


def _unit(node: Node, dialect: str | None, *, aligns: bool = False) -> str:
    unit = (
        str(node.text("unit") or ("" if node.args.get("unit") else "day")).lower().removesuffix("s")
    )
    if unit == "week" and aligns and dialect not in _WEEKS_BEGIN_ON_MONDAY:
        _refuse(node, dialect)
    if unit not in MONTHS and unit not in SECONDS:
        _refuse(node, dialect)
    return unit


def _with_interval(node: Node, dialect: str | None) -> Node | None:
    moment, interval = node.left, node.right.unnest()
    if isinstance(node, exp.Add) and isinstance(moment, exp.Interval):
        moment, interval = interval, moment
    if not isinstance(interval, exp.Interval):
        return None
    if not interval.args.get("unit"):
        _refuse(interval, dialect)
    return _shift(moment, interval.this, _unit(interval, dialect), isinstance(node, exp.Sub))


def _shift(moment: Node, count: Node, unit: str, is_back: bool) -> Node:
    return call("shift", moment, exp.Neg(this=exp.Paren(this=count)) if is_back else count, unit)


def _arithmetic(node: Node, operation: str, dialect: str | None) -> Node:
    if node.args.get("zone"):
        _refuse(node, dialect)
    if operation == "trunc":
        return call("start_of", node.this, _unit(node, dialect, aligns=True))
    if operation == "diff":
        is_whole = isinstance(node, exp.TimestampDiff) or dialect in _COUNT_WHOLE_UNITS
        unit = _unit(node, None, aligns=not is_whole)
        return call("whole_units" if is_whole else "boundaries", node.this, node.expression, unit)
    step = node.expression if isinstance(node.expression, exp.Interval) else node
    count = node.expression if step is node else step.this
    return _shift(node.this, count, _unit(step, dialect), operation == "sub")


def _part(node: Node, moment: Node, part: str, dialect: str | None) -> Node:
    part = _PART_NAMES.get(part, part)
    if part == "week" and dialect in _WEEKS_BEGIN_ON_MONDAY:
        part = "isoweek"
    # A difference of two moments is a number of days here, and an interval there.
    is_difference = (
        isinstance(moment.unnest(), exp.Anonymous) and moment.unnest().name == "refevals_add"
    )
    if part not in PARTS or is_difference:
        _refuse(node, dialect)
    return call("part", moment, part)
