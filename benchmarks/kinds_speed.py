"""What words, lists, the verdict and the statistics cost, beside the job without them."""

import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
from measuring import Comparison, apart, of_call

import pyfuncs

_folder = cache(tempfile.TemporaryDirectory)


def mixed(rows, numbers, words):
    import pandas as pd

    random, kinds = np.random.default_rng(0), np.arange(rows) % 4
    values = random.normal(size=(rows, numbers + words))
    values += 2 * random.normal(size=(4, numbers + words))[kinds]
    frame = pd.DataFrame(values.round(4)).add_prefix("x")
    for name in frame.columns[numbers:]:
        frame[name] = pd.qcut(frame[name], 5, ["ash", "elm", "fir", "oak", "yew"]).astype(str)
    return frame


def one_click(*shape):
    pyfuncs.auto(mixed(5_100, 4, 0))
    return partial(pyfuncs.auto, mixed(*shape))


@cache
def saved_sales():
    return apart(write_sales, Path(_folder().name, "sales.csv"))


def write_sales(path):
    import pandas as pd

    random, lines = np.random.default_rng(0), 10**6
    customers = random.integers(50_000, size=lines)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(365, size=lines), "D")
    amounts = random.lognormal(3 + customers % 3, 0.6).round(2)
    frame = pd.DataFrame({"Customer": customers, "Date": days, "Amount": amounts})
    frame.assign(Customer="C" + frame.Customer.astype(str)).to_csv(path, index=False)
    return path


def sales(path, is_built):
    """The list in one click; or reading it, and clustering a table that is already built."""
    import pandas as pd

    from pyfuncs.options import HierarchicalOptions
    from pyfuncs.tables.reading import read_table
    from pyfuncs.tables.sources.files import read_grid

    if not is_built:
        pyfuncs.auto(mixed(5_100, 3, 0))
        return partial(pyfuncs.auto, path)
    built = pd.DataFrame(pyfuncs.auto(path).data.samples.values, columns=list("abc"))
    return lambda: (
        read_table(read_grid(path), HierarchicalOptions(per="none")),
        pyfuncs.auto(built),
    )


def part_of_a_run(part):
    from pyfuncs.analysis import homogeneity
    from pyfuncs.report.tabular.known_groups import compare_known
    from pyfuncs.report.tabular.profile import profile_blocks

    fit = pyfuncs.auto(mixed(2_000, 20, 3), known_groups="x22")

    def statistics():
        again = fit.presented()
        return compare_known(again), list(profile_blocks(again))

    return partial(homogeneity.tested, fit.data) if part == "verdict" else statistics


def comparisons(whole_command):
    words, numbers, wide = (
        partial(of_call, one_click, *shape)
        for shape in ((10**5, 10, 10), (10**5, 20, 0), (100, 16_000, 0))
    )
    yield Comparison("auto, 100,000 × 10 and 10 of words", words, "20 numbers", numbers, True)
    yield Comparison("auto, 100 × 16,000", wide)
    listed, built = (lambda b=is_built: of_call(sales, saved_sales(), b) for is_built in (0, 1))
    title = "auto, 1,000,000 sales lines of 50,000 customers"
    yield Comparison(title, listed, "reading them, and the built table", built, True)
    for part, title in (
        ("verdict", "the verdict's test"),
        ("", "Profile and the known groups' tests"),
    ):
        cost = partial(of_call, part_of_a_run, part)
        yield Comparison(f"{title}, 2,000 × 20", cost, "command auto", whole_command, True)
