"""sql_match on seven systems' queries for Spider: how often it is right, and how long it takes.

`python -m benchmarks.sql accuracy`, `speed` or `scale` runs one part.
"""

import gzip
import json
import sqlite3
import sys
import time
from contextlib import closing, suppress
from functools import cache
from itertools import count
from statistics import median

import psutil
import sqlglot

import refevals
from benchmarks.common import row, table, verdict
from tests.support.data import DATA, is_held_back

FOLDER = DATA / "sql"
# The least shares of different queries that fail, and of the same that pass, in percent.
TARGETS = {"the database": (99, 99), "the schema alone": (96, 82), "neither": (90, 72)}

_serials = count()


def labelled_rows():
    with gzip.open(FOLDER / "spider.jsonl.gz", "rt", encoding="utf-8") as file:
        return [each for each in map(json.loads, file) if each["same_rows"] is not None]


def connect(name):
    return sqlite3.connect(f"{(FOLDER / name).as_uri()}.sqlite?mode=ro", uri=True)


@cache
def evaluator(given, name):
    if given == "the database":
        return refevals.create_sql_match_evaluator(database=FOLDER / f"{name}.sqlite")
    if given == "neither":
        return refevals.sql_match
    with closing(connect(name)) as connection:
        statements = connection.execute("SELECT sql FROM sqlite_master WHERE sql NOT NULL")
        return refevals.create_sql_match_evaluator(schema=";".join(sql for (sql,) in statements))


def score(given, name, output, reference):
    """None for a row error."""
    with suppress(refevals.InputError):
        return evaluator(given, name)(outputs=output, reference_outputs=reference)["score"]


def accuracy():
    """A row error counts against it in both columns."""
    table("given", "rows", "fails, of different", "target", "passes, of same", "target", "errors")
    for given, targets in TARGETS.items():
        for is_held, name in (True, "held back"), (False, "others"):
            scores = {False: [], True: []}
            for each in labelled_rows():
                if is_held_back(each["database"]) == is_held:
                    found = score(given, each["database"], each["prediction"], each["references"])
                    scores[each["same_rows"]].append(found)
            cells = []
            for (is_same, found), target in zip(scores.items(), targets, strict=True):
                share = 100 * found.count(is_same) / len(found)
                cells += f"{share:.1f}% of {len(found)}", verdict(share, least=target)
            row(given, name, *cells, sum(found.count(None) for found in scores.values()))


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def processor_seconds():
    """With that of the workers."""
    return time.process_time() + sum(sum(p.cpu_times()[:2]) for p in psutil.Process().children())


def fresh(each):
    """Spaces at another place each time, so that no cache has seen either query."""
    spaces = "".join(" \t"[int(bit)] for bit in f"{next(_serials):016b}")
    return [text.replace(" ", spaces, 1) for text in (each["prediction"], each["references"][0])]


def parse(texts, connection=None):
    for text in texts:
        with suppress(sqlglot.errors.SqlglotError):
            sqlglot.parse_one(text, "sqlite")
        with suppress(sqlite3.Error):
            connection and connection.execute(text).fetchall()


def speed():
    rows = labelled_rows()
    connections = {each["database"]: None for each in rows}
    connections = {name: connect(name) for name in connections}
    table("given", "median ms", "peer's ms", "median ratio", "target", "9 in 10", "ratio of sums")
    for given, most in zip(TARGETS, (3, 20, 20), strict=True):
        for each in {each["database"]: each for each in rows}.values():
            score(given, each["database"], *fresh(each))
        ours, peers = [], []
        for each in rows:
            connection = connections[each["database"]] if given == "the database" else None
            peers.append(seconds(parse, fresh(each), connection))
            ours.append(seconds(score, given, each["database"], *fresh(each)))
        ratios = sorted(a / b for a, b in zip(ours, peers, strict=True))
        times = f"{1e3 * median(ours):.2f}", f"{1e3 * median(peers):.2f}"
        middle = f"{median(ratios):.1f}", verdict(median(ratios), most=most)
        row(
            given,
            *times,
            *middle,
            f"{ratios[len(ratios) * 9 // 10]:.1f}",
            f"{sum(ours) / sum(peers):.1f}",
        )


def scale():
    table("given", "300 rows, s", "3,000 rows, s", "ratio", "target")
    rows = labelled_rows()[::6][:300]
    for given in "the database", "neither":
        database = FOLDER / "{db}.sqlite" if given == "the database" else None
        suite = refevals.MetricSuite([refevals.create_sql_match_evaluator(database=database)])
        taken = []
        for some in rows, rows, rows * 10:  # The first run only warms up.
            outputs, references = zip(*map(fresh, some), strict=True)
            start = processor_seconds()
            suite.evaluate(outputs, references, inputs=[{"db": each["database"]} for each in some])
            taken.append(processor_seconds() - start)
        ratio = taken[2] / taken[1]
        row(given, f"{taken[1]:.2f}", f"{taken[2]:.2f}", f"{ratio:.1f}", verdict(ratio, most=12))


if __name__ == "__main__":
    for part in accuracy, speed, scale:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
