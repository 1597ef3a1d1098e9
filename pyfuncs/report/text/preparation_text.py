"""How the data was read, prepared and measured, in words."""

import math
from collections.abc import Iterator

import numpy as np

from pyfuncs.analysis import AnyClusters, HierarchicalClusters
from pyfuncs.analysis.steps.rotations import Components
from pyfuncs.analysis.steps.scaling import Cap, Weighting
from pyfuncs.analysis.steps.step import Step
from pyfuncs.analysis.steps.transforms import CentredLogRatio, Transform
from pyfuncs.basics.language import N_, _, listed
from pyfuncs.options.roles import Role
from pyfuncs.report.text import choice, prose
from pyfuncs.report.text.references import cite
from pyfuncs.tables.decisions import BELOW_LIMIT_WORDS, scale_words
from pyfuncs.tables.record import ColumnReason, Recoding
from pyfuncs.tables.table import Column, Samples, Table

_MOST_NAMED = 20
_PAIRWISE = N_("Each pair was compared on the variables that both had.")
_FILLING = {
    "mean": N_("Missing numbers were replaced by the variable's mean."),
    "median": N_("Missing numbers were replaced by the variable's median."),
    "zero": N_("Missing numbers were counted as zero."),
}


def distance(clusters: AnyClusters) -> str:
    return _(clusters.data.space.metric.phrase)


def metric_name(clusters: AnyClusters) -> str:
    return "precomputed" if clusters.data.samples.are_distances else clusters.options.metric_used


def data_methods(clusters: AnyClusters) -> Iterator[str]:
    data, options = clusters.data, clusters.options
    if data.samples.are_distances:
        yield _("The input was a matrix of distances between {items}.", items=prose.items(clusters))
        yield from reading_methods(data.samples)
        return
    yield from _regrouping(data.table)
    yield from _design(clusters)
    yield from reading_methods(data.samples)
    for step in data.steps:
        yield from _step_methods(clusters, step)
    if options.normalize == "none" and data.space.has_means and not data.space.metric.step:
        yield _("The variables were not scaled.")


def _regrouping(table: Table) -> Iterator[str]:
    if not table.lines:
        return
    used = {c.reason for c in table.lines.table.public_columns} | {c.reason for c in table.columns}
    if used.isdisjoint([ColumnReason.ACROSS, ColumnReason.SUMMED]):
        said = _("The {lines:,} records were counted and averaged by {unit}.")
    elif ColumnReason.ACROSS not in used:
        said = _(
            "The {lines:,} records were aggregated by {unit}: amounts were summed, net of returns, "
            "and other numbers were averaged."
        )
    elif ColumnReason.FOUND in used:
        said = _(
            "The {lines:,} records were reshaped to one row for each {unit}; an absent pair was 0."
        )
    else:
        said = _("The {lines:,} records were reshaped to one row for each {unit}.")
    yield said.format(lines=table.lines.used, unit=table.columns[0].name)
    if ColumnReason.RECENCY in used:
        yield _("Recency was the number of days from the last record to the last date in the data.")


def _design(clusters: AnyClusters) -> Iterator[str]:
    data, idle = clusters.data, clusters.data.weightless
    used = list(map(data.variable, clusters.features))
    if data.of_columns:
        design = _("The {count:,} variables{names} were clustered over {rows:,} samples.")
    elif len(used) == 1:
        design = _("The analysis used {items} and one variable{names}.")
    else:
        design = _("The analysis used {items} and {count:,} variables{names}.")
    # The tables name more than a sentence can.
    named = prose.indicators(clusters) or used
    names = _(" ({names})", names=listed(named, _MOST_NAMED)) if len(named) <= _MOST_NAMED else ""
    rows = len(data.samples.kept)
    yield design.format(items=prose.items(clusters), rows=rows, count=len(used), names=names)
    if idle:
        names = prose.series((data.short_heading(column.name) for column in idle), _MOST_NAMED)
        yield _("{names} served only to describe the clusters.", names=names)


def _step_methods(clusters: AnyClusters, step: Step) -> Iterator[str]:
    said = step.sentence()
    is_idle_cap = isinstance(step, Cap) and not step.moved
    only_sets_aside = isinstance(step, Weighting) and set(step.weights) <= {0, 1}
    if said and not (is_idle_cap or only_sets_aside):
        said = said.replace("{zeros}", cite("zeros"), int(isinstance(step, CentredLogRatio)))
        yield said[:-1] + cite(step.topic) + said[-1]
    if isinstance(step, Transform):
        yield from choice.log_rule(clusters)
    if isinstance(step, Components):
        yield from choice.components_rule(clusters)


def refinement_methods(clusters: HierarchicalClusters) -> Iterator[str]:
    how = {
        "none": "",
        "kmeans": _("The cut was then refined by k-means, starting from its clusters' means."),
        "mixture": _(
            "The cut was then refined by k-means and by a Gaussian mixture with equal proportions "
            "and one shared, shrunk covariance, fitted by EM from those clusters."
        ),
    }[clusters.options.refine]
    if not how:
        return
    yield how
    if clusters.moved:
        yield _(
            "This moved {moved:,} of the {items}, so the clusters are no longer exact branches "
            "of the tree.",
            moved=clusters.moved,
            items=prose.items(clusters),
        )
    else:
        yield _("No row moved.")


def scaling_conventions(clusters: AnyClusters) -> Iterator[str]:
    options, rows = clusters.options, len(clusters.data.samples.kept)
    is_scaled = clusters.data.space.has_means and not options.distance.step
    if is_scaled and (options.normalize, options.sd) == ("zscore", "population"):
        yield _(
            "Z-scores use the population SD (divisor n). SPSS and R use the sample SD (n − 1), "
            "which multiplies the z-scores by {factor:.4f} and leaves the groups for a given "
            "number of clusters unchanged. Set sd to sample to match them.",
            factor=math.sqrt((rows - 1) / rows),
        )


def reading_methods(samples: Samples) -> Iterator[str]:
    table, options = samples.table, samples.table.options
    if table.data_kind == "similarities":
        yield _("Each similarity was subtracted from the diagonal's value to give a distance.")
    if samples.are_distances:
        return
    features, as_read = table.with_role(Role.FEATURE), table.as_read.with_role(Role.FEATURE)
    recoded = {kind: [each for each in as_read if kind in each.recoded] for kind in Recoding}
    if columns := recoded[Recoding.WORD]:
        yield _("Answers in words were scored in order ({scales}).", scales=scale_words(columns))
    if columns := recoded[Recoding.OPEN_END]:
        yield _(
            "Open-ended values in {names} were scored as the last step of their scale.",
            names=listed(each.name for each in columns),
        )
    if columns := recoded[Recoding.BELOW_LIMIT]:
        yield _(
            "Values below the detection limit (n = {count:,}, in {names}) were treated as {value}.",
            count=sum(len(each.recoded[Recoding.BELOW_LIMIT]) for each in columns),
            names=listed(each.name for each in columns),
            value=_(BELOW_LIMIT_WORDS[options.below_limit]),
        )
        if any(_has_unstated_limit(each) for each in columns):
            yield _("Where no limit was given, the variable's least measured value stood for it.")
        if options.below_limit == "missing" and options.missing in ("mean", "median"):
            yield _("None of them was filled with more than its limit.")
    if columns := recoded[Recoding.CODE]:
        codes = dict.fromkeys(code for each in columns for code in each.coding.codes)
        yield _("Values coded {codes} were treated as missing.", codes=listed(codes))
    if skipped := len(table.rows) - len(samples.kept):
        if options.missing == "impute":
            said = _(
                "Rows that lacked over half their values were excluded ({skipped:,} of {total:,})."
            )
        else:
            said = _("Rows with missing values were excluded ({skipped:,} of {total:,}).")
        yield said.format(skipped=skipped, total=len(table.rows))
    is_a_step = options.missing == "impute" and not options.distance.takes_text
    if not is_a_step and any(np.isnan(column.values[samples.kept]).any() for column in features):
        yield _(_FILLING.get(options.missing, _PAIRWISE))


def _has_unstated_limit(column: Column) -> bool:
    cells = (column.cells[place] for place in column.recoded[Recoding.BELOW_LIMIT].tolist())
    return any(not any(map(str.isdigit, str(cell))) for cell in cells)
