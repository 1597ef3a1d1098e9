"""What each column is for, as its heading and values suggest. A doubtful one only describes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pyfuncs.basics.arrays import Floats
from pyfuncs.numerics.scaling import is_constant
from pyfuncs.options import Options
from pyfuncs.options.roles import Role, compares_shares
from pyfuncs.tables.cells import words
from pyfuncs.tables.cells.grid import Grid
from pyfuncs.tables.guess.column_rules import Columns, distinct_share, is_panel
from pyfuncs.tables.guess.doubts import unread_numbers
from pyfuncs.tables.guess.personal import is_personal
from pyfuncs.tables.guess.rules import find_columns
from pyfuncs.tables.keys import is_counter
from pyfuncs.tables.record import ColumnReason as Why
from pyfuncs.tables.record import Content, Recoding
from pyfuncs.tables.table import Column

_NAME_LENGTH = 40  # Longer texts, on average, are comments.
_NEVER_NAMES = Why.OUR_LABELS, Why.SURVEY_TOOL, Why.PERSONAL, Why.TICKS, Why.CATEGORIES, Why.EMPTY


def guess_roles(
    columns: Sequence[Column],
    headings: Sequence[str],
    grid: Grid,
    chosen: Mapping[int, Role],
    options: Options,
) -> list[Column]:
    """Guess each column's role. `chosen` holds those that the options will give, by position."""
    verdicts = [_by_content(column, options) for column in columns]
    measured = [p for p, verdict in enumerate(verdicts) if verdict[1] in (Why.NUMBERS, Why.SCALE)]
    found = find_columns(Columns(columns, headings, grid, measured))
    columns = list(columns)
    for place, column in enumerate(columns):
        role, reason = found.get(place, verdicts[place])
        is_set_aside = place in found and role is Role.IGNORED
        if reason is not Why.OUR_LABELS and is_personal(column, is_set_aside):
            role, reason = Role.IGNORED, Why.PERSONAL
        if (column.role, column.reason) != (role, reason):
            columns[place] = replace(column, role=role, reason=reason)
    free = [place for place in range(len(columns)) if place not in chosen]
    if options.label_col is None:
        is_named = grid.has_index and 0 in free and not columns[0].is_numeric
        for place in [0] if is_named else _name_columns(columns, free, options.distance.takes_text):
            reason = columns[place].reason
            reason = reason if reason in (Why.IDENTIFIER, Why.DATES) else Why.TEXT
            columns[place] = replace(columns[place], role=Role.NAME, reason=reason)
    named = [replace(columns[p], role=role) for p, role in chosen.items() if role is Role.NAME]
    key = row_id([*named, *(columns[place] for place in free)])
    if key and key.role is Role.IGNORED:
        columns[columns.index(key)] = replace(key, role=Role.CARRIED)
    # With nothing better, these are the data: a table of ticks, or of identical rows.
    for fallback in Why.BOOLEANS, Why.CONSTANT, Why.MOSTLY_BLANK:
        if options.features or any(columns[place].role is Role.FEATURE for place in free):
            break
        for place in free:
            is_numeric = columns[place].coding.content in (Content.NUMBERS, Content.BOOLEANS)
            if columns[place].reason is fallback and is_numeric:
                columns[place] = replace(columns[place], role=Role.FEATURE)
    return columns


def row_id(columns: Sequence[Column]) -> Column | None:
    """Choose the one ID that goes into the results, so that its rows can be found again."""
    ids = [
        column
        for column in columns
        if column.reason is Why.IDENTIFIER
        and len(set(column.texts())) > 0.8 * len(column.values)
        and not column.headed(words.POSTAL)
        and not is_personal(column, is_set_aside=True)
    ]
    if len(ids) > 1:
        ids.sort(key=lambda each: (is_counter(each.name, each.texts()), each.role is not Role.NAME))
    return ids[0] if ids else None


def is_mostly_blank(column: Column, options: Options) -> bool:
    return 2 * len(_counted(column, options)) < len(column.values)


def _counted(column: Column, options: Options) -> Floats:
    is_filled = options.missing == "zero" and column.is_numeric
    return np.nan_to_num(column.values) if is_filled else column.known


def _by_content(column: Column, options: Options) -> tuple[Role, Why]:
    known = column.known
    gower = options.distance.takes_text
    if not len(known):
        return Role.IGNORED, Why.EMPTY
    if is_mostly_blank(column, options):
        return Role.DESCRIBE, Why.MOSTLY_BLANK
    # A species that is present everywhere does count where shares are compared.
    says_present = known[0] == 1 or options.distance.step == "presence"
    is_present = compares_shares(options) and column.is_numeric and says_present
    if is_constant(_counted(column, options)) and not is_present:
        return Role.IGNORED, Why.CONSTANT
    mixed = Role.FEATURE if gower else Role.DESCRIBE
    if column.is_category:
        return mixed, Why.CATEGORIES
    if column.coding.content is Content.TICKS:
        return mixed, Why.TICKS
    if column.categories is not None:
        is_free = gower and len(column.categories) > 0.8 * len(known)
        return (Role.DESCRIBE, Why.FREE_TEXT) if is_free else (mixed, Why.TEXT)
    if column.coding.content is Content.BOOLEANS:
        return mixed, Why.BOOLEANS
    return Role.FEATURE, Why.SCALE if Recoding.WORD in column.recoded else Why.NUMBERS


def _name_columns(columns: Sequence[Column], free: list[int], gower: bool) -> list[int]:
    """Choose what best tells the rows apart: names before IDs, and IDs before dates."""
    ranks: dict[tuple[int, ...], float] = {}
    periods = [place for place in free if _is_period(columns[place])][:3]
    leads, is_free = True, set(free)
    for place, column in enumerate(columns):
        leads &= column.reason is not Why.NUMBERS
        if place not in is_free or column.reason in _NEVER_NAMES:
            continue
        if column.reason in (Why.IDENTIFIER, Why.DATES):
            rank, enough = 2 if column.reason is Why.IDENTIFIER else 4, 0.8
        elif column.categories is not None:
            is_noun = column.headed(words.ROW_NOUN)
            is_long = np.mean(list(map(len, column.categories[:100]))) > _NAME_LENGTH
            if not leads and (is_long or unread_numbers(column)):
                continue
            rank = 0 if is_noun and leads else 1 if leads or is_noun else 3
            enough = 0.5 if not gower and (place == 0 or is_noun) else 0.8
        else:
            continue
        values = column.known
        if distinct_share(values) > enough and 2 * len(values) >= len(column.values):
            ranks[place,] = rank
        if rank < 3 and column.role is not Role.FEATURE and place not in periods:
            for period in periods:
                if is_panel(column.values, columns[period].values):
                    ranks[place, period] = rank - 0.5
    return list(min(ranks, key=ranks.__getitem__, default=()))


def _is_period(column: Column) -> bool:
    is_called_so = column.reason is Why.TEXT and column.headed(words.PERIOD)
    return column.role is not Role.FEATURE and (column.reason is Why.DATES or is_called_so)
