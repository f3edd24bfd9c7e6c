"""What number words are worth: by text2num, by cn2an, or else by the language's own list."""

import re
from contextlib import suppress
from functools import cache, cached_property, lru_cache

from refevals.kinds.quantity.number import scales_of
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import LETTER, any_of, by_phrase, phrases

_WORDS_REMEMBERED = 50_000
# Each word with the gap before it, as in "one", " hundred", " and", " five".
_NEXT_WORD = re.compile(rf"(?:,? |-)?({LETTER}+)")
_LONGEST_NUMBER = 200


class Numerals:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, words = lexicon, lexicon.numbers
        self.fractions, self.listed_ordinals = by_phrase(words.fractions), by_phrase(words.ordinals)
        self._codes = [
            each.code
            for each in lexicon.languages
            if not (each.numbers.numerals or each.numbers.characters)
        ]
        self._listed = by_phrase(words.numerals) | dict.fromkeys(phrases(words.ones), 1)
        self._scales, self._links = scales_of(lexicon), {*phrases(lexicon.cues.and_)}
        self._characters = set(words.characters) - {","}
        self.unspaced = [*self._characters, *(n for n in self._listed if not re.match(LETTER, n))]
        remembered = lru_cache(_WORDS_REMEMBERED)
        self.value, self.may_open = remembered(self._value), remembered(self._may_open)
        self.ordinal, self.is_in = remembered(self._ordinal), remembered(self._is_in)

    def _is_in(self, token: str) -> bool:
        """Whether a word with its punctuation, such as "(twenty-two),", may hold a number."""
        return not token.isdecimal() and any(map(self.may_open, _NEXT_WORD.findall(token)))

    def _may_open(self, word: str) -> bool:
        word = word.lower()
        is_listed = word in self.fractions or word in self._scales
        return is_listed or self.value(word) is not None or bool(self._ordinal(word))

    def longest(self, text: str, start: int) -> tuple[int, int | None]:
        """Where the longest number that starts here ends, and its value."""
        ends, position, said = [], start, ""
        while (word := _NEXT_WORD.match(text, position)) and position - start < _LONGEST_NUMBER:
            if word[0][0] == "," and said not in self._scales:  # "two thousand, five hundred"
                break
            said, position = word[1].lower(), word.end()
            if self.value(said) is not None or (said in self._scales and word.start() > start):
                ends.append(position)
            elif said not in self._links:
                break
        values = ((end, self.value(text[start:end].lower().replace(",", ""))) for end in ends[::-1])
        return next((each for each in values if each[1] is not None), (start, None))

    def _ordinal(self, words: str) -> int | None:
        from text_to_num import alpha2digit

        for code in self._codes:
            if digits := re.fullmatch(r"(\d\d?)\D{1,4}", alpha2digit(words, code, 0)):
                return int(digits[1])
        return self.listed_ordinals.get(words)

    def _value(self, words: str) -> int | None:
        from text_to_num import alpha2digit

        for code in self._codes:
            if (digits := alpha2digit(words, code, 0)).isdecimal():
                return int(digits)
        if not self._characters.issuperset(words):
            return self._by_the_list(words)
        # 二百六 is 206 in Japanese, which lists its numerals, and 260 in Chinese.
        listed = self._by_the_list(words) if self.lexicon.languages[0].numbers.numerals else None
        return listed or _of_characters(words, self._scales)

    @cached_property
    def _piece(self) -> re.Pattern[str]:
        return re.compile(any_of(self._listed | self._scales))

    def _by_the_list(self, words: str) -> int | None:
        pieces = self._piece.findall(words)
        is_a_lone_scale = words in self._scales and words not in self._listed  # "bn", "Mio"
        if is_a_lone_scale or "".join(pieces) != words.replace(" ", ""):
            return None
        return self._composed(pieces)

    def _composed(self, pieces: list[str]) -> int | None:
        """A scale multiplies all smaller terms before it. Other terms must fall."""
        terms: list[int] = []
        for piece in pieces:
            if scale := self._scales.get(piece):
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


def _of_characters(words: str, scales: dict[str, int]) -> int | None:
    if words in scales:
        return scales[words]
    import cn2an

    with suppress(ValueError, KeyError):  # An idiom makes no number.
        if words[0] in scales:  # Japanese leaves out the 一 of 一百.
            words = cn2an.an2cn(1) + words
        value = int(cn2an.cn2an(words, "normal"))
        # Two digits in a row, as in 七八, are "seven or eight".
        return None if len(words) == 2 and value > 9 and scales.keys().isdisjoint(words) else value
    return None
