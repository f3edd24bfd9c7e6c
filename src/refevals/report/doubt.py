"""The rows that a metric was unsure of, from the details that it recorded."""

from collections import Counter
from collections.abc import Mapping

from refevals.scoring.column import Column, Columns

_WHOSE_INTERVAL = (
    "The interval is the metric's own and leaves out its mistakes: for the accuracy that people "
    "would give, label report.sample_to_label(100) and pass the labels to report.accuracy, "
    "or run refevals label."
)


def doubtful_rows(column: Column) -> list[int]:
    """Those that the rules could not settle, whether or not a model or a judge then did."""
    return sorted(
        row
        for row, details in column.details.items()
        if isinstance(details, Mapping) and details.get("doubtful") is True
    )


def doubt_notes(columns: Columns) -> list[str]:
    notes = [note for name, column in columns.items() if (note := doubt_note(name, column))]
    return [*notes, _WHOSE_INTERVAL] if notes else []


def doubt_note(name: str, column: Column) -> str | None:
    """Such as "answer_match was in doubt on 12 of 100 rows, and asked the judge about 12."."""
    rows = doubtful_rows(column)
    if not rows:
        return None
    asked = Counter(helper for row in rows for helper in column.details[row].get("asked", ()))
    counts = [f"the {each} about {asked[each]:,}" for each in ("model", "judge") if asked[each]]
    ending = f", and asked {' and '.join(counts)}" if counts else ""
    rest = "row" if len(column) == 1 else "rows"
    return f"{name} was in doubt on {len(rows):,} of {len(column):,} {rest}{ending}."
