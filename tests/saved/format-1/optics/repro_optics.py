"""在本脚本所在的文件夹中重新生成工作簿和图。由 xlcluster 0.1.0 生成。"""

from pathlib import Path

import pyfuncs

here = Path(__file__).resolve().parent
fit = pyfuncs.optics(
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
    metric='euclidean',
    stability='auto',
    language='zh',
    min_samples=2,
    max_eps=0.0,
    cluster_method='dbscan',
    xi=0.05,
    min_cluster_size=0,
    eps=1.0,
)
fit.rebuild(here)
