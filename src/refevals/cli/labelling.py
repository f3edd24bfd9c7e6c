"""People's labels on the command line: the sheet that they fill in, and a report with them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from refevals._errors import InputError, require
from refevals.data.files.file_options import FileOptions
from refevals.data.files.formats import read_records
from refevals.data.files.source import Source
from refevals.report import files
from refevals.report.label_file import LabelFile
from refevals.report.report import Report, contents, members_behind
from refevals.report.views import tabular, workbook
from refevals.report.views.accuracy import with_accuracy
from refevals.report.views.view import View

_ATTRIBUTE = "people_label"


class LabelledReport(Report):
    """It shows people's accuracy in every view, and has their labels as an attribute."""

    def __init__(self, report: Report, sheet: LabelFile) -> None:
        table, columns = contents(report)
        labels = sheet.labels_for(table)
        labelled = replace(table, attributes=table.attributes | {_ATTRIBUTE: labels})
        super().__init__(labelled, columns, members_behind(report))
        self._name = report._name  # noqa: SLF001
        self.people = report.accuracy(labels, sheet.metric_in(columns))

    @property
    def finding(self) -> str:
        """For the formats that have no place for a sentence."""
        view = with_accuracy(View(title="", sections=[]), self.people)
        return " ".join([view.verdict, *view.reasons])

    def _view(self) -> View:
        return with_accuracy(super()._view(), self.people)

    def _document(self) -> dict[str, Any]:
        document = super()._document()
        rows = document.pop("rows")
        return document | {"accuracy": self.people.to_dict(), "rows": rows}


def require_free(path: Path) -> None:
    """Labels take hours, so only a sheet that nobody has filled in is written over."""
    require(
        path.suffix.lower() in (".xlsx", ".csv"),
        f"The sheet to label is a workbook or a CSV. End the name {path} in .xlsx or .csv.",
    )
    files.require_writable(path)
    require(
        not path.expanduser().is_file() or _is_unfilled(path.expanduser()),
        f"{path} exists, and may hold labels. Give another --out. To go on from its labels, "
        f"add --labels {path}.",
    )


def _is_unfilled(path: Path) -> bool:
    try:
        records = read_records(Source(path, None), FileOptions())
    except InputError:
        return False
    return records.header[-2:] == ["correct", "draw"] and all(
        cell in (None, "") for cell in records.column("correct")
    )


def write_sheet(path: Path, sheet: dict[str, list[Any]]) -> None:
    if path.suffix.lower() == ".xlsx":
        files.write_bytes(path, [workbook.to_xlsx(sheet)])
    else:
        files.write(path, [tabular.to_csv(sheet)], files.CSV_ENCODING)
