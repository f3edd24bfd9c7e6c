"""The base of the readings that keep structure: it opens a value layer by layer."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from refevals._errors import InputError
from refevals.data.case import NO_OUTPUT, NO_REFERENCE, Case, Pair, is_missing
from refevals.data.envelopes import conversation, find_calls, key_beside_messages, last_text
from refevals.data.messages import Message
from refevals.data.reading import NoAnswerError, Reading, as_text
from refevals.data.selection import select
from refevals.data.serialise import MAX_DEPTH, TOO_DEEP, simplify
from refevals.text.json_in_text import Found, find_json


class Wrapper(NamedTuple):
    value: dict[Any, Any]
    key: Any
    """The key that was followed."""


@dataclass
class Opened:
    """One side of a row: what is innermost, and what came off on the way there."""

    core: Any = None
    """A dict, a list, a scalar, or a text that holds no valid JSON."""
    wrappers: list[Wrapper] = field(default_factory=list)
    """Outermost first. One may yet turn out to be a field."""
    sources: list[Any] = field(default_factory=list)
    """The value as it was given, and each one that was parsed from a text inside it."""
    text: str | None = None
    """The last text that was met, in full."""
    json: Found | None = None
    """What was found in that text."""
    fault: NoAnswerError | None = None

    @property
    def keys(self) -> set[Any]:
        return {wrapper.key for wrapper in self.wrappers}

    def calls(self, *, answer_wins: bool = False) -> Message | None:
        found = (find_calls(source, answer_wins=answer_wins) for source in self.sources)
        return next(filter(None, found), None)

    def require_an_answer(self) -> None:
        if self.fault:
            raise self.fault
        if is_missing(self.core):
            raise NoAnswerError(NO_OUTPUT)
        if self.json and self.json.problem:
            raise NoAnswerError(
                f"The output holds no valid JSON ({self.json.problem}), so it scores 0."
            )


@dataclass(frozen=True, kw_only=True)
class LayeredReading(Reading):
    """A list is the answer here, so a pair has exactly one reference."""

    def __call__(self, case: Case) -> Pair[Any]:
        given = case.reference_outputs
        if is_missing(given) or (isinstance(given, dict) and not given):
            raise InputError(NO_REFERENCE)
        reference = self.open(select(given, self.reference_key, "reference_key"), None)
        try:
            output = self.open(self.select_output(case), reference)
        except NoAnswerError as fault:
            output = Opened(fault=fault)
        pair: Pair[Any] = Pair("", [], case)
        try:
            self.fill(pair, output, reference)
        except NoAnswerError as fault:
            pair.comment, pair.state = fault.comment, fault.state
        return pair

    def with_citations(self) -> Reading:
        """Reports show a structure as it was scored, which spares reading it twice."""
        return self

    def fill(self, pair: Pair[Any], output: Opened, reference: Opened) -> None:
        """Set the reference first: corpus scores need it even if the output has no answer."""
        raise NotImplementedError

    def wrapper_key(self, value: dict[Any, Any], reference: Opened | None) -> Any:
        """The key that holds the answer, or None if the dict is itself the answer."""
        raise NotImplementedError

    def find_structure(self, text: str) -> Found | None:
        return find_json(text)

    def open(self, given: Any, reference: Opened | None) -> Opened:
        """An output is opened with an eye on its reference. For a reference itself, pass None."""
        opened = Opened(sources=[given])
        part: Callable[[str], str] = self.output_part if reference else self.reference_part
        for _ in range(MAX_DEPTH):
            opened.core = value = simplify(given)
            if isinstance(value, str):
                opened.text = as_text(value)
                try:
                    opened.core = part(opened.text)
                except NoAnswerError as fault:
                    opened.fault = fault
                    return opened
                opened.json = self.find_structure(opened.core)
                if opened.json is None or opened.json.problem:
                    return opened
                given, part = opened.json.value, str  # A pattern or a marker is applied only once.
                opened.sources.append(given)
            elif (inside := self.inside_envelope(given, value)) is not None:
                given = inside
            elif (
                isinstance(value, dict) and (key := self.wrapper_key(value, reference)) is not None
            ):
                opened.wrappers.append(Wrapper(value, key))
                given = value[key]
            else:
                return opened
        raise InputError(TOO_DEEP)

    def inside_envelope(self, given: Any, value: Any) -> Any:
        """The reply, or None. `value` is `given`, simplified. Messages with no reply are data."""
        if not (messages := conversation(given)):
            return None
        key = key_beside_messages(value)
        return value[key] if key else last_text(messages, "assistant")


def only_one(keys: Collection[Any]) -> Any:
    return next(iter(keys)) if len(keys) == 1 else None


def require_valid_json(reference: Opened) -> None:
    if reference.json and reference.json.problem:
        raise InputError(
            f"The reference is not valid JSON ({reference.json.problem}). Correct it, or give it "
            "as a dict or a list."
        )


def add_comment(pair: Pair[Any], comment: str) -> None:
    pair.comment = f"{pair.comment} {comment}" if pair.comment else comment


def names(keys: Collection[Any]) -> str:
    return f"{', '.join(map(repr, keys)):.200}"
