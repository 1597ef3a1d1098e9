"""A parametric bootstrap test of one population against clusters (Hennig and Lin 2015).

The null model is a Gaussian copula with unimodal margins. Its latent rows are random rotations of
the table's own, which keeps the covariance however many columns there are (Langsrud 2005).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pyfuncs.basics.arrays import Bools, Floats, Ints
from pyfuncs.basics.progress import advance
from pyfuncs.numerics.automatic.sample import LONGEST_SCALE
from pyfuncs.numerics.cores import single_threaded_blas
from pyfuncs.numerics.scaling import magnitude

LEVEL = 0.04
_DRAWS, _DRAWS_IF_SMALL, _SMALL = 39, 199, 120  # Few rows make close calls, and quick draws.
MOST_ROWS, MOST_CLUSTERS = 400, 20
TRIMMED = 0.05  # The share of the most remote rows, which would otherwise pass for clusters.
FEWEST_ROWS = 6
_MODES_TRIED = 9
_PRIOR_ROWS, _SKEWS = 40, np.linspace(-1.5, 1.5, 16)
_CALIBRATIONS = 4
_PILE = 0.02  # The share of a column that, at one end, is a floor or a ceiling.
_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Homogeneity:
    distances: Floats  # Between the rows that were tested.
    curves: Floats  # For the table and then each draw, log(W_k / W_1) from k = 2 on.

    @property
    def p(self) -> float:
        """The share of the draws, counting the table, that Ward's method divides as well."""
        return float(np.mean(self._tightness >= self._tightness[0] - 1e-9))

    @property
    def lead(self) -> float:
        """By how many of the draws' standard deviations the table divides better than they do."""
        own, *drawn = self._tightness
        return float((own - np.mean(drawn)) / (np.std(drawn) or np.inf)) if drawn else 0.0

    @property
    def _tightness(self) -> Floats:
        if not self.curves.size:
            return np.zeros(1)
        spreads = self.curves.std(axis=0).clip(1e-9)
        weights = 1 / np.arange(2, len(spreads) + 2)  # Each doubling of k counts alike.
        tightness: Floats = (self.curves.mean(axis=0) - self.curves) / spreads @ weights
        return tightness

    @property
    def draws(self) -> int:
        return len(self.curves) - 1

    @property
    def has_groups(self) -> bool:
        return self.p <= LEVEL

    def are_tight(self, groups: Ints) -> bool:
        """Test whether these groups are tighter than as many of Ward's are in nearly all draws."""
        rows = _central_rows(self.distances)
        rows = rows[groups[rows] >= 0]
        _ids, own = np.unique(groups[rows], return_inverse=True)
        if not 0 < own.max(initial=0) <= self.curves.shape[1]:
            return False
        squares, members = np.square(self.distances[np.ix_(rows, rows)]), np.eye(own.max() + 1)[own]
        within = ((members.T @ squares * members.T).sum(axis=1) / members.sum(axis=0)).sum()
        drawn = np.exp(np.quantile(self.curves[1:, own.max() - 1], LEVEL, method="lower"))
        return bool(within < drawn * squares.sum() / len(rows))

    def are_apart(self, groups: Ints) -> bool:
        """Test whether next to no row has most of its nearest neighbours in another group."""
        rows = np.flatnonzero(groups >= 0)
        distances, own = self.distances[np.ix_(rows, rows)], groups[rows]
        reach = min(_NEIGHBOURS, int(np.bincount(own)[own].min(initial=len(rows))) - 1)
        if reach < 1:
            return False
        nearest = np.argpartition(distances, reach, axis=1)[:, : reach + 1]
        return bool((own[nearest] != own[:, None]).sum() <= len(rows) * reach / 500)


class OnePopulation:
    """Tables like a given one in correlations, skew, limits, rounding, categories and blanks.

    Parameters
    ----------
    values
        Rows by columns. A category is any number.
    is_category
        For each column.
    is_blank
        For each cell. Every draw has the table's own value there: NaN, or what filled the blank.
    floors
        For each column, the value up to which cells stand for "below a limit".
    """

    def __init__(self, values: Floats, is_category: Bools, is_blank: Bools, floors: Floats) -> None:
        self._values, self._is_blank = values, is_blank
        self._random = np.random.default_rng(0)
        rows, width = values.shape
        keys = _quantified(np.where(is_blank, np.nan, values), is_category)
        self._quantiles = np.zeros((rows, width))
        scores, sorted_scores = np.zeros((2, rows, width))
        for column in np.flatnonzero(~is_blank.all(axis=0)):
            known = np.flatnonzero(~is_blank[:, column])
            known = known[np.argsort(keys[known, column], kind="stable")]
            key, own = keys[known, column], values[known, column]
            evenly = ((np.arange(rows) + 0.5) * len(known) / rows).astype(np.intp)
            margin = own if is_category[column] else _unimodal(own, floors[column])
            self._quantiles[:, column] = margin[evenly]
            # Correlations are matched on values with their extremes pulled in.
            tail = int(_PILE * len(key))
            ends = key[[tail, -1 - tail]] if key[tail] < key[-1 - tail] else key[[0, -1]]
            both = np.clip([key, key if is_category[column] else margin], *ends) / magnitude(ends)
            both -= both[0].mean()
            both /= both[0].std() or 1
            scores[known, column], sorted_scores[:, column] = both[0], both[1, evenly]
        _left, lengths, axes = np.linalg.svd(_standardised(scores), full_matrices=False)
        wanted, self._axes = lengths[: rows - 1], axes[: rows - 1]
        self._lengths = wanted.copy()
        self._tail = self._fan = 0.0
        fanning = self._fanning(scores)
        # Coarse values and blanks weaken correlations, so the latent ones must be stronger.
        for _ in range(_CALIBRATIONS):
            drawn = [np.where(is_blank, 0, self._pick(sorted_scores)) for _twice in range(2)]
            along = [np.square(_standardised(each) @ self._axes.T).sum(axis=0) for each in drawn]
            self._lengths *= wanted / np.sqrt(np.mean(along, axis=0) + 1e-12)
            # Scatter often grows or shrinks with the level, as that of counts does.
            lacking = fanning - np.mean([self._fanning(each) for each in drawn])
            self._fan = float(np.clip(self._fan + lacking, -1, 1))
        # In heavy-tailed data, a row that is extreme in one column tends to be so in all.
        usual = np.mean([_outer_spread(self._pick(sorted_scores)) for _draw in range(4)])
        self._tail = float(np.sqrt(max(_outer_spread(scores) ** 2 - usual**2, 0)))

    def draw(self) -> Floats:
        return np.where(self._is_blank, self._values, self._pick(self._quantiles))

    def _fanning(self, scores: Floats) -> float:
        """Regress the rows' log distances from the first axis on their places along it."""
        scores = _standardised(scores)
        along = scores @ self._axes[0]
        off = np.linalg.norm(scores - np.outer(along, self._axes[0]), axis=1)
        return float(np.mean(_standardised(along) * np.log(off.clip(1e-6))))

    def _pick(self, quantiles: Floats) -> Floats:
        from scipy.special import ndtr

        rows = len(quantiles)
        noise = self._random.normal(size=(rows, len(self._lengths)))
        noise[:, 1:] *= np.exp(self._fan * noise[:, :1])
        noise *= np.exp(self._random.normal(0, self._tail, (rows, 1)))
        turned, triangle = np.linalg.qr(noise - noise.mean(axis=0))
        latent = turned * np.copysign(self._lengths, triangle.diagonal()) @ self._axes
        places = (ndtr(_standardised(latent)) * rows).astype(np.intp).clip(0, rows - 1)
        return np.take_along_axis(quantiles, places, axis=0)


def homogeneity_test(
    values: Floats,
    measure: Callable[[Floats], Floats],
    is_category: Bools | None = None,
    is_blank: Bools | None = None,
    floors: Floats | None = None,
) -> Homogeneity:
    """Compare how well Ward's method divides a table with how well it divides one population.

    `measure` gives the square matrix of distances for rows like `values`; NaN for a row that it
    cannot take. The other arguments are those of `OnePopulation`.
    """
    distances, width = measure(values), values.shape[1]
    unit = magnitude(distances)
    if len(values) < FEWEST_ROWS or not distances.any():
        return Homogeneity(distances / unit, np.empty((0, 0)))
    most = max(2, min(MOST_CLUSTERS, len(values) // 4))
    with single_threaded_blas():
        population = OnePopulation(
            values,
            np.zeros(width, bool) if is_category is None else is_category,
            np.isnan(values) if is_blank is None else is_blank,
            np.full(width, -np.inf) if floors is None else floors,
        )
        curves = [_ward_curve(distances / unit, most)]
        draws = _DRAWS_IF_SMALL if len(values) <= _SMALL else _DRAWS
        for done in range(draws):
            advance(done / draws)
            curves.append(_ward_curve(measure(population.draw()) / unit, most))
    return Homogeneity(distances / unit, np.array(curves))


def _ward_curve(distances: Floats, most: int) -> Floats:
    """Compute log(W_k / W_1) for k = 2 to `most`, where W is the sum of squares within clusters."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    rows, shares = _central_rows(distances), np.zeros(most - 1)
    if len(rows) < 2:
        return shares
    distances = distances.take(rows, axis=0).take(rows, axis=1)
    if np.isnan(distances).any():  # Rows with no column in common.
        distances = np.nan_to_num(distances, nan=float(np.nanmean(distances)))
    heights = linkage(squareform(distances, checks=False), "ward")[:, 2]
    within = np.square(heights).cumsum()[::-1][:most]
    shares[: len(within) - 1] = within[1:] / (within[0] or 1)
    logs: Floats = np.log(shares.clip(1e-9))
    return logs


def _central_rows(distances: Floats) -> Ints:
    """Return the rows that can be measured, less the most remote."""
    usable = np.flatnonzero(np.isfinite(distances.diagonal()))
    squares = np.fmax(distances, 0.0)
    remoteness = np.einsum("ij,ij->i", squares, squares)[usable]
    kept = len(usable) - int(TRIMMED * len(usable))
    return np.sort(usable[np.argsort(remoteness, kind="stable")[:kept]])


def _outer_spread(scores: Floats) -> float:
    """Estimate the SD of the rows' log Mahalanobis distances, from the outer rows alone."""
    left, lengths, _axes = np.linalg.svd(_standardised(scores), full_matrices=False)
    width = min(np.count_nonzero(lengths > 1e-6), len(scores) // 2)
    near, far = np.quantile(np.linalg.norm(left[:, :width], axis=1).clip(1e-6), (0.6, 0.95))
    return float(np.log(far / near) / 1.39)  # The normal quantiles are this far apart.


def _unimodal(rising: Floats, floor: float) -> Floats:
    """Return the sorted values of the nearest distribution with one peak (Grenander's estimator).

    The steps of a rating stay as they are, and so do a floor, a ceiling and the rounding.
    """
    from scipy.optimize import isotonic_regression

    rows, steps = len(rising), np.count_nonzero(np.diff(rising)) + 1
    piles = [np.count_nonzero(rising == rising[end]) for end in (0, -1)]
    low, high = (pile if pile > max(1, _PILE * rows) else 0 for pile in piles)
    low = max(low, int(np.count_nonzero(rising <= floor)))
    inner = rising[low : rows - high]
    if steps <= min(LONGEST_SCALE, rows / 2) or len(inner) < 4 or inner[0] == inner[-1]:
        return rising
    unit = magnitude(inner)
    gaps, fits = np.diff(inner / unit), []
    # With one peak, the gaps between neighbouring values shrink up to it and then grow.
    for mode in np.linspace(0, len(gaps), _MODES_TRIED).astype(int):
        sides = zip((gaps[:mode], gaps[mode:]), (False, True), strict=True)
        evened = [isotonic_regression(side, increasing=up).x for side, up in sides if len(side)]
        fits.append(np.concatenate([inner[:1] / unit, *evened]).cumsum())
    smooth = min(fits, key=lambda fit: np.square(fit - inner / unit).sum()) * unit
    if len(inner) == rows:  # In few rows that estimate keeps chance lumps, and the test is weak.
        smooth += (_lognormal(inner / unit) * unit - smooth) * _PRIOR_ROWS / (_PRIOR_ROWS + rows)
    values, places, counts = np.unique(inner, return_inverse=True, return_counts=True)
    between = np.diff(values)
    step = np.minimum(np.r_[between[0], between], np.r_[between, between[-1]]) * (counts > 1)
    rounded = np.where(np.abs(smooth - inner) <= step[places], inner, smooth)
    return np.concatenate([rising[:low], rounded, rising[rows - high :]])


def _lognormal(rising: Floats) -> Floats:
    """Return the sorted values of the shifted lognormal that fits best, skewed either way."""
    from scipy.special import ndtri

    scores = ndtri((np.arange(len(rising)) + 0.625) / (len(rising) + 0.25))
    shapes = _standardised(np.sign(_SKEWS) * np.exp(_SKEWS * scores[:, None]))
    fitted: Floats = rising.mean() + shapes[:, (rising @ shapes).argmax()] * rising.std()
    return fitted.clip(rising[0], rising[-1])


def _quantified(values: Floats, is_category: Bools) -> Floats:
    """Put the categories in order along the table's first dimension, by reciprocal averaging."""
    if not is_category.any():
        return values
    scores = np.nan_to_num(values / magnitude(values, axis=0))
    scores = _standardised(np.where(np.isnan(values), scores.mean(axis=0), scores))
    codes = {
        column: np.unique(values[:, column], return_inverse=True)[1]
        for column in np.flatnonzero(is_category)
    }
    rows = np.random.default_rng(0).normal(size=len(values))
    for _ in range(20):
        for column, own in codes.items():
            scores[:, column] = (np.bincount(own, rows) / np.bincount(own))[own]
        scores = _standardised(scores)
        rows = _standardised(scores @ (scores.T @ rows))
    for column, own in codes.items():
        scores[:, column] += own * 1e-9  # Two categories never tie.
    return np.where(is_category, scores, values)


def _standardised(values: Floats) -> Floats:
    centred = values - values.mean(axis=0)
    scaled: Floats = centred / np.maximum(centred.std(axis=0), 1e-9)
    return scaled
