"""What number words are worth: by text2num, by cn2an, or else by the language's own list."""

import re
from contextlib import suppress
from functools import cache, lru_cache

from refevals.kinds.quantity.number import scales_of
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import LETTER, any_of, by_phrase, phrases

_WORDS_REMEMBERED = 50_000
# Each word with the gap before it, as in "one", " hundred", " and", " five".
_NEXT_WORD = re.compile(rf"(?:,? |-)?({LETTER}+)")
_LONGEST_NUMBER = 30


class Numerals:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, words = lexicon, lexicon.numbers
        self._codes = [
            each.code
            for each in lexicon.languages
            if not (each.numbers.numerals or each.numbers.characters)
        ]
        self._listed = by_phrase(words.numerals) | dict.fromkeys(phrases(words.ones), 1)
        self._ordinals = by_phrase(words.ordinals)
        self._links = {*phrases(lexicon.cues.and_)}
        self._fractions = by_phrase(words.fractions)
        self._characters = set(words.characters) - {","}
        self.unspaced = [*self._characters, *(n for n in self._listed if not re.match(LETTER, n))]
        self._piece = re.compile(any_of(self._listed | scales_of(lexicon)))
        self.value = lru_cache(_WORDS_REMEMBERED)(self._value)
        self.may_open = lru_cache(_WORDS_REMEMBERED)(self._may_open)

    def _may_open(self, word: str) -> bool:
        word = word.lower()
        is_listed = word in self._fractions or word in scales_of(self.lexicon)
        return is_listed or self.value(word) is not None or bool(self.ordinal(word))

    def longest(self, text: str, start: int) -> tuple[int, int | None]:
        """Where the longest number that starts here ends, and its value."""
        ends, position = [], start
        while (word := _NEXT_WORD.match(text, position)) and len(ends) < _LONGEST_NUMBER:
            said, position = word[1].lower(), word.end()
            # A comma or an "and" goes on only after a scale: "two thousand, five hundred".
            if word[0][0] == "," and text[: word.start()].rpartition(" ")[2] not in scales_of(
                self.lexicon
            ):
                break
            if self.value(said) is not None or (ends and said in scales_of(self.lexicon)):
                ends.append(position)
            elif said not in self._links:
                break
        values = ((end, self.value(text[start:end].lower().replace(",", ""))) for end in ends[::-1])
        return next((each for each in values if each[1] is not None), (start, None))

    def ordinal(self, words: str) -> int | None:
        from text_to_num import alpha2digit

        for code in self._codes:
            if digits := re.fullmatch(r"(\d\d?)\D{1,4}", alpha2digit(words, code, 0)):
                return int(digits[1])
        return self._ordinals.get(words)

    def _value(self, words: str) -> int | None:
        from text_to_num import alpha2digit

        for code in self._codes:
            if (digits := alpha2digit(words, code, 0)).isdecimal():
                return int(digits)
        pieces = self._piece.findall(words)
        is_listed = "".join(pieces) == words.replace(" ", "") and words not in self._lone_scales()
        is_in_characters = self._characters.issuperset(words)
        # 二百六 is 206 in Japanese, which lists its numerals, and 260 in Chinese.
        if (
            pieces
            and is_listed
            and (self.lexicon.languages[0].numbers.numerals or not is_in_characters)
        ):
            if (value := self._composed(pieces)) is not None:
                return value
        return _of_characters(words, self.lexicon) if is_in_characters else None

    def _lone_scales(self) -> set[str]:
        """Scales such as "bn" or "Mio", which are no number without digits before them."""
        return set(scales_of(self.lexicon)) - set(self._listed)

    def _composed(self, pieces: list[str]) -> int | None:
        """A scale multiplies all smaller terms before it. Other terms must fall."""
        terms: list[int] = []
        for piece in pieces:
            if scale := scales_of(self.lexicon).get(piece):
                covered = 0
                while terms and terms[-1] < scale:
                    covered += terms.pop()
                terms.append((covered or 1) * scale)
            elif terms and terms[-1] % 10 ** len(str(self._listed[piece])):
                return None
            else:
                terms.append(self._listed[piece])
        return sum(terms)


numerals_of = cache(Numerals)


def _of_characters(words: str, lexicon: Lexicon) -> int | None:
    import cn2an

    scales = scales_of(lexicon)
    if words in scales:
        return scales[words]
    with suppress(ValueError, KeyError):  # An idiom makes no number.
        if words[0] in scales:  # Japanese leaves out the 一 of 一百.
            words = cn2an.an2cn(1) + words
        value = int(cn2an.cn2an(words, "normal"))
        # Two digits in a row, as in 七八, are "seven or eight".
        return None if len(words) == 2 and value > 9 and scales.keys().isdisjoint(words) else value
    return None
