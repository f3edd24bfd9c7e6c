"""A metric in a module whose annotations are only text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import pytest

from refevals import InputError, PairMetric, evaluator_factory


@dataclass(frozen=True, kw_only=True)
class SameEnd(PairMetric):
    name = "same_end"
    side: Literal["start", "end"] = "end"
    length: int = 1

    def compare(self, output: str, reference: str) -> float:
        part = slice(self.length) if self.side == "start" else slice(-self.length, None)
        return output[part] == reference[part]


create = evaluator_factory(SameEnd)


@pytest.mark.parametrize("options", [{"side": "middle"}, {"length": "2"}, {"explain": "yes"}])
def test_options_are_still_checked(options):
    with pytest.raises(InputError, match=f"{next(iter(options))} must be"):
        create(**options)


def test_it_gets_the_shared_ways_of_reading():
    evaluator = create(length=2, output_pattern=r"\((\w+)\)")
    assert evaluator(outputs="<think>(no)</think>(cat) or", reference_outputs="hat")["score"]
