"""Texts that no cache has seen, timing, and Markdown tables."""

import gc
import subprocess
import sys
import time
from functools import cache
from itertools import count, cycle, islice

from tests.support.data import SYSTEMS, wmt

_serials = count()


@cache
def _lines(pair):
    return [line for system in SYSTEMS for line in wmt(pair, system)], wmt(pair, "A")


def fresh_pairs(pair, rows, sentences=1, separator=" "):
    """WMT22 outputs and references. A serial number makes each pair unlike any before it."""
    outputs, references = map(cycle, _lines(pair))
    serials = list(islice(_serials, rows))
    return [
        [f"{separator.join(islice(side, sentences))} {serial}" for serial in serials]
        for side in (outputs, references)
    ]


def timed(work, *arguments):
    """The seconds taken, and the result."""
    gc.collect()
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def in_new_process(program, **options):
    """The numbers that a program prints."""
    output = subprocess.check_output([sys.executable, "-c", program], text=True, **options)
    return list(map(float, output.split()))


def verdict(value, *, least=None, most=None):
    if least is None and most is None:
        return ""
    if most is None:
        return f"≥ {least:g}: {'met' if value >= least else 'MISSED'}"
    return f"≤ {most:g}: {'met' if value <= most else 'MISSED'}"


def table(*headers):
    print()
    row(*headers)
    row(*["---"] * len(headers))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
