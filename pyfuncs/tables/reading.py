"""A grid as a table."""

import numpy as np

from pyfuncs.language import _
from pyfuncs.options import Options
from pyfuncs.tables.grid import Grid
from pyfuncs.tables.scan import scan_grid
from pyfuncs.tables.table import Column, Role, Table
from pyfuncs.tables.values import Kind


def read_table(grid: Grid, options: Options) -> Table:
    scan = scan_grid(grid)
    top = int(grid.headings is None and bool((scan.kinds[0] == Kind.TEXT).all()))
    rows = np.arange(top, len(grid.rows))
    columns, names = [], None
    for j, number in enumerate(grid.columns):
        name = (scan.text(0, j) if top else grid.headings and grid.headings[j]) or f"X{j + 1}"
        values, categories, role = scan.values[rows, j], None, Role.FEATURE
        if np.isnan(values).mean() > 0.5:
            texts = scan.texts(rows, j)
            found, codes = np.unique(texts, return_inverse=True)
            values, categories = codes.astype(float), tuple(found.tolist())
            role = Role.FEATURE if options.metric == "gower" else Role.DESCRIBE
            if names is None and len(found) == len(rows):
                role, names = Role.NAME, texts
        elif options.features and name not in options.features:
            role = Role.DESCRIBE
        columns.append(Column(name, number, role, "", scan.cells(rows, j), values, categories))
    names = names or [_("Sample {number}", number=i + 1) for i in range(len(rows))]
    numbers = np.asarray(grid.rows)[rows]
    return Table(grid, tuple(grid.rows[:top]), numbers, names, tuple(columns), (), grid.notices)
