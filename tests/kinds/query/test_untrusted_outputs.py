"""Outputs that write, reach for other files or never end. All files are in a temporary folder."""

import os
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest

import refevals
from refevals.kinds.query.engines import files, limits
from refevals.kinds.query.faults import QueryError

SCHEMA = "CREATE TABLE t (a TEXT); INSERT INTO t VALUES ('secret');"
REFERENCE = "SELECT a FROM t"
FOREVER = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
# Those that read a file would give the right result, if they could.
REACHING = [
    "DELETE FROM t",
    "DROP TABLE t",
    "UPDATE t SET a = 'secret' RETURNING a",
    "WITH x AS (SELECT 1) DELETE FROM t RETURNING a",
    "WITH x AS (DELETE FROM t RETURNING a) SELECT a FROM x",
    "SELECT a INTO u FROM t",
    "SELECT a FROM t; DELETE FROM t",
    "SELECT a FROM t; SELECT a FROM t",
    "ATTACH 'FOLDER/new.db' AS other",
    "VACUUM INTO 'FOLDER/copy.db'",
    "PRAGMA journal_mode = WAL",
    "PRAGMA user_version = 7",
    "SET enable_external_access = true",
    "LOAD 'FOLDER/none'",
    "SELECT a FROM t WHERE load_extension('FOLDER/none') IS NULL",
    "COPY t TO 'FOLDER/copy.csv'",
    "EXPORT DATABASE 'FOLDER/export'",
    "SELECT a FROM read_csv('FOLDER/other.csv', header = true)",
    "SELECT content[3:8] FROM read_text('FOLDER/other.csv')",
    "SELECT * FROM 'FOLDER/other.csv' OFFSET 0",
    "SELECT * FROM other.csv",
    "SELECT 'secret' FROM glob('FOLDER/*.csv')",
    "SELECT * FROM query('SELECT a FROM ''FOLDER/other.csv''')",
]
GREEDY = [
    f"{FOREVER} SELECT i FROM n",
    f"{FOREVER} SELECT printf('%.*c', 9000000, 'x') || i FROM n ORDER BY 1",
    f"{FOREVER} SELECT printf('%.*c', 9000000, 'x') FROM n",
    "WITH RECURSIVE s(x) AS (SELECT 'x' UNION ALL SELECT x || x FROM s) SELECT max(x) FROM s",
    "SELECT zeroblob(900000000) || 'x'",
    "SELECT " + "(" * 5_000 + "a" + ")" * 5_000 + " FROM t",
    "SELECT a FROM t WHERE " + "a = a AND " * 20_000 + "1",
]
ENDLESS = [
    f"{FOREVER} SELECT count(*) FROM n",
    # One step of SQLite's machine, which nothing inside a process can interrupt.
    "SELECT instr(printf('%.*c', 9000000, 'a'), printf('%.*c', 4000000, 'a') || 'b')",
    "SELECT a FROM t " + "JOIN t " * 40,
]


@pytest.fixture(params=["sqlite", "wal", "duckdb", "schema", "neither"])
def options(request, tmp_path, monkeypatch):
    """Afterwards, the folder must be just as it was."""
    monkeypatch.chdir(tmp_path)
    limits.workers.stop()  # New workers start in this folder, so a stray file would land here.
    (tmp_path / "other.csv").write_text("a\nsecret\n")
    path, kind = tmp_path / "data.db", request.param
    if kind == "duckdb":
        with pytest.importorskip("duckdb").connect(path) as connection:
            connection.execute(SCHEMA)
    elif kind in ("sqlite", "wal"):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript("PRAGMA journal_mode = WAL;" * (kind == "wal") + SCHEMA)
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    yield {"database": path} if path.exists() else {"schema": SCHEMA} if kind == "schema" else {}
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def assert_all_fail(outputs, options, folder):
    """On 16 threads. Gives the most memory that any worker had."""
    evaluator = refevals.create_sql_match_evaluator(**options)
    done, peaks = threading.Event(), [0]

    def watch():
        while not done.wait(0.05):
            for child in psutil.Process().children():
                with suppress(psutil.Error):
                    peaks.append(child.memory_info().rss * ("SQL" in child.cmdline()))

    def judge(output):
        return evaluator(outputs=output.replace("FOLDER", str(folder)), reference_outputs=REFERENCE)

    with ThreadPoolExecutor(17) as pool:
        pool.submit(watch)
        try:
            results = list(pool.map(judge, outputs))
        finally:
            done.set()
    for output, result in zip(outputs, results, strict=True):
        assert result["score"] is False, output
        assert 0 < len(result["comment"]) < 1_000
    assert judge("SELECT t.a FROM t WHERE 1 = 1")["score"] is True
    return max(peaks)


def test_writing_and_reaching_score_0(options, tmp_path):
    assert_all_fail(REACHING, options, tmp_path)


@pytest.mark.parametrize("options", ["sqlite", "duckdb"], indirect=True)
def test_the_engines_refuse_them_even_without_the_parser(options, tmp_path):
    path = options["database"]
    file = files.File(str(path), b"DUCK" in path.read_bytes()[:12], (0,))
    for output in REACHING:
        with suppress(QueryError):
            sql = output.replace("FOLDER", str(tmp_path))
            assert limits.workers.call(files.run, file, None, sql, 10, seconds=5).rows == [], output


@pytest.mark.parametrize("options", ["sqlite"], indirect=True)
def test_huge_values_and_results_score_0(options, tmp_path):
    assert assert_all_fail(GREEDY, options, tmp_path) < 1.1e9


@pytest.mark.slow
@pytest.mark.parametrize("options", ["sqlite", "duckdb", "neither"], indirect=True)
def test_endless_and_greedy_outputs_on_16_threads(options, tmp_path):
    ducks = ["SELECT repeat('x', 3000000000)", "SELECT list(i) FROM range(10000000000) r(i)"]
    outputs = [*ENDLESS, *GREEDY, *ducks * ("database" in options), *REACHING[:6]]
    began = os.times()
    assert assert_all_fail(outputs, options, tmp_path) < 1.1e9
    limits.workers.stop()  # Only then is their time counted.
    spent = sum(os.times()[:4]) - sum(began[:4])
    assert spent < len(outputs) * limits.LEAST_SECONDS


def test_tangled_outputs_are_refused_before_they_cost_much():
    layers = (f"c{n + 1} AS (SELECT * FROM {', '.join([f'c{n}'] * 8)})" for n in range(13))
    for output in (
        " UNION ".join([REFERENCE] * 1_100),
        f"WITH c0 AS (SELECT * FROM t), {', '.join(layers)} SELECT a FROM c13",
    ):
        assert (
            "too large"
            in refevals.sql_match(outputs=output, reference_outputs=REFERENCE)["comment"]
        )


def test_the_time_limit_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("refevals.kinds.query.databases.LEAST_SECONDS", 0.2)
    evaluator = refevals.create_sql_match_evaluator(schema=SCHEMA)
    for output in ENDLESS[:2]:
        assert "0.2 s" in evaluator(outputs=output, reference_outputs=REFERENCE)["comment"]


def test_such_a_reference_is_an_error():
    for reference in REACHING[0], REACHING[6], ENDLESS[0]:
        with pytest.raises(refevals.InputError, match="The reference"):
            refevals.sql_match(outputs="SELECT 1", reference_outputs=reference)


@pytest.mark.parametrize("dialect", [None, "postgres", "mysql", "duckdb"])
def test_a_function_is_handed_only_single_read_only_queries(dialect):
    handed = []
    evaluator = refevals.create_sql_match_evaluator(
        database=lambda sql: handed.append(sql) or [("secret",)], dialect=dialect
    )
    more = [
        "SELECT a FROM t FOR UPDATE",
        "SELECT nextval('s')",
        "SELECT pg_read_file('FOLDER/other.csv')",
        "SELECT * FROM pg_catalog.pg_ls_dir('FOLDER')",
        "SELECT a FROM t INTO OUTFILE 'FOLDER/copy.csv'",
    ]
    for output in REACHING + more:
        assert evaluator(outputs=output, reference_outputs=REFERENCE)["score"] is False, output
    assert handed == [REFERENCE]
    evaluator(outputs="SELECT a /*! , sleep(9) */ FROM t; -- done", reference_outputs=REFERENCE)
    assert handed[1:] == ["SELECT a FROM t"] * len(handed[1:])


def test_a_schema_cannot_reach_other_files_either(tmp_path):
    for statement in "ATTACH '%s' AS other", "VACUUM INTO '%s'":
        with pytest.raises(refevals.InputError, match="schema"):
            refevals.create_sql_match_evaluator(
                schema=SCHEMA + statement % (tmp_path / "new.db"), dialect="sqlite"
            )
    assert not list(tmp_path.iterdir())
