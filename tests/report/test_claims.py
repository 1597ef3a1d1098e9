"""Every claim of a cluster's paragraph, worked out again from the table, in both languages."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from pyfuncs import hierarchical, optics
from pyfuncs.basics.language import speaking
from pyfuncs.report.assembly import build_report
from pyfuncs.report.document import Tabular
from pyfuncs.report.paper import manuscript_of
from pyfuncs.report.sections import sections_of
from tests.report.helpers import report_of, rows_of

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
CLAIMS = {
    "en": {
        "number": r"(v\d) \((mean|median) ([-\d.,]+), others ([-\d.,]+)\)",
        "high": r"is high in (.*?)(?:, and low in|\. Its)",
        "low": r"low in (.*?)\. Its",
        "all": r"has (higher|lower) (mean|median)s than the rest in all (\d+)",
        "middle": r"is the middle tier",
        "rises": r"rises from (\w+) to (\w+)",
        "falls": r"falls from (\w+) to (\w+)",
        "peaks": r"peaks in (\w+) and is lowest in (\w+)",
        "typical": r"most typical member is (S\d+)",
        "size": r"n = (\d+), (?:weighted share )?([\d.]+)%",
    },
    "zh": {
        "number": r"(v\d)（(均值|中位数)([-\d.,]+)，其余样本([-\d.,]+)）",
        "high": r"）的(.*?)较高",
        "low": r"(?:较高，而|%）的(?!.*较高))(.*?)较低",
        "all": r"(\d+)项指标(均值|中位数)都(高|低)于",
        "middle": r"属于中间层次",
        "rises": r"在([A-Za-z]+)至([A-Za-z]+)间呈上升",
        "falls": r"在([A-Za-z]+)至([A-Za-z]+)间呈下降",
        "peaks": r"在([A-Za-z]+)达到峰值，在([A-Za-z]+)最低",
        "typical": r"(S\d+)",
        "size": r"n=(\d+)，(?:加权占比|占)([\d.]+)%",
    },
}


def measurements(random, seed):
    kinds = np.arange(120) % 3
    centres = np.arange(3)[:, None] * np.ones(5) if seed % 3 == 0 else random.normal(size=(3, 5))
    values = 2 * centres[kinds] + random.normal(size=(120, 5))
    return pd.DataFrame(np.exp(values) if seed % 2 else values).add_prefix("v"), {}


def curves(random, seed):
    time = np.linspace(0, 1, 12)
    shapes = np.array([time, -time, np.sin(6 * time + seed)])[np.arange(120) % 3]
    values = np.exp(shapes + random.normal(size=(120, 1)) + 0.1 * random.normal(size=(120, 12)))
    return pd.DataFrame(values, columns=MONTHS), {"compare_by": "pattern"}


def centre(values, weights, statistic):
    is_mean = statistic in ("mean", "均值")
    return (np.mean if is_mean else np.median)(np.repeat(values.to_numpy(), weights))


def check(text, patterns, fit, table, weights, group):
    """Return the kinds of claim that were made."""
    found = {kind: re.findall(pattern, text) for kind, pattern in patterns.items()}
    own = fit.groups == group

    def both(name, statistic):
        return [centre(table[name][rows], weights[rows], statistic) for rows in (own, ~own)]

    assert len({statistic for _name, statistic, *_numbers in found["number"]}) <= 1
    for name, statistic, *numbers in found["number"]:
        for shown, value in zip(numbers, both(name, statistic), strict=True):
            unit = 10 ** -len(shown.partition(".")[2])
            assert float(shown.replace(",", "")) == pytest.approx(value, abs=0.51 * unit)
    for kind, sign in ("high", 1), ("low", -1):
        for name, statistic, *_numbers in re.findall(patterns["number"], "".join(found[kind])):
            assert sign * np.subtract(*both(name, statistic)) > 0
    for parts in found["all"]:
        way, statistic, count = parts[::-1] if parts[0].isdigit() else parts
        sign = 1 if way in ("higher", "高") else -1
        assert sum(sign * np.subtract(*both(n, statistic)) > 0 for n in table) == int(count) == 5
    if found["middle"]:
        repeated = table.assign(group=fit.groups).loc[table.index.repeat(weights)].groupby("group")
        assert (
            max(
                (each.rank().loc[group] == 2).sum() for each in (repeated.mean(), repeated.median())
            )
            >= 4
        )
    if "Jan" in table:
        curve = pd.Series(np.average(np.log(table[own]), 0, weights[own]), MONTHS)
        assert all(curve[last] > curve[first] for first, last in found["rises"])
        assert all(curve[last] < curve[first] for first, last in found["falls"])
        assert all(each == (curve.idxmax(), curve.idxmin()) for each in found["peaks"])
    logs = np.log(table).sub(np.log(table).mean(axis=1), axis=0) if "Jan" in table else None
    points = ((table - table.mean()) / table.std() if logs is None else logs)[own]
    distances = ((points - points.mean()) ** 2).sum(axis=1)
    assert [distances[int(name[1:])] for name in found["typical"]] == pytest.approx(
        [distances.min()]
    )
    ((size, share),) = found["size"]
    assert int(size) == own.sum()
    assert float(share) == pytest.approx(100 * weights[own].sum() / weights.sum(), abs=0.051)
    return [kind for kind in found if found[kind]]


@pytest.mark.parametrize("language", CLAIMS)
def test_every_claim_holds_in_the_table(language):
    made = Counter()
    for seed in range(24):
        random = np.random.default_rng(seed)
        table, options = (curves if seed >= 16 else measurements)(random, seed)
        weights = random.integers(1, 4 if seed % 4 == 1 else 2, len(table))
        given = table.assign(w=weights) if weights.max() > 1 else table.copy()
        given.insert(0, "Name", [f"S{row}" for row in table.index])
        options |= {"row_weights": "w"} if "w" in given else {}
        fit = hierarchical(given, language=language, stability="no", **options)
        with speaking(language):
            portraits = manuscript_of(sections_of(fit)).portraits
        for group, portrait in enumerate(portraits):
            made.update(check(portrait.text, CLAIMS[language], fit, table, weights, group))
    assert made.keys() == CLAIMS[language].keys()


def test_a_flat_stretch_holds_no_peak_or_dip():
    shapes = [[10, 9, 30, 10, 10], [30, 30, 10, 31, 30], [20, 30, 20, 10, 20]]
    table = pd.DataFrame(np.repeat(shapes, 2, axis=0) * np.arange(1, 7)[:, None])
    table.columns = ["Jan", "Feb", "Mar", "Apr", "May"]
    rows = rows_of(report_of(table, n_clusters=3, compare_by="pattern"), "Report")
    traits = next(row for row in rows if row[:1] == ["Main traits"])[1:4]
    assert traits == ["▲ peak in Mar", "▼ dip in Mar", "▲ peak in Feb\n▼ dip in Apr"]


def test_the_papers_total_leaves_out_the_noise():
    table = pd.DataFrame({"Size": [1, 2, 3, 4, 21, 22, 23, 24, 60, 90], "Kind": list("aaababbbaa")})
    fit = optics(table, cluster_method="dbscan", eps=2, min_samples=2, normalize="none")
    shares = [block for block in build_report(fit).paper if isinstance(block, Tabular)][-1]
    total = shares.fields[3]
    assert (total.heading, list(total.values)) == ("Total\n(n\xa0=\xa08)", ["50.0%"])
