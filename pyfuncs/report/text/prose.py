"""Phrases and sentences that the reports of all methods use."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from pyfuncs.analysis.grouping import Grouping
from pyfuncs.basics.arrays import Floats
from pyfuncs.basics.language import _, current_language, listed
from pyfuncs.numerics.metrics import Domain
from pyfuncs.numerics.scores.validity import Estimate
from pyfuncs.options.roles import Role
from pyfuncs.report.figures.compared import series_in
from pyfuncs.report.text.numbers import PERCENT, formatted
from pyfuncs.tables.lists.structure import Form
from pyfuncs.tables.table import Column

_MOST_LISTED = 12
MOST_MEMBERS_LISTED = 100  # Rows in the table.
# Headings of a name column that say what its rows are: singular, plural and Chinese.
_NOUNS = [
    entry.split()
    for line in (
        "site sites 样点 样地; plot plots 样方; station stations 站点; sample samples 样品",
        "shop shops 门店; store stores 门店; brand brands 品牌; industry industries 行业",
        "customer customers 客户 顾客 会员; user users 用户",
        "firm firms 企业; company companies 公司",
        "respondent respondents 受访者; resp respondents 受访者; patient patients 患者",
        "student students 学生; school schools 学校; hospital hospitals 医院; gene genes 基因",
        "product products 产品 商品; sku products 产品; variety varieties 品种",
        "province provinces 省份 省市; region regions 地区 区域; district districts 区县",
        "county counties 县; city cities 城市; town towns 乡镇; village villages 村",
        "country countries 国家",
    )
    for entry in line.split(";")
]


def noun(grouping: Grouping) -> str:
    """What was clustered, in the plural."""
    if grouping.data.of_columns:
        return _("variables")
    if (found := grouping.data.structure) and found.is_plain and found.form is Form.LINES:
        return _("lines")
    if found and found.is_plain and found.form is Form.PANEL:
        years = found.across[0].known
        is_yearly = found.across[0].is_numeric and 1900 <= years.min() <= years.max() <= 2100
        unit = nouns_of(found.unit)[0] or _("unit")
        return (_("{unit}-years") if is_yearly else _("{unit}-periods")).format(unit=unit)
    plurals = (nouns_of(column)[1] for column in grouping.table.with_role(Role.NAME))
    return next(filter(None, plurals), _("samples"))


def nouns_of(column: Column) -> tuple[str, str]:
    """What a column of names says that its rows are, in the singular and the plural; or ""."""
    heading = column.name.casefold()
    for ending in ("name", "id", "code", "symbol", "名称", "名", "编号", "号"):
        heading = heading.removesuffix(ending).rstrip(" _")
    for english, plural, *chinese in _NOUNS:
        if heading in (english, plural, *chinese):
            if current_language() == "en":
                return english, plural
            own = heading if heading in chinese else chinese[0]
            return own, own
    return "", ""


def items(grouping: Grouping) -> str:
    return _("{count:,} {noun}", count=len(grouping.groups), noun=noun(grouping))


def series(parts: Iterable[object], most: int = _MOST_LISTED) -> str:
    """A list as running text has it, with "and" before the last."""
    *first, last = list(parts) or [""]
    if not 0 < len(first) < most:
        return listed([*first, last], most)
    return _("{first} and {last}", first=listed(first, most), last=last)


def whole(count: int) -> str:
    """With thousands separators, except in Chinese."""
    return _("{count:,}", count=count)


def sizes(grouping: Grouping) -> str:
    each = grouping.sizes.tolist()
    if len(each) > _MOST_LISTED:
        return _("{least} to {most}", least=whole(min(each)), most=whole(max(each)))
    return series(map(whole, each))


def weighted(grouping: Grouping) -> Iterator[str]:
    if grouping.data.row_weights is not None and 1 < grouping.count <= _MOST_LISTED:
        shares = (formatted(share, PERCENT) for share in grouping.shares[:-1])
        yield _("Weighted, the clusters make up {shares}.", shares=series(shares))


def estimate(score: Estimate) -> str:
    if score.sample_size is None:
        return f"{score.value:.2f}"
    return _(
        "about {value:.2f}, estimated from {size:,} random rows",
        value=score.value,
        size=score.sample_size,
    )


def estimate_rows(name: str, score: Estimate) -> Iterator[tuple[str, object]]:
    yield name, score.value
    if score.sample_size is not None:
        yield _("{name}: estimate from this many rows", name=name), score.sample_size


def mention(grouping: Grouping, group: int) -> str:
    """A cluster inside a sentence, where a name of the user's needs quotation marks."""
    title = grouping.title(group)
    return _("“{name}”", name=title) if title in grouping.cluster_names else title


def mentions(grouping: Grouping, groups: Sequence[int]) -> str:
    if len(groups) > 1 and not grouping.cluster_names:
        return _("Clusters {ids}", ids=series((grouping.ids[group] for group in groups), most=20))
    return series((mention(grouping, group) for group in groups), most=8)


def centres(grouping: Grouping) -> Floats:
    """Each cluster's mean latitude and longitude, whatever its rows weigh."""
    pair = grouping.data.coordinates or ()
    return np.column_stack([grouping.mean_of(grouping.values_of(each)) for each in pair])


def places(grouping: Grouping) -> list[str]:
    """Where each cluster is centred, if the rows were clustered as places on the globe."""
    data = grouping.data
    if data.space.metric.domain is not Domain.PLACES or not data.coordinates:
        return []
    norths, easts = centres(grouping).T
    # Enough digits to tell apart the centres of clusters in one town.
    spread = np.ptp(data.samples.values, axis=0).min()
    digits = 1 if spread >= 10 else 2 if spread >= 1 else 4
    return [
        f"{abs(north):.{digits}f}°{'S' if north < 0 else 'N'} "
        f"{abs(east):.{digits}f}°{'W' if east < 0 else 'E'}"
        for north, east in zip(norths, (easts + 180) % 360 - 180, strict=True)
    ]


def indicators(grouping: Grouping) -> list[str]:
    """A panel's indicators with their spans of periods, if they are all the features."""
    data = grouping.data
    series = {} if data.weightless else series_in(data.features)
    if len(series) < 2 or sum(map(len, series.values())) < len(data.features):
        return []
    spans = ((data.short_heading(name), list(own.values())) for name, own in series.items())
    return [f"{name} {periods[0]}–{periods[-1]}" for name, periods in spans]


def has_own_names(grouping: Grouping) -> bool:
    return not grouping.data.has_features or bool(grouping.table.with_role(Role.NAME))


def member_names(grouping: Grouping, group: int, most: int = MOST_MEMBERS_LISTED) -> str:
    rows = np.flatnonzero(grouping.groups == group).tolist()
    return listed((grouping.data.short_name(grouping.names[item]) for item in rows), most)
