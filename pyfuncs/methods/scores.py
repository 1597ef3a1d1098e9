"""How good a clustering is."""

from dataclasses import dataclass

import numpy as np

from pyfuncs.arrays import Floats, Ints
from pyfuncs.methods.space import Space


@dataclass(frozen=True)
class Estimate:
    value: float  # NaN where the score is undefined.
    sample_size: int | None = None  # None where every row was used.


@dataclass(frozen=True, eq=False)
class Silhouettes:
    per_row: Floats  # NaN for noise.
    mean: Estimate


def silhouettes(space: Space, labels: Ints) -> Silhouettes:
    from sklearn.metrics import silhouette_samples

    per_row = np.full(len(labels), np.nan)
    rows = np.flatnonzero(labels >= 0)
    if not 1 < len(np.unique(labels[rows])) < len(rows):
        return Silhouettes(per_row, Estimate(np.nan))
    distances = space.rescaled()[0].between(rows, rows)
    np.fill_diagonal(distances, 0)
    per_row[rows] = silhouette_samples(distances, labels[rows], metric="precomputed")
    return Silhouettes(per_row, Estimate(float(per_row[rows].mean())))


def cophenetic_correlation(space: Space, tree: Floats) -> Estimate:
    from scipy.cluster.hierarchy import cophenet

    with np.errstate(all="ignore"):
        return Estimate(float(cophenet(tree, space.condensed())[0]))


def calinski_harabasz(points: Floats, labels: Ints) -> float:
    from sklearn.metrics import calinski_harabasz_score

    return calinski_harabasz_score(points, labels)


def davies_bouldin(points: Floats, labels: Ints) -> float:
    from sklearn.metrics import davies_bouldin_score

    return davies_bouldin_score(points, labels)


def explained_variance(points: Floats, labels: Ints) -> float:
    within = sum(points[labels == c].var(axis=0).sum() * (labels == c).sum() for c in set(labels))
    return float(1 - within / (points.var(axis=0).sum() * len(points)))
