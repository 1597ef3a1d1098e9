"""How well the automatic choices find known groups: python benchmarks/quality.py [--each]"""

import argparse
import warnings
from pathlib import Path

import numpy as np
from labelled_sets import generated_sets, plain_blobs, shipped_sets
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import HDBSCAN, OPTICS
from sklearn.metrics import adjusted_rand_score, pairwise_distances, silhouette_score
from sklearn.preprocessing import scale

import pyfuncs

SHAPES = Path(__file__).parents[2] / "shared" / "data" / "shapes"
# Seeds that played no part in designing the rules.
SET_SEEDS = range(200, 203)
BLOB_SEEDS = range(200, 210)


def ward_by_silhouette(points):
    points = scale(points)
    tree, distances = linkage(points, "ward"), pairwise_distances(points)
    cuts = [fcluster(tree, k, "maxclust") for k in range(2, 21)]
    return max(cuts, key=lambda labels: silhouette_score(distances, labels, metric="precomputed"))


METHODS = {
    "our OPTICS": lambda points: pyfuncs.optics(points).labels,
    "sklearn OPTICS": lambda points: OPTICS().fit_predict(scale(points)),
    "sklearn HDBSCAN": lambda points: HDBSCAN(copy=True).fit_predict(scale(points)),
    "our Ward auto": lambda points: pyfuncs.hierarchical(points, n_clusters="auto").labels,
    "Ward k=3": lambda points: fcluster(linkage(scale(points), "ward"), 3, "maxclust"),
    "Ward silhouette": ward_by_silhouette,
}


def shape_sets():
    for file in sorted(SHAPES.glob("*.csv")):
        cells = np.loadtxt(file, delimiter=",", skiprows=1)
        yield file.stem, (cells[:, :-1], cells[:, -1])


def print_line(name, cells):
    print(f"{name:<22}", *(f"{cell:>15}" for cell in cells), flush=True)


def score(title, sets, each):
    scores = []
    for name, (points, truth) in sets:
        scores.append([adjusted_rand_score(truth, method(points)) for method in METHODS.values()])
        if each:
            print_line(f"  {name}", (f"{value:.2f}" for value in scores[-1]))
    print_line(f"{title} ({len(scores)})", (f"{mean:.3f}" for mean in np.mean(scores, axis=0)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", action="store_true", help="also print a line for every table")
    each = parser.parse_args().each
    warnings.filterwarnings("ignore", category=RuntimeWarning, module="sklearn")  # Of repeats.

    print("Mean adjusted Rand index; z-scored data; noise counts as one group.")
    print_line("", METHODS)
    if SHAPES.is_dir():
        score("shapes", shape_sets(), each)
    else:
        print("shapes: skipped, since ../shared/data/shapes is absent")
    score("shipped", shipped_sets().items(), each)
    score("generated", (item for seed in SET_SEEDS for item in generated_sets(seed).items()), each)

    blobs = [points for seed in BLOB_SEEDS for points in plain_blobs(seed).values()]
    share = np.mean([pyfuncs.optics(points).count == 0 for points in blobs])
    print(f"Our OPTICS reports no groups in {share:.1%} of {len(blobs)} plain blobs.")


if __name__ == "__main__":
    main()
