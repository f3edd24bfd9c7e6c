"""The ways in which every result can be shown and exported."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from refevals.report import files
from refevals.report.views import tabular
from refevals.report.views.view import Section, View

if TYPE_CHECKING:
    from pandas import DataFrame


_Tables = TypeVar("_Tables", bound="Sectioned")


class _Written(str):
    """A file's text. As the last value of a notebook's cell, it shows only where it went."""

    __slots__ = ("_path",)
    _path: str

    def __repr__(self) -> str:
        return f"<{len(self):,} characters, written to {self._path}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def _written(text: str, path: files.PathLike | None, encoding: str = "utf-8") -> str:
    if path is None:
        return text
    files.write(path, [text], encoding)
    written = _Written(text)
    written._path = str(path)  # noqa: SLF001
    return written


class Viewable:
    """A subclass writes `_view`. rich and jinja2 are imported on first use, being slow to load."""

    def _view(self) -> View:
        raise NotImplementedError

    def _page(self) -> View:
        """For a result whose page has more than its other views."""
        return self._view()

    def __str__(self) -> str:
        from refevals.report.views import terminal

        return terminal.render(self._view())

    def _repr_html_(self) -> str:
        from refevals.report.views import html

        return html.fragment(self._view())

    def to_html(self, path: files.PathLike | None = None) -> str:
        """One self-contained page, which is also written to `path` if that is given."""
        from refevals.report.views import html

        return _written(html.page(self._page()), path)

    def to_markdown(self, path: files.PathLike | None = None) -> str:
        """A summary that fits a pull request's comment. It is also written to `path`, if given."""
        from refevals.report.views import markdown

        return _written(markdown.render(self._view()), path)


class Sectioned(Viewable):
    """A few tables that belong to one metric, such as a confusion matrix. Reports include them."""

    _whole: Viewable | None = None
    """The report whose rows its page shows."""

    def _sections(self) -> list[Section]:
        raise NotImplementedError

    def _view(self) -> View:
        return View(title="", sections=self._sections())

    def _page(self) -> View:
        return replace(self._view(), listing=page_of(self._whole).listing if self._whole else None)


class Tabular(Viewable):
    """A result that is also one flat table. A subclass writes `_flat_columns`."""

    def _flat_columns(self) -> dict[str, Any]:
        raise NotImplementedError

    def _index(self) -> Any:
        """The pandas index of the flat columns, if they have one."""
        return None

    def to_csv(self, path: files.PathLike | None = None) -> str:
        """The table of `to_pandas` as CSV, which is also written to `path` if that is given."""
        return _written(tabular.to_csv(self._flat_columns()), path, files.CSV_ENCODING)

    def to_pandas(self) -> "DataFrame":
        """A report's rows, or the figures of a comparison, a ranking or slices, as a data frame."""
        return tabular.to_pandas(self._flat_columns(), self._index())


def page_of(result: Viewable) -> View:
    """For the package's own use. As a method, it would be public."""
    return result._page()  # noqa: SLF001


def with_rows(tables: _Tables, report: Viewable) -> _Tables:
    """Their page then has the report's rows, to which their lines lead."""
    tables._whole = report  # noqa: SLF001
    return tables


def sections_of(result: Sectioned) -> list[Section]:
    """For the package's own use. As a method, it would be public."""
    return result._sections()  # noqa: SLF001


def flat_columns_of(result: Tabular) -> dict[str, Any]:
    """For the package's own use. As a method, it would be public."""
    return result._flat_columns()  # noqa: SLF001


def columns_of_records(records: list[dict[str, Any]]) -> dict[str, Any]:
    return {key: [record[key] for record in records] for key in (records[0] if records else ())}
