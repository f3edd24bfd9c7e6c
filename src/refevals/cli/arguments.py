"""The commands and their flags."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from refevals._version import __version__
from refevals.cli import commands
from refevals.cli.output import CALIBRATION_FORMATS, FORMATS, GATED_FORMATS
from refevals.cli.suites import DEFAULT_METRICS, LABELLING_METRIC, METRICS
from refevals.data.files.file_options import TsvStyle
from refevals.data.reading import Read
from refevals.running.job import JUDGE_TIMEOUT, MAX_WAIT

_CALIBRATION_METRICS = "exact_match,contains_match,token_f1,rouge_l,chrf,levenshtein_distance"
_EXIT_CODES = "Exit codes: 0 passed, 1 a gate failed, 2 bad input, 3 some rows have errors."
_FILE = "CSV, TSV, JSON, JSON Lines, .xlsx, Parquet, a Hugging Face dataset or a saved report"
_SHEET = "a sheet from `refevals label`, filled in"
_CURES = {
    "outputs": " For several systems, use: refevals rank A B --references PATH",
    "output_key": " To compare two columns, score each with --out, and compare the two reports.",
}


class _Once(Action):
    """argparse would keep the last of several values, and say nothing."""

    def __call__(self, parser: Any, namespace: Namespace, value: Any, flag: Any = None) -> None:
        if getattr(namespace, self.dest) not in (None, value):
            raise ArgumentError(self, f"give it only once.{_CURES.get(self.dest, '')}")
        setattr(namespace, self.dest, value)


_NAME: dict[str, Any] = {"action": _Once, "metavar": "NAME"}
_PATH: dict[str, Any] = {"action": _Once, "metavar": "PATH", "type": Path}
_SECONDS: dict[str, Any] = {"metavar": "SECONDS", "type": float}
_REPEATED: dict[str, Any] = {"action": "append", "default": []}
_LIMITS: dict[str, Any] = {"metavar": "METRIC=LIMIT", **_REPEATED}


def parser() -> ArgumentParser:
    top = ArgumentParser(prog="refevals", description="Score outputs against references.")
    top.add_argument("--version", action="version", version=f"refevals {__version__}")
    subparsers = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, purpose: str, run: Callable[[Namespace], int]) -> ArgumentParser:
        added = subparsers.add_parser(name, help=purpose, description=purpose, epilog=_EXIT_CODES)
        added.set_defaults(
            run=run, by=None, names=None, labels=None, label_key=None, group_key=None
        )
        return added

    command("demo", "Run a small LangSmith experiment offline.", commands.run_demo)
    _define_score(command("score", "Score a file.", commands.run_score))
    _define_compare(
        command("compare", "Compare a candidate with a baseline.", commands.run_compare)
    )
    _define_rank(command("rank", "Rank two or more systems.", commands.run_rank))
    _define_label(command("label", "Draw rows for people to label.", commands.run_label))
    _define_calibrate(
        command("calibrate", "Fit metrics to right/wrong labels.", commands.run_calibrate)
    )
    return top


def _define_score(command: ArgumentParser) -> None:
    _add_file(command)
    command.add_argument("--labels", help=f"{_SHEET}: also give people's accuracy", **_PATH)
    _add_shared(command, DEFAULT_METRICS)
    _add_results(command, has_gates=True)
    add = command.add_argument_group("gates").add_argument
    add("--fail-under", help="fail if a score is lower", **_LIMITS)
    add("--fail-over", help="fail if an error rate is higher", **_LIMITS)


def _define_compare(command: ArgumentParser) -> None:
    add = command.add_argument
    add("baseline", type=Path, metavar="BASELINE", help=_FILE)
    add("candidate", type=Path, metavar="CANDIDATE", help="likewise")
    add("--names", action=_Once, metavar="NAME,NAME", help="default: the files' names")
    _add_shared(command, DEFAULT_METRICS)
    _add_results(command, has_gates=True)
    add = command.add_argument_group("gates").add_argument
    add("--max-drop", help="fail if a score worsens by more", **_LIMITS)
    add("--fail-on-regression", action="store_true", help="fail if any score worsens at p < 0.05")
    add("--allow-missing", action="store_true", help="let the candidate lack examples or metrics")


def _define_rank(command: ArgumentParser) -> None:
    add = command.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help=f"one for each system: {_FILE}")
    add("--names", action=_Once, metavar="NAME,...", help="default: the files' names")
    _add_shared(command, DEFAULT_METRICS)
    _add_results(command, has_gates=False)


def _define_label(command: ArgumentParser) -> None:
    _add_file(command)
    add = command.add_argument
    add("--rows", type=int, default=100, metavar="COUNT", help="how many to draw (%(default)s)")
    add("--out", required=True, help="the sheet to write: .xlsx or .csv", **_PATH)
    add("--labels", help=f"{_SHEET}: keep its labels, and draw other rows", **_PATH)
    add("--seed", type=int, default=0, metavar="NUMBER", help="for another sample (%(default)s)")
    _add_shared(command, LABELLING_METRIC)


def _define_calibrate(command: ArgumentParser) -> None:
    add = command.add_argument
    add("file", type=Path, metavar="FILE", help=_FILE)
    labels = command.add_mutually_exclusive_group().add_argument
    labels("--label-key", help="the column of right/wrong labels (default: correct)", **_NAME)
    labels("--labels", help=f"instead of a column: {_SHEET}", **_PATH)
    add("--group-key", help="rows to keep in one fold (default: by question)", **_NAME)
    _add_shared(command, _CALIBRATION_METRICS)
    command.set_defaults(formats=CALIBRATION_FORMATS)
    add = command.add_argument_group("results").add_argument
    add("--format", choices=CALIBRATION_FORMATS, help="default: by --out's suffix")
    add("--out", help="save the calibration here, or its page if this ends in .html", **_PATH)


def _add_file(command: ArgumentParser) -> None:
    add = command.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help=_FILE)
    add("--outputs", help="instead of FILE: a file of outputs, for --references", **_PATH)


def _add_shared(command: ArgumentParser, default_metrics: str) -> None:
    command.set_defaults(default_metrics=default_metrics)
    command.add_argument(
        "--references",
        type=Path,
        metavar="PATH",
        action="extend",
        nargs="+",
        default=[],
        help="files of references, which are joined to the outputs by id or by line",
    )

    add = command.add_argument_group("metrics").add_argument
    choices = f"from {', '.join(METRICS)} (default: {default_metrics})"
    add("--metrics", metavar="NAME[:WEIGHT],...", help=choices, **_REPEATED)
    add("--option", metavar="METRIC.NAME=VALUE", help="such as bertscore.lang=zh", **_REPEATED)
    add("--read", choices=get_args(Read), help="the reply, its final answer, or the raw text")
    add("--output-pattern", action=_Once, metavar="REGEX", help="score this pattern's last match")

    add = command.add_argument_group("long runs, with a model or a judge").add_argument
    add("--checkpoint", help="keep each result here as it arrives, and resume from it", **_PATH)
    add("--max-wait", default=MAX_WAIT, help="for a rate limit to end (%(default)g)", **_SECONDS)
    add("--judge-timeout", default=JUDGE_TIMEOUT, help="for one verdict (%(default)g)", **_SECONDS)

    add = command.add_argument_group("columns (default: found by their names)").add_argument
    add("--output-key", help="the column of outputs, or a dotted path", **_NAME)
    add("--reference-key", metavar="NAME", help="repeat it for alternatives", **_REPEATED)
    add("--input-key", help="the column of questions", **_NAME)
    add("--choices-key", help="the column that lists each question's options", **_NAME)
    add("--id-key", help="the column of ids; rows with one id are repeats", **_NAME)

    add = command.add_argument_group("reading").add_argument
    add("--encoding", help="such as gb18030 (default: detected)")
    add("--sheet", help="a workbook's sheet, by its name or its number from 1", **_NAME)
    add("--tsv", choices=get_args(TsvStyle), help="whether a TSV quotes cells (default: detected)")
    add("--kaldi", action="store_true", help="each line of a text file is an id and then its text")
    add("--split-references", action=_Once, metavar="MARK", help="such as '|' in 'NYC|New York'")
    add("--plain-cells", action="store_true", help="score a cell that holds JSON as its text")


def _add_results(command: ArgumentParser, *, has_gates: bool) -> None:
    formats = GATED_FORMATS if has_gates else FORMATS
    command.set_defaults(formats=formats)
    add = command.add_argument_group("results").add_argument
    if has_gates:
        add("--by", help="give the scores for each value of this column", **_NAME)
    add("--format", choices=formats, help="default: by --out's suffix, or table")
    add("--out", help="write here, not to the terminal", **_PATH)
