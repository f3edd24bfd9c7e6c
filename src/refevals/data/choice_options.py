"""Finding the options of a multiple-choice question in a row's inputs."""

from typing import Any

from refevals.data.envelopes import find_question
from refevals.data.serialise import simplify
from refevals.kinds.choice.option_lists import Options, options_in_list, options_in_question

_NAMES = ("choices", "options", "Choices", "Options")


def options_of(inputs: Any) -> Options:
    """The options that the inputs list, or else the lettered ones in their question."""
    if listed := listed_options(inputs):
        return listed
    question, fields = find_question(inputs), simplify(inputs)
    # Under a name that is not known to be the question's, any text may be it.
    texts = fields.values() if question is None and isinstance(fields, dict) else [question]
    found = (options_in_question(text) for text in texts if isinstance(text, str))
    return max(found, key=len, default={})


def listed_options(inputs: Any) -> Options:
    """Options under `choices` or `options`, or under keys of their own: "A", "B" and so on."""
    inputs = simplify(inputs)
    if isinstance(inputs, dict) and len(inputs) == 1 and not inputs.keys() & _NAMES:
        inputs = simplify(*inputs.values())  # A wrapper, such as {"input": {...}}.
    if not isinstance(inputs, dict):
        return {}
    lettered = {key: text for key, text in inputs.items() if len(str(key)) == 1}
    for choices in (*(simplify(inputs.get(name)) for name in _NAMES), lettered):
        if isinstance(choices, list | dict | str) and len(options := options_in_list(choices)) > 1:
            return options
    return {}
