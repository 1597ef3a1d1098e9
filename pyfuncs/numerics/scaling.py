"""Columns' sizes, ranges and spreads, at any magnitude and allowing for rounding."""

import numpy as np
from numpy.typing import ArrayLike

from pyfuncs.basics.arrays import Bools, Floats

_FEW_COLUMNS = 12
TOLERANCE = 4 * float(np.finfo(np.float64).eps)  # Relative.


def column_ranges(values: Floats) -> tuple[Floats, Floats]:
    """Return each column's least and greatest value, ignoring NaN."""
    if values.ndim == 2 and values.shape[1] < _FEW_COLUMNS:
        values = np.asfortranarray(values)  # NumPy is slow to reduce short rows.
    return np.fmin.reduce(values), np.fmax.reduce(values)


def magnitude(values: Floats, axis: int | None = None) -> Floats:
    """Return a power of two near the largest value: an exact divisor that keeps squares finite."""
    largest = np.fmax.reduce(np.abs(values), axis=axis, initial=0.0)
    power: Floats = np.ldexp(0.5, np.frexp(largest)[1])
    return power


def means_and_sds(values: Floats, ddof: int = 0) -> tuple[Floats, Floats]:
    unit = magnitude(values, axis=0)
    moderate = values / unit
    if np.isnan(values).any():
        counts = (~np.isnan(values)).sum(axis=0)
        means = np.nansum(moderate, axis=0) / counts.clip(1)
        squares = np.nansum(np.square(moderate - means), axis=0)
        return means * unit, np.sqrt(squares / (counts - ddof).clip(1)) * unit
    return moderate.mean(axis=0) * unit, moderate.std(axis=0, ddof=ddof) * unit


def at_most(a: ArrayLike, b: ArrayLike) -> Bools:
    """Test whether a <= b, or a is above b by rounding alone."""
    with np.errstate(over="ignore"):
        return np.less_equal(a, np.add(b, TOLERANCE * np.abs(b)))


def is_constant(values: Floats) -> Bools:
    """Test whether each column's values differ by rounding at most, ignoring NaN."""
    least, greatest = column_ranges(values)
    return at_most(greatest, least)
