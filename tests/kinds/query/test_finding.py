"""Telling a query from prose, and finding it in a reply."""

import json
import subprocess
import sys

import pytest

from refevals.kinds.query.comparison import compare_reply
from refevals.kinds.query.recognition import is_query

QUERY = "SELECT name FROM users WHERE age > 18"
LINES = "SELECT name\nFROM users\nWHERE age > 18"
WRONG = "SELECT name FROM users WHERE age < 18"


@pytest.mark.parametrize(
    "text",
    [
        QUERY,
        LINES,
        "select name from users",
        "Select Name From Users",
        "SELECT * FROM t;",
        "SELECT NAME FROM USERS",
        "SELECT 1 + 1;",
        "SELECT 1",
        "select count(*) n from users u",
        "select name from users u join pets p on u.id = p.owner",
        "SELECT 名字 FROM 用户",
        "SELECT a FROM t WHERE b = 'the blue option.'",
        "SELECT DISTINCT t.a FROM t ORDER BY a DESC NULLS LAST",
        "SELECT a FROM t WHERE d > now() - INTERVAL 1 DAY ORDER BY a",
        "SELECT d AT TIME ZONE 'UTC', CAST(a AS DOUBLE PRECISION) FROM t",
        "SELECT sum(a) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) FROM t",
        "SELECT a FROM t OFFSET 5 ROWS FETCH NEXT 5 ROWS ONLY",
        "-- adults\n" + QUERY,
        f"```sql\n{QUERY}\n```",
        "WITH a AS (SELECT 1) SELECT * FROM a",
        "with recursive n(i) as (select 1) select i from n",
        "(SELECT a FROM t) UNION (SELECT a FROM u)",
    ],
)
def test_queries_are_recognised(text):
    assert is_query(text)


@pytest.mark.parametrize(
    "text",
    [
        "Select the blue option from the menu",
        "select the blue option from the menu",
        "SELECT THE BLUE OPTION FROM THE MENU",
        "Select blue from menu",
        "Select one from the list.",
        "Select File > Save As from the menu",
        "Select Settings > Privacy",
        "Select all",
        "Select 'Export' from the menu",
        "SELECT",
        "Selection bias",
        "With care, as (always) before",
        "Paris",
        "DELETE FROM users",
        "",
    ],
)
def test_prose_is_no_query(text):
    assert not is_query(text)


def test_ordinary_text_loads_no_parser():
    program = (
        "import sys, refevals; refevals.sql_match;"
        "refevals.answer_match(outputs='Oslo', reference_outputs='Select Oslo from the list');"
        "sys.exit('sqlglot' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("query", [QUERY, LINES, QUERY.lower()], ids=["line", "lines", "lower"])
@pytest.mark.parametrize(
    "frame",
    [
        "%s",
        "  %s ;\n",
        "```sql\n%s\n```",
        "```\n%s;\n```\nIt's done, isn't it?",
        "```SQLite\r\n%s\r\n```",
        "```%s```",
        "```sql %s```",
        "Here's the query:\n```sql\n%s",
        "~~~sql\n%s\n~~~",
        "%s\n```",
        "<sql>%s</sql>",
        "<answer>\n```sql\n%s\n```\n</answer>",
        "SQL: %s",
        "SQLQuery: %s\nSQLResult: [('Ann',)]",
        "Use `%s` to get them.",
        'The query is "%s".',
        "**%s**",
        "The query is %s. It lists adults.",
        "To select the adults from the table, run:\n\n%s\n\nThis works",
        "Select the adults with this:\n%s;\nWith it, you get their names.",
        "%s; This selects the adults.",
        "%s\n\nExplanation:\n- SELECT name picks the column\n- `SELECT name` is first",
        "%s\n\nWhere needed, add an index.",
        "查询如下：%s。它返回成年人。",
        "%s<|im_end|>",
        "```sql\nCREATE TABLE users (name, age);\n```\n```sql\n%s\n```\n```\nAnn\n```",
        f"```sql\n{WRONG}\n```\nNo, rather:\n```sql\n%s\n```",
        f"First I tried {WRONG}; it was wrong.\nFinal answer: %s",
        "```sql\n%s\n```\nThe part\n```sql\nSELECT name\n```\npicks the column.",
        "```sql\n%s\n```\nThe part\n```sql\nSELECT name FROM users\n```\nreads the table.",
    ],
)
def test_the_query_is_found_with_its_span(frame, query):
    reply = frame % query
    verdict = compare_reply(reply, QUERY)
    assert verdict.same, verdict
    assert reply[slice(*verdict.span)].rstrip("; ") == query
    assert compare_reply(reply.replace("> 18", ">= 18"), QUERY).same is False


def test_a_query_in_json():
    reply = json.dumps({"why": "Select the adults.", "sql": LINES})
    assert compare_reply(reply, QUERY).same


def test_a_last_draft_counts_even_if_it_is_wrong():
    for last in WRONG, "SELECT name FROM users WHERE":
        assert compare_reply(f"```sql\n{QUERY}\n```\nOr:\n```sql\n{last}\n```", QUERY).same is False


@pytest.mark.parametrize(
    "reply",
    [
        "SELECT name FROM users\nWHERE age = = 1",
        "SELECT name FROM users\nWHER age > 1",
        "SELECT name FROM users\nWhere age >",
        "SELECT name FROM users; DROP TABLE users",
        "SELECT name FROM users; drop table users;",
        "SELECT name FROM users; -- then\nDELETE FROM users",
        "SELECT name FROM users;\nSELECT name FROM users",
        "SELECT name FROM users; COMMIT",
        "SELECT name FROM users; REINDEX users",
        "DROP TABLE x; SELECT name FROM users",
        "Run this: INSERT INTO copy SELECT name FROM users",
        "CREATE TABLE copy AS SELECT name FROM users",
        "EXPLAIN SELECT name FROM users",
        "SELECT a FORM t WHERE b IN (SELECT name FROM users)",
        "SELEC a FROM t WHERE b IN (SELECT name FROM users)",
        "I cannot select anything from that.",
        "",
    ],
)
def test_no_right_query_is_cut_out_of_a_wrong_text(reply):
    assert compare_reply(reply, "SELECT name FROM users").same is False
