"""Turning English and Chinese number words into digits, where they are meant as numbers."""

import re
from enum import IntEnum
from functools import lru_cache, partial

from refevals.kinds.quantity.units import unit_at, unit_named


class Certainty(IntEnum):
    """How surely words are the number that a text is about."""

    DOUBTFUL = 0
    """A lone "one" or 一, which is often only an article: 一个想法."""
    PASSING = 1
    """A single word in passing: "in two months"."""
    STATED = 2
    """Several words, as in "seventy-two", or one that is given as a result: "that leaves two"."""


_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_TEENS = "eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_SMALL = f"zero|ten|{_TEENS}|{_TENS}|{_ONES}"
_LARGE = "hundred|thousand|million|billion"
_PARTS = {
    **{"half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5},
    **{"sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10, "hundredth": 100},
}
ENGLISH_WORDS = f"{_SMALL}|{_LARGE}|trillion|dozen|{'|'.join(_PARTS)}"
# The "and" of "one hundred and five", or the comma of "two thousand, five hundred".
_AFTER_SCALE = "(?:(?<=hundred)|(?<=thousand)|(?<=illion))(?:,?[ ]and[ ]|,[ ])"
_NEXT_WORD = rf"(?:[ -]|{_AFTER_SCALE})(?:{_SMALL}|{_LARGE})\b"
_ENGLISH = re.compile(
    rf"""(?=[aefhnostz])\b(?:                                     # A cheap test comes first.
        (?P<half_of> half[ ]an?(?=[ ](?:{_LARGE}|dozen|hour)\b) | (?<![\w-][ -])half(?=\W*$) )
      | (?: (?P<count>{_SMALL}) [ -] | an?[ ](?=half|\w+[ ]of\b|\w+\W*$) )       # two thirds
        (?P<part>{"|".join(_PARTS)}) s?\b
      | (?P<whole> (?:{_SMALL} | a(?=[ ](?:{_LARGE}|trillion|dozen)\b))\b
            (?:{_NEXT_WORD}){{0,30}}? )
        (?: [ ]point (?P<decimals> (?:[ ](?:zero|oh|{_ONES})\b){{1,30}} )        # two point five
          | (?P<and_a_half> [ ]and[ ](?:a|one)[ -]half\b )
          | (?!{_NEXT_WORD}|[ ]point[ ](?:zero|oh|{_ONES})\b) )
        (?!-(?:first|second|{"|".join(_PARTS)}))
    )""",
    re.VERBOSE | re.IGNORECASE,
)
# "nineteen forty-five" or "twenty twenty", but not the time "eleven thirty".
_SPOKEN_YEAR = re.compile(rf"(\w+teen|twenty)[ -](ten|{_TEENS}|(?:{_TENS})(?:[ -](?:{_ONES}))?)")
# "no one", "the big one" or "which one", and then "one of them" or "one must".
_PRONOUN_BEFORE = re.compile(
    r"\b(?:no|any|some|every|each|which|this|that|another|(?:the|an?)(?: \w+)?)[ -]$", re.I
)
_PRONOUN_AFTER = re.compile(
    r"['’]s| (?:of|another|who|that|can|cannot|could|may|might|must|should|would|needs)\b", re.I
)

HAN_DIGITS = "零〇一二两兩三四五六七八九壹贰貳叁參肆伍陆陸柒捌玖"
_HAN_SCALE = "(?:[十拾佰仟万萬亿億]|百(?!分)|千(?![克米瓦焦卡分]))"
_CHINESE = re.compile(
    rf"(?P<whole>(?!零下)(?:[{HAN_DIGITS}十拾]|(?<=百分之)百)(?:[{HAN_DIGITS}]|{_HAN_SCALE}){{0,40}})"
    # 三点一四 is 3.14, but 三点五十分 is a time.
    rf"(?:[点點](?P<decimals>[{HAN_DIGITS}]{{1,30}})(?![十分刻{HAN_DIGITS}]))?"
)
# What follows a single character that is a number, as 个 does in 三个. In 三角形 it is not one.
_MEASURE = re.compile(
    "[个個人位名只隻条條张張本件次种種岁歲年月日号號天周元块塊米克斤吨升倍度层辆台颗棵"
    "根支枝把份页道秒]"
    "|分[之钟鐘]|小[时時]|公[里斤顷]|千[克米]|厘米|毫[米升克]|[平立]方"
    "|[点點时時][半整钟鐘十二三四五零]|美元"
)
# What stands before a single character that is a number, as in 根号三 or 五分之三.
_HAN_LEAD = re.compile("(?:[^一-鿿]|^|分之|根号|零下|[负負第又是为為于於共剩得约到至或和比午晚])$")
_RESULT = re.compile(
    r"(?:\b(?:is|are|was|equals?|leaves|leaving|makes|gives|total of)"
    r"|[=是为為于於共剩得]|剩下|共有) ?$",
    re.IGNORECASE,
)
_CLOSES = re.compile(r"[\s.!。]*$")
_CONTEXT = 20

_ANY_CHINESE = re.compile(f"[{HAN_DIGITS}十拾百半]")
_ANY_ENGLISH = frozenset(
    f"{word}{plural}" for word in ENGLISH_WORDS.split("|") for plural in ("", "s")
)
_WORD = re.compile("[a-z]+")


def has_number_words(text: str) -> bool:
    if not text.isascii() and _ANY_CHINESE.search(text):
        return True
    return not _ANY_ENGLISH.isdisjoint(_WORD.findall(text.lower()))


def in_digits(text: str, least: Certainty) -> str:
    """The text with digits in place of the number words that are at least that certain."""
    for _ in range(2):  # A word becomes certain once the other half of its compound is in digits.
        words = text
        text = _ENGLISH.sub(partial(_english, least), text)
        if not text.isascii():
            text = _CHINESE.sub(partial(_chinese, least), text)
        if text == words:
            break
    return re.sub(r"(?<=\d)个半", ".5个", text)  # 两个半小时 is 2.5 hours.


def _around(match: re.Match[str]) -> tuple[str, str]:
    start, end = match.span()
    return match.string[max(start - _CONTEXT, 0) : start], match.string[end : end + _CONTEXT]


def _certainty_of_one_word(match: re.Match[str]) -> Certainty:
    before, after = _around(match)
    if _is_half_of_a_compound(before, after):
        return Certainty.STATED
    closes = _CLOSES.match(after)
    if match[0].lower() in ("one", "一"):
        return Certainty.STATED if closes and _RESULT.search(before) else Certainty.DOUBTFUL
    return Certainty.STATED if closes or _RESULT.search(before) else Certainty.PASSING


def _is_half_of_a_compound(before: str, after: str) -> bool:
    """As "two" is in "two hours and 30 minutes", or in "1 hour two minutes"."""
    unit, end = unit_at(after, 0)
    if unit is None:
        return after.startswith("倍√")
    earlier = re.search(r"\d ?([^\W\d]+)(?: and)? ?$", before)
    follows_a_measure = earlier and unit_named(earlier[1])
    return bool(follows_a_measure or re.match(r"(?: and)? ?\d", after[end:]))


def _english(least: Certainty, match: re.Match[str]) -> str:
    from text_to_num import text2num

    words, (before, after) = match[0].lower(), _around(match)
    if words == "one" and (_PRONOUN_BEFORE.search(before) or _PRONOUN_AFTER.match(after)):
        return match[0]
    is_scaled = re.match(" (?:trillion|dozen|percent)", after)
    if words.isalpha() and not is_scaled and _certainty_of_one_word(match) < least:
        return match[0]
    if match["half_of"]:
        return "0.5"
    try:
        if match["part"]:
            part = match["part"].lower()
            return f"{text2num((match['count'] or 'one').lower(), 'en')}/{_PARTS[part]}"
        whole = _english_value(match["whole"].lower())
        decimals = (match["decimals"] or "").lower().replace("oh", "zero").split()
        digits = "".join(str(text2num(word, "en")) for word in decimals)
    except (ValueError, KeyError):  # Words such as "one two" make no number.
        return match[0]
    return f"{whole}.{digits or 5}" if digits or match["and_a_half"] else str(whole)


def _english_value(words: str) -> int:
    from text_to_num import text2num

    if year := _SPOKEN_YEAR.fullmatch(words):
        return int(100 * text2num(year[1], "en") + text2num(year[2], "en"))
    return int(text2num(re.sub(r"^a\b", "one", words).replace(",", ""), "en"))


def _chinese(least: Certainty, match: re.Match[str]) -> str:
    words, (before, after) = match["whole"], _around(match)
    is_inside = before.endswith(("分之", "根号", "年", "月")) or after.startswith(("分之", "月"))
    # The end of 3万五 or 七点五分, and the start of 七点半.
    is_inside |= bool(re.search(rf"(?:\d[万千百]|[\d十{HAN_DIGITS}][点點])$", before))
    is_inside |= bool(re.match("[点點][半整钟鐘十二三四五零]", after))
    if len(match[0]) == 1:
        stands_alone = (is_inside or _HAN_LEAD.search(before)) and not re.match("[一-鿿]", after)
        is_hour = before.endswith(("午", "晚上", "早上")) and after.startswith(("点", "點"))
        if before.endswith("第") and re.match("[一-鿿]{2}", after):
            return match[0]  # A part of a name, as in 第二次世界大战.
        if not (stands_alone or is_hour or _MEASURE.match(after) or after[:1] in tuple("到至又比")):
            return match[0]
        if words == "一" and not is_inside and _is_an_article(before, after):
            return match[0]
        if not is_inside and _certainty_of_one_word(match) < least:
            return match[0]
    elif len(words) == 2 and not re.search(_HAN_SCALE, words) and words[0] != "零":
        return match[0]  # 七八 is "seven or eight", and 一一 is "one by one".
    whole = _chinese_value(words)
    if whole is None or (len(words) > 1 and words.startswith(("两两", "三三"))):
        return match[0]
    digits = "".join(str(_chinese_value(digit)) for digit in match["decimals"] or "")
    return f"{whole}.{digits}" if digits else str(whole)


def _is_an_article(before: str, after: str) -> bool:
    """一 counts things in 还剩一个苹果。, but is only "a" in 这是一个很难的问题。"""
    following = re.match("[一-鿿]*", after)
    assert following
    is_counted = before.endswith(tuple("有剩共下要了")) and len(following[0]) <= 4
    return len(following[0]) > 2 and not is_counted and not _is_half_of_a_compound(before, after)


@lru_cache(maxsize=4096)
def _chinese_value(words: str) -> int | None:
    import cn2an

    try:
        return int(cn2an.cn2an("一百" if words == "百" else words, "normal"))
    except (ValueError, KeyError):  # An idiom such as 一五一十 makes no number.
        return None
