"""Telling a row's languages, from their scripts and their commonest words."""

import re
from collections import Counter, defaultdict
from functools import cache, lru_cache
from string import ascii_letters
from typing import NamedTuple

import regex

from refevals.languages import all_languages, in_every_language
from refevals.languages.language import Language
from refevals.languages.unread import UNREAD
from refevals.reading.lexicon import Lexicon, cues_of, lexicon_of
from refevals.reading.roles import symbols
from refevals.text.phrases import phrases

_CHARACTERS_READ = 400
# A word with the stop before it and the capital after it, if any. A short word after a digit is
# left out, since it may be a unit, and so are LaTeX commands and the parts of a path or of code.
_WORD = re.compile(
    r"""([.!?:(\n]\W{0,9})? (?<![\\/\w@-]) (?!(?<=\d[ ])\w{1,3}\b) (?<!\w\.)
    ( [A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]{2,} | [a-zA-Z]' | [À-ÖØ-öø-ɏ] | (?<=[a-z]{2}[ ])[a-z](?=[ ][A-Z][a-z]) )
    (?: (?<=') | \b(?![./]\w|\() ) (?=([ ][A-Z])?)""",
    re.VERBOSE,
)
# A single letter of an alphabet may be a symbol, as π is.
_OTHER_LETTERS = regex.compile(
    r"[\p{Han}\p{Hangul}ぁ-ヺー]+|[[\p{L}\p{M}]--[\p{Latin}\p{Han}]]{2,}", regex.V1
)
_ONLY_LETTERS = bytes(
    ord(chr(code).lower() if chr(code) in ascii_letters else " ") for code in range(256)
)
# Before a capital these may be a part of a name, as in "La Paz" and "Leonardo da Vinci".
_IN_NAMES = symbols("ARTICLE SMALL")
_OPENING_COMPARED = 5
# In prose of a known language, about half of the words are among its cues.
_LEAST_SHARE_KNOWN = 0.12
_SHARE_OF_A_SECOND_LANGUAGE = 0.25
_WORDS_OF_A_SENTENCE = 4

Languages = tuple[Language, ...]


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
    cues: dict[Languages, int]
    """How many words each group of languages has in common."""
    words: int
    """How many Latin words there are, apart from names."""
    by_script: Languages = ()
    """The languages that can spell its other letters."""
    is_foreign: bool = False

    def hits(self, language: Language) -> int:
        return sum(count for group, count in self.cues.items() if language in group)

    def votes(self, language: Language) -> float:
        """A word that several languages have is shared out among them."""
        return sum(count / len(group) for group, count in self.cues.items() if language in group)


def languages_of(reply: str, reference: str = "", question: str = "") -> RowLanguages:
    texts = said, expected, asked = _evidence(reply), _evidence(reference), _evidence(question)
    usual = all_languages()[:1]  # Its answer markers and terms turn up in every other script.
    groups = {*said.cues, *expected.cues, *asked.cues}
    is_known = not (said.is_foreign or asked.is_foreign)
    is_latin = not (said.by_script or expected.by_script or asked.by_script)
    if is_latin and all(usual[0] in group for group in groups):  # No other could outvote it.
        lexicon = lexicon_of(*usual)
        return RowLanguages(lexicon, lexicon, is_known, bool(groups))

    voted = [each for each in all_languages() if any(each in group for group in groups)] or usual
    votes = {each: sum(text.votes(each) for text in texts) for each in voted}
    scripts = {text.by_script[0] for text in texts if len(text.by_script) == 1}
    ours, theirs, of_the_question = (
        (*_by_script(text, scripts, text is said), *_by_words(text, votes)) for text in texts
    )
    # A data set's "no" may be in the first language, whatever it means in that of the row.
    may_be_usual = expected.cues and all(usual[0] in group for group in expected.cues)
    spare = usual if may_be_usual or not is_latin else ()
    return RowLanguages(
        lexicon_of(*dict.fromkeys((*ours, *of_the_question, *theirs, *spare))),
        lexicon_of(*dict.fromkeys((*theirs, *of_the_question, *ours, *spare))),
        is_known,
        is_evident=True,
    )


def _by_script(text: _Evidence, certain: set[Language], is_the_reply: bool) -> Languages:
    """Kanji alone may be Chinese or Japanese. The row decides, and a reply gets both."""
    shown = tuple(each for each in text.by_script if each in certain)
    if not shown:
        return text.by_script[:1]
    return (*shown, text.by_script[0]) if is_the_reply else shown


def _by_words(text: _Evidence, votes: dict[Language, float]) -> Languages:
    """The rest of the row decides for a text such as "no", which several languages have."""
    if not text.cues:
        return ()
    ranks = {each: (text.votes(each), votes[each]) for each in votes}
    highest = max(ranks.values())
    best = [each for each, rank in ranks.items() if rank == highest]
    enough = _SHARE_OF_A_SECOND_LANGUAGE * text.words
    if text.hits(best[0]) <= 1 < enough:  # One stray word brings in no second language.
        return (max(votes, key=votes.__getitem__),)
    rest = text._replace(cues={group: n for group, n in text.cues.items() if best[0] not in group})
    second = max(votes, key=rest.votes)
    mixed = (second,) if rest.hits(second) > max(enough, 1) else ()
    return *(best[:1] if best[0] is all_languages()[0] else best), *mixed


@lru_cache(maxsize=1_024)  # Systems and repeats share their questions and references.
def _evidence(text: str) -> _Evidence:
    if len(text) > _CHARACTERS_READ:
        text = f"{text[: _CHARACTERS_READ // 2]} {text[-_CHARACTERS_READ // 2 :]}"
    if plain := _of_the_usual_language(text):
        return plain
    cues: Counter[Languages] = Counter()
    words, strangers, is_after_a_name = [], 0, False
    for opening, word, capital in _WORD.findall(f". {text}"):
        languages, is_in_names, is_a_stranger = _what_is_known_of(word)
        is_capitalised = word[0].isupper() and not (word.isupper() and len(word) > 3)
        is_in_a_name = is_in_names and capital and (is_after_a_name or is_capitalised)
        is_after_a_name = is_capitalised and not languages
        if (is_capitalised and not opening) or is_in_a_name:
            continue
        words.append(word)
        strangers += is_a_stranger
        if languages:
            cues[languages] += 1
    runs = [] if text.isascii() else _OTHER_LETTERS.findall(text.lower())
    by_script, is_foreign = _of_other_scripts(runs)
    if len("".join(runs)) > max(len(words) + 3 * cues.total(), 0 if by_script else 3):
        return _Evidence({}, 0, by_script, is_foreign)  # Its Latin words are only quoted.
    return _Evidence(cues, len(words), by_script, _is_unread(words, cues.total(), strangers))


def _is_unread(words: list[str], known: int, strangers: int) -> bool:
    """A terse text may have no cue at all, and then the endings of its words must do."""
    if strangers and strangers >= known / 3:
        return True
    if len(words) < _WORDS_OF_A_SENTENCE or known >= _LEAST_SHARE_KNOWN * len(words):
        return False
    endings = phrases(in_every_language("words", "telling_endings"))
    return known + sum(word.endswith(endings) for word in words) < _LEAST_SHARE_KNOWN * len(words)


def _of_the_usual_language(text: str) -> _Evidence | None:
    """A short cut for a text with many words of the first language, and none of any other."""
    if text.isascii() or not re.search(r"[^\W\x00-\x7f]", text):
        words = text.encode(errors="replace").translate(_ONLY_LETTERS).split()
        own, others = _telling_words()
        hits = sum(map(own.__contains__, words))
        if hits > _LEAST_SHARE_KNOWN * len(words) and others.isdisjoint(words):
            return _Evidence({all_languages()[:1]: hits}, len(words))
    return None


def _of_other_scripts(runs: list[str]) -> tuple[Languages, bool]:
    """The languages that have most of these letters, and whether the text is in none of them."""
    letters = "".join(runs)
    if not letters:
        return (), False
    lacking = {each: len(_script(each).sub("", letters)) for each in all_languages()}
    fewest = min(lacking.values())
    best = tuple(each for each, count in lacking.items() if count == fewest < len(letters))
    return best, fewest > len(letters) / 30 or not _strangers().isdisjoint(runs)


@cache
def _script(language: Language) -> re.Pattern[str]:
    return re.compile(f"[{language.script}]+")


@lru_cache(maxsize=50_000)
def _what_is_known_of(written: str) -> tuple[Languages, bool, bool]:
    """The languages that list the word or else can spell it, whether it may be a part of a name,
    and whether it shows a language that has no file.
    """
    known, word = _common_words(), written.lower()
    if roles := known.get(word) or known.get(f"{word[:_OPENING_COMPARED]}*"):
        return tuple(roles), not _IN_NAMES.isdisjoint(roles.values()), False
    if word in _strangers():
        return (), False, True
    if word.isascii() or word != written:
        return (), False, False
    can_spell = tuple(each for each in all_languages() if _script(each).fullmatch(word))
    return can_spell, False, not can_spell


@cache
def _common_words() -> dict[str, dict[Language, str]]:
    """For each word in Latin letters, the languages that have it, with its role in each."""
    known: dict[str, dict[Language, str]] = defaultdict(dict)
    for language in filter(lambda each: _script(each).match("a"), all_languages()):
        replies, questions = language.replies, vars(language.questions).values()
        others = phrases(",".join([replies.yes, replies.no, language.words.common, *questions]))
        for phrase, role in *((each, "") for each in others), *cues_of(language):
            if phrase.endswith("*") and len(phrase) > _OPENING_COMPARED and phrase.isascii():
                known[f"{phrase[:_OPENING_COMPARED]}*"][language] = role
            for word in [phrase] if phrase.isalpha() else (w for _, w, _ in _WORD.findall(phrase)):
                known[word][language] = role if word == phrase else known[word].get(language, "")
    return dict(known)


@cache
def _strangers() -> frozenset[str]:
    return frozenset(phrases(",".join(UNREAD.values())))


@cache
def _telling_words() -> tuple[frozenset[bytes], frozenset[bytes]]:
    """The words that only the first language has, and those that it does not have."""
    usual, known = all_languages()[0], {w: ls for w, ls in _common_words().items() if len(w) > 1}
    own = (word for word, languages in known.items() if [*languages] == [usual])
    others = (word for word in (*known, *_strangers()) if usual not in known.get(word, ()))
    return frozenset(map(str.encode, own)), frozenset(map(str.encode, others))
