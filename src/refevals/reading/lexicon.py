"""The languages of a row as one vocabulary, which cuts a text into pieces and has their roles."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import fields
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

from refevals.languages.language import Language
from refevals.reading.roles import CUES, MARKS, SYMBOLS
from refevals.text.chinese import simplified
from refevals.text.phrases import HANGUL, LETTER, any_of, phrases

Group = TypeVar("Group")

_PIECES_REMEMBERED = 50_000
# Hebrew, Arabic and the Indic scripts, with their vowel signs, and the marks of other scripts.
_IN_A_WORD = (
    rf"(?:{LETTER}|(?-i:[\u0300-\u036f\u0531-\u060b\u0620-\u065f\u066e-\u0dff\u10a0-\u10ff₀-₉]))"
)
_PIECE = rf"""
      (?-i:[A-Za-z]+) (?=[ ,])                               # The usual case, which is quick
    | (?:[a-z]\.){{2,}}(?!{LETTER})                          # U.S.A.
    | (?:v(?=\d+\.)|[a-z]-)? \d+ (?:[.,]\d+)* (?:%(ordinal)s|s(?!{LETTER}))?  # 1,500.5, B-52, 21st
    | (?-i:[A-FO]|AB) [+-] (?![\w+-])                        # the grade A+
    | {_IN_A_WORD}+ (?:\d{_IN_A_WORD}*)* (?:\+\+|\#)?    # Oslo, H2O, C++
    | (?-i: [{HANGUL}]+ | [ァ-ヺー]+ ) | [^\W_]
    | (?<!\w)-(?!\d)[->]? | \\(?:boxed|fbox) | \#{{4}} | </?\w+>
    | [^\w\s'"“”‘’«»„「」『』《》【\[\]{{*`¿¡\\-] | \n
"""
# Latin letters with accents, as "é", and subscripts, as in H₂O. Other scripts need their marks.
_ACCENTED = re.compile("[À-ɏḀ-ỿ₀-₉ё]")
_ONE_WORD = re.compile(rf"{LETTER}+\*?|[{HANGUL}]+\*?|.")


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return _ACCENTED.sub(lambda letter: unicodedata.normalize("NFKD", letter[0])[0], text)


class Lexicon:
    """Where its languages disagree about a word, the first one decides."""

    def __init__(self, languages: tuple[Language, ...]) -> None:
        self.languages = languages
        self.cues = _merged([each.cues for each in languages])
        self.replies = _merged([each.replies for each in languages])
        self.questions = _merged([each.questions for each in languages])
        self.numbers = _merged([each.numbers for each in languages])
        self.words = _merged([each.words for each in languages])
        self.role_of = lru_cache(_PIECES_REMEMBERED)(self._role_of)

    @cached_property
    def pieces(self) -> re.Pattern[str]:
        """Finds each word, mark and cue. A cue of several words is one piece."""
        several = [each for each in self._roles if not _ONE_WORD.fullmatch(each) and each[0] != "*"]
        ordinal = any_of(self.numbers.ordinal_endings)
        parts = [any_of(set(several) - set(_marks()), r"\w*"), *self._particle_patterns()]
        parts.append(f"(?x:{_PIECE % {'ordinal': ordinal}})")
        return re.compile(f"(?! )(?:{'|'.join(parts)})", re.IGNORECASE)

    def _particle_patterns(self) -> list[str]:
        """A particle is cut off a word of two syllables, and a long one off any word."""
        particles = [each[1:] for each in self._roles if each[0] == "*" and each[1:]]
        if not particles:
            return []
        particle, long = any_of(particles), any_of(each for each in particles if len(each) > 1)
        rest = rf"{particle}{{0,2}}(?![{HANGUL}])"
        whole_cue = any_of(each for each in self._roles if re.fullmatch(f"[{HANGUL}]+", each))
        patterns = [
            rf"(?<=\S){particle}(?={rest})",
            rf"{whole_cue}(?={rest})",
            rf"[{HANGUL}]{{2,20}}?(?={particle}{rest})|[{HANGUL}](?={long}{rest})",
        ]
        return [f"(?-i:{each})" for each in patterns]

    @cached_property
    def _roles(self) -> dict[str, str]:
        roles = _marks()
        for language in self.languages:
            for phrase, symbol in cues_of(language):
                roles.setdefault(simplified(phrase), symbol)
        # People often leave accents out.
        return {without_accents(phrase): symbol for phrase, symbol in roles.items()} | roles

    def _role_of(self, piece: str) -> str:
        piece = piece.lower()
        openings = (f"{piece[:end]}*" for end in range(min(len(piece), 20), 0, -1))
        for form in piece, f"*{piece}", *openings:
            if form in self._roles:
                return self._roles[form]
        return SYMBOLS["NUMBER" if piece[0].isdigit() else "WORD"]


def cues_of(language: Language) -> Iterator[tuple[str, str]]:
    """Each cue with its role's symbol."""
    for field, role in CUES.items():
        for phrase in phrases(getattr(language.cues, field)):
            yield phrase, SYMBOLS[role]


def _marks() -> dict[str, str]:
    return {mark: SYMBOLS[role] for role, marks in MARKS.items() for mark in marks.split(" ")}


@cache
def lexicon_of(*languages: Language) -> Lexicon:
    return Lexicon(languages)


def _merged(groups: list[Group]) -> Group:
    names = [field.name for field in fields(groups[0])]  # type: ignore[arg-type]
    return type(groups[0])(**{n: _joined([getattr(each, n) for each in groups]) for n in names})


def _joined(values: list[Any]) -> Any:
    if isinstance(values[0], Mapping):
        keys = dict.fromkeys(key for table in values for key in table)
        return {key: _joined([table[key] for table in values if key in table]) for key in keys}
    return simplified(",".join(filter(None, values)))
