"""What a checkpoint knows a member or a model by."""

from typing import Any

from refevals.data.serialise import simplify
from refevals.running.dependencies.walk import Fingerprint, Purpose, walk
from refevals.scoring.registry import member_of


def fingerprint(value: Any, purpose: Purpose = Purpose.CHECKPOINT) -> Fingerprint:
    """One of our evaluators counts as its options."""
    return walk(value, purpose, member_of, simplify)
