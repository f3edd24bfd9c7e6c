"""Parting a model's reasoning from the reply that a user would be shown."""

import re
from collections.abc import Iterable

from refevals.languages.markup import MARKUP

_NAMES = ("think", "thinking", "thought", "reasoning", "seed:think", "mm:think")
_MARKS = (
    *((f"<{name}>", f"</{name}>") for name in _NAMES),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel>thought", "<channel|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
)
"""What opens reasoning and what closes it. Those in angle brackets count in any case."""
_AROUND_A_REPLY = (
    ("<|START_RESPONSE|>", "<|END_RESPONSE|>"),
    ("<|START_TEXT|>", "<|END_TEXT|>"),
    ("<|begin_of_solution|>", "<|end_of_solution|>"),
)
CLUES = ("<", "[THINK]", "[/THINK]", "◁")
"""Every mark holds one of these, so a text without them needs no search."""

_CLOSINGS = {opening.lower(): closing.lower() for opening, closing in _MARKS}


def _any_of(marks: Iterable[str]) -> str:
    return "|".join(f"(?ai:{re.escape(m)})" if m[0] == "<" else re.escape(m) for m in marks)


# Any of the marks. Its group holds a closing one, such as </think>.
_TAG = re.compile(
    rf"(?=[<\[◁])(?:({_any_of(end for _, end in _MARKS)})|{_any_of(start for start, _ in _MARKS)})"
)
# Nothing that a user would see: whitespace, a byte order mark or a zero-width space.
_BLANK = re.compile(r"[\s\ufeff\u200b]*")
# What comes before a tag that a sentence is talking about: "end it with </think>".
_BEFORE_A_MENTION = re.compile(rf"{MARKUP.before_a_mention}\Z", re.IGNORECASE)
# What comes after one: "</think> tag", "<think> and </think>".
_AFTER_A_MENTION = re.compile(rf"{MARKUP.after_a_mention}| {MARKUP.between_tags} {_TAG.pattern}")
# In the middle of a sentence, a tag has a word before it and a small letter or a stop after it.
_SENTENCE_BEFORE = re.compile(r"[A-Za-z] \Z")
_SENTENCE_AFTER = re.compile(r" [a-z]+ |[.,;](?:\s|\Z)")
_QUOTES = ("``", '""', "''", "“”", "‘’", "「」")
# A quote that ends something, as the one before the tag does in '"Rome."</think>"Oslo"'.
_CLOSING_QUOTE = re.compile(r"[A-Za-z\d.!?`][\"'`]")
_CONTEXT = 12
# A block of code is taken to be no longer than this after a tag inside it.
_CODE_LENGTH = 2_000

# The start of a message in Harmony: "<|channel|>final<|message|>" or "<|start|>assistant".
_HARMONY_START = re.compile(r"<\|(?:channel|start)\|>[a-z]|(?:analysis|final)<\|message\|>")
# Between two of its messages. A reply has this even if the prompt supplied the first header.
_HARMONY_TURN = re.compile(r"<\|end\|>\s{0,9}<\|start\|>assistant")
# The end of a message.
_HARMONY_END = re.compile(r"<\|(?:return|end|call)\|>")


def without_reasoning(text: str) -> str | None:
    """The reply, or None if the reasoning never ends."""
    if "<" not in text and "THINK]" not in text and "◁" not in text:
        return text
    if _HARMONY_START.match(text.lstrip()) or _has_harmony_turn(text):
        return _harmony_reply(text)

    start, is_reasoning, in_code = 0, False, False
    last_tag_end, awaited = 0, ""
    for tag in _TAG.finditer(text):
        in_code ^= text.count("```", last_tag_end, tag.start()) % 2 == 1
        if tag[1]:
            if is_reasoning:
                closes = _kind(tag[0]) == _kind(awaited) and not _is_quoted(tag)
            else:
                closes = not (_is_mentioned(tag) or (in_code and _is_before_a_fence(tag)))
            if closes:
                start, is_reasoning, in_code = tag.end(), False, False
        elif not is_reasoning:
            is_first = _BLANK.fullmatch(text, start, tag.start())
            if is_first and not _is_the_subject(tag):
                is_reasoning, awaited = True, _CLOSINGS[tag[0].lower()]
            elif not _is_named(tag):
                break  # The reply has begun and shows a block, so any later tag is part of it.
        last_tag_end = tag.end()
    if is_reasoning:
        return None
    return _without_frame(text[start:].strip() if start else text)


def _kind(closing: str) -> str:
    """Models mix <think> with </thinking>, but a mark of another kind closes nothing."""
    return closing.lower().replace("thinking", "think")


def _without_frame(reply: str) -> str:
    for opening, closing in _AROUND_A_REPLY:
        if reply.startswith(opening):
            return reply.removeprefix(opening).partition(closing)[0].strip()
    return reply


def _has_harmony_turn(text: str) -> bool:
    turn = _HARMONY_TURN.search(text)
    return turn is not None and not _before(turn).endswith(("`", " ", '"'))


def _harmony_reply(text: str) -> str | None:
    """The last message that is neither analysis nor a call to a tool."""
    for message in reversed(_HARMONY_END.split(text)):
        header, has_body, body = message.partition("<|message|>")
        role = header.partition("<|start|>")[2] or "assistant"
        if has_body and role.startswith("assistant") and not re.search("analysis|to=", header):
            return body.strip()
    return None


def _before(mark: re.Match[str]) -> str:
    return mark.string[max(mark.start() - _CONTEXT, 0) : mark.start()]


def _is_quoted(tag: re.Match[str]) -> bool:
    before = _before(tag)
    quotes = before[-1:] + tag.string[tag.end() : tag.end() + 1]
    return quotes in _QUOTES and not _CLOSING_QUOTE.search(before[-2:])


def _is_mentioned(tag: re.Match[str]) -> bool:
    text, before = tag.string, _before(tag)
    return bool(
        _is_quoted(tag)
        or _BEFORE_A_MENTION.search(before)
        or _AFTER_A_MENTION.match(text, tag.end())
        or (_SENTENCE_BEFORE.search(before) and _SENTENCE_AFTER.match(text, tag.end()))
    )


def _is_named(opening: re.Match[str]) -> bool:
    """As in "the <think> tag", which opens nothing, so that a later tag may still end reasoning."""
    return bool(_is_quoted(opening) or _AFTER_A_MENTION.match(opening.string, opening.end()))


def _is_the_subject(opening: re.Match[str]) -> bool:
    """As in "<think> tags hold notes", unless the next tag plainly closes it."""
    if not _AFTER_A_MENTION.match(opening.string, opening.end()):
        return False
    following = _TAG.search(opening.string, opening.end())
    return not following or not following[1] or _is_mentioned(following)


def _is_before_a_fence(tag: re.Match[str]) -> bool:
    return "```" in tag.string[tag.end() : tag.end() + _CODE_LENGTH]
