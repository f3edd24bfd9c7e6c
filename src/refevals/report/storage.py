"""The saved form of a report. docs/formats.md describes it; every later release must read it."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from refevals._version import __version__
from refevals.report.results import Results
from refevals.report.texts import Texts
from refevals.scoring.column import Column, Spec
from refevals.scoring.formulas import FORMULAS

FORMAT_VERSION = 1


def dump(results: Results) -> dict[str, Any]:
    """The rows are an iterator, so that a large report is written without being held twice."""
    columns = results.columns
    return {
        "format": "refevals-report",
        "format_version": FORMAT_VERSION,
        "refevals_version": __version__,
        "sample_count": len(results),
        "scores": {name: column.mean for name, column in columns.items()},
        "corpus_scores": {name: column.corpus_score for name, column in columns.items()},
        "weighted_average": results.weighted_average,
        "error_counts": {name: len(column.errors) for name, column in columns.items()},
        "metrics": {
            name: {"weight": results.weights[name], **dump_spec(column.spec)}
            for name, column in columns.items()
        },
        "rows": _dump_rows(results),
    }


def _dump_rows(results: Results) -> Iterator[dict[str, Any]]:
    for index in range(len(results)):
        statistics = {
            name: [int(n) if n.is_integer() else n for n in column.statistics[index].tolist()]
            for name, column in results.columns.items()
        }
        yield vars(results.row(index)) | {"statistics": statistics}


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


def parse(document: dict[str, Any]) -> Results:
    rows = document["rows"]
    if not rows or len(rows) != document["sample_count"]:
        raise ValueError(f"it has {len(rows)} rows, not {document['sample_count']}")
    texts = Texts(
        [row["prediction"] for row in rows],
        [row["reference"] for row in rows],
        [row["question"] for row in rows],
        [row["example_id"] for row in rows] if rows[0]["example_id"] else None,
    )
    metrics = document["metrics"]
    return Results(
        texts,
        {name: _parse_column(name, parse_spec(stored), rows) for name, stored in metrics.items()},
        {name: float(stored["weight"]) for name, stored in metrics.items()},
    )


def _parse_column(name: str, spec: Spec, rows: list[dict[str, Any]]) -> Column:
    statistics = np.array([row["statistics"][name] for row in rows], float)
    if statistics.shape != (len(rows), spec.formula.width) or not np.isfinite(statistics).all():
        raise ValueError(f"the statistics of {name} do not fit its formula")
    comments, errors = (
        {index: row[kind][name] for index, row in enumerate(rows) if name in row[kind]}
        for kind in ("comments", "errors")
    )
    return Column(spec, statistics, comments, errors)
