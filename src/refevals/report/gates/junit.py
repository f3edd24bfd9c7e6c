"""Gates as JUnit XML, which CI services show as tests."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from refevals.report.gates.checks import Check, Failure
from refevals.report.views.view import printable


def to_junit(title: str, checks: Sequence[Check], errors: Sequence[Failure]) -> str:
    """A case for each gate. Rows with errors get one too, as does a run without gates."""
    cases = [(check, "failure") for check in checks]
    if errors or not cases:
        cases.append((Check("no rows with errors", list(errors)), "error"))
    counts = {
        "tests": str(len(cases)),
        "failures": str(sum(bool(check.failures) for check in checks)),
        "errors": str(int(bool(errors))),
    }
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name=_legal(title), skipped="0")
    for (name, failures), kind in cases:
        case = SubElement(suite, "testcase", classname=_legal(title), name=_legal(name))
        if failures:
            message = " ".join(failure.sentence for failure in failures)
            details = "\n\n".join(map(str, failures))
            SubElement(case, kind, message=_legal(message)).text = _legal(details, keep="\n")
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _legal(text: str, keep: str = "") -> str:
    """XML cannot hold control characters, nor these two, even as escapes."""
    return printable(text, keep).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")
