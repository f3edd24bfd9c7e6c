"""The ways in which an output can hold no answer, and what is said of each."""

import re
from typing import Any

from refevals._errors import InputError
from refevals.data.case import NO_OUTPUT, Pair, State, is_missing
from refevals.data.envelopes import looks_like_envelope
from refevals.data.messages import Call
from refevals.data.opener import Opened, names
from refevals.data.shapes import Ending
from refevals.reading.markers import marked_answer

_NO_REPLY = "The conversation has no reply to the user's last turn, so it gets the worst score."
_UNMARKED = 'It marks no answer, so it gets the worst score. read="raw" scores its text as it is.'
UNFINISHED = {
    Ending.CUT_OFF: "The reply was cut off by the token limit.",
    Ending.FILTERED: "The reply was stopped by a content filter.",
    Ending.FAILED: "The model failed to finish its reply.",
}
# The start of a sentence that was cut off: ". Let me ch" in "42. Let me ch".
_BROKEN_SENTENCE = re.compile(r"[.!?] [^.!?]*\Z|[。！？][^。！？]*\Z")


class NoAnswerError(Exception):
    """An output holds nothing to score. This is its own fault, so it gets the worst score."""

    def __init__(self, comment: str, state: State = State.NO_ANSWER) -> None:
        self.comment, self.state = comment, state


def require_a_reply(output: Opened, answer: Any) -> None:
    if output.fault:
        raise output.fault
    if is_missing(answer):
        has_turns = output.envelope and output.envelope.messages and not output.envelope.reply
        raise NoAnswerError(_NO_REPLY if has_turns else NO_OUTPUT)


def calls_made(output: Opened) -> list[Call]:
    """No calls are an answer too, unless the reply is missing, unfinished or cannot be read."""
    if not output.calls:
        require_a_reply(output, output.core)
        if output.ending in UNFINISHED:
            raise NoAnswerError("It has no tool calls so far, so it gets the worst score.")
        require_readable(output.core, "output")
    return output.calls


def require_readable(value: Any, side: str) -> None:
    """As JSON, a response would be scored for its question, its reasoning and its token counts."""
    if looks_like_envelope(value):
        has = f"has the keys {names(value)}" if isinstance(value, dict) else "is a list"
        raise InputError(
            f"The {side} holds a model's response or a conversation in a form that cannot be "
            f"read. It {has}. Select the reply with {side}_key, as a dotted path or a function."
        )


def marked_before_the_cut(reply: str) -> str:
    """The last number of a reply that was cut off is only a step on the way."""
    answer = marked_answer(reply)
    if not answer:
        raise NoAnswerError(_UNMARKED)
    return _BROKEN_SENTENCE.sub("", answer) if reply.rstrip().endswith(answer) else answer


def note_ending(pair: Pair[Any], ending: Ending) -> None:
    pair.comment = " ".join(filter(None, [UNFINISHED[ending], pair.comment]))
    if ending is Ending.CUT_OFF and pair.state is not State.MISSING_KEY:
        pair.state = State.CUT_OFF_SCORED if pair.answered else State.CUT_OFF
