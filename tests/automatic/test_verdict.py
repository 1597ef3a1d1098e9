"""How far a run says that it can be believed."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from pyfuncs import hierarchical, optics
from pyfuncs.basics.language import paragraph, speaking
from pyfuncs.report.sections import sections_of
from pyfuncs.report.text import choice
from pyfuncs.report.text.verdict import stability_word
from tests.automatic.tables import auto, blobs, long_survey, short_survey, shuffled, spending


def trust(fit):
    return sections_of(fit).trust()


def clouds(seed):
    random = np.random.default_rng(seed)
    related = random.normal(size=(120, 4)) + random.normal(size=(120, 1))
    return [
        related,
        np.exp(related),
        related / np.sqrt(random.chisquare(4, (120, 1))),
        random.uniform(size=(120, 2)),
        (related + 3).round().clip(1, 5),
    ]


def test_plain_clouds_seldom_have_groups():
    alarms = [hierarchical(cloud).has_groups for seed in range(8) for cloud in clouds(seed)]
    assert np.mean(alarms) <= 0.1


@pytest.mark.parametrize(
    "points",
    [
        load_iris().data,
        long_survey()[0],
        np.log(spending()[0]),
        blobs([40] * 4, [[0, 0], [0, 8], [8, 0], [8, 8]])[0],
        blobs([50, 50], [[0], [7]])[0],
        blobs([10, 10], [[0, 0], [15, 15]])[0],
    ],
)
def test_groups_are_recognised_whatever_the_cut(points):
    assert [hierarchical(points, n_clusters=k).has_groups for k in (2, 7)] == [True, True]


@pytest.mark.parametrize("metric", ["gower", "cosine", "cityblock"])
def test_other_distances_are_tested_too(metric):
    options = {"metric": metric, "linkage_method": "average"}
    assert hierarchical(blobs()[0], **options).has_groups
    assert not hierarchical(clouds(0)[0], **options).has_groups


def test_a_long_cloud_cuts_stably_but_is_no_groups():
    random = np.random.default_rng(0)
    points = random.normal(size=(200, 1)) + random.normal(0, 0.1, (200, 3))
    fit = hierarchical(points, n_clusters=2, refine="kmeans")
    assert fit.stability.jaccard.min() > 0.9
    assert fit.silhouette > 0.5
    assert trust(fit).startswith("The table could well be one population")
    assert "separated" not in trust(fit)


def test_a_good_segmentation_with_a_low_silhouette_is_real():
    answers, truth = long_survey()
    fit = hierarchical(answers)
    assert adjusted_rand_score(truth, fit.labels) > 0.9
    assert fit.silhouette < 0.4
    assert trust(fit).startswith("These are real, reproducible groups.")
    assert "not all of these clusters" in trust(hierarchical(answers, n_clusters=7))


def test_the_clean_survey_is_real(shared_data):
    fit = hierarchical(shared_data.parent / "tables/hard/survey_clean.csv")
    assert trust(fit).startswith("These are real, reproducible groups.")


def test_extreme_values_are_named_and_not_praised():
    table = pd.DataFrame(spending()[0], columns=["Food", "Fuel", "Travel", "Books"])
    said = trust(hierarchical(table, n_clusters=2))
    assert said.startswith("Extreme values of Food, Fuel, Travel and Books drive this split")
    assert "Take logs" in said
    assert "separated" not in said


def test_an_extreme_value_that_logs_cannot_take_points_to_capping():
    table = pd.DataFrame(clouds(0)[0], columns=list("abcd"))
    table.loc[7, "c"] = -900
    said = trust(hierarchical(table, n_clusters=2, normalize="none"))
    assert said.startswith("Extreme values of c drive this split")
    assert "outliers to cap" in said


def test_real_spending_is_driven_by_extreme_values(shared_data):
    fit = hierarchical(shared_data / "fields/rfm.csv")
    assert sorted(fit.sizes) == [11, 1188, 3139]
    assert trust(fit).startswith("Extreme values")
    assert "Take logs" in trust(fit)


def test_one_deciding_column_is_named():
    table = pd.DataFrame(blobs([60, 60], [[0, 0, 0], [0, 14, 0]])[0], columns=list("abc"))
    assert "One column, b, decides" in trust(hierarchical(table, n_clusters=2, normalize="none"))
    assert "One column" not in trust(hierarchical(blobs()[0]))


def test_squared_distances_get_the_same_verdict():
    fits = [
        hierarchical(blobs(spread=1.8)[0], linkage_method="complete", metric=metric)
        for metric in ("euclidean", "sqeuclidean")
    ]
    assert fits[0].silhouette < 0.7 < fits[1].silhouette
    assert trust(fits[1]).replace(" on unsquared distances", "") == trust(fits[0])


def test_the_provinces_get_the_same_verdict_when_squared(shared_data):
    plain, squared = (
        trust(hierarchical(shared_data / "real/mvstats5.xlsx", sheet="d3.1", **options))
        for metric in ("euclidean", "sqeuclidean")
        for options in [{"linkage_method": "complete", "metric": metric}]
    )
    assert squared.replace(" on unsquared distances", "") == plain


@pytest.mark.parametrize("seed", range(4))
def test_clusters_of_unrelated_variables_do_not_come_back(seed):
    noise = np.random.default_rng(seed).normal(size=(31, 8))
    said = trust(hierarchical(noise, axis="columns"))
    assert said.startswith("These groups of variables may be due to chance.")
    assert "not come back" in said
    assert "samples" not in said


def test_clusters_of_related_variables_come_back():
    random = np.random.default_rng(0)
    values = random.normal(size=(60, 3)).repeat(3, axis=1) + random.normal(0, 0.3, (60, 9))
    assert hierarchical(values, axis="columns").stability.jaccard.min() > 0.95


def test_a_large_ward_run_is_tested_on_small_draws():
    points = blobs([1500] * 3)[0]
    stability = hierarchical(points).stability
    assert (stability.rows_drawn, stability.jaccard.min() > 0.95) == (1000, True)
    assert "Stability was not tested" in trust(hierarchical(points, linkage_method="single"))


def test_a_cluster_of_one_is_not_judged():
    fit = hierarchical(np.vstack([blobs()[0], [[60, 60]]]), n_clusters=4, numbering="size")
    assert [stability_word(each) for each in fit.stability.jaccard] == ["Stable"] * 3 + [
        "Not judged"
    ]
    assert "A cluster of one is not judged: Cluster 4." in trust(fit)


def test_optics_says_when_groups_may_touch():
    touching = (
        np.random.default_rng(0).normal(size=(300, 12)) + 0.85 * (np.arange(300) % 2)[:, None]
    )
    assert "more than one population" in trust(optics(touching))
    assert "more than one population" not in trust(optics(clouds(0)[0]))


def test_the_row_order_is_reported_where_it_matters():
    def is_told(points, **options):
        return any("another order give" in each for each in hierarchical(points, **options).notices)

    answers, options = short_survey(0)[0], {"linkage_method": "complete", "n_clusters": 5}
    labels, order = hierarchical(answers, **options).labels, shuffled(answers, 3)
    assert adjusted_rand_score(labels[order], hierarchical(answers[order], **options).labels) < 1
    assert is_told(answers, **options)
    assert not is_told(answers, ties="sorted", **options)
    assert not is_told(blobs()[0].round())
    assert not is_told(clouds(0)[0])


def test_the_methods_say_how_the_count_was_chosen():
    points = blobs()[0]
    for fit in auto(points), hierarchical(points, n_clusters="auto"):
        said = paragraph(choice.count_methods(fit))
        assert said.startswith("The number of clusters (3) was the median of three choices")
    single = hierarchical(points, n_clusters="auto", linkage_method="single")
    assert "(3) was chosen from 2 to 20 by the mean" in paragraph(choice.count_methods(single))
    for fit in auto(points, n_clusters=3), hierarchical(points):
        assert list(choice.count_methods(fit)) == []


def test_the_report_says_what_was_chosen_and_lists_the_others():
    table = pd.DataFrame(spending()[0][:, :2], columns=["Food", "Fuel"])
    _heading, why, *_rest = choice.chosen_and_why(auto(table))
    assert why.text.startswith("Logs were taken of Food and Fuel")
    rings = auto(make_circles(300, noise=0.03, factor=0.4, random_state=0)[0])
    _heading, why, answers, _note = choice.chosen_and_why(rings)
    assert why.text.startswith("OPTICS was used")
    _headings, first, second, *_rest = answers.rows()
    assert first[:3] == ("Chosen, Dense groups", "OPTICS", "2 (150, 150)")
    assert second[0].startswith("Best with three or more")
    assert int(second[2].split()[0]) >= 3
    assert list(choice.chosen_and_why(hierarchical(table))) == []


def test_the_verdict_in_chinese():
    with speaking("zh"):
        assert trust(hierarchical(blobs()[0])).startswith("所得各类真实存在，且可以重现。")
        said = trust(hierarchical(spending()[0], n_clusters=2))
    assert "极端值主导" in said
    assert "簇" not in said


def test_a_tree_that_cuts_across_curved_groups_is_not_praised():
    points, truth = make_moons(400, noise=0.05, random_state=1)
    ward, single = (
        hierarchical(points, n_clusters=2, linkage_method=m) for m in ("ward", "single")
    )
    assert adjusted_rand_score(truth, ward.labels) < 0.7
    assert trust(ward).startswith("The table has real groups, but these clusters cut across them")
    assert not list(choice.advice(ward))
    assert adjusted_rand_score(truth, single.labels) == 1
    assert trust(single).startswith("These are real, reproducible groups.")


def test_rings_that_single_linkage_finds_are_not_advised_against():
    points, _truth = make_circles(400, noise=0.04, factor=0.4, random_state=1)
    fit = hierarchical(points, n_clusters=2, linkage_method="single")
    assert fit.suggested_k != 2
    assert next(choice.advice(fit)).startswith("OPTICS finds the same groups")


@pytest.mark.parametrize("k", [2, 3, 5])
def test_coarser_and_finer_cuts_of_round_groups_do_not_cut_across_them(k):
    points, _truth = make_blobs(300, centers=[(0, 0), (9, 0), (0, 9)], random_state=0)
    assert not hierarchical(points, n_clusters=k).cuts_across_groups


def test_rare_flags_among_measurements_do_not_call_for_many_clusters(shared_data):
    fit = hierarchical(shared_data / "real" / "marketing_campaign.csv", n_clusters="auto")
    assert fit.count <= 5 and fit.sizes.min() >= 0.02 * len(fit.labels)


def related(seed, rows=200, columns=4):
    random = np.random.default_rng(seed)
    return random, random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))


def censored(seed):
    amounts = pd.DataFrame(np.exp(related(seed)[1] / 1.4).round(2)).add_prefix("m")
    return amounts.astype(object).mask(amounts < 0.4, "<0.4"), {"transform": "log10"}


def heaped(seed):
    random, points = related(seed, columns=3)
    whole = (points * 8 + (40, 70, 170)).round()
    return np.where(random.random((200, 1)) < 0.5, (whole / 5).round() * 5, whole), {}


def beside_idle_columns(seed):
    random, points = related(seed)
    idle = {"flag": random.integers(2, size=200), "peaks": points[:, 0] + 9 * (np.arange(200) % 2)}
    return pd.DataFrame(points).add_prefix("x").assign(**idle), {"weights": "flag=0,peaks=0"}


def in_words(seed):
    letters = np.array(list("bca"))[np.digitize(related(seed, columns=5)[1], (-0.6, 0.6))]
    return pd.DataFrame(letters).add_prefix("w"), {"metric": "gower"}


def by_correlation(seed):
    walks = np.random.default_rng(seed).normal(size=(120, 12)).cumsum(axis=1)
    return walks, {"metric": "correlation", "linkage_method": "average"}


def counts_by_size(seed):
    """Small counts scatter more on a log scale than large ones."""
    random = np.random.default_rng(seed)
    return random.poisson(np.exp(random.normal(4, 1, (300, 1))), (300, 6)), {"transform": "log1p"}


@pytest.mark.parametrize(
    "make", [censored, heaped, beside_idle_columns, in_words, by_correlation, counts_by_size]
)
def test_one_population_as_people_record_it(make):
    tables = map(make, range(10))
    assert sum(hierarchical(table, **options).has_groups for table, options in tables) <= 1


@pytest.mark.parametrize(("name", "transform"), [("genes", "log1p"), ("curves", "none")])
def test_groups_by_correlation_are_real(name, transform, shared_data):
    path = shared_data.parent / f"tables/kinds/{name}.csv"
    options = {"metric": "correlation", "linkage_method": "average", "normalize": "none"}
    count = pd.read_csv(path)["Planted"].nunique()
    fit = hierarchical(path, transform=transform, n_clusters=count, ignore="Planted", **options)
    assert fit.verdict.startswith("These are real, reproducible groups.")
    assert "(p ≤ 0.0" in fit.verdict


def test_one_mass_and_a_few_outliers_are_called_that():
    points = np.vstack([blobs([100] * 3)[0], [[40, 40]] * 3])
    fit = hierarchical(points, n_clusters=2, linkage_method="single")
    assert (sorted(fit.sizes), fit.has_groups) == ([3, 300], True)
    assert "These clusters are one mass and a few outliers" in fit.verdict
    assert "real" not in fit.verdict


def test_a_small_table_of_overlapping_groups_is_undecided():
    fit = hierarchical(blobs([25, 25], [[0, 0, 0], [1.5, 1.5, 1.5]])[0], n_clusters=2)
    assert fit.verdict.startswith("The 50 samples are too few to show either way")
    assert not fit.has_groups


def test_a_finer_division_is_named():
    grid = [[x + far, y] for far in (0, 150) for x in (0, 10, 20) for y in (0, 10, 20)]
    fit = hierarchical(blobs([20] * 18, grid)[0], n_clusters=2, normalize="none")
    assert fit.verdict.startswith("These are real, reproducible groups.")
    assert "18 clusters" in fit.verdict
    assert "finer" not in hierarchical(blobs()[0]).verdict


def test_spirals_have_groups_by_density_alone():
    turns = np.linspace(0.3, 2.2, 300)
    arm = turns[:, None] * np.c_[np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)]
    points = np.vstack([arm, -arm]) + np.random.default_rng(0).normal(0, 0.01, (600, 2))
    assert optics(points).has_groups and hierarchical(points).has_groups


@pytest.mark.parametrize("make", [censored, in_words, by_correlation])
def test_the_row_order_plays_no_part(make):
    table, options = make(3)
    table = pd.DataFrame(table).add_prefix("c")
    orders = table, table.iloc[shuffled(table, 1)].reset_index(drop=True)
    one, other = (hierarchical(each, **options).homogeneity.curves for each in orders)
    np.testing.assert_allclose(one[0], other[0], atol=0.05)
    assert len({hierarchical(each, **options).homogeneity.p for each in orders}) == 1


def test_the_statistic_is_wards_sum_of_squares():
    """Of 0, 1, 10 and 12, twice over: 225.5 in all, and 1 + 4 within two groups."""
    points = np.array([[0.0], [1], [10], [12]] * 2)
    curve = hierarchical(points, normalize="none", n_clusters=2).homogeneity.curves[0]
    assert np.exp(curve) == pytest.approx([5 / 225.5])
