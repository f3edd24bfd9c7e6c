"""Algebra runs in worker processes, so that it can be stopped at any moment."""

from functools import lru_cache

from refevals.running.workers import StoppedError, Workers

SECONDS = 1.5
TOO_HARD = f"The formulas are too large to compare within {SECONDS} s"
# The parser builds its tables as it meets each construct, which must not count against the limit.
_WARM_UP = r"\frac{\sqrt{x^{2}+1}}{2\pi} - 3(y+1)\sin x", r"\frac{|x|}{2} + \ln 2"


class TooHardError(Exception):
    """A formula is past a limit or cannot be read. The message is fit to be a comment."""


@lru_cache(maxsize=1024)
def equal_by_algebra(output: str, reference: str) -> bool:
    try:
        return _workers.call(_compare, output, reference, seconds=SECONDS)
    except StoppedError:
        raise TooHardError(f"{TOO_HARD}.") from None


def _prepare() -> None:
    from refevals.kinds.formula.compare import same_answers
    from refevals.kinds.formula.expressions import forbid_code

    forbid_code()
    same_answers(*_WARM_UP)


def _compare(output: str, reference: str) -> bool:
    from refevals.kinds.formula.compare import same_answers

    try:
        return bool(same_answers(output, reference))
    except TooHardError:
        raise
    except (MemoryError, RecursionError, OverflowError):
        raise TooHardError(f"{TOO_HARD}.") from None
    except Exception:  # sympy raises many kinds on formulas that make no sense.
        raise TooHardError("The formulas could not be compared.") from None


_workers = Workers("maths", most_bytes=2 * 1024**3, prepare=_prepare)
