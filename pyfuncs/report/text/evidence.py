"""For a paper: how the clusters were judged, and what came of it. It says what the verdict says."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from pyfuncs.analysis import AnyClusters
from pyfuncs.analysis.automatic import drivers
from pyfuncs.basics.language import _
from pyfuncs.numerics.automatic import homogeneity
from pyfuncs.numerics.differences import effective
from pyfuncs.numerics.metrics import Scale
from pyfuncs.numerics.permutations import permutations_for
from pyfuncs.report.text import prose, verdict
from pyfuncs.report.text.measures import Measure
from pyfuncs.report.text.references import cite


def methods(clusters: AnyClusters) -> Iterator[str]:
    if not math.isnan(clusters.silhouette):
        yield _(
            "Separation was measured by the mean silhouette width{source}.",
            source=cite("silhouette"),
        )
    if stability := clusters.stability:
        yield _(
            "Stability was measured as each cluster's mean Jaccard similarity to its best match "
            "over {draws} random subsets of {rows:,} {noun}{source}.",
            noun=_("samples") if clusters.data.of_columns else prose.noun(clusters),
            draws=stability.draws,
            rows=stability.rows_drawn,
            source=cite("stability"),
        )
    if _reports_test(clusters):
        yield _(
            "Homogeneity was tested by a parametric bootstrap{source}. {draws} tables were drawn "
            "from one population with the data's correlations and single-peaked margins, and were "
            "prepared and measured in the same way. The statistic was the within-cluster sum of "
            "squares of Ward's method for 2 to {most} clusters, standardised and averaged, without "
            "the {trimmed:.0%} most remote rows.",
            source=cite("homogeneity"),
            draws=clusters.homogeneity.draws,
            most=clusters.homogeneity.curves.shape[1] + 1,
            trimmed=homogeneity.TRIMMED,
        )
        if len(clusters.labels) > homogeneity.MOST_ROWS:
            yield _("It used {rows:,} random rows.", rows=homogeneity.MOST_ROWS)


def tests(clusters: AnyClusters, measures: Sequence[Measure]) -> Iterator[str]:
    """How the clusters were compared."""
    if column := clusters.table.row_weights:
        yield _(
            "Sizes, shares and means were weighted by {name}, and tests used the effective sample "
            "size of {size:,.0f}{source}.",
            name=clusters.data.short_heading(column.name),
            size=effective(clusters.weights).sum(),
            source=cite("effective"),
        )
    if clusters.indicators:
        yield _(
            "Indicators were found by their indicator value, IndVal{source}, with descriptive p "
            "values from {count} permutations.",
            source=cite("indicator_value"),
            count=permutations_for(int(clusters.sizes.sum())),
        )
    if clusters.count > 1 and any(each.corrected is not None for each in measures):
        yield _(
            "Variables that had no part in the clustering were tested by analysis of variance or "
            "the χ² test, with p values corrected for the false discovery rate{source}.",
            source=cite("corrected"),
        )


def results(clusters: AnyClusters) -> Iterator[str]:
    yield from _separation(clusters)
    yield from _stability(clusters)
    if _reports_test(clusters):
        yield _test_result(clusters)
    if drivers.is_one_mass(clusters):
        yield _("The clusters were one mass and a few outliers.")
    if clusters.cuts_across_groups:
        yield _("OPTICS found dense groups of other shapes, which these clusters cut across.")
    if clusters.count > 1 and (extremes := drivers.driving_extremes(clusters)):
        yield verdict.driven_by(clusters, extremes)


def _separation(clusters: AnyClusters) -> Iterator[str]:
    if math.isnan(clusters.silhouette):
        return
    if clusters.noise:
        said = _("The mean silhouette width, without the noise, was {value}.")
    elif clusters.data.space.metric.scale is Scale.SQUARED:
        said = _("The mean silhouette width was {value} ({plain:.2f} on unsquared distances).")
    else:
        said = _("The mean silhouette width was {value}.")
    value = prose.estimate(clusters.silhouettes.mean)
    yield said.format(value=value, plain=clusters.plain_silhouette.value)


def _stability(clusters: AnyClusters) -> Iterator[str]:
    if not (stability := clusters.stability):
        return
    least, most = (f"{pick(stability.jaccard):.2f}" for pick in (np.nanmin, np.nanmax))
    if np.isnan(stability.jaccard).any():
        judged = prose.mentions(clusters, np.flatnonzero(~np.isnan(stability.jaccard)).tolist())
        value = least if least == most else f"{least}–{most}"
        yield _(
            "Mean Jaccard stability was {value} for {judged}; the rest could not be judged.",
            value=value,
            judged=judged,
        )
    elif least == most:
        yield _("Mean Jaccard stability was {value}.", value=least)
    else:
        yield _("Mean Jaccard stability ranged from {least} to {most}.", least=least, most=most)
    if shaky := verdict.shaky_clusters(clusters):
        yield _(
            "{clusters} fell short of {stable}, and should be interpreted with caution.",
            clusters=prose.mentions(clusters, shaky),
            stable=verdict.STABLE,
        )


def _reports_test(clusters: AnyClusters) -> bool:
    is_of_samples = clusters.count > 1 and not clusters.data.of_columns
    return is_of_samples and bool(clusters.homogeneity.curves.size)


def _test_result(clusters: AnyClusters) -> str:
    if clusters.homogeneity.has_groups:
        said = _("The data were more strongly grouped than a single population would be ({p}).")
    elif clusters.has_groups:
        said = _("The data had no compact groups ({p}), but OPTICS found separate dense ones.")
    elif verdict.can_rule_out_groups(clusters):
        said = _(
            "The data could have come from a single population ({p}), so the clusters are a "
            "convenient division and not natural groups."
        )
    else:
        said = _("Homogeneity was not rejected ({p}), but the test is weak in so few rows.")
    return said.format(p=verdict.p_value(clusters.homogeneity))
