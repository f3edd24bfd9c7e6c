"""Telling a row's languages, from their scripts and their commonest words."""

import re
from collections import Counter, defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from refevals.languages import all_languages
from refevals.languages.language import Language
from refevals.reading.lexicon import Lexicon, cues_of, lexicon_of
from refevals.reading.roles import symbols
from refevals.text.phrases import phrases

_CHARACTERS_READ = 400
# A word with the stop before it and the capital after it, if any. A word after a digit is left
# out, since it may be a unit, and so is the name of a LaTeX command.
_WORD = re.compile(
    r"([.!?:\n]\W{0,9})?(?<![\\\w])(?<!\d )([A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]{2,}|[a-zA-Z]'|[À-ÖØ-öø-ɏ])(?:(?<=')|\b)"
    r"(?=( [A-Z])?)"
)
_LETTERS = regex.compile(r"[[\p{L}\p{M}]--\p{Latin}]{2,}|[\p{Han}\p{Hangul}]", regex.V1)
# Before a capital these may be a part of a name, as in "La Paz" and "Leonardo da Vinci".
_IN_NAMES = symbols("ARTICLE SMALL")
_OPENING_COMPARED = 5
# In prose of a known language, about half of the words are among its cues.
_LEAST_SHARE_OF_A_ROW = 0.2
_LEAST_SHARE_OF_A_REPLY = 0.12
_SHARE_OF_A_SECOND_LANGUAGE = 0.25
_WORDS_OF_A_SENTENCE = 5


class RowLanguages(NamedTuple):
    ours: Lexicon
    """For the reply, with its own language first."""
    theirs: Lexicon
    """For the numbers of the reference and the question, which may be in another language."""
    is_known: bool
    """False if the row has words, and they fit no language that has a file."""
    is_evident: bool
    """False if nothing shows the language, as in a row of bare numbers."""


class _Evidence(NamedTuple):
    votes: Counter[Language]
    """A word that several languages have is shared out among them."""
    hits: Counter[Language]
    words: int
    """How many Latin words there are, apart from names."""
    by_script: tuple[Language, ...]
    is_foreign: bool


def languages_of(reply: str, reference: str = "", question: str = "") -> RowLanguages:
    said, expected, asked = texts = [
        _evidence(_ends(each)) for each in (reply, reference, question)
    ]
    votes = said.votes + expected.votes + asked.votes
    own = [_languages_of(each, votes) for each in texts]
    usual = all_languages()[:1]  # Its answer markers and terms turn up in every other script.
    spare = () if votes else usual
    latin = max(all_languages(), key=votes.__getitem__)
    hits, words = said.hits[latin] + asked.hits[latin], said.words + asked.words
    is_known = not (said.is_foreign or asked.is_foreign) and (
        any(each.by_script for each in texts)
        or (hits >= _LEAST_SHARE_OF_A_ROW * words and not _is_unread(said))
    )
    return RowLanguages(
        lexicon_of(*dict.fromkeys((*own[0], *own[2], *own[1], *spare))),
        lexicon_of(*dict.fromkeys((*own[1], *own[2], *own[0], *spare))),
        is_known,
        any(own),
    )


def _ends(text: str) -> str:
    half = _CHARACTERS_READ // 2
    return text if len(text) <= _CHARACTERS_READ else f"{text[:half]} {text[-half:]}"


def _languages_of(text: _Evidence, votes: Counter[Language]) -> tuple[Language, ...]:
    """The rest of the row decides for a text such as "no", which several languages have."""
    if not text.votes:
        return text.by_script
    ranks = {each: (text.votes[each], votes[each]) for each in all_languages()}
    of_the_row = max(all_languages(), key=votes.__getitem__)
    # One stray word brings in no second language.
    if max(text.hits.values(), default=0) <= _SHARE_OF_A_SECOND_LANGUAGE * text.words:
        return *text.by_script, of_the_row
    best = [each for each, rank in ranks.items() if rank == max(ranks.values())]
    return *text.by_script, *(best[:1] if best[0] is all_languages()[0] else best)


def _is_unread(text: _Evidence) -> bool:
    hits = max(text.hits.values(), default=0)
    return text.words >= _WORDS_OF_A_SENTENCE and hits < _LEAST_SHARE_OF_A_REPLY * text.words


@lru_cache(maxsize=1_024)  # Systems and repeats share their questions and references.
def _evidence(text: str) -> _Evidence:
    votes: Counter[Language] = Counter()
    hits: Counter[Language] = Counter()
    words, is_after_a_name = 0, False
    for opening, word, capital in _WORD.findall(f".{text}"):
        is_capitalised = word[0].isupper()
        languages, is_in_names = _languages_with(word.lower())
        is_in_a_name = is_in_names and capital and (is_after_a_name or text.istitle())
        is_after_a_name = is_capitalised and not languages
        if (is_capitalised and not opening) or is_in_a_name:
            continue
        words += 1
        hits.update(languages)
        for language in languages:
            votes[language] += 1 / len(languages)  # type: ignore[assignment]
    letters = "" if text.isascii() else "".join(_LETTERS.findall(text))
    return _Evidence(votes, hits, words, *_by_script(letters))


def _by_script(letters: str) -> tuple[tuple[Language, ...], bool]:
    """The first language that has most of these letters, and whether many fit no language."""
    if not letters:
        return (), False
    counts = {each: len(_script(each).findall(letters)) for each in all_languages()}
    best = max(counts, key=counts.__getitem__)
    lacking = len(letters) - counts[best]
    return (best,) if counts[best] else (), lacking > len(letters) / 30 and len(letters) > 3


@cache
def _script(language: Language) -> re.Pattern[str]:
    return re.compile(f"[{language.script}]", re.IGNORECASE)


@lru_cache(maxsize=50_000)
def _languages_with(word: str) -> tuple[tuple[Language, ...], bool]:
    """Those that list the word or else can spell it, and whether it may be a part of a name."""
    known = _common_words()
    if roles := known.get(word) or known.get(f"{word[:_OPENING_COMPARED]}*"):
        return tuple(roles), not _IN_NAMES.isdisjoint(roles.values())
    can_spell = (each for each in all_languages() if not _script(each).sub("", word))
    return () if word.isascii() else tuple(can_spell), False


@cache
def _common_words() -> dict[str, dict[Language, str]]:
    """For each word in Latin letters, the languages that have it, with its role in each."""
    known: dict[str, dict[Language, str]] = defaultdict(dict)
    for language in filter(lambda each: _script(each).match("a"), all_languages()):
        replies, questions = language.replies, vars(language.questions).values()
        others = phrases(",".join([replies.yes, replies.no, language.words.common, *questions]))
        for phrase, role in *((each, "") for each in others), *cues_of(language):
            if phrase.endswith("*") and len(phrase) > _OPENING_COMPARED + 1 and phrase.isascii():
                known[f"{phrase[:_OPENING_COMPARED]}*"][language] = role
            for _, word, _ in _WORD.findall(phrase):
                known[word][language] = role if word == phrase else known[word].get(language, "")
    return dict(known)
