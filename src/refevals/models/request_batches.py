"""Which requests to make for some texts, and how their replies add up. It makes none itself."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from refevals._errors import ModelError
from refevals.models.provider import Vector
from refevals.models.vector_file import Embedding
from refevals.running.trouble import Kind, diagnose

# A server that refuses so short a text is objecting to something else.
_SHORTEST_TO_HALVE = 64
# The end of a sentence, as in ". " or "。"; and then any gap between words, as in " " or "，".
_BREAKS = re.compile(r"[.!?]\s|[。！？\n]"), re.compile(r"[\s，、；]")
# A refusal of a request's size and not of its count, as in "max 300000 tokens per request".
_ABOUT_SIZE = re.compile("token|byte|payload|entity", re.IGNORECASE)
# The most texts in a request, as servers name it.
_NAMED_COUNT = re.compile(
    r"""
    batch\ size\D{0,60}?(\d+)(?![\d ]*>)     # batch size 512 > maximum allowed batch size 32
    | (\d+)\ \w+\ can\ be\ in\ one\ batch    # at most 100 requests can be in one batch
    | 超过(\d+)条                              # input数组最大不得超过64条
    """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass
class Limits:
    """The most that one request may hold. They shrink as the server shows its own."""

    texts: int
    # No token is shorter than a byte, so this stays within OpenAI's 300,000 tokens a request.
    size: int = 300_000

    def room_for(self, texts: Sequence[str]) -> int:
        """How many of these, from the first on, fit in one request. One always does."""
        sizes = np.cumsum([len(text.encode()) for text in texts[: self.texts]])
        return max(int((sizes <= self.size).sum()), 1)

    def learn_from_words(self, refusal: str, refused: int) -> bool:
        """Whether the refusal of so many texts named a lower limit."""
        named = [int("".join(groups)) for groups in _NAMED_COUNT.findall(refusal)]
        if _ABOUT_SIZE.search(refusal) or not (named and 0 < named[-1] < refused):
            return False
        self.texts = min(self.texts, named[-1])
        return True

    def learn_from_halves(self, refusal: str, halves: Sequence[list[str]]) -> None:
        """The server refused these two together and took each alone, so no text was too long."""
        if _ABOUT_SIZE.search(refusal):
            self.size = min(self.size, max(len("".join(half).encode()) for half in halves))
        else:
            self.texts = min(self.texts, max(map(len, halves)))


@dataclass(eq=False)
class _Split:
    refusal: str
    accepted: list[list[str]]


@dataclass
class Request:
    texts: list[str]
    split: _Split | None = None
    """If it is one half of a request that was too large."""


def halve(text: str) -> list[str]:
    """Cut near the middle: between sentences if possible, or else between words."""
    middle, reach = len(text) // 2, len(text) // 8
    for pattern in _BREAKS:
        if ends := [
            match.end() for match in pattern.finditer(text, middle - reach, middle + reach)
        ]:
            middle = min(ends, key=lambda end: abs(end - len(text) // 2))
            break
    return [half for half in (text[:middle], text[middle:]) if half.strip()]


class Plan:
    def __init__(
        self, texts: list[str], fits: Callable[[str], bool], limits: Limits, is_one_row: bool
    ) -> None:
        """With `is_one_row`, it is of no use to find out which text the server cannot take."""
        self._limits, self._is_one_row = limits, is_one_row
        self._halves: dict[str, list[str]] = {}
        self._outcomes: dict[str, Vector | ModelError] = {}
        self._waiting = set(texts)
        self._owners: defaultdict[str, set[str]] = defaultdict(set)
        """The texts that each piece belongs to."""
        self._touched: set[str] = set()
        for text in texts:
            for piece in self._fit(text, fits):
                self._owners[piece].add(text)
        self._requests = [Request(list(self._owners))] if self._owners else []

    def next_request(self) -> Request | None:
        """Cut only now, to the limits as they are known by now."""
        while self._requests:
            request = self._requests.pop()
            if (room := self._limits.room_for(request.texts)) < len(request.texts):
                self._requests.append(Request(request.texts[room:]))
                request = Request(request.texts[:room])
            # A long text is lost with its first failed piece, so its others are not sent.
            if any(self._owners[piece] & self._waiting for piece in request.texts):
                return request
        return None

    def accept(self, request: Request, vectors: Sequence[Vector | ModelError]) -> None:
        self._settle(request, vectors)
        if split := request.split:
            split.accepted.append(request.texts)
            if len(split.accepted) == 2:
                self._limits.learn_from_halves(split.refusal, split.accepted)

    def reject(self, request: Request, error: ModelError) -> None:
        texts, middle = request.texts, len(request.texts) // 2
        kind = diagnose(error).kind
        if kind is Kind.TOO_LARGE and self._limits.learn_from_words(str(error), len(texts)):
            self._requests.append(Request(texts))
        elif kind is Kind.TOO_LARGE and middle:
            # Longest first, so that texts that are too long end up together.
            texts, split = sorted(texts, key=len, reverse=True), _Split(str(error), [])
            self._requests += Request(texts[:middle], split), Request(texts[middle:], split)
        elif kind is Kind.TOO_LARGE and len(texts[0]) >= _SHORTEST_TO_HALVE:
            self._halves[texts[0]] = halve(texts[0])
            for half in self._halves[texts[0]]:
                self._owners[half] |= self._owners[texts[0]]
                self._requests.append(Request([half]))
        elif kind is Kind.OTHER and middle and not self._is_one_row:  # One text may be at fault.
            self._requests += Request(texts[middle:]), Request(texts[:middle])
        else:
            self._settle(request, [error] * len(texts))

    def take_finished(self) -> dict[str, Embedding | ModelError]:
        """The texts that have been settled since the last call."""
        touched, self._touched = self._touched & self._waiting, set()
        finished = {text: outcome for text in touched if (outcome := self._pool(text))}
        self._waiting.difference_update(finished)
        return finished

    def _settle(self, request: Request, outcomes: Sequence[Vector | ModelError]) -> None:
        for piece, outcome in zip(request.texts, outcomes, strict=True):
            self._outcomes[piece] = outcome
            self._touched |= self._owners[piece]

    def _fit(self, text: str, fits: Callable[[str], bool]) -> Iterator[str]:
        if len(text) < 2 or fits(text):
            yield text
            return
        self._halves[text] = halve(text)
        for half in self._halves[text]:
            yield from self._fit(half, fits)

    def _pieces(self, text: str) -> Iterator[str]:
        if text not in self._halves:
            yield text
        for half in self._halves.get(text, []):
            yield from self._pieces(half)

    def _pool(self, text: str) -> Embedding | ModelError | None:
        """The mean of the pieces' vectors, weighted by length and as long as they are."""
        pieces = list(self._pieces(text))
        outcomes = [self._outcomes.get(piece) for piece in pieces]
        vectors = [each for each in outcomes if isinstance(each, np.ndarray)]
        if len(vectors) < len(pieces):
            return next((each for each in outcomes if isinstance(each, ModelError)), None)
        if len(vectors) == 1:
            return Embedding(vectors[0], 1)
        weights = list(map(len, pieces))
        mean = np.average(vectors, axis=0, weights=weights)
        if not mean.any():
            return ModelError("The vectors of a long text's pieces cancel out. Check the model.")
        length = np.average(np.linalg.norm(vectors, axis=1), weights=weights)
        return Embedding(mean * (length / np.linalg.norm(mean)), len(pieces))
