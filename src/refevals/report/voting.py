"""Majority voting: whether the answer that an example got most often is right."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

from refevals._errors import RefevalsError, require, warn
from refevals.data.case import Case
from refevals.data.table import Table
from refevals.evaluators.catalogue import from_recipe
from refevals.report.statistics.pass_at import Tries, require_yes_or_no, tries_by_example
from refevals.report.statistics.unanswered import unanswered_rows
from refevals.scoring.column import Column
from refevals.scoring.custom import CustomMetric
from refevals.scoring.member import Member, attempt
from refevals.scoring.metric_member import MetricMember
from refevals.scoring.model_metric import ModelMetric
from refevals.scoring.registry import member_of

# A report holds answers that have been found already, and a metric's rules alone compare them.
_WAYS_TO_FIND = "output_key", "reference_key", "output_pattern"
_HELPERS = "model", "judge", "database"


class Voters:
    """One metric's rows, and which of them give the same answer."""

    def __init__(
        self, table: Table, column: Column, member: Member | None, *, may_call: bool
    ) -> None:
        """Without `may_call`, no model, judge or function of the user's is asked."""
        self._table, self._column, self._member, self._may_call = table, column, member, may_call
        self._silent = set(unanswered_rows(column))
        self.has_guessed = False
        """Whether different texts were taken for different answers, for want of the metric."""

    def credit(self, tries: Tries) -> float:
        """The share of the commonest answers that are right. A row without one has no vote."""
        right, wrong = (
            [row for row, passed in tries.items() if passed is side and row not in self._silent]
            for side in (True, False)
        )
        if not (right and wrong):
            return float(bool(right))
        # Outputs that match one reference are one answer, however they are worded.
        has_choice = isinstance(self._table.references[right[0]], list)
        sizes = self._group_sizes(right) if has_choice else [len(right)]
        most = max(sizes)
        rivals = self._group_sizes(wrong) if len(wrong) >= most else []
        if any(size > most for size in rivals):
            return 0.0
        return sizes.count(most) / (sizes.count(most) + rivals.count(most))

    def _group_sizes(self, rows: list[int]) -> list[int]:
        # The shortest wording stands for its group, since it serves best as a reference.
        sizes: dict[int, int] = {}
        for row in sorted(rows, key=lambda row: (len(self._answer(row)), self._answer(row))):
            same = (first for first in sizes if self._is_plainly_same(first, row))
            equal = (first for first in sizes if self._is_equal(first, row))
            group = next(same, None)
            group = next(equal, row) if group is None else group
            sizes[group] = sizes.get(group, 0) + 1
        return list(sizes.values())

    def _answer(self, row: int) -> str:
        return self._column.answers.get(row, self._table.outputs[row]) or ""

    def _is_plainly_same(self, one: int, other: int) -> bool:
        matched, scores = self._column.references, self._column.scores
        is_right = scores[one] == self._column.spec.best
        if is_right and one in matched and matched[one] == matched.get(other):
            return True
        return self._answer(one) == self._answer(other)

    def _is_equal(self, first: int, row: int) -> bool:
        ours, theirs = self._answer(row), self._answer(first)
        if self._judge is None:
            self.has_guessed = True
            return ours.casefold().split() == theirs.casefold().split()
        attributes = {name: values[row] for name, values in self._table.attributes.items()}
        result = attempt(self._judge, Case(ours, theirs, self._table.inputs[row], None, attributes))
        # A wrong answer may be one that the metric cannot read as a reference.
        return not isinstance(result, Exception) and result.score == self._column.spec.best

    @cached_property
    def _judge(self) -> Member | None:
        member = self._member
        if member is None:  # The report was loaded from a file.
            with suppress(RefevalsError, TypeError):
                member = member_of(from_recipe("", self._column.spec.recipe, ""))
        if not isinstance(member, MetricMember):
            return member if member and self._may_call and not member.needs_a_loop else None
        metric = member.metric
        has_rules = not isinstance(metric, ModelMetric | CustomMetric)
        if not (has_rules or self._may_call):
            return None
        unset = _WAYS_TO_FIND + (_HELPERS if has_rules else ())
        options: dict[str, Any] = {each.name: None for each in fields(metric) if each.name in unset}
        return MetricMember(replace(metric, read="reply", **options))


def majority_of(name: str, table: Table, column: Column, member: Member | None) -> float:
    """Over the examples that have a score. `member` is None in a report that was loaded."""
    require_yes_or_no("majority", name, column)
    require(
        table.ids,
        "majority needs repeats, and this report has no ids. Pass ids= to evaluate, with the same "
        "id for each try at an example.",
    )
    examples = list(filter(None, tries_by_example(column, table.ids).values()))
    require(examples, f"No row has a score for {name!r}. See the rows' errors.")
    voters = Voters(table, column, member, may_call=True)
    accuracy = majority(examples, voters)
    if voters.has_guessed:
        warn(
            f"{name} cannot be called from this report, so majority groups its answers by their "
            "text, apart from case and spacing."
        )
    return accuracy


def majority(examples: Sequence[Tries], voters: Voters) -> float:
    return math.fsum(map(voters.credit, examples)) / len(examples)
