"""One click: the preparation, the method and the number of clusters, chosen from the table."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pyfuncs.analysis.automatic.columns import with_words, words_of
from pyfuncs.analysis.cache import FitCache
from pyfuncs.analysis.clusters import AnyClusters
from pyfuncs.analysis.dataset import read_columns, suited
from pyfuncs.analysis.density import OpticsClusters, is_map
from pyfuncs.analysis.hierarchical import MAX_K, HierarchicalClusters
from pyfuncs.analysis.likeness import (
    COMPOSITION,
    LIKENESSES,
    PATTERN,
    PLACE,
    VALUES,
    Likeness,
    likeness_of,
)
from pyfuncs.analysis.likeness.record import Suits
from pyfuncs.analysis.origin import Answer, Choice, Merit, Origin, Reason
from pyfuncs.basics import progress
from pyfuncs.basics.errors import UserError
from pyfuncs.basics.language import _, speaking
from pyfuncs.numerics.automatic import shapes
from pyfuncs.numerics.groups import sample_rows
from pyfuncs.numerics.scores.validity import silhouettes
from pyfuncs.numerics.skew import caps
from pyfuncs.options import HierarchicalOptions, OpticsOptions, Options
from pyfuncs.options.kinds import folded
from pyfuncs.options.roles import Role
from pyfuncs.tables.blanks import has_blanks_for_absence
from pyfuncs.tables.cells.grid import Grid
from pyfuncs.tables.lists.choosing import regrouped_by
from pyfuncs.tables.lists.structure import Form, structure_of
from pyfuncs.tables.record import ColumnReason
from pyfuncs.tables.samples import samples_of
from pyfuncs.tables.table import Samples, Table

Given = Mapping[str, Any]

_OF_OPTICS = OpticsOptions.catalogue().keys() - HierarchicalOptions.catalogue().keys()
_OF_TREES = HierarchicalOptions.catalogue().keys() - OpticsOptions.catalogue().keys()
_MOST_COLUMNS_FOR_MIXTURE = 100
_MOST_PLACES_IN_A_TREE = 5_000  # Where OPTICS has an answer: this tree would hold every pair.
_FEW_GAUSSIANS = 10
_FEW_INCOMPLETE, _MANY_INCOMPLETE = 0.01, 0.1  # Of the rows.
_FEWEST_FAR, _LEAST_FAR_SHARE = 5, 0.02
# Whoever gives one of these has a plan, and no likeness is guessed. Species need the first kind.
_PREPARING = frozenset({"transform", "normalize", "metric", "preset"})
_PLANNED = _PREPARING | {"linkage_method", "weights", "components", "eps", "xi", "max_eps"}
_ROWS_COMPARED = 2_000
_SIZES_KEPT = 5


def options_for(given: Given) -> Options:
    """The user's options, checked as those of the method that they belong to."""
    filled = {name: value for name, value in given.items() if value is not None and value != ""}
    is_optics = set(map(folded, filled)) & set(map(folded, _OF_OPTICS))
    return (OpticsOptions if is_optics else HierarchicalOptions).read(filled)


def automatic_clusters(grid: Grid, given: Given, cache: FitCache | None = None) -> AnyClusters:
    """An ordinary run that keeps the `given` options. Its `choice` says why it is this one."""
    asked = options_for(given)
    kept = asked.given_values() | {"language": asked.language}
    if kept.get("n_clusters") == "auto":
        del kept["n_clusters"]
    with speaking(asked.language):
        with progress.stage(_("Reading the table")):
            samples, likeness, others = _understood(grid, asked)
        reason, wanted = _preparation(samples, likeness, asked)
        wanted |= kept | {"compare_by": likeness.name}
        if isinstance(asked, OpticsOptions):
            runs: list[AnyClusters] = [
                OpticsClusters.of_samples(samples, asked.read(wanted), cache)
            ]
            reason = Reason.ASKED
        else:
            runs, reason = _runs(samples, wanted, reason, cache)
            is_open = reason is Reason.COMPACT and not asked.given & {
                *_PLANNED,
                "refine",
                "outliers",
            }
            if (
                is_open
                and "n_clusters" not in kept
                and (far := _far_group(samples, wanted, runs[0]))
            ):
                runs, reason = [far], Reason.FAR_GROUP
        chosen = runs[0]
        settled = tuple(sorted(chosen.options.given - kept.keys()))
        choice = Choice(reason, settled, tuple(_answers(runs)), others)
        return chosen.presented(origin=Origin(choice))


def calls_for_kilometres(samples: Samples, asked: Options) -> bool:
    """A map, for which the user has asked nothing that needs another distance."""
    return is_map(samples, asked) and not asked.given & {"linkage_method", "refine", "preset"}


def _understood(grid: Grid, asked: Options) -> tuple[Samples, Likeness, tuple[str, ...]]:
    """The samples, what makes them alike, and the other likenesses that are plausible."""
    table = _one_row_each(read_columns(grid, asked))
    if has_blanks_for_absence(table):
        table = _one_row_each(read_columns(grid, replace(asked, missing="zero")))
    elif table.options.missing == "auto" and not is_placed(asked):
        table = replace(table, options=replace(table.options, missing="impute"))
    if asked.compare_by != "auto":
        is_open = asked.compare_by == VALUES.name
    else:
        is_open = likeness_of(asked) is VALUES
    if not is_open or table.distances is not None or asked.axis == "columns":
        return samples_of(table), LIKENESSES.get(asked.compare_by, VALUES), ()

    is_unplanned = not asked.given & _PLANNED and getattr(asked, "refine", "none") == "none"
    may_guess = asked.compare_by == "auto" and is_unplanned
    is_free = not (asked.features or asked.weights or asked.distance.takes_text)
    samples = samples_of(table) if table.with_role(Role.FEATURE) else None
    if samples:
        if COMPOSITION.suits(samples) is Suits.YES:  # A rare species is no yes/no column.
            is_prepared = asked.compare_by != "auto" or asked.given & _PREPARING
            return (samples, VALUES, ()) if is_prepared else (samples, COMPOSITION, (VALUES.name,))
        is_free &= not (may_guess and PLACE.suits(samples) is Suits.YES)
    if is_free:
        table = with_words(table)
    if not samples or samples.table is not table:
        samples = samples_of(table)
    suits = {each: each.suits(samples) for each in LIKENESSES.values()} if may_guess else {}
    chosen = next((each for each in suits if suits[each] is Suits.YES), VALUES)
    if chosen is PLACE:
        table = PLACE.columns(replace(table, options=replace(table.options, missing=asked.missing)))
    elif chosen is PATTERN:
        table = PATTERN.columns(table)
    elif may_guess and (pair := table.coordinates()) and not asked.features:
        table = table.with_roles(pair, Role.DESCRIBE, ColumnReason.PLACE)
    others = tuple(each.name for each in suits if suits[each] > Suits.NO and each is not chosen)
    return samples if table is samples.table else samples_of(table), chosen, others


def _one_row_each(table: Table) -> Table:
    """Regroup a list of sales or a panel, if that is plainly what the table is."""
    options = table.options
    if table.lines or options.per != "auto" or options.axis == "columns" or options.label_col:
        return table
    found = structure_of(table, [Form.PANEL, Form.LINES])
    return regrouped_by(table, found, options) if found and found.is_plain else table


def is_placed(options: Options) -> bool:
    return options.compare_by == PLACE.name or PLACE.is_used(options)


def _preparation(
    samples: Samples, likeness: Likeness, asked: Options
) -> tuple[Reason, dict[str, Any]]:
    """The defaults that suit the table, beside those that the likeness brings."""
    wanted: dict[str, Any] = {"ties": "sorted"} | likeness.defaults(samples)
    if asked.numbering == "tree":  # A preset may have its own.
        wanted["numbering"] = "size"
    if samples.are_distances:
        return Reason.DISTANCES, wanted
    if likeness is PLACE or is_placed(asked):
        return Reason.MAP, wanted
    # Without scaling, a column's logs would count for nothing beside the others.
    if likeness is VALUES and suited(samples, asked).normalize != "none":
        wanted |= {"transform": "auto", "outliers": "cap"}
    return Reason.COMPACT, wanted


def _runs(
    samples: Samples, wanted: Given, reason: Reason, cache: FitCache | None
) -> tuple[list[AnyClusters], Reason]:
    """The runs that were tried, the best first."""
    asked_k = wanted.get("n_clusters")
    if wanted.keys() & _OF_TREES - {"n_clusters"}:
        return [_tree(samples, wanted, cache)], Reason.ASKED
    components = wanted.get("components")
    width = components if isinstance(components, int) else samples.values.shape[1]
    is_of_rows = samples.are_numbers and wanted.get("axis") != "columns"
    # Filled cells lie on lines, which would pass for dense groups.
    is_whole = np.isnan(samples.values).any(axis=1).mean() <= _FEW_INCOMPLETE
    is_flat = is_of_rows and is_whole and width <= shapes.MOST_COLUMNS
    dense = _dense(samples, wanted, cache) if is_flat else None
    fits = dense is not None and (not asked_k or (dense.count, dense.noise) == (asked_k, 0))
    if dense and fits and reason is Reason.MAP and len(dense.groups) > _MOST_PLACES_IN_A_TREE:
        return [dense], reason
    tree = _tree(samples, wanted, cache)
    if dense is None:
        return [tree], reason
    better = reason if reason is Reason.MAP else _case_for_density(dense, tree)
    return ([dense, tree], better) if fits and better else ([tree, dense], reason)


def _tree(samples: Samples, wanted: Given, cache: FitCache | None) -> HierarchicalClusters:
    """A linkage or a height that the user names gives the textbook's clusters, unrefined."""
    asked, defaults = HierarchicalOptions.read(wanted), dict[str, Any]()
    is_named = asked.given & {"linkage_method", "distance_threshold", "criterion", "preset"}
    is_plain = asked.metric == "euclidean" and asked.axis == "rows" and not samples.are_distances
    if is_plain and not is_named:
        defaults |= _scaling(samples, asked)
        is_narrow = samples.values.shape[1] <= _MOST_COLUMNS_FOR_MIXTURE or "components" in defaults
        defaults["refine"] = "mixture" if is_narrow and asked.scale_rows == "none" else "kmeans"
    elif not is_named and (samples.are_distances or asked.metric != asked.metric_used):
        defaults["linkage_method"] = "average"
    if asked.criterion == "maxclust":
        defaults["n_clusters"] = "auto"
    tree = HierarchicalClusters.of_samples(samples, asked.read({**defaults, **wanted}), cache)
    if tree.options.n_clusters != "auto":
        return tree
    used = tree.options.given_values() | {"language": asked.language}
    settled = asked.read(used | {"n_clusters": tree.asked_k})
    return HierarchicalClusters(tree.data, tree.fit, settled, division=tree.division)


def _scaling(samples: Samples, asked: Options) -> dict[str, Any]:
    """Measurements go by range: z-scores shrink most the columns in which groups lie far apart.

    Words and many blanks bring much noise, which the leading components leave out.
    """
    if asked.given & {"normalize", "sd", "components"} or asked.normalize == "none":
        return {}
    features = set(samples.table.with_role(Role.FEATURE))
    has_words = not features.isdisjoint(words_of(samples.table))
    is_gappy = np.isnan(samples.values).any(axis=1).mean() > _MANY_INCOMPLETE
    if (has_words or is_gappy) and len(features) > shapes.MOST_COLUMNS:
        return {"components": "auto"}
    return {} if has_words else {"normalize": "minmax"}


def _far_group(samples: Samples, wanted: Given, tree: AnyClusters) -> HierarchicalClusters | None:
    """Two clusters, if the table is one population and a small group that lies far from it.

    Pulling in extreme values would merge that group with the population's edge.
    """
    rows, options = len(samples.values), tree.options
    is_plain = samples.are_numbers and tree.data.has_features and options.outliers == "cap"
    if not is_plain or np.isnan(samples.values).any():
        return None
    low, high = caps(samples.values)
    is_far = np.asarray(((samples.values < low) | (samples.values > high)).any(axis=1))
    if not max(_FEWEST_FAR, _LEAST_FAR_SHARE * rows) <= is_far.sum() < rows / 10:
        return None
    plain = {"transform": "none", "outliers": "keep", "normalize": "zscore", "n_clusters": 2}
    found = HierarchicalClusters.of_samples(samples, HierarchicalOptions.read({**wanted, **plain}))
    small = found.groups == found.sizes.argmin()
    is_that_group = is_far[small].all() and 2 * small.sum() > is_far.sum()
    points = found.data.space.points
    along = points @ (points[small].mean(axis=0) - points[~small].mean(axis=0))
    gap = along[small].min() - along[~small].max()  # A long tail has none.
    is_apart = is_that_group and gap > 2 * max(along[small].std(), along[~small].std())
    return found if is_apart and not tree.homogeneity.has_groups else None


def _dense(samples: Samples, wanted: Given, cache: FitCache | None) -> OpticsClusters | None:
    """OPTICS' answer, where it takes these options and finds groups that one could present."""
    shared = {name: value for name, value in wanted.items() if name != "n_clusters"}
    try:
        dense = OpticsClusters.of_samples(samples, OpticsOptions.read(shared), cache)
    except UserError:
        return None  # If the fault is the user's, the tree will name it too.
    return dense if shapes.are_presentable(dense.groups) else None


def _case_for_density(dense: OpticsClusters, tree: HierarchicalClusters) -> Reason | None:
    is_rating = shapes.are_ratings(dense.data.space.points)
    if all(is_rating):
        return None  # A few ratings have no shapes.
    if dense.count > MAX_K:
        return Reason.MANY
    # It takes many Gaussians to trace a curve. On a plane, where shapes are common, the mixture
    # must also have chosen this very number.
    gaussians = tree.suggestion.gaussians or tree.count
    fits = gaussians <= _FEW_GAUSSIANS and (len(is_rating) > 2 or gaussians == tree.count)
    # Clusters that subdivide OPTICS' are groups that touch, unless they are slices of a rating.
    is_nested = shapes.subdivides(tree.groups, dense.groups)
    is_sliced = any(is_rating) and tree.count > dense.count
    return None if fits and is_nested and not is_sliced else Reason.SHAPES


def _answers(runs: list[AnyClusters]) -> Iterator[Answer]:
    for run in runs:
        merits: dict[int, list[Merit]] = {run.count: [Merit.CHOSEN] if run is runs[0] else []}
        if isinstance(run, HierarchicalClusters):
            for k, merit in _merits_of_cuts(run, runs[0]):
                merits.setdefault(k, []).append(merit)
        else:
            merits[run.count].append(Merit.DENSITY)
        for k, own in merits.items():
            yield _answer(run if k == run.count else run.recut(n_clusters=k), own)


def _merits_of_cuts(tree: HierarchicalClusters, chosen: AnyClusters) -> Iterator[tuple[int, Merit]]:
    suggestion = tree.suggestion
    if suggestion.k_from_three and chosen.count < 3:
        yield suggestion.k_from_three, Merit.FROM_THREE
    for criterion, k in suggestion.votes.items():
        yield k, Merit(criterion)


def _answer(run: AnyClusters, merits: list[Merit]) -> Answer:
    rows = sample_rows(len(run.groups), _ROWS_COMPARED)
    if run.data.order is not None:
        rows = run.data.order[rows]
    silhouette = silhouettes(run.data.space.subset(rows), run.groups[rows]).mean.value
    return Answer(
        run.method,
        run.count,
        tuple(sorted(run.sizes.tolist(), reverse=True)[:_SIZES_KEPT]),
        None if math.isnan(silhouette) else silhouette,
        tuple(merits),
    )
