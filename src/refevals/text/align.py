"""Edit distances, longest common subsequences and differences."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cpdist

from refevals.text.scripts import ALPHANUMERIC, STANDS_ALONE

Symbols = Sequence[Hashable]

_LONG = 2_000
_DISPLAY_UNIT = regex.compile(rf"[{ALPHANUMERIC}--{STANDS_ALONE}]+|\s+|\X", regex.V1)


def number_tokens(texts: Iterable[Sequence[str]]) -> list[list[int]]:
    """Equal numbers for equal tokens. rapidfuzz would compare hashes, which can collide."""
    numbers: dict[str, int] = {}
    unused = count()
    return [list(map(numbers.setdefault, tokens, unused)) for tokens in texts]


def edit_distance(first: Symbols, second: Symbols) -> int:
    return _compare(Levenshtein.distance, first, second)


def lcs_length(first: Symbols, second: Symbols) -> int:
    return _compare(LCSseq.similarity, first, second)


def edit_distances(firsts: Sequence[Symbols], seconds: Sequence[Symbols]) -> NDArray[np.int64]:
    return np.asarray(cpdist(firsts, seconds, scorer=Levenshtein.distance, workers=-1), np.int64)


def _compare(scorer: Callable[..., Any], first: Symbols, second: Symbols) -> int:
    if len(first) < _LONG or len(second) < _LONG:
        return int(scorer(first, second))
    # Only the batch call releases the GIL, and so lets an event loop run meanwhile.
    return int(cpdist([first], [second], scorer=scorer)[0])


def differences(output: str, reference: str) -> list[tuple[str, str]]:
    """Both texts as aligned pieces, which are equal or else differ as a whole.

    Pieces are words, or characters in scripts without spaces.
    """
    ours, theirs = _DISPLAY_UNIT.findall(output), _DISPLAY_UNIT.findall(reference)
    pieces: list[tuple[str, str]] = []
    changing = False
    for step in LCSseq.opcodes(*number_tokens([ours, theirs])):
        left = "".join(ours[step.src_start : step.src_end])
        right = "".join(theirs[step.dest_start : step.dest_end])
        if changing and step.tag != "equal":
            pieces[-1] = pieces[-1][0] + left, pieces[-1][1] + right
        else:
            pieces.append((left, right))
        changing = step.tag != "equal"
    return pieces
