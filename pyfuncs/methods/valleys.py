"""The most persistent valleys of a reachability plot."""

import numpy as np

from pyfuncs.arrays import Ints
from pyfuncs.methods.optics import Ordering
from pyfuncs.methods.optics_cuts import cut_at_eps, eps_sweep


def automatic_size(rows: int, min_samples: int) -> int:
    """The smallest cluster that is reported when the user names no size."""
    return max(min_samples, round(rows**0.5))


def persistent_valleys(ordering: Ordering, min_cluster_size: int = 0) -> Ints:
    """Labels from 0 in visiting order; -1 is noise, and all -1 means no clear groups."""
    rows = len(ordering.order)
    size = min_cluster_size or automatic_size(rows, ordering.min_samples)
    best = np.full(rows, -1, np.intp)
    for cut in eps_sweep(ordering):
        labels = cut_at_eps(ordering, cut.eps)
        large = np.flatnonzero(np.bincount(labels[labels >= 0]) >= size)
        if len(large) >= 2:
            best = np.where(np.isin(labels, large), np.searchsorted(large, labels), -1)
    return best
