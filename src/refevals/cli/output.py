"""Results go to standard output or a file. Everything else goes to standard error."""

import io
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from refevals.report import files, storage
from refevals.report.compare import Comparison
from refevals.report.report import Report, contents
from refevals.report.views.view import printable

FORMATS = "table", "json", "csv", "html"


def warn(message: str) -> None:
    print(f"refevals: {printable(message)}", file=sys.stderr)


class _WarningHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


@contextmanager
def showing_warnings() -> Iterator[None]:
    """Print the library's warnings in the same way as the command's own."""
    logger, handler = logging.getLogger("refevals"), _WarningHandler()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def show(text: str, *, for_machines: bool = False) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        if for_machines:
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        else:
            sys.stdout.reconfigure(errors="replace")
    sys.stdout.write(text)
    sys.stdout.flush()


def emit(result: Report | Comparison, form: str | None, path: Path | None) -> None:
    suffix = path.suffix.lower()[1:] if path else ""
    form = form or (suffix if suffix in FORMATS else "table")
    if form == "json":
        document = (
            storage.dump(*contents(result)) if isinstance(result, Report) else result.to_dict()
        )
        text = "".join(files.json_pieces(document))
    elif form == "csv":
        text = result.to_csv()
    elif form == "html":
        text = result.to_html()
    else:
        text = f"{result}\n"
    if path:
        files.write(path, [text], files.CSV_ENCODING if form == "csv" else "utf-8")
    else:
        show(text, for_machines=form != "table")
