"""The rules by which two structures are compared, and quick signs that two values may match."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from refevals.data.structured.json_values import join_path, leaves
from refevals.kinds.leaf import LeafReader

SCALARS = frozenset({str, int, float, bool})


class Grader(NamedTuple):
    """Gives credit from 0 to 1 for the value at one path, which then counts as one leaf."""

    grade: Callable[[Any, Any], float]
    takes_lists: bool
    """If not, each item of a list is graded on its own."""


@dataclass(slots=True)
class Likeness:
    leaf: LeafReader
    ordered: bool | Collection[str]
    """Whether the items of lists are paired by position, or the paths at which they are."""
    graders: Mapping[str, Grader] = field(default_factory=dict)

    def is_ordered(self, path: str) -> bool:
        return self.ordered if isinstance(self.ordered, bool) else path in self.ordered

    def is_graded(self, path: str, *values: Any) -> bool:
        grader = self.graders.get(path)
        return grader is not None and (grader.takes_lists or list not in map(type, values))

    def grades_inside(self, path: str) -> bool:
        return any(not path or f"{each}.".startswith(f"{path}.") for each in self.graders)

    def form(self, value: Any, path: str, *, strictly: bool = False) -> str:
        """A text that is equal for values that match in full, and empty if there is no leaf.

        Values of one form may still differ: by a grader's verdict, or, unless it is taken
        `strictly`, in a unit or a code's spelling.
        """
        if self.graders and self.is_graded(path, value):
            return "?" if has_leaves(value) else ""
        if type(value) is dict:
            parts = [
                f"{key!r}:{form}"
                for key, each in value.items()
                if (form := self.form(each, join_path(path, key), strictly=strictly))
            ]
            return f"{{{','.join(sorted(parts))}}}" if parts else ""
        if type(value) is list:
            parts = [self.form(each, path, strictly=strictly) for each in value]
            joined = ",".join(parts if self.is_ordered(path) else sorted(filter(None, parts)))
            return f"[{joined.rstrip(',')}]" if any(parts) else ""
        if value is None:
            return ""
        leaf = self.leaf(value)
        return repr(leaf.key) + (leaf.marks if strictly else "")

    def features(self, value: Any, path: str) -> list[tuple[str, str]]:
        """One for each leaf. Two values match in no more leaves than they share features."""
        if self.graders and self.is_graded(path, value):
            return [(path, "")] if has_leaves(value) else []  # A grader may pass any value.
        if type(value) is list:
            return [feature for each in value for feature in self.features(each, path)]
        if type(value) is not dict:
            return [] if value is None else [(path, self.leaf(value).key)]
        found, prefix = [], f"{path}." if path else ""
        for key, each in value.items():
            if type(each) in SCALARS and not self.graders:
                found.append((prefix + key, self.leaf(each).key))
            else:
                found += self.features(each, prefix + key)
        return found


def has_leaves(value: Any) -> bool:
    return any(leaves(value))
