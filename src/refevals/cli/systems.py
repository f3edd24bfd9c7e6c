"""From the files on the command line to a report for each."""

import re
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from refevals._errors import InputError, require, warn
from refevals.cli import suites
from refevals.data.files.dataset import read_table
from refevals.data.files.file_options import FileOptions
from refevals.data.files.formats import naming
from refevals.data.files.join import join, read_side
from refevals.data.files.source import Source
from refevals.data.table import Table
from refevals.report.report import Report, contents
from refevals.suite.suite import MetricSuite, members_of

# The key "format": "refevals-report", but not the same words inside one of a row's texts.
_REPORT_MARK = re.compile(rb'(?<!\\)"format"\s*:\s*"refevals-report"')
_OBJECT_START = re.compile(rb"(\xef\xbb\xbf)?\s*\{")  # After a byte order mark, if there is one.


class Systems:
    """Making one reads and checks every file. Nothing is scored before `reports`."""

    def __init__(self, paths: Sequence[Path], arguments: Namespace) -> None:
        self._paths, self._arguments = paths, arguments
        self._options = _file_options(arguments)
        self._metrics = ",".join(arguments.metrics)
        self._references = [
            read_side(Source(path, arguments.encoding), self._options, "reference")
            for path in arguments.references
        ]
        self._sources = [self._open(Source(path, arguments.encoding)) for path in paths]
        self._names = self._choose_names()
        self._sources = list(map(self._narrowed, self._sources))
        self._suite = self._choose_suite()

    @property
    def metric_names(self) -> list[str]:
        saved = [name for each in self._sources if isinstance(each, Report) for name in each.scores]
        return list(dict.fromkeys([*saved, *members_of(self._suite)]))

    @property
    def tables(self) -> list[Table]:
        return [contents(each)[0] if isinstance(each, Report) else each for each in self._sources]

    def reports(self) -> dict[str, Report]:
        """By the name of each system."""
        return dict(zip(self._names, map(self._report, self._paths, self._sources), strict=True))

    def _open(self, source: Source) -> Table | Report:
        if _is_saved_report(source):
            return Report.load(source.path)
        if self._references:
            return join(read_side(source, self._options, "output"), self._references, self._options)
        require(not self._options.kaldi, "--kaldi reads separate files, so it needs --references.")
        return read_table(source, self._options)

    def _narrowed(self, source: Table | Report) -> Table | Report:
        if isinstance(source, Report) and self._metrics:
            return suites.narrowed(source, self._metrics)
        return source

    def _choose_suite(self) -> MetricSuite:
        """Data that is set against a saved report is scored as that report was."""
        arguments = self._arguments
        saved = [source for source in self._sources if isinstance(source, Report)]
        shared = {"read": arguments.read, "output_pattern": arguments.output_pattern}
        given = [name for name, value in {"option": arguments.option, **shared}.items() if value]
        suite = MetricSuite(judge_timeout=arguments.judge_timeout, max_wait=arguments.max_wait)
        if len(saved) == len(self._sources):
            if given or arguments.references:
                flag = [*given, "references"][0].replace("_", "-")
                raise InputError(f"--{flag} cannot change a saved report. Give the data file.")
        elif saved and not given:
            suites.add_those_of(suite, saved[0])
        else:
            metrics = self._metrics or arguments.default_metrics
            suites.add_named(suite, metrics, arguments.option, shared)
        return suite

    def _choose_names(self) -> list[str]:
        """The shortest names that tell the systems apart."""
        paths = self._paths
        if self._arguments.names:
            names = [name.strip() for name in self._arguments.names.split(",")]
            require(
                all(names) and len(set(names)) == len(names) == len(paths),
                f"--names needs {len(paths)} different names, with commas between them.",
            )
            return names
        stems = [Path(path.name.removesuffix(".gz")).stem for path in paths]
        own = [
            getattr(each, "name", None) or stem
            for each, stem in zip(self._sources, stems, strict=True)
        ]
        numbered = [f"{path} ({number})" for number, path in enumerate(paths, 1)]
        choices = own, stems, [path.name for path in paths], list(map(str, paths)), numbered
        return next(names for names in choices if len(set(names)) == len(paths))

    def _report(self, path: Path, source: Table | Report) -> Report:
        if isinstance(source, Report):
            return source
        checkpoint = self._arguments.checkpoint
        try:
            report = self._suite.evaluate(source, None, checkpoint=checkpoint)
        except KeyboardInterrupt:
            raise KeyboardInterrupt(
                f"Run the same command again to go on from {checkpoint}."
                if checkpoint
                else "With --checkpoint PATH, a run keeps its models' and judges' results."
            ) from None
        errors = [min(each.errors.items()) for each in contents(report)[1].values() if each.errors]
        if errors and source.places:
            row, message = min(errors)
            warn(f"{path}: {source.places[row]}: {message}")
        return report


def _is_saved_report(source: Source) -> bool:
    with naming(source):
        data = b"" if source.path.is_dir() else source.data
    # The plain search is many times as quick as the pattern, and rules out nearly all data.
    could_be = _OBJECT_START.match(data) and b'"refevals-report"' in data
    return bool(could_be and _REPORT_MARK.search(data))


def _file_options(arguments: Namespace) -> FileOptions:
    attribute_keys = arguments.by, arguments.label_key, arguments.group_key
    return FileOptions(
        output_key=arguments.output_key,
        reference_keys=tuple(arguments.reference_key),
        input_key=arguments.input_key,
        choices_key=arguments.choices_key,
        id_key=arguments.id_key,
        label_key=arguments.label_key,
        attribute_keys=tuple(filter(None, attribute_keys)),
        sheet=arguments.sheet,
        tsv=arguments.tsv,
        reference_separator=arguments.split_references,
        plain_cells=arguments.plain_cells,
        kaldi=arguments.kaldi,
    )
