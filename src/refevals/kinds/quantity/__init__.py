"""Reading the quantities in a text: numbers, times, dates, radicals and their compounds."""

from refevals.kinds.quantity.answer import (
    answer_to,
    final_quantity,
    quantities,
    quantities_in_context,
    reference_quantity,
)
from refevals.kinds.quantity.plain import closing_numbers, plain_answer
from refevals.kinds.quantity.quantity import Quantity
from refevals.kinds.quantity.scan import Found

__all__ = [
    "Found",
    "Quantity",
    "answer_to",
    "closing_numbers",
    "final_quantity",
    "plain_answer",
    "quantities",
    "quantities_in_context",
    "reference_quantity",
]
