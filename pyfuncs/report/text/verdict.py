"""How far to believe a run: one plain sentence, and then the evidence for it."""

import math
from collections.abc import Iterator
from enum import Enum

import numpy as np

from pyfuncs.analysis import AnyClusters
from pyfuncs.analysis.automatic import drivers
from pyfuncs.basics.language import N_, _, paragraph
from pyfuncs.numerics.automatic.homogeneity import Homogeneity
from pyfuncs.numerics.metrics import Scale
from pyfuncs.numerics.scores import validity
from pyfuncs.report.text import prose

STABLE, DOUBTFUL = 0.75, 0.6
_APART, _FAR_APART = 0.5, 0.7  # Mean silhouettes.
_FEWEST_TESTED = 100  # With fewer rows, the test misses most groups that overlap.


class Finding(Enum):
    """The verdict's first sentence."""

    OUTLIERS = N_("These clusters are one mass and a few outliers, not groups of their own.")
    CUT_ACROSS = N_(
        "The table has real groups, but these clusters cut across them, as happens with "
        "curved, long or uneven groups. Quick cluster and OPTICS can follow such shapes."
    )
    REAL = N_("These are real, reproducible groups.")
    UNTESTED = N_("The table has real groups, and these clusters follow them.")
    UNSTABLE = N_("The table has real groups, but not all of these clusters can be relied on.")
    OVERLAPPING = N_(
        "The table has real groups, but these clusters run into each other, and may not be those "
        "groups."
    )
    CHANCE = N_("These groups of {noun} may be due to chance.")
    TOO_FEW = N_(
        "The {items} are too few to show either way whether there are real groups. The clusters "
        "describe this table, and may not hold in another."
    )
    ONE_POPULATION = N_(
        "The table could well be one population: treat the clusters as a convenient division, not "
        "as natural groups."
    )


def finding(clusters: AnyClusters) -> Finding:
    """Say whether the table has groups and, if so, whether these clusters are those groups."""
    if drivers.is_one_mass(clusters):
        return Finding.OUTLIERS
    is_shaky = bool(shaky_clusters(clusters))
    if clusters.data.of_columns and is_shaky:
        return Finding.CHANCE
    if not clusters.has_groups:
        return Finding.ONE_POPULATION if can_rule_out_groups(clusters) else Finding.TOO_FEW
    if clusters.cuts_across_groups:
        return Finding.CUT_ACROSS
    if is_shaky:
        return Finding.UNSTABLE
    if not clusters.follows_groups:
        return Finding.OVERLAPPING
    return Finding.REAL if clusters.stability else Finding.UNTESTED


def trust(clusters: AnyClusters, by_density: bool = False) -> str:
    if clusters.count < 2:
        return ""
    found, extremes = finding(clusters), drivers.driving_extremes(clusters)
    opening = [_(found.value, items=prose.items(clusters), noun=prose.noun(clusters))]
    if extremes:
        cause, remedy = _extremes(clusters, extremes)
        opening = [cause, *opening[: found is Finding.OUTLIERS], remedy]
    is_fair = not extremes and found in (Finding.REAL, Finding.UNTESTED, Finding.UNSTABLE)
    return paragraph(
        [
            *opening,
            *_test(clusters, is_said=not extremes and found is not Finding.OUTLIERS),
            *_one_column(clusters),
            *_stability(clusters),
            *_separation(clusters, clusters.plain_silhouette, is_fair, by_density),
        ]
    )


def p_value(test: Homogeneity) -> str:
    """The least that the draws can give is only a bound."""
    return f"p ≤ {test.p:g}" if round(test.p * (test.draws + 1)) == 1 else f"p = {test.p:.2g}"


def stability_word(jaccard: float) -> str:
    if math.isnan(jaccard):
        return _("Not judged")
    if round(jaccard, 2) >= STABLE:
        return _("Stable")
    return _("Doubtful") if jaccard >= DOUBTFUL else _("Unstable")


def shaky_clusters(clusters: AnyClusters) -> list[int]:
    stability = clusters.stability
    return np.flatnonzero(stability.jaccard.round(2) < STABLE).tolist() if stability else []


def can_rule_out_groups(clusters: AnyClusters) -> bool:
    return len(clusters.labels) >= _FEWEST_TESTED and not clusters.data.of_columns


def driven_by(clusters: AnyClusters, extremes: drivers.Extremes) -> str:
    return _(
        "Extreme values of {columns} drive this split: they make up {clusters} (n = {size:,}).",
        columns=prose.series(
            (clusters.data.variable(each.name) for each in extremes.columns), most=4
        ),
        clusters=prose.mentions(clusters, extremes.groups),
        size=clusters.sizes[extremes.groups].sum(),
    )


def _extremes(clusters: AnyClusters, extremes: drivers.Extremes) -> Iterator[str]:
    yield driven_by(clusters, extremes)
    if extremes.logs_help:
        yield _("Take logs (set transform to auto, or use Quick cluster) to see the rest.")
    else:
        yield _("Check those rows, or pull them in (set outliers to cap) to see the rest.")


def _test(clusters: AnyClusters, is_said: bool) -> Iterator[str]:
    test = clusters.homogeneity
    if not is_said or clusters.data.of_columns:
        return
    if test.has_groups:
        yield _("The table divides better than one population would ({p}).", p=p_value(test))
    elif clusters.has_groups:
        yield _("Its dense parts stand apart, although they are not compact.")
    elif can_rule_out_groups(clusters):
        yield _("Tables drawn from one population can divide as well ({p}).", p=p_value(test))


def _one_column(clusters: AnyClusters) -> Iterator[str]:
    if column := drivers.deciding_column(clusters):
        yield _(
            "One column, {name}, decides the split; the clusters hardly differ in the others.",
            name=clusters.data.variable(column.name),
        )


def _stability(clusters: AnyClusters) -> Iterator[str]:
    if not (stability := clusters.stability):
        if clusters.options.stability == "auto" and clusters.is_slow_to_resample:
            yield _("Stability was not tested, as it would be slow; set stability to yes for it.")
        return
    alone = np.flatnonzero(clusters.sizes == 1).tolist()
    if shaky := shaky_clusters(clusters):
        said = _(
            "When the analysis was repeated on random subsets of the rows, {shaky} did not come "
            "back reliably (mean Jaccard similarity down to {least:.2f}; 0.75 or more is stable)."
        )
    elif alone:
        said = _(
            "The clusters of two or more came back when the analysis was repeated on random "
            "subsets of the rows (lowest mean Jaccard similarity {least:.2f}; 1 is identical)."
        )
    else:
        said = _(
            "Every cluster came back when the analysis was repeated on random subsets of the rows "
            "(lowest mean Jaccard similarity {least:.2f}; 1 is identical)."
        )
    least = np.nanmin(stability.jaccard)
    yield said.format(shaky=prose.mentions(clusters, shaky), least=least)
    if alone:
        yield _("A cluster of one is not judged: {alone}.", alone=prose.mentions(clusters, alone))


def _separation(
    clusters: AnyClusters, silhouette: validity.Estimate, is_fair: bool, by_density: bool
) -> Iterator[str]:
    """Outliers, and slices of a long cloud, have high silhouettes too: those get no praise."""
    if math.isnan(silhouette.value):
        return
    if clusters.noise:
        said = _("The mean silhouette is {value}, leaving out the {share:.1%} that are noise.")
    elif by_density or not is_fair:
        said = _("The mean silhouette is {value}.")
    elif silhouette.value > _FAR_APART:
        said = _("The clusters are very well separated (mean silhouette {value}).")
    elif silhouette.value > _APART:
        said = _("The clusters are reasonably well separated (mean silhouette {value}).")
    else:
        said = _("The clusters lie close together (mean silhouette {value}).")
    value = prose.estimate(silhouette)
    if clusters.data.space.metric.scale is Scale.SQUARED:
        value = _("{value} on unsquared distances", value=value)
    yield said.format(value=value, share=clusters.noise / len(clusters.labels))
    if by_density and silhouette.value < _APART:
        yield _(
            "The silhouette favours round clusters, so it is also low for long or curved "
            "ones: judge by the depth of the valleys too."
        )
