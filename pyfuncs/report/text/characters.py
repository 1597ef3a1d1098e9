"""Each cluster described in the terms that made its rows alike, and a name that says so."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from pyfuncs.analysis.grouping import Grouping
from pyfuncs.analysis.likeness import PATTERN, PLACE
from pyfuncs.basics.arrays import Floats
from pyfuncs.basics.language import _, current_language
from pyfuncs.basics.shortening import ShortNames
from pyfuncs.numerics.permutations import Indicators
from pyfuncs.report.figures.compared import is_scaled, numeric_features, series_in, standardised
from pyfuncs.report.text import prose
from pyfuncs.report.text.measures import Measure, measures_of
from pyfuncs.report.text.numbers import brief_format, formatted, p_text
from pyfuncs.report.text.shapes import Curves, by_shape
from pyfuncs.report.text.traits import MOST_TRAITS, Character, by_values

_MOST_CORRELATED = 1_000  # Variables in a cluster.


def characters(grouping: Grouping, measures: Sequence[Measure]) -> Callable[[int], Character]:
    """Choose how these clusters are described."""
    data = grouping.data
    if data.of_columns:
        return partial(_by_correlation, grouping)
    if data.likeness is PLACE and data.coordinates:
        return partial(_by_place, prose.places(grouping), radii(grouping))
    if grouping.indicators:
        return partial(_by_species, grouping, grouping.indicators)
    series = series_in(numeric_features(data)) if data.likeness is PATTERN else {}
    if series and not is_scaled(data):
        return partial(by_shape, {name: Curves(grouping, own) for name, own in series.items()})
    return partial(by_values, measures)


def suggested_names(grouping: Grouping) -> list[str]:
    """A short name for each cluster, in the order of their numbers; no two are the same."""
    measures = measures_of(grouping)
    if all(measure.is_outcome for measure in measures):
        typical = (grouping.data.short_name(grouping.names[item], 24) for item in grouping.typical)
        names = [_("Like {name}", name=name) for name in typical]
    else:
        found = list(map(characters(grouping, measures), range(grouping.count)))
        words = [each.words or [trait.lstrip("▲▼ ") for trait in each.traits] for each in found]
        short = ShortNames([word for own in words for word in own])
        brief = [_name([short(word, 26) for word in own[:2]]) for own in words]
        uses = Counter(brief)
        names = [
            name if uses[name] == 1 else _name([short(word, 26) for word in own])
            for name, own in zip(brief, words, strict=True)
        ]
    # A comma would part the name in the option's list.
    names = [" ".join(name.replace(",", " ").replace("，", " ").split()) for name in names]
    uses = Counter(names)
    return [
        name if uses[name] == 1 else f"{name} ({label})"
        for name, label in zip(names, grouping.ids, strict=True)
    ]


def radii(grouping: Grouping) -> Floats:
    """The kilometres from each cluster's centre to its farthest member."""
    space = grouping.data.space
    pairs = zip(prose.centres(grouping), grouping.members, strict=True)
    return np.array([space.measure(at[None], space.points[rows]).max() for at, rows in pairs])


def _name(words: Sequence[str]) -> str:
    if not words:
        return _("Middle of the range")
    if current_language() == "zh":
        return "".join(words) + "型"
    name = " & ".join(words)
    return name[0].upper() + name[1:]


def _by_place(places: Sequence[str], radii: Floats, group: int) -> Character:
    radius = formatted(radii[group], brief_format(radii[group], 0))
    said = _(
        "is centred on {place}, with a radius of {radius} km to its farthest member",
        place=places[group],
        radius=radius,
    )
    return Character(said, [], [], [_("near {place}", place=places[group])])


def _by_species(grouping: Grouping, found: Indicators, group: int) -> Character:
    own = np.flatnonzero((found.groups == group) & found.are_notable)[:MOST_TRAITS]
    if not len(own):
        return Character(_("has no indicator of its own"), [], [], [_("no indicator")])
    columns = [grouping.data.features[place] for place in found.species[own]]
    names = [grouping.data.variable(column.name) for column in columns]
    parts = (
        _("{name} (IndVal {value:.2f}, {p})", name=name, value=value, p=p_text(p))
        for name, value, p in zip(names, found.values[own], found.p[own], strict=True)
    )
    said = _("is indicated by {names}", names=prose.series(parts))
    return Character(said, [f"▲ {name}" for name in names], columns)


def _by_correlation(grouping: Grouping, group: int) -> Character:
    members = grouping.members[group]
    if not 1 < len(members) <= _MOST_CORRELATED:
        return Character("", [], [])
    scores = np.nan_to_num(standardised(grouping.data.transformed[:, members]))
    correlations = (scores.T @ scores / len(scores))[np.triu_indices(len(members), 1)]
    if len(members) == 2:
        said = _("holds two variables with a correlation of {low:z.2f}")
    else:
        said = _("holds variables with correlations from {low:z.2f} to {high:z.2f}")
    return Character(said.format(low=correlations.min(), high=correlations.max()), [], [])
