"""Tests by seeded permutation of the rows' groups. Every row must be in a group."""

from typing import NamedTuple

import numpy as np

from pyfuncs.basics.arrays import Bools, Floats, Ints
from pyfuncs.numerics.differences import LEVEL
from pyfuncs.numerics.groups import sample_rows
from pyfuncs.numerics.metrics import Scale
from pyfuncs.numerics.scaling import magnitude
from pyfuncs.numerics.space import Space

MOST_ROWS = 2_000  # A larger table is tested on a sample.
FEW_ROWS = 500
MOST_INDICATORS = 100  # Species with a p value.


class Permanova(NamedTuple):
    f: float
    r_squared: float
    p: float
    rows: int


class Indicators(NamedTuple):
    """The best species, each with the group that it indicates, from the highest value down."""

    species: Ints
    groups: Ints
    specificity: Floats  # The group's part of the sum of the groups' mean abundances.
    fidelity: Floats  # The share of the group's rows that hold the species.
    p: Floats
    are_alone: Bools  # Its group is one row, in which fidelity means nothing.

    @property
    def values(self) -> Floats:
        return self.specificity * self.fidelity

    @property
    def are_notable(self) -> Bools:
        """Whether each is significant and past its authors' 0.25, or else is strong."""
        return ~self.are_alone & (self.values >= np.where(self.p <= LEVEL, 0.25, 0.5))


def permutations_for(rows: int) -> int:
    return 999 if rows <= FEW_ROWS else 199


def permanova(space: Space, groups: Ints) -> Permanova | None:
    """Anderson's permutational analysis of variance of the distances; None where undefined."""
    rows = sample_rows(len(groups), MOST_ROWS)
    groups = np.unique(groups[rows], return_inverse=True)[1]
    count, space = groups.max() + 1, space.subset(rows).rescaled()[0]
    squares = space.square() ** (1 if space.metric.scale is Scale.SQUARED else 2)
    if not (1 < count < len(rows) and (total := squares.sum() / len(rows)) > 0):
        return None
    orders = _shuffled(groups)
    within = np.zeros(len(orders))
    for group in range(count):
        members = (orders == group).astype(float)
        within += np.einsum("ij,ij->i", members @ squares, members) / members[0].sum()
    with np.errstate(divide="ignore"):
        f = (total - within[0]) / (count - 1) / (within[0] / (len(rows) - count))
    return Permanova(f, 1 - within[0] / total, float(_p_value(-within)), len(rows))


def indicators(amounts: Floats, groups: Ints, weights: Floats) -> Indicators:
    """Dufrêne and Legendre's indicator values, of each species for its best group."""
    amounts, count = amounts / magnitude(amounts), groups.max() + 1
    specificity, fidelity = (each[:, 0] for each in _parts(amounts, groups[None], weights, count))
    values = specificity * fidelity
    species = np.argsort(-values.max(axis=0), kind="stable")[:MOST_INDICATORS]
    species = species[values[:, species].any(axis=0)]
    best, rows = values[:, species].argmax(axis=0), sample_rows(len(groups), MOST_ROWS)
    drawn = _parts(amounts[np.ix_(rows, species)], _shuffled(groups[rows]), weights[rows], count)
    p = _p_value(np.multiply(*drawn).max(axis=0))
    parts = specificity[best, species], fidelity[best, species]
    return Indicators(species, best, *parts, p, np.bincount(groups)[best] == 1)


def independence(codes: Ints, groups: Ints) -> float:
    """Return the p value of χ² for a sparse cross-table, as R's `simulate.p.value` does."""
    rows = sample_rows(len(groups), MOST_ROWS)
    codes, groups = (np.unique(each[rows], return_inverse=True)[1] for each in (codes, groups))
    margins = np.outer(np.bincount(groups), np.bincount(codes)).ravel()
    cells = _shuffled(groups) * (codes.max() + 1) + codes
    cells += margins.size * np.arange(len(cells))[:, None]
    counts = np.bincount(cells.ravel(), minlength=len(cells) * margins.size).reshape(len(cells), -1)
    return float(_p_value(np.square(counts) @ (1 / margins)))


def _parts(amounts: Floats, orders: Ints, weights: Floats, count: int) -> tuple[Floats, Floats]:
    """Specificity and fidelity, by group, order of the rows and species."""
    both, means = np.hstack([amounts, amounts > 0]), []
    for members in ((orders == group) * weights for group in range(count)):
        means.append(members @ both / members.sum(axis=1, keepdims=True).clip(1e-300))
    abundance, fidelity = np.split(np.array(means), 2, axis=2)
    return abundance / abundance.sum(axis=0).clip(1e-300), fidelity


def _shuffled(groups: Ints) -> Ints:
    """The groups as they are, and then in random orders."""
    orders = np.tile(groups, (permutations_for(len(groups)), 1))
    return np.vstack([groups, np.random.default_rng(0).permuted(orders, axis=1)])


def _p_value(statistics: Floats) -> Floats:
    """The share that reach the first, which is the observed one."""
    reached: Floats = (statistics >= statistics[0] - 1e-9 * np.abs(statistics[0])).mean(axis=0)
    return reached
