"""What each command does. Each checks all that it can before it scores, and gives its exit code."""

from argparse import Namespace
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path
from typing import Any

from refevals._errors import require, warn
from refevals.calibration.calibrate import calibrate
from refevals.cli import gates
from refevals.cli.output import Destination, show
from refevals.cli.systems import Systems
from refevals.report.compare import compare
from refevals.report.report import Report, contents
from refevals.scoring.column import failed_rows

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
    from refevals.cli.demo import demo  # It imports LangSmith, which takes a second.

    show(f"{demo()}\n")
    return Exit.OK


def run_score(arguments: Namespace) -> Exit:
    require(
        not arguments.outputs if arguments.file else arguments.outputs and arguments.references,
        "Give either FILE, or both --outputs and --references.",
    )
    systems, destination = _prepare([arguments.file or arguments.outputs], arguments)
    under = gates.parse_limits(arguments.fail_under, "--fail-under", systems.metric_names)
    over = gates.parse_limits(arguments.fail_over, "--fail-over", systems.metric_names)
    [report] = systems.reports().values()
    destination.write(report, arguments.by)
    return _finish([*gates.beyond(report, under, 1), *gates.beyond(report, over, -1)], [report])


def run_compare(arguments: Namespace) -> Exit:
    systems, destination = _prepare([arguments.baseline, arguments.candidate], arguments)
    limits = gates.parse_limits(arguments.max_drop, "--max-drop", systems.metric_names)
    reports = systems.reports()
    comparison = compare(*reports.values())
    destination.write(comparison, arguments.by)
    failures = list(gates.drops(comparison, limits, arguments.fail_on_regression))
    return _finish(failures, reports.values())


def run_rank(arguments: Namespace) -> Exit:
    from refevals.report.ranking import rank

    require(len(arguments.files) > 1, "Give two or more files, one for each system.")
    systems, destination = _prepare(arguments.files, arguments)
    reports = systems.reports()
    destination.write(rank(reports))
    return _finish([], reports.values())


def run_calibrate(arguments: Namespace) -> Exit:
    systems, destination = _prepare([arguments.file], arguments, is_calibration=True)
    [table] = systems.sources
    require(not isinstance(table, Report), "A saved report holds no labels. Give the data file.")
    assert not isinstance(table, Report)
    labels = list(map(_label, table.attributes[arguments.label_key], table.places or []))
    groups = list(map(str, table.attributes[arguments.group_key])) if arguments.group_key else None
    [report] = systems.reports().values()
    calibration = calibrate(report, labels, groups)
    if destination.path and destination.form == "json":
        calibration.save(destination.path)
    else:
        destination.write(calibration)
    if arguments.out:
        show(f"{calibration}\n")
    return _finish([], [report])


def _prepare(
    paths: list[Path], arguments: Namespace, *, is_calibration: bool = False
) -> tuple[Systems, Destination]:
    destination = Destination.checked(
        arguments.out, arguments.format, is_calibration=is_calibration
    )
    kept = [*paths, *arguments.references]
    for flag, target in ("--checkpoint", arguments.checkpoint), ("--out", arguments.out):
        for path in kept if target else []:
            require(
                not _is_same(target, path), f"{flag} would overwrite {path}. Give another path."
            )
        kept += [target] if target else []
    return Systems(paths, arguments), destination


def _is_same(target: Path, other: Path) -> bool:
    if target.exists() and other.exists():
        return target.is_file() and target.samefile(other)
    return target.resolve() == other.resolve()


def _label(value: Any, place: str) -> bool:
    word = str(value).strip().lower()
    require(word in _LABELS, f"{place} has the label {value!r:.40}. Use true or false, or 1 or 0.")
    return _LABELS[word]


def _finish(failures: list[str], reports: Iterable[Report]) -> Exit:
    errors = sum(len(failed_rows(contents(report)[1])) for report in reports)
    if errors:
        warn(f"Rows with errors, which are left out of the scores: {errors:,}.")
    for failure in failures:
        warn(failure)
    return Exit.GATE_FAILED if failures else Exit.ROW_ERRORS if errors else Exit.OK
