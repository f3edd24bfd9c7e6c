"""A text as sentences, in which those that bear on a fact can be found quickly."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from heapq import nlargest

from refevals.kinds.facts.clauses import clauses_of
from refevals.kinds.facts.statements import Statement, keys_of, sentences_of, stems_of
from refevals.kinds.phrase.wording import Wording
from refevals.reading.clean import Span
from refevals.reading.lexicon import Lexicon

_CLOSEST = 3
# These two bound the work for each fact, however long the text is.
_PLACES_OF_A_WORD, _SHORTLIST = 30, 12
_WORTH_WHEN_FOUND_AGAIN = 0.3


class Sentence:
    """Its clauses and quantities are read only when they are asked for."""

    def __init__(self, text: str, span: Span, lexicon: Lexicon, numbers: Lexicon) -> None:
        self._text, self.span, self._numbers = text, span, numbers
        self.wording = Wording(text[slice(*span)], lexicon)
        self.keys = keys_of(stems_of(self.wording))

    @cached_property
    def statements(self) -> list[Statement]:
        """A question has none."""
        start, wording = self.span[0], self.wording
        if wording.text.rstrip("\"'”)").endswith("?"):
            return []
        spans = ((start + first, start + last) for first, last in clauses_of(wording))
        return [Statement(self._text, span, wording, self._numbers) for span in spans]

    @cached_property
    def whole(self) -> Statement:
        return Statement(self._text, self.span, self.wording, self._numbers)


class Passage:
    """`numbers` has the language in which its quantities are written."""

    def __init__(
        self, text: str, lexicon: Lexicon, numbers: Lexicon, spans: Iterable[Span] | None = None
    ) -> None:
        self.text = text
        spans = sentences_of(text, lexicon) if spans is None else spans
        self.sentences = [Sentence(text, span, lexicon, numbers) for span in spans]
        self.places: dict[str, list[int]] = {}
        """For each word, the sentences that have it."""
        for at, sentence in enumerate(self.sentences):
            for key in sentence.keys:
                self.places.setdefault(key, []).append(at)

    @cached_property
    def statements(self) -> list[Statement]:
        return self.statements_in(range(len(self.sentences)))

    def statements_in(self, sentences: Iterable[int]) -> list[Statement]:
        return [each for at in sentences for each in self.sentences[at].statements]

    def opening_of(self, at: int) -> Statement | None:
        """The first statement of this sentence, if there is one."""
        statements = self.sentences[at].statements if at < len(self.sentences) else []
        return statements[0] if statements else None

    def closest(self, weights: Mapping[str, float]) -> list[int]:
        """The sentence with most of these words, and then those that add most to it."""
        left, chosen = dict(weights), list[int]()
        shared = {
            at: sorted(self.sentences[at].keys.intersection(weights))
            for at in self._shortlist(weights)
        }
        while shared and len(chosen) < _CLOSEST:
            worths = {at: sum(map(left.__getitem__, words)) for at, words in shared.items()}
            chosen.append(best := max(worths, key=worths.__getitem__))
            for word in shared.pop(best):
                left[word] = weights[word] * _WORTH_WHEN_FOUND_AGAIN
        return chosen

    def _shortlist(self, words: Iterable[str]) -> list[int]:
        if len(self.sentences) <= _SHORTLIST:
            return list(range(len(self.sentences)))
        rarity: dict[int, float] = defaultdict(float, dict.fromkeys(range(_CLOSEST), 0.0))
        for word in words:
            places = self.places.get(word, [])
            for at in places[:_PLACES_OF_A_WORD]:
                rarity[at] += 1 / len(places)
        return sorted(nlargest(_SHORTLIST, rarity, key=rarity.__getitem__))

    def like(self, statement: Statement) -> list[Statement]:
        """Its own statements that are closest to one of another text."""
        return self.statements_in(self.closest(dict.fromkeys(statement.search_words, 1.0)))
