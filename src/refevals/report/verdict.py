"""What a comparison or a ranking has found, in words."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from refevals.report.difference import Contrast, Difference
from refevals.report.repeats import differs_when_shown
from refevals.report.side import Side
from refevals.report.statistics.significance import FEWEST_EXAMPLES, SIGNIFICANCE, TIE
from refevals.report.views.view import Tone, count, in_words, number, span
from refevals.scoring.average import WEIGHTED_AVERAGE, direction
from refevals.scoring.formulas import Mean

if TYPE_CHECKING:
    from refevals.report.pairing import Pairing
    from refevals.report.ranking import Standing

Differences = Mapping[str, Difference]

RANK_MEANING = (
    "A system beats those that are significantly worse. It ranks behind all that beat it, and "
    "never ahead of a better score. The test compares systems example by example, so it can tell "
    "two apart even where their intervals overlap."
)
OVERALL_MEANING = (
    "Here weighted_average is of the scores in the other tables. An error rate enters as 1 - rate."
)
_TEST_DECIDES = "an interval is only approximate, so the test decides"


class Verdict(NamedTuple):
    sentence: str
    tone: Tone
    reasons: list[str]


def verdict_words(pairing: "Pairing", differences: Differences) -> dict[str, str]:
    """For each metric: "better", "worse", "unclear" or "same"."""
    columns = pairing.sides[1].columns
    gains = {name: each.delta * direction(columns, name) for name, each in differences.items()}
    has_more_errors = _has_more_errors(pairing)

    def word(name: str, change: Difference) -> str:
        if not (change.wins or change.losses or change.delta):
            is_whole = change.baseline_errors == change.candidate_errors == 0
            return "same" if is_whole else "unclear"
        if change.p_value >= SIGNIFICANCE:
            return "unclear"
        if gains[name] < 0:
            return "worse"
        is_sure = not has_more_errors and _outweighs_missing(pairing, name, gains[name])
        return "better" if is_sure else "unclear"

    words = {name: word(name, change) for name, change in differences.items()}
    if sign := {"better": 1, "worse": -1}.get(words.get(WEIGHTED_AVERAGE, "")):
        # The average is of the rows' capped means, so it can move against the corpus scores.
        is_contradicted = any(
            gains[name] * sign < -TIE
            and (words[name] != "unclear" or not isinstance(columns[name].spec.formula, Mean))
            for name in words.keys() - {WEIGHTED_AVERAGE}
        )
        if is_contradicted:
            words[WEIGHTED_AVERAGE] = "unclear"
    return words


def _has_more_errors(pairing: "Pairing") -> bool:
    """Whether the candidate has more rows with errors in any metric, or a larger share of them."""
    baseline, candidate = pairing.sides
    counts = ((baseline.error_count(n), candidate.error_count(n)) for n in pairing.shared)
    return any(
        after > before or after * len(baseline.rows) > before * len(candidate.rows)
        for before, after in counts
    )


def _outweighs_missing(pairing: "Pairing", name: str, gain: float) -> bool:
    """Whether a gain would be left if every missing example fell from best to worst."""
    column = pairing.sides[1].columns.get(name)
    fall = abs(column.spec.best - column.spec.worst) if column else 1
    return gain * pairing.example_count > fall * len(pairing.missing_examples)


def verdict_of(pairing: "Pairing", contrasts: Mapping[str, Contrast]) -> Verdict:
    """It rests on the metrics' own scores. The weighted average has no say in it."""
    changes = {n: each.difference for n, each in contrasts.items() if n != WEIGHTED_AVERAGE}
    gaps = _gaps(pairing)
    if not changes:
        return Verdict(f"Nothing can be compared{gaps}.", "", pairing.notes)
    finding, tone = _finding(pairing, changes, has_gaps=bool(gaps))
    return Verdict(f"{finding}{gaps}.", tone, _reasons(pairing, changes))


def _finding(pairing: "Pairing", changes: Differences, *, has_gaps: bool) -> tuple[str, Tone]:
    old, new = (side.name for side in pairing.sides)
    words = verdict_words(pairing, changes)
    better, worse = ([n for n in words if words[n] == word] for word in ("better", "worse"))

    def figures(names: Sequence[str]) -> str:
        return in_words([_figures(name, changes[name]) for name in names])

    if better and worse:
        both = f"better than {old} on {figures(better)}, but worse on {figures(worse)}"
        return f"The result is mixed: {new} is {both}", ""
    if better:
        columns, finding = (
            pairing.sides[1].columns,
            f"{new} is better than {old} on {figures(better)}",
        )
        if fell := [n for n, each in changes.items() if each.delta * direction(columns, n) < -TIE]:
            return f"{finding}, and loses on {figures(fell)}, though that could be chance", ""
        return finding, "good"
    if worse:
        return f"{new} is worse than {old} on {figures(worse)}", "bad"
    if gained := [name for name, each in changes.items() if each.p_value < SIGNIFICANCE]:
        return f"The result is unclear: {new} gains on {figures(gained)}", ""
    if not any(each.wins or each.losses or each.delta for each in changes.values()):
        if has_gaps:
            return f"The result is unclear: {new} and {old} are level on {figures([*changes])}", ""
        return f"{new} and {old} score the same on every example: {figures([*changes])}", ""
    finding = f"there is no significant difference between {new} and {old} on {figures([*changes])}"
    if all(each.wins + each.ties + each.losses < FEWEST_EXAMPLES for each in changes.values()):
        finding += ", and there are too few examples for any result to be significant"
    if apart := [name for name, each in changes.items() if _excludes_zero(*each.interval)]:
        finding += f"; the interval of {in_words(apart)} excludes 0, but {_TEST_DECIDES}"
    return f"The result is unclear: {finding}", ""


def _figures(name: str, change: Difference) -> str:
    return f"{name} ({number(change.baseline)} to {number(change.candidate)})"


def _gaps(pairing: "Pairing") -> str:
    """The end of the first sentence, which says what the figures leave out."""
    baseline, candidate = pairing.sides
    failed = [
        f"{rows:,} of the {count(len(side.rows))} of {side.name}"
        for side in (candidate, baseline)
        if (rows := int(side.failed().sum()))
    ]
    gaps = [f"errors left out {in_words(failed)}"] if failed else []
    if missing := len(pairing.missing_examples):
        total = count(missing + pairing.example_count, "example")
        gaps.append(f"{candidate.name} lacks {missing:,} of the {total} of {baseline.name}")
    return f"; {', and '.join(gaps)}" if gaps else ""


def _reasons(pairing: "Pairing", changes: Differences) -> list[str]:
    baseline, candidate = pairing.sides
    reasons = []
    if len(changes) == 1:  # With more, the table says it more clearly.
        [change] = changes.values()
        reasons.append(
            f"The change is {number(change.delta, signed=True)}, with a 95% interval of "
            f"{span(change.interval, signed=True)}."
        )
    before, after = (int(side.crashed().sum()) for side in pairing.sides)
    if after > before:
        reasons.append(f"Crashes rose from {before:,} to {after:,}.")
    for name, change in changes.items():
        if by_row := _weighed_by_row(name, change, baseline, candidate):
            reasons.append(
                f"Each example counts once, however many repeats it has. If each row did, {name} "
                f"would go from {number(by_row[0])} to {number(by_row[1])}."
            )
    return reasons


def _weighed_by_row(name: str, change: Difference, *sides: Side) -> list[float] | None:
    """The two scores with each row counting once, if unequal repeats make them differ."""
    if all(len(side.rows) == side.examples.max() + 1 for side in sides):
        return None
    both = ~np.isnan(Contrast(name, *sides).changes)
    values = [side.estimate(name, both).value for side in sides]
    differ = map(differs_when_shown, values, (change.baseline, change.candidate))
    return values if any(differ) else None


def interval_notes(records: Sequence[Mapping[str, Any]]) -> list[str]:
    """For a table of changes in which an interval or a verdict seems at odds with its p-value."""
    tested = [(each, each["p_value"] < SIGNIFICANCE) for each in records if each["p_value"]]
    notes = []
    if any(_excludes_zero(each["low"], each["high"]) != is_sure for each, is_sure in tested):
        notes.append(
            f"An interval can exclude 0 where p is above {SIGNIFICANCE}, or hold 0 where p is "
            f"below it, most of all when few examples differ. But {_TEST_DECIDES}."
        )
    if any(is_sure and each["verdict"] == "unclear" for each, is_sure in tested):
        notes.append(
            "A significant gain is unclear too if the candidate has more errors, or lacks examples "
            f"that could undo it. So is a change in {WEIGHTED_AVERAGE} that a metric contradicts."
        )
    return notes


def _excludes_zero(low: float, high: float) -> bool:
    return low > TIE or high < -TIE


def ranking_verdict(pairing: "Pairing", standings: Mapping[str, list["Standing"]]) -> Verdict:
    metrics = [name for name in standings if name != WEIGHTED_AVERAGE]
    main = WEIGHTED_AVERAGE if len(metrics) > 1 and WEIGHTED_AVERAGE in standings else metrics[0]
    leaders = [each for each in standings[main] if each.rank == 1]
    names = in_words([each.name for each in leaders])
    finding = f"{names} {'ranks first' if len(leaders) == 1 else 'share first place'} on {main}"
    failed = {side.name: int(side.failed().sum()) for side in pairing.sides}
    gaps = in_words([f"{count(rows)} of {name}" for name, rows in failed.items() if rows])
    is_sure = len(leaders) == 1 and failed[names] == min(failed.values())
    sentence = f"{finding}; errors left out {gaps}." if gaps else f"{finding}."
    return Verdict(sentence, "good" if is_sure else "", [])
