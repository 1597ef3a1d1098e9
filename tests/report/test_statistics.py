"""The statistics that reviewers ask for, and survey weights and totals, as they reach the cells."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import load_iris

from pyfuncs import UserError, auto, hierarchical, optics
from pyfuncs.report.assembly import build_report
from pyfuncs.tables.cells.order import in_order
from tests.report.helpers import SHOPS, fit_of, report_of, rows_of, said_in_word, text_of

WEIGHED = SHOPS.assign(Weight=[0.5, 0.5, 2, 1, 1, 1], Spend=[1, 1, 1, 2, 2, 4])


def after(report, sheet, *start):
    rows = rows_of(report, sheet)
    return next(row[len(start) :] for row in rows if tuple(row[: len(start)]) == start)


def profile(report, name):
    return dict(
        zip(rows_of(report, "Profile")[0][1:], after(report, "Profile", name), strict=False)
    )


def test_the_dunes_as_vegan_and_labdsv_give_them(shared_data):
    options = {"metric": "braycurtis", "n_clusters": 4, "known_groups": "Management"}
    report = build_report(hierarchical(shared_data / "fields" / "dune.csv", **options))
    f, freedom, p, share = after(report, "Report", "PERMANOVA F")[:4]
    assert (f, freedom, share) == pytest.approx((2.7672, 3, 0.34161), abs=5e-5) and p < 0.01
    values = {row[0]: row[4] for row in rows_of(report, "Profile") if row[1:2] == ["Cluster 1"]}
    assert [values[name] for name in ("Eleopalu", "Ranuflam", "Callcusp")] == pytest.approx(
        [0.9446, 0.8904, 0.75], abs=5e-5
    )
    p = after(report, "Profile", "Eleopalu", "Cluster 1")[3]
    assert f"is indicated by Eleopalu (IndVal 0.94, p = {p:.3f}), Ranuflam" in text_of(report)
    p = after(report, "Profile", "Callcusp", "Cluster 1")[3]
    assert p > 0.05 and f"Callcusp (IndVal 0.75, p = {p:.3f})" in text_of(report)
    assert "Kruskal" not in text_of(report, "Profile")


def test_the_meuse_against_flooding(shared_data):
    fit = hierarchical(
        shared_data / "fields" / "meuse.csv", transform="log10", known_groups="Flood"
    )
    assert after(build_report(fit), "Report", "χ²")[:2] == pytest.approx([46.135, 4], abs=5e-4)


def test_iris():
    iris = load_iris(as_frame=True)
    table = iris.data.assign(Species=iris.target_names[iris.target])
    fit = hierarchical(table, known_groups="Species")
    report, width = build_report(fit), table["sepal width (cm)"]
    chi_square = stats.chi2_contingency(pd.crosstab(table.Species, fit.labels)).statistic
    assert after(report, "Report", "χ²")[0] == pytest.approx(chi_square)
    expected = stats.kruskal(*(width[fit.labels == label] for label in fit.ids)).statistic
    assert profile(report, "sepal width (cm)")["Kruskal–Wallis H"] == pytest.approx(expected)


def test_only_other_columns_get_a_real_test_corrected_for_their_number():
    table = SHOPS.assign(Near=[1, 3, 2, 5, 7, 6], Far=[4, 1, 6, 3, 5, 8])
    report = report_of(table, describe="Near,Far")
    ps = [stats.f_oneway(table[name][:3], table[name][3:]).pvalue for name in ("Near", "Far")]
    found = [profile(report, name)["p (corrected)"] for name in ("Near", "Far")]
    assert found == pytest.approx(stats.false_discovery_control(ps))
    assert profile(report, "Sales")["p (corrected)"] is None
    assert [profile(report, "Sales")[f"Cluster {n} letter"] for n in (1, 2)] == ["b", "a"]
    assert "corrected for the 2 such tests" in text_of(report, "Profile")


@pytest.mark.parametrize("heading", ["Weight", "wt", "WGT", "权重值", "sample_weight", "WT_FINAL"])
@pytest.mark.parametrize("method", [hierarchical, optics, auto])
def test_survey_weights_shape_nothing(heading, method):
    table = SHOPS.assign(**{heading: WEIGHED.Weight})
    fit = method(table)
    assert fit.features == ["Sales", "Rent"] and fit.settings["row_weights"] == heading
    assert fit.labels.tolist() == method(SHOPS).labels.tolist()
    assert f'"{heading}" was taken for survey weights' in " ".join(fit.notices)


@pytest.mark.parametrize(
    ("column", "options"),
    [
        ({"Weight": [61, 80, 72, 55, 90, 68]}, {}),
        ({"Ratio": WEIGHED.Weight}, {}),
        ({"Weight": WEIGHED.Weight}, {"row_weights": "none"}),
        ({"Weight": WEIGHED.Weight}, {"features": "Sales,Rent,Weight"}),
    ],
)
def test_other_weights_stay_features(column, options):
    assert fit_of(SHOPS.assign(**column), **options).features == ["Sales", "Rent", *column]


def test_weighted_figures_stand_beside_the_count():
    table = WEIGHED.assign(Weight=[1, 1, 4, 1, 1, 2])
    report = report_of(table, row_weights="Weight", describe="Spend", totals="Spend")
    assert after(report, "Report", "Size")[:3] == [3, 3, 6]
    assert after(report, "Report", "Weighted size")[:3] == [6, 4, 10]
    assert after(report, "Report", "Weighted share")[:3] == pytest.approx([0.6, 0.4, 1])
    assert after(report, "Report", "Sales")[:3] == pytest.approx([15 / 6, 49 / 4, 6.4])
    assert after(report, "Report", "Share of Spend")[:3] == pytest.approx([6 / 18, 12 / 18, 1])
    assert rows_of(report, "Centers_Original")[1][1] == pytest.approx(15 / 6)
    assert rows_of(report, "ClusterSummary")[1][-4:] == pytest.approx([6, 0.6, 6, 1 / 3])
    assert "effective sample size, 4." in text_of(report, "Profile")  # 10² / 24
    assert "Weight" not in [row[0] for row in rows_of(report, "Profile") if row]


def test_a_weighted_cross_table_is_tested_at_its_effective_size():
    random = np.random.default_rng(0)
    side, weights = np.arange(200) % 2, random.gamma(4, 1 / 4, 200)
    kinds = np.array(list("abc"))[(random.random(200) * (2 + side)).astype(int)]
    table = pd.DataFrame({"x": 9 * side + random.random(200), "Kind": kinds, "wt": weights})
    counts = pd.crosstab(kinds, side, weights, aggfunc="sum").fillna(0)
    expected = stats.chi2_contingency(counts * weights.sum() / (weights @ weights)).statistic
    found = after(report_of(table), "Profile", "Kind", "a")
    assert found[0] == pytest.approx(counts[0]["a"] / counts[0].sum())
    assert found[3] == pytest.approx(expected)


@pytest.mark.parametrize("weight", [-1, None])
def test_a_bad_weight_is_named_by_its_cell(weight, tmp_path):
    WEIGHED.assign(Weight=[1, 1, weight, 1, 2, 1]).to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(UserError, match="D4"):
        hierarchical(tmp_path / "t.csv", row_weights="Weight")


@pytest.mark.parametrize("options", [{"totals": "Shop"}, {"row_weights": "Shop"}, {"totals": "No"}])
def test_weights_and_totals_must_be_numbers(options):
    with pytest.raises(UserError, match=next(iter(options))):
        hierarchical(WEIGHED, **options)


def test_a_weighted_run_is_repeated_by_its_settings():
    fit = fit_of(WEIGHED, totals="Spend,Sales")
    again = build_report(hierarchical(WEIGHED, **fit.settings))
    assert rows_of(again, "ClusterSummary") == rows_of(build_report(fit), "ClusterSummary")
    assert after(again, "Report", "Sum of Spend + Sales")[:3] == [3 + 7.5, 8 + 36, 54.5]


@pytest.mark.parametrize(
    "texts",
    [
        "18-34|35-54|55+",
        "Under 30k|30-60k|Over 60k|Prefer not to say",
        "<500|500-2,000|2,001-10,000|>10,000",
        "5000元以下|5000-9999元|1万-2万|2万以上",
        "Low|Medium|High",
        "east|North|south",
    ],
)
def test_categories_come_in_their_order(texts):
    backwards = texts.split("|")[::-1]
    assert "|".join(backwards[place] for place in in_order(backwards)) == texts


def test_groups_of_variables_get_a_paragraph():
    random = np.random.default_rng(0)
    base = random.normal(size=(40, 1))
    table = pd.DataFrame(base + random.normal(size=(40, 3)) * [0.5, 0.05, 0.5], columns=list("abc"))
    text = text_of(
        report_of(table.assign(d=random.normal(size=40)), axis="columns", stability="yes")
    )
    correlations = table.corr().to_numpy()[np.triu_indices(3, 1)]
    assert f"from {correlations.min():.2f} to {correlations.max():.2f}." in text
    assert "Its most typical variable is b." in text
    assert "for Cluster 1; the rest could not be judged" in text


def test_an_inversion_is_not_called_a_tie():
    triangle = [[0, 0], [2, 0], [1, 1.8]]  # The pair joins at 2, and the third point at 1.8.
    fit = hierarchical(triangle, linkage_method="centroid", normalize="none", n_clusters=2)
    assert "inversion at the cut" in " ".join(fit.notices) and " tie " not in " ".join(fit.notices)


def test_a_share_of_the_kept_components_is_not_called_one_of_the_total():
    iris = load_iris().data
    fit = hierarchical(iris, n_clusters=3, components=1)
    scores = np.linalg.svd(stats.zscore(iris), full_matrices=False)[0][:, 0]
    within = sum(scores[fit.labels == c].var() * (fit.labels == c).sum() for c in fit.ids)
    expected = f"{1 - within / (scores**2).sum():.1%} of the kept components' variance"
    assert expected in text_of(build_report(fit))


def test_notes_explain_what_their_table_shows_and_no_more():
    report = report_of(SHOPS.assign(Kind=list("xxxyyy")))
    assert "p comes from permutations" in said_in_word(report)
    assert "share no letter" in said_in_word(report)
    assert "noise" not in text_of(report, "Profile").lower()
    places = pd.DataFrame({"Latitude": [50.1, 50.2, 50.4, 55.1, 55.3, 55.4]})
    places = places.assign(Longitude=[1.1, 1.4, 1.2, 4.3, 4.1, 4.4], Staff=[3, 9, 5, 4, 8, 6])
    said = said_in_word(report_of(places, compare_by="place"))
    assert "analysis of variance." in said and "letter" not in said
    with_outlier = optics(
        [0, 1, 2, 20, 21, 22, 90], min_samples=3, eps=0.2, cluster_method="dbscan"
    )
    assert "Noise is left out." in text_of(build_report(with_outlier), "Profile")


def test_word_says_what_the_clusters_are_before_its_long_tables():
    said = said_in_word(report_of(SHOPS.assign(Kind=list("xxxyyy")), known_groups="Kind"))
    parts = (
        "Figure 1. ",
        "Cluster 1 (n = 3",
        "Table 2. ",
        "adjusted Rand index between",
        "Figure 2. ",
    )
    places = [said.index(part) for part in parts]
    assert places == sorted(places)
