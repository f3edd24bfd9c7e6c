"""The union of longest common subsequences that ROUGE-Lsum counts.

Comparing every sentence with every other takes minutes on long texts. Here the whole reference
is one integer with a bit for each token and a guard bit before each sentence, so one pass over
an output sentence aligns it with all reference sentences. Ties break as in rouge-score.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain

from refevals.text.ngrams import shared

_MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_BLOCK = 1024  # Columns held at once; the rest are recomputed from a checkpoint.
_MASK_CACHE_BYTES = 2**26


def union_lcs_hits(output: Sequence[Sequence[str]], reference: Sequence[Sequence[str]]) -> int:
    """How many reference tokens lie on an LCS with some output sentence, clipped by count."""
    bits = _ReferenceBits(reference)
    union = 0
    for sentence in set(map(tuple, output)):
        union |= bits.on_lcs_with(sentence)
    return shared(Counter(bits.tokens_in(union)), Counter(chain.from_iterable(output)))


class _ReferenceBits:
    """Carries run upwards, so walking back through the reference uses mirrored integers."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self.slots = [slot for sentence in sentences for slot in (None, *sentence)]
        self.size = len(self.slots) // 8 + 1
        self.positions: dict[str | None, list[int]] = defaultdict(list)
        for position, token in enumerate(self.slots):
            self.positions[token].append(position)
        self.masks = lru_cache(_MASK_CACHE_BYTES // (2 * self.size))(self._masks)
        self.tokens = ((1 << len(self.slots)) - 1) ^ self.masks(None)[0]
        ends = [end - 1 for end in accumulate(len(sentence) + 1 for sentence in sentences)]
        self.mirrored_ends = self._mirror(self._bits(ends))

    def on_lcs_with(self, sentence: Sequence[str]) -> int:
        """The mirrored bits of each reference sentence's LCS with this sentence."""
        blocks = [sentence[start : start + _BLOCK] for start in range(0, len(sentence), _BLOCK)]
        checkpoints = [self.tokens]
        for block in blocks[:-1]:
            checkpoints.append(self._columns(checkpoints[-1], block)[-1])

        cursors, found = self.mirrored_ends, 0
        for block, checkpoint in reversed(list(zip(blocks, checkpoints, strict=False))):
            for token, flat in zip(
                block[::-1], self._columns(checkpoint, block)[::-1], strict=True
            ):
                matches = self.masks(token)[1]
                # Each cursor slides to a match, to where the LCS would shrink, or to its guard.
                slides = self._mirror(flat)
                slides ^= slides & matches
                cursors = ((slides + cursors) | slides) ^ slides
                if taken := cursors & matches:
                    found |= taken
                    cursors += taken
        return found

    def tokens_in(self, mirrored: int) -> Iterable[str | None]:
        flags = f"{mirrored:0{8 * self.size}b}"
        return (token for token, flag in zip(self.slots, flags, strict=False) if flag == "1")

    def _columns(self, flat: int, block: Sequence[str]) -> list[int]:
        """After each token, the reference positions that add nothing to the LCS."""
        columns = []
        for token in block:
            if matches := flat & self.masks(token)[0]:
                flat = ((flat + matches) | (flat ^ matches)) & self.tokens
            columns.append(flat)
        return columns

    def _masks(self, token: str | None) -> tuple[int, int]:
        positions = self.positions.get(token, [])
        last = 8 * self.size - 1
        return self._bits(positions), self._bits([last - position for position in positions])

    def _bits(self, positions: list[int]) -> int:
        if len(positions) < 8:
            return sum(1 << position for position in positions)
        flags = bytearray(self.size)
        for position in positions:
            flags[position >> 3] |= 1 << (position & 7)
        return int.from_bytes(flags, "little")

    def _mirror(self, bits: int) -> int:
        return int.from_bytes(bits.to_bytes(self.size, "little").translate(_MIRRORED_BYTES), "big")
