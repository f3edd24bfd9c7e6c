"""Which of one text's statements another text states, leaves out or contradicts, by words alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from refevals.kinds.facts.conflict import Conflict, conflict, missing_values
from refevals.kinds.facts.statements import Statement, clauses_of, sentences_of, states_nothing
from refevals.kinds.phrase.terms import is_character
from refevals.reading import frames
from refevals.reading.clean import Span
from refevals.reading.lexicon import Lexicon

# The share of a fact from which it counts as stated, and the shares between which that is unsure.
STATED = 0.55
DOUBT = 0.12, 0.9
# A word counts for less if it stands in a neighbouring sentence, or only somewhere in the text.
_NEXT_DOOR, _FAR_AWAY = 0.8, 0.4
# Of the sentences that share most with a fact, this many are looked at.
_CANDIDATES = 3
_SURE_CONFLICTS = Conflict.VALUE, Conflict.NAME, Conflict.OPPOSITE, Conflict.DENIAL, Conflict.ORDER


class Verdict(Enum):
    """Reports store these values, so they must not change."""

    STATED = "stated"
    MISSING = "missing"
    CONTRADICTED = "contradicted"


class Support(NamedTuple):
    verdict: Verdict
    share: float
    """How much of the fact the text has."""
    is_doubtful: bool
    said: Statement | None = None
    """The statement that decided it."""
    conflict: Conflict | None = None
    sentences: tuple[int, ...] = ()
    """Those that bear on it, the closest first."""

    def with_inference(self, entailment: float, contradiction: float) -> tuple[Verdict, bool]:
        """The verdict once a model has read the fact, and whether that is sure."""
        return Verdict.STATED if entailment > 0.5 else Verdict.MISSING, abs(entailment - 0.5) > 0.4


class Passage:
    """A plain text as sentences of statements, with an index of its words."""

    def __init__(
        self, text: str, lexicon: Lexicon, numbers: Lexicon, sentences: Iterable[Span] | None = None
    ) -> None:
        self.text, self.lexicon = text, lexicon
        self.spans = list(sentences_of(text, lexicon) if sentences is None else sentences)
        self.sentences = [
            [
                Statement(text, clause, lexicon, numbers)
                for clause in clauses_of(text, span, lexicon)
            ]
            for span in self.spans
        ]
        self.words = [set().union(*map(_keys, sentence)) for sentence in self.sentences]
        self.index: dict[str, list[int]] = defaultdict(list)
        for at, words in enumerate(self.words):
            for word in words:
                self.index[word].append(at)

    @property
    def statements(self) -> list[Statement]:
        return [statement for sentence in self.sentences for statement in sentence]

    def claims(self) -> list[Statement]:
        """Without greetings, offers of help, refusals and questions."""
        return [
            statement
            for span, sentence in zip(self.spans, self.sentences, strict=True)
            if not self.text[slice(*span)].endswith("?")
            for statement in sentence
            if (statement.words or statement.values)
            and not states_nothing(statement.text, self.lexicon)
        ]


def _keys(statement: Statement) -> set[str]:
    """Its words. Characters count in pairs too, since one alone says little."""
    terms = statement.terms
    pairs = {a + b for a, b in pairwise(terms) if is_character(a) and is_character(b)}
    return statement.words | pairs


def support(fact: Statement, source: Passage, text: Passage) -> Support:
    """`source` is the passage that the fact is from."""
    # A word that many facts have, such as their subject, does not show which one is stated.
    weights = {word: len(source.index[word]) ** -0.5 for word in _keys(fact)}
    closest = _closest(weights, fact, text)
    if not closest:
        return Support(Verdict.MISSING, 0, bool(text.sentences))
    share = max(_share(fact, weights, text, at) for at in closest)
    statements = [each for at in closest for each in text.sentences[at]]
    fits = {each: _fit(fact, weights, each) for each in statements}
    said = max(statements, key=lambda each: (fits[each], -len(missing_values(fact, each.values))))
    elsewhere = source.index.keys() - fact.words
    found = conflict(fact, said, elsewhere)
    if found and (twin := _twin(fact, said, fits, elsewhere)):
        said, found = twin, None
    if not found and (turn := _correction(fact, said, text, closest)):
        said, found = turn, Conflict.VALUE
    if found in _SURE_CONFLICTS:
        is_plain = len(fact.words - said.words) <= (0 if found is Conflict.VALUE else 1)
        return Support(Verdict.CONTRADICTED, share, not is_plain, said, found, closest)
    if found:
        return Support(Verdict.MISSING, share, True, said, found, closest)
    is_sure = share <= DOUBT[0] or (
        share >= DOUBT[1] and fact.wording.is_negative == said.wording.is_negative
    )
    verdict = Verdict.STATED if share >= STATED else Verdict.MISSING
    return Support(verdict, share, not is_sure, said, None, closest)


def _closest(weights: dict[str, float], fact: Statement, text: Passage) -> tuple[int, ...]:
    shared: Counter[int] = Counter()
    for word, weight in sorted(weights.items()):
        for at in text.index.get(word, ())[-_MOST_PLACES:]:
            shared[at] += weight  # type: ignore[assignment]
    if not weights:  # The fact is only a value.
        shared.update(
            at
            for at, each in enumerate(text.sentences[:_MOST_PLACES])
            if any(s.values for s in each)
        )
    return tuple(at for at, _ in shared.most_common(_CANDIDATES))


_MOST_PLACES = 200


def _share(fact: Statement, weights: dict[str, float], text: Passage, at: int) -> float:
    """A fact may be stated across two sentences."""
    beside = text.words[max(at - 1, 0) : at + 2]
    earned = sum(
        weight
        * (
            1
            if word in text.words[at]
            else _NEXT_DOOR
            if any(word in each for each in beside)
            else _FAR_AWAY
            if word in text.index
            else 0
        )
        for word, weight in sorted(weights.items())
    )
    values = [
        v
        for sentence in text.sentences[max(at - 1, 0) : at + 2]
        for each in sentence
        for v in each.values
    ]
    lacking = len(missing_values(fact, values))
    share = (earned + len(fact.values) - lacking) / (sum(weights.values()) + len(fact.values))
    return min(share, STATED * share) if lacking else share


def _fit(fact: Statement, weights: dict[str, float], said: Statement) -> float:
    keys = _keys(said)
    return round(sum(weight for word, weight in sorted(weights.items()) if word in keys), 6)


def _twin(
    fact: Statement, said: Statement, fits: dict[Statement, float], elsewhere: set[str]
) -> Statement | None:
    """Another statement that fits as well, and has no conflict."""
    for each, fit in fits.items():
        is_as_close = (
            fit >= fits[said] - 1 and fact.values and not missing_values(fact, each.values)
        )
        is_about_another = not (each.words - fact.words).isdisjoint(elsewhere)
        if (
            each is not said
            and (fit >= fits[said] or (is_as_close and not is_about_another))
            and not conflict(fact, each, elsewhere)
        ):
            return each
    return None


def _correction(
    fact: Statement, said: Statement, text: Passage, closest: tuple[int, ...]
) -> Statement | None:
    """The statement that takes this one's value back: "It takes 5 days. Sorry, I meant 7"."""
    at = next(at for at in closest if said in text.sentences[at])
    for following in (
        text.sentences[at + 1][:1] if fact.values and at + 1 < len(text.sentences) else ()
    ):
        outline = "".join(following.wording.roles)
        is_a_turn = frames.after(frames.CORRECTS_A_VALUE, outline, 0)
        if is_a_turn and following.values and missing_values(fact, following.values):
            return following
    return None
