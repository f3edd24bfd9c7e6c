"""A file's text."""

import math
from pathlib import Path

from charset_normalizer import from_bytes

from refevals._errors import InputError, warn

MAX_BYTES = 2**30
# What spreadsheets and editors save. A guess among all encodings goes wrong on short files.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp1252"]


def read_text(path: Path, encoding: str | None) -> str:
    with path.open("rb") as stream:
        data = b"" if path.stat().st_size > MAX_BYTES else stream.read(MAX_BYTES + 1)
    if max(len(data), path.stat().st_size) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of 1 GiB. Split it, or use suite.evaluate.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"PAR1")):
        raise InputError(f"{path} is a workbook or an archive. Save it as CSV or JSON Lines.")
    if encoding is None:
        return _detect(path, data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{path} cannot be read as {encoding}: {error}. Check --encoding."
        ) from None


def _detect(path: Path, data: bytes) -> str:
    # However odd its text looks to the detector, a file that is valid UTF-8 is UTF-8.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    best = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if best is None or "\0" in str(best):
        raise InputError(
            f"{path} holds NUL characters or bytes that are not text. Name its encoding, as in "
            "--encoding utf-8 or --encoding utf-16-le."
        )
    if not best.encoding.startswith("utf"):
        warn(f"Read {path} as {best.encoding}. If that is wrong, pass --encoding.")
    return str(best).removeprefix("\ufeff")
