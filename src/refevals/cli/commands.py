"""What each command does. Each checks all that it can before it scores, and gives its exit code."""

from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from pathlib import Path

from refevals._errors import InputError, require, warn
from refevals.calibration.calibrate import calibrate
from refevals.cli.labelling import LabelledReport, require_free, write_sheet
from refevals.cli.limits import FLAGS, parse_limits
from refevals.cli.output import Destination, show, show_failure
from refevals.cli.suites import LABELLING_METRIC
from refevals.cli.systems import Systems
from refevals.report.compare import compare, gates_of
from refevals.report.gates.checks import Check, Failure, failures_of
from refevals.report.gates.junit import to_junit
from refevals.report.gates.scores import ScoreGates
from refevals.report.label_file import LabelFile, read_label_file, sheet_to_label
from refevals.report.labels import read_labels
from refevals.report.ranking import rank
from refevals.report.repeats import weighing_notes
from refevals.report.report import Report, contents
from refevals.report.views.view import count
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
    if arguments.labels:  # Its weight is 0, so that labels change no other figure.
        arguments.default_metrics += f",{LABELLING_METRIC}:0"
    systems, destination = _prepare([_one_file(arguments)], arguments)
    sheet = _labels(arguments)
    under = parse_limits(arguments.fail_under, FLAGS.at_least, systems.metric_names)
    over = parse_limits(arguments.fail_over, FLAGS.at_most, systems.metric_names)
    [(name, report)] = systems.reports().items()
    notes = weighing_notes(*contents(report))
    if sheet:
        report = LabelledReport(report, sheet)
        notes.append(report.finding)
    if destination.form != "json":  # A saved report is named after its own file when it is opened.
        report.name = name
    destination.write(report, arguments.by, notes)
    checks = ScoreGates(*contents(report), words=FLAGS).checks(under, over)
    return _finish({name: report}, destination, checks)


def run_compare(arguments: Namespace) -> Exit:
    systems, destination = _prepare([arguments.baseline, arguments.candidate], arguments)
    limits = parse_limits(arguments.max_drop, FLAGS.max_drop, systems.metric_names)
    reports = systems.reports()
    comparison = compare(*reports.values(), names=list(reports))
    destination.write(comparison, arguments.by, comparison.notes)
    gates = gates_of(comparison, FLAGS, allow_missing=arguments.allow_missing)
    checks = gates.checks(limits, no_regression=arguments.fail_on_regression)
    return _finish(reports, destination, checks)


def run_rank(arguments: Namespace) -> Exit:
    require(len(arguments.files) > 1, "Give two or more files, one for each system.")
    systems, destination = _prepare(arguments.files, arguments)
    reports = systems.reports()
    ranking = rank(reports)
    destination.write(ranking, notes=ranking.notes)
    return _finish(reports, destination)


def run_label(arguments: Namespace) -> Exit:
    path, out = _one_file(arguments), arguments.out
    require(arguments.rows >= 1, "--rows must be at least 1.")
    _protect_inputs([path], arguments)
    require_free(out)
    sheet = _labels(arguments)
    reports = Systems([path], arguments).reports()
    [(table, columns)] = map(contents, reports.values())
    name, labels = (sheet.metric_in(columns), sheet.labels_for(table)) if sheet else (None, None)
    drawn = sheet_to_label(table, columns, arguments.rows, name, labels, arguments.seed)
    write_sheet(out, drawn)
    warn(
        f"{out} has {count(drawn['correct'].count(None))} to label. Write yes or no in the column "
        f"correct. Then run `refevals score` as you ran this, with --labels {out}."
    )
    return Exit.OK


def run_calibrate(arguments: Namespace) -> Exit:
    sheet = _labels(arguments)
    if not sheet and arguments.label_key is None:
        arguments.label_key = "correct"
    systems, destination = _prepare([arguments.file], arguments)
    if not sheet:
        read_labels(
            arguments.label_key, systems.tables[0]
        )  # A bad label stops it before it scores.
    reports = systems.reports()
    [report] = reports.values()
    labels = sheet.labels_for(contents(report)[0]) if sheet else arguments.label_key
    calibration = calibrate(report, labels, arguments.group_key)
    destination.write(calibration)
    if arguments.out:
        show(f"{calibration}\n")
    return _finish(reports, destination)


def _one_file(arguments: Namespace) -> Path:
    require(
        not arguments.outputs if arguments.file else arguments.outputs and arguments.references,
        "Give either FILE, or both --outputs and --references.",
    )
    path: Path = arguments.file or arguments.outputs
    return path


def _labels(arguments: Namespace) -> LabelFile | None:
    """--encoding is the data's, and the sheet has been through other hands."""
    return read_label_file(arguments.labels) if arguments.labels else None


def _prepare(paths: list[Path], arguments: Namespace) -> tuple[Systems, Destination]:
    destination = Destination.checked(arguments.out, arguments.format, arguments.formats)
    _protect_inputs(paths, arguments)
    return Systems(paths, arguments), destination


def _protect_inputs(paths: list[Path], arguments: Namespace) -> None:
    inputs = [*paths, *arguments.references, arguments.labels]
    _protect("--checkpoint", arguments.checkpoint, inputs)
    _protect("--out", arguments.out, [*inputs, arguments.checkpoint])


def _protect(flag: str, target: Path | None, others: Iterable[Path | None]) -> None:
    for other in filter(None, others):
        if target and _is_same(target.expanduser(), other):
            raise InputError(f"{flag} would overwrite {other}. Give another path.")


def _is_same(target: Path, other: Path) -> bool:
    if target.exists() and other.exists():
        return target.is_file() and target.samefile(other)
    return target.resolve() == other.resolve()


def _finish(
    reports: Mapping[str, Report], destination: Destination, checks: Sequence[Check] = ()
) -> Exit:
    if destination.form == "junit":
        errors: list[Failure] = []
        for name, report in reports.items():
            errors += ScoreGates(*contents(report)).errors(name)
        destination.put(
            to_junit(f"refevals.{' against '.join(reversed([*reports]))}", checks, errors)
        )
    failed = sum(len(failed_rows(contents(report)[1])) for report in reports.values())
    if failed:
        warn(f"Rows with errors, which are left out of the scores: {failed:,}.")
    failures = failures_of(checks)
    for failure in failures:
        show_failure(failure)
    return Exit.GATE_FAILED if failures else Exit.ROW_ERRORS if failed else Exit.OK
