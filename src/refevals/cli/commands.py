"""What each command does. Each returns its exit code."""

import re
from argparse import Namespace
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path
from typing import Any

from refevals._errors import require
from refevals.calibration.calibrate import calibrate
from refevals.cli import gates, suites
from refevals.cli.demo import demo
from refevals.cli.output import emit, show, warn
from refevals.data.files.columns import Keys
from refevals.data.files.dataset import Dataset, read_aligned, read_table
from refevals.data.files.decode import read_text
from refevals.report.compare import compare
from refevals.report.report import Report, contents
from refevals.scoring.column import failed_rows
from refevals.suite.suite import MetricSuite, members_of

_REPORT_MARK = re.compile(r'(?<!\\)"format"\s*:\s*"refevals-report"')
_LABELS = {
    **dict.fromkeys(
        ["true", "1", "1.0", "yes", "y", "right", "correct", "pass", "对", "是", "正确"], True
    ),
    **dict.fromkeys(
        ["false", "0", "0.0", "no", "n", "wrong", "incorrect", "fail", "错", "否", "错误"], False
    ),
}


class Exit(IntEnum):
    OK = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    ROW_ERRORS = 3


def run_demo(arguments: Namespace) -> Exit:
    show(f"{demo()}\n")
    return Exit.OK


def run_score(arguments: Namespace) -> Exit:
    aligned = arguments.outputs or arguments.references
    require(
        not aligned if arguments.file else arguments.outputs and arguments.references,
        "Give either FILE, or both --outputs and --references.",
    )
    _protect(arguments.out, arguments.file, arguments.outputs, *arguments.references)
    source: Dataset | Report = (
        read_aligned(arguments.outputs, arguments.references, arguments.encoding)
        if aligned
        else _open(arguments.file, arguments)
    )
    suite = _suite_for([source], arguments)
    names = list(source.scores if isinstance(source, Report) else members_of(suite))
    under = gates.parse_limits(arguments.fail_under, "--fail-under", names)
    over = gates.parse_limits(arguments.fail_over, "--fail-over", names)
    report = _report(source, suite)
    emit(report, arguments.format, arguments.out)
    return _finish([*gates.beyond(report, under, 1), *gates.beyond(report, over, -1)], [report])


def run_compare(arguments: Namespace) -> Exit:
    paths = arguments.baseline, arguments.candidate
    _protect(arguments.out, *paths)
    sources = [_open(path, arguments) for path in paths]
    suite = _suite_for(sources, arguments)
    names = list(sources[0].scores if isinstance(sources[0], Report) else members_of(suite))
    limits = gates.parse_limits(arguments.max_drop, "--max-drop", names)
    reports = [_report(source, suite) for source in sources]
    comparison = compare(*reports)
    emit(comparison, arguments.format, arguments.out)
    return _finish(
        list(
            gates.drops(comparison, contents(reports[1])[1], limits, arguments.fail_on_regression)
        ),
        reports,
    )


def run_calibrate(arguments: Namespace) -> Exit:
    _protect(arguments.out, arguments.file)
    data = _open(
        arguments.file, arguments, *filter(None, (arguments.label_key, arguments.group_key))
    )
    require(isinstance(data, Dataset), "A saved report holds no labels. Give the data file.")
    assert isinstance(data, Dataset)
    labels = [_label(row[0], place) for row, place in zip(data.others, data.places, strict=True)]
    groups = [str(row[1]) for row in data.others] if arguments.group_key else None
    report = _report(data, _suite_for([data], arguments))
    calibration = calibrate(report, labels, groups)
    if arguments.out:
        calibration.save(arguments.out)
    show(f"{calibration}\n")
    return _finish([], [report])


def _open(path: Path, arguments: Namespace, *others: str) -> Dataset | Report:
    text = read_text(path, arguments.encoding)
    if _REPORT_MARK.search(text) and text.lstrip().startswith("{"):
        report = Report.load(path)
        return suites.narrowed(report, arguments.metrics) if arguments.metrics else report
    keys = Keys(arguments.output_key, tuple(arguments.reference_key), arguments.input_key, others)
    return read_table(path, text, keys)


def _suite_for(sources: Sequence[Dataset | Report], arguments: Namespace) -> MetricSuite:
    """Data that is set against a saved report is scored as that report was."""
    saved = [source for source in sources if isinstance(source, Report)]
    if len(saved) == len(sources):
        require(not arguments.option, "--option cannot change a saved report. Give the data file.")
        return MetricSuite()
    if saved and not arguments.option:
        return suites.suite_of(saved[0])
    return suites.build_suite(arguments.metrics or arguments.default_metrics, arguments.option)


def _report(source: Dataset | Report, suite: MetricSuite) -> Report:
    if isinstance(source, Report):
        return source
    report = suite.evaluate(source.outputs, source.references, source.inputs)
    if failed := [min(c.errors.items()) for c in contents(report)[1].values() if c.errors]:
        row, message = min(failed)
        warn(f"{source.places[row]}: {message}")
    return report


def _label(value: Any, place: str) -> bool:
    word = str(value).strip().lower()
    require(word in _LABELS, f"{place} has the label {value!r:.40}. Use true or false, or 1 or 0.")
    return _LABELS[word]


def _protect(out: Path | None, *inputs: Path | None) -> None:
    for path in filter(None, inputs):
        same = out and out.is_file() and out.samefile(path)
        require(not same, f"--out would overwrite {path}. Give another path.")


def _finish(failures: list[str], reports: list[Report]) -> Exit:
    errors = {row for report in reports for row in failed_rows(contents(report)[1])}
    if errors:
        warn(f"Rows with errors, which are left out of the scores: {len(errors):,}.")
    for failure in failures:
        warn(failure)
    return Exit.GATE_FAILED if failures else Exit.ROW_ERRORS if errors else Exit.OK
