"""Which member is behind each of our evaluators. Evaluators are plain functions, for LangSmith."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from refevals.scoring.member import Member

# An attribute would not do: functools.wraps copies it, and a wrapper would pass for the original.
_members: "WeakKeyDictionary[Callable[..., Any], Member]" = WeakKeyDictionary()


def register(evaluator: Callable[..., Any], member: "Member") -> None:
    _members[evaluator] = member


def member_of(evaluator: Any) -> "Member | None":
    with suppress(TypeError):  # Not every object can be a weak key.
        return _members.get(evaluator)
    return None
