"""Scores for each number of clusters, and the number that they suggest."""

from dataclasses import dataclass

import numpy as np

from pyfuncs.arrays import Floats
from pyfuncs.methods import scores as s
from pyfuncs.methods.cuts import cut_by_count, monotone_heights, most_clusters
from pyfuncs.methods.space import Space


@dataclass(frozen=True)
class CutScores:
    k: int
    silhouette: float
    calinski_harabasz: float
    davies_bouldin: float
    explained_variance: float
    height_gap: float  # From the last merge kept up to the first one undone.
    smallest: int
    sample_size: int | None  # Of the silhouette; None where every row was used.


def score_cuts(space: Space, tree: Floats, max_k: int = 20) -> list[CutScores]:
    gaps = np.diff(monotone_heights(tree), prepend=0.0)
    found = []
    for k in range(2, min(max_k, most_clusters(tree), len(space) - 1) + 1):
        labels = cut_by_count(tree, k).labels
        a, b, c = (
            score(space.points, labels) if space.has_means else np.nan
            for score in (s.calinski_harabasz, s.davies_bouldin, s.explained_variance)
        )
        mean = s.silhouettes(space, labels).mean
        smallest = int(np.bincount(labels)[1:].min())
        found.append(CutScores(k, mean.value, a, b, c, gaps[1 - k], smallest, mean.sample_size))
    return found


def suggest_k(scores: list[CutScores], rows: int) -> int:
    return max(scores, key=lambda each: each.silhouette).k if scores else 2
