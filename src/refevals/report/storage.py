"""The saved form of a report. docs/formats.md describes it; every later release must read it."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from operator import attrgetter
from operator import index as index_of
from typing import Any

import numpy as np

from refevals._version import __version__
from refevals.data.case import State
from refevals.data.table import Table
from refevals.report.row import blocks, of_rows, row_fields
from refevals.running.trouble import ErrorKind
from refevals.scoring.average import average_of_means
from refevals.scoring.column import Column, Columns, Spec
from refevals.scoring.formulas import FORMULAS, Floats

FORMAT_VERSION = 3
_CRASH_IN_VERSION_1 = "The target gave no output"
_NAMED_A_REFERENCE_IN_VERSION_2 = (
    "function",
    "answer_match",
    "embedding_similarity",
    "bertscore",
    "entailment",
)


def _unchanged(value: Any) -> Any:
    return value


def _span(stored: list[int]) -> tuple[int, int]:
    start, end = map(index_of, stored)
    return start, end


# A row's key in the file: the column's field, and how a value is written and read.
_OPTIONAL_KEYS: dict[str, tuple[str, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "states": ("states", attrgetter("value"), State),
    "details": ("details", _unchanged, _unchanged),
    "spans": ("spans", list, _span),
    "best_references": ("references", int, index_of),
    "error_kinds": ("error_kinds", attrgetter("value"), ErrorKind),
}


def dump(table: Table, columns: Columns, name: str | None = None) -> dict[str, Any]:
    """The rows are an iterator, so that a large report is written without being held twice."""
    return {
        "format": "refevals-report",
        "format_version": FORMAT_VERSION,
        "refevals_version": __version__,
        "name": name,
        "sample_count": len(table),
        "scores": {name: column.mean for name, column in columns.items()},
        "corpus_scores": {name: column.corpus_score for name, column in columns.items()},
        "weighted_average": average_of_means(columns),
        "error_counts": {name: len(column.errors) for name, column in columns.items()},
        "metrics": {
            name: {"weight": column.weight, **dump_spec(column.spec)}
            for name, column in columns.items()
        },
        "has_fingerprints": table.fingerprints is not None,
        "rows": _dump_rows(table, columns),
    }


def _dump_rows(table: Table, columns: Columns) -> Iterator[dict[str, Any]]:
    present = [
        (key, field, write)
        for key, (field, write, _) in _OPTIONAL_KEYS.items()
        if any(getattr(column, field) for column in columns.values())
    ]
    for rows in blocks(len(table)):
        statistics = [_plain(each.statistics[rows.start : rows.stop]) for each in columns.values()]
        optional = [(key, of_rows(columns, field, rows), write) for key, field, write in present]
        for index, row, *own in zip(
            rows, row_fields(table, columns, rows), *statistics, strict=True
        ):
            row["statistics"] = dict(zip(columns, own, strict=True))
            for key, entries, write in optional:
                if found := entries[index - rows.start]:
                    row[key] = {name: write(value) for name, value in found.items()}
            if table.fingerprints and table.fingerprints[index]:
                row["fingerprint"] = table.fingerprints[index]
            if table.run_addresses and table.run_addresses[index]:
                row["run"] = table.run_addresses[index]
            yield row


def _plain(statistics: Floats) -> Any:
    """As lists. Counts are written as 3, not 3.0."""
    are_counts = np.all(statistics % 1 == 0) and np.abs(statistics).max() < 2**53
    return (statistics.astype(np.int64) if are_counts else statistics).tolist()


def dump_spec(spec: Spec) -> dict[str, Any]:
    formula = {"kind": spec.formula.kind, **asdict(spec.formula), "parts": list(spec.formula.parts)}
    return asdict(spec) | {"formula": formula}


def parse_spec(stored: dict[str, Any]) -> Spec:
    options = stored["formula"] | {"parts": tuple(stored["formula"]["parts"])}
    return Spec(
        signature=stored["signature"],
        formula=FORMULAS[options.pop("kind")](**options),
        best=stored["best"],
        worst=stored["worst"],
        recipe=stored["recipe"],
    )


def parse(document: dict[str, Any]) -> tuple[Table, Columns, str | None]:
    """The table, the columns and the name."""
    if document["format_version"] == 1:
        document = _from_version_1(document)
    if document["format_version"] <= 2:
        _from_version_2(document)
    rows = document["rows"]
    if not rows or len(rows) != document["sample_count"]:
        raise ValueError(f"it has {len(rows)} rows, not {document['sample_count']}")
    table = Table(
        [row["prediction"] for row in rows],
        [row["reference"] for row in rows],
        [row["question"] for row in rows],
        ids=[row["example_id"] for row in rows] if rows[0]["example_id"] else None,
        attributes={n: [row["attributes"][n] for row in rows] for n in rows[0]["attributes"]},
        whole_outputs=[row["whole_output"] for row in rows],
    )
    if document["has_fingerprints"]:
        table.fingerprints = [row.get("fingerprint") for row in rows]
    keys = set().union(*rows)
    if "run" in keys:
        table.run_addresses = [row.get("run") for row in rows]
    columns = {n: _parse_column(n, stored, rows, keys) for n, stored in document["metrics"].items()}
    name = document.get("name")
    return table, columns, None if name is None else str(name)


def _parse_column(
    name: str, stored: dict[str, Any], rows: list[dict[str, Any]], keys: set[str]
) -> Column:
    def by_row(kind: str) -> dict[int, Any]:
        return {at: row[kind][name] for at, row in enumerate(rows) if name in row.get(kind, ())}

    spec = parse_spec(stored)
    statistics = np.array([row["statistics"][name] for row in rows], float)
    if statistics.shape != (len(rows), spec.formula.width) or not np.isfinite(statistics).all():
        raise ValueError(f"the statistics of {name} do not fit its formula")
    optional: dict[str, Any] = {
        field: {row: read(value) for row, value in by_row(key).items()}
        for key, (field, _, read) in _OPTIONAL_KEYS.items()
        if key in keys
    }
    return Column(
        spec,
        statistics,
        comments=by_row("comments"),
        errors=by_row("errors"),
        answers=by_row("answers"),
        weight=float(stored["weight"]),
        **optional,
    )


def _from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had no name, attributes or fingerprints, and only a comment told of a crash."""
    for row in document["rows"]:
        crashed = [n for n, text in row["comments"].items() if _CRASH_IN_VERSION_1 in text]
        states = dict.fromkeys(crashed if row["prediction"] is None else (), State.CRASHED.value)
        row.update(attributes={}, whole_output=None, states=states)
    return document | {"has_fingerprints": False}


def _from_version_2(document: dict[str, Any]) -> None:
    """Version 2 had no spans or kinds of errors, and kept the best reference among the details."""
    # For any other metric, "reference" among the details is a field of the user's.
    names = [
        name
        for name, stored in document["metrics"].items()
        if stored["signature"].partition("|")[0] in _NAMED_A_REFERENCE_IN_VERSION_2
    ]
    for row in document["rows"]:
        if row["errors"]:
            row["error_kinds"] = dict.fromkeys(row["errors"], ErrorKind.OTHER.value)
        details = row.get("details", {})
        for name in names:
            if "reference" in details.get(name, ()):
                row.setdefault("best_references", {})[name] = details[name].pop("reference")
                if not details[name]:
                    del details[name]
