"""Looking for made-up rows on which two queries differ."""

from contextlib import suppress
from functools import lru_cache

from sqlglot import exp

from refevals.kinds.query import ordering
from refevals.kinds.query.engines.limits import MADE_UP_SECONDS, MOST_MADE_UP_ROWS, workers
from refevals.kinds.query.explanation import Mismatch, on_made_up_rows
from refevals.kinds.query.faults import (
    QueryError,
    UndecidedError,
    UntranslatableError,
    faults_of_reference,
)
from refevals.kinds.query.made_up.clues import Clues
from refevals.kinds.query.made_up.inference import infer_columns, with_keys
from refevals.kinds.query.made_up.planning import bare_plan, beyond_reach, full_plan
from refevals.kinds.query.made_up.rows import Plan
from refevals.kinds.query.made_up.trials import Outcome, Reference, try_rows
from refevals.kinds.query.made_up.usage import Usage
from refevals.kinds.query.names import Names
from refevals.kinds.query.parsing import Query
from refevals.kinds.query.rewriting import IGNORE_CASE
from refevals.kinds.query.schema import Schema
from refevals.kinds.query.schema_reading import views_of
from refevals.kinds.query.translation import blame, for_sqlite
from refevals.running.workers import StoppedError

_NEEDS_A_DATABASE = "Give a database on which the reference finds rows."


def named(output: Query, reference: Query, schema: Schema | None) -> Names:
    names = Names([reference, output], views_of(schema) if schema else {})
    names.tables = schema.tables if schema else infer_columns(names)
    return names


def require_valid(output: Query, reference: Query, schema: Schema | None, names: Names) -> None:
    """Run both on empty tables."""
    plan = bare_plan(names, schema or _inferred(names, Usage(names)))
    _try(plan, output, reference)


def find_difference(
    output: Query, reference: Query, schema: Schema | None, names: Names
) -> Mismatch | None:
    usage = Usage(names)
    known = schema or _inferred(names, usage)
    clues = Clues(names, usage)
    plan = full_plan(names, known, usage, clues)
    try:
        outcome = _try(plan, output, reference)
    except UndecidedError:
        if schema or output is reference:
            raise
        # The reference is sound alone if it was the output that gave two tables one column.
        find_difference(reference, reference, None, named(reference, reference, None))
        return Mismatch("The output takes a column from another table than the reference does.")
    if outcome.difference:
        return on_made_up_rows(outcome.difference, plan)
    if other := _other_table(output, reference):
        return Mismatch(other)
    if not outcome.was_satisfied:
        raise UndecidedError(
            "The reference finds nothing in any made-up rows, and two empty results prove "
            f"nothing. {_NEEDS_A_DATABASE}"
        )
    if size := beyond_reach(clues):
        raise UndecidedError(
            f"Only one of the queries has a bound of {size:,} rows, and at most "
            f"{MOST_MADE_UP_ROWS:,} are made up. {_NEEDS_A_DATABASE}"
        )
    return None


def _inferred(names: Names, usage: Usage) -> Schema:
    return Schema(with_keys(names, usage, ignores_case=names.queries[0].dialect in IGNORE_CASE), {})


def _try(plan: Plan, output: Query, reference: Query) -> Outcome:
    with faults_of_reference():
        expected = _as_reference(reference, leaves_ties_open=bool(plan.tables))
    try:
        outcome = workers.call(
            try_rows, plan, expected, for_sqlite(output), seconds=MADE_UP_SECONDS
        )
    except StoppedError:
        error = QueryError(f"takes more than {MADE_UP_SECONDS} s on a few made-up rows")
        if output is not reference:
            _try(plan, reference, reference)
        outcome = (
            Outcome(reference_error=error) if output is reference else Outcome(output_error=error)
        )
    if outcome.reference_error:
        with faults_of_reference():
            raise blame(outcome.reference_error, reference, is_trusted=True)
    if outcome.output_error:
        raise blame(outcome.output_error, output, is_trusted=False)
    return outcome


@lru_cache(maxsize=512)
def _as_reference(query: Query, *, leaves_ties_open: bool) -> Reference:
    is_ordered, is_limited = ordering.is_ordered(query), ordering.is_limited(query.tree)
    reference = Reference(for_sqlite(query), is_ordered, is_limited, None, ())
    if not leaves_ties_open:
        return reference
    if (is_ordered or is_limited) and (ranked := ordering.ranked(query, MOST_MADE_UP_ROWS)):
        with suppress(UntranslatableError):
            reference = reference._replace(ranked=(for_sqlite(ranked[0]), ranked[1]))
    pairs = ((for_sqlite(one), for_sqlite(other)) for one, other in ordering.tie_breaks(query))
    return reference._replace(tie_breaks=tuple(pairs))


def _other_table(output: Query, reference: Query) -> str | None:
    """Made-up tables have no namespace, so sales.orders and archive.orders would be one."""
    ours, theirs = (
        {(table.name.lower(), table.db.lower()) for table in query.having(exp.Table) if table.db}
        for query in (output, reference)
    )
    for name, namespace in sorted(ours ^ theirs):
        for other in sorted(theirs if (name, namespace) in ours else ours):
            if other[0] == name:
                return f"One query reads {namespace}.{name}, and the other {other[1]}.{name}."
    return None
