"""Edit distances, longest common subsequences and differences."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count, groupby
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cpdist

from refevals.text.scripts import ALPHANUMERIC, STANDS_ALONE

Symbols = Sequence[Hashable]

_LONG = 2_000
# Words, or else single characters: "it's 仓库" has the units it, ', s, 仓 and 库.
_DISPLAY_UNIT = regex.compile(rf"([{ALPHANUMERIC}--{STANDS_ALONE}]+|(?!\s)\X)", regex.V1)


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
    """Both texts as aligned pieces, which are equal and differ in turn.

    They are aligned by words, or by characters in scripts without spaces. Memory grows with the
    product of the lengths.
    """
    runs = groupby(filter(any, _steps(output, reference)), lambda step: step[0] == step[1])
    sides = (zip(*run, strict=True) for _, run in runs)
    return [("".join(ours), "".join(theirs)) for ours, theirs in sides]


def _steps(output: str, reference: str) -> Iterator[tuple[str, str]]:
    """Spaces do not steer the alignment: there are so many that they would outvote the words."""
    # Odd positions hold the units, and even ones the whitespace around them.
    ours, theirs = _DISPLAY_UNIT.split(output), _DISPLAY_UNIT.split(reference)
    left = right = 0
    for block in LCSseq.opcodes(*number_tokens([ours[1::2], theirs[1::2]])).as_matching_blocks():
        gap, other = "".join(ours[left : 2 * block.a + 1]), "".join(theirs[right : 2 * block.b + 1])
        lead = " " * (gap[:1] == other[:1] == " ")
        gap, other = gap.removeprefix(lead), other.removeprefix(lead)
        trail = " " * (gap[-1:] == other[-1:] == " ")
        yield from (
            (lead, lead),
            (gap.removesuffix(trail), other.removesuffix(trail)),
            (trail, trail),
        )
        left, right = 2 * (block.a + block.size), 2 * (block.b + block.size)
        yield from zip(ours[2 * block.a + 1 : left], theirs[2 * block.b + 1 : right], strict=True)
