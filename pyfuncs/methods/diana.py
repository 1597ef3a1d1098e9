"""Divisive clustering: DIANA, from Kaufman and Rousseeuw's "Finding Groups in Data"."""

import heapq

import numpy as np

from pyfuncs.arrays import Bools, Floats, Ints
from pyfuncs.methods.space import Space
from pyfuncs.progress import advance


def divide(space: Space) -> Floats:
    """The splits, last first, as merges in SciPy's format. A height is the group's diameter."""
    count = len(space)
    rows = np.arange(count)
    distances = space.between(rows, rows)
    tree = np.empty((count - 1, 4))
    waiting: list[tuple[float, int, Ints, int, int]] = [(-distances.max(), 0, rows, -1, 0)]
    for step in range(count - 2, -1, -1):
        advance(1 - step / count)
        negative_diameter, _, group, parent, side = heapq.heappop(waiting)
        if parent >= 0:
            tree[parent, side] = count + step
        tree[step, 2:] = -negative_diameter, len(group)
        leaving = _splinter(distances[np.ix_(group, group)])
        for side, part in enumerate((group[leaving], group[~leaving])):
            if len(part) == 1:
                tree[step, side] = part[0]
            else:
                diameter = distances[np.ix_(part, part)].max()
                heapq.heappush(waiting, (-diameter, part[0], part, step, side))
    tree[:, :2].sort(axis=1)
    return tree


def divisive_coefficient(tree: Floats) -> float:
    """The mean of 1 - (diameter of a row's last group) / (diameter of all); NaN if that is 0."""
    if not tree[-1, 2]:
        return np.nan
    single_rows = (tree[:, :2] <= len(tree)).sum(axis=1)
    return float(1 - np.average(tree[:, 2] / tree[-1, 2], weights=single_rows))


def _splinter(distances: Floats) -> Bools:
    count = len(distances)
    total = distances.sum(axis=1)
    to_splinter = np.zeros(count)
    leaving = np.zeros(count, dtype=bool)
    mover = total.argmax()
    for moved in range(1, count):
        leaving[mover] = True
        if moved == count - 1:
            break
        to_splinter += distances[mover]
        pull = (total - to_splinter) / (count - moved - 1) - to_splinter / moved
        pull[leaving] = 0
        mover = pull.argmax()
        if pull[mover] <= 0:
            break
    return leaving
