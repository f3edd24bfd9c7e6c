"""What a reply does with an answer that it mentions: deny it, or offer it as one guess of several.

The functions take text in lower case, with "not" written out, as `terms.fold` gives it.
"""

import re

# How far from the answer a word may stand and still be about it.
_REACH = 80

_NEGATION = re.compile(r"\b(?:not|no|never|neither|nor|none|without|non)\b|[不没无非未]")
# What may stand between a word and the answer: "not [in the] Alps", "or [maybe **]Oslo".
_FILLER = (
    r"""(?:[\s*_"'“‘「《$]|\b(?:the|an?|in|on|at|by|of|from|to|be|been|it|is|was|called|named"""
    r"|actually|really|located|maybe|perhaps|possibly|think|believe|say|that)\b|[是在由为叫于])*"
)
# "not Oslo", "rather than Oslo" and "不是奥斯陆", but not "none other than Oslo".
_DENIAL_BEFORE = re.compile(
    r"(?:\b(?:not|never|neither|nor|rather than|instead of|(?<!none )other than|unlike|no longer)\b"
    r"|不是|并非|而非|不在|不叫|不为|不等于|不可能|不属于|不会|没有|不)"
    rf"{_FILLER}\Z"
)
# A verb may stand between them too: "not written by Ibsen", "不认为是易卜生".
_DENIED_VERB_BEFORE = re.compile(
    r"(?:\b(?:not|never) (?!only|just|until|sure|certain|mistaken|wrong|surprising)"
    r"(?:(?:think|believe|know (?:if|whether)) (?:\w+ ){1,5}|\w+ (?!is|was|are|were))"
    rf"|不认为|不觉得){_FILLER}\Z"
)
# "Oslo is wrong" and "Oslo. Wait, no".
_DENIAL_AFTER = re.compile(
    r"""[\s*_"'”’」》]*(?:(?:is|was|would be) (?:incorrect|wrong|a (?:common )?misconception)"""
    r"|是错|不对|不正确"
    r"|[\s.,?!…—。-]+(?:wait\b|no,|no wait|actually,? no|sorry,|i mean|correction|不对|不,))"
)
# "Oslo is not the capital", unless it goes on with "but".
_DENIED_VERB_AFTER = re.compile(
    r"""[\s*_"'”’」》]*(?:(?:is|was|are|were|did|does|do) +(?:\w+ly )?not\b(?! only| just)"""
    r"|并?不是|并非)(?![^.。]*(?:\bbut\b|而是|但))"
)
# "Many think that it is Bergen, but ..."
_BELIEF_BEFORE = re.compile(
    r"(?:\b(?:many|some|people|often|commonly|might|may|initially|first|mistakenly) "
    r"(?:think|thought|believed?|assumed?|say|guess)\b|(?:很多|许多|有些?)人\w{0,2}[以认]为|误[以认]为)"
    r"[^,.;。]*\Z"
)
_BUT_AFTER = re.compile(r"[^.。]{0,30}[.。]? ?(?:\b(?:but|however|actually)\b|但|其实|实际)")

_THAN_BEFORE = re.compile(r"(?:\bthan (?:the |an? )?|比)\Z")

# "Bergen or [Oslo]", with the other guess as the group.
_OR_BEFORE = re.compile(
    rf"([^,;:.。()\n]+?)(,?) ?(?:\bor\b|(?<=[^\W\d]{{2}})/|或者?|还是|也可能){_FILLER}\Z"
)
# "[Oslo] or Bergen", and "[Oslo], Bergen or Bodø".
_OR_AFTER = re.compile(
    r"""[\s*_"'”’」》%]*(?:[,、] ?[^\s,;.。]{1,20}(?=[ ,]*(?:or\b|或)))?(,?) ?"""
    r"(?:\bor\b|/(?=[^\W\d]{2})|或者?|还是|也有?可能"
    r"|(?<=,)(?:也许|或许)|(?<=, )(?:maybe|perhaps|possibly)\b"
    r"|(?:but |though )?it (?:could|might|may) also be\b)([^,;:.。()\n]+)"
)
_GUESSING = re.compile(
    r"\b(?:either|maybe|perhaps|possibly|could|might|may be|not sure|one of)\b|可能|也许|或许|要么"
)
# What follows "or" without being a second guess: "or so", "or simply NaCl".
_NO_GUESS = re.compile(r"\s*(?:so|more|less|simply|just|also|rather|in|as)\b|称|叫|说|简称|以上")

_REFUSAL = re.compile(
    r"\bi(?: a|')?m (?:not able|unable|not aware)|\bi have no (?:idea|information|way)"
    r"|\bi (?:do|ca|can|could|did|wo) +not (?:know|have|answer|find|say|tell|help|provide|recall"
    r"|determine|remember)|\b(?:not enough|insufficient) (?:information|context)"
    r"|\b(?:ca|can) +not be (?:determined|answered)|\A\W*(?:unknown|no idea|n/a)\W*\Z"
    r"|\A\W*(?:i(?: a|')?m )?not sure\W*\Z"
    r"|\b(?:context|text|passage|document)s? (?:does|do) +not (?:say|mention|contain|provide)"
    r"|不知道|不清楚|(?:无法|不能)(?:回答|确定|提供|支持|给出|判断)|没有(?:足够|相关)的?信息"
    r"|没有?学会|我也?不会|\bas an ai\b|作为一个?(?:人工智能|ai)"
)


def has_negation(text: str) -> bool:
    return bool(_NEGATION.search(text))


def refuses(text: str) -> bool:
    """Whether the reply says somewhere that it cannot answer."""
    return bool(_REFUSAL.search(text))


def denies(text: str, start: int, end: int, question: str) -> bool:
    """Whether the reply says that `text[start:end]` is not the answer.

    To "Which title did he not win?", "He did not win the French Open" is no denial.
    """
    before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    if _DENIAL_AFTER.match(after) or (_BUT_AFTER.match(after) and _BELIEF_BEFORE.search(before)):
        return True
    if _DENIAL_BEFORE.search(before):
        return True
    if has_negation(question):
        return False
    return bool(_DENIED_VERB_AFTER.match(after) or _DENIED_VERB_BEFORE.search(before))


def is_outdone(text: str, start: int) -> bool:
    """Whether what stands here is the lesser side of a comparison: "larger than [Saturn]"."""
    return bool(_THAN_BEFORE.search(text[max(start - 12, 0) : start]))


def other_guess(text: str, start: int, end: int) -> str | None:
    """The alternative that the reply offers beside `text[start:end]`, if it offers one."""
    before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    if found := _OR_AFTER.match(after):
        comma, guess = found.groups()
    elif ("or" in before or "/" in before or not before.isascii()) and (
        found := _OR_BEFORE.search(before)
    ):
        guess, comma = found.groups()
    else:
        return None
    # After a comma, "or" mostly brings another name for the same thing: "salt, or NaCl".
    is_other_name = comma and not _GUESSING.search(before + after)
    return None if is_other_name or _NO_GUESS.match(guess) else guess.strip()
