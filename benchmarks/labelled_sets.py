"""Seeded tables with known groups, of the kinds that clustering benchmarks collect.

Labels count from 1, and 0 is background noise.
"""

from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist


def join(parts, noise=None):
    labels = np.repeat(np.arange(1, len(parts) + 1), [len(part) for part in parts])
    if noise is None:
        return np.vstack(parts), labels
    return np.vstack([*parts, noise]), np.concatenate([labels, np.zeros(len(noise), int)])


def generated_sets(seed):
    rng = np.random.default_rng(seed)

    def normal(rows, centre, spread=1.0):
        return centre + rng.normal(size=(rows, len(centre))) * spread

    def box(rows, low, high):
        return rng.uniform(low, high, (rows, len(low)))

    def arc(rows, radius, spread, centre=(0, 0), turns=(0, 1), growth=0):
        turn = rng.uniform(*turns, rows)
        unit = np.column_stack([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)])
        return (radius + growth * turn)[:, None] * unit + normal(rows, centre, spread)

    def scattered(sizes, features, apart, spreads=(1, 1)):
        """Gaussians packed at random, each `apart` SDs from its nearest forerunner."""
        centres = [np.zeros(features)]
        while len(centres) < len(sizes):
            step = rng.normal(size=features)
            centre = centres[rng.integers(len(centres))] + step * apart / np.linalg.norm(step)
            if np.linalg.norm(np.array(centres) - centre, axis=1).min() >= apart * 0.999:
                centres.append(centre)
        return [normal(n, c, rng.uniform(*spreads)) for n, c in zip(sizes, centres, strict=True)]

    def in_noise(parts, rows):
        points = np.vstack(parts)
        margin = np.ptp(points, axis=0) / 10
        return join(parts, box(rows, points.min(axis=0) - margin, points.max(axis=0) + margin))

    def stretched(parts):
        features = parts[0].shape[1]
        maps = np.eye(features) + rng.normal(size=(len(parts), features, features)) / features
        return [(p - p.mean(0)) @ m + p.mean(0) for p, m in zip(parts, maps, strict=True)]

    def answers(rows, features, groups):
        centres = rng.choice([1.5, 3, 4.5], (groups, features))
        return [normal(rows, centre, 0.6).round().clip(1, 5) for centre in centres]

    def shapes(rows):
        return [
            arc(2 * rows, 5, 0.35, turns=(0, 0.6)),
            normal(rows, (0, 0), 0.7),
            box(2 * rows, (8, -5), (10, 5)),
            box(rows, (-3, -8), (6, -6.5)),
        ]

    def even_discs(centres, radii, jitter):
        """Evenly spread rows, as in tables drawn by hand."""
        grid = np.mgrid[-20:40, -20:40].reshape(2, -1).T + rng.normal(0, jitter, (3600, 2))
        inside = np.linalg.norm(grid[:, None] - np.array(centres), axis=2) / radii
        nearest = np.where(inside.min(axis=1) < 1, inside.argmin(axis=1), -1)
        return [grid[nearest == disc] for disc in range(len(centres))]

    link = np.column_stack([arc(500, 1, 0), np.zeros(500)])
    return {
        "15 small": join(scattered([40] * 15, 2, 6)),
        "31 touching": join(scattered([100] * 31, 2, 4.7)),
        "20 close": join(scattered([150] * 20, 2, 5.3)),
        "15 large": join(scattered([330] * 15, 2, 6.5, (0.8, 1.3))),
        "15 overlapping": join(scattered([330] * 15, 2, 3.8)),
        "50 close": join(scattered([100] * 50, 2, 5.5)),
        "2 touching": join(scattered([500] * 2, 2, 4.5)),
        "2 overlapping": join(scattered([2000] * 2, 2, 3.6)),
        "3 touching": join(scattered([100] * 3, 2, 5)),
        "3 touching, 3-D": join(scattered([200] * 3, 3, 4.5)),
        "4 touching, 3-D": join(scattered([100] * 4, 3, 5)),
        "3 few rows": join(scattered([20] * 3, 2, 7)),
        "4 few rows, 5-D": join(scattered([10] * 4, 5, 9)),
        "unbalanced": join(scattered([2000] * 3 + [100] * 5, 2, 12)),
        "unbalanced, small": join(scattered([400, 150, 50, 25], 2, 7)),
        "varied density": join(scattered([200] * 5, 2, 9, (0.3, 2.2))),
        "dense by sparse": join([normal(150, (0, 0), 0.3), normal(150, (5, 0), 1.8)]),
        "stretched": join(stretched(scattered([150] * 5, 2, 8))),
        "stretched, 5-D": join(stretched(scattered([120] * 4, 5, 6))),
        "8-D": join(scattered([80] * 5, 8, 6)),
        "13-D": join(scattered([60] * 3, 13, 6, (0.8, 1.2))),
        "30-D": join(scattered([200] * 4, 30, 8)),
        "64-D": join(scattered([64] * 16, 64, 25)),
        "nested": join([p + 40 * (i // 3) for i, p in enumerate(scattered([100] * 9, 2, 8))]),
        "Gaussians in noise": in_noise(scattered([200] * 5, 2, 10), 250),
        "4-D in noise": in_noise(scattered([200] * 4, 4, 9), 150),
        "shapes": join(shapes(150)),
        "shapes in noise": in_noise(shapes(600), 400),
        "rings in noise": in_noise([arc(500, 1, 0.1), arc(500, 5, 0.1)], 50),
        "rings": join([arc(500, radius, 0.08) for radius in (1, 2, 3, 4)]),
        "thin rings": join([arc(300, radius, 0.01) for radius in (1, 2, 3)]),
        "moons": join([arc(200, 1, 0.09, turns=(0, 0.5)), arc(200, 1, 0.09, (1, 0.5), (0.5, 1))]),
        "uneven moons": join(
            [arc(100, 1, 0.1, turns=(0, 0.5)), arc(280, 1, 0.07, (1, 0.4), (0.5, 1))]
        ),
        "spirals": join([sign * arc(500, 1, 0.05, turns=(0, 1.5), growth=3) for sign in (1, -1)]),
        "chain": join(
            [ring + normal(500, (0, 0, 0), 0.05) for ring in (link, link[:, ::-1] + (0, 1, 0))]
        ),
        "stripes": join([box(400, (0, y), (10, y + 0.5)) for y in range(4)]),
        "lines": join([box(150, (0, y), (10, y + 0.02)) for y in range(3)]),
        "bars": join(
            [box(200, (0, 0), (4, 1)), box(100, (0, 2), (1, 5.5)), normal(100, (3, 3.5), 0.35)]
        ),
        "narrow gap": join([box(500, (0, 0), (1, 2)), box(500, (1.2, 0), (2.2, 2))]),
        "even, touching": join(even_discs([(0, 0), (14.3, 0), (0, 13.5)], (8, 6, 5), 0.2)),
        "even, apart": join(even_discs([(0, 0), (22, 0), (0, 19), (20, 18)], (12, 7, 4, 5), 0.15)),
        "squares": join([box(250, (x, y), (x + 1, y + 1)) for x, y in ((0, 0), (1, 1), (2, 0))]),
        "one column": join([normal(100, (x,)) for x in (0, 7, 15)]),
        "survey": join(answers(300, 6, 3)),
        "survey, 12 items": join(answers(150, 12, 4)),
    }


def plain_blobs(seed):
    """Tables without groups."""
    rng = np.random.default_rng(seed)
    return {
        f"{draw.__name__} {rows} x {features}": draw(size=(rows, features))
        for draw in (rng.normal, rng.uniform)
        for rows in (12, 30, 100, 300, 1000, 3000)
        for features in (1, 2, 3, 5, 10, 30)
    }


def _memberships(rng, rows, groups):
    """Groups of unequal size, none tiny."""
    return rng.choice(groups, rows, p=0.7 * rng.dirichlet([4] * groups) + 0.3 / groups)


def _centres(rng, groups, draw, apart):
    """Centres from `draw`, of which no two are nearer than `apart`."""
    while True:
        centres = np.array([draw() for _ in range(groups)])
        if pdist(centres).min() >= apart:
            return centres


def surveys(seed):
    """Answers on short scales, from segments whose members differ in how readily they agree."""
    rng = np.random.default_rng(seed)
    sets = {}
    for items, groups, rows, top in (
        (2, 3, 300, 5),
        (2, 2, 150, 5),
        (3, 3, 500, 5),
        (3, 4, 1000, 7),
        (4, 2, 200, 5),
        (4, 4, 400, 5),
        (6, 3, 120, 5),
        (8, 5, 600, 7),
        (12, 3, 300, 5),
        (20, 4, 250, 5),
    ):
        spread = (0.5 + 0.1 * np.sqrt(items)) * top / 5
        draw = partial(rng.uniform, 1.2, top - 0.2, items)
        truth = _memberships(rng, rows, groups)
        answers = _centres(rng, groups, draw, 4 * spread)[truth]
        answers += rng.normal(0, spread, (rows, items)) + rng.normal(0, 0.25, (rows, 1))
        sets[f"{items} items, {groups} segments"] = answers.round().clip(1, top), truth + 1
    return sets


def customers(seed):
    """Log-normal spending, visits that are counts, and a few huge accounts."""
    rng = np.random.default_rng(seed)
    sets = {}
    for columns, groups, rows in (
        (2, 3, 400),
        (3, 3, 2000),
        (3, 4, 1000),
        (4, 2, 300),
        (5, 5, 1500),
        (6, 3, 440),
        (8, 4, 800),
        (12, 4, 600),
    ):
        truth = _memberships(rng, rows, groups)
        draw = partial(rng.normal, 0, 3 / np.sqrt(columns) + 0.7, columns)
        logs = _centres(rng, groups, draw, 4)[truth] + rng.normal(0, 0.5, (rows, 1))
        logs += rng.standard_t(6, (rows, columns)) * 0.75
        values = np.exp(0.6 * logs + rng.uniform(2, 6, columns))
        values[:, 0] = rng.poisson(values[:, 0] / np.median(values[:, 0]) * 8)
        values[rng.random(rows) < 0.005, 1:] *= 30
        sets[f"{columns} columns, {groups} segments"] = values.round(2), truth + 1
    return sets


def measurements(seed):
    """Correlated columns, some skewed and some useless, in groups of unequal shape."""
    rng = np.random.default_rng(seed)
    sets = {}
    for columns, groups, rows in (
        (3, 2, 60),
        (4, 3, 150),
        (5, 2, 800),
        (6, 4, 60),
        (6, 6, 500),
        (8, 3, 31),
        (9, 2, 200),
        (10, 8, 900),
        (13, 3, 180),
        (16, 5, 300),
        (25, 2, 400),
        (40, 4, 120),
    ):
        truth = _memberships(rng, rows, groups)
        useful = rng.permutation(columns) < max(2, 0.7 * columns)
        draw = partial(rng.normal, 0, useful * (3.5 / np.sqrt(columns) + 0.4))
        values = (
            rng.standard_t(10, (rows, columns)) * rng.uniform(0.6, 1.1, (groups, columns))[truth]
        )
        values += rng.normal(size=(rows, 2)) @ rng.normal((0.6, 0), 0.4, (columns, 2)).T
        values += _centres(rng, groups, draw, 4)[truth]
        skewed = rng.random(columns) < 0.3
        values[:, skewed] = np.exp(0.4 * values[:, skewed])
        sets[f"{columns} columns, {groups} groups"] = values, truth + 1
    return sets


def plain_clouds(seed):
    """Tables without groups, in the forms that real columns take."""
    rng = np.random.default_rng(seed)
    sets = {}
    for rows, columns in ((30, 8), (60, 3), (150, 2), (200, 12), (400, 5), (1500, 4)):
        shape = (rows, columns)
        related = rng.normal(size=shape) + rng.normal(size=(rows, 2)) @ rng.normal(
            size=(2, columns)
        )
        related /= related.std(axis=0)
        kinds = {
            "normal": rng.normal(size=shape),
            "correlated": related,
            "skewed": np.exp(related),
            "exponential": rng.exponential(size=shape),
            "heavy-tailed": related / np.sqrt(rng.chisquare(4, (rows, 1)) / 4),
            "uniform": rng.uniform(size=shape),
            "survey": (related * 1.1 + rng.uniform(2.5, 4, columns)).round().clip(1, 5),
            "counts": rng.poisson(np.exp(0.7 * related + 1)).astype(float),
        }
        sets |= {f"{kind} {rows} x {columns}": points for kind, points in kinds.items()}
    return sets


def single_populations(seed):
    """Tables without groups as people record them: (kind, table, options) for each."""
    rng = np.random.default_rng(seed)
    for name, points in plain_clouds(seed).items():
        kind, (rows, columns) = name.split()[0], points.shape
        yield kind, points, {}
        if kind != "correlated":
            continue
        frame = pd.DataFrame(points).add_prefix("x")
        amounts = np.exp(frame).round(3)
        limit = amounts.stack().quantile(0.18).round(2)
        yield "censored", amounts.astype(object).mask(amounts < limit, f"<{limit}"), {}
        ages = (frame * 12 + 60).round()
        yield "heaped", ages.mask(rng.random(points.shape) < 0.5, (ages / 5).round() * 5), {}
        yield "capped", frame.clip(-1, 0.7), {}
        yield "filled", frame.mask(rng.random(points.shape) < 0.2), {"missing": "mean"}
        peaks = rng.normal(size=rows) + 8 * rng.integers(2, size=rows)
        beside = frame.assign(peaks=peaks, flag=rng.integers(2, size=rows))
        yield "weighted", beside, {"weights": "peaks=0,flag=0"}
        letters = np.array(list("cadb"))[np.digitize(points, (-0.8, 0.1, 0.9))]
        words = pd.DataFrame(letters).add_prefix("w").assign(x=points[:, 0] + rng.normal(size=rows))
        yield "categorical", words, {"metric": "gower"}
        yield "yes or no", (frame > 0.3) * 1, {}
        yield "cosine", points, {"metric": "cosine", "linkage_method": "average"}
        if columns > 3:
            yield "correlation", points, {"metric": "correlation", "linkage_method": "average"}
    for rows, columns in (40, 120), (60, 800):
        factors = rng.normal(size=(rows, 3)) @ rng.normal(size=(3, columns))
        yield "wide", factors + rng.normal(size=(rows, columns)), {}
    walks = rng.normal(size=(120, 24)).cumsum(axis=1)
    yield "correlation", walks, {"metric": "correlation", "linkage_method": "average"}
    for rows, species in (40, 25), (120, 40):
        counts = rng.poisson(np.exp(rng.normal(size=(rows, species)) + rng.normal(size=species)))
        yield "species", counts, {"metric": "braycurtis"}
    for rows in 60, 500:
        places = rng.normal((48, 11), 2, (rows, 2))
        yield "places", places, {"metric": "haversine"}
    for rows, columns, level in (100, 8, 2), (200, 12, 3), (300, 12, 4), (400, 5, 3):
        means = np.exp(rng.normal(level, 1, (rows, 1)) + rng.normal(0, 0.3, columns))
        yield "counts by size", rng.poisson(means), {}


def planted_likenesses(seed):
    """Groups that show only under their own distance: (kind, table, options) for each."""
    rng = np.random.default_rng(seed)
    groups = _memberships(rng, 150, 3)
    seasons = 0.3 * np.sin(np.arange(12) * np.pi / 6 + 2 * groups[:, None])
    sales = np.exp(rng.normal(6, 1, (150, 1)) + seasons + rng.normal(0, 0.1, (150, 12)))
    yield (
        "pattern",
        sales,
        {"metric": "correlation", "linkage_method": "average", "normalize": "none"},
    )
    shares = rng.dirichlet([0.4] * 25, 3)[groups]
    counts = rng.poisson(shares * rng.lognormal(3.5, 0.5, (150, 1)))
    yield "composition", counts, {"transform": "hellinger", "normalize": "none"}
    towns = np.array([[52, 13], [48, 11], [53, 10]])[groups] + rng.normal(0, 0.3, (150, 2))
    yield "place", towns, {"metric": "haversine"}
