"""The options `row_weights` and `totals`: the columns that say how much each row stands for."""

from collections.abc import Iterator

import numpy as np

from pyfuncs.basics.errors import UserError
from pyfuncs.basics.language import _
from pyfuncs.options.roles import Role
from pyfuncs.tables.cells import words
from pyfuncs.tables.cells.grid import cut
from pyfuncs.tables.choices import Finder
from pyfuncs.tables.record import ColumnReason as Why
from pyfuncs.tables.table import Column, Table

_OF_A_SURVEY = r"(survey|sampl(e|ing)|final|case|design|resp\w*|person|post ?strat\w*|rim|[0-9]+)"
_HEADING = words.Words(
    rf"({_OF_A_SURVEY} ?)*(weight(s|ing)?|wt|wgt|wght)( ?{_OF_A_SURVEY})*|.*(权重|权数|加权系数).*"
)
_NEAR_ONE = 0.1


def weighed(table: Table) -> Table:
    """Mark the column of survey weights, which then is neither a feature nor described."""
    asked, marked = table.options.row_weights, table.row_weights
    if asked == "auto":
        is_open = not (marked or table.grid.reading or table.options.axis == "columns")
        found = list(filter(_looks_like_weights, table.columns)) if is_open else []
        if len(found) != 1 or not {*table.with_role(Role.FEATURE)} - {*found}:
            return table
    else:
        table = table.with_roles([marked] if marked else [], Role.DESCRIBE, Why.NOT_CHOSEN)
        found = [] if asked == "none" else [_numbers_named(table, asked, "row_weights")]
    return table.with_roles(found, Role.DESCRIBE, Why.ROW_WEIGHTS)


def weight_notices(table: Table) -> Iterator[str]:
    """Say that weights were guessed, or that a feature beside ratings may be weights."""
    if table.options.row_weights != "auto":
        return
    if table.row_weights:
        yield _(
            '"{name}" was taken for survey weights: it weighs the sizes, shares and means, and '
            "does not shape the clusters. If it is a measurement, set row_weights to none.",
            name=cut(table.row_weights.name),
        )
    features = table.with_role(Role.FEATURE)
    for column in (each for each in features if each.headed(_HEADING)):
        ratings = sum(each.is_whole and each.known.max(initial=0) <= 10 for each in features)
        if column.reason is Why.NUMBERS and ratings >= max(3, len(features) - 2):
            yield _(
                '"{name}" shapes the clusters. If it holds survey weights, give it as row_weights.',
                name=cut(column.name),
            )


def totals_named(table: Table) -> list[Column]:
    """The columns of `totals`."""
    places = Finder.of(table.columns).all(table.options.totals, "totals")
    return [_numbers_named(table, table.columns[place].name, "totals") for place in places]


def _looks_like_weights(column: Column) -> bool:
    if column.reason not in (Why.NUMBERS, Why.NOT_CHOSEN) or not column.is_numeric:
        return False
    is_called_so = column.headed(_HEADING) and len(column.known)
    return bool(is_called_so and abs(np.mean(column.known) - 1) <= _NEAR_ONE)


def _numbers_named(table: Table, name: str, option: str) -> Column:
    column = table.columns[Finder.of(table.columns).all([name], option)[0]]
    if column.is_excluded or not column.is_numeric or table.distances is not None:
        message = _(
            '{option} needs a column of numbers that is not ignored, and "{name}" is none.',
            option=option,
            name=cut(column.name),
        )
        raise UserError(message, option)
    return column
