"""The peer of a whole command: what a Python user would write. METHOD FILE FOLDER."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

method, path, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
raw = pd.read_csv(path)
scaled = (raw - raw.mean()) / raw.std(ddof=0)
main, scatter = Figure((6.7, 4.2)), Figure((6.7, 4.2))
if method == "hierarchical":
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import pdist

    distances = pdist(scaled)
    tree = hierarchy.linkage(distances, "ward")
    labels = hierarchy.fcluster(tree, 3, "maxclust")
    score = hierarchy.cophenet(tree, distances)[0]
    own = {"Linkage": pd.DataFrame(tree)}
    hierarchy.dendrogram(tree, 30, "lastp", ax=main.subplots())
else:
    from sklearn.cluster import OPTICS
    from sklearn.metrics import silhouette_score

    fit = OPTICS().fit(scaled)
    labels, order = fit.labels_, fit.ordering_
    score = silhouette_score(scaled[labels >= 0], labels[labels >= 0])
    columns = order, fit.reachability_[order], fit.core_distances_[order], labels[order]
    own = {"Reachability": pd.DataFrame(np.column_stack(columns))}
    main.subplots().plot(fit.reachability_[order])
scatter.subplots().scatter(scaled.iloc[:, 0], scaled.iloc[:, 1], 4, labels)

sheets = {
    "Parameters": pd.Series({"method": method}),
    "RawData": raw,
    "ProcessedData": scaled,
    **own,
    "Labels": pd.Series(labels),
    "Centers": scaled.groupby(labels).mean(),
    "Centers_Original": raw.groupby(labels).mean(),
    "ClusterSummary": pd.Series(labels).value_counts(),
    "Metrics": pd.Series({"score": score}),
}
folder.mkdir()
with pd.ExcelWriter(folder / "results.xlsx", engine="xlsxwriter") as writer:
    for name, table in sheets.items():
        table.to_excel(writer, sheet_name=name)
    charts = writer.book.add_worksheet("Charts")
    for place, figure in enumerate([main, scatter]):
        figure.savefig(folder / f"{place}.png", dpi=300)
        charts.insert_image(25 * place, 0, folder / f"{place}.png")
