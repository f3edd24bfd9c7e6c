"""A progress bar for a run that takes a while."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic

Advance = Callable[[int], object]

_QUIET_SECONDS = 2
_SECONDS_BETWEEN_DRAWINGS = 0.1
_BAR_WIDTH = 30


def unwatched(rows: int) -> None:
    """The Advance for work without a progress bar."""


@contextmanager
def progress(total: int) -> Iterator[Advance]:
    if not _is_watched():
        yield unwatched
        return
    bar = _Bar(total)
    try:
        yield bar.advance
    finally:
        bar.erase()


class _Bar:
    """One line, drawn over itself. rich's live display would need ipywidgets in a notebook."""

    def __init__(self, total: int) -> None:
        self._total, self._done, self._width = total, 0, 0
        self._began = monotonic()
        self._next_drawing = self._began + _QUIET_SECONDS

    def advance(self, rows: int) -> None:
        self._done += rows
        if (now := monotonic()) < self._next_drawing:
            return
        from rich.console import Console
        from rich.progress_bar import ProgressBar

        self._next_drawing = now + _SECONDS_BETWEEN_DRAWINGS
        left = timedelta(seconds=round((now - self._began) * (self._total / self._done - 1)))
        counts = f" {self._done:,}/{self._total:,} scores, {left} left "
        self._width = max(self._width, _BAR_WIDTH + len(counts))
        console = Console(stderr=True, force_jupyter=False, highlight=False)
        with console.capture() as drawn:
            console.print(ProgressBar(self._total, self._done, _BAR_WIDTH), counts, sep="", end="")
        print(f"\r{drawn.get()}", end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)


def _is_watched() -> bool:
    """In a terminal or a notebook, and so not in a log."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") or bool(sys.stderr and sys.stderr.isatty())
