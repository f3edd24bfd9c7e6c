"""Parting a model's reasoning from the reply that a user would be shown."""

import re

# <think>, </think>, <thinking> and </thinking>, in any case.
_TAG = re.compile(r"<(/?)think(?:ing)?>", re.IGNORECASE)
# What comes before a tag that a sentence is talking about: "`</think>`", "end it with </think>".
_BEFORE_A_MENTION = re.compile(
    r"(?:\b(?:the|an?|with|use[sd]?|using|and|or|by|of|emits?) |(?:使用|以|和) ?)\Z", re.IGNORECASE
)
# What comes after one: "</think> tag", "</think>标签".
_AFTER_A_MENTION = re.compile(r" (?:tag|token|marker)s?\b| ?(?:标签|标记)")
_QUOTES = ("``", '""', "''", "“”", "「」")

_HARMONY_STARTS = ("<|channel|>", "<|start|>", "analysis<|message|>")
# The start of the reply in Harmony: "<|channel|>final<|message|>", perhaps with a "<|constrain|>".
_FINAL_CHANNEL = re.compile(r"<\|channel\|>final.{0,50}?<\|message\|>")
# Its end: "<|return|>" or "<|end|>".
_HARMONY_END = re.compile(r"<\|(?:return|end)\|>")


def without_reasoning(text: str) -> str | None:
    """The reply, or None if the reasoning never ends. Only text with a "<" can change."""
    if "<" not in text:
        return text
    if text.lstrip().startswith(_HARMONY_STARTS):
        _, *finals = _FINAL_CHANNEL.split(text)
        return _HARMONY_END.split(finals[-1])[0].strip() if finals else None

    start, is_reasoning = 0, False
    for tag in _TAG.finditer(text):
        if tag[1]:
            if not _is_quoted(tag) and (is_reasoning or not _is_mentioned(tag)):
                start, is_reasoning = tag.end(), False
        elif not is_reasoning:
            if text[start : tag.start()].strip() or _AFTER_A_MENTION.match(text, tag.end()):
                break  # The reply has begun, so this tag and any later ones are part of it.
            is_reasoning = True
    if is_reasoning:
        return None
    return text[start:].strip() if start else text


def _is_quoted(tag: re.Match[str]) -> bool:
    return (
        tag.string[tag.start() - 1 : tag.start()] + tag.string[tag.end() : tag.end() + 1] in _QUOTES
    )


def _is_mentioned(tag: re.Match[str]) -> bool:
    before = tag.string[max(tag.start() - 10, 0) : tag.start()]
    return bool(_BEFORE_A_MENTION.search(before) or _AFTER_A_MENTION.match(tag.string, tag.end()))
