"""One field of a metric such as field_f1 as a column of its own, which a gate can judge."""

from collections.abc import Sequence

import numpy as np

from refevals._errors import require
from refevals.metrics.fields import counts_by_path
from refevals.report.fields import has_fields
from refevals.scoring.column import Column, Columns, Spec
from refevals.scoring.formulas import PooledF1


def field_columns(metric: str, path: str, reports: Sequence[Columns]) -> list[Column]:
    """For each report. A path covers all that is below it, as "items" covers "items.price"."""
    columns = [each[metric] for each in reports]
    require(
        all(map(has_fields, columns)),
        f"{metric}.{path} names a field, but {metric} is not a field_f1, so it has no fields.",
    )
    known = {each for c in columns for row in c.details.values() for each in counts_by_path(row)}
    paths = {each for each in known if each == path or each.startswith(f"{path}.")}
    require(
        paths or not all(column.scored.any() for column in columns),
        f"No row has the field {path!r} of {metric}. They have: {', '.join(sorted(known)):.500}.",
    )
    return [_column_of(column, paths) for column in columns]


def _column_of(column: Column, paths: set[str]) -> Column:
    """Its corpus score is the accuracy that `report.fields()` gives. A row without it scores 1."""
    right, values = np.zeros((2, len(column)))
    for row, details in column.details.items():
        for path, (matches, ours, theirs) in counts_by_path(details).items():
            if path in paths:
                right[row] += matches
                values[row] += max(ours, theirs)
    # With the same count on both sides, F1 is the share that is right.
    statistics = np.column_stack([values == 0, right, values, values])
    spec = Spec(signature=column.spec.signature, formula=PooledF1())
    return Column(spec, statistics, errors=column.errors)
