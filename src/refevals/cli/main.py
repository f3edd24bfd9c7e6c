"""The command line's arguments."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dotenv import load_dotenv

from refevals._errors import RefevalsError, describe
from refevals._version import __version__
from refevals.cli import commands
from refevals.cli.output import FORMATS, showing_warnings, warn
from refevals.cli.suites import DEFAULT_METRICS, METRICS

_CALIBRATION_METRICS = "exact_match,contains_match,token_f1,rouge_l,chrf,levenshtein_distance"
_EXIT_CODES = "Exit codes: 0 passed, 1 a gate failed, 2 bad input, 3 some rows have errors."
_FILE = "CSV, TSV, JSON, JSON Lines or a saved report"
_REPEATED: dict[str, Any] = {"action": "append", "default": []}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        load_dotenv(".env", encoding="utf-8-sig")
        with showing_warnings():
            return int(arguments.run(arguments))
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        return 141
    except (RefevalsError, OSError, UnicodeError) as error:
        warn(describe(error))
        return commands.Exit.BAD_INPUT


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="refevals", description="Score outputs against references.")
    parser.add_argument("--version", action="version", version=f"refevals {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, purpose: str, run: Any) -> ArgumentParser:
        added = subparsers.add_parser(name, help=purpose, description=purpose, epilog=_EXIT_CODES)
        added.set_defaults(run=run)
        return added

    command("demo", "Run a small LangSmith experiment offline.", commands.run_demo)

    score = command("score", "Score a file.", commands.run_score)
    add = score.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help=_FILE)
    add("--outputs", type=Path, metavar="PATH", help="a text file with an output on each line")
    add("--references", type=Path, metavar="PATH", action="extend", nargs="+", default=[],
        help="one or more text files with a reference on each line")  # fmt: skip
    _add_reading(score, DEFAULT_METRICS)
    _add_writing(score)
    add("--fail-under", metavar="METRIC=LIMIT", help="fail if a score is lower", **_REPEATED)
    add("--fail-over", metavar="METRIC=LIMIT", help="fail if an error rate is higher", **_REPEATED)

    compare = command("compare", "Compare a candidate with a baseline.", commands.run_compare)
    add = compare.add_argument
    add("baseline", type=Path, metavar="BASELINE", help=_FILE)
    add("candidate", type=Path, metavar="CANDIDATE", help=_FILE)
    _add_reading(compare, DEFAULT_METRICS)
    _add_writing(compare)
    add("--max-drop", metavar="METRIC=LIMIT", help="fail if a score worsens by more", **_REPEATED)
    add("--fail-on-regression", action="store_true", help="fail if any score worsens at p < 0.05")

    calibrate = command("calibrate", "Fit metrics to right/wrong labels.", commands.run_calibrate)
    add = calibrate.add_argument
    add("file", type=Path, metavar="FILE", help="CSV, TSV, JSON or JSON Lines")
    add("--label-key", required=True, metavar="NAME", help="the column of right/wrong labels")
    add("--group-key", metavar="NAME", help="rows to keep in one fold (default: by question)")
    _add_reading(calibrate, _CALIBRATION_METRICS)
    add("--out", type=Path, metavar="PATH", help="save the calibration here")
    return parser


def _add_reading(parser: ArgumentParser, default_metrics: str) -> None:
    parser.set_defaults(default_metrics=default_metrics)
    add = parser.add_argument
    choices = f"from {', '.join(METRICS)} (default: {default_metrics})"
    add("--metrics", metavar="NAME[:WEIGHT],...", help=choices)
    add("--option", metavar="METRIC.NAME=VALUE", help="such as bertscore.lang=zh", **_REPEATED)
    add("--output-key", metavar="NAME", help="the column of outputs, or a dotted path")
    add("--reference-key", metavar="NAME", help="repeat it for alternatives", **_REPEATED)
    add("--input-key", metavar="NAME", help="the column of questions")
    add("--encoding", help="such as gb18030 (default: detected)")


def _add_writing(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, help="default: by --out's suffix, or table")
    parser.add_argument("--out", type=Path, metavar="PATH", help="write here, not to the terminal")
