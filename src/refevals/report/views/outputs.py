"""A report's rows, as the outputs that its views show. Nothing here scores again."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz.fuzz import ratio

from refevals.data.case import State
from refevals.data.table import Table
from refevals.report.row import of_row
from refevals.report.views.evidence import with_evidence
from refevals.report.views.listing import Output
from refevals.report.views.structures import laid_out, parsed
from refevals.scoring.column import Column, Columns

_ROUNDING = 1e-6
_COMPARED_CHARACTERS = 2_000
_LEAST_WEIGHT = 1e-6  # A metric without weight still settles a tie.


class Outputs:
    def __init__(self, table: Table, columns: Columns) -> None:
        self._table, self._columns = table, columns

    def __getitem__(self, row: int) -> Output:
        table, columns = self._table, self._columns
        text = table.outputs[row]
        whole = table.whole_outputs[row] if table.whole_outputs else None
        errors, answers = of_row(columns, "errors", row), of_row(columns, "answers", row)
        scored = {name: column for name, column in columns.items() if name not in errors}
        is_best = {name: abs(c.scores[row] - c.spec.best) < _ROUNDING for name, c in scored.items()}
        # Where some metrics say yes or no, they decide. Otherwise only full marks are a pass.
        verdicts = [is_best[name] for name in is_best if columns[name].spec.best is True]
        spans = of_row(scored, "spans", row).values()
        output = Output(
            text,
            best_first(text, table.references[row], _votes(scored, row)),
            passed=all(verdicts or is_best.values()),
            is_forgiven=any(is_best.values()),
            by_answer=answers.keys() >= is_best.keys() and text not in answers.values(),
            read=[(start, stop) for start, stop in spans if text[start:stop] != text.strip()],
            whole=None if whole == text else whole,
            answers={name: answer for name, answer in answers.items() if answer != text},
            comments=of_row(columns, "comments", row),
            errors=errors,
        )
        output = with_evidence(output, scored, row)
        is_json = State.READ_AS_JSON in of_row(columns, "states", row).values()
        return _as_structure(output) if is_json and output.faults is None else output


def short_of_best(column: Column) -> set[int]:
    """The rows that have a score, but not full marks."""
    return set(np.flatnonzero(np.abs(column.scores - column.spec.best) >= _ROUNDING).tolist())


def best_first(
    text: str | None, given: str | Sequence[str] | None, votes: Mapping[int, float]
) -> list[str]:
    """The references, led by the one with the most votes, and among equals the most similar."""
    references = [given] if isinstance(given, str) else list(given or ())
    if len(references) < 2 or text is None:
        return references
    start = text[:_COMPARED_CHARACTERS]
    best = max(
        range(len(references)),
        key=lambda at: (votes.get(at, 0), ratio(start, references[at][:_COMPARED_CHARACTERS])),
    )
    return [references.pop(best), *references]


def _votes(columns: Columns, row: int) -> dict[int, float]:
    """Each metric gives its weighted score to the reference that won it."""
    votes: dict[int, float] = defaultdict(float)
    for column in columns.values():
        if row in column.references:
            goodness = column.spec.goodness(column.scores[row])
            votes[column.references[row]] += (column.weight or _LEAST_WEIGHT) * goodness
    return votes


def _as_structure(output: Output) -> Output:
    """A metric for text scored it, so its words are marked as those of any text."""
    ours, theirs = parsed(output.text), parsed(output.references[0] if output.references else None)
    if ours is None or theirs is None or output.read:
        return output
    references = [laid_out(theirs).text, *output.references[1:]]
    return output._replace(text=laid_out(ours).text, references=references, is_structure=True)
