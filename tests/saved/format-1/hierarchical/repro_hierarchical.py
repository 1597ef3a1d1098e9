"""Rebuilds the workbook and the plots beside this script. Written by xlcluster 0.1.0."""

from pathlib import Path

import pyfuncs

here = Path(__file__).resolve().parent
fit = pyfuncs.hierarchical(
    here / "repro_inputs/table.json",
    label_col=None,
    features=None,
    describe=(),
    ignore=(),
    header='auto',
    data_kind='auto',
    axis='rows',
    missing='skip',
    normalize='zscore',
    sd='population',
    metric='cityblock',
    stability='auto',
    language='en',
    linkage_method='average',
    criterion='maxclust',
    n_clusters=3,
    distance_threshold=1.0,
    solutions=(2, 3, 4),
    dendrogram_p=None,
)
fit.rebuild(here)
