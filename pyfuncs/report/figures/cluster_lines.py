"""Curves: a panel for each cluster, with faint members and a bold mean."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pyfuncs.analysis.grouping import Grouping
from pyfuncs.analysis.likeness import PATTERN
from pyfuncs.basics.arrays import Floats, Ints
from pyfuncs.basics.language import _, paragraph
from pyfuncs.numerics.groups import sample_rows
from pyfuncs.report.figures import axes
from pyfuncs.report.figures.canvas import FAINT, MARGIN, SMALL, Canvas, Drawing
from pyfuncs.report.figures.colours import INK, ink_on, tint_of
from pyfuncs.report.figures.compared import (
    compared,
    even_edges,
    numeric_features,
    run_means,
    series_in,
)
from pyfuncs.report.figures.views import spacing_of
from pyfuncs.report.text import prose

_MOST_PANELS = 12  # Of one indicator.
_MOST_ACROSS = _MOST_INDICATORS = 6
_MOST_STEPS = 400  # Along a curve.
_MOST_MEMBERS, _FEWEST_MEMBERS, _MOST_POINTS = 100, 10, 4_000  # In a panel.
_GAP, _HEADING = 9.0, 13.0


@dataclass(frozen=True, eq=False)
class Curves:
    """One indicator."""

    title: str
    steps: list[str]
    values: Floats  # Items by steps.
    means: Floats  # All clusters by steps.
    is_log: bool
    level: float | None = None  # That means no change.


@dataclass(frozen=True, eq=False)
class ClusterLines:
    rows: list[Curves]
    groups: Ints
    members: list[Ints]  # Those drawn, for each of `groups`.
    is_series: bool
    caption: str


def lines_of(grouping: Grouping) -> ClusterLines | None:
    """Give a pattern as it was compared, and any other series in its own units."""
    data, columns = grouping.data, numeric_features(grouping.data)
    series, is_pattern = series_in(columns), data.likeness is PATTERN
    if not grouping.count or len(columns) < 2 or not (series or is_pattern):
        return None
    parts = series or {"": {column: data.table.spoken(column.name) for column in columns}}
    rows, are_ratios = [], False
    for name, steps in list(parts.items())[:_MOST_INDICATORS]:
        edges, level = even_edges(len(steps), _MOST_STEPS), None
        if is_pattern:
            shown = compared(data, list(steps))
            values, are_ratios, level = shown.values, shown.are_ratios, shown.middle or 0.0
            title = _("{name}: {meaning}", name=name, meaning=shown.unit) if name else shown.unit
        else:
            values = np.column_stack([grouping.values_of(column) for column in steps])
            title = name or _("Value in the table")
        values = run_means(values, edges, axis=1)
        means = np.column_stack([grouping.weighted_mean_of(own) for own in values.T])
        if are_ratios:
            values, means, level = 10**values, 10**means, 1.0
        known = values[~np.isnan(values)]
        is_log = are_ratios or (
            not is_pattern and known.min() > 0 and spacing_of(grouping, known) == "log"
        )
        names = np.array(list(steps.values()))[edges[:-1]].tolist()
        rows.append(Curves(title, names, values, means, is_log, level))

    groups = grouping.largest(_MOST_PANELS if len(rows) == 1 else _MOST_ACROSS)
    most = int(np.clip(_MOST_POINTS // len(rows[0].steps), _FEWEST_MEMBERS, _MOST_MEMBERS))
    members = [own[sample_rows(len(own), most)] for own in (grouping.members[g] for g in groups)]

    def sentences() -> Iterator[str]:
        yield _(
            "The curves of each cluster. Faint lines are the {noun}, and the bold line is their "
            "mean.",
            noun=prose.noun(grouping),
        )
        if are_ratios:
            yield _("Means are geometric, and the scale is logarithmic.")
        if grouping.sizes.max() > most:
            yield _("Up to {count} of each cluster are drawn, chosen at random.", count=most)
        if len(groups) < grouping.count:
            yield _("The {count} largest clusters are shown.", count=len(groups))
        if len(rows) < len(parts):
            yield _("The first {count} indicators are shown.", count=len(rows))
        if max(map(len, parts.values())) > _MOST_STEPS:
            yield _("Neighbouring columns are averaged.")

    return ClusterLines(rows, groups, members, bool(series), paragraph(sentences()))


def cluster_lines(grouping: Grouping) -> Drawing | None:
    shown = lines_of(grouping)
    return Drawing(shown.caption, partial(_draw, grouping, shown)) if shown else None


def _draw(grouping: Grouping, shown: ClusterLines, canvas: Canvas) -> None:
    count = len(shown.groups)
    fitting = max(1, int((canvas.width - 50) // (90 if len(shown.rows) == 1 else 70)))
    bands = np.array_split(np.arange(count), -(-count // fitting))
    height = 125 if len(bands) * len(shown.rows) <= 2 else 85
    ups = [_upwards(curves, np.concatenate(shown.members)) for curves in shown.rows]
    left = MARGIN + max(axes.room_upwards(canvas, up, height) for up in ups)
    pitch = (canvas.width - MARGIN - left + _GAP) / len(bands[0])
    for band in bands:
        starts = left + pitch * np.arange(len(band))
        for group, x in zip(shown.groups[band].tolist(), starts, strict=True):
            _draw_heading(canvas, grouping, group, x, pitch - _GAP)
        canvas.height += _HEADING
        for curves, up in zip(shown.rows, ups, strict=True):
            top, across = canvas.height + 5, axes.Axis("", -0.5, len(curves.steps) - 0.5)
            axes.draw_upwards(canvas, up, left, top + height, top)
            for panel, x in zip(band, starts, strict=True):
                frame = axes.Frame(across, up, x, top, x + pitch - _GAP, top + height)
                _draw_panel(canvas, frame, curves, int(shown.groups[panel]), shown.members[panel])
                room = _name_steps(canvas, frame, curves.steps, shown.is_series)
            canvas.height = top + height + room + 4


def _along(curves: Curves, values: Floats) -> Floats:
    return np.log10(values) if curves.is_log else values


def _upwards(curves: Curves, drawn: Ints) -> axes.Axis:
    """Make one axis for all the clusters, so that they can be compared."""
    ends = axes.padded(_along(curves, np.vstack([curves.values[drawn], curves.means])), 0.04)
    if not curves.is_log:
        return axes.number_axis(curves.title, *ends, most=5)
    title = curves.title if curves.level else _("{name} (log scale)", name=curves.title)
    return replace(axes.log_axis(*ends, most=6), title=title)


def _draw_heading(canvas: Canvas, grouping: Grouping, group: int, x: float, width: float) -> None:
    fill, top, label = canvas.shade(group), canvas.height, _("{name} (n = {size:,})")
    size = grouping.sizes[group]
    room = width - 2 - canvas.measure([label.format(name="", size=size)])
    name = canvas.fitted([grouping.title(each) for each in range(grouping.count)], room)[group]
    name = str(grouping.ids[group]) if "…" in name and not grouping.cluster_names else name
    canvas.boxes([x, top, x + width, top + _HEADING], fill)
    text = label.format(name=name, size=size)
    canvas.text(text, x + width / 2, top + _HEADING / 2, colour=ink_on(fill))


def _draw_panel(canvas: Canvas, frame: axes.Frame, curves: Curves, group: int, own: Ints) -> None:
    steps, colour = np.arange(len(curves.steps)), INK if canvas.grey else canvas.shade(group)
    ticks = frame.y.along(frame.y.ticks, frame.bottom, frame.top)
    canvas.lines([[frame.left, y, frame.right, y] for y in ticks], "#E6E6E6", 0.4)
    canvas.curves(frame.place(steps, _along(curves, curves.values[own])), tint_of(colour), 0.4)
    if curves.level is not None:
        level = 0 if curves.is_log else curves.level
        if frame.y.low < level < frame.y.high:
            frame.mark_y(canvas, level, FAINT)
    canvas.curves(frame.place(steps, _along(curves, curves.means[[group]])), colour, 2)


def _name_steps(canvas: Canvas, frame: axes.Frame, steps: list[str], is_series: bool) -> float:
    """Name as many as fit, and give the room taken. Only a series can do with a few, set level."""
    names, length = canvas.fitted(steps, 70, SMALL), frame.right - frame.left
    width, pitch = canvas.measure(names, SMALL), length / len(steps)
    is_level = width + 4 <= (max(pitch, length / 3) if is_series else pitch)
    every = int(np.ceil((width + 4 if is_level else SMALL) / pitch))
    xs, y = frame.x.along(np.arange(0, len(steps), every), frame.left, frame.right), frame.bottom
    canvas.lines([[frame.left, y, frame.right, y], *([x, y, x, y + 2.5] for x in xs)])
    for name, x in zip(names[::every], xs, strict=True):
        if not is_level:
            canvas.text(name, x, y + 4.5, SMALL, "right", turned=True)
        elif x + width / 2 <= frame.right + MARGIN:
            canvas.text(name, x, y + 8, SMALL)
    return 12 if is_level else width + 5
