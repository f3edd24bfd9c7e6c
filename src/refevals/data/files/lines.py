"""Text files with a row on each line."""

from typing import Any, NamedTuple

from refevals._errors import require
from refevals.data.files.source import Source


class Lines(NamedTuple):
    places: list[str]
    ids: list[str] | None
    texts: list[Any]


def read_lines(source: Source) -> Lines:
    """A blank line is a row too, whose text is empty."""
    # str.splitlines would also split at separators that can stand within a sentence.
    text = source.text
    text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    texts = text.removesuffix("\n").split("\n")
    return Lines([f"Line {number}" for number in range(1, len(texts) + 1)], None, texts)


def read_kaldi(source: Source) -> Lines:
    """Each line is an id, white space and a text, as in "utt1 hello world"."""
    places, ids, texts = [], [], []
    lines = read_lines(source)
    for place, line in zip(lines.places, lines.texts, strict=True):
        if words := line.strip().split(maxsplit=1):
            places.append(place)
            ids.append(words[0])
            texts.append("".join(words[1:]))
    require(texts, "It is empty.")
    return Lines(places, ids, texts)
