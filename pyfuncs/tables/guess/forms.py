"""Tables that do not have one row for each sample: lists of pairs, and two halves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyfuncs.basics.errors import UserError
from pyfuncs.basics.language import _
from pyfuncs.basics.shortening import ShortNames
from pyfuncs.options.roles import Role
from pyfuncs.tables.cells import words
from pyfuncs.tables.cells.addresses import column_letters
from pyfuncs.tables.cells.columns import category_key
from pyfuncs.tables.guess.header import unique_names
from pyfuncs.tables.guess.matrix_table import as_matrix
from pyfuncs.tables.record import Coding, ColumnReason, Content
from pyfuncs.tables.sources.limits import check_size
from pyfuncs.tables.table import Column, RowNames, Table


def from_pairs(table: Table) -> Table | None:
    """Turn rows of two objects and their distance into the matrix of those objects."""
    options = table.options
    columns = [each for each in table.columns if not each.is_excluded]
    if len(columns) > 3 and columns[0].is_numeric and not columns[1].is_numeric:
        columns = columns[1:]  # It numbers the pairs.
    measures = [each for each in columns[2:] if each.is_numeric]
    if not measures or len(table.rows) < 3:
        return None
    is_declared = options.data_kind in ("distances", "similarities")
    if not is_declared and (options.data_kind != "auto" or options.features or options.label_col):
        return None
    called = [each for each in measures if each.headed(words.PAIR_VALUE)]
    one, other, measure, is_called = *columns[:2], (called or measures)[0], bool(called)
    is_similar = options.data_kind == "similarities" or (
        not is_declared and measure.headed(words.SIMILARITY)
    )
    may_be_numbered = is_called or (is_declared and len(table.rows) > 3)
    if (one.is_numeric or other.is_numeric) and not (may_be_numbered and len(columns) == 3):
        return None
    texts = one.texts() + other.texts()
    names = {category_key(text): text.strip() for text in texts}
    keys = {key: index for index, key in enumerate(names)}
    first, second = np.array([keys[category_key(text)] for text in texts]).reshape(2, -1)
    size = len(keys)
    share_objects = len(np.intersect1d(first, second)) >= size - 2
    lists_half_the_pairs = 4 * len(first) >= size * (size - 1)
    if size < 3 or not share_objects or not lists_half_the_pairs:
        return None
    # Beside further columns, such as a match's two scores, it takes a triangle's own order.
    is_triangle = 2 * len(first) == size * (size - 1) and len(set(first < second)) == 1
    if len(columns) > 3 and not (is_triangle or is_declared or (is_called and len(measures) < 4)):
        return None
    check_size(size, size)
    values = np.full((size, size), np.nan)
    values[first, second] = measure.values
    if is_similar and np.isnan(values.diagonal()).all():
        np.fill_diagonal(values, 100 if (measure.values > 1).any() else 1)
    elif not is_similar:
        np.fill_diagonal(values, np.nan_to_num(values.diagonal()))
    values = np.where(np.isnan(values), values.T, values)
    objects = list(names.values())
    is_faulty = ~np.isclose(values, values.T) | ((values < 0) & (not is_similar))
    is_faulty[first, second] |= ~np.isclose(values[first, second], measure.values)
    is_faulty[np.diag_indices(size)] |= values.diagonal() != (values[0, 0] if is_similar else 0)
    if not (is_called or is_declared) and (is_faulty & ~np.isnan(values)).any():
        return None  # Such as the goals of home and away teams.
    for row, column in np.argwhere(is_faulty)[:1]:
        short = ShortNames(objects)
        message = _(
            "The table lists pairs with their distance, but {one} and {other} have none, a "
            "negative one or two different ones. Correct it, or set data_kind to observations.",
            one=short(objects[row]),
            other=short(objects[column]),
        )
        raise UserError(message, "data_kind")
    # An object stands for the first row that it leads; one that leads none, for the row after.
    leads = np.unique(first, return_index=True)[1]
    rows = np.r_[table.rows[leads], table.rows[-1] + 1 + np.arange(size - len(leads))]
    return _matrix_table(replace(table, rows=rows), one, objects, values, is_similar)


def _matrix_table(
    table: Table, first: Column, objects: list[str], values: np.ndarray, is_similar: bool
) -> Table | None:
    name, *names = unique_names([first.name, *objects])
    columns = [replace(first, name=name, role=Role.NAME, reason=ColumnReason.TEXT)]
    columns[0] = replace(columns[0], cells=objects, values=np.zeros(len(objects)))
    for number, (name, own) in enumerate(zip(names, values.T, strict=True), first.number + 1):
        coding = Coding(Content.NUMBERS)
        columns.append(Column(name, number, Role.FEATURE, coding=coding, cells=own, values=own))
    table = replace(
        table, columns=tuple(columns), names=RowNames(len(objects), objects), from_pairs=True
    )
    return as_matrix(table, "similarities" if is_similar else "distances")


def refuse_other_forms(table: Table, headings: Sequence[str]) -> None:
    """Refuse a table in two halves or in long form, unless the features were named."""
    if not table.options.features:
        _refuse_halves(table.columns, headings)


def _refuse_halves(columns: Sequence[Column], headings: Sequence[str]) -> None:
    """Refuse a long table printed in two halves, where each line holds two unrelated rows."""
    half = len(columns) // 2
    first, second = columns[0].categories, columns[half]
    if half < 2 or not all(headings) or headings[:half] != headings[half:] or first is None:
        return
    if set(first).isdisjoint(second.categories or first):
        raise UserError(
            _(
                "The header starts again in column {letter}, as if the table were printed in two "
                "halves. Move the right half under the left one.",
                letter=column_letters(second.number),
            )
        )
