"""Results go to standard output or a file. Everything else goes to standard error."""

import io
import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from refevals._errors import require, warn
from refevals.report import files
from refevals.report.gates.checks import Failure
from refevals.report.report import Report, document_of
from refevals.report.views import workbook
from refevals.report.views.exports import flat_columns_of
from refevals.report.views.view import printable

# The first of each is for a file whose suffix says nothing.
CALIBRATION_FORMATS = "json", "table", "html", "markdown"
FORMATS = "table", "json", "html", "markdown", "csv", "xlsx"
GATED_FORMATS = *FORMATS, "junit"

_BY_SUFFIX = {f".{name}": name for name in FORMATS[1:]}
_BY_SUFFIX |= {".htm": "html", ".md": "markdown", ".xml": "junit"}
# A table of text under one of these names would only mislead.
_NOT_WRITTEN = ".tsv", ".jsonl", ".ndjson", ".xls", ".ods", ".parquet", ".arrow", ".gz", ".pdf"


class _WarningHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(f"refevals: {printable(record.getMessage())}", file=sys.stderr)


@contextmanager
def showing_warnings() -> Iterator[None]:
    """Print all that `warn` is told, with the command's name before it."""
    logger, handler = logging.getLogger("refevals"), _WarningHandler()
    propagated, logger.propagate = logger.propagate, False  # A user's judge may set up logging.
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.propagate = propagated


def show(text: str, *, for_machines: bool = False) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        if for_machines:
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        else:
            sys.stdout.reconfigure(errors="replace")
    sys.stdout.write(text)
    sys.stdout.flush()


def show_failure(failure: Failure) -> None:
    print(f"refevals: {failure}", file=sys.stderr)


class Destination(NamedTuple):
    path: Path | None
    form: str

    @classmethod
    def checked(cls, path: Path | None, form: str | None, known: Sequence[str]) -> "Destination":
        """A long run must not find out at its end that it cannot write its result."""
        if path is None:
            require(form != "xlsx", "A workbook needs a file. Add --out results.xlsx.")
            return cls(None, form or "table")
        suffix = path.suffix.lower()
        chosen = form or _BY_SUFFIX.get(suffix, known[0])
        require(
            form or (chosen in known and suffix not in _NOT_WRITTEN),
            f"--out cannot write {suffix}. End the name in one of "
            f"{', '.join(end for end, name in _BY_SUFFIX.items() if name in known)}.",
        )
        require(
            suffix != ".xlsx" or chosen == "xlsx",
            f"Excel could not open {chosen} under the name {path}. Leave --format out.",
        )
        files.require_writable(path)
        return cls(path, chosen)

    def write(self, result: Any, by: str | None = None, notes: Iterable[str] = ()) -> None:
        """With `by`, it writes the slices. The forms that are read as text show the whole first."""
        if self.form in ("json", "csv", "xlsx", "junit"):  # The other forms have the notes in them.
            for note in notes:
                warn(note)
        if self.form == "junit":  # It holds the gates alone, which are judged next.
            return
        results = [result]
        if by is not None:
            is_prose = self.form in ("table", "markdown")
            results = [result, result.by(by)] if is_prose else [result.by(by)]
        if self.path and self.form == "xlsx":
            files.write_bytes(self.path, [workbook.to_xlsx(flat_columns_of(results[0]))])
        else:
            self.put("\n".join(_text(each, self.form) for each in results))

    def put(self, text: str) -> None:
        if self.path:
            files.write(self.path, [text], files.CSV_ENCODING if self.form == "csv" else "utf-8")
        else:
            show(text, for_machines=self.form != "table")


def _text(result: Any, form: str) -> str:
    if form == "json":
        # A report's rows are made one at a time, which takes far less memory than to_dict().
        document = document_of(result) if isinstance(result, Report) else result.to_dict()
        return "".join(files.json_pieces(document))
    return f"{result}\n" if form == "table" else str(getattr(result, f"to_{form}")())
