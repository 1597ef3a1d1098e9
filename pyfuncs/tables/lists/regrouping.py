"""The options `per` and `across`: a list's lines built into one row for each unit.

What each column of the list is for is settled first, as its reason, and is saved with the run.
The table follows from those reasons alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyfuncs.basics.arrays import Floats, Ints
from pyfuncs.basics.errors import UserError
from pyfuncs.basics.language import _, listed
from pyfuncs.numerics.scaling import is_constant
from pyfuncs.options.roles import Role
from pyfuncs.tables.cells.addresses import cell_address
from pyfuncs.tables.cells.grid import Cell, cut
from pyfuncs.tables.cells.order import in_order
from pyfuncs.tables.guess.doubts import code_doubt
from pyfuncs.tables.guess.header import unique_names
from pyfuncs.tables.lists.amounts import adds_up, is_guessed_sum, lists_finds, sums_of
from pyfuncs.tables.lists.columns import NEARLY_ALL, count, days_of, depends_on, is_period, text_at
from pyfuncs.tables.lists.structure import Structure, date_of, numbers_of, order_of
from pyfuncs.tables.record import Coding, Content
from pyfuncs.tables.record import ColumnReason as Why
from pyfuncs.tables.series import in_time_order
from pyfuncs.tables.sources.limits import check_size
from pyfuncs.tables.table import Column, Lines, RowNames, Table

MOST_COLUMNS = 16_000
_MOST_IN_A_MIX = 30
_NUMBERS = Why.SUMMED, Why.AVERAGED, Why.UNIT_PRICE, Why.FOUND


def with_uses(table: Table, found: Structure) -> Table:
    """Settle what each column of a list is for."""
    unit, across, options = found.unit, found.across, table.options
    date = date_of(table)
    date = None if date in (unit, *across) else date
    order = order_of(table, unit, date)
    # A spread whose pairs repeat is one of sales; otherwise it only rearranges its values.
    is_summary = not across or count(unit, *across) < NEARLY_ALL * len(table.rows)
    keys = {unit: Why.UNIT} | dict.fromkeys(across, Why.ACROSS)
    if not across:
        keys |= {c: why for c, why in ((date, Why.DATE_OF_LINE), (order, Why.ORDER)) if c}
    passed_over = [date, order] if is_summary else []
    numbers = numbers_of(table, unit, *keys, *passed_over)
    sums = dict.fromkeys(filter(adds_up, numbers), Why.SUMMED) if across else {}
    if is_summary:
        sums |= sums_of(table, numbers, unit, order, is_dated=bool(date))
    sums = {c: why for c, why in sums.items() if why is Why.SUMMED or not across}
    columns = []
    for column in table.columns:
        role, reason = column.role, column.reason
        if column in keys:
            role, reason = Role.CARRIED, keys[column]
        elif role in (Role.NAME, Role.CARRIED) or (column is order and is_summary):
            is_kept = role is Role.NAME and depends_on(column, unit)
            role, reason = (
                (Role.DESCRIBE, Why.OF_THE_UNIT) if is_kept else (Role.IGNORED, Why.IDENTIFIER)
            )
        elif column in numbers:
            if is_summary and sums and not options.features:
                # Beside amounts, other numbers describe. An amount may well be calculated.
                is_shaping = role is Role.FEATURE or reason is Why.TOTAL
                is_shaping &= sums.get(column) is Why.SUMMED
                role = Role.FEATURE if is_shaping else Role.DESCRIBE
            reason = sums.get(column, Why.AVERAGED)
            may_be_zero = across and options.missing not in ("mean", "median", "refuse")
            may_be_zero = may_be_zero and (reason is Why.SUMMED or not (is_summary or sums))
            if may_be_zero and lists_finds(column, unit, across, reason is Why.SUMMED):
                reason = Why.FOUND
        elif column.takes_part and depends_on(column, unit):
            is_shaping = role is Role.FEATURE and (bool(across) or reason is Why.CHOSEN)
            role, reason = Role.FEATURE if is_shaping else Role.DESCRIBE, Why.OF_THE_UNIT
        columns.append(replace(column, role=role, reason=reason))
    # A key or a quantity is now known to be no code.
    pairs = zip(table.columns, columns, strict=True)
    rest = tuple(old if new.reason is Why.AVERAGED else new for old, new in pairs)
    doubt = {code_doubt(table): code_doubt(replace(table, columns=rest))}
    remarks = [doubt.get(remark, remark) for remark in table.remarks]
    remarks.append(_other_reading(found, numbers, list(sums)))
    return replace(table, columns=tuple(columns), remarks=tuple(filter(None, remarks)))


def _other_reading(found: Structure, numbers: Sequence[Column], sums: Sequence[Column]) -> str:
    """Say how a list was read that could be read in another way."""
    unit = cut(found.unit.name)
    if found.may_be_reversed:
        return _(
            "Each {unit} became a row, and each {other} a column. For the reverse, set per to "
            "{other} and across to {unit}.",
            unit=unit,
            other=cut(found.across[0].name),
        )
    if is_guessed_sum(numbers, sums):
        return _(
            "These columns look like amounts and were summed: {names}. If one is a measurement, "
            'add the word "mean" to its heading.',
            names=listed(cut(each.name) for each in sums),
        )
    if numbers and not (sums or found.across):
        return _(
            "The numbers were taken for measurements, so each {unit} has their means. If one "
            'is to be summed, head it "Amount".',
            unit=unit,
        )
    return ""


def regrouped(lines: Table, earlier: Table | None = None) -> Table:
    """Build the table of a list whose columns have their uses.

    Recency counts from its last date, or from an `earlier` list's if that is later.
    """
    (unit,), across = _used_as(lines, Why.UNIT), _used_as(lines, Why.ACROSS)
    across.sort(key=is_period)
    is_placed = np.all([each.codes >= 0 for each in (unit, *across)], axis=0)
    _codes, firsts, units = np.unique(unit.codes[is_placed], return_index=True, return_inverse=True)
    firsts, unit_of = np.flatnonzero(is_placed)[firsts], np.full(len(lines.rows), -1)
    unit_of[is_placed] = np.argsort(np.argsort(firsts))[units]
    firsts.sort()
    if len(firsts) < 1:
        raise UserError(_('No line has a value in "{name}".', name=cut(unit.name)), "per")
    notices = []
    if lost := np.count_nonzero(~is_placed):
        keys = listed(cut(each.name) for each in (unit, *across))
        notices.append(_("Lines left out for a blank in {keys}: {count:,}.", keys=keys, count=lost))
    made = [_at(replace(unit, role=Role.NAME), firsts)]
    if across:
        made += _spread(lines, unit_of, across, notices)
    else:
        made += _summed_up(lines, unit_of, earlier or lines, notices)
    for column in _used_as(lines, Why.OF_THE_UNIT):
        places, is_known = firsts.copy(), (column.codes >= 0) & is_placed
        places[unit_of[is_known]] = np.flatnonzero(is_known)
        made.append(_at(column, places))
    names = unique_names([column.name for column in made])
    columns = [
        replace(c, name=name, number=n)
        for n, (c, name) in enumerate(zip(made, names, strict=True), 1)
    ]
    return replace(
        lines,
        rows=lines.rows[firsts],
        columns=tuple(columns),
        names=RowNames(len(firsts), columns[0].texts()),
        in_sheet=False,
        has_names=True,
        remarks=(*lines.remarks, *notices),
        lines=Lines(lines, unit_of, tuple(c.name for c in columns if c.role is Role.FEATURE)),
    )


def _summed_up(lines: Table, unit_of: Ints, earlier: Table, notices: list[str]) -> Iterator[Column]:
    """How recently, how often and how much; and the mix of each column of categories."""
    features = lines.with_role(Role.FEATURE)
    summed = [each for each in _used_as(lines, Why.SUMMED) if each in features]
    role = Role.FEATURE if summed or not features else Role.DESCRIBE
    for date in _used_as(lines, Why.DATE_OF_LINE):
        days = np.floor(days_of(date))
        if undated := np.count_nonzero(np.isnan(days) & (unit_of >= 0)):
            notices.append(
                _(
                    "Lines with no readable date, which still count in the sums: {count:,}.",
                    count=undated,
                )
            )
        last = _by_unit(days, unit_of).max().to_numpy()
        before = (days_of(c) for c in _used_as(earlier, Why.DATE_OF_LINE) if c is not date)
        end = np.floor(np.fmax.reduce(np.concatenate([days, *before])))
        yield _numbers(f"{date.name} [days since last]", end - last, role, Why.RECENCY)
    for order in _used_as(lines, Why.ORDER):
        # A line with no number is an order of its own.
        numbers = np.where(order.codes < 0, -1 - np.arange(len(unit_of)), order.codes)
        yield _numbers(
            f"{order.name} [count]", _by_unit(numbers, unit_of).nunique(), role, Why.FREQUENCY
        )
    if not _used_as(lines, Why.ORDER):
        yield _numbers("[count of lines]", _by_unit(unit_of, unit_of).size(), role, Why.FREQUENCY)
    for column in _used_as(lines, *_NUMBERS):
        groups = _by_unit(column.values, unit_of)
        how, values = (
            ("sum", groups.sum(min_count=1))
            if column.reason is Why.SUMMED
            else ("mean", groups.mean())
        )
        yield _numbers(f"{column.name} [{how}]", values, column.role, column.reason)
    for price, quantity in zip(_used_as(lines, Why.UNIT_PRICE), summed, strict=False):
        spent = _by_unit(quantity.values * price.values, unit_of).sum(min_count=1)
        yield _numbers(f"{quantity.name} × {price.name} [sum]", spent, Role.FEATURE, Why.SUMMED)
    for column in lines.columns:
        is_mix = column.takes_part and column.reason is not Why.OF_THE_UNIT
        most = MOST_COLUMNS if column.role is Role.FEATURE else _MOST_IN_A_MIX
        if is_mix and column.categories and len(column.categories) <= most:
            yield from _mix(column, unit_of)


def _mix(column: Column, unit_of: Ints) -> Iterator[Column]:
    texts, units = column.categories or (), unit_of.max() + 1
    check_size(units, len(texts))
    is_known = (unit_of >= 0) & ~np.isnan(column.values)
    cells = unit_of[is_known] * len(texts) + column.values[is_known].astype(np.intp)
    counts = np.bincount(cells, minlength=units * len(texts)).reshape(units, -1)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    for code in sorted(range(len(texts)), key=texts.__getitem__):
        name = f"{column.name}: {texts[code]} [share of lines]"
        yield _numbers(name, shares[:, code], column.role, Why.FOUND)


def _spread(
    lines: Table, unit_of: Ints, across: Sequence[Column], notices: list[str]
) -> Iterator[Column]:
    """A column for each indicator and each value of `across`."""
    import pandas

    values = _used_as(lines, *_NUMBERS)
    placed = np.flatnonzero(unit_of >= 0)
    orders = np.column_stack([_order_of_values(each)[placed] for each in across])
    heads, firsts, head_of = np.unique(orders, axis=0, return_index=True, return_inverse=True)
    if len(heads) * len(values) > MOST_COLUMNS:
        message = _(
            "Spreading by {across} would make {count:,} columns; the most is {most:,}. Use coarser "
            "periods, such as months, or leave across empty.",
            across=listed(cut(each.name) for each in across),
            count=len(heads) * len(values),
            most=MOST_COLUMNS,
        )
        raise UserError(message, "across")
    check_size(unit_of.max() + 1, len(heads) * len(values))
    titles = [" ".join(text_at(each, line) for each in across) for line in placed[firsts].tolist()]
    is_in_time = is_period(across[-1])
    is_alone = sum(each.role is Role.FEATURE for each in values) == 1
    for column in values:
        pairs = pandas.DataFrame(
            {"unit": unit_of[placed], "head": head_of.ravel(), "value": column.values[placed]}
        )
        is_summed = column.reason in (Why.SUMMED, Why.FOUND)
        if not is_summed and column.role is Role.FEATURE:
            _refuse_repeats(lines, column, placed, pairs.dropna())
        groups = pairs.groupby(["unit", "head"])["value"]
        cells = groups.sum(min_count=1) if is_summed else groups.mean()
        wide = cells.unstack(fill_value=0.0 if column.reason is Why.FOUND else np.nan)
        if column.reason is Why.FOUND and column.role is Role.FEATURE and wide.size > len(cells):
            notices.append(
                _(
                    "Pairs with no line count as 0, as not found or not bought: {count:,}. If "
                    "their values are unknown, set missing to median.",
                    count=wide.size - len(cells),
                )
            )
        is_bare = is_alone and column.role is Role.FEATURE
        for title, line, own in zip(titles, placed[firsts], wide.to_numpy().T, strict=True):
            name = title if is_bare else f"{column.name} {title}"
            made = _numbers(
                name, own, column.role, Why.FOUND if column.reason is Why.FOUND else Why.NUMBERS
            )
            period = text_at(across[-1], line) if is_in_time else ""
            indicator = name.removesuffix(period).strip() or column.name
            yield replace(made, indicator=indicator, period=period) if period else made


def _refuse_repeats(lines: Table, column: Column, placed: Ints, known: Any) -> None:
    repeats = known[known.duplicated(["unit", "head"], keep=False)]
    if repeats.empty:
        return
    pair = repeats[(repeats[["unit", "head"]] == repeats[["unit", "head"]].iloc[0]).all(axis=1)]
    cells = (cell_address(int(row), column.number) for row in lines.rows[placed[pair.index]])
    message = _(
        "{cells} are values of the same unit and column, and {name} is no amount that could be "
        "added up. Delete the repeats, or set per to none.",
        cells=listed(cells, most=4),
        name=cut(column.name),
    )
    raise UserError(message, "across")


def _order_of_values(column: Column) -> Floats:
    """Periods in time order and other values sorted, so that the lines' order plays no part."""
    if column.coding.content is Content.DATES:
        return np.nan_to_num(days_of(column))
    if (texts := column.categories) is None:
        return column.values
    order = in_time_order(texts)
    if is_period(column) and not (order or any(map(str.isdigit, texts[0]))):
        return column.values  # Seasons, or months in another language: only the lines can tell.
    ranks: Floats = np.append(np.argsort(order or in_order(texts)), 0.0)
    return ranks[column.codes]


def _used_as(lines: Table, *reasons: Why) -> list[Column]:
    return [each for each in lines.columns if each.reason in reasons and not each.is_private]


def _by_unit(values: Floats | Ints, unit_of: Ints) -> Any:
    import pandas

    return pandas.Series(values[unit_of >= 0]).groupby(unit_of[unit_of >= 0])


def _numbers(name: str, values: Any, role: Role, reason: Why) -> Column:
    """Make a column. Its name is the same in every language, so that options can name it."""
    own = np.ascontiguousarray(values, float)
    is_counted = reason in (Why.RECENCY, Why.FREQUENCY)
    if np.isnan(own).all():
        role, reason = Role.IGNORED, Why.EMPTY
    elif role is Role.FEATURE and is_counted and is_constant(own[:, None])[0]:
        role = Role.DESCRIBE
    return Column(name, 0, role, reason, coding=Coding(Content.NUMBERS), cells=own, values=own)


def _at(column: Column, places: Ints) -> Column:
    cells: list[Cell] = [column.cells[place] for place in places.tolist()]
    return replace(column, cells=cells, values=column.values[places], recoded={}, limits=None)
