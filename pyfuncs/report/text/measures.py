"""Each variable as a reader compares it across the clusters: a mean, a median or a percentage."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from pyfuncs.analysis.grouping import NOISE, CrossTable, Grouping
from pyfuncs.analysis.likeness import COMPOSITION, PATTERN, VALUES
from pyfuncs.basics.arrays import Floats, Ints
from pyfuncs.basics.language import _
from pyfuncs.basics.shortening import ShortNames
from pyfuncs.numerics.differences import LEVEL, Comparison, compare, effective, ranks
from pyfuncs.numerics.groups import means, median, members
from pyfuncs.options.roles import Role
from pyfuncs.report.figures.compared import compared, numeric_features, series_in
from pyfuncs.report.text.numbers import PERCENT, WHOLE_PERCENT, brief_format, formatted
from pyfuncs.tables.table import Column

Statistic = Literal["mean", "median", "share"]

_MOST_CATEGORIES = 12
_FEWEST_VALUES_SKEWED = 8  # The median of a rating or a small count hides every difference.
_YES = ("yes", "y", "true", "是", "有")


@dataclass(frozen=True, eq=False)
class Measure:
    """Arrays by cluster end with the noise, so that NOISE indexes them too. NaN where empty."""

    column: Column
    variable: str  # The column's name, short enough for a sentence.
    category: str  # Of a text column, whose share this is; "" for numbers and for "yes".
    is_outcome: bool  # It only describes the clusters, having had no part in forming them.
    statistic: Statistic
    values: Floats  # Of the rows that have one.
    groups: Ints  # Of the same rows.
    weights: Floats  # Of the same rows.
    count: int  # Of the clusters and the noise.
    relative: Floats | None = None  # In a pattern: the values, with each row's level taken out.
    corrected: float | None = None  # The p value of a real test.
    marks: Ints | None = None  # By cluster: 1 or -1 where χ² finds more or fewer than expected.

    @property
    def name(self) -> str:
        if not self.category:
            return self.variable
        return _("{variable}: {category}", variable=self.variable, category=self.category)

    @property
    def is_share_of_lines(self) -> bool:
        return self.column.name.endswith("[share of lines]")

    @cached_property
    def sizes(self) -> Floats:
        """With weights, these add up to the effective sample size."""
        return np.bincount(self.groups, effective(self.weights), self.count).astype(float)

    @cached_property
    def centres(self) -> Floats:
        if self.statistic != "median":
            return means(self.values, self.groups, self.count, self.weights)
        values, groups, weights = self._sorted
        return np.array([median(values[at], weights[at]) for at in members(groups, self.count)])

    @cached_property
    def total(self) -> float:
        return self.others(self.count)

    def others(self, group: int) -> float:
        """The same statistic of every row outside the cluster."""
        if self.statistic == "median":
            values, groups, weights = self._sorted
            return median(values, weights * (groups != group))
        return float(means(self.values, (self.groups != group) - 1, 1, self.weights)[0])

    @cached_property
    def comparison(self) -> Comparison:
        """Of the means, without the noise."""
        groups = np.where(self.groups < self.count - 1, self.groups, NOISE)
        return compare(self.values, groups, self.count - 1, self.weights)

    @cached_property
    def offsets(self) -> Floats:
        """Each cluster against all rows, in standard deviations; of the ranks, for a median."""
        scores = ranks(self.values, self.weights) if self.statistic == "median" else self.values
        scores = scores if self.relative is None else self.relative
        return means(_z_scores(scores, self.weights), self.groups, self.count, self.weights)

    @cached_property
    def leans(self) -> Floats:
        """Each cluster against the other rows. A large one is never far from the overall mean."""
        rest = 1 - self.sizes / self.sizes.sum()
        return np.nan_to_num(self.offsets / np.where(rest > 1e-12, rest, np.nan))

    @cached_property
    def strength(self) -> float:
        """The share of the variance that lies between the clusters."""
        return float(np.nansum(self.sizes * self.offsets**2) / self.sizes.sum())

    @cached_property
    def differs(self) -> bool:
        """By more than chance would give (also in a score test at 1%), and by enough to matter."""
        from scipy.special import chdtrc

        freedom = np.count_nonzero(self.sizes) - 1
        chance = chdtrc(freedom, (self.sizes.sum() - 1) * self.strength)
        is_refuted = self.corrected is not None and self.corrected >= LEVEL
        return bool(chance < 0.01 and self.strength >= 0.01 and not is_refuted)

    def differs_among(self, groups: Ints) -> bool:
        inside = np.isin(self.groups, groups)
        rows = {name: getattr(self, name)[inside] for name in ("values", "groups", "weights")}
        part = replace(self, **rows)
        return len(groups) > 1 and _varies(part.values) and part.differs

    @cached_property
    def number_format(self) -> str:
        if self.statistic == "share" or self.is_share_of_lines:
            return WHOLE_PERCENT if 0.05 <= self.total <= 0.95 else PERCENT
        centres = np.nan_to_num([*self.centres, self.total])
        # A median that falls between two counts is no reason for more digits.
        is_of_counts = self.statistic == "median" and not (centres % 0.5).any()
        spread = max(_spread(self.values), 4) if is_of_counts else _spread(self.values)
        return brief_format(centres, spread)

    def text(self, number: float) -> str:
        return formatted(number, self.number_format)

    @cached_property
    def _sorted(self) -> tuple[Floats, Ints, Floats]:
        order = np.argsort(self.values)
        return self.values[order], self.groups[order], self.weights[order]


class Total(NamedTuple):
    name: str
    sums: Floats  # By cluster, and last the noise's.

    @property
    def shares(self) -> Floats:
        return self.sums / (float(self.sums.sum()) or np.nan)


def totals_of(grouping: Grouping) -> list[Total]:
    """The amounts that are shared out. Several that the user named begin with their sum."""
    data = grouping.data
    totals = [
        Total(
            data.short_heading(column.name.removesuffix(" [sum]")),
            grouping.sum_of(column.values[data.samples.kept]),
        )
        for column in (data.totals if data.has_features else ())
    ]
    if len(totals) > 1 and data.options.totals:
        names = [each.name for each in totals]
        name = " + ".join(names if len(names) < 3 else [names[0], "…", names[-1]])
        return [Total(name, np.sum([each.sums for each in totals], axis=0)), *totals]
    return sorted(totals, key=lambda each: -each.sums.sum())  # The money before the pieces.


def measures_of(grouping: Grouping) -> list[Measure]:
    """Of the features and then the describe-only columns; none for one that never varies."""
    data = grouping.data
    features = numeric_features(data)
    series = series_in(features)
    series = series if len(series) > 1 else {}
    found = [each for name, own in series.items() for each in _of_indicator(grouping, name, own)]
    shapes = {}
    if data.likeness is PATTERN and features:
        shapes = dict(zip(features, compared(data, features).values.T, strict=True))
    summed_up = {column for own in series.values() for column in own}
    for column in (each for each in grouping.variables if each not in summed_up):
        if table := grouping.cross_tables.get(column):
            found += _of_categories(grouping, column, table)
        elif column.is_numeric:
            found += _measure(grouping, column, grouping.values_of(column), shapes.get(column))

    # One sentence compares several features, and must not mix medians and means.
    amounts = [each for each in found if not each.is_outcome and each.statistic != "share"]
    common: Statistic = "mean"
    if data.likeness is COMPOSITION and _is_yes_no(data.samples.values):
        common = "share"
    elif data.likeness is VALUES and 2 * sum(_is_skewed(m.values) for m in amounts) > len(amounts):
        common = "median"

    def with_statistic(measure: Measure) -> Measure:
        if measure.statistic == "share":
            return measure
        if measure.is_outcome:
            return replace(measure, statistic="median") if _is_skewed(measure.values) else measure
        return replace(measure, statistic=common)

    return list(map(with_statistic, found))


def _measure(
    grouping: Grouping, column: Column, values: Floats, relative: Floats | None = None
) -> Iterator[Measure]:
    known = ~np.isnan(values) & (grouping.weights > 0)
    rows = slice(None) if known.all() else known
    if _varies(values[rows]):
        yield Measure(
            column,
            grouping.data.variable(column.name),
            "",
            column.role is Role.DESCRIBE or column in grouping.data.weightless,
            "mean",
            values[rows],
            grouping.groups[rows] % (grouping.count + 1),
            grouping.weights[rows],
            grouping.count + 1,
            None if relative is None else np.nan_to_num(relative[rows]),
            grouping.corrected.get(column),
        )


def _of_categories(grouping: Grouping, column: Column, table: CrossTable) -> Iterator[Measure]:
    totals = np.bincount(table.codes + 1, minlength=len(table.names) + 1)[1:]
    common = np.argsort(-totals, kind="stable")[:_MOST_CATEGORIES]
    codes, short = sorted(common[totals[common] > 1].tolist()), ShortNames(table.names)
    yes = []
    if len(table.names) == 2:  # One says it all.
        is_switch = table.names == ["0", "1"]
        yes = [1] if is_switch else [c for c in (0, 1) if table.names[c].casefold() in _YES]
        codes = yes or [int(common[1])]
    is_significant = grouping.corrected.get(column, 1) < LEVEL
    for code in codes:
        values = np.where(table.codes < 0, np.nan, table.codes == code)
        marks = np.append(table.test.marks[code], 0) if is_significant else None
        category = "" if yes else short(table.names[code], 24)
        for measure in _measure(grouping, column, values):
            yield replace(measure, category=category, statistic="share", marks=marks)


def _of_indicator(grouping: Grouping, name: str, periods: dict[Column, str]) -> Iterator[Measure]:
    """A panel's indicator is told by its level and its change, and not year by year."""
    (column, first), *_between, (_column, last) = periods.items()
    values = np.column_stack(list(map(grouping.values_of, periods)))
    level = np.ma.masked_invalid(values).mean(axis=1).filled(np.nan)
    if (values <= 0).any():
        title, change = _("{name}, change {first}–{last}"), values[:, -1] - values[:, 0]
    else:
        title = _("{name}, growth {first}–{last} (%)")
        change = 100 * (values[:, -1] / values[:, 0] - 1)
    name = grouping.data.short_heading(name)
    for template, own in (_("{name}, {first}–{last}"), level), (title, change):
        for measure in _measure(grouping, column, own):
            yield replace(measure, variable=template.format(name=name, first=first, last=last))


def _varies(values: Floats) -> bool:
    return bool(len(values) and np.ptp(values) > 1e-14 * np.abs(values).max())


def _is_yes_no(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def _is_skewed(values: Floats) -> bool:
    """A skewness beyond 1 by two standard errors, and a median that can move."""
    scores = (values - values.mean()) / _spread(values)
    if abs((scores * scores) @ scores) / len(values) <= 1 + 2 * np.sqrt(6 / len(values)):
        return False
    repeats = np.unique(values, return_counts=True)[1]
    return bool(len(repeats) >= _FEWEST_VALUES_SKEWED and repeats.max() < len(values) / 2)


def _spread(values: Floats) -> float:
    unit = np.abs(values).max()  # Squares of large numbers would overflow.
    return float((values / unit).std() * unit)


def _z_scores(values: Floats, weights: Floats) -> Floats:
    deviations = values / (np.abs(values).max() or 1)
    deviations -= np.average(deviations, weights=weights)
    scores: Floats = deviations / (np.sqrt(np.average(deviations**2, weights=weights)) or 1)
    return scores
