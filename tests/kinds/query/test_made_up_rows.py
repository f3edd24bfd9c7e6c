"""Queries with no database: which pass, which fail, and what cannot be told."""

# ruff: noqa: E501

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from refevals.kinds.query.comparison import compare_reply

SCHEMA = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT UNIQUE,
    country TEXT, signup DATE, active BOOLEAN, manager_id INTEGER REFERENCES customers (id));
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers (id),
    placed TIMESTAMP, total DECIMAL(10, 2) CHECK (total > 0), qty INTEGER,
    status VARCHAR(10) NOT NULL CHECK (status IN ('new', 'paid', 'sent')));
CREATE VIEW big AS SELECT * FROM orders WHERE total > 500;
"""
JOINED = "FROM customers c JOIN orders o ON o.customer_id = c.id"

# A dialect, a reference, and edits of it that keep its result and that change it.
CASES = [
    (None, "SELECT customer_id FROM orders GROUP BY 1 HAVING count(*) > 25",
     ["count(*) > 25|count(id) >= 26"], ["> 25|>= 25", "25|26", "25|250", "count(*)|sum(qty)"]),
    (None, f"SELECT c.name {JOINED} WHERE o.status = 'paid' GROUP BY c.id "
     "HAVING count(DISTINCT o.placed) >= 10 AND sum(total) > 1000",
     [">= 10|> 9"],
     [">= 10|> 10", "DISTINCT|", "> 1000|>= 1000", "paid|new", "WHERE o.status = 'paid'|", "sum|max"]),
    (None, "SELECT name FROM customers ORDER BY signup DESC LIMIT 100",
     ["DESC|DESC, id"], ["100|101", "LIMIT 100|", "DESC|", "100|100 OFFSET 1"]),
    (None, "SELECT name FROM customers ORDER BY signup LIMIT 10 OFFSET 20",
     ["10 OFFSET 20|20, 10"], ["20|21", "signup|name"]),
    (None, "SELECT name FROM customers ORDER BY country, name", [], [", name|"]),
    (None, "SELECT name FROM customers LIMIT 2", ["LIMIT|ORDER BY name DESC LIMIT"], ["2|3"]),
    (None, "SELECT id FROM orders WHERE strftime('%m', placed) = '03' AND strftime('%Y', placed) = '2019'",
     ["strftime('%Y', placed) = '2019'|placed >= '2019-01-01' AND placed < '2020-01-01'"],
     ["03|04", "AND|OR", "'2019'|2019"]),
    (None, "SELECT id FROM orders WHERE placed >= date('now', '-30 days')",
     ["'now'|current_date"], ["30|31", "30 days|1 month"]),
    (None, "SELECT name FROM customers WHERE length(name) > 12", ["> 12|>= 13"], [">|>="]),
    (None, "SELECT id FROM orders WHERE total * qty > 5000", ["total * qty|qty * total"], [">|>=", "*|+"]),
    (None, "SELECT name FROM customers WHERE email LIKE '%@x.org'",
     ["email|lower(email)"], ["org|org%", "%@|%", "LIKE|=", "LIKE|NOT LIKE"]),
    (None, 'SELECT name FROM customers WHERE country = "Peru"', ["\"Peru\"|'Peru'"], ["Peru|peru"]),
    (None, "SELECT c.name, count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id",
     ["o.id)|o.customer_id)"], ["LEFT|", "o.id)|*)", "o.customer_id|o.id", "BY c.id|BY c.name"]),
    (None, f"SELECT c.name {JOINED} WHERE c.country = 'NO' AND c.active = 1 AND o.total > 100 "
     "AND o.total < 900 AND o.qty BETWEEN 2 AND 5 AND o.status IN ('new', 'paid') "
     "AND c.email LIKE 'a%' AND o.placed > '2023-05-01 10:00:00' AND c.signup IS NOT NULL",
     ["BETWEEN 2 AND|>= 2 AND o.qty <="],
     ["> 100|>= 100", "< 900|<= 900", "AND 5|AND 6", ", 'paid'|", "'paid'|'paid', 'sent'", "a%|%a%",
      "> '2023|>= '2023", "AND c.signup IS NOT NULL|", "AND c.active = 1|", "SELECT|SELECT DISTINCT"]),
    (None, "WITH r AS (SELECT total, rank() OVER (PARTITION BY customer_id ORDER BY total DESC) k "
     "FROM orders) SELECT total FROM r WHERE k <= 5",
     ["<= 5|< 6"], ["<=|<", "rank|dense_rank", "rank|row_number", "DESC|", "PARTITION BY customer_id|"]),
    (None, "WITH RECURSIVE u(id, d) AS (SELECT id, 0 FROM customers WHERE manager_id IS NULL UNION ALL "
     "SELECT c.id, d + 1 FROM customers c JOIN u ON c.manager_id = u.id) SELECT id, d FROM u",
     ["d + 1|1 + d"], ["d + 1|1"]),
    (None, "SELECT e.name FROM customers e JOIN customers m ON e.manager_id = m.id WHERE e.signup < m.signup",
     [], ["<|<=", "SELECT e|SELECT m"]),
    (None, "SELECT avg(qty) FROM orders", ["avg(qty)|sum(qty) * 1.0 / count(qty)"],
     ["avg(qty)|sum(qty) / count(qty)", "avg(qty)|sum(qty) * 1.0 / count(*)", "qty|DISTINCT qty",
      "avg(qty)|round(avg(qty), 2)", "qty|abs(qty)"]),
    (None, "SELECT id FROM big WHERE qty > 3", ["qty > 3|NOT qty <= 3"], ["big|orders", ">|>="]),
    (None, "SELECT name FROM customers WHERE id = (SELECT customer_id FROM orders ORDER BY qty DESC LIMIT 1)",
     ["DESC|DESC, id DESC"], ["DESC|"]),
    (None, "SELECT id FROM customers c WHERE NOT EXISTS (SELECT 1 FROM customers WHERE manager_id = c.id)",
     [], ["NOT EXISTS (SELECT 1 FROM customers WHERE manager_id = c.id)|id NOT IN (SELECT manager_id FROM customers)"]),
    (None, "SELECT country FROM customers UNION SELECT status FROM orders", [], ["UNION|UNION ALL", "UNION|EXCEPT"]),
    (None, "SELECT name FROM customers WHERE active", ["active|active = 1"], ["active|NOT active"]),
    (None, "SELECT * FROM customers", ["*|customers.*"], ["*|name"]),
    (None, "SELECT name FROM customers WHERE name ILIKE 'a%' AND EXTRACT(YEAR FROM signup) = 2020",
     ["EXTRACT(YEAR FROM signup)|YEAR(signup)"], ["2020|2021"]),
    ("postgres", "SELECT date_trunc('month', placed), sum(total) FROM public.orders "
     "WHERE placed >= now() - interval '6 months' GROUP BY 1 ORDER BY 1",
     ["public.|", "placed),|placed)::date,"], ["6|5", "'month'|'year'", ">=|>", "public|archive"]),
    ("postgres", "SELECT name FROM customers WHERE name LIKE 'A%'",
     ["LIKE 'A%'|~ '^A'", "name LIKE 'A%'|left(name, 1) = 'A'"], ["LIKE|ILIKE", "'A%'|\"A%\""]),
    ("postgres", "SELECT id FROM customers WHERE signup > current_date - 7", ["7|interval '1 week'"], ["7|8"]),
    ("postgres", "SELECT customer_id FROM orders GROUP BY 1 HAVING count(*) >= ALL "
     "(SELECT count(*) FROM orders GROUP BY customer_id)",
     [">= ALL (SELECT count(*)|= (SELECT max(count(*)) OVER ()"], ["ALL|ANY"]),
    ("postgres", "SELECT customer_id, max(id) FROM orders GROUP BY 1 ORDER BY 1",
     ["customer_id, max(id) FROM orders GROUP BY 1 ORDER BY 1|"
      "DISTINCT ON (customer_id) customer_id, id FROM orders ORDER BY 1, id DESC"], ["max|min"]),
    ("postgres", "SELECT name FROM customers ORDER BY signup DESC LIMIT 1",
     ["DESC LIMIT 1|DESC NULLS FIRST FETCH FIRST 1 ROW ONLY"],
     ["DESC|DESC NULLS LAST", "name|name,", "LIMIT 1|LIMIT 1 WHERE true"]),
    ("mysql", "SELECT `name`, id / 2 FROM customers WHERE country = \"no\" AND YEAR(signup) = 2020",
     ["\"no\"|'NO'", "/ 2|* 0.5", "YEAR(signup) = 2020|signup BETWEEN '2020-01-01' AND '2020-12-31'"],
     ["2020|2021", "/|DIV"]),
    ("bigquery", "SELECT total FROM `p.d.orders` QUALIFY RANK() OVER (PARTITION BY qty ORDER BY total) = 1",
     ["= 1|< 2"], ["RANK|ROW_NUMBER"]),
    ("tsql", "SELECT TOP 5 [name] + '!' FROM dbo.customers WHERE signup > DATEADD(year, -1, GETDATE()) ORDER BY id",
     ["year, -1|month, -12"], ["-1|-2", "!|?", "5|6"]),
    ("snowflake", "SELECT status, median(total) FROM orders GROUP BY ALL", ["ALL|status"], ["median|avg"]),
]  # fmt: skip


@pytest.mark.parametrize("schema", [SCHEMA, None], ids=["schema", "neither"])
@pytest.mark.parametrize(("dialect", "reference", "same", "different"), CASES)
def test_edits(dialect, reference, same, different, schema):
    for edit in same + different:
        output = reference.replace(*edit.split("|"), 1)
        assert output != reference
        verdict = compare_reply(output, reference, schema=schema, dialect=dialect)
        assert verdict.same is (edit in same), (output, verdict.reason)


@pytest.mark.parametrize(
    ("reference", "output"),
    [
        ("SELECT count(*) FROM customers", "SELECT count(DISTINCT id) FROM customers"),
        ("SELECT count(*) FROM customers", "SELECT count(name) FROM customers"),
        ("SELECT count(email) FROM customers", "SELECT count(DISTINCT email) FROM customers"),
        ("SELECT id FROM orders", f"SELECT o.id {JOINED}"),
        ("SELECT id FROM orders WHERE qty > 3", "SELECT id FROM orders WHERE qty >= 4"),
        (
            "SELECT id FROM orders WHERE status != 'new'",
            "SELECT id FROM orders WHERE status IN ('paid', 'sent')",
        ),
    ],
)
def test_rows_keep_the_schemas_keys_types_and_checks(reference, output):
    assert compare_reply(output, reference, schema=SCHEMA).same


@pytest.mark.parametrize(
    ("dialect", "schema"),
    [
        ("postgres", """SET client_encoding = 'UTF8';
            CREATE TABLE public.shop (id bigserial, town character varying(9) NOT NULL, tags text[]);
            CREATE TABLE public.sale (id integer NOT NULL, shop integer NOT NULL, at timestamptz DEFAULT now());
            ALTER TABLE ONLY public.shop ADD CONSTRAINT k PRIMARY KEY (id);
            ALTER TABLE ONLY public.sale ADD CONSTRAINT f FOREIGN KEY (shop) REFERENCES public.shop(id);
            CREATE UNIQUE INDEX u ON public.shop USING btree (town);"""),
        ("mysql", """CREATE TABLE `shop` (`id` int(11) NOT NULL AUTO_INCREMENT, `town` enum('a','b') NOT NULL,
              PRIMARY KEY (`id`), UNIQUE KEY `u` (`town`)) ENGINE=InnoDB;
            CREATE TABLE sale (id int, shop int NOT NULL COMMENT 'where', KEY (shop),
              CONSTRAINT f FOREIGN KEY (shop) REFERENCES shop (id));
            INSERT INTO shop (town) VALUES ('a'); INSERT INTO sale VALUES (1, 1);"""),
    ],
    ids=["postgres", "mysql"],
)  # fmt: skip
@pytest.mark.parametrize("is_named", [True, False])
def test_other_dialects_schemas_keep_their_keys(dialect, schema, is_named):
    reference = "SELECT count(*) FROM sale GROUP BY shop"
    output = "SELECT count(*) FROM sale JOIN shop ON shop.id = sale.shop GROUP BY town"
    options = {"schema": schema, "dialect": dialect if is_named else None}
    assert compare_reply(output, reference, **options).same
    assert compare_reply(output.replace("sale.shop", "sale.id"), reference, **options).same is False


def test_a_schema_as_sqlite_lists_it():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(SCHEMA.replace("PRIMARY KEY", "PRIMARY KEY AUTOINCREMENT"))
        listed = [sql for (sql,) in connection.execute("SELECT sql FROM sqlite_master") if sql]
    for separator in ";", "\n":
        output, schema = "SELECT count(name) FROM customers", separator.join(listed)
        assert compare_reply(output, "SELECT count(*) FROM customers", schema=schema).same


@pytest.mark.parametrize(
    ("output", "same"),
    [
        ("SELECT TOP 3 name FROM t WHERE note = 'it''s' ORDER BY id", True),
        ("SELECT name FROM t WHERE note = $$it's$$ ORDER BY id LIMIT 3", True),
        ("SELECT name FROM t WHERE note = 'it\\'s' ORDER BY id LIMIT 3", True),
        ("SELECT TOP 4 name FROM t WHERE note = 'it''s' ORDER BY id", False),
    ],
)
def test_common_dialects_need_not_be_named(output, same):
    reference = "SELECT name FROM t WHERE note = 'it''s' ORDER BY id LIMIT 3"
    assert compare_reply(output, reference).same is same


def test_the_table_in_a_comment_is_small_and_really_tells_them_apart():
    reference = f"SELECT c.name, count(*) {JOINED} GROUP BY c.id"
    output = reference.replace("BY c.id", "BY c.name")
    *given, expected, got = compare_reply(output, reference, schema=SCHEMA).details["tables"]
    assert [len(table["rows"]) for table in given] == [2, 2]
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(f"PRAGMA foreign_keys = on; {SCHEMA}")
        for table in given:
            name, marks = table["title"].split()[-1], ", ".join("?" * len(table["columns"]))
            insert = f"INSERT INTO {name} ({', '.join(table['columns'])}) VALUES ({marks})"
            connection.executemany(insert, table["rows"])
        assert list(map(list, connection.execute(reference))) == expected["rows"]
        assert list(map(list, connection.execute(output))) == got["rows"] != expected["rows"]


def test_verdicts_and_comments_are_the_same_in_every_run():
    program = f"""
from refevals.kinds.query.comparison import compare_reply
query = "SELECT c.name {JOINED} WHERE length(c.email) > 3 AND o.placed > date('now') AND random() > 0"
print(compare_reply(query.replace("> 3", ">= 3"), query))
"""
    runs = {
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    [printed] = runs
    assert b"same=False" in printed


@pytest.mark.parametrize(
    ("expression", "construct"),
    [
        ("age(signup)", "AGE"),
        ("unnest(array_agg(name))", "UNNEST"),
        ("percentile_cont(0.5) WITHIN GROUP (ORDER BY id)", "WITHIN GROUP"),
        ("to_char(signup, 'Day')", "TO_CHAR"),
        ("signup AT TIME ZONE 'UTC'", "AT TIME ZONE"),
        ("name::json ->> 'a'", "->>"),
    ],
)
def test_what_cannot_be_translated_is_named_unless_both_parse_alike(expression, construct):
    query, plain = f"SELECT {expression} FROM customers", "SELECT name FROM customers"
    for output, reference, side in (query, plain, "output"), (plain, query, "reference"):
        verdict = compare_reply(output, reference, dialect="postgres")
        assert verdict.same is None
        assert verdict.reason.startswith(f"The {side} uses")
        assert construct in verdict.reason
    alike = compare_reply(f"select {expression} as x from Customers c", query, dialect="postgres")
    assert (alike.same, alike.alike) == (True, True)


@pytest.mark.parametrize(
    ("output", "reference", "reason"),
    [
        ("SELECT b FROM t WHERE 0", "SELECT a FROM t WHERE 1 = 0", "finds nothing"),
        ("SELECT a FROM t", "SELECT a FROM t LIMIT 1000000", "1,000,000 rows"),
        ("SELECT 1", "SELEC a FROM t", "The reference"),
        ("DELETE FROM t", "DELETE FROM t", "The reference is no read-only query"),
    ],
)
def test_no_verdict_is_guessed(output, reference, reason):
    verdict = compare_reply(output, reference)
    assert verdict.same is None
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("output", "is_alike"),
    [
        ("select X.a as b from T x join U y on y.k = x.k where (1 < y.n) and x.m = 'A'", True),
        ("SELECT t.a FROM u, t WHERE t.k = u.k AND t.m = 'A' AND u.n > 1", True),
        ("SELECT t.a FROM t JOIN u ON t.k = u.k WHERE t.m = 'A' AND NOT u.n <= 1", False),
    ],
)
def test_a_pass_says_whether_the_two_parse_alike(output, is_alike):
    verdict = compare_reply(
        output, "SELECT t.a FROM t JOIN u ON t.k = u.k WHERE t.m = 'A' AND u.n > 1"
    )
    assert (verdict.same, verdict.alike) == (True, is_alike)
