"""The command's entry point. Whatever stops it becomes one line and an exit code."""

import atexit
import gc
import sys
from collections.abc import Sequence

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # The codes that a shell gives for these two signals.
# A file's rows are many small objects without cycles, which Python would search again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main(argv: Sequence[str] | None = None) -> int:
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # The searches at exit would take a fifth of a large run.
    try:
        return _run(argv)
    except KeyboardInterrupt as interrupt:
        print(f"refevals: Interrupted. {interrupt}".rstrip(), file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        return _PIPE_CLOSED
    finally:
        gc.set_threshold(*thresholds)


def _run(argv: Sequence[str] | None) -> int:
    # These take a moment to import. Here, a Ctrl-C in that moment is caught too.
    from dotenv import load_dotenv

    from refevals._errors import RefevalsError, describe, warn
    from refevals.cli.arguments import parser
    from refevals.cli.commands import Exit
    from refevals.cli.output import showing_warnings

    arguments = parser().parse_args(argv)
    with showing_warnings():
        try:
            load_dotenv(".env", encoding="utf-8-sig")
            return int(arguments.run(arguments))
        except BrokenPipeError:
            raise
        except (RefevalsError, OSError, UnicodeError) as error:
            warn(describe(error))
            return Exit.BAD_INPUT
