"""A grid saved as JSON."""

import json
from pathlib import Path

from pyfuncs.tables.grid import Grid, Source


def save_grid(grid: Grid, path: Path) -> None:
    saved = [[list(c) for c in grid.cells], list(grid.rows), list(grid.columns), grid.headings]
    path.write_text(json.dumps(saved, default=str), "utf-8")


def load_grid(path: Path) -> Grid:
    cells, rows, columns, headings = json.loads(path.read_text("utf-8"))
    return Grid(cells, rows, columns, Source(path.name), headings=headings)
