"""The public interface as lines of text. Run this module to pin new names."""

import inspect
from dataclasses import fields, is_dataclass

import refevals
from refevals.calibration.calibration import Disagreement, Reliability
from refevals.metrics.label import ClassScores
from refevals.report.accuracy import Accuracy
from refevals.report.compare import Difference, Regression
from refevals.report.confusion import Confusion
from refevals.report.edit_counts import Edits
from refevals.report.fields import FieldAccuracy, FieldScores
from refevals.report.ranking import Standing
from refevals.report.row import Row
from refevals.report.slices import Slices
from refevals.report.tools import ToolAccuracy, ToolScores
from tests.support.data import FIXTURES

PINNED = FIXTURES / "public-interface.txt"
# Types that users never import, but get from our functions.
RETURNED = [Row, Difference, Regression, Disagreement, Reliability, Standing, Slices]
RETURNED += [Confusion, ClassScores, FieldAccuracy, FieldScores, Edits]
RETURNED += [Accuracy, ToolAccuracy, ToolScores]


def parameters_of(name, function):
    """A line for each parameter, so that a new option only adds a line."""
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        plain = parameter.replace(annotation=parameter.empty)
        place = "*" if parameter.kind >= parameter.KEYWORD_ONLY else position
        if parameter.name != "self":
            yield f"{name}({place}: {plain})"


def interface_of(name, value):
    yield f"async {name}" if inspect.iscoroutinefunction(value) else name
    if inspect.isfunction(value) or inspect.ismethod(value) or value is refevals.MetricSuite:
        yield from parameters_of(name, value)
    if inspect.isclass(value):
        members = {
            key for base in value.__mro__ if "refevals" in base.__module__ for key in vars(base)
        }
        members |= {field.name for field in fields(value)} if is_dataclass(value) else set()
        if value in RETURNED:
            members |= set(inspect.get_annotations(value))
        for member in sorted(key for key in members if not key.startswith("_")):
            yield from interface_of(f"{name}.{member}", getattr(value, member, None))


def public_interface():
    exported = {name: getattr(refevals, name) for name in refevals.__all__}
    returned = {kind.__name__: kind for kind in RETURNED}
    return [line for item in (exported | returned).items() for line in interface_of(*item)]


if __name__ == "__main__":
    today = public_interface()
    if lost := set(PINNED.read_text().splitlines()) - set(today):
        raise SystemExit("These are released and must stay:\n" + "\n".join(sorted(lost)))
    PINNED.write_text("\n".join(today) + "\n")
