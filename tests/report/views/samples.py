"""One result of each kind, for tests that every view must pass."""

import refevals
from refevals import MetricSuite, calibrate, compare, rank


def results_with(text):
    """The text is an output, a reference, a question, a label, a field, and every kind of name."""

    def judge(prediction, reference):
        if prediction == "error":
            raise ValueError(text)
        return {"score": float(prediction == reference), "comment": text}

    suite = MetricSuite([refevals.rouge_l]).register(text, judge)
    outputs, references = [text, "fine", "error", None], [text + "!", [text, "b"], "c", "d"]
    extras = {"ids": [text, "2", "3", "4"], "attributes": {text: [text, text, "x", "x"]}}
    new = suite.evaluate(outputs, references, [text] * 4, **extras)
    old = suite.evaluate([text + "!", "b", "c", "d"], references, [text] * 4, **extras)
    comparison = compare(old, new, names=(text, "new"))

    labelled = MetricSuite([refevals.exact_match]).evaluate(
        [text, "no"] * 10, [text, "yes"] * 10, attributes={"right": [0, 0] + [1, 0] * 9}
    )
    labels = MetricSuite([refevals.label_match]).evaluate([text, "b"], [text, text])
    fields = MetricSuite([refevals.field_f1]).evaluate([{text: 1, "b": 1}], [{text: 2, "b": 1}])
    return {
        "report": new,
        "slices": new.by(text),
        "comparison": comparison,
        "slices of a comparison": comparison.by(text),
        "ranking": rank({text: old, "new": new}),
        "calibration": calibrate(labelled, "right"),
        "confusion": labels.confusion(),
        "fields": fields.fields(),
    }


def calling(tool, **arguments):
    """A reply that calls one tool."""
    return {"role": "assistant", "content": "", "tool_calls": [{"name": tool, "args": arguments}]}
