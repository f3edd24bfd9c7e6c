"""Reading the quantities in a text: numbers, times, dates, radicals and their compounds."""

from refevals.text.quantities.answer import (
    answer_to,
    final_quantity,
    quantities,
    quantities_in_context,
    reference_quantity,
)
from refevals.text.quantities.plain import closing_numbers, plain_answer
from refevals.text.quantities.quantity import Quantity
from refevals.text.quantities.scan import Found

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
