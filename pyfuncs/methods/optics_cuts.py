"""Clusters from an OPTICS ordering: at one height (DBSCAN), or at steep edges (xi)."""

from dataclasses import dataclass

import numpy as np

from pyfuncs.arrays import Ints
from pyfuncs.methods.optics import Ordering


@dataclass(frozen=True)
class EpsCut:
    eps: float
    clusters: int
    noise: int  # Rows.
    largest: int  # Rows in the largest cluster.


def cut_at_eps(ordering: Ordering, eps: float) -> Ints:
    """DBSCAN's clusters, numbered from 0 in visiting order; -1 is noise."""
    order = ordering.order
    eps *= 1 + 4 * np.finfo(float).eps
    reached = ordering.reachability[order] <= eps
    opens = ~reached & (ordering.core_distances[order] <= eps)
    labels = np.empty_like(order)
    labels[order] = np.where(reached | opens, np.cumsum(opens) - 1, -1)
    return labels


def cut_by_xi(ordering: Ordering, xi: float, min_cluster_size: int = 0) -> tuple[Ints, Ints]:
    """Labels of the innermost clusters, and every cluster's first and last place in the order."""
    from sklearn.cluster import cluster_optics_xi

    with np.errstate(divide="ignore"):
        labels, hierarchy = cluster_optics_xi(
            reachability=ordering.reachability,
            predecessor=ordering.predecessor,
            ordering=ordering.order,
            min_samples=ordering.min_samples,
            min_cluster_size=min_cluster_size or None,
            xi=xi,
        )
    return labels, hierarchy.astype(np.intp).reshape(-1, 2)


def eps_sweep(ordering: Ordering) -> list[EpsCut]:
    """What a range of eps values would give, smallest first."""
    heights = ordering.reachability[np.isfinite(ordering.reachability)]
    heights = heights[heights > 0]
    cuts = []
    for eps in np.unique(np.quantile(heights, np.linspace(0.1, 1, 10))) if len(heights) else []:
        labels = cut_at_eps(ordering, eps)
        sizes = np.bincount(labels[labels >= 0])
        cuts.append(EpsCut(float(eps), len(sizes), int(sum(labels < 0)), int(sizes.max(initial=0))))
    return cuts
