"""The views that reports and comparisons share."""

from typing import TYPE_CHECKING, Any

from refevals.report import files
from refevals.report.views import tabular
from refevals.report.views.view import View

if TYPE_CHECKING:
    from pandas import DataFrame


class Viewable:
    """rich and jinja2 are imported on first use, to keep `import refevals` quick."""

    def _view(self) -> View:
        raise NotImplementedError

    def _flat_columns(self) -> dict[str, Any]:
        raise NotImplementedError

    def _index(self) -> Any:
        """The pandas index of the flat columns, if they have one."""
        return None

    def __str__(self) -> str:
        from refevals.report.views import terminal

        return terminal.render(self._view())

    def _repr_html_(self) -> str:
        from refevals.report.views import html

        return html.fragment(self._view())

    def to_html(self, path: files.PathLike | None = None) -> str:
        """One self-contained page, which is also written to `path` if that is given."""
        from refevals.report.views import html

        page = html.page(self._view())
        if path is not None:
            files.write(path, [page])
        return page

    def to_csv(self, path: files.PathLike | None = None) -> str:
        """The table of `to_pandas` as CSV, which is also written to `path` if that is given."""
        text = tabular.to_csv(self._flat_columns())
        if path is not None:
            files.write(path, [text], files.CSV_ENCODING)
        return text

    def to_pandas(self) -> "DataFrame":
        """A report's rows, or a comparison's metrics, as a data frame."""
        return tabular.to_pandas(self._flat_columns(), self._index())


def flat_columns_of(result: Viewable) -> dict[str, Any]:
    """For the package's own use. As a method, it would be public."""
    return result._flat_columns()  # noqa: SLF001


def columns_of_records(records: list[dict[str, Any]]) -> dict[str, Any]:
    return {key: [record[key] for record in records] for key in (records[0] if records else ())}
