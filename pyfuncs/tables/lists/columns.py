"""What a list's column holds, and how it relates to another."""

import re

import numpy as np

from pyfuncs.basics.arrays import Floats
from pyfuncs.options.roles import Role
from pyfuncs.tables.cells import words
from pyfuncs.tables.cells.grid import cell_text
from pyfuncs.tables.cells.words import Words
from pyfuncs.tables.record import ColumnReason as Why
from pyfuncs.tables.record import Content
from pyfuncs.tables.series import in_time_order
from pyfuncs.tables.table import Column

NEARLY_ALL = 0.9
_DAY_OF_1970 = 25_569  # As Excel counts.
BUYER = Words(
    r"(.* )?(cust(omer)?|cliente?|user|member|buyer|shopper|account|kunden?|клиент)(id)?( .*)?"
    r"|.*(客户|顾客|会员|用户|买家).*"
)
SPECIES = Words(r"(species|taxon|taxa|otu)( .*)?|.*(物种|种名).*")
INDICATOR = Words(
    r"(variab|indi[ck]|param[eèé]t|m[ée]tric|measure|attribut|analyte|merkmal|показател).*"
    r"|.*(指标|变量|参数|[测验]项目).*"
)
_PLACE = Words(r"plot|quadrat|[样站测]点|样[地方]|点位")


def names_a_thing(column: Column) -> bool:
    """Whether a column is headed as customers, sites or the like are."""
    heading = re.sub(" (id|no|nr|number|code)$", "", words.spaced(column.name))
    if heading.endswith(("name", "名称")) and heading not in ("name", "名称"):
        heading = heading.removesuffix("name").removesuffix("名称").strip()
    is_buyer = column.headed(BUYER) and not is_measured(column)  # Unlike "Customer rating".
    return is_buyer or any(each.fullmatch(heading) for each in (words.ROW_NOUN, _PLACE))


def is_measured(column: Column) -> bool:
    """Whether the reader took a column for measurements, be it a feature or not."""
    is_passed_over = column.reason in (Why.NOT_CHOSEN, Why.TOTAL)
    return column.is_numeric and (column.role is Role.FEATURE or is_passed_over)


def is_period(column: Column) -> bool:
    if column.coding.content is Content.DATES:
        return True
    if names_a_thing(column):
        return False
    if column.reason is Why.DATES:
        return True
    if column.headed(words.PERIOD) or column.headed(words.YEAR):
        return not column.is_numeric or column.is_whole
    if column.categories is not None:
        return len(column.categories) < 2000 and bool(in_time_order(column.categories))
    known = column.known
    return bool(len(known) and 1900 <= known.min() < known.max() <= 2100 and column.is_whole)


def is_numbered(column: Column) -> bool:
    """Whether whole numbers run with few gaps, as 1 to 80 do, or lie close together far from 0."""
    known = column.known
    if not (column.is_numeric and len(known) and column.is_whole and known.min() >= 0):
        return False
    return bool(np.ptp(known) < (3 if known.min() >= 1000 else 1.5) * count(column))


def count(*columns: Column) -> int:
    """How many different values, or combinations of values, the columns have."""
    if len(columns) == 1:
        return int(columns[0].codes.max(initial=-1)) + 1
    combined = np.zeros(len(columns[0].codes), np.int64)
    for column in columns:
        combined = combined * (count(column) + 1) + column.codes + 1
    return int(np.count_nonzero(np.diff(np.sort(combined)))) + 1


def crossings(*columns: Column) -> float:
    """How many combinations of values the columns could have."""
    return float(np.prod([count(each) for each in columns], dtype=float))


def depends_on(column: Column, key: Column) -> bool:
    """Whether a column never varies among the lines of one key."""
    own, keys = column.codes, key.codes
    is_known = (own >= 0) & (keys >= 0)
    last = np.zeros(keys.max() + 1, np.intp)
    last[keys[is_known]] = own[is_known]
    return bool((last[keys[is_known]] == own[is_known]).all())


def text_at(column: Column, line: int) -> str:
    return cell_text(column.cells[line]).strip()


def days_of(column: Column) -> Floats:
    """Dates as Excel's days, however they were typed. NaN for one that cannot be read."""
    import pandas

    if column.is_numeric and np.nanmax(column.values, initial=0) < 100_000:
        return column.values
    if column.is_numeric and np.nanmin(column.values) > 1e9:  # Seconds or milliseconds.
        in_a_day = 86_400e3 if np.nanmin(column.values) > 1e11 else 86_400
        return column.values / in_a_day + _DAY_OF_1970
    firsts = np.unique(column.codes, return_index=True)[1][int(column.codes.min() < 0) :]
    texts = pandas.Series([text_at(column, line) for line in firsts.tolist()])
    texts = texts.str.replace("[年月]", "-", regex=True).str.replace("日", "")
    # 01/02/2024 has two meanings. The one under which more dates exist is taken.
    parts = texts.str.extract(r"^(\d{1,2})\D(\d{1,2})\D").astype(float)
    is_day_first = (parts[0] > 12).sum() > (parts[1] > 12).sum() or texts.str.contains(
        r"^\d+\."
    ).all()
    is_year_first = texts.str.match(r"\d{4}")
    dates = [
        pandas.to_datetime(texts[own], format="mixed", errors="coerce", dayfirst=first, utc=True)
        for own, first in ((is_year_first, False), (~is_year_first, bool(is_day_first)))
    ]
    days = (pandas.concat(dates).sort_index() - pandas.Timestamp(0, tz="UTC")) / pandas.Timedelta(
        days=1
    )
    found: Floats = np.append(days.to_numpy(float), np.nan)[column.codes]
    return found + _DAY_OF_1970
