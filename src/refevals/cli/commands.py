"""What each command does. Each checks all that it can before it scores, and gives its exit code."""

from argparse import Namespace
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path

from refevals._errors import InputError, require, warn
from refevals.calibration.calibrate import calibrate
from refevals.cli import gates
from refevals.cli.output import Destination, show
from refevals.cli.systems import Systems
from refevals.report.compare import compare
from refevals.report.labels import read_labels
from refevals.report.ranking import rank
from refevals.report.report import Report, contents
from refevals.scoring.column import failed_rows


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
    [(name, report)] = systems.reports().items()
    if destination.form != "json":  # A saved report is named after its own file when it is opened.
        report.name = name
    destination.write(report, arguments.by)
    return _finish([*gates.beyond(report, under, 1), *gates.beyond(report, over, -1)], [report])


def run_compare(arguments: Namespace) -> Exit:
    systems, destination = _prepare([arguments.baseline, arguments.candidate], arguments)
    limits = gates.parse_limits(arguments.max_drop, "--max-drop", systems.metric_names)
    reports = systems.reports()
    comparison = compare(*reports.values(), names=list(reports))
    destination.write(comparison, arguments.by, comparison.notes)
    failures = list(gates.drops(comparison, limits, arguments.fail_on_regression))
    return _finish(failures, reports.values())


def run_rank(arguments: Namespace) -> Exit:
    require(len(arguments.files) > 1, "Give two or more files, one for each system.")
    systems, destination = _prepare(arguments.files, arguments)
    reports = systems.reports()
    ranking = rank(reports)
    destination.write(ranking, notes=ranking.notes)
    return _finish([], reports.values())


def run_calibrate(arguments: Namespace) -> Exit:
    systems, destination = _prepare([arguments.file], arguments, is_calibration=True)
    read_labels(arguments.label_key, systems.tables[0])  # A bad label stops it before it scores.
    [report] = systems.reports().values()
    calibration = calibrate(report, arguments.label_key, arguments.group_key)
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
    inputs = [*paths, *arguments.references]
    _protect("--checkpoint", arguments.checkpoint, inputs)
    _protect("--out", arguments.out, [*inputs, arguments.checkpoint])
    return Systems(paths, arguments), destination


def _protect(flag: str, target: Path | None, others: Iterable[Path | None]) -> None:
    for other in filter(None, others):
        if target and _is_same(target.expanduser(), other):
            raise InputError(f"{flag} would overwrite {other}. Give another path.")


def _is_same(target: Path, other: Path) -> bool:
    if target.exists() and other.exists():
        return target.is_file() and target.samefile(other)
    return target.resolve() == other.resolve()


def _finish(failures: list[str], reports: Iterable[Report]) -> Exit:
    errors = sum(len(failed_rows(contents(report)[1])) for report in reports)
    if errors:
        warn(f"Rows with errors, which are left out of the scores: {errors:,}.")
    for failure in failures:
        warn(failure)
    return Exit.GATE_FAILED if failures else Exit.ROW_ERRORS if errors else Exit.OK
