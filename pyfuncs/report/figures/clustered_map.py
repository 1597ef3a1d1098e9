"""The clustered heat map: every item by every feature, each side in the order of its tree."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pyfuncs.analysis import HierarchicalClusters
from pyfuncs.basics.arrays import Floats, Ints
from pyfuncs.basics.language import _, paragraph
from pyfuncs.numerics.trees.cuts import leaf_order
from pyfuncs.report.figures.canvas import (
    LINE_SPACING,
    MARGIN,
    SMALL,
    TEXT,
    Canvas,
    Drawing,
    row_pitch,
)
from pyfuncs.report.figures.colours import ink_on, known_shade
from pyfuncs.report.figures.compared import (
    MOST_IN_TREE,
    column_tree,
    compared,
    even_edges,
    numeric_features,
    run_means,
    series_in,
    standardised,
)
from pyfuncs.report.figures.dendrogram import draw_branches
from pyfuncs.report.figures.heat import HeatScale
from pyfuncs.report.figures.legend import (
    STRIP,
    WIDE_STRIP,
    KnownMarks,
    add_cluster_legend,
    draw_strip,
)
from pyfuncs.report.figures.reachability_bars import longest_runs
from pyfuncs.report.figures.tree_shape import ALL_LEAVES_UP_TO, TreeShape, tree_shape, uncut_shape
from pyfuncs.report.text import prose

_MOST_STRIPES = 1_000  # About as many as a print can show.
_SMALLEST_NAME = 4.0
_BANDS, _LEAVES = 600, 40  # Of a table with too many rows to name.
_UNNAMED_HEIGHT = 340
_COLUMN_TREE = 36


@dataclass(frozen=True, eq=False)
class ClusteredMap:
    values: Floats  # Bands of rows by columns, both as drawn.
    edges: Ints  # Of the bands, as positions in the tree's order.
    rows: TreeShape
    columns: TreeShape | None
    headings: list[str]  # Of all the columns, as drawn.
    scale: HeatScale
    caption: str


def clustered_map(clusters: HierarchicalClusters) -> ClusteredMap | None:
    count, data = len(clusters.labels), clusters.data
    if count < 4 or data.coordinates:
        return None
    if data.has_features:
        return _of_features(clusters)
    return _of_pairs(clusters) if count <= ALL_LEAVES_UP_TO else None


def _of_features(clusters: HierarchicalClusters) -> ClusteredMap | None:
    data, count = clusters.data, len(clusters.labels)
    if len(features := numeric_features(data)) < 3:
        return None
    shown, asked, tree = compared(data, features), clusters.options.column_order, None
    order, names = np.arange(len(features)), [clusters.table.spoken(each.name) for each in features]
    sentences = [
        _(
            "Clustered heat map of the {items} by {count:,} variables. Rows follow the dendrogram.",
            items=prose.items(clusters),
            count=len(features),
        )
    ]
    if asked == "tree" or (asked == "auto" and not series_in(features)):
        if len(features) <= MOST_IN_TREE:
            merges = column_tree(shown.values)
            order, tree = leaf_order(merges), uncut_shape(merges, names)
            sentences.append(_("Columns are joined by average linkage on 1 − r."))
        else:
            by_cluster = shown.values[np.concatenate(clusters.members)]
            means = np.nan_to_num(run_means(by_cluster, np.append(0, clusters.sizes.cumsum())))
            order = np.lexsort((means.argmin(axis=0), means.argmax(axis=0)))
            sentences.append(_("Columns are sorted by the cluster in which they are highest."))

    rows = tree_shape(clusters, count if count <= ALL_LEAVES_UP_TO else _LEAVES)
    edges = np.arange(count + 1) if count <= _BANDS else _bands(rows)
    values = run_means(shown.values[clusters.leaf_order], edges)[:, order]
    values = run_means(values, even_edges(len(order), _MOST_STRIPES), axis=1)
    scale = HeatScale.suiting(shown, values)
    if count > _BANDS:
        sentences.append(_("Each band is the mean of neighbouring rows."))
    if len(order) > _MOST_STRIPES:
        sentences.append(_("Neighbouring columns are averaged."))
    if (values < scale.low).any() or (values > scale.high).any():
        sentences.append(_("Values beyond the colour bar take the colour of its end."))
    if not data.samples.are_numbers:
        sentences.append(_("Categorical variables are not drawn."))
    if clusters.moved:
        sentences.append(_("The numbered strip shows the clusters after refinement."))
    headings = [names[place] for place in order]
    return ClusteredMap(values, edges, rows, tree, headings, scale, paragraph(sentences))


def _bands(rows: TreeShape) -> Ints:
    """Edges of runs of about equal length, none of which spans two leaves."""
    sizes = [len(leaf.items) for leaf in rows.leaves]
    starts, usual = np.cumsum([0, *sizes]), sum(sizes) / _BANDS
    within = (
        np.linspace(start, start + size, max(1, round(size / usual)) + 1)
        for start, size in zip(starts, sizes, strict=False)
    )
    return np.unique(np.concatenate(list(within)).round().astype(np.intp))


def _of_pairs(clusters: HierarchicalClusters) -> ClusteredMap:
    """Items with no features are shown against each other."""
    order, space = clusters.leaf_order, clusters.data.space
    if clusters.data.of_columns:
        scores = standardised(space.points[order].T)
        values, scale = scores.T @ scores / len(scores), HeatScale(_("Pearson's r"), -1, 1)
        caption = _("Correlations between the {items}, in the order of the dendrogram.")
    else:
        values = space.between(order, order)
        scale = HeatScale(_("Distance"), 0, float(values.max()) or 1, is_diverging=False)
        caption = _("Distances between the {items}, in the order of the dendrogram.")
    shape, caption = tree_shape(clusters, len(order)), caption.format(items=prose.items(clusters))
    headings = [leaf.label for leaf in shape.leaves]
    return ClusteredMap(values, np.arange(len(order) + 1), shape, shape, headings, scale, caption)


def clustered_heat_map(clusters: HierarchicalClusters) -> Drawing | None:
    shown = clustered_map(clusters)
    return Drawing(shown.caption, partial(_draw, clusters, shown)) if shown else None


def _draw(clusters: HierarchicalClusters, shown: ClusteredMap, canvas: Canvas) -> None:
    count, known, order = len(clusters.labels), KnownMarks.of(clusters), clusters.leaf_order
    pitch, size = row_pitch(count)
    labels = [leaf.label for leaf in shown.rows.leaves] if count <= ALL_LEAVES_UP_TO else []
    names = canvas.fitted(labels, canvas.width * 0.22, size)
    foot = MARGIN + canvas.width * 0.13
    left = foot + 3 + STRIP + (0 if not known else STRIP if names else WIDE_STRIP)
    right = canvas.width - MARGIN - canvas.measure(names, size) - 3
    top = canvas.height + (_COLUMN_TREE + 2 if shown.columns else 0)
    height = count * pitch if names else _UNNAMED_HEIGHT
    xs = np.linspace(left, right, shown.values.shape[1] + 1)
    ys = top + shown.edges / count * height
    shown.scale.draw_cells(canvas, shown.values, xs, ys)
    if clusters.data.of_columns:
        texts = [[f"{r:z.2f}" for r in row] for row in shown.values.tolist()]
        shown.scale.number_cells(canvas, shown.values, xs, ys, texts)
    for name, y in zip(names, ys + pitch / 2, strict=False):
        canvas.text(name, right + 3, y, size, "left")

    leaf_edges = (
        top + np.cumsum([0, *(len(leaf.items) for leaf in shown.rows.leaves)]) / count * height
    )
    draw_branches(
        canvas, shown.rows, partial(_beside, shown.rows, leaf_edges, foot, MARGIN, -1), 0.7
    )
    if shown.columns:
        place = partial(_beside, shown.columns, xs, top - 2, canvas.height, 1)
        draw_branches(canvas, shown.columns, place, 0.7)

    bands, groups = np.split(order, shown.edges[1:-1]), clusters.groups[order]
    draw_strip(canvas, [clusters.groups[band] for band in bands], canvas.shade, ys, foot + 2)
    for group, start, end in longest_runs(groups, np.arange(count + 1)):
        number, y = str(clusters.ids[group]), top + (start + end) / 2 / count * height
        if (end - start) / count * height >= 6:
            ink, digits = ink_on(canvas.shade(group)), SMALL if len(number) == 1 else 5.5
            canvas.text(number, foot + 1.25 + STRIP / 2, y, digits, colour=ink)
    canvas.height = top + height + _name_columns(canvas, shown.headings, left, right, top + height)
    if known:
        _draw_known(canvas, known, bands, ys, foot + 2 + STRIP)
    shown.scale.add_bar(canvas, (left + right) / 2)
    add_cluster_legend(canvas, clusters, shapes=False)
    if known:
        known.add_legend(canvas, shapes=canvas.grey and bool(names))


def _beside(
    shape: TreeShape,
    edges: Floats,
    foot: float,
    far: float,
    turn: int,
    positions: Floats,
    heights: Floats,
) -> Floats:
    """Each leaf opposite the middle of its cells."""
    along = np.interp(positions, np.arange(len(edges) - 1), (edges[:-1] + edges[1:]) / 2)
    return np.stack([along, foot + (far - foot) * (heights / (shape.top or 1))][::turn], axis=-1)


def _draw_known(canvas: Canvas, known: KnownMarks, bands: list[Ints], ys: Floats, x: float) -> None:
    order = np.concatenate(bands)
    if canvas.grey and len(order) <= ALL_LEAVES_UP_TO:
        spots = np.c_[np.full(len(order), x + 3.5), (ys[:-1] + ys[1:]) / 2]
        known.draw_dots(canvas, order, spots, min(6, ys[1] - ys[0] - 1))
    else:
        shade = partial(known_shade, grey=canvas.grey)
        thickness = STRIP if len(order) <= ALL_LEAVES_UP_TO else WIDE_STRIP
        draw_strip(canvas, [known.codes[band] for band in bands], shade, ys, x, False, thickness)


def _name_columns(
    canvas: Canvas, headings: list[str], left: float, right: float, y: float
) -> float:
    """Level if their words fit, on up to four lines; else turned. Gives the room taken."""
    cell = (right - left) / len(headings)
    middles = left + cell * (np.arange(len(headings)) + 0.5)
    if cell < _SMALLEST_NAME:
        every = int(2 * TEXT / cell)
        headings, middles, cell = headings[::every], middles[::every], TEXT
    size = min(TEXT, round(cell * 0.95, 1))
    names = canvas.fitted(headings, max(110, 2 * cell), size)
    level = [canvas.wrapped(name, cell - 3, size) for name in names]
    depth = max(map(len, level))
    lines = [line for own in level for line in own]
    is_cut = "".join(lines).count("…") > "".join(names).count("…")
    if depth > 4 or is_cut or canvas.measure(lines, size) > cell - 3:
        for name, x in zip(names, middles, strict=True):
            canvas.text(name, x, y + 3, size, "right", turned=True)
        return 3 + canvas.measure(names, size)
    for own, x in zip(level, middles, strict=True):
        for i, line in enumerate(own):
            canvas.text(line, x, y + 8 + i * size * LINE_SPACING, size)
    return 3 + depth * size * LINE_SPACING
