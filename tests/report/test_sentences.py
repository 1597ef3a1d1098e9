"""What the Report says, against tables worked by hand."""

import runpy

import docx
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from pyfuncs import hierarchical, optics
from pyfuncs.report.assembly import build_report
from pyfuncs.report.text import numbers
from pyfuncs.report.text.characters import suggested_names
from tests.report.helpers import SHOPS, fit_of, report_of, rows_of, sheet_of, text_of

pytestmark = pytest.mark.usefixtures("few_figures")

# 40 near 0 and 20 near 100. Of the first, 4 responded; of the second, 10.
CUSTOMERS = pd.DataFrame(
    {
        "Spend": [-1.5, 1.5] * 20 + [98.5, 101.5] * 10,
        "Response": [1] * 4 + [0] * 36 + [1] * 10 + [0] * 10,
        "Pet": ["cat", "dog"] * 30,
        "Town": ["Ash"] * 36 + ["Elm"] * 22 + ["Oak"] * 2,
    }
)


def line(report, name):
    return next(row[1:] for row in rows_of(report, "Report") if row and row[0] == name)


def test_high_and_low_are_the_right_way_round():
    report = report_of(SHOPS)
    assert (
        "Cluster 1 (n = 3, 50.0%) is high in Rent (mean 50, others 20), and low in Sales (mean 2, "
        "others 12). Members: A, B, C."
    ) in text_of(report)
    assert line(report, "Main traits")[:2] == ["▲ Rent\n▼ Sales", "▼ Rent\n▲ Sales"]
    alone = text_of(report_of(SHOPS[["Shop", "Sales"]]))
    assert "Cluster 1 (n = 3, 50.0%) is low in Sales (mean 2, others 12)." in alone
    assert "Cluster 2 (n = 3, 50.0%) is high in Sales (mean 12, others 2)." in alone


def test_chinese_reads_as_a_thesis():
    table = SHOPS.set_axis(["地区", "销售", "租金"], axis=1)
    text = text_of(report_of(table, language="zh", normalize="none", linkage_method="single"))
    assert "将6个地区分为2类，各类分别包含3、3个地区。" in text
    assert (
        "第1类（n=3，占50.0%）的租金（均值50，其余样本20）较高，而销售（均值2，其余样本12）较低。"
        in text
    )
    assert "系统聚类" in text and "研究方法" in text
    assert "簇" not in text and "特征" not in text


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", ["sample standard", "population standard"]), ("zh", ["样本标准差", "总体标准差"])],
)
@pytest.mark.parametrize(("sd", "ddof"), [("sample", 1), ("population", 0)])
def test_the_methods_name_the_sd_that_was_used(language, words, sd, ddof):
    report = report_of(SHOPS, sd=sd, language=language)
    assert rows_of(report, "ProcessedData")[1][1] == pytest.approx(-6 / (154 / (6 - ddof)) ** 0.5)
    methods = report.paper[2].text
    assert [word in methods for word in words] == [sd == "sample", sd == "population"]


def test_stable_and_unstable_clusters_are_called_so():
    apart = report_of(CUSTOMERS[["Spend"]], stability="yes")
    assert line(apart, "Stability (Jaccard)")[:2] == [1, 1]
    assert line(apart, "Stability")[:2] == ["Stable", "Stable"]
    assert "not come back" not in text_of(apart)
    cloud = report_of(np.random.default_rng(0).normal(size=(80, 12)), n_clusters=5, stability="yes")
    assert max(line(cloud, "Stability (Jaccard)")[:5]) < 0.75
    assert "Stable" not in line(cloud, "Stability")


def test_a_large_cluster_is_compared_with_the_other_rows():
    """It lies 0.35 SD from the overall mean, and three SDs from the rest."""
    level = np.r_[np.zeros(18), 10, 10][:, None] + np.random.default_rng(0).normal(size=(20, 5)) / 9
    report = report_of(level)
    assert (
        "Cluster 1 (n = 18, 90.0%) has lower medians than the rest in all 5 variables"
        in text_of(report)
    )
    assert (
        "Cluster 2 (n = 2, 10.0%) has higher medians than the rest in all 5 variables"
        in text_of(report)
    )
    assert suggested_names(fit_of(level)) == ["Low on all", "High on all"]


def test_the_provinces_are_lower_on_all_eight(shared_data):
    report = report_of(shared_data / "real/mvstats5.xlsx", sheet="d3.1")
    assert "(n = 26, 83.9%) has lower means than the rest in all 8 variables" in text_of(report)


def test_the_slide_states_outcomes_and_shades_against_the_total():
    report = report_of(CUSTOMERS, describe="Response", cluster_names="Savers,Spenders")
    rows = rows_of(report, "Report")
    assert "Response is 50% in “Spenders”, against 10% in “Savers”." in rows[1][0]
    assert "Town is Ash for 90% of “Savers”, against 0% of “Spenders”." in rows[1][0]
    assert "Pet" not in rows[1][0]
    assert [None, "Savers", "Spenders", "Total"] in rows[:6]
    assert line(report, "Size") == [40, 20, 60]
    assert line(report, "Response *") == pytest.approx([0.1, 0.5, 14 / 60])
    row = [each[:1] for each in rows].index(["Response *"])
    looks = [
        style
        for area, style in sheet_of(report, "Report").styles
        if area.row <= row < area.row + area.height and area.column
    ]
    assert [style.number_format for style in looks] == ['0%" ▼"', '0%" ▲"', "0%"]
    below, above = (bytes.fromhex(style.fill[1:]) for style in looks[:2])
    assert below[2] > below[0] and above[0] > above[2] and looks[2].fill is None


def test_a_skewed_column_shows_medians_and_a_year_has_no_comma():
    spend = np.r_[np.arange(1, 41), np.arange(101, 120), 9000]
    table = CUSTOMERS[["Spend"]].assign(Claims=spend, Born=[1978] * 40 + [1990] * 20)
    report = report_of(table, features="Spend,Born", describe="Claims")
    assert line(report, "Claims (median) *") == [20.5, 110.5, 30.5]
    assert "Born (mean 1978, others 1990)" in text_of(report)


@pytest.mark.parametrize(
    ("number", "number_format", "text"),
    [
        (0.00004, numbers.P_VALUE, "<0.001"),
        (0.0312, numbers.P_VALUE, "0.031"),
        (0.125, "0%", "13%"),
        (-0.001, "0.00", "0.00"),
        (52247.25, "#,##0", "52,247"),
        (1978.2, "", "1978"),
        (np.nan, "0.0", "–"),
    ],
)
def test_digits(number, number_format, text):
    assert numbers.formatted(number, number_format) == text


def test_names_reach_every_sheet_and_sentence():
    report = report_of(SHOPS, cluster_names="Small,Large", solutions="3")
    assert [row[-1] for row in rows_of(report, "Labels")] == [
        "Name",
        *["Small"] * 3,
        *["Large"] * 3,
    ]
    for name in "Centers", "Centers_Original", "ClusterSummary":
        assert [(row[0], row[-1]) for row in rows_of(report, name)[1:]] == [
            (1, "Small"),
            (2, "Large"),
        ]
    assert rows_of(report, "Profile")[0][2:4] == ["Small mean", "Small SD"]
    assert "Cluster 1" not in text_of(report) + text_of(report, "Profile")


def test_suggested_names_say_the_traits_and_can_be_given_back():
    fit = hierarchical(
        SHOPS.rename(columns={"Rent": "Rent, net"}), n_clusters=2, numbering="first_row"
    )
    assert suggested_names(fit) == ["High Rent net & low Sales", "Low Rent net & high Sales"]
    names = suggested_names(hierarchical(SHOPS, n_clusters=6))
    again = hierarchical(SHOPS, n_clusters=6, cluster_names=",".join(names))
    assert [again.title(group) for group in range(6)] == names and len(set(names)) == 6


def test_known_groups_give_a_cross_table_and_the_adjusted_rand_index():
    report = report_of(SHOPS.assign(Kind=list("xxyyyy")), known_groups="Kind")
    assert [line(report, name) for name in ("x", "y", "All")] == [[2, 0, 2], [1, 3, 4], [3, 3, 6]]
    index = (4 - 6 * 7 / 15) / ((6 + 7) / 2 - 6 * 7 / 15)
    assert ["Adjusted Rand index", pytest.approx(index)] in rows_of(report, "Metrics")
    assert "between the clusters and Kind is 0.32" in text_of(report)


def test_noise_has_its_own_column():
    table = pd.DataFrame({"x": [0.1, 0.2, 0.3, 5.1, 5.2, 5.3, 50], "Kind": list("aaabbba")})
    fit = optics(table, min_samples=2, eps=1, normalize="none", known_groups="Kind")
    report = build_report(fit)
    assert line(report, "Size") == [3, 3, 1, 7] and line(report, "a") == [3, 0, 1, 4]
    index = adjusted_rand_score(table["Kind"], fit.labels)
    assert ["Adjusted Rand index", pytest.approx(index)] in rows_of(report, "Metrics")


def test_a_rare_species_is_a_count_and_a_transformation_is_cited():
    counts = pd.DataFrame({"Fern": [5, 7, 0, 1], "Moss": [0, 2, 9, 6], "Rush": [1, 0, 0, 0]})
    report = report_of(counts, transform="hellinger", normalize="none")
    assert line(report, "Rush") == [0.5, 0, 0.25]
    assert " (Legendre & Gallagher, 2001)." in text_of(report)
    assert "Legendre, P., & Gallagher, E. D. (2001). Ecologically" in text_of(report)


def test_longitudes_compare_across_the_date_line():
    table = pd.DataFrame(
        {"Latitude": [-20.5, -20.6, -20.5, -20.6], "Longitude": [177, 178, -177, -176]}
    )
    report = report_of(table, metric="haversine")
    # Half a degree of longitude at 20.55°S is 52.06 km, and 0.05° of latitude is 5.56 km.
    assert line(report, "Radius (km)")[:2] == pytest.approx([52.4, 52.4], abs=0.1)
    headings, _latitude, longitude, *_rest = rows_of(report, "Profile")
    assert longitude[headings.index("Overall mean")] == 180.5
    assert [row[2] for row in rows_of(report, "Centers_Original")[1:]] == [177.5, -176.5]
    assert "Cluster 2 (n = 2, 50.0%) is centred on 20.5500°S 176.5000°W, with" in text_of(report)
    assert suggested_names(fit_of(table, metric="haversine"))[0] == "Near 20.5500°S 177.5000°E"


def test_a_middle_cluster_is_said_to_lie_between():
    report = report_of([0, 1, 10, 11, 20, 21], n_clusters=3)
    assert "Cluster 2 (n = 2, 33.3%) is the middle tier: its means lie between" in text_of(report)
    # 10.5 against the others' 6.25 is 0.5 SD, only because more of them are low.
    uneven = report_of([0, 1, 0, 1, 0, 1, 10, 11, 23, 24], n_clusters=3)
    assert "Cluster 2 (n = 2, 20.0%) is the middle tier" in text_of(uneven)


def test_a_cloud_is_not_presented_as_groups():
    cloud = report_of(np.random.default_rng(0).normal(size=(180, 4)))
    assert "a convenient division and not natural groups" in text_of(cloud)
    assert rows_of(cloud, "Report")[2] == [cloud.verdict[1]]  # Above the slide.
    apart = make_blobs(60, 4, centers=4, random_state=0)[0]
    assert "would be (p ≤ 0.005)" in text_of(report_of(apart))  # Beyond all 199 draws.


def test_the_paper_gives_the_test_with_its_source():
    text = text_of(build_report(optics(make_blobs(90, 2, cluster_std=0.3, random_state=0)[0])))
    assert "3 dense clusters" in text and "bootstrap (Hennig & Lin, 2015). 199 tables" in text


def test_the_paper_sees_no_differences_in_one_cluster():
    paper = report_of(SHOPS, n_clusters=None, distance_threshold=99).paper
    said = " ".join(getattr(block, "text", "") for block in paper)
    assert "fall into one cluster" in said
    assert "differences" not in said and "compared" not in said


def test_the_paper_warns_of_what_the_verdict_warns_of():
    cloud = report_of(np.random.default_rng(0).normal(size=(80, 12)), stability="yes")
    assert "Clusters 1 and 2 fell short of 0.75" in cloud.paper[6].text
    spend = np.r_[np.arange(1, 59), 9000, 9100]
    assert "Extreme values of X1 drive this split" in report_of(spend).paper[6].text


@pytest.mark.parametrize(("language", "sizes"), [("en", "1,200 and 1,000"), ("zh", "1200、1000")])
def test_sizes_are_written_as_each_language_does(language, sizes):
    spend = np.r_[np.arange(1200), np.arange(1000) + 9000]
    assert sizes in report_of(spend, language=language).verdict[0]


def test_a_difference_that_lies_in_a_tiny_cluster_is_not_credited_to_the_large_ones():
    table = pd.DataFrame(
        {"x": np.r_[0:8, 100:108, 200:204], "Soil": ["peat"] + ["clay"] * 15 + ["peat"] * 4}
    )
    assert report_of(table, n_clusters=3).verdict[0].endswith(" The clusters differ in Soil.")


def test_a_variable_of_weight_0_only_describes():
    report = report_of(CUSTOMERS[["Spend", "Response"]], weights="Response=0")
    assert report.paper[2].text.startswith(
        "The analysis used 60 samples and one variable (Spend). Response served only to describe"
    )
    assert line(report, "Main traits")[:2] == ["▼ Spend", "▲ Spend"]
    assert line(report, "Response *")[:2] == [0.1, 0.5]


def test_a_rebuilt_run_still_says_what_was_chosen_for_it(tmp_path):
    table = np.exp(make_blobs(60, 3, centers=3, random_state=0)[0])
    folder = hierarchical(table, n_clusters="auto", transform="auto").save(tmp_path)
    first = [each.text for each in docx.Document(folder / "report.docx").paragraphs]
    runpy.run_path(folder / "repro_hierarchical.py")
    assert [each.text for each in docx.Document(folder / "report.docx").paragraphs] == first
    assert "skewness was above 1" in first[2] and "The number of clusters" in first[3]
