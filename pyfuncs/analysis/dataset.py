"""From a table's samples to the space in which they are clustered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from pyfuncs.analysis.likeness import LIKENESSES, PLACE, VALUES, Likeness, likeness_of
from pyfuncs.analysis.steps import Stage, Step, fitters
from pyfuncs.analysis.steps.domains import Places, check_directions, check_shared_columns
from pyfuncs.analysis.steps.numbers import Filling
from pyfuncs.analysis.steps.scaling import Cap, Scaling, Weighting
from pyfuncs.analysis.steps.transforms import Transform
from pyfuncs.basics.arrays import Bools, Floats, Ints
from pyfuncs.basics.errors import UserError
from pyfuncs.basics.language import _, listed
from pyfuncs.basics.shortening import ShortNames
from pyfuncs.numerics.metrics import PRECOMPUTED, Domain
from pyfuncs.numerics.scaling import TOLERANCE, is_constant, magnitude
from pyfuncs.numerics.space import Space, sorted_rows
from pyfuncs.options import Options
from pyfuncs.options.roles import Role, compares_shares
from pyfuncs.tables.cells.columns import category_key
from pyfuncs.tables.cells.grid import Grid
from pyfuncs.tables.choices import Finder
from pyfuncs.tables.lists.amounts import adds_up
from pyfuncs.tables.lists.structure import Structure, structure_of
from pyfuncs.tables.reading import read_table
from pyfuncs.tables.record import ColumnReason
from pyfuncs.tables.samples import samples_of
from pyfuncs.tables.series import series_of
from pyfuncs.tables.table import Column, Samples, Table
from pyfuncs.tables.weights import totals_named

Asked = TypeVar("Asked", bound=Options)

_DOMINANT_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Dataset:
    """The items to cluster: the table's kept rows or, with `axis="columns"`, its features."""

    samples: Samples
    options: Options
    space: Space
    steps: tuple[Step, ...] = ()
    axes: Sequence[str] = ()  # The names of the prepared columns, which need not be the features.

    @property
    def table(self) -> Table:
        return self.samples.table

    @property
    def features(self) -> tuple[Column, ...]:
        return self.table.with_role(Role.FEATURE)

    @cached_property
    def row_weights(self) -> Floats | None:
        """The survey weight of each item."""
        column = self.table.row_weights
        return column.values[self.samples.kept] if column else None

    @cached_property
    def totals(self) -> list[Column]:
        """The amounts to share out: those named, those that `per` summed, or a map's."""
        if self.options.totals:
            return totals_named(self.table)
        is_map = self.likeness is PLACE
        return [
            column
            for column in self.table.public_columns
            if column.reason is ColumnReason.SUMMED
            or (is_map and column.role is Role.DESCRIBE and adds_up(column))
        ]

    @cached_property
    def weightless(self) -> list[Column]:
        """The features whose weight is 0."""
        return [each for step in self.steps if isinstance(step, Weighting) for each in step.idle]

    @cached_property
    def structure(self) -> Structure | None:
        """What the rows belong to, if they were left as they are but could be regrouped."""
        return None if self.table.lines or not self.has_features else structure_of(self.table)

    @property
    def widest(self) -> int:
        """The most columns that any step gives or takes."""
        count = len(self.features)
        return max([count, *(len(step.sources(count)) for step in self.steps)])

    @property
    def likeness(self) -> Likeness:
        return likeness_of(self.options) if self.has_features else VALUES

    @property
    def of_columns(self) -> bool:
        return self.options.axis == "columns" and not self.samples.are_distances

    @property
    def has_features(self) -> bool:
        """Whether the items are rows with values in the feature columns."""
        return not (self.samples.are_distances or self.of_columns)

    @cached_property
    def coordinates(self) -> tuple[Column, Column] | None:
        """The latitude and the longitude, where the features are just those."""
        for step in self.steps:
            if isinstance(step, Places):
                return self.features[step.order[0]], self.features[step.order[1]]
        return self.table.coordinates() if self.has_features and len(self.features) == 2 else None

    @cached_property
    def longitudes(self) -> list[Column]:
        """Of the columns that take part. A heading counts only beside a latitude."""
        if self.space.metric.domain is Domain.PLACES and self.coordinates:
            return [self.coordinates[1]]

        return list(self.table.coordinates(Role.FEATURE, Role.DESCRIBE) or ())[1:]

    @cached_property
    def order(self) -> Ints | None:
        """The order in which the items are fitted, where it is not their own."""
        return self.space.sorted_rows() if self.options.ties != "first" else None

    @cached_property
    def order_by_value(self) -> Ints:
        """An order of the items that their own order has no part in."""
        if not self.has_features:
            return self.space.sorted_rows()
        return sorted_rows(_by_text(self.samples.values, self.features))

    @property
    def transformed(self) -> Floats:
        """The features after `transform` and `outliers`, before they are scaled."""
        values = self.samples.values
        for step in self.steps:
            if isinstance(step, Transform | Cap) or (
                isinstance(step, Filling)
                and step is self.steps[0]
                and compares_shares(self.options)
            ):
                values = step.apply(values)
        return values

    def prepared(self, values: Floats) -> Floats:
        """New rows through the fitted steps; NaN where one of those cannot take a value."""
        blanks: Bools | None = np.isnan(values)
        with np.errstate(all="ignore"):
            is_lost = np.zeros(len(values), bool)
            for step in self.steps:
                if step.takes_blanks and blanks is not None:
                    is_lost |= blanks.all(axis=1) | (~np.isfinite(values) & ~blanks).any(axis=1)
                    blanks = None
                values = step.apply(values)
        return np.where(np.isfinite(values) & ~is_lost[:, None], values, np.nan)

    def settings(self) -> dict[str, object]:
        asked = self.options.compare_by
        settled = self.table.settings() | {"compare_by": "values" if asked == "auto" else asked}
        if self.options.transform == "auto":
            settled |= {"transform": "none", "transform_columns": ()}
        for step in self.steps:
            settled |= step.settings()
        return settled

    @cached_property
    def row_names(self) -> list[str]:
        names = list(self.table.names)
        return [names[position] for position in self.samples.kept.tolist()]

    @property
    def names(self) -> Sequence[str]:
        return [column.name for column in self.features] if self.of_columns else self.row_names

    @cached_property
    def short_name(self) -> ShortNames:
        """Shortens an item's name."""
        return ShortNames(self.names)

    @cached_property
    def short_heading(self) -> ShortNames:
        """Shortens a column's name."""
        return ShortNames([column.name for column in self.table.public_columns])

    def variable(self, heading: str, width: int = 40) -> str:
        """A column's name in a sentence."""
        return self.table.spoken(heading, lambda name: self.short_heading(name, width))

    @property
    def rows(self) -> Ints:
        """Each item's row number in the sheet, or its column number."""
        if self.of_columns:
            return np.array([column.number for column in self.features])
        return self.table.rows[self.samples.kept]

    def notices(self) -> list[str]:
        found = list(self.samples.notices)
        if self.samples.are_distances:
            return found
        if constant := constant_features(self):
            found.append(
                _(
                    "These features have the same value in every row used, so they cannot tell "
                    "rows apart: {names}.",
                    names=listed(column.name for column in constant),
                )
            )
        is_plain = self.options.normalize != "zscore" and not self.options.components
        is_plain &= self.likeness is VALUES and self.samples.are_numbers
        if is_plain and self.space.has_means and self.has_features and len(self.features) > 1:
            variances = (self.space.points / magnitude(self.space.points)).var(axis=0)
            share = variances.max() / (variances.sum() or 1)
            if share >= _DOMINANT_SHARE and np.count_nonzero(variances) > 1:
                found.append(
                    _(
                        'The column "{name}" holds {share:.0%} of all the variance, so it decides '
                        "the clusters almost alone. Z-scores give each feature the same weight.",
                        name=self.features[variances.argmax()].name,
                        share=share,
                    )
                )
        return found


def prepare(grid: Grid, options: Options) -> Dataset:
    samples = read(grid, options)
    return dataset_of(samples, suited(samples, options))


def read(grid: Grid, options: Options) -> Samples:
    return samples_of(read_columns(grid, options))


def read_columns(grid: Grid, options: Options) -> Table:
    """Read the table. A column that an option relies on describes it, whatever was guessed."""
    table, wanted = read_table(grid, options), []
    by_column = None if options.numbering in ("tree", "size", "first_row") else options.numbering
    for name in filter(None, [options.known_groups, by_column, *options.totals]):
        if (place := Finder.of(table.columns).one(name)) is None:
            continue
        column = table.columns[place]
        is_guessed = column.reason is not ColumnReason.CHOSEN
        is_compared = column.takes_part and not options.features and name == options.known_groups
        if is_guessed and (is_compared or column.is_private):
            wanted.append(column.name)
    if wanted:
        table = read_table(grid, replace(options, describe=(*options.describe, *wanted)))
    return LIKENESSES.get(options.compare_by, VALUES).columns(table)


def suited(samples: Samples, options: Asked) -> Asked:
    """The options with the defaults that `compare_by` and the table bring. Given ones win."""
    defaults = LIKENESSES.get(options.compare_by, VALUES).defaults(samples)
    if options.distance.is_angular and options.axis == "rows" and not samples.are_distances:
        # Scaling each year by itself would bend every row's curve.
        is_series = series_of([column.name for column in samples.table.with_role(Role.FEATURE)])
        defaults |= {"normalize": "none"} if is_series else {}
    if defaults.keys() <= options.given:
        return options
    return options.read(defaults | options.given_values() | {"language": options.language})


def dataset_of(samples: Samples, options: Options) -> Dataset:
    """Fit each step that the options ask for, refusing what it or the metric cannot take."""
    totals_named(samples.table)  # A wrong name is refused before the work, not after it.
    if samples.are_distances:
        _refuse_preparation(options)
        return Dataset(samples, options, Space(samples.values, PRECOMPUTED))
    if len(samples.values) < 2:
        raise UserError(_("Clustering needs at least two rows of data; there is only one."))
    features = samples.table.with_role(Role.FEATURE)
    order = (
        sorted_rows(_by_text(samples.values, features)) if options.ties != "first" else slice(None)
    )
    # One order in memory, so that sums round alike whichever way the cells came in.
    values = np.ascontiguousarray(samples.values[order])
    if (constant := is_constant(values)).any():
        values = np.where(constant & ~np.isnan(values), np.fmin.reduce(values), values)
    is_text = np.array([not column.is_numeric for column in features])
    names = [column.name for column in features]
    stage = Stage(values, names, samples.table, features, samples.kept[order], options, is_text)
    metric, steps, rounding, weights = options.distance, [], np.zeros(1), None
    for fit in fitters(options):
        if step := fit(stage):
            keeps_columns = not (options.components or is_text.any())
            if isinstance(step, Scaling) and metric.is_angular and keeps_columns:
                rounding = TOLERANCE * np.abs(stage.values).max(axis=0) / step.divisor
            if isinstance(step, Weighting) and metric.takes_text:
                weights = step.weights
            steps.append(step)
            stage = stage.after(step)
    if metric.is_angular:
        check_directions(stage, rounding)
    if metric.takes_text:
        check_shared_columns(stage, weights)

    points = np.empty(stage.values.shape)
    points[order] = stage.values
    if options.axis == "columns":
        points = np.ascontiguousarray(points.T)
        if len(points) < 2:
            raise UserError(_("Clustering columns needs at least two feature columns."), "axis")
    space = Space(points, metric, stage.is_text if metric.takes_text else None, weights)
    return Dataset(samples, options, space, tuple(steps), stage.names)


def _refuse_preparation(options: Options) -> None:
    for name in "transform", "outliers", "scale_rows", "weights", "components":
        if getattr(options, name) != getattr(Options, name):
            message = _(
                "{option} prepares features, and a matrix of distances has none. Remove it."
            )
            raise UserError(message.format(option=name), name)


def column_named(table: Table, name: str, option: str) -> Column:
    columns = table.public_columns
    is_built_over = table.lines and Finder.of(columns).one(name) is None
    if is_built_over and Finder.of(table.as_read.public_columns).one(name) is not None:
        message = _(
            '{option} needs one value for each {unit}, and "{name}" changes from line to line. '
            "Name another column, or set per to none.",
            option=option,
            unit=table.columns[0].name,
            name=name,
        )
        raise UserError(message, option)
    return columns[Finder.of(columns).all([name], option)[0]]


def constant_features(data: Dataset) -> list[Column]:
    constant = is_constant(data.samples.values)
    return [column for column, flat in zip(data.features, constant, strict=True) if flat]


def _by_text(values: Floats, features: Sequence[Column]) -> Floats:
    """The values with categories coded in alphabetical order, and not as they first appear."""
    if all(column.is_numeric for column in features):
        return values
    values = values.copy()
    for own, column in zip(values.T, features, strict=True):
        if column.categories:
            ranks = np.argsort(np.argsort(list(map(category_key, column.categories))))
            own[:] = np.append(ranks, np.nan)[np.nan_to_num(own, nan=-1).astype(np.intp)]
    return values
