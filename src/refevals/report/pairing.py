"""Checking that two reports can be compared, and lining up their rows."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from refevals._errors import InputError, require
from refevals.report.report import Report, contents, take
from refevals.scoring.signature import code_of, version_of, without_version


def pair_up(baseline: Report, candidate: Report) -> tuple[Report, Report]:
    require_same_metrics(baseline.signatures, candidate.signatures, "baseline", "candidate")
    require(
        baseline.sample_count == candidate.sample_count,
        f"The references differ: the baseline has {baseline.sample_count:,} rows and the candidate "
        f"{candidate.sample_count:,}. Score both on the same rows.",
    )
    ours = contents(baseline)[0]
    candidate = _in_order_of(ours.ids, candidate)
    theirs = contents(candidate)[0]
    for row, (before, after) in enumerate(zip(ours.references, theirs.references, strict=True)):
        # Which part of a structured reference is scored depends on the output, if there is one.
        structured = any(str(text).startswith(("{", "[")) for text in (before, after))
        crashed = None in (ours.outputs[row], theirs.outputs[row])
        if _as_set(before) != _as_set(after) and not (crashed and structured):
            raise InputError(
                f"The references differ, first in row {row}: {before!r:.80} in the baseline and "
                f"{after!r:.80} in the candidate. Score both on the same rows, in the same order."
            )
    return _with_one_formula(baseline, candidate)


def _with_one_formula(baseline: Report, candidate: Report) -> tuple[Report, Report]:
    """Where only one side has the counts behind a metric's scores, both are compared as means."""
    (ours, before), (theirs, after) = contents(baseline), contents(candidate)
    differ = [name for name in before if before[name].spec.formula != after[name].spec.formula]
    return (
        Report(ours, {**before, **{name: before[name].as_mean() for name in differ}}),
        Report(theirs, {**after, **{name: after[name].as_mean() for name in differ}}),
    )


def require_same_metrics(
    first: Mapping[str, str], second: Mapping[str, str], first_name: str, second_name: str
) -> None:
    require(
        first.keys() == second.keys(),
        f"The metrics differ, and so do the signatures: the {first_name} has {list(first)} and "
        f"the {second_name} has {list(second)}. Use the same suite for both.",
    )
    for name in first:
        ours, theirs = (without_version(side[name]).split("|") for side in (first, second))
        only_ours, only_theirs = (
            ", ".join(setting for setting in one if setting not in other) or "the default"
            for one, other in ((ours, theirs), (theirs, ours))
        )
        require(
            ours == theirs,
            f"The signatures of {name!r} differ: the {first_name} has {only_ours} and the "
            f"{second_name} has {only_theirs}. Use the same options.",
        )


def signature_notes(baseline: Report, candidate: Report) -> list[str]:
    """Refusing these would void every stored baseline at each upgrade, or each tidied function."""
    pairs = {name: (each, candidate.signatures[name]) for name, each in baseline.signatures.items()}
    notes = [
        f"The function behind {name} has changed between the reports, which can move its score."
        for name, (ours, theirs) in pairs.items()
        if code_of(ours) and code_of(theirs) and code_of(ours) != code_of(theirs)
    ]
    if any(version_of(ours) != version_of(theirs) for ours, theirs in pairs.values()):
        notes.append(
            "The reports come from different releases of refevals. A correction can move a score."
        )
    return notes


def _in_order_of(ids: list[str] | None, report: Report) -> Report:
    """Concurrent experiments finish their rows in any order."""
    own = contents(report)[0].ids
    if not ids or not own or Counter(ids) != Counter(own):
        return report
    positions = defaultdict(list)
    for row, example in enumerate(own):
        positions[example].append(row)
    return take(report, [positions[example].pop(0) for example in ids])


def _as_set(reference: str | list[str] | None) -> set[str | None]:
    return set(reference) if isinstance(reference, list) else {reference}
