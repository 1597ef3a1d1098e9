"""Samples together with the way their distances are measured."""

from dataclasses import dataclass

import numpy as np

from pyfuncs.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Space:
    # Samples by features, already scaled; for "precomputed", the square matrix of distances.
    # For "gower": numbers scaled to 0..1, category codes, and NaN for blanks.
    points: Floats
    metric: str  # One of SciPy's names, "gower" or "precomputed".
    categorical: Bools | None = None  # For "gower": which features are category codes.

    def __len__(self) -> int:
        return len(self.points)

    def subset(self, rows: Ints) -> "Space":
        if self.metric == "precomputed":
            return Space(self.points[np.ix_(rows, rows)], self.metric)
        return Space(self.points[rows], self.metric, self.categorical)

    def condensed(self) -> Floats:
        """Every pair's distance, in the order of SciPy's `pdist`."""
        from scipy.spatial.distance import pdist, squareform

        if self.metric == "precomputed":
            return squareform(self.points, checks=False)
        return pdist(self.points, self.metric)

    def between(self, rows: Ints, others: Ints) -> Floats:
        """The distances from each of `rows` to each of `others`."""
        from scipy.spatial.distance import cdist

        if self.metric == "precomputed":
            return self.points[np.ix_(rows, others)]
        return cdist(self.points[rows], self.points[others], self.metric)
