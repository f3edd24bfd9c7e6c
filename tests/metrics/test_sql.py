"""sql_match with real rows: in a file, behind a function or in a schema. And in suites."""

# ruff: noqa: E501

import json
import sqlite3
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from datetime import date
from decimal import Decimal
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
import pytest

import refevals
from refevals import Calibration, InputError, MetricSuite, create_sql_match_evaluator
from refevals.cli.main import main
from tests.support.data import cases, needs_data

ROWS = """
CREATE TABLE pets (id INTEGER PRIMARY KEY, name TEXT, kind TEXT, age INTEGER, weight DOUBLE, born DATE);
INSERT INTO pets VALUES (1, 'Rex', 'dog', 9, 0.1, '2015-03-01'), (2, 'Tom', 'cat', 9, 0.2, '2015-08-01'),
    (3, 'Kit', 'cat', 4, 0.3, '2020-01-01'), (4, 'Pip', 'bird', 4, NULL, NULL), (5, 'Bo', 'dog', 1, 0.7, NULL);
"""
NAMES = "SELECT name FROM pets"
OLDEST = f"{NAMES} ORDER BY age DESC"


def make_sqlite(path, script=ROWS):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path


def warehouse(sql):
    with closing(sqlite3.connect(":memory:")) as connection:
        return connection.executescript(ROWS).execute(sql).fetchall()


def judge(output, reference, inputs=None, **options):
    evaluator = create_sql_match_evaluator(**options)
    return evaluator(outputs=output, reference_outputs=reference, inputs=inputs)


@pytest.fixture(scope="module", params=["sqlite", "duckdb", "function"])
def database(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("with space #%") / "pets.db"
    if request.param == "duckdb":
        with pytest.importorskip("duckdb").connect(path) as connection:
            connection.execute(ROWS)
        return path
    return make_sqlite(path) if request.param == "sqlite" else warehouse


@pytest.mark.parametrize("case", cases("sql"), ids=lambda case: case["why"])
async def test_case_scores_the_same_sync_async_and_in_a_suite(case):
    values = {name: case[name] for name in ("outputs", "reference_outputs")}
    evaluator = create_sql_match_evaluator(**case["options"])
    result = evaluator(**values)
    assert result["score"] is bool(case["score"])
    assert bool(result["comment"]) is not result["score"]
    assert await refevals.create_async_sql_match_evaluator(**case["options"])(**values) == result
    [row] = MetricSuite([evaluator]).evaluate(*([value] for value in values.values())).rows
    assert row.scores == {"sql_match": result["score"]}


@pytest.mark.parametrize(
    ("output", "reference", "same"),
    [
        (f"{NAMES} WHERE age >= 5", f"{NAMES} WHERE age > 4.5 AND id < 3", True),
        (f"{NAMES} ORDER BY name", NAMES, True),
        (NAMES, f"{NAMES} ORDER BY name", False),
        (f"{OLDEST}, name DESC", OLDEST, True),
        (f"{OLDEST}, name DESC", f"{OLDEST}, name", False),
        (f"{NAMES} WHERE id = 1", f"{OLDEST} LIMIT 1", True),
        (f"{NAMES} WHERE id = 2", f"{OLDEST} LIMIT 1", True),
        (f"{NAMES} WHERE id = 3", f"{OLDEST} LIMIT 1", False),
        (f"{NAMES} WHERE age = 9", f"{OLDEST} LIMIT 1", False),
        (f"{NAMES} WHERE id IN (1, 4) ORDER BY id", f"{OLDEST} LIMIT 2 OFFSET 1", True),
        (f"{NAMES} WHERE id IN (3, 4) ORDER BY id", f"{OLDEST} LIMIT 2 OFFSET 1", False),
        (f"{NAMES} WHERE id > 3", f"{NAMES} LIMIT 2", True),
        ("SELECT 2, 'dog'", "SELECT kind, count(*) n FROM pets GROUP BY 1 ORDER BY -n LIMIT 1", True),
        ("SELECT 2, 'cat'", "SELECT kind, count(*) n FROM pets GROUP BY 1 ORDER BY -n LIMIT 1", True),
        ("SELECT 9, 'b'", "SELECT age, 'a' FROM pets UNION SELECT 9, 'b' ORDER BY age DESC LIMIT 1", True),
        ("SELECT * FROM pets WHERE id = 2", "SELECT * FROM pets ORDER BY age DESC LIMIT 1", True),
        ("SELECT 'Tom'", f"{NAMES} WHERE id = (SELECT id FROM pets ORDER BY age DESC LIMIT 1)", True),
        ("SELECT 0.3", "SELECT sum(weight) FROM pets WHERE id < 3", True),
        ("SELECT kind FROM pets", "SELECT DISTINCT kind FROM pets", False),
        ("SELECT name, age FROM pets", NAMES, False),
        (f"{NAMES} WHERE age > 50", f"{NAMES} WHERE age > 60", False),
        (f"{NAMES} WHERE NOT age <= 60", f"{NAMES} WHERE age > 60", True),
        (f"{NAMES} WHERE age > 60", NAMES, False),
        ("select random() from Pets", "SELECT random() FROM pets", True),
    ],
)  # fmt: skip
def test_verdicts(database, output, reference, same):
    assert judge(output, reference, database=database)["score"] is same


def test_comments_say_why(database):
    def comment(output, reference):
        return judge(output, reference, database=database)["comment"]

    differing = comment(
        "SELECT age, name FROM pets WHERE id IN (1, 3)", "SELECT name, age FROM pets WHERE id < 3"
    )
    assert "Missing: ('Tom', 9). Extra: ('Kit', 4)." in differing
    missing = "column 2" if callable(database) else "kind"
    assert f"Missing: {missing}." in comment(NAMES, "SELECT name, kind FROM pets")
    assert "nmae" in comment("SELECT nmae FROM pets", NAMES)
    assert "another order" in comment(f"{NAMES} ORDER BY id", f"{NAMES} ORDER BY name")
    assert "Both are empty" in comment(f"{NAMES} WHERE age >= 60", f"{NAMES} WHERE age > 60")
    with pytest.raises(InputError, match=r"The reference fails.*nmae"):
        comment("no query", "SELECT nmae FROM pets")


def test_another_dialect_runs_on_a_file(database):
    if not callable(database):
        reference = f"{NAMES} WHERE EXTRACT(YEAR FROM born) = 2015 AND name LIKE 'R%'"
        options = {"database": database, "dialect": "PostgreSQL"}
        assert judge("SELECT 'Rex'::text", reference, **options)["score"]
        assert not judge(reference.replace("'R", "'r"), reference, **options)["score"]


def test_both_queries_see_one_clock(tmp_path):
    reference = "SELECT (julianday('now') - 2460000) * 1e6"
    path = make_sqlite(tmp_path / "pets.db")
    assert judge(f"{reference} + 0", reference, database=path)["score"]


@pytest.mark.parametrize("engine", ["sqlite3", "duckdb"])
def test_a_file_can_be_changed_after_a_run_and_is_then_read_anew(engine, tmp_path):
    def write(sql):
        with closing(pytest.importorskip(engine).connect(tmp_path / "a.db")) as connection:
            connection.execute(sql)
            connection.commit()

    write("CREATE TABLE t AS SELECT 1 AS a")
    evaluator = create_sql_match_evaluator(database=tmp_path / "a.db")
    assert evaluator(outputs="SELECT 1", reference_outputs="SELECT a FROM t")["score"]
    write("UPDATE t SET a = 2")
    assert evaluator(outputs="SELECT 2", reference_outputs="SELECT a FROM t")["score"]


def test_a_reference_runs_once_for_its_repeats():
    handed = []
    evaluator = create_sql_match_evaluator(
        database=lambda sql: handed.append(sql) or warehouse(sql)
    )
    outputs = [f"{NAMES} WHERE age > {age}" for age in range(16)]
    with ThreadPoolExecutor(16) as pool:
        results = pool.map(lambda each: evaluator(outputs=each, reference_outputs=NAMES), outputs)
        assert [result["score"] for result in results] == [True] + [False] * 15
    assert sorted(handed) == sorted([NAMES, *outputs])


@pytest.mark.parametrize(
    "rows",
    [
        [[Decimal("2.50"), date(2020, 1, 2), None]],
        [{"a": 2.5, "b": "2020-01-02", "c": None}],
        iter([(2.5, "2020-01-02", None)]),
        pd.DataFrame({"a": [2.5], "b": [pd.Timestamp("2020-01-02")], "c": [float("nan")]}),
    ],
    ids=["lists", "dicts", "iterator", "pandas"],
)
def test_a_function_may_return_rows_in_many_forms(rows):
    def database(sql):
        return [(2.5, "2020-01-02", None)] if sql == NAMES else rows

    assert judge(OLDEST, NAMES, database=database)["score"]


def test_a_functions_faults(monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "hunter2hunter2")

    def failing(error):
        def database(sql):
            if sql == NAMES:
                return [("Rex",)]
            raise error

        return judge(OLDEST, NAMES, database=database)

    assert failing(ValueError("bad query, hunter2hunter2"))["comment"].endswith("[redacted].")
    with pytest.raises(InputError, match="could not be reached"):
        failing(ConnectionResetError("gone"))
    with pytest.raises(InputError, match="returned a NoneType"):
        judge(OLDEST, NAMES, database=lambda sql: None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"database": "none.sqlite"}, "no database file"),
        ({"database": __file__}, "neither a SQLite nor a DuckDB file"),
        ({"database": "postgresql://user:secret@127.0.0.1/db"}, "pass a function"),
        ({"database": 3}, "database must be"),
        ({"dialect": "excel"}, "postgres"),
        ({"schema": "schema.sql"}, "statements themselves"),
        ({"schema": ""}, "creates no table"),
    ],
)
def test_a_bad_option_fails_at_once(options, message):
    with pytest.raises(InputError, match=message):
        create_sql_match_evaluator(**options)


def test_any_alternative_counts_and_explain_says_what_a_pass_rests_on():
    result = judge(f"{NAMES} WHERE 1", ["SELECT kind FROM pets", NAMES], explain=True)
    assert result["score"]
    assert "made-up rows" in result["comment"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """In dbs/ the pets of "a" are older than 3, and those of "007" are not."""
    monkeypatch.chdir(tmp_path)
    Path("dbs").mkdir()
    make_sqlite("dbs/a.sqlite", ROWS + "UPDATE pets SET age = 5")
    make_sqlite("dbs/007.sqlite")
    make_sqlite("outside.sqlite")
    return tmp_path


TEMPLATE, OVER_3 = "dbs/{db_id}.sqlite", f"{NAMES} WHERE age > 3"


def test_a_rows_value_cannot_lead_out_of_the_folder(folder):
    assert judge(OVER_3, NAMES, {"db_id": "a"}, database=TEMPLATE)["score"]
    Path("dbs/link.sqlite").symlink_to(folder / "outside.sqlite")
    for value in "../outside", "..\\outside", "x/../../outside", str(folder / "outside"), "link":
        for path in TEMPLATE, "dbs/{db_id}/{db_id}.sqlite" if value != "link" else TEMPLATE:
            with pytest.raises(InputError, match=r"outside|inside the folder"):
                judge(NAMES, NAMES, {"db_id": value}, database=path)
    with pytest.raises(InputError, match=r"\{db_id\}.*'question'"):
        judge(NAMES, NAMES, {"question": "?"}, database=TEMPLATE)
    with pytest.raises(InputError, match="no database file"):
        judge(NAMES, NAMES, {"db_id": "b"}, database=TEMPLATE)


@pytest.mark.parametrize("form", ["csv", "jsonl", "apart"])
def test_the_command_line_takes_the_name_from_a_column(form, folder):
    names = "a", "007", "../outside"
    rows = pd.DataFrame({"id": [1, 2, 3], "question": "Names?", "db_id": names})
    rows = rows.assign(output=OVER_3, reference=NAMES)
    rows.to_csv("all.csv", index=False)
    rows.to_json("all.jsonl", orient="records", lines=True)
    rows[["id", "output"]].to_csv("outputs.csv", index=False)
    rows.drop(columns="output").to_csv("references.csv", index=False)
    files = "outputs.csv --references references.csv" if form == "apart" else f"all.{form}"
    line = f"score {files} --metrics sql_match --option sql_match.database={TEMPLATE} --format json --out r.json"
    main(line.split())
    passed, failed, refused = refevals.Report.load("r.json").rows
    assert (passed.scores["sql_match"], failed.scores["sql_match"]) == (True, False)
    assert "inside the folder" in refused.errors["sql_match"]


@pytest.mark.parametrize("kind", ["processes", pytest.param("dask", marks=pytest.mark.slow)])
def test_executors_give_the_same_report(kind, folder):
    members = [
        create_sql_match_evaluator(database=folder / TEMPLATE, key="file"),
        create_sql_match_evaluator(database=warehouse, key="function"),
        create_sql_match_evaluator(schema=ROWS, key="schema"),
        refevals.sql_match,
    ]
    rows = [OVER_3, OVER_3, "SELECT p.name FROM pets p", "DELETE FROM pets"], [NAMES] * 4
    given = {"attributes": {"db_id": ["a", "007", "a", "a"]}}
    report = MetricSuite(members).evaluate(*rows, **given)
    assert [row.scores["file"] for row in report.rows] == [True, False, True, False]
    if kind == "processes":
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            assert MetricSuite(members).evaluate(*rows, **given, executor=pool) == report
    else:
        from dask.distributed import Client, LocalCluster

        options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
        with LocalCluster(**options) as cluster, Client(cluster) as client:
            executor = client.get_executor()
            assert MetricSuite(members).evaluate(*rows, **given, executor=executor) == report


def test_signatures_tell_databases_and_schemas_apart_and_hold_no_rows(folder):
    def signature(**options):
        suite = MetricSuite([create_sql_match_evaluator(**options)])
        return suite.evaluate([NAMES], [NAMES]).signatures["sql_match"]

    different = [
        signature(),
        signature(dialect="mysql"),
        signature(database="dbs/a.sqlite"),
        signature(database="dbs/007.sqlite"),
        signature(database=lambda sql: [(1,)]),
        signature(database=lambda sql: [(2,)]),
        signature(schema=ROWS),
        signature(schema=ROWS.replace("Rex", "Max")),
    ]
    assert len(set(different)) == len(different)
    assert signature(database=Path("dbs/a.sqlite")) == different[2]
    assert "Rex" not in different[6]


def test_a_checkpoint_never_gives_an_old_databases_verdict(folder):
    suite = MetricSuite([create_sql_match_evaluator(database="dbs/a.sqlite")])
    assert suite.evaluate([OVER_3], [NAMES], checkpoint="run.db").rows[0].scores["sql_match"]
    make_sqlite("dbs/a.sqlite", "UPDATE pets SET age = 1")
    assert not suite.evaluate([OVER_3], [NAMES], checkpoint="run.db").rows[0].scores["sql_match"]


def test_a_saved_calibration_opens_no_database(folder):
    outputs = [f"{NAMES} WHERE age > {age}" for age in range(-20, 20)]
    labels = [age < 1 for age in range(-20, 20)]

    def saved(**options):
        suite = MetricSuite([create_sql_match_evaluator(**options)])
        report = suite.evaluate(outputs, [NAMES] * 40)
        refevals.calibrate(report, labels).save("saved.json")
        return Path("saved.json").read_text()

    stored = saved(schema=ROWS)
    remade = Calibration.load("saved.json").as_evaluator()
    assert remade(outputs=OVER_3, reference_outputs=NAMES)["score"] < 0.5
    edited = json.dumps(json.loads(stored)).replace(
        '"database": null', '"database": "outside.sqlite"'
    )
    for text in edited, saved(database="dbs/007.sqlite"):
        Path("saved.json").write_text(text)
        with pytest.raises(InputError, match="cannot be made again"):
            Calibration.load("saved.json").as_evaluator()


def test_a_page_shows_the_rows_that_differ(folder):
    reply = f"Try:\n```sql\n{OVER_3}\n```"
    members = [
        create_sql_match_evaluator(database="dbs/007.sqlite", key="real"),
        refevals.sql_match,
    ]
    MetricSuite(members).evaluate([reply], [NAMES]).to_html("page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "Missing rows" in page
    assert "Made-up table pets" in page


@needs_data
def test_agreement_on_spider():
    from benchmarks.sql import TARGETS, labelled_rows, score

    rows = labelled_rows()[::10]
    for given, (least_failing, _) in TARGETS.items():
        found = {False: [], True: []}
        for row in rows:
            verdict = score(given, row["database"], row["prediction"], row["references"])
            found[row["same_rows"]].append(verdict)
        assert found[False].count(False) >= (least_failing - 3) / 100 * len(found[False])
        assert found[True].count(True) >= (0.99 if given == "the database" else 0.7) * len(
            found[True]
        )
