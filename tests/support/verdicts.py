from tests.support.data import FIXTURES, lines


def verdicts(name):
    """Outputs and references, each with whether they are the same, from tests/fixtures."""
    rows = (line.replace("⏎", "\n").split(" ;; ") for line in lines(FIXTURES / f"{name}.txt")[1:])
    return [(output, reference, verdict == "same") for output, reference, verdict in rows]
