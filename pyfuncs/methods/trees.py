"""The tree of merges, by the route that suits the data."""

from pyfuncs.arrays import Floats
from pyfuncs.methods.diana import divide
from pyfuncs.methods.space import Space


def build_tree(space: Space, linkage: str) -> Floats:
    """The merges in SciPy's format: the two groups, the height, and the new group's size."""
    from scipy.cluster import hierarchy

    space, factor = space.rescaled()
    tree = divide(space) if linkage == "diana" else hierarchy.linkage(space.condensed(), linkage)
    tree[:, 2] *= factor
    return tree


def ties_may_differ(space: Space, linkage: str) -> bool:
    """Whether equal distances may be resolved otherwise than SciPy resolves them."""
    return False
