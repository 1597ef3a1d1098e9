"""The figures of each likeness, against tables worked by hand."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from pyfuncs import auto, hierarchical, optics
from pyfuncs.report.figures.canvas import Label, Lines
from pyfuncs.report.figures.cluster_lines import lines_of
from pyfuncs.report.figures.clustered_map import clustered_map
from pyfuncs.report.figures.colours import colour_of, known_shade, tint_of
from pyfuncs.report.figures.profile_map import profiles
from tests.figures.paper import (
    colour_at,
    dots,
    figures,
    marks,
    middle,
    reading,
    spot,
    texts,
    ticks,
    warmth,
)
from tests.numerics.test_trees import blobs

TWO = {"n_clusters": 2, "numbering": "first_row"}
WHITE = "#F7F6F6"
# Against their geometric means, P is 1/2, 1, 2 and Q is 1/8, 1, 8; R and S halve each month.
SEASONS = pd.DataFrame(
    [["P", 10, 20, 40], ["Q", 100, 800, 6400], ["R", 12, 6, 3], ["S", 4000, 2000, 1000]],
    columns=["Name", "Jan", "Feb", "Mar"],
)
INDEX = pd.DataFrame(
    [
        ["P", 100, 103, 101, 104],
        ["Q", 100, 101, 99, 106],
        ["R", 100, 97, 100, 96],
        ["S", 99, 98, 101, 95],
    ],
    columns=["Name", "2020", "2021", "2022", "2023"],
)
SITES = pd.DataFrame(
    [["P", "wet", 9, 1, 0], ["Q", "dry", 6, 3, 0], ["R", "dry", 0, 2, 8], ["S", "dry", 1, 0, 5]],
    columns=["Site", "Soil", "Rush", "Moss", "Heath"],
)
PLACES = pd.DataFrame({"Latitude": [50, 51, 52.5, 53], "Longitude": [1, 1, 3, 2.5]})


def curves(plot, colour, width):
    """The heights on paper, for each row of panels."""
    lines = marks(plot, Lines)
    return [each.segments[..., 1] for each in lines if (each.colour, each.width) == (colour, width)]


def cell(plot, row, column):
    return colour_at(plot, spot(plot, column)[0], spot(plot, row)[1])


@pytest.mark.parametrize(
    ("method", "table", "options", "names"),
    [
        (hierarchical, INDEX, TWO, "clustered_heat_map dendrogram cluster_lines"),
        (hierarchical, blobs(0, 150, 12), {}, "profile_heat_map dendrogram principal_components"),
        (hierarchical, blobs(0, 150, 40), {}, "clustered_heat_map dendrogram principal_components"),
        (
            hierarchical,
            SEASONS,
            {"metric": "correlation", "linkage_method": "average"},
            "cluster_lines clustered_heat_map dendrogram",
        ),
        (
            optics,
            SEASONS,
            {"scale_rows": "zscore", "min_samples": 2, "eps": 0.5},
            "cluster_lines profile_heat_map reachability_plot",
        ),
        (
            hierarchical,
            SITES,
            {"metric": "braycurtis"},
            "principal_coordinates dendrogram clustered_heat_map",
        ),
        (
            hierarchical,
            SITES,
            {"compare_by": "composition"},
            "principal_components dendrogram clustered_heat_map",
        ),
        (
            hierarchical,
            blobs(0, 150, 12),
            {"compare_by": "pattern"},
            "profile_heat_map cluster_lines dendrogram",
        ),
        (
            hierarchical,
            INDEX.melt("Name", var_name="Year"),
            TWO | {"per": "Name", "across": "Year"},
            "cluster_lines clustered_heat_map dendrogram",
        ),
        (hierarchical, PLACES, {"compare_by": "place"}, "cluster_scatter dendrogram merge_heights"),
    ],
)
def test_each_likeness_leads_with_its_main_figure(method, table, options, names):
    plots = figures(method(table, **options))
    assert [name for name in plots if plots[name].featured] == list(plots)[:3] == names.split()


def test_a_pattern_is_drawn_as_ratios_to_each_rows_own_mean():
    plot = figures(hierarchical(SEASONS, compare_by="pattern", **TWO))["cluster_lines"]
    labels = ticks(plot, 1)
    axis = np.polyfit([middle(t)[1] for t in labels], np.log([float(t.text) for t in labels]), 1)
    (members,), (mean,) = curves(plot, tint_of(colour_of(0)), 0.4), curves(plot, colour_of(0), 2)
    expected = np.array([[1 / 2, 1, 2], [1 / 8, 1, 8], [1 / 4, 1, 4]])
    assert np.exp(np.polyval(axis, np.vstack([members, mean]))) == pytest.approx(expected)
    assert {"Ratio to its own mean", "Cluster 2 (n = 2)", "Jan", "Mar"} <= set(texts(plot))


def test_a_series_compared_by_values_keeps_its_units():
    plot = figures(hierarchical(INDEX, **TWO))["cluster_lines"]
    for group, mean in enumerate([[100, 102, 100, 105], [99.5, 97.5, 100.5, 95.5]]):
        assert reading(plot, 1, curves(plot, colour_of(group), 2)[0][0]) == pytest.approx(mean)


def test_a_panel_has_a_row_for_each_indicator_whether_long_or_wide():
    rows = [
        (region, 2020 + t, level + t * t, 50.5 - level * t)
        for region, level in zip("PQRS", (1, 3, 10, 12), strict=True)
        for t in range(3)
    ]
    long = pd.DataFrame(rows, columns=["Region", "Year", "Output", "Rate"])
    wide = long.pivot(index="Region", columns="Year")
    wide.columns = [f"{name} {year}" for name, year in wide.columns]
    for fit in (
        hierarchical(long, per="Region", across="Year", **TWO),
        hierarchical(wide.reset_index(), features=list(wide.columns), **TWO),
    ):
        output, rate = lines_of(fit).rows
        assert (output.title, rate.title, rate.steps) == (
            "Output",
            "Rate",
            ["2020", "2021", "2022"],
        )
        assert output.means.tolist() == [[2, 3, 6], [11, 12, 15]]
        assert rate.means.tolist() == [[50.5, 48.5, 46.5], [50.5, 39.5, 28.5]]
        upper, lower = curves(figures(fit)["cluster_lines"], colour_of(0), 2)
        assert upper.max() < lower.min()
        assert clustered_map(fit).headings == list(wide.columns)


@pytest.mark.parametrize(
    ("options", "order"),
    [({}, "0123"), ({"column_order": "table"}, "0123"), ({"column_order": "tree"}, "0132")],
)
def test_years_keep_their_order_unless_a_tree_is_asked_for(options, order):
    plot = figures(hierarchical(INDEX, **TWO).recut(**options))["clustered_heat_map"]
    assert "".join(sorted("0123", key=lambda year: spot(plot, f"202{year}"))) == order


def test_other_columns_keep_their_order_on_request():
    table = INDEX.set_axis(["Name", *"abcd"], axis=1)
    assert clustered_map(hierarchical(table, **TWO)).headings == list("abdc")
    assert clustered_map(hierarchical(table, column_order="table")).headings == list("abcd")


def test_an_unscaled_index_is_white_at_its_median():
    plot = figures(hierarchical(INDEX, normalize="none", **TWO))["clustered_heat_map"]
    assert cell(plot, "P", "2020") == WHITE
    assert warmth(cell(plot, "P", "2023")) > 50 > -50 > warmth(cell(plot, "R", "2023"))


def test_fold_changes_are_shown_as_they_are_and_white_at_zero():
    table = pd.DataFrame(
        {"Name": list("PQRS"), "a": [4, 4, 3.5, 4], "b": [0.3, -0.3, 0, 0], "c": [2, 2, -2, -2]}
    )
    fit = hierarchical(table, normalize="none", **TWO)
    plot, scale = figures(fit)["clustered_heat_map"], clustered_map(fit).scale
    assert (scale.low, scale.high, cell(plot, "R", "b")) == (-4, 4, WHITE)
    assert cell(plot, "P", "a") == scale.shades(grey=False)[-2]
    assert 0 < warmth(cell(plot, "P", "b")) < 40
    assert profiles(fit).values.tolist() == [[4, 3.75], [0, 0], [2, -2]]


def test_one_outlier_does_not_set_the_colours():
    values = np.random.default_rng(0).uniform(-1, 1, (40, 5))
    values[0, 0] = 1000
    assert 0.9 < clustered_map(hierarchical(values, normalize="none")).scale.high <= 1


def test_under_correlation_the_heat_map_has_each_rows_z_scores():
    shown = clustered_map(
        hierarchical(SEASONS, metric="correlation", linkage_method="average", **TWO)
    )
    rows = SEASONS.set_index("Name").loc[[leaf.label for leaf in shown.rows.leaves]]
    expected = rows.sub(rows.mean(axis=1), axis=0).div(rows.std(axis=1, ddof=0), axis=0)
    assert shown.values == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize("columns", [400, 2400])
def test_every_column_of_a_wide_table_is_painted_in_its_place(columns):
    # The first ten rows are high in the odd columns, and the others in the even ones.
    signs = np.outer(np.repeat([1, -1], 10), np.resize([-1, 1], columns))
    values = signs + np.random.default_rng(0).normal(0, 0.1, signs.shape)
    fit = hierarchical(pd.DataFrame(values).add_prefix("probe "), normalize="none", **TWO)
    plot, headings = figures(fit)["clustered_heat_map"], clustered_map(fit).headings
    assert len(set(headings)) == columns and lines_of(fit) is None
    image = Image.open(io.BytesIO(plot.png)).convert("RGB")
    names = [label for label in marks(plot, Label) if label.turned]
    for row in 0, 19:
        y = next(e for e in marks(plot, Label) if (e.text, e.align) == (fit.names[row], "left")).y
        for name in names[2], names[-2]:
            red, _green, blue = image.getpixel((middle(name)[0] * 300 / 72, (y - 2) * 300 / 72))
            assert np.sign(red - blue) == signs[row, int(name.text.split()[1])]
    assert len(plot.files()["clustered_heat_map.svg"]) < 500_000


def test_words_alone_lead_with_their_shares():
    table = pd.DataFrame(
        {
            "Home": ["flat"] * 20 + ["house"] * 28,
            "Goes": ["bus"] * 15 + ["bike"] * 5 + ["car"] * 28,
            "Pet": ["cat"] * 20 + ["dog"] * 21 + ["cat"] * 7,
        }
    )
    fit = auto(table, **TWO)
    name, plot = next(iter(figures(fit).items()))
    shown = profiles(fit)
    rows = dict(zip(shown.names, shown.texts, strict=True))
    assert name == "profile_heat_map" and "Home: house" not in rows
    assert (rows["Goes: bus"], rows["Pet: dog"]) == (["75%", "0%"], ["0%", "75%"])
    assert (
        warmth(cell(plot, "Goes: bus", "Cluster 1"))
        > 0
        > warmth(cell(plot, "Goes: bus", "Cluster 2"))
    )


def test_an_ordination_ties_sites_to_their_cluster_and_marks_their_known_groups():
    fit = hierarchical(SITES, metric="braycurtis", known_groups="Soil", **TWO)
    plot = figures(fit)["principal_coordinates"]
    legs = next(each for each in marks(plot, Lines) if each.colour == tint_of(colour_of(0)))
    assert legs.segments[0, 0] == pytest.approx(dots(plot, known_shade(1, grey=False))[0])
    assert [colour_at(plot, *hub) for hub in legs.segments[:, 1]] == [colour_of(0)] * 2


def test_a_maps_scale_bar_is_true():
    plot = figures(hierarchical(PLACES, compare_by="place", **TWO))["cluster_scatter"]
    south, north = dots(plot, colour_of(0))  # One degree apart, which is 111.2 km.
    ((start, end),) = next(each.segments for each in marks(plot, Lines) if each.width == 1.5)
    (label,) = (text for text in texts(plot) if text.endswith(" km"))
    length = (end[0] - start[0]) / (south[1] - north[1]) * 111.2
    assert length == pytest.approx(float(label.split()[0]), rel=1e-3)
