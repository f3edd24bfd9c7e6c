"""A report's rows, as the outputs that its views show."""

from refevals.data.case import Case
from refevals.data.table import Table
from refevals.report.row import of_row
from refevals.report.views.best_reference import BestReference
from refevals.report.views.view import Output
from refevals.scoring.average import weights_of
from refevals.scoring.column import Columns

_ROUNDING = 1e-6


class Outputs:
    def __init__(self, table: Table, columns: Columns) -> None:
        self._table, self._columns = table, columns
        recipes = {name: column.spec.recipe for name, column in columns.items()}
        self._best = BestReference(recipes, weights_of(columns))

    def __getitem__(self, row: int) -> Output:
        table, columns = self._table, self._columns
        text = table.outputs[row]
        whole = table.whole_outputs[row] if table.whole_outputs else None
        errors, answers = of_row(columns, "errors", row), of_row(columns, "answers", row)
        is_best = {
            name: abs(column.scores[row] - column.spec.best) < _ROUNDING
            for name, column in columns.items()
            if name not in errors
        }
        # Where some metrics say yes or no, they decide. Otherwise only full marks are a pass.
        verdicts = [is_best[name] for name in is_best if columns[name].spec.best is True]
        case = Case(text, table.references[row], table.inputs[row])
        return Output(
            text,
            self._best.first(case, of_row(columns, "details", row)),
            passed=all(verdicts or is_best.values()),
            is_forgiven=any(is_best.values()),
            by_answer=answers.keys() >= is_best.keys() and text not in answers.values(),
            whole=None if whole == text else whole,
            answers={name: answer for name, answer in answers.items() if answer != text},
            comments=of_row(columns, "comments", row),
            errors=errors,
        )
