"""Refining a cut by k-means or by a Gaussian mixture. `groups` numbers the clusters from 0.

The mixture has one shared covariance, and ends in classification EM (Celeux and Govaert 1992).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pyfuncs.basics.arrays import Floats, Ints
from pyfuncs.basics.progress import advance
from pyfuncs.numerics.scaling import magnitude

_MOST_MOVES = 1_000  # Rounds; only a guard against a cycle made by rounding.
_MOST_EM_STEPS = 50
_EM_TOLERANCE = 1e-3  # The mean change of a row's memberships at which EM stops.
LEAST_SHRINKAGE = 0.1


@dataclass(frozen=True, eq=False)
class LinearRule:
    """A linear classifier: the highest `(row - origin) @ weights + offsets` names a row's group."""

    origin: Floats  # One for each feature.
    weights: Floats  # Features by groups.
    offsets: Floats  # One for each group.

    def scores(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.weights + self.offsets

    def place(self, points: Floats) -> Ints:
        groups: Ints = self.scores(points).argmax(axis=1)
        return groups


def refined(points: Floats, groups: Ints, how: str) -> Ints:
    """Reassign rows among the same groups. `how` is "none", "kmeans" or "mixture"."""
    if how == "none":
        return groups
    refine = {"kmeans": _kmeans, "mixture": _mixture}[how]
    return refine(_Centred(points), groups)


def mixture_rule(points: Floats, groups: Ints) -> LinearRule:
    """Fit the mixture's classifier to the groups. For a refined cut, it gives them back exactly."""
    data = _Centred(points)
    memberships = _memberships(groups)
    weights, offsets = data.discriminants(memberships, data.covariance(memberships))
    if data.axes is not None:
        weights = data.axes @ weights
    return LinearRule(data.origin, weights / data.unit, offsets)


def completed_likelihood(points: Floats, groups: Ints, rounding: Floats) -> float:
    """Compute the mixture's ICL (Biernacki, Celeux and Govaert 2000), less a constant.

    Higher is better. A value stands for an interval of variance `rounding`, so ties earn nothing.
    """
    data, memberships = _Centred(points), _memberships(groups)
    rows, width = data.points.shape
    rounding = rounding / data.unit**2
    rounding_cov = np.diag(rounding) if data.axes is None else (data.axes.T * rounding) @ data.axes
    covariance = data.covariance(memberships) + rounding_cov
    weights, offsets = data.discriminants(memberships, covariance)
    scores = data.points @ weights + offsets + np.log(memberships.mean(axis=0))
    shared = np.trace(np.linalg.solve(covariance, data.scatter + rows * rounding_cov))
    shared += rows * np.linalg.slogdet(covariance)[1]
    penalty = len(offsets) * (width + 1) * np.log(rows)
    return float((_posteriors(scores) * scores).sum() - (shared + penalty) / 2)


class _Centred:
    """The rows, centred and of moderate size, in no more coordinates than there are rows."""

    def __init__(self, points: Floats) -> None:
        size = magnitude(points)
        self.origin = (points / size).mean(axis=0) * size
        centred = points - self.origin
        self.unit = magnitude(centred)
        self.points = centred / self.unit
        self.axes: Floats | None = None
        if points.shape[1] > len(points):
            self.axes = np.linalg.qr(self.points.T)[0]
            self.points = self.points @ self.axes
        self.scatter = self.points.T @ self.points

    def means(self, memberships: Floats) -> Floats:
        means: Floats = memberships.T @ self.points / memberships.sum(axis=0)[:, None]
        return means

    def times(self, weights: Floats) -> Floats:
        """Multiply, with each group's column contiguous: NumPy is slow to reduce short rows."""
        product: Floats = weights.T @ self.points.T
        return product.T

    def centroid_scores(self, memberships: Floats) -> Floats:
        """Compute minus half the squared distance to each centroid, plus a constant per row."""
        means = self.means(memberships)
        scores: Floats = self.times(means.T) - np.square(means).sum(axis=1) / 2
        return scores

    def covariance(self, memberships: Floats) -> Floats:
        """Pool the groups' covariances, and shrink to a sphere as if by one row per feature."""
        rows, width = self.points.shape
        means = self.means(memberships)
        within = (self.scatter - (means.T * memberships.sum(axis=0)) @ means) / rows
        shrinkage = max(LEAST_SHRINKAGE, width / (rows + width))
        sphere = max(np.trace(within) / width, 1e-12)
        shrunk: Floats = (1 - shrinkage) * within + shrinkage * sphere * np.eye(width)
        return shrunk

    def discriminants(self, memberships: Floats, covariance: Floats) -> tuple[Floats, Floats]:
        """Return the weights and offsets of linear discriminants with equal priors.

        With fitted priors, one group tends to swallow the others in skewed data.
        """
        means = self.means(memberships).T
        weights = np.linalg.solve(covariance, means).astype(float)
        return weights, -(means * weights).sum(axis=0) / 2

    def log_likelihoods(self, memberships: Floats) -> Floats:
        """Compute each row's log likelihood in each group, less a constant for each row."""
        weights, offsets = self.discriminants(memberships, self.covariance(memberships))
        scores: Floats = self.times(weights) + offsets
        return scores


def _kmeans(data: _Centred, groups: Ints) -> Ints:
    """Run Lloyd's algorithm from the groups' means."""
    return _reassigned(groups, data.centroid_scores)


def _mixture(data: _Centred, groups: Ints) -> Ints:
    """Run k-means, EM and then classification EM, so that the groups alone give back the rule."""
    groups = _kmeans(data, groups)
    memberships = _memberships(groups)
    for _ in range(_MOST_EM_STEPS):
        scores = data.log_likelihoods(memberships)
        best = scores.argmax(axis=1)
        if not np.bincount(best, minlength=scores.shape[1]).all():
            break
        groups, before, memberships = best, memberships, _posteriors(scores)
        if np.abs(memberships - before).sum() < _EM_TOLERANCE * len(groups):
            break
    return _reassigned(groups, data.log_likelihoods)


def _reassigned(groups: Ints, score: Callable[[Floats], Floats]) -> Ints:
    """Move each row to its best-scoring group, until no row moves."""
    for done in range(_MOST_MOVES):
        advance(done / _MOST_MOVES)
        scores = score(_memberships(groups))
        moved = scores.argmax(axis=1)
        # A group that every row would leave keeps the one that loses least by staying.
        while not (sizes := np.bincount(moved, minlength=scores.shape[1])).all():
            empty = sizes.argmin()
            own = np.flatnonzero(groups == empty)
            moved[own[(scores[own].max(axis=1) - scores[own, empty]).argmin()]] = empty
        if (moved == groups).all():
            break
        groups = moved
    return groups


def _memberships(groups: Ints) -> Floats:
    return np.eye(int(groups.max()) + 1).take(groups, axis=1).T


def _posteriors(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = odds / odds.sum(axis=1, keepdims=True)
    return shares
