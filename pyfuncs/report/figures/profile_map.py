"""The heat map of the clusters' means."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from pyfuncs.analysis.grouping import Grouping
from pyfuncs.analysis.likeness import PATTERN
from pyfuncs.basics.arrays import Floats, Ints
from pyfuncs.basics.language import _, paragraph
from pyfuncs.numerics.trees.cuts import leaf_order
from pyfuncs.report.figures.canvas import LINE_SPACING, MARGIN, TEXT, Canvas, Drawing
from pyfuncs.report.figures.colours import ink_on
from pyfuncs.report.figures.compared import column_tree, compared, is_scaled, numeric_features
from pyfuncs.report.figures.heat import HeatScale
from pyfuncs.report.figures.legend import add_cluster_legend
from pyfuncs.report.text import prose
from pyfuncs.report.text.numbers import brief_format, formatted
from pyfuncs.tables.table import Column

MOST_PROFILED, _MOST_CLUSTERS = 30, 14
_MOST_CATEGORIES = 12  # Of one column.
_WIDEST_CELL = 90


class _Row(NamedTuple):
    column: Column
    name: str
    values: Floats  # For each cluster.
    shares: Floats | None = None  # Of a category.


@dataclass(frozen=True, eq=False)
class Profiles:
    names: list[str]
    groups: Ints
    values: Floats  # Names by groups.
    texts: list[list[str]]
    scale: HeatScale
    caption: str


def varying_features(grouping: Grouping) -> list[Column]:
    """The numeric ones that have a say in the clusters."""
    data = grouping.data
    return [
        each for each in data.features if each in grouping.contrasts and each not in data.weightless
    ]


def profiles(grouping: Grouping) -> Profiles | None:
    """Give means in SDs where the columns were scaled or hold words, and else as compared."""
    data, groups = grouping.data, grouping.largest(_MOST_CLUSTERS)
    if grouping.count < 2 or not data.has_features or data.coordinates:
        return None
    shown = None
    if data.samples.are_numbers and (data.likeness is PATTERN or not is_scaled(data)):
        shown = compared(data, numeric_features(data))
        means = map(grouping.weighted_mean_of, shown.values.T)
        pairs = zip(shown.columns, means, strict=True)
        found = [_Row(column, data.table.spoken(column.name), own) for column, own in pairs]
    else:
        found = list(_contrasts(grouping))
    if len(found) < 2:
        return None
    rows = _telling(grouping, found)
    values = np.array([row.values[groups] for row in rows])
    if data.options.column_order == "tree":
        items = np.column_stack([grouping.values_of(row.column) for row in rows])
        order = leaf_order(column_tree(items if data.samples.are_numbers else values.T))
        rows, values = [rows[place] for place in order], values[order]

    if shown:
        scale = HeatScale.suiting(shown, values)
        numbers = np.nan_to_num(10**values if shown.are_ratios else values)
        forms = [brief_format(row, float(np.ptp(numbers)) / 4) for row in numbers]
        texts = [
            [formatted(n, form) for n in row] for row, form in zip(numbers, forms, strict=True)
        ]
        sentences = [_("Heat map of each cluster's means, as they were compared.")]
    else:
        scale = HeatScale.around_zero(_("SDs from the mean"), values)
        texts = [
            [
                f"{row.values[g]:z.1f}" if row.shares is None else f"{row.shares[g]:.0%}"
                for g in groups
            ]
            for row in rows
        ]
        said = _("Each cluster's mean, in standard deviations from the mean of all {noun}.")
        sentences = [said.format(noun=prose.noun(grouping))]
    if any(row.shares is not None for row in rows):
        sentences.append(_("For a category, the cell gives its share of the cluster."))
    if len(rows) < len(found):
        sentences.append(_("The variables that differ most between the clusters are shown."))
    if len(groups) < grouping.count:
        sentences.append(_("The {count} largest clusters are shown.", count=len(groups)))
    return Profiles([row.name for row in rows], groups, values, texts, scale, paragraph(sentences))


def _contrasts(grouping: Grouping) -> Iterator[_Row]:
    """A category counts as a column of 0 and 1."""
    idle = set(grouping.data.weightless)
    for column in grouping.data.features:
        if column in idle:
            continue
        if column in grouping.contrasts:
            yield _Row(column, grouping.table.spoken(column.name), grouping.contrasts[column])
        elif table := grouping.cross_tables.get(column):
            totals = table.counts.sum(axis=1)
            common = np.argsort(-totals, kind="stable")[:_MOST_CATEGORIES].tolist()
            for code in sorted(common[1:] if len(common) == 2 else common):  # One says it all.
                if 0 < (share := totals[code] / (totals.sum() or 1)) < 1:
                    is_own = np.where(table.codes < 0, np.nan, table.codes == code)
                    shares = grouping.weighted_mean_of(is_own)
                    text = table.names[code]
                    name = _("{variable}: {category}", variable=column.name, category=text)
                    yield _Row(column, name, (shares - share) / np.sqrt(share - share**2), shares)


def _telling(grouping: Grouping, rows: list[_Row]) -> list[_Row]:
    """In their own order; if too many, those whose means differ most."""
    if len(rows) <= MOST_PROFILED:
        return rows
    values, shares = np.array([row.values for row in rows]), grouping.sizes / grouping.sizes.sum()
    offsets = np.abs(np.nan_to_num(values - np.nansum(values * shares, axis=1, keepdims=True)))
    strengths = offsets @ shares
    best = np.argsort(-strengths, kind="stable")[:MOST_PROFILED]
    return [rows[i] for i in np.sort(best) if strengths[i] >= strengths[best[1]] / 10]


def profile_heat_map(grouping: Grouping) -> Drawing | None:
    shown = profiles(grouping)
    return Drawing(shown.caption, partial(_draw, grouping, shown)) if shown else None


def _draw(grouping: Grouping, shown: Profiles, canvas: Canvas) -> None:
    names = canvas.fitted(shown.names, canvas.width * 0.42)
    groups, room = shown.groups.tolist(), canvas.measure(names) + 4
    cell = min(_WIDEST_CELL, (canvas.width - 2 * MARGIN - room) / len(groups))
    xs = (canvas.width + room - cell * len(groups)) / 2 + cell * np.arange(len(groups) + 1)
    middles = xs[:-1] + cell / 2

    titles = [grouping.title(group) for group in groups]
    headings = [canvas.wrapped(title, cell - 4) for title in titles]
    is_titled = all(len(lines) <= 3 and "…" not in "".join(lines) for lines in headings)
    if not is_titled:
        headings = [[str(grouping.ids[group])] for group in groups]
    top, line = canvas.height, TEXT * LINE_SPACING
    depth = max(map(len, headings)) * line + 5
    for group, lines, left, x in zip(groups, headings, xs, middles, strict=False):
        canvas.boxes([left, top, left + cell - 1, top + depth], fill := canvas.shade(group))
        for i, text in enumerate(lines):
            canvas.text(
                text, x, top + depth / 2 + (i - (len(lines) - 1) / 2) * line, colour=ink_on(fill)
            )

    pitch = 17 if len(names) <= 12 else 13
    ys = top + depth + 3 + pitch * np.arange(len(names) + 1.0)
    shown.scale.draw_cells(canvas, shown.values, xs, ys, gap=1)
    shown.scale.number_cells(canvas, shown.values, xs, ys - 0.5, shown.texts)
    for name, y in zip(names, ys[:-1] + pitch / 2 - 0.5, strict=True):
        canvas.text(name, xs[0] - 4, y, align="right")
    canvas.height = ys[-1]
    shown.scale.add_bar(canvas, xs.mean())
    if not is_titled:
        add_cluster_legend(canvas, grouping, shapes=False)
