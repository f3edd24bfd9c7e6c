"""Parquet, and the Arrow files in which Hugging Face's `save_to_disk` stores a dataset."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from refevals._errors import InputError, RefevalsError, describe, require
from refevals.data.files.records import Records
from refevals.data.files.source import Source, require_within_limit

_BYTES_PER_VALUE = 8  # A run of equal values takes no room in the file, but it does in our rows.
_MEASURED_ROWS = 1024


def read_parquet(source: Source) -> Records:
    with _using_pyarrow("Parquet") as pyarrow:
        data = pyarrow.py_buffer(source.data)
        file = pyarrow.parquet.ParquetFile(data)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
        require_within_limit(sum(chunk.total_uncompressed_size for chunk in chunks))
        require_within_limit(sum(chunk.num_values for chunk in chunks) * _BYTES_PER_VALUE)
        # Parquet stores a repeated text once. Read as dictionaries, it is measured but not copied.
        paths = list({chunk.path_in_schema for chunk in chunks})
        compact = pyarrow.parquet.ParquetFile(data, read_dictionary=paths)
        size = 0
        for batch in compact.iter_batches(_MEASURED_ROWS):
            size += sum(map(_expanded_size, batch.columns))
            require_within_limit(size)
        return _records(file.read())


def read_arrow(sources: list[Source]) -> Records:
    with _using_pyarrow("a Hugging Face dataset") as pyarrow:
        batches, size = [], 0
        for source in sources:
            reader = pyarrow.ipc.open_stream(source.data)
            for batch in reader:
                size += sum(map(_expanded_size, batch.columns))
                require_within_limit(size)
                batches.append(batch)
        return _records(pyarrow.Table.from_batches(batches, reader.schema))


def shards_of(folder: Path) -> list[Source]:
    """The files of a saved dataset, in the order of their rows."""
    if (folder / "dataset_dict.json").is_file():
        splits = sorted(state.parent for state in folder.glob("*/state.json"))
        require(
            len(splits) == 1, f"It has several splits. Give one: {', '.join(map(str, splits))}."
        )
        [folder] = splits
    require(
        (folder / "state.json").is_file(),
        "It is a folder, but not a dataset that Hugging Face's save_to_disk wrote. Give a file.",
    )
    try:
        state = json.loads((folder / "state.json").read_bytes())
        shards = [folder / Path(shard["filename"]).name for shard in state["_data_files"]]
    except (ValueError, LookupError, TypeError):
        raise InputError("Its state.json lists no data files. Save the dataset again.") from None
    require(shards, "It has no rows.")
    require_within_limit(sum(shard.stat().st_size for shard in shards), "is")
    return list(map(Source, shards))


@contextmanager
def _using_pyarrow(kind: str) -> Iterator[Any]:
    try:
        import pyarrow
        import pyarrow.compute
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            f'Reading {kind} needs the "parquet" extra. Run: pip install pyarrow'
        ) from None
    try:
        yield pyarrow
    except RefevalsError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise InputError(
            f"It cannot be read as {kind} ({describe(error):.200}). Save it again."
        ) from None


def _expanded_size(array: Any) -> int:
    """The bytes that an array's values take once each repeated text has a copy of its own."""
    from pyarrow import compute, types

    if types.is_struct(array.type):
        return sum(map(_expanded_size, array.flatten()))
    if types.is_nested(array.type) and hasattr(array, "values"):
        return _expanded_size(array.flatten() if not types.is_map(array.type) else array.values)
    if types.is_dictionary(array.type) and not types.is_primitive(array.type.value_type):
        return compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    return int(max(array.nbytes, len(array) * _BYTES_PER_VALUE))


def _records(table: Any) -> Records:
    from pyarrow import types

    # Images and recordings are structures that hold bytes, which no metric reads.
    kept = [
        at
        for at, kind in enumerate(table.schema.types)
        if not (types.is_nested(kind) and ": binary" in str(kind))
    ]
    table = table.select(kept)
    rows: list[Any] = list(zip(*map(_values, table.columns), strict=True))
    places = [f"Row {number}" for number in range(1, len(rows) + 1)]
    return Records(table.column_names, rows, places, class_names=_class_names(table.schema))


def _values(column: Any) -> list[Any]:
    from pyarrow import types

    if types.is_float32(column.type):  # By way of text, 0.1 does not become 0.10000000149.
        column = column.cast("string").cast("float64")
    values: list[Any] = column.to_pylist(maps_as_pydicts="lossy")
    return values


def _class_names(schema: Any) -> dict[str, dict[int, str]]:
    """Hugging Face stores a ClassLabel as a number, and keeps the names in the file's schema."""
    stored = json.loads((schema.metadata or {}).get(b"huggingface", b"{}"))
    return {
        name: dict(enumerate(feature["names"]))
        for name, feature in stored.get("info", {}).get("features", {}).items()
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
    }
