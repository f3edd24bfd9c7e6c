"""What the names in a query refer to: a column's table, through aliases and subqueries."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from sqlglot import exp

from refevals.kinds.query.parsing import Node, Query
from refevals.kinds.query.schema import Place, Table

_DEEPEST, _MOST_LEVELS, _MOST_STEPS = 12, 1_000, 200_000
_SELECT_LISTS_SEE_THEIR_ALIASES = "clickhouse", "databricks", "duckdb", "redshift", "snowflake"


class Source(NamedTuple):
    """An item of a FROM clause. One with neither table nor query is a function or VALUES."""

    node: Node
    table: str | None = None
    query: Node = None
    columns: tuple[str, ...] = ()
    """The names that its alias gives to its columns."""


class Origin(NamedTuple):
    """Where a column may come from: a table's column, or expressions of a subquery or an alias."""

    source: Source | None
    place: Place | None = None
    expressions: tuple[Node, ...] = ()


class Names:
    """It raises RecursionError for queries so tangled that following them would take long."""

    def __init__(self, queries: list[Query], views: Mapping[str, Query]) -> None:
        self.tables: Mapping[str, Table] = {}
        """To be set before `origin` is asked."""
        self.queries = list(queries)
        """With the views that they use."""
        self.used: dict[str, str] = {}
        """The tables that they read, and how each was spelt."""
        self.used_views: list[str] = []
        self._views = views
        self._sees_earlier_items = queries[0].dialect in _SELECT_LISTS_SEE_THEIR_ALIASES
        self._sources: dict[int, list[Source]] = {}
        self._origins: dict[int, Origin | None] = {}
        self._numbers: dict[int, int] = {}
        self._steps = 0
        for query in self.queries:  # It grows.
            if len(query.nodes) > _MOST_LEVELS and _depth(query.nodes[-1]) > _MOST_LEVELS:
                raise RecursionError
            seen: Counter[str | None] = Counter()
            for select in query.having(exp.Select):
                self._sources[id(select)] = sources = list(map(self._source, _from_items(select)))
                for source in sources:
                    seen[source.table] += 1
                    self._numbers[id(source.node)] = seen[source.table]

    def having(self, *kinds: type) -> list[Node]:
        return [node for query in self.queries for node in query.having(*kinds)]

    def sources(self, select: Node) -> list[Source]:
        return self._sources.get(id(select), [])

    def number(self, node: Node) -> int | None:
        """Tells a FROM item from the others of its query that read the same table."""
        return self._numbers.get(id(node))

    def origin(self, column: Node) -> Origin | None:
        if column.is_star:
            return None
        if id(column) not in self._origins:
            found = (each for scope in self.candidates(column) for each in scope)
            self._origins[id(column)] = next(filter(self.exists, found), None)
        return self._origins[id(column)]

    def exists(self, origin: Origin) -> bool:
        if origin.place is None:
            return True
        table, column = origin.place
        return table in self.tables and column in self.tables[table].columns

    def is_text(self, node: Node) -> bool:
        """SQLite reads "Bob" as a text where no column has that name."""
        return may_be_text(node) and self.origin(node) is None

    def candidates(self, column: Node) -> Iterator[list[Origin]]:
        """All that it could be without a schema, from the innermost query outwards."""
        name, qualifier = column.name.lower(), column.table.lower()
        for scope, clause in _scopes(column):
            if not isinstance(scope, exp.Select):
                yield self.outputs(Source(scope, query=scope), name)
                return
            self._spend(len(self.sources(scope)))
            found = [
                origin
                for source in self.sources(scope)
                if not qualifier or source.node.alias_or_name.lower() == qualifier
                for origin in self.outputs(source, name)
            ]
            if not qualifier and (clause != "expressions" or self._sees_earlier_items):
                self._spend(len(scope.expressions))
                items = takewhile(lambda item: not _holds(item, column), scope.expressions)
                aliased = (each for each in items if each.alias.lower() == name)
                aliases = [Origin(None, expressions=(each.this,)) for each in aliased]
                is_sort_key = clause == "order" and isinstance(column.parent, exp.Ordered)
                found = aliases + found if is_sort_key else found + aliases
            if found:
                yield found

    def outputs(self, source: Source, name: str, depth: int = 0) -> list[Origin]:
        self._spend(1)
        if source.table:
            return [Origin(source, (source.table, name))]
        selects = branches(source.query) if source.query and depth < _DEEPEST else []
        if not selects:
            return [Origin(source)] if name in source.columns or not source.columns else []
        names = source.columns or [each.output_name.lower() for each in selects[0].expressions]
        self._spend(len(names) + len(selects))
        if name in names:
            at = names.index(name)
            items = (item for select in selects for item in select.expressions[at : at + 1])
            return [Origin(source, expressions=tuple(item.unalias() for item in items))]
        return [
            origin._replace(source=source)
            for inner in self.starred(selects[0])
            for origin in self.outputs(inner, name, depth + 1)
        ]

    def starred(self, select: Node) -> list[Source]:
        stars = {each.text("table").lower() for each in select.expressions if each.is_star}
        named = ((each, each.node.alias_or_name.lower()) for each in self.sources(select))
        return [source for source, name in named if "" in stars or name in stars]

    def meaning(self, node: Node) -> Node:
        """The expression that an alias stands for, or else the node itself."""
        for _ in range(_DEEPEST):
            origin = self.origin(node) if isinstance(node, exp.Column) else None
            if not (origin and origin.expressions):
                break
            node = origin.expressions[0]
        return node

    def places(self, node: Node, depth: int = 0) -> list[Place]:
        """The columns of tables whose values an expression gives unchanged."""
        self._spend(1)
        if depth > _DEEPEST:
            return []
        if isinstance(node, exp.Column):
            origin = self.origin(node)
            if origin is None or origin.place:
                return [origin.place] if origin and origin.place else []
            inner = list(origin.expressions)
        elif isinstance(node, exp.Query):
            inner = [select.expressions[0] for select in branches(node)]
        elif isinstance(node, exp.Paren | exp.Alias | exp.Min | exp.Max | exp.Any | exp.All):
            inner = [node.this]
        else:
            return []
        return [place for each in inner for place in self.places(each, depth + 1)]

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise RecursionError

    def _source(self, node: Node) -> Source:
        columns = tuple(map(str.lower, node.alias_column_names))
        if isinstance(node, exp.Subquery | exp.Lateral) and branches(node.this):
            return Source(node, query=node.this, columns=columns)
        if not (isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier)):
            return Source(node, columns=columns)
        name = node.name.lower()
        if common := _common_table(node):
            own = tuple(map(str.lower, common.alias_column_names))
            return Source(node, query=common.this, columns=columns or own)
        if view := self._views.get(name):
            if name not in self.used_views:
                self.used_views.append(name)
                self.queries.append(view)
            return Source(node, query=view.tree, columns=columns)
        self.used.setdefault(name, node.name)
        return Source(node, name)


def may_be_text(node: Node) -> bool:
    return isinstance(node, exp.Column) and not node.table and bool(node.this.args.get("quoted"))


def branches(query: Node) -> list[Node]:
    """The SELECTs that a UNION or the like is made of, from the left."""
    found, rest = [], [query]
    while rest:
        node = rest.pop()
        if isinstance(node, exp.Select):
            found.append(node)
        elif isinstance(node, exp.SetOperation):
            rest += node.expression, node.this
        elif isinstance(node, exp.Subquery):
            rest.append(node.this)
    return found


def _depth(node: Node) -> int:
    levels = 0
    while node := node.parent:
        levels += 1
    return levels


def _holds(node: Node, part: Node) -> bool:
    while part is not None and part is not node:
        part = part.parent
    return part is node


def _from_items(node: Node) -> Iterator[Node]:
    for clause in filter(None, [node.args.get("from_"), *(node.args.get("joins") or ())]):
        item = clause.this
        while isinstance(item, exp.Subquery) and not branches(item):  # Joins in brackets
            yield from _from_items(item)
            item = item.this
        yield item
        yield from _from_items(item)


def _scopes(node: Node) -> Iterator[tuple[Node, str]]:
    """The queries whose names a node can see, each with the clause in which it lies."""
    is_hidden = False
    while parent := node.parent:
        is_item = isinstance(parent, exp.From | exp.Join | exp.CTE) and node.arg_key == "this"
        is_hidden = is_hidden or (is_item and isinstance(node, exp.Query))
        is_sorting = isinstance(parent, exp.Query) and node.arg_key == "order"
        if isinstance(parent, exp.Select) or is_sorting:
            if not is_hidden:
                yield parent, node.arg_key
            is_hidden = False
        node = parent


def _common_table(table: Node) -> Node:
    """The part of a WITH clause that this name refers to, if any."""
    name, node, inside = table.name.lower(), table, set()
    while node and not table.db:
        inside.add(id(node))
        for common in node.args["with_"].expressions if node.args.get("with_") else ():
            can_recur = isinstance(common.this, exp.SetOperation)
            if common.alias.lower() == name and (can_recur or id(common) not in inside):
                return common
        node = node.parent
    return None
