"""The rows that a metric was unsure of, from the details that answer_match records."""

from collections import Counter
from collections.abc import Mapping

from refevals.scoring.column import Column


def doubtful_rows(column: Column) -> list[int]:
    """Those that the rules could not settle, whether or not a model or a judge then did."""
    return sorted(
        row
        for row, details in column.details.items()
        if isinstance(details, Mapping) and details.get("doubtful") is True
    )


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
