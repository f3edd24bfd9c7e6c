"""Checking that two reports can be compared, and lining up their rows."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from refevals._errors import InputError, require
from refevals.report.results import Results
from refevals.scoring.options import without_version


def pair_up(baseline: Results, candidate: Results) -> tuple[Results, Results]:
    require_same_metrics(baseline.signatures, candidate.signatures, "baseline", "candidate")
    require(
        len(baseline) == len(candidate),
        f"The references differ: the baseline has {len(baseline):,} rows and the candidate "
        f"{len(candidate):,}. Score both on the same rows.",
    )
    candidate = _in_order_of(baseline.texts.example_ids, candidate)
    ours, theirs = baseline.texts, candidate.texts
    for row, (before, after) in enumerate(zip(ours.references, theirs.references, strict=True)):
        # Which part of a structured reference is scored depends on the output, if there is one.
        structured = any(str(text).startswith(("{", "[")) for text in (before, after))
        crashed = None in (ours.predictions[row], theirs.predictions[row])
        if _as_set(before) != _as_set(after) and not (crashed and structured):
            raise InputError(
                f"The references differ, first in row {row}: {before!r:.80} in the baseline and "
                f"{after!r:.80} in the candidate. Score both on the same rows, in the same order."
            )
    return baseline, candidate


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


def version_notes(baseline: Results, candidate: Results) -> list[str]:
    """Refusing these would void every stored baseline at each upgrade."""
    note = "The reports come from different releases of refevals. A correction can move a score."
    return [note] * (baseline.signatures != candidate.signatures)


def _in_order_of(ids: list[str] | None, results: Results) -> Results:
    """Concurrent experiments finish their rows in any order."""
    own = results.texts.example_ids
    if not ids or not own or Counter(ids) != Counter(own):
        return results
    positions = defaultdict(list)
    for row, example in enumerate(own):
        positions[example].append(row)
    return results.take([positions[example].pop(0) for example in ids])


def _as_set(reference: str | list[str] | None) -> set[str | None]:
    return set(reference) if isinstance(reference, list) else {reference}
