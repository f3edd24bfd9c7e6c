"""Texts that no cache has seen, time and memory, the last release, and Markdown tables."""

import atexit
import gc
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import count, cycle, islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from tests.support.data import ROOT, SYSTEMS, wmt

RELEASE, RELEASE_COMMIT = "0.2.0", "63033ab"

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


def megabytes(field):
    """This process's memory, on Linux: "VmRSS" now, or "VmHWM" at its peak."""
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def alone(work, *arguments):
    """Its result, from a new process, so that no other work counts in its memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def in_new_process(program, **options):
    """The numbers that a program prints."""
    output = subprocess.check_output([sys.executable, "-c", program], text=True, **options)
    return list(map(float, output.split()))


@cache
def release_and_ours():
    """The environments in which Python imports the release, which git supplies, and this source."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    archive = subprocess.check_output(["git", "archive", RELEASE_COMMIT, "src"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    paths = (f"{Path(root, 'src')}{os.pathsep}{ROOT}" for root in (folder, ROOT))
    # Without stored bytecode, the time of a whole command would be largely Python's compiler's.
    return [os.environ | {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": ""} for path in paths]


def beside_release(program, rounds=3, **options):
    """The median of the number that a program prints: with the release, and with this source."""
    laps = [
        [in_new_process(program, env=each, **options)[0] for each in release_and_ours()]
        for _ in range(rounds)
    ]
    return [median(side) for side in zip(*laps, strict=True)]


def verdict(value, *, least=None, most=None):
    if least is None and most is None:
        return ""
    if most is None:
        return f"≥ {least:g}: {'met' if value >= least else 'MISSED'}"
    return f"≤ {most:g}: {'met' if value <= most else 'MISSED'}"


def release_table(work):
    table(work, f"{RELEASE}, s", "now, s", "times as fast", "target")


def release_row(work, seconds, least):
    ratio = seconds[0] / seconds[1]
    row(work, *(f"{each:.2f}" for each in (*seconds, ratio)), verdict(ratio, least=least))


def table(*headers):
    print()
    row(*headers)
    row(*["---"] * len(headers))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
