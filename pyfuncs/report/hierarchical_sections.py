"""The words and tables particular to hierarchical clustering."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from pyfuncs.analysis import HierarchicalClusters
from pyfuncs.basics.language import N_, _, listed, paragraph
from pyfuncs.numerics.trees.likelihood import ADDED_SHARE
from pyfuncs.numerics.trees.linkages import linkage_named
from pyfuncs.report.document import Block, Chart, Field, Page, Tabular, Text
from pyfuncs.report.figures import choosing_k
from pyfuncs.report.figures.clustered_map import clustered_heat_map
from pyfuncs.report.figures.dendrogram import dendrogram, icicle
from pyfuncs.report.figures.editable import dendrogram_chart, merge_heights_chart
from pyfuncs.report.figures.gallery import Figure, gallery
from pyfuncs.report.figures.newick import newick
from pyfuncs.report.figures.plot import Plot
from pyfuncs.report.figures.sketch import Sketch
from pyfuncs.report.figures.tree_shape import tree_sketch
from pyfuncs.report.sections import Offer, Sections
from pyfuncs.report.tabular.tree_tables import (
    choose_k_table,
    distance_pages,
    linkage_table,
    schedule_table,
)
from pyfuncs.report.text import choice, preparation_text, prose
from pyfuncs.report.text.numbers import PERCENT, SCORE, in_words
from pyfuncs.report.text.references import cite
from pyfuncs.report.text.verdict import trust

_AGGLOMERATIVE = {
    "ward": N_("Ward's minimum-variance linkage"),
    "complete": N_("complete linkage"),
    "average": N_("UPGMA average linkage"),
    "single": N_("single linkage"),
    "weighted": N_("weighted average linkage"),
    "centroid": N_("centroid linkage"),
    "median": N_("median linkage"),
    "within": N_("within-groups average linkage"),
    "likelihood": N_("Gaussian likelihood linkage"),
}
_DIVISIVE = {"diana": N_("the DIANA algorithm"), "bisecting": N_("bisecting k-means")}


class HierarchicalSections(Sections[HierarchicalClusters]):
    def title(self) -> str:
        return _("Hierarchical cluster analysis")

    def answer(self) -> Iterator[str]:
        clusters = self.clusters
        if clusters.count == 1:
            yield _("All {items} fall into one cluster.", items=prose.items(clusters))
        else:
            yield _(
                "The {items} fall into {count:,} clusters, of {sizes} {noun}.",
                items=prose.items(clusters),
                count=clusters.count,
                sizes=prose.sizes(clusters),
                noun=prose.noun(clusters),
            )

    def trust(self) -> str:
        return paragraph([trust(self.clusters), *choice.advice(self.clusters)])

    def figures(self) -> list[Figure]:
        clusters = self.clusters
        return gallery(
            clusters,
            Figure("dendrogram", dendrogram(clusters)),
            Figure("clustered_heat_map", clustered_heat_map(clusters)),
            Figure("icicle", icicle(clusters)),
            Figure("merge_heights", choosing_k.merge_heights(clusters)),
            Figure("choose_k", choosing_k.scores(clusters)),
        )

    def charts(self) -> list[Chart | None]:
        clusters = self.clusters
        return [dendrogram_chart(clusters), *super().charts(), merge_heights_chart(clusters)]

    def files(self) -> dict[str, Callable[[], str]]:
        return {"tree.nwk": partial(newick, self.clusters)}

    def sketch(self) -> Sketch:
        return tree_sketch(self.clusters)

    def offer(self) -> Offer | None:
        if not self.clusters.cut_scores:
            return None
        k, options = self.clusters.suggested_k, {"criterion": "maxclust", "n_clusters": "auto"}
        return Offer(_("Use the suggested {k} clusters", k=k), options, self.clusters.count == k)

    def methods(self) -> Iterator[str]:
        clusters, options = self.clusters, self.clusters.options
        linkage = options.linkage_method
        if linkage in _DIVISIVE:
            how = _("Divisive hierarchical clustering was run with {linkage} on {distance}.")
        else:
            how = _("Agglomerative hierarchical clustering was run with {linkage} on {distance}.")
        name = _((_AGGLOMERATIVE | _DIVISIVE)[linkage]) + cite(linkage)
        yield how.format(linkage=name, distance=self.distance())
        if linkage == "likelihood":
            yield _(
                "Each group was modelled as a Gaussian with its own covariance matrix, to whose "
                "diagonal {share:.1%} of the total variance was added.",
                share=ADDED_SHARE,
            )
        if clusters.fit.together:
            yield _(
                "Groups at tied distances were merged at once{source}, so the tree does not depend "
                "on the order of the rows.",
                source=cite("together"),
            )
        yield from choice.count_methods(clusters)
        if options.criterion == "distance":
            yield _("The tree was cut at height {height:g}.", height=options.distance_threshold)
        else:
            yield _(
                "The tree was cut into {count:,} clusters, at height {height}.",
                count=clusters.count,
                height=in_words(clusters.cut.height),
            )
        yield from preparation_text.refinement_methods(clusters)

    def checks(self) -> Iterator[str]:
        if not math.isnan(self.clusters.cophenetic_correlation):
            yield _(
                "The tree's fit to the distances was measured by the cophenetic "
                "correlation{source}.",
                source=cite("cophenetic"),
            )

    def results(self) -> Iterator[str]:
        clusters = self.clusters
        if not math.isnan(clusters.cophenetic_correlation):
            value = prose.estimate(clusters.fit.cophenetic)
            yield _("The cophenetic correlation was {value}.", value=value)
        if not math.isnan(coefficient := clusters.divisive_coefficient):
            yield _("The divisive coefficient was {value:.2f}.", value=coefficient)
        if clusters.data.space.has_means and clusters.count > 1:
            said = _("The clusters account for {share:.1%} of the total variance.")
            if clusters.data.options.components:
                said = _("The clusters account for {share:.1%} of the kept components' variance.")
            yield said.format(share=clusters.explained_variance)

    def conventions(self) -> Iterator[str]:
        options = self.clusters.options
        linkage = options.linkage_method
        if options.preset == "spss":
            yield _(
                "This run follows SPSS's conventions: lay the Schedule sheet beside its "
                "agglomeration schedule."
            )
        elif self.clusters.fit.together:
            yield _(
                "A merge of several groups takes consecutive rows of Linkage, all at the tied "
                "distance. SPSS and R's hclust merge two groups at a time, and may differ."
            )
        elif linkage == "likelihood":
            yield _("A height is the log likelihood that the merges so far have lost.")
        elif linkage == "ward":
            yield _(
                "A Ward height is √(2 × the rise in the within-cluster sum of squares), as in R's "
                "ward.D2. SPSS prints the running sum of squares instead: see the last column of "
                "Linkage."
            )
        elif linkage in ("centroid", "median"):
            yield _("Heights are Euclidean distances; SPSS and R's hclust print their squares.")
        elif self.clusters.data.space.metric.name == "euclidean" and linkage not in _DIVISIVE:
            yield _("SPSS uses squared Euclidean distance by default: metric sqeuclidean here.")
        if self.clusters.moved:
            yield _(
                "SPSS and R's hclust move no rows after the cut. Set refine to none to match them."
            )
        if options.numbering != "first_row":
            yield _(
                "SPSS and R number clusters by their first row, so the same groups may carry other "
                "numbers there. Set numbering to first_row to match them."
            )

    def metrics(self) -> Iterator[tuple[str, object]]:
        clusters, options = self.clusters, self.clusters.options
        yield _("Clusters"), clusters.count
        yield _("Linkage method"), options.linkage_method
        yield _("Metric"), preparation_text.metric_name(clusters)
        yield _("Criterion"), options.criterion
        yield _("Cut height"), clusters.cut.height
        yield from prose.estimate_rows(_("Cophenetic correlation"), clusters.fit.cophenetic)
        if options.linkage_method == "diana":
            yield _("Divisive coefficient"), clusters.divisive_coefficient
        yield from prose.estimate_rows(_("Silhouette"), clusters.silhouettes.mean)
        if clusters.data.space.has_means:
            yield _("Explained variance"), clusters.explained_variance
        yield _("Suggested k"), clusters.suggested_k if clusters.cut_scores else None

    def summary_fields(self) -> list[Field]:
        if not self.clusters.data.space.has_means:
            return []
        return [Field(_("Within-cluster sum of squares"), self.clusters.sums_of_squares)]

    def label_fields(self) -> list[Field]:
        clusters = self.clusters
        return [
            Field(f"{_('Cluster')} k={k}", clusters.by_row(clusters.labels_for(k)))
            for k in clusters.options.solutions
        ]

    def pages(self, plots: dict[str, Plot]) -> Iterator[Page]:
        yield Page("Linkage", [linkage_table(self.clusters)])
        if self.clusters.options.preset == "spss":
            yield Page("Schedule", [schedule_table(self.clusters)])
            yield from distance_pages(self.clusters)
        if self.clusters.cut_scores:
            yield Page("ChooseK", [*self._choose_k(plots), *self._linkages()])

    def _choose_k(self, plots: dict[str, Plot]) -> Iterator[Block]:
        yield choose_k_table(self.clusters.cut_scores, self.clusters.suggested_k)
        note = _(
            "Higher is better for the silhouette, Calinski-Harabasz and the height gap; lower "
            "is better for Davies-Bouldin."
        )
        yield Text(paragraph([note, choice.suggestion_note(self.clusters)]), "note")
        if size := next((each.sample_size for each in self.clusters.cut_scores), None):
            yield Text(_("Silhouettes are estimates from {size:,} random rows.", size=size), "note")
        for name in "choose_k", "merge_heights":
            if name in plots:
                yield from (plots[name], Text(plots[name].caption, "caption"))

    def _linkages(self) -> Iterator[Block]:
        if not (trials := self.clusters.linkage_trials):
            return
        yield Text(
            _("Linkages compared at {count:,} clusters", count=self.clusters.count), "heading"
        )
        rows = int(trials[0].sizes.sum())
        names = [_(linkage_named(trial.linkage_method).label) for trial in trials]
        sizes = [listed(map(prose.whole, trial.sizes), most=6) for trial in trials]
        yield Tabular(
            [
                Field(_("Linkage"), names),
                Field(_("Silhouette"), np.array([trial.silhouette for trial in trials]), SCORE),
                Field(_("Cophenetic correlation"), np.array([t.cophenetic for t in trials]), SCORE),
                Field(_("Largest share"), [trial.sizes[0] / rows for trial in trials], PERCENT),
                Field(_("Cluster sizes"), sizes),
            ]
        )
        yield Text(
            _(
                "Look at the sizes first: a linkage can score well by putting nearly every row in "
                "one cluster."
            ),
            "note",
        )
        if rows < len(self.clusters.labels):
            yield Text(_("These are estimates from {size:,} random rows.", size=rows), "note")
