"""Where each item lies in a scatter plot, and what the two directions mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from pyfuncs.analysis.grouping import Grouping
from pyfuncs.analysis.likeness import COMPOSITION
from pyfuncs.basics.arrays import Floats, Ints
from pyfuncs.basics.language import _, listed, paragraph
from pyfuncs.basics.shortening import shortened
from pyfuncs.numerics import projection
from pyfuncs.numerics.groups import centres, sample_rows
from pyfuncs.numerics.skew import wants_logs
from pyfuncs.report.figures.compared import standardised
from pyfuncs.report.figures.profile_map import varying_features
from pyfuncs.tables.table import Column

_MOST_JUDGED, _MOST_CLUSTERS = 2_500, 16
_MOST_PAIRED = 10  # Features.
_FEWEST_LEVELS = 5  # With fewer, points pile up and the plot shows nothing.
_NOTABLE_CORRELATION = 0.5
MOST_STEPS = 15  # Distinct values of a rating or a count.
_VAST = 1e300

Spacing = Literal["linear", "log", "latitude", "longitude"]


@dataclass(frozen=True, eq=False)
class View:
    caption: str
    items: Ints
    points: Floats  # One row for each of `items`; one column or two.
    titles: Sequence[str]
    scales: Sequence[Spacing] = ("linear", "linear")
    aspect: float | None = None  # A unit across over a unit up, where distances must look true.


def first_view(grouping: Grouping) -> View:
    data = grouping.data
    if data.coordinates:
        return _map(grouping, *data.coordinates)
    if data.has_features and not data.space.metric.takes_text:
        numbers = [column for column in data.features if column.is_numeric]
        is_mixed = not data.samples.are_numbers and len(numbers) < 2
        return principal_components(grouping) if is_mixed else _on_features(grouping, numbers[:2])
    return principal_coordinates(grouping)


def separating_view(grouping: Grouping) -> View | None:
    """None where `first_view` already shows the best two features."""
    pair, data = best_pair(grouping), grouping.data
    leading = [column for column in data.features if column.is_numeric][:2]
    if not pair or (set(pair) == set(leading) and not data.space.metric.takes_text):
        return None
    view = _on_features(grouping, pair)
    first, second = view.titles
    caption = _(
        "The pair of variables that together best separate the clusters, {first} and {second}, "
        "in their own units.",
        first=first,
        second=second,
    )
    return View(caption, view.items, view.points, view.titles, view.scales)


def best_pair(grouping: Grouping) -> tuple[Column, Column] | None:
    """The two features from which linear discriminant analysis best tells each row's cluster."""
    if grouping.count < 2 or not grouping.data.has_features:
        return None
    clustered = np.flatnonzero(np.isin(grouping.groups, grouping.largest(_MOST_CLUSTERS)))
    rows = clustered[sample_rows(len(clustered), _MOST_JUDGED)]
    varying = varying_features(grouping)
    ranked = sorted(varying, key=lambda column: -grouping.comparisons[column].eta_squared)
    graded = [c for c in ranked if len(np.unique(grouping.values_of(c)[rows])) >= _FEWEST_LEVELS]
    columns = (graded if len(graded) > 1 else ranked)[:_MOST_PAIRED]
    if len(columns) < 2:
        return None
    values = standardised(np.column_stack([grouping.values_of(c)[rows] for c in columns]))
    values, groups = np.nan_to_num(values), np.unique(grouping.groups[rows], return_inverse=True)[1]
    means = centres(values, groups, groups.max() + 1)
    inside = values - means[groups]
    # The ridge lets two copies of one column be inverted.
    within = inside.T @ inside / len(rows) + 1e-6 * np.eye(len(columns))

    def certainty(pair: list[int]) -> float:
        """The mean probability of a row's own cluster; rounded, so that a tie goes by rank."""
        weights = np.linalg.solve(within[np.ix_(pair, pair)], means[:, pair].T)
        scores = values[:, pair] @ weights - (means[:, pair] * weights.T).sum(axis=1) / 2
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return round(float((odds[np.arange(len(rows)), groups] / odds.sum(axis=1)).mean()), 3)

    first, second = max(map(list, combinations(range(len(columns)), 2)), key=certainty)
    return columns[first], columns[second]


def principal_components(grouping: Grouping) -> View:
    view = projection.principal_components(grouping.data.space.points)
    caption = _(
        "The first two principal components, which hold {share:.0%} of the variance.",
        share=view.shares.sum(),
    )
    if grouping.data.options.components:
        caption = paragraph([caption, _("Shares are of the components that were kept.")])
    titles = _axis_titles(grouping, view, _("Component {number} ({share:.0%})"))
    is_ordination = grouping.data.likeness is COMPOSITION
    return View(caption, view.rows, view.coordinates, titles, aspect=1 if is_ordination else None)


def principal_coordinates(grouping: Grouping) -> View:
    view = projection.classical_scaling(grouping.data.space)
    caption = _(
        "Principal coordinates (classical multidimensional scaling) of {distances}.",
        distances=_(grouping.data.space.metric.phrase),
    )
    titles = _axis_titles(grouping, view, _("Dimension {number} ({share:.0%})"))
    return View(caption, view.rows, view.coordinates, titles, aspect=1)


def _axis_titles(grouping: Grouping, view: projection.Projection, title: str) -> list[str]:
    titles = [title.format(number=i, share=share) for i, share in enumerate(view.shares, start=1)]
    features = grouping.data.features if grouping.data.has_features else ()
    if not (numeric := [i for i, column in enumerate(features) if column.is_numeric]):
        return titles
    judged = sample_rows(len(view.rows), _MOST_JUDGED)
    values = np.nan_to_num(
        standardised(grouping.data.samples.values[view.rows[judged]][:, numeric])
    )
    correlations = standardised(view.coordinates[judged]).T @ values / len(judged)
    names = shortened([grouping.table.spoken(features[i].name) for i in numeric], 20)
    return [
        _("{name}: {meaning}", name=title, meaning=meaning) if meaning else title
        for title, meaning in zip(titles, (_meaning(r, names) for r in correlations), strict=True)
    ]


def _meaning(correlations: Floats, names: Sequence[str]) -> str:
    """The features that rise and fall most along an axis."""
    if len(names) > 3 and correlations.min() >= _NOTABLE_CORRELATION:
        return _("higher on every variable")
    strongest = np.argsort(-np.abs(correlations), kind="stable")[:3]
    rising = listed(names[i] for i in strongest if correlations[i] >= _NOTABLE_CORRELATION)
    falling = listed(names[i] for i in strongest if correlations[i] <= -_NOTABLE_CORRELATION)
    if rising and falling:
        return _("higher {rising}; lower {falling}", rising=rising, falling=falling)
    if falling:
        return _("lower {falling}", falling=falling)
    return _("higher {rising}", rising=rising) if rising else ""


def _on_features(grouping: Grouping, columns: Sequence[Column]) -> View:
    names = shortened([grouping.table.spoken(each.name) for each in grouping.data.features], 60)
    titles = [names[grouping.data.features.index(column)] for column in columns]
    points = np.column_stack([grouping.values_of(column) for column in columns])
    for i in np.flatnonzero((np.abs(points) > _VAST).any(axis=0)):  # Or its range overflows.
        points[:, i], titles[i] = points[:, i] / _VAST, f"{titles[i]} / {_VAST:g}"
    items = np.flatnonzero(np.isfinite(points).all(axis=1))
    if len(columns) == 2:
        caption = _("The clusters by {first} and {second}.", first=titles[0], second=titles[1])
    else:
        caption = _("The clusters along {name}, spread upwards at random.", name=titles[0])
    return View(
        caption, items, points[items], titles, [spacing_of(grouping, v) for v in points[items].T]
    )


def spacing_of(grouping: Grouping, values: Floats) -> Spacing:
    """Where the run tamed a long tail, the plot does too, with ticks in the column's own units."""
    if grouping.data.options.transform == "none" or not wants_logs(values[:, None])[0]:
        return "linear"
    has_two_ticks = values.max() >= 5 * (values.min() or 1)
    return "log" if has_two_ticks and len(np.unique(values)) > MOST_STEPS else "linear"


def _map(grouping: Grouping, latitude: Column, longitude: Column) -> View:
    north, east = grouping.values_of(latitude), unbroken(grouping.values_of(longitude))
    middle = np.clip((north.min() + north.max()) / 2, -85, 85)
    return View(
        _("Map of the clusters."),
        np.arange(len(north)),
        np.c_[east, north],
        shortened([longitude.name, latitude.name], 60),
        ("longitude", "latitude"),
        float(np.cos(np.radians(middle))),
    )


def unbroken(longitudes: Floats) -> Floats:
    """The map is cut in the widest empty stretch, so its east may run on past 180."""
    east = (longitudes + 180) % 360 - 180
    ordered = np.sort(east)
    west = ordered[np.diff(ordered, prepend=ordered[-1] - 360).argmax()]
    return np.where(east < west, east + 360, east)
