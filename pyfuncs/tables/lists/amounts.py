"""Which numbers of a list add up, and whether a pair with no line is 0."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from pyfuncs.numerics.skew import share_a_top, skewness
from pyfuncs.tables.cells.words import Words
from pyfuncs.tables.lists.columns import (
    BUYER,
    INDICATOR,
    NEARLY_ALL,
    SPECIES,
    count,
    crossings,
    depends_on,
    is_period,
    names_a_thing,
)
from pyfuncs.tables.record import ColumnReason as Why
from pyfuncs.tables.table import Column, Table

_LINES_JUDGED, _MOST_FACTORS = 2000, 8
_FEWEST_SPECIES = 10
_QUANTITY = Words(
    r"(.* )?(qty|quantit\w+|units|count|abundance|cover|individuals"
    r"|menge|anzahl|[cq]u?antidade?|количество)( .*)?|.*(数量|销量|件数|个体数|多度|盖度).*"
)
_PRICE = Words(
    r"(?!.*(total|extended|总))((.* )?(price|unit cost|prix|precio|preço|prezzo|цена)( .*)?"
    r"|(unit|list)price|(einzel|stück)?preis|.*(单价|价格|售价).*)"
)
_RATE = Words(
    r"(.* )?(rate|discount|rating|score|percent|age|mean|average|avg|per)( .*)?"
    r"|.*(率|折扣|评分|年龄|[平人]均).*"
)
_MONEY = Words(
    r"(.* )?(amount|sales|revenue|spend|spent|cost|profit|paid|(total|extended) (price|value)"
    r"|price total|betrag|umsatz|montant|import[eo]|monto|сумма)( .*)?"
    r"|((line|order|invoice|grand|net|sub) ?)?total|.*(额|销售|收入|消费|利润|总价).*"
)
_SALE = Words(r"(.* )?(order|invoice|receipt|transaction|txn|bill).*|.*(单号|订单|流水).*")


def adds_up(column: Column) -> bool:
    """Whether a column is headed as an amount or a count, and not as a price or a rate."""
    is_called_so = column.headed(_QUANTITY) or column.headed(_MONEY)
    return column.is_numeric and is_called_so and not _is_rate(column)


def sums_of(
    table: Table, numbers: Sequence[Column], unit: Column, order: Column | None, is_dated: bool
) -> dict[Column, Why]:
    """Find the quantities and amounts, and a price that makes an amount. None in measurements."""
    has_orders = order and (order.headed(_SALE) or count(order) < NEARLY_ALL * len(table.rows))
    is_traded = bool(has_orders or unit.headed(BUYER))
    named = list(filter(adds_up, numbers))
    if factors := _quantity_and_amount(numbers):
        return dict.fromkeys([*named, *factors], Why.SUMMED)
    free = [each for each in numbers if each not in named and not _is_rate(each)]
    counts = list(filter(_counts_items, free))
    if any(each.headed(_MONEY) for each in named):
        return dict.fromkeys([*named, *filter(_is_skewed, counts)], Why.SUMMED)

    if prices := [each for each in numbers if each.headed(_PRICE)]:
        quantities = named or list(filter(_is_skewed, counts))  # Unlike stars.
        is_priced = is_traded or bool(named)
    else:
        prices = [each for each in free if each not in counts and _is_tariff(each, table, unit)]
        quantities, is_priced = named or counts, is_traded or not names_a_thing(unit)
    if is_priced and len(prices) == len(quantities) == 1:
        return {quantities[0]: Why.SUMMED, prices[0]: Why.UNIT_PRICE}
    if is_traded and len(prices) == 1 and not quantities:
        return {prices[0]: Why.SUMMED}  # Each line is one item.

    # Under any heading, what is bought is mostly small and sometimes large. So is nitrate.
    skewed = list(filter(_is_skewed, free))
    if is_traded:
        is_sales = bool(named) or 2 * len(skewed) >= len(free)
    elif others := [each for each in free if each not in counts]:
        is_sales = is_dated and len(others) == 1 and _is_paid(others[0], unit)
    else:
        is_sales, skewed = bool(named), []
    return dict.fromkeys([*named, *skewed], Why.SUMMED) if is_sales else {}


def is_guessed_sum(numbers: Sequence[Column], sums: Sequence[Column]) -> bool:
    """Whether only the shape of their values says that these columns add up."""
    is_named = any(adds_up(each) or each.headed(_PRICE) for each in numbers)
    return not (is_named or _quantity_and_amount(numbers)) and bool(sums)


def lists_finds(column: Column, unit: Column, across: Sequence[Column], is_summed: bool) -> bool:
    """Whether the lines say only what was found or bought, so that the rest is 0."""
    known = column.known
    if not len(known) or _is_rate(column) or any(map(is_period, across)):
        return False
    pairs = count(unit, *across)
    is_amount = is_summed and not any(each.headed(INDICATOR) for each in across)
    if is_amount and (unit.headed(BUYER) or pairs < NEARLY_ALL * len(known)):
        return True
    if known.min() <= 0:
        return False
    # Counts of what was found run down to 1; marks and measurements seldom do.
    is_counted, fullness = column.is_whole and known.min() == 1, pairs / crossings(unit, *across)
    if is_amount or any(each.headed(SPECIES) for each in across):
        return bool(fullness <= 0.8 or (is_amount and is_counted))
    tops = np.zeros(count(across[0]) + 1)
    np.fmax.at(tops, across[0].codes, column.values)
    is_rating = share_a_top(tops[None, :-1]) and np.median(known) > 1
    is_sparse = fullness <= 0.6 and count(*across) >= _FEWEST_SPECIES
    return bool(is_counted and is_sparse and not is_rating)


def _quantity_and_amount(numbers: Sequence[Column]) -> tuple[Column, ...]:
    """Find a quantity which, times a price, gives an amount in most lines."""
    by_size = sorted(numbers[:_MOST_FACTORS], key=lambda c: (not adds_up(c), np.median(c.known)))
    for trio in permutations(by_size, 3):
        quantity, price, amount = (each.values[:_LINES_JUDGED] for each in trio)
        if (trio[0].is_whole or adds_up(trio[0])) and not _is_rate(trio[0]):
            # Any two equal columns would do where the quantity is 1.
            is_telling = (np.abs(quantity) != 1) & (np.abs(amount) > 0)
            fits = np.isclose(quantity * price, amount, rtol=0.01)[is_telling]
            if len(fits) > 4 and fits.mean() > 0.5:
                return trio[0], trio[2]
    return ()


def _is_tariff(column: Column, table: Table, unit: Column) -> bool:
    """Whether a number depends on a text that several units share, as a price on its product."""
    texts = (each for each in table.columns if each.categories and not is_period(each))
    shared = (each for each in texts if 2 * count(each) <= count(each, unit))
    return any(depends_on(column, each) for each in shared)


def _is_paid(column: Column, unit: Column) -> bool:
    """Whether sums in cents come from units of which some come often and others seldom."""
    visits = np.bincount(unit.codes[unit.codes >= 0])
    is_in_cents = np.allclose(column.known, column.known.round(2), rtol=0, atol=1e-9)
    is_uneven = visits.max() >= 3 * visits.min()
    return bool(is_in_cents and is_uneven and _is_skewed(column) and not names_a_thing(unit))


def _counts_items(column: Column) -> bool:
    sizes = np.abs(column.known)
    return bool(column.is_whole and sizes.min() == 1 and np.median(sizes) <= 10)


def _is_skewed(column: Column) -> bool:
    known = column.known
    return bool((known >= 0).mean() > 0.8 and skewness(np.abs(known)[:, None])[0] > 0.5)


def _is_rate(column: Column) -> bool:
    return column.headed(_PRICE) or column.headed(_RATE)
