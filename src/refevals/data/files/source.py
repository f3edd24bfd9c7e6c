"""A user's file as bytes and as text, within the size limit."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from refevals._errors import InputError, require, warn

MAX_BYTES = 2**30

_GZIP_MARK = b"\x1f\x8b"
_BLOCK_BYTES = 2**20
# The first few characters that are not ASCII, with what follows them: "éjà vu" in "déjà vu".
_SAMPLE = re.compile(r"[^\x00-\x7f].{0,19}")


@dataclass
class Source:
    """It is read only once, so it can be a pipe."""

    path: Path
    encoding: str | None = None
    encoding_cure: str = "name the encoding, as in --encoding utf-8, utf-16-le or gb18030"

    @property
    def suffix(self) -> str:
        """As in ".csv", for both "a.CSV" and "a.csv.gz"."""
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def data(self) -> bytes:
        require_within_limit(self.path.stat().st_size, "is")
        kept = io.BytesIO()
        with self.path.open("rb") as stream:
            while kept.write(stream.read(_BLOCK_BYTES)):  # A pipe does not tell its size.
                require_within_limit(kept.tell(), "is")
        return decompressed(kept.getvalue())

    @cached_property
    def text(self) -> str:
        encoding = self.encoding or _detect(self.data)
        try:
            text = self.data.decode(encoding).removeprefix("\ufeff")
        except (UnicodeError, LookupError) as error:
            cure = "Check --encoding" if self.encoding else f"If it is text, {self.encoding_cure}"
            raise InputError(f"It cannot be read as {encoding}: {error}. {cure}.") from None
        require(
            self.encoding or "\0" not in text,
            "It holds NUL characters or bytes that are not text. If it is text, "
            f"{self.encoding_cure}.",
        )
        is_guess = not (self.encoding or encoding.lower().startswith("utf"))
        if is_guess and (sample := _SAMPLE.search(text)):
            warn(
                f"{self.path}: Read as {encoding}, which gives {sample[0]!r}. If that is wrong, "
                f"{self.encoding_cure}."
            )
        return text


def _detect(data: bytes) -> str:
    import chardet

    # Without the older encodings, such as those of DOS, the guess is better on short files.
    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
    )
    return found["encoding"] or "utf-8"


def decompressed(data: bytes) -> bytes:
    """What gzip data holds. Other data comes back as it is."""
    if not data.startswith(_GZIP_MARK):
        return data
    try:
        # Measure first and keep nothing, so that refusing a huge file takes no memory.
        with gzip.open(io.BytesIO(data)) as stream:
            while stream.read(_BLOCK_BYTES):
                require_within_limit(stream.tell())
            stream.seek(0)
            return stream.read()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"It is a damaged gzip file ({error}). Compress it again.") from None


def require_within_limit(size: int, verb: str = "expands to") -> None:
    require(
        size <= MAX_BYTES,
        f"It {verb} more than the limit of 1 GiB. Split it, or use suite.evaluate in Python.",
    )
