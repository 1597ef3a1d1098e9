"""Whether a table is a list of sales, a panel or a long table, from how its columns relate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import combinations

import numpy as np

from pyfuncs.options.kinds import as_text
from pyfuncs.options.roles import Role
from pyfuncs.tables.cells.words import Words
from pyfuncs.tables.keys import serial_digits
from pyfuncs.tables.lists.amounts import adds_up, sums_of
from pyfuncs.tables.lists.columns import (
    BUYER,
    INDICATOR,
    NEARLY_ALL,
    SPECIES,
    count,
    crossings,
    days_of,
    depends_on,
    is_measured,
    is_numbered,
    is_period,
    names_a_thing,
)
from pyfuncs.tables.record import ColumnReason as Why
from pyfuncs.tables.record import Content
from pyfuncs.tables.table import Column, Table

_FEWEST_UNITS, _PLENTY_OF_UNITS = 5, 20
_MOST_KEYS, _MOST_AMOUNTS = 12, 6
_MOST_DAYS = 31  # A shorter run of numbers may be hours, days or a quantity.
_FULL = 0.6  # The share of its units × periods that a panel has.
_NO_KEYS = Why.PERSONAL, Why.SURVEY_TOOL, Why.OUR_LABELS, Why.TICKS, Why.CONSTANT, Why.EMPTY
_DOCUMENT = Words(
    r"(.* )?(order|invoice|receipt|transaction|txn|ticket|line|row|bill).*"
    r"|.*(单号|订单|流水|序号).*"
)


class Form(Enum):
    LINES = auto()  # Sales, or any other lines to be summed up.
    PANEL = auto()
    LONG = auto()


@dataclass(frozen=True, eq=False)
class Structure:
    form: Form
    unit: Column
    across: tuple[Column, ...] = ()
    is_plain: bool = True  # Otherwise it is only offered.
    may_be_reversed: bool = False  # Only their places told a long table's two keys apart.

    @property
    def options(self) -> dict[str, str]:
        """The options that ask for it, as they are typed."""
        return {"per": self.unit.name, "across": as_text(tuple(each.name for each in self.across))}


def structure_of(table: Table, forms: Sequence[Form] = tuple(Form)) -> Structure | None:
    """Find what the lines of a table belong to, if each of its rows is not a thing of its own."""
    if table.distances is not None or len(table.rows) < 6 or not table.is_headed:
        return None
    finders = {Form.LONG: _long_tables, Form.PANEL: _panels, Form.LINES: _dated_lines}
    return next(
        (found for form in finders if form in forms for found in finders[form](table)), None
    )


def _long_tables(table: Table) -> Iterator[Structure]:
    """One column of values, and a line for each unit and indicator or period."""
    features, lines = table.with_role(Role.FEATURE), len(table.rows)
    if len(features) not in (1, 2) or not features[-1].is_numeric:
        return
    *coded, values = features  # A site, an item or a month may be a number.
    keys = [each for each in _keys(table, *coded) if each is not values]
    ranks = {each: _rank_as_unit(each) for each in keys}
    for group in (*combinations(keys, 2), *combinations(keys, 3)):
        if not set(coded) <= set(group):
            continue
        possible, found = crossings(*group), count(*group)
        # Few sites have every species, but then the list has little else.
        others = (each for each in table.public_columns if each not in (*group, values))
        is_bare = len(group) == 2 and not any(map(is_period, group))
        is_bare = is_bare and all(any(depends_on(o, key) for key in group) for o in others)
        is_long = possible <= 2 * lines or (is_bare and lines >= _PLENTY_OF_UNITS)
        is_long &= found >= NEARLY_ALL * lines
        unit = max(group, key=lambda each: (ranks[each], count(each) >= _FEWEST_UNITS))
        if coded:
            # A measurement would repeat a pair about this often, as birthdays do.
            by_chance = lines**2 / (2 * possible)
            is_key = is_numbered(coded[0]) and lines - found <= (by_chance - 7) / 20
            is_long &= count(unit) >= _FEWEST_UNITS and (is_key or found == lines == possible)
        if is_long and not _has_own_names(table, group):
            across = sorted((each for each in group if each is not unit), key=is_period)
            is_tied = len(group) == 2 and ranks[unit] == ranks[across[0]]
            yield Structure(Form.LONG, unit, tuple(across), may_be_reversed=is_tied)


def _rank_as_unit(key: Column) -> tuple[bool, ...]:
    is_indicator = key.headed(INDICATOR) or key.headed(SPECIES)
    is_axis = is_period(key) or (is_measured(key) and not is_numbered(key))
    return not is_indicator, not is_axis, names_a_thing(key), key.headed(BUYER)


def _panels(table: Table) -> Iterator[Structure]:
    """Each unit is seen once in most of the periods."""
    features, lines = table.with_role(Role.FEATURE), len(table.rows)
    keys = _keys(table, *filter(is_period, features), *_numbered_units(table))
    for period in filter(is_period, keys):
        for unit in sorted((each for each in keys if not is_period(each)), key=is_measured):
            is_full = lines >= _FULL * crossings(unit, period)
            is_once = is_full and count(unit, period) >= (1 + NEARLY_ALL) / 2 * lines
            if is_once and set(features) - {period, unit}:
                is_plain = count(unit) >= _FEWEST_UNITS and not _has_own_names(table, [unit])
                yield Structure(Form.PANEL, unit, (period,), is_plain)


def _dated_lines(table: Table) -> Iterator[Structure]:
    """Sales or measurements, whose customers, stores or stations come back on other days."""
    if (date := date_of(table)) is None:
        return
    units = [
        each
        for each in _keys(table, *_numbered_units(table), least_lines=1.2)
        if not is_period(each)
        and count(each, date) > 1.1 * count(each) >= _FEWEST_UNITS
        and not (is_measured(each) and depends_on(each, date))
    ]
    if not units:
        return
    unit = max(units, key=lambda each: (each.headed(BUYER), count(each)))
    is_named = unit.reason is Why.IDENTIFIER or names_a_thing(unit) or _is_serial(unit)
    if not is_named and len(table.with_role(Role.FEATURE)) > 2 * _MOST_AMOUNTS:
        return  # Before dates are parsed, which is slow.
    order = order_of(table, unit, date)
    numbers = numbers_of(table, unit, date, order)
    features = [each for each in numbers if each.role is Role.FEATURE]
    has_line_ids = any(count(each) > NEARLY_ALL * len(table.rows) for each in _identifiers(table))
    is_many = count(unit) >= _PLENTY_OF_UNITS
    is_sales = bool(sums_of(table, numbers, unit, order, is_dated=True))
    if features and is_sales and len(features) <= _MOST_AMOUNTS:
        is_plain = (is_named and is_many) if has_line_ids else (is_named or is_many)
    elif features and is_named and not is_sales:  # Means stand for lines that are alike.
        is_plain = bool(np.median([_explained(each, unit) for each in features]) > 0.5)
    else:
        return
    yield Structure(Form.LINES, unit, (), is_plain and not _has_own_names(table, [unit]))


def _explained(column: Column, unit: Column) -> float:
    """The share of a column's variance that lies between units (Kelley's ε²)."""
    is_known = (column.codes >= 0) & (unit.codes >= 0)
    values, units = column.values[is_known], unit.codes[is_known]
    sizes = np.bincount(units)
    if (freedom := len(values) - np.count_nonzero(sizes)) < 1 or not np.ptp(values):
        return 0
    within = values - (np.bincount(units, values) / sizes.clip(1))[units]
    return float(1 - within @ within / freedom / values.var(ddof=1))


def numbers_of(table: Table, unit: Column, *keys: Column | None) -> list[Column]:
    """The columns of numbers that vary among a unit's lines."""
    numeric = (each for each in table.columns if each.takes_part and each.is_numeric)
    return [each for each in numeric if each not in keys and not depends_on(each, unit)]


def date_of(table: Table) -> Column | None:
    """The first column of whole dates, as opposed to years, months or times of day."""
    dated = (c for c in table.columns if c.reason is Why.DATES or c.coding.content is Content.DATES)
    usable = (c for c in dated if not c.is_excluded and c.reason is not Why.PERSONAL)
    return next(
        (c for c in usable if len(c.known) and (not c.is_numeric or c.known.max() > 3000)), None
    )


def order_of(table: Table, unit: Column, date: Column | None) -> Column | None:
    """The column that numbers the orders: each of its values has one unit and one day."""
    found = [
        each
        for each in table.columns
        if each is not date
        and not each.is_excluded
        and each.reason not in (*_NO_KEYS, Why.DATES, Why.CHOSEN)
        and (each.reason is Why.IDENTIFIER or is_numbered(each) or _is_serial(each))
        and count(unit) < count(each) >= NEARLY_ALL * count(each, unit)
    ]
    if found and date:
        day = replace(date, values=np.floor(days_of(date)), categories=None)
        found = [each for each in found if count(each) >= NEARLY_ALL * count(each, unit, day)]
    return min(found, key=count, default=None)


def _numbered_units(table: Table) -> Iterator[Column]:
    """Numbers that were issued, are headed as things, or count from 1 ahead of the measurements."""
    is_leading = True
    for column in filter(is_measured, table.columns):
        is_leading &= (is_run := is_numbered(column))
        if is_run and not (is_period(column) or adds_up(column)):
            first = column.known.min()
            is_counted = is_leading and first == 1 and count(column) > _MOST_DAYS
            after = (each for each in table.columns if each.number > column.number)
            is_counted &= any(not each.is_numeric or each.reason is Why.DATES for each in after)
            if first >= 1000 or is_counted or names_a_thing(column):
                yield column


def _keys(table: Table, *also: Column, least_lines: float = 2) -> list[Column]:
    """The columns that could group the lines: no features, and with values that repeat."""
    free = (c for c in table.columns if c in also or not (c.role is Role.FEATURE or is_measured(c)))
    usable = [c for c in free if not (c.is_excluded or c.reason in _NO_KEYS)][:_MOST_KEYS]
    lines = len(table.rows)
    return [
        c
        for c in usable
        if 1 < count(c) <= lines / least_lines and 2 * np.count_nonzero(c.codes >= 0) > lines
    ]


def _identifiers(table: Table) -> list[Column]:
    return [
        c
        for c in table.columns
        if c.reason is Why.IDENTIFIER or (c.role is Role.NAME and not is_period(c))
    ]


def _has_own_names(table: Table, keys: Sequence[Column]) -> bool:
    """Whether every row has a name of its own, or the ID of a customer or the like."""
    return any(
        names_a_thing(each)
        or not (each.is_numeric or _is_serial(each) or each.reason is Why.IDENTIFIER)
        for each in _identifiers(table)
        if each not in keys
        and not each.headed(_DOCUMENT)
        and count(each) > NEARLY_ALL * len(table.rows)
    )


def _is_serial(column: Column) -> bool:
    """Texts such as C0001 to C0700."""
    return bool(
        column.categories and len(column.categories) > 9 and serial_digits(column.categories)
    )
