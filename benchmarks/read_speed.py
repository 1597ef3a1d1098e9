"""Reading a file into samples, beside the library that only parses it."""

import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
from measuring import Comparison, apart, of_call

ROWS, COLUMNS = 100_000, 20
_folder = cache(tempfile.TemporaryDirectory)


@cache
def saved(suffix, is_named):
    return apart(write, Path(_folder().name, f"{is_named}{suffix}"), is_named)


def write(path, is_named):
    import pandas as pd

    values = np.random.default_rng(0).normal(50, 10, (ROWS, COLUMNS - is_named)).round(4)
    frame = pd.DataFrame(values).add_prefix("x")
    if is_named:
        frame.insert(0, "Name", [f"Shop {row}" for row in range(ROWS)])
    (frame.to_csv if path.suffix == ".csv" else frame.to_excel)(path, index=False)
    return path


def ours(path):
    from pyfuncs.options import HierarchicalOptions
    from pyfuncs.tables.samples import read_samples
    from pyfuncs.tables.sources.files import read_grid

    return lambda: read_samples(read_grid(path), HierarchicalOptions())


def theirs(path):
    import pandas as pd
    from python_calamine import load_workbook

    if path.suffix == ".csv":
        return partial(pd.read_csv, path)
    return lambda: load_workbook(path).get_sheet_by_index(0, load_merged_cells=False).to_python()


def comparisons():
    def cost(work, *file):
        return of_call(work, saved(*file))

    for *file, peer in (
        (".csv", False, "pandas"),
        (".csv", True, "pandas"),
        (".xlsx", True, "calamine"),
    ):
        title = f"reading a {file[0]}{' with names' * file[1]}, {ROWS:,} × {COLUMNS}"
        yield Comparison(
            title, partial(cost, ours, *file), peer, partial(cost, theirs, *file), True
        )
