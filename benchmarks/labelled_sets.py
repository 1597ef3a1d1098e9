"""Seeded tables with known groups, of the kinds that clustering benchmarks collect.

Labels count from 1, and 0 is background noise.
"""

import numpy as np
from sklearn import datasets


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


def shipped_sets():
    """The labelled tables that come with scikit-learn."""
    loaders = {
        "iris": datasets.load_iris,
        "wine": datasets.load_wine,
        "breast cancer": datasets.load_breast_cancer,
        "digits": datasets.load_digits,
    }
    return {name: load(return_X_y=True) for name, load in loaders.items()}
