"""Whether two reports measured the same thing: the same options, against the same references."""

from collections.abc import Mapping

from refevals._errors import require
from refevals.data.identity import fingerprint
from refevals.data.table import Table
from refevals.scoring.signature import code_differs, version_of, without_version


def require_same_metrics(
    first: Mapping[str, str], second: Mapping[str, str], first_name: str, second_name: str
) -> None:
    """Each side maps its metrics' names to their signatures."""
    require(
        first.keys() == second.keys(),
        f"The metrics differ, and so do the signatures: {first_name} has {list(first)} and "
        f"{second_name} has {list(second)}. Use the same suite for both.",
    )
    for name in first:
        ours, theirs = (without_version(side[name]).split("|") for side in (first, second))
        only_ours, only_theirs = (
            ", ".join(setting for setting in one if setting not in other) or "the default"
            for one, other in ((ours, theirs), (theirs, ours))
        )
        require(
            ours == theirs,
            f"The signatures of {name!r} differ: {first_name} has {only_ours} and "
            f"{second_name} has {only_theirs}. Use the same options.",
        )


def signature_notes(signatures: Mapping[str, list[str]]) -> list[str]:
    """Refusing these would void every stored baseline at each upgrade, or each tidied function."""
    notes = [
        f"The function behind {name} has changed between the reports, which can move its score."
        for name, versions in signatures.items()
        if code_differs(versions)
    ]
    if any(len(set(map(version_of, versions))) > 1 for versions in signatures.values()):
        notes.append(
            "The reports come from different releases of refevals. A correction can move a score."
        )
    return notes


def same_reference(ours: Table, our_row: int, theirs: Table, their_row: int) -> bool:
    """The values as given decide, since the text read from one can depend on the output."""
    sides = (ours, our_row), (theirs, their_row)
    before, after = (table.references[row] for table, row in sides)
    stored = [table.fingerprints[row] if table.fingerprints else None for table, row in sides]
    if before == after and stored[0] == stored[1]:
        return True
    if (stored[0] or fingerprint(before)) == (stored[1] or fingerprint(after)):
        return True
    same_texts = _as_set(before) == _as_set(after)
    if ours.fingerprints is None or theirs.fingerprints is None:
        # Format 1 kept only the texts, and a structure's whole text where the target crashed.
        structured = any(str(text).startswith(("{", "[")) for text in (before, after))
        return same_texts or (structured and any(t.outputs[row] is None for t, row in sides))
    # "Oslo" in a file is the same reference as {"answer": "Oslo"} in an experiment.
    return same_texts and (_is_bare(before, stored[0]) or _is_bare(after, stored[1]))


def _is_bare(text: str | list[str] | None, stored: str | None) -> bool:
    """Whether the reference was given as its text or texts, with nothing around them."""
    return stored in (None, fingerprint(text), fingerprint([text]))


def _as_set(reference: str | list[str] | None) -> set[str | None]:
    return set(reference) if isinstance(reference, list) else {reference}
