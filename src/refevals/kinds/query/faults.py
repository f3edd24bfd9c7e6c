"""The ways in which a query gives no result."""

from collections.abc import Iterator
from contextlib import contextmanager

from refevals._errors import InputError


class QueryError(Exception):
    """The query's own fault: it is invalid, not read-only, or past a limit.

    The message completes "The output …" or "The reference …".
    """


class RejectedError(QueryError):
    """The database refused the query, in the words of `reason`."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"fails: {self.reason:.300}".rstrip(".")


class UntranslatableError(Exception):
    """The query may well be valid, but has a construct that we cannot run faithfully."""

    side = "output"

    def __str__(self) -> str:
        return f"The {self.side} uses {self.args[0]:.200}, which cannot be translated."


class UndecidedError(InputError):
    """No verdict can be given. The message is whole sentences, with the cause and the cure."""


@contextmanager
def faults_of_reference() -> Iterator[None]:
    """Elsewhere, a fault is the output's."""
    try:
        yield
    except QueryError as error:
        raise UndecidedError(f"The reference {error}. Check it, and the dialect.") from None
    except UntranslatableError as error:
        error.side = "reference"
        raise
