"""The OPTICS ordering, as scikit-learn gives it for exact distances."""

from dataclasses import dataclass

import numpy as np

from pyfuncs.arrays import Floats, Ints
from pyfuncs.methods.space import Space
from pyfuncs.progress import advance

DECIMALS = 15


@dataclass(frozen=True, eq=False)
class Ordering:
    """`order` lists the rows as visited; the other arrays are indexed by row."""

    order: Ints
    core_distances: Floats  # Infinite where too few rows lie within max_eps.
    reachability: Floats  # Infinite where the walk starts afresh.
    predecessor: Ints  # -1 where the walk starts afresh.
    min_samples: int


def order_samples(space: Space, min_samples: int, max_eps: float = np.inf) -> Ordering:
    space, unit = space.rescaled() if hasattr(space, "rescaled") else (space, 1.0)
    max_eps /= unit
    rows = len(space)
    everyone = np.arange(rows)
    order, predecessor = np.empty(rows, np.intp), np.full(rows, -1, np.intp)
    core, reach = np.full(rows, np.inf), np.full(rows, np.inf)
    waiting = everyone
    for step in range(rows):
        advance(step / rows)
        place = np.argmin(reach[waiting])
        order[step] = row = waiting[place]
        waiting = np.delete(waiting, place)
        distances = space.between(everyone[row : row + 1], everyone)[0]
        distances[row] = 0
        radius = np.partition(distances, min_samples - 1)[min_samples - 1]
        if radius <= max_eps:
            core[row] = radius.round(DECIMALS)
            offers = np.maximum(distances[waiting], core[row]).round(DECIMALS)
            better = (offers < reach[waiting]) & (distances[waiting] <= max_eps)
            reach[waiting[better]], predecessor[waiting[better]] = offers[better], row
    return Ordering(order, core * unit, reach * unit, predecessor, min_samples)


def warm_up() -> None:
    """Run a tiny ordering, so that the first real one starts at once."""
    order_samples(Space(np.eye(3), "euclidean"), 2)
