"""Comparing class labels, and finding the one that a wordy reply commits to."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum

from refevals.kinds.choice.commitment import commitment
from refevals.kinds.choice.mentions import Mention, find_phrases, plain, words
from refevals.text.normalize import answer

_BOOLEANS = {"true": "yes", "false": "no"}
# "1.0": pandas makes floats of a column of integers that has a gap, and saves them so.
_WHOLE_FLOAT = re.compile(r"-?\d+\.0")
_SYNONYMS = {
    "yes": ("yes", "true", "yeah", "yep", "是", "是的", "对", "正确"),
    "no": (
        "no",
        "false",
        "not true",
        "isn't true",
        "nope",
        "否",
        "不是",
        "不对",
        "错",
        "错误",
        "不正确",
    ),
}
# The start of a label that denies another: "non-toxic", "not_spam", "unsafe", "非垃圾邮件".
_DENIAL = re.compile(r"(?:no[nt]?|un|in|ir|im|不是|没有|[非不无])[ _-]?")
_DENIALS = ("not ", "not a ", "non ", "non", "isn't ", "isn’t ", "不是", "不", "非")
# Labels that are also everyday words, and what shows that they are used so: "no doubt",
# "a review", "I think".
_EVERYDAY_USE = re.compile(
    r"(?:no|a|i)[ -](?!(?:is|or|and|because|since|but)\b)[a-z\d]|no\. ?\d", re.IGNORECASE
)
_RUNS_ON = re.compile(r"no (?:it|i|he|she|they|we|you|the|this|that|there)\b", re.IGNORECASE)
# A Chinese word that stands by itself, as 是 does in "答案：是。" but not in "但是" or "是否".
_ALONE_BEFORE = re.compile(r"(?:^|[^\u3400-\u9fff]|[是为于很较不])\Z")
_ALONE_AFTER = re.compile(r"的?(?![\u3400-\u9fff])")


def canonical_label(value: object) -> str:
    """The form in which labels are compared. True, "true" and "Yes." are all "yes"."""
    if isinstance(value, Enum):
        value = value.value
    label = answer(str(value))
    if _WHOLE_FLOAT.fullmatch(label):
        return label.removesuffix(".0")
    return _BOOLEANS.get(label, label)


def committed_label(reply: str, labels: Iterable[str]) -> str | None:
    """The one of the labels that the reply commits to. None if it names none, or hedges."""
    given = {canonical_label(label): label for label in labels}
    if (whole := canonical_label(reply)) in given:
        return given[whole]
    text = plain(reply)
    opposites = _opposites(given)
    mentions = find_phrases(text, _spellings(given, opposites))
    found = commitment(text, [each for each in mentions if _is_a_label(text, each)])
    names = found.chosen
    if not names and not found.hedged and len(found.rejected) == 1:
        names = frozenset(opposites[name] for name in found.rejected if name in opposites)
    return given[min(names)] if len(names) == 1 else None


def _opposites(labels: Iterable[str]) -> dict[str, str]:
    """For each label, the one that denies it, if there is one: {"toxic": "non-toxic"}."""
    by_words = {words(label): label for label in labels}
    opposites = {}
    for label in by_words.values():
        if denial := _DENIAL.match(label):
            rest = label[denial.end() :]
            for denied in (rest, f"有{rest}"):  # 无害 denies 有害.
                if words(denied) in by_words:
                    opposites[by_words[words(denied)]] = label
    return opposites


def _spellings(given: dict[str, str], opposites: dict[str, str]) -> Iterator[tuple[str, str]]:
    for name, label in given.items():
        yield plain(str(label)), name
        for word in _SYNONYMS.get(name, ()):
            yield word, word if word in given else name
    for denied, name in opposites.items():
        yield from ((denial + denied, name) for denial in _DENIALS)


def _is_a_label(text: str, mention: Mention) -> bool:
    said = text[mention.start : mention.end]
    if said.lower() in ("no", "a", "i"):
        everyday = _EVERYDAY_USE.match(text, mention.start)
        return not everyday or bool(_RUNS_ON.match(text, mention.start))
    is_short = len(said) == 1 or said in _SYNONYMS["yes"] or said in _SYNONYMS["no"]
    if is_short and "\u3400" <= said[0] <= "\u9fff":
        before = text[max(mention.start - 1, 0) : mention.start]
        return bool(_ALONE_BEFORE.match(before) and _ALONE_AFTER.match(text, mention.end))
    return True
