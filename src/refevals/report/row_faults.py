"""What a metric for structure found wrong in one row, ready to be drawn."""

from collections.abc import Iterator
from typing import NamedTuple

from refevals.metrics.calls import JudgedCall, ToolCallMatch, argument_place, judged_calls
from refevals.metrics.faults import Fault, FaultKind, Position, shown
from refevals.metrics.fields import FieldF1, stored_faults
from refevals.metrics.sets import SetF1
from refevals.scoring.column import Column


class ShownFault(NamedTuple):
    kind: FaultKind
    place: str
    """Such as "items[1].price", "get_weather.city" or "delete_account"."""
    output: str | None
    reference: str | None
    output_at: Position | None
    """Where it stands in the JSON that the metric read, if that is known."""
    reference_at: Position | None


def faults_of(column: Column, row: int) -> list[ShownFault] | None:
    """None for other metrics, for a row with an error, and for a report that stored no faults."""
    metric, details = column.spec.signature.partition("|")[0], column.details.get(row)
    if details is None or row in column.errors:
        return None
    if metric == ToolCallMatch.name:
        return [fault for call in judged_calls(details) for fault in _of_a_call(call)]
    if metric == SetF1.name:
        return [
            _shown(fault, fault.path or "item") for fault in map(Fault._make, details["faults"])
        ]
    faults = stored_faults(details) if metric == FieldF1.name else None
    return None if faults is None else [_shown(fault, fault.place) for fault in faults]


def _of_a_call(call: JudgedCall) -> Iterator[ShownFault]:
    inside = ["args"] if call.verdict == "wrong arguments" else []

    def among_calls(number: int | None, at: Position | None) -> Position | None:
        return None if number is None or at is None else (number, *inside, *at)

    if call.verdict == "out of order":
        whole = Fault("", among_calls(call.made, ()), among_calls(call.expected, ()), {}, {})
        yield _shown(whole, f"{call.name} (out of order)")._replace(output=None, reference=None)
    for fault in call.faults:
        moved = fault._replace(
            output_at=among_calls(call.made, fault.output_at),
            reference_at=among_calls(call.expected, fault.reference_at),
        )
        yield _shown(moved, argument_place(call.name, fault))


def _shown(fault: Fault, place: str) -> ShownFault:
    values, places = (fault.output, fault.reference), (fault.output_at, fault.reference_at)
    output, reference = (None if each is None else shown(each) for each in values)
    at, to = (None if each is None else tuple(each) for each in places)  # A file has lists.
    return ShownFault(fault.kind, place, output, reference, at, to)
