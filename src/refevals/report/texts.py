"""The texts that a report keeps of each row."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from refevals.data.extract import Selector, extract
from refevals.data.table import Rows
from refevals.scoring.scorer import MetricScorer, Scorer


@dataclass
class Texts:
    predictions: list[str | None] = field(default_factory=list)
    """None where the target crashed or its output could not be read."""
    references: list[str | list[str] | None] = field(default_factory=list)
    questions: list[str | None] = field(default_factory=list)
    example_ids: list[str] | None = None

    def __len__(self) -> int:
        return len(self.predictions)

    def extend(self, rows: Rows, members: Iterable[Scorer]) -> None:
        """Add the rows' texts as the first member that is one of our metrics selects them."""
        ours = (member.selectors for member in members if isinstance(member, MetricScorer))
        output_key, reference_key = next(ours, (None, None))
        batch, start = rows.batch(output_key, reference_key), len(self)
        self.predictions += batch.outputs
        self.questions += batch.questions
        if len(batch.references) == len(batch):
            self.references += batch.references
        else:
            lists = (list(pair.references) for pair in batch)
            self.references += (texts if len(texts) > 1 else texts[0] for texts in lists)
        for row in batch.crashes:
            self.predictions[start + row] = None
        for row in batch.errors:  # One side is often readable, and helps to find the row.
            self.predictions[start + row] = _readable(rows.outputs[row], output_key)
            self.references[start + row] = _readable(rows.references[row], reference_key)


def _readable(value: Any, selector: Selector) -> str | None:
    try:
        pair = extract(value, "", output_key=selector)
    except Exception:  # The row's error already says why.
        return None
    return None if pair.crashed else pair.output
