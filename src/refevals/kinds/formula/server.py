"""What runs inside a worker: one line in, with two formulas, and one line out.

A worker leaves no orphan. It ends when its input closes, and while it is busy a timer ends it.
"""

import contextlib
import faulthandler
import json
import sys
from collections.abc import Iterator

from refevals.kinds.formula.worker import SECONDS, TOO_HARD, TooHardError

_MOST_BYTES = 2 * 1024**3
# The parser builds its tables as it meets each construct, which must not count against the limit.
_WARM_UP = r"\frac{\sqrt{x^{2}+1}}{2\pi} - 3(y+1)\sin x", r"\frac{|x|}{2} + \ln 2"


def serve() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr  # A stray print must not pass for a reply.
    try:
        from refevals.kinds.formula.compare import same_answers
        from refevals.kinds.formula.expressions import forbid_code

        forbid_code()
        same_answers(*_WARM_UP)
    except Exception as error:
        print(ascii(error), file=replies, flush=True)
        return
    _limit_memory()
    print("ready", file=replies, flush=True)
    for line in sys.stdin.buffer:
        with _time_limit():
            try:
                reply = "equal" if same_answers(*json.loads(line)) else "different"
            except TooHardError as error:
                reply = ascii(str(error))[1:-1].replace("\\\\", "\\")
            except (MemoryError, RecursionError, OverflowError):
                reply = f"{TOO_HARD}."
            except Exception:  # sympy raises many kinds on formulas that make no sense.
                reply = "The formulas could not be compared."
        print(reply, file=replies, flush=True)


def _limit_memory() -> None:
    # Windows has no such limit, and macOS may refuse it. There the time limit has to do.
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))


@contextlib.contextmanager
def _time_limit() -> Iterator[None]:
    """End the process when the time is up. Both timers work in the middle of one long product."""
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(SECONDS, exit=True)
        yield
        faulthandler.cancel_dump_traceback_later()
    else:
        import signal

        # This counts processor time, so a busy machine does not change a score.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        yield
        signal.setitimer(signal.ITIMER_PROF, 0)
