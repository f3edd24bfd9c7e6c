"""From CREATE and INSERT statements, in any dialect, to a script for SQLite and a `Schema`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

from sqlglot import exp
from sqlglot.errors import SqlglotError

from refevals.kinds.query.engines.limits import MOST_SECONDS, workers
from refevals.kinds.query.engines.sqlite import describe_script
from refevals.kinds.query.faults import QueryError, UndecidedError, UntranslatableError
from refevals.kinds.query.parsing import Node, Query, statements
from refevals.kinds.query.rewriting import IGNORE_CASE
from refevals.kinds.query.schema import Schema, quoted
from refevals.kinds.query.translation import to_sqlite
from refevals.running.workers import StoppedError

_TYPES = {
    "BOOLEAN": {exp.DType.BOOLEAN, exp.DType.BIT},
    "DATE": {exp.DType.DATE},
    "DATETIME": exp.DataType.TEMPORAL_TYPES - {exp.DType.TIME, exp.DType.TIMETZ},
    "INTEGER": {*exp.DataType.INTEGER_TYPES, exp.DType.SERIAL, exp.DType.BIGSERIAL, exp.DType.YEAR},
    "REAL": exp.DataType.REAL_TYPES,
}
_CREATE_TABLE = re.compile(r"create\s+table\b", re.IGNORECASE)
# A schema that was read from sqlite_master has SQLite's own tables, and no semicolons.
_SQLITES_OWN = re.compile(r"CREATE TABLE sqlite_\w+\([\w,]+\)")
_UNENDED = re.compile(
    r"(?<=\))(?=[ \t\r]*\n\s*CREATE\s+(?:TABLE|VIEW|INDEX|UNIQUE)\s)", re.IGNORECASE
)
_LIKELY_DIALECTS = "sqlite", "postgres", "mysql"


@lru_cache(maxsize=256)
def read_schema(text: str, dialect: str | None) -> tuple[Schema, str]:
    """With the script that makes its tables and their rows."""
    text, reasons = _SQLITES_OWN.sub("", _UNENDED.sub(";", text)), []
    for each in [dialect] if dialect else _LIKELY_DIALECTS:
        try:
            script = text if each == "sqlite" else _translated(statements(text, each), each)
            schema = workers.call(describe_script, script, seconds=MOST_SECONDS)
        except (QueryError, SqlglotError, UntranslatableError, StoppedError) as error:
            reason = getattr(error, "reason", None) or str(error).partition("\n")[0]
            reasons.append(reason.replace("The output", "It").rstrip(".") or "it takes too long")
        else:
            if schema.tables or schema.views:
                return schema, script
            reasons.append("it creates no table")
    raise UndecidedError(
        f"The schema cannot be read: {reasons[0]:.300}. Give the CREATE TABLE statements "
        "themselves, each ended by a semicolon, and name their dialect."
    )


def views_of(schema: Schema) -> Mapping[str, Query]:
    return {name: view for name, sql in schema.views.items() if (view := _view(sql))}


@lru_cache(maxsize=256)
def _view(definition: str) -> Query | None:
    with suppress(SqlglotError):
        [create] = statements(definition, "sqlite")
        if isinstance(create.expression, exp.Query):
            tree = create.expression.pop()
            # As in CREATE VIEW totals (shop, total) AS …
            for item, name in zip(list(tree.selects), create.this.expressions, strict=False):
                item.replace(exp.alias_(item.unalias(), name.name))
            return Query(definition, "sqlite", tree)
    return None


def _translated(trees: list[Node], dialect: str) -> str:
    """Only what bears on the rows is kept: types, keys, checks, views and INSERTs."""
    tables: dict[str, tuple[str, list[Node]]] = {}
    rest = []
    for tree in trees:
        table, kind = tree.find(exp.Table), tree.text("kind").upper()
        name = table.name if table else ""
        if isinstance(tree, exp.Create) and kind == "TABLE" and not tree.expression:
            tables[name.lower()] = name, list(tree.this.expressions)
        elif isinstance(tree, exp.Alter) and name.lower() in tables:
            for action in tree.args.get("actions") or ():
                is_wrapped = isinstance(action, exp.AddConstraint)
                tables[name.lower()][1].extend(action.expressions if is_wrapped else [action])
        elif isinstance(tree, exp.Create) and kind in ("TABLE", "VIEW"):
            rest.append(_from_a_query(tree, name, kind, dialect))
        elif isinstance(tree, exp.Create) and tree.args.get("unique") and name.lower() in tables:
            keys = [each.this for each in tree.find_all(exp.Ordered)]
            if not tree.find(exp.Where) and all(isinstance(key, exp.Column) for key in keys):
                unique = exp.UniqueColumnConstraint(this=exp.Schema(expressions=keys))
                tables[name.lower()][1].append(unique)
        elif isinstance(tree, exp.Insert):
            rest.append(to_sqlite(tree, dialect))
        elif isinstance(tree, exp.Command) and _CREATE_TABLE.match(written := tree.sql()):
            raise UntranslatableError(written[:60])  # sqlglot did not understand it.
    creates = (_table(name, parts, dialect) for name, parts in tables.values())
    return ";\n".join([*creates, *rest])


def _from_a_query(create: Node, name: str, kind: str, dialect: str) -> str:
    try:
        query = to_sqlite(create.expression, dialect)
    except UntranslatableError:
        if kind == "TABLE":
            raise
        query = f"SELECT {quoted(f'the view {name}')}()"  # Only the queries that read it fail.
    names = _listed(create.this.expressions) if create.this.expressions else ""
    return f"CREATE {kind} {quoted(name)} {names} AS {query}"


def _table(name: str, parts: list[Node], dialect: str) -> str:
    columns, constraints = [], []
    for part in parts:
        if isinstance(part, exp.ColumnDef):
            own = [each.kind for each in part.constraints if isinstance(each, exp.ColumnConstraint)]
            columns.append(" ".join(_column(part, own, dialect)))
            constraints += [_constraint(each, [part], dialect) for each in own]
        else:
            inner = part.expressions if isinstance(part, exp.Constraint) else [part]
            constraints += [_constraint(each, [], dialect) for each in inner]
    return f"CREATE TABLE {quoted(name)} ({', '.join([*columns, *filter(None, constraints)])})"


def _column(column: Node, constraints: list[Node], dialect: str) -> Iterator[str]:
    name, kind = quoted(column.name), column.kind and column.kind.this
    stored = next((each for each, kinds in _TYPES.items() if kind in kinds), "TEXT")
    if kind is exp.DType.DECIMAL and [each.name for each in column.kind.expressions[1:]] == ["0"]:
        stored = "INTEGER"
    yield from (name, stored)
    if stored == "TEXT" and dialect in IGNORE_CASE:
        yield "COLLATE NOCASE"
    if kind is exp.DType.ENUM and (choices := column.kind.expressions):
        yield f"CHECK ({name} IN ({', '.join(each.sql('sqlite') for each in choices)}))"
    for each in constraints:
        if isinstance(each, exp.NotNullColumnConstraint) and not each.args.get("allow_null"):
            yield "NOT NULL"
        with suppress(UntranslatableError):
            if isinstance(each, exp.DefaultColumnConstraint):
                yield f"DEFAULT ({to_sqlite(each.this, dialect)})"
            elif isinstance(each, exp.ComputedColumnConstraint):
                yield f"AS ({to_sqlite(each.this, dialect)})"


def _constraint(node: Node, own: list[Node], dialect: str) -> str | None:
    """`own` is the column in whose definition it stands, if any."""
    if isinstance(node, exp.PrimaryKey | exp.PrimaryKeyColumnConstraint):
        columns = own or node.expressions
        return f"PRIMARY KEY {_listed(columns)}" if columns else None
    if isinstance(node, exp.UniqueColumnConstraint) and (own or node.this):
        return f"UNIQUE {_listed(own or node.this.expressions)}"
    if isinstance(node, exp.Reference | exp.ForeignKey) and (parent := node.find(exp.Reference)):
        theirs = _listed(parent.this.expressions) if parent.this.expressions else ""
        table = quoted(parent.find(exp.Table).name)  # type: ignore[union-attr]
        return f"FOREIGN KEY {_listed(own or node.expressions)} REFERENCES {table} {theirs}"
    if isinstance(node, exp.CheckColumnConstraint | exp.Check) and not node.find(exp.Anonymous):
        with suppress(UntranslatableError):
            return f"CHECK ({to_sqlite(node.this, dialect)})"
    return None


def _listed(columns: list[Node]) -> str:
    return f"({', '.join(quoted(each.find(exp.Identifier).name) for each in columns)})"
