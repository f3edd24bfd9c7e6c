"""Writing files whole or not at all, and reading our versioned JSON."""

import codecs
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from uuid import uuid4

import orjson

from refevals._errors import InputError, RefevalsError, require
from refevals.data.files.source import decompressed

PathLike = str | os.PathLike[str]
CSV_ENCODING = "utf-8-sig"  # Without the mark, Excel garbles Chinese.

# JSON may hold these raw, but a terminal would obey them and UTF-8 has no lone surrogates.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LINES_AT_ONCE = 200
_LONE_SURROGATE = re.compile("([\ud800-\udfff])")


def write(path: PathLike, pieces: Iterable[str], encoding: str = "utf-8") -> None:
    write_bytes(path, codecs.iterencode(pieces, encoding))


def write_bytes(path: PathLike, pieces: Iterable[bytes]) -> None:
    target = Path(path).expanduser()
    if target.exists() and not target.is_file():  # A pipe or a device must not be replaced.
        target.write_bytes(b"".join(pieces))
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.writelines(pieces)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def require_writable(path: PathLike) -> None:
    """Find out now whether `write` would fail, and leave nothing behind."""
    target = Path(path).expanduser()
    try:
        with suppress(FileNotFoundError):
            target.stat()  # From Python 3.14, the questions below hide every error.
        require(not target.is_dir(), f"{path} is a folder. Give the name of a file.")
        if target.is_file() or not target.exists():
            nearest = next(folder for folder in target.resolve().parents if folder.exists())
            TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Give another path."
        ) from None


def json_pieces(document: Mapping[str, Any]) -> Iterator[str]:
    """Indented JSON, except that each item of a list or an iterator takes one line."""
    for position, (key, value) in enumerate(document.items()):
        yield f"{',' if position else '{'}\n  {_escaped(_json(key))}: "
        if isinstance(value, list | Iterator):
            yield "["
            lines, before = map(_json, value), "\n    "
            while block := ",\n    ".join(islice(lines, _LINES_AT_ONCE)):
                yield before + _escaped(block)
                before = ",\n    "
            yield "\n  ]"
        else:
            yield _escaped(_json(value, orjson.OPT_INDENT_2)).replace("\n", "\n  ")
    yield "\n}\n"


def _json(value: Any, layout: int = 0) -> str:
    try:
        return orjson.dumps(value, option=layout | orjson.OPT_SERIALIZE_NUMPY).decode()
    except TypeError:  # A row may hold what JSON allows and orjson refuses.
        if isinstance(value, dict):
            return "{" + ",".join(f"{_json(str(k))}:{_json(v)}" for k, v in value.items()) + "}"
        if isinstance(value, list | tuple):
            return f"[{','.join(map(_json, value))}]"
        if isinstance(value, int):  # Past 64 bits.
            return str(value)
        if isinstance(value, str):  # With lone surrogates, which `_escaped` will write.
            pieces = enumerate(_LONE_SURROGATE.split(value))
            return '"' + "".join(each if at % 2 else _json(each)[1:-1] for at, each in pieces) + '"'
        raise


def _escaped(text: str) -> str:
    if text.isascii() and "\x7f" not in text:  # Far quicker than the search.
        return text
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


@contextmanager
def reading(path: PathLike, kind: str, newest_version: int) -> Iterator[dict[str, Any]]:
    """Give the document, and report what the block finds amiss in it as damage."""
    try:
        document = json.loads(decompressed(Path(path).expanduser().read_bytes()))
        require(
            isinstance(document, dict) and document.get("format") == f"refevals-{kind}",
            f"{path} is not a refevals {kind}. Pass a file that was written by its save().",
        )
        require(
            document["format_version"] <= newest_version,
            f"{path} has format version {document['format_version']}, and this refevals reads up "
            f"to {newest_version}. Upgrade refevals.",
        )
        yield document
    except RefevalsError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged or is not a refevals {kind} ({type(error).__name__}: {error}). "
            "Save it again."
        ) from None
