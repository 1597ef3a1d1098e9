"""Sales lines, panels and long tables."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import adjusted_rand_score

import pyfuncs
from pyfuncs.basics.errors import UserError
from pyfuncs.formulas.fitting import cluster_labels
from pyfuncs.formulas.labelled import cluster_assign
from pyfuncs.report.assembly import build_report
from pyfuncs.report.document import Tabular
from pyfuncs.report.figures.cluster_lines import lines_of
from pyfuncs.report.figures.profile_map import profiles
from pyfuncs.tables.cells.grid import Grid
from pyfuncs.tables.lists.structure import structure_of
from pyfuncs.tables.new_rows import RowReader
from pyfuncs.tables.sources.files import read_grid
from tests.excel.standin import excel
from tests.excel.user import user
from tests.report.helpers import rows_of, said_in_word, text_of
from tests.runs.shops import column, rerun_script, run, saved_rows
from tests.tables.helpers import table

__all__ = ["excel", "user"]
pytestmark = pytest.mark.usefixtures("few_figures")


def sales(seed=0, customers=40):
    """Every third customer comes often and spends much. A few lines are returns."""
    random, lines, order = np.random.default_rng(seed), [], 5000
    for customer in range(customers):
        is_keen = customer % 3 == 0
        for _order in range(random.integers(8, 12) if is_keen else random.integers(1, 4)):
            order += 1
            day = pd.Timestamp("2026-01-01") + pd.Timedelta(
                days=random.integers(300 if is_keen else 100)
            )
            for _line in range(random.integers(1, 4)):
                quantity = int(random.geometric(0.6)) * (-1 if random.random() < 0.03 else 1)
                amount = round(quantity * random.lognormal(2 + is_keen, 0.4), 2)
                product = random.choice(["Tea", "Cups", "Beans"])
                lines.append(
                    [order, f"{day:%Y-%m-%d}", f"C{customer:03}", product, quantity, amount]
                )
    return pd.DataFrame(lines, columns=["Order", "Date", "Customer", "Product", "Qty", "Amount"])


def panel(seed=0):
    random, years = np.random.default_rng(seed), np.arange(2015, 2021)
    lines = [
        [f"R{'abcdefghijkl'[region]}", year, level + random.normal(), 3 * level + random.normal()]
        for region in range(12)
        for year in years
        for level in [50 + (region % 2) * 4 * (year - 2013)]
    ]
    return pd.DataFrame(lines, columns=["Region", "Year", "GDP", "Urban"]).round(2)


def names(count):
    return [f"u{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(count)]


def long_table(values, headings, kinds=None):
    """A line for each value that is not NaN."""
    kinds = kinds or [f"k{name}" for name in names(values.shape[1])]
    wide = pd.DataFrame(values, columns=kinds).assign(unit=names(len(values)))
    return wide.melt("unit").dropna().set_axis(headings, axis=1).reset_index(drop=True)


def priced():
    """Sales with a price for each product and with one to four of it, evenly."""
    lines = sales()
    quantity, price = (
        lines.index % 4 + 1,
        lines["Product"].map({"Tea": 4.5, "Cups": 7, "Beans": 30}),
    )
    return lines.iloc[:, :4].assign(Qty=quantity, Price=price, Amount=quantity * price)


def samplings(spread=1):
    random = np.random.default_rng(0)
    station = np.repeat(np.arange(24), random.integers(3, 12, 24))
    days = pd.to_datetime(random.integers(0, 365, len(station)), unit="D", origin="2024-01-01")
    return pd.DataFrame(
        {
            "Station": [f"St{n:02}" for n in station],
            "Date": days.strftime("%Y-%m-%d"),
            "pH": random.normal(6 + spread * (station % 3), 0.2).round(1),
            "Total P": random.lognormal(1, 0.7, len(station)).round(2),
            "Temp": random.normal(10 + 5 * spread * (station % 3), 1).round(1),
        }
    )


def foreign(lines):
    return lines.set_axis([f"Kol{letter}" for letter in "abcdefg"][: lines.shape[1]], axis=1)


def built(fit):
    return {each.name: each.values for each in fit.table.columns[1:]}


def saved(frame, folder):
    frame.to_csv(folder / "list.csv", index=False)
    return folder / "list.csv"


def by_r(code, path, needs):
    needs(shutil.which("Rscript"), "R")
    script = (
        f'd <- read.csv(commandArgs(TRUE)[1], encoding="UTF-8"); {code}; write.csv(r, row.names=F)'
    )
    done = subprocess.run(
        ["Rscript", "-e", script, path], capture_output=True, text=True, check=True
    )
    lines = [line.split(",")[1:] for line in done.stdout.splitlines()[1:]]
    return np.array([[np.nan if cell == "NA" else float(cell) for cell in line] for line in lines])


AGGREGATE = """names(d)[1:6] <- c("o", "t", "c", "p", "q", "a"); d$t <- as.numeric(as.Date(d$t))
f <- function(x, how) aggregate(x, list(factor(d$c, unique(d$c))), how)$x
r <- data.frame(unique(d$c), max(d$t) - f(d$t, max), f(d$o, function(o) length(unique(o))),
f(d$q, sum), f(d$a, sum))"""
RESHAPE = """names(d)[1:4] <- c("u", "t", "x", "y"); d <- d[1:4]
r <- reshape(d, idvar="u", timevar="t", direction="wide"); r <- r[c("u", sort(names(r)[-1]))]"""


@pytest.mark.parametrize("source", [0, 1, "transactions.csv"])
def test_sales_are_summed_up_as_by_r(source, tmp_path, needs, request):
    path = (
        saved(sales(source), tmp_path)
        if source in (0, 1)
        else (request.getfixturevalue("shared_data").parent / "tables/kinds" / source)
    )
    assert_allclose(pyfuncs.auto(path).data.samples.values, by_r(AGGREGATE, path, needs))


@pytest.mark.parametrize("source", [0, "panel.csv"])
def test_a_panel_is_spread_as_by_r(source, tmp_path, needs, request):
    path = (
        saved(panel().drop([8, 40]), tmp_path)
        if source == 0
        else (request.getfixturevalue("shared_data").parent / "tables/kinds" / source)
    )
    assert_allclose(pyfuncs.auto(path).data.samples.values, by_r(RESHAPE, path, needs))


def test_the_shared_lists(shared_data):
    folder = shared_data.parent / "tables/kinds"
    fit = pyfuncs.auto(folder / "transactions.csv")
    assert len(fit.labels) == 700
    assert_allclose(fit.data.samples.values[fit.names.index("C0001")], [255, 3, 5, 350.27])
    regions, truth = (
        pyfuncs.auto(folder / "panel.csv"),
        pd.read_csv(folder / "panel.csv")["Planted"],
    )
    assert regions.data.samples.values.shape == (30, 20)
    assert adjusted_rand_score(truth, regions.label_of_each_row()) == 1


def test_no_table_with_one_row_for_each_thing_is_regrouped(shared_data):
    folders = "labelled", "kinds", "fields", "real", "wild"
    regrouped = []
    for path in (path for name in folders for path in (shared_data / name).rglob("*.*")):
        if path.suffix not in (".md", ".json"):
            try:
                found = table(read_grid(path))
            except UserError:
                continue
            if found.lines or ((structure := structure_of(found)) and structure.is_plain):
                regrouped.append(path.name)
    assert regrouped == []


def test_one_click_says_what_it_built_and_how_to_undo_it():
    lines = sales()
    fit = pyfuncs.auto(lines)
    report = build_report(fit)
    assert fit.features == ["Date [days since last]", "Order [count]", "Qty [sum]", "Amount [sum]"]
    assert f"{len(lines)} lines were built into one row for each Customer" in text_of(report)
    assert "The 40 customers" in text_of(report) and "set per to none" in text_of(report)
    assert rows_of(report, "Regrouped")[0][5] == "Product: Beans [share of lines]"
    label_of = dict(zip(fit.names, fit.labels.tolist(), strict=True))
    assert fit.label_of_each_row() == [label_of[name] for name in lines["Customer"]]
    assert len(pyfuncs.auto(lines, per="none").labels) == len(lines)


def test_word_gives_a_mix_of_lines_in_percent():
    lines = sales()
    shares = (lines["Product"] == "Beans").groupby(lines["Customer"]).mean()
    paper = build_report(pyfuncs.auto(lines)).paper
    tables = [block for block in paper if isinstance(block, Tabular)]
    rows = [row for each in tables for row in zip(*(f.texts() for f in each.fields), strict=True)]
    beans = next(row for row in rows if row[0].startswith("Product: Beans"))
    assert f"{100 * shares.mean():.0f} ±\xa0{shares.std():.0%}" in beans


def test_a_built_column_has_one_name_in_sentences_and_figures():
    report = build_report(pyfuncs.auto(sales(customers=120)))
    said = said_in_word(report)
    assert "(Days since last seen, Number of orders, Total Qty, Total Amount)" in said
    assert "[sum]" not in text_of(report) and "[count]" not in text_of(report)


def test_a_lists_pattern_is_drawn_with_the_same_names():
    fit = pyfuncs.hierarchical(sales(), per="Customer", compare_by="pattern")
    spoken = ["Days since last seen", "Number of orders", "Total Qty", "Total Amount"]
    assert profiles(fit).names == lines_of(fit).rows[0].steps == spoken


def test_a_panel_is_told_by_its_indicators():
    said = text_of(build_report(pyfuncs.auto(panel())))
    assert "using GDP 2015–2020 and Urban 2015–2020." in said
    assert "12 variables (GDP 2015–2020, Urban 2015–2020)" in said


def test_known_groups_that_change_from_line_to_line_are_refused():
    with pytest.raises(UserError, match='each Customer, and "Product" changes from line to line'):
        pyfuncs.auto(sales(), known_groups="Product")


@pytest.mark.parametrize(
    "make", [sales, panel, priced, lambda: priced().drop(columns="Amount"), samplings]
)
def test_the_headings_language_plays_no_part(make):
    lines = make()
    assert_allclose(
        pyfuncs.auto(foreign(lines)).data.samples.values, pyfuncs.auto(lines).data.samples.values
    )


@pytest.mark.parametrize(
    "form", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y年%m月%d日", "%Y%m%d", "%Y-%m-%d 14:05"]
)
def test_dates_however_they_are_typed(form, tmp_path):
    lines = sales()
    typed = lines.assign(Date=pd.to_datetime(lines["Date"]).dt.strftime(form))
    assert_allclose(
        pyfuncs.auto(saved(typed, tmp_path)).data.samples.values,
        pyfuncs.auto(lines).data.samples.values,
    )


def test_a_named_method_keeps_the_rows_and_calls_them_what_they_are():
    said = text_of(build_report(pyfuncs.hierarchical(panel())))
    assert "The 72 region-years" in said and "set per to Region and across to Year" in said
    assert f"The {len(sales())} lines" in text_of(build_report(pyfuncs.hierarchical(sales())))


def test_the_mix_shapes_the_clusters_if_asked():
    fit = pyfuncs.auto(sales(), per="Customer", features="Amount,Product")
    assert next(name for name in fit.features if "share" in name) == (
        "Product: Beans [share of lines]"
    )
    assert "Qty [sum]" not in fit.features


def test_quantities_and_prices_give_an_amount():
    lines = sales().assign(Amount=lambda d: (d["Amount"] / d["Qty"]).round(2))
    fit = pyfuncs.auto(lines.rename(columns={"Amount": "UnitPrice"}))
    spent = (lines["Qty"] * lines["Amount"]).groupby(lines["Customer"]).sum()
    assert_allclose(built(fit)[fit.features[-1]], spent)


@pytest.mark.parametrize("method", [pyfuncs.auto, pyfuncs.hierarchical, pyfuncs.optics])
def test_a_long_table_gives_the_wide_tables_result(method):
    wide = panel().query("Year < 2019").pivot(index="Region", columns="Year", values="GDP")
    wide = wide.set_axis(["Rain", "Heat", "Wind", "Sun"], axis=1).assign(Flat=1.0).reset_index()
    long = wide.melt("Region", var_name="Indicator", value_name="Value")
    one, other = method(long), method(wide)
    assert (one.features, one.labels.tolist()) == (sorted(other.features), other.labels.tolist())
    assert getattr(pyfuncs, one.method)(long, **one.settings).settings == one.settings


def test_indicators_named_like_letters_can_be_named():
    long = panel().assign(Year=list("ABCDEF") * 12).drop(columns="Urban")
    assert pyfuncs.hierarchical(long, per="Region", across="Year", features="A,B").features == [
        "A",
        "B",
    ]


def test_an_absent_species_is_zero_and_an_absent_period_is_blank():
    counts = np.random.default_rng(0).poisson(0.8, (15, 12)) * np.arange(1, 13)
    sites, species = np.nonzero(counts)
    long = pd.DataFrame({"Plot": [f"P{n}x" for n in sites], "Art": [f"sp {n}" for n in species]})
    fit = pyfuncs.hierarchical(long.assign(Anzahl=counts[sites, species]), compare_by="composition")
    assert_allclose([built(fit)[f"sp {n}"] for n in range(12)], counts.T)
    assert np.isnan(built(pyfuncs.auto(panel().drop(8)))["GDP 2017"][1])


@pytest.mark.parametrize(
    ("headings", "absent"),
    [
        (["Site", "Indicator", "Value"], 0.25),
        (["Site", "Indicator", "Amount"], 0.25),
        (["Site", "Kind", "Amount"], 0.05),
        (["Student", "Subject", "成绩"], 0.45),
    ],
)
def test_an_absent_measurement_is_blank(headings, absent):
    random = np.random.default_rng(0)
    values = np.where(random.random((30, 12)) < absent, np.nan, random.integers(40, 99, (30, 12)))
    fit = pyfuncs.hierarchical(long_table(values, headings), missing="impute")
    order = [names(30).index(name) for name in fit.table.names]
    assert_allclose(np.transpose(list(built(fit).values())), values[order])


def test_what_was_not_bought_is_zero_and_a_notice_says_so():
    lines = priced().assign(Price=lambda d: d["Price"] + d.index % 2 / 100)
    spent = lines.pivot_table("Amount", "Customer", "Product", "sum")
    given = {"per": "Customer", "across": "Product", "features": "Amount"}
    fit = pyfuncs.auto(lines, **given)
    assert_allclose(fit.data.samples.values, spent.fillna(0))
    assert f"not bought: {spent.isna().sum().sum()}." in str(fit.notices)
    unknown = pyfuncs.hierarchical(lines, **given, missing="median")
    assert_allclose(built(unknown)["Tea"], spent["Tea"])
    assert not any(
        "Price" in name for name in pyfuncs.auto(lines, **given | {"features": None}).features
    )


@pytest.mark.parametrize("given", [{}, {"per": "Station", "features": "pH,Total P,Temp"}])
def test_repeated_measurements_are_averaged(given):
    lines = samplings()
    fit = pyfuncs.auto(lines, **given)
    assert_allclose(fit.data.samples.values, lines.groupby("Station").mean(numeric_only=True))
    assert "taken for measurements" in str(fit.notices)


def test_measurements_that_do_not_go_with_their_unit_keep_their_lines():
    fit = pyfuncs.auto(samplings(spread=0))
    assert len(fit.labels) == len(samplings()) and fit.data.structure.unit.name == "Station"


def test_a_sum_that_was_guessed_can_be_undone_as_its_notice_says():
    lines = foreign(sales()[["Customer", "Date", "Amount"]])
    fit = pyfuncs.auto(lines)
    assert "Kolc [sum]" in fit.features and 'add the word "mean"' in str(fit.notices)
    renamed = lines.rename(columns={"Kolc": "Kolc mean"})
    assert pyfuncs.auto(renamed, per="Kola").features == ["Kolc mean [mean]"]


@pytest.mark.parametrize(
    ("dropped", "renamed", "last"),
    [
        (["Amount"], {"Qty": "order_qty"}, "order_qty × Price [sum]"),
        (["Amount"], {"Qty": "OrderQty"}, "OrderQty × Price [sum]"),
        (["Price"], {"Amount": "Extended Price"}, "Extended Price [sum]"),
        (["Price"], {"Amount": "总价格"}, "总价格 [sum]"),
        (["Qty", "Price"], {"Amount": "Price"}, "Price [sum]"),
    ],
)
def test_what_was_spent_under_other_headings(dropped, renamed, last):
    lines = priced().drop(columns=dropped).rename(columns=renamed)
    fit = pyfuncs.auto(lines)
    assert fit.features[-1] == last and "may be codes" not in str(fit.notices)
    assert_allclose(built(fit)[last], priced().groupby("Customer")["Amount"].sum())
    assert fit.assign(lines) == fit.label_of_each_row()


@pytest.mark.parametrize(
    "periods",
    [
        ["Jan", "Feb", "Mar", "Apr"],
        ["8月", "9月", "10月", "11月"],
        ["Q3 2020", "Q4 2020", "Q1 2021", "Q2 2021"],
        ["FY2021", "FY2022", "FY2023", "FY2024"],
    ],
)
def test_periods_follow_time(periods):
    values = np.random.default_rng(0).normal(size=(8, 4))
    lines = long_table(values, ["Who", "When", "Value"], periods).sample(frac=1, random_state=0)
    assert pyfuncs.hierarchical(lines.reset_index(drop=True)).features == periods


@pytest.mark.parametrize("other", ["Parameter", "指标", "variable", "Stoff"])
def test_a_long_table_may_have_more_indicators_than_units(other):
    lines = long_table(np.random.default_rng(0).normal(size=(6, 9)), ["Lake", other, "Value"])
    fit, is_told = pyfuncs.hierarchical(lines), other != "Stoff"
    assert fit.settings["per"] == "Lake" and ("For the reverse" in str(fit.notices)) != is_told
    if is_told:
        assert pyfuncs.hierarchical(lines[[other, "Lake", "Value"]]).settings["per"] == "Lake"


def test_the_order_of_a_long_tables_lines_plays_no_part():
    lines = long_table(np.random.default_rng(0).normal(size=(30, 5)), ["Site", "Kind", "Value"])
    one = pyfuncs.auto(lines)
    other = pyfuncs.auto(lines.sample(frac=1, random_state=0).reset_index(drop=True))
    assert (one.features, one.homogeneity.p) == (other.features, other.homogeneity.p)


@pytest.mark.parametrize("site", ["Site", "Standort"])
def test_sites_may_be_numbered(site):
    counts = np.random.default_rng(0).poisson(0.5, (20, 15))
    sites, species = np.nonzero(counts)
    lines = {site: sites + 1, "Art": np.array(names(15))[species], "N": counts[sites, species]}
    assert_allclose(pyfuncs.hierarchical(pd.DataFrame(lines)).data.samples.values, counts)


def test_a_measurement_in_whole_numbers_is_no_key():
    random = np.random.default_rng(0)
    for rows in 25, 60, 200:
        people = {"Age": random.integers(20, 50, rows), "Job": random.choice(names(20), rows)}
        people["Income"] = random.normal(50, 9, rows)
        assert len(pyfuncs.auto(pd.DataFrame(people)).labels) == rows


@pytest.mark.parametrize("headings", [lambda lines: lines, foreign])
@pytest.mark.parametrize(
    "change",
    [
        {"Customer": lambda d: d["Customer"].str[1:].astype(int) + 1},
        {"Order": lambda d: d["Order"] - 5000},
        {"Date": lambda d: pd.to_datetime(d["Date"]) + pd.to_timedelta(d.index, "s")},
    ],
)
def test_keys_from_one_and_times_of_day_change_nothing(change, headings):
    lines = sales().sort_values("Date", kind="stable").reset_index(drop=True)
    fit = pyfuncs.auto(changed := headings(lines.assign(**change)))
    assert_allclose(fit.data.samples.values, pyfuncs.auto(lines).data.samples.values)
    assert getattr(pyfuncs, fit.method)(changed, **fit.settings).features == fit.features


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y"])
def test_part_of_a_list_is_scored_from_the_runs_last_date(form):
    lines = sales()
    fit = pyfuncs.auto(lines)
    lapsed = lines[lines["Customer"] == "C001"].reset_index(drop=True)
    days = (pd.Timestamp(lines["Date"].max()) - pd.Timestamp(lapsed["Date"].max())).days
    for later, expected in (0, days), (1000, 0):
        dates = pd.to_datetime(lapsed["Date"]) + pd.Timedelta(days=later)
        new = lapsed.assign(Date=dates.dt.strftime(form)).astype({"Order": float, "Qty": float})
        grid = Grid.from_rows([list(new), *new.values.tolist()])
        assert RowReader(fit.table).read(grid).values[0, 0] == expected


def test_an_option_may_call_a_sum_by_the_lists_heading():
    short = pyfuncs.auto(sales(), numbering="Amount", weights="Amount=2", totals="amount")
    full = pyfuncs.auto(sales(), numbering="Amount [sum]", weights="Amount [sum]=2")
    assert short.labels.tolist() == full.labels.tolist()
    assert [each.name for each in short.data.totals] == ["Amount [sum]"]


def test_a_blank_is_named_by_its_unit():
    assert "GDP 2017 of Rb" in str(pyfuncs.auto(panel().drop(8)).notices)


def test_a_repeated_pair_is_summed_only_if_it_is_an_amount():
    lines = pd.concat([panel(), panel()[:1]])[["Region", "Year", "GDP"]]
    with pytest.raises(UserError, match="C2, C74 are values of the same unit"):
        pyfuncs.hierarchical(
            Grid.from_rows([list(lines), *lines.astype({"Year": float}).values.tolist()])
        )
    fit = pyfuncs.hierarchical(lines.rename(columns={"GDP": "Sales"}))
    assert built(fit)["2015"][0] == 2 * lines["GDP"].iloc[0]


def test_lines_with_no_unit_or_date_are_counted():
    lines = sales()
    lines.loc[:2, "Customer"], lines.loc[10, "Date"] = None, "soon"
    fit = pyfuncs.auto(lines)
    assert "blank in Customer: 3." in str(fit.notices) and "count in the sums: 1." in str(
        fit.notices
    )
    assert fit.label_of_each_row()[:4].count(None) == 3


def test_too_wide_a_spread_is_refused():
    lines = pd.DataFrame(
        {"Who": ["a", "b"] * 9000, "When": range(18_000), "x": np.arange(18_000) % 7}
    )
    with pytest.raises(UserError, match="would make 18,000 columns"):
        pyfuncs.hierarchical(lines, per="Who", across="When")


def test_an_email_is_no_unit_unless_the_user_says_so():
    lines = (
        sales().assign(Customer=lambda d: d["Customer"] + "@example.org").drop(columns="Product")
    )
    assert [len(pyfuncs.auto(lines, per=per).labels) for per in ("auto", "Customer")] == [
        len(lines),
        40,
    ]


@pytest.mark.parametrize("make", [sales, panel])
def test_saving_repeating_and_scoring(make, tmp_path):
    path = saved(make(), tmp_path)
    fit = pyfuncs.auto(path)
    labels = fit.label_of_each_row()
    assert getattr(pyfuncs, fit.method)(path, **fit.settings).label_of_each_row() == labels
    again = rerun_script(fit.save(tmp_path / "results"))
    assert (again.label_of_each_row(), again.assign(path)) == (labels, labels)
    assert again.choice == fit.choice
    later = make(5)
    assert (
        adjusted_rand_score(
            fit.assign(later), pyfuncs.auto(later, n_clusters=fit.count).label_of_each_row()
        )
        > 0.6
    )


def test_the_formulas_label_every_line():
    lines = sales().astype({"Order": float, "Qty": float})
    grid = Grid.from_rows([list(lines), *lines.values.tolist()])
    labels = [row[0] for row in cluster_labels(grid)]
    assert labels[1:] == pyfuncs.auto(lines).label_of_each_row()
    given = Grid.from_rows([[labels[0]], *([float(label)] for label in labels[1:])])
    assert [row[0] for row in cluster_assign(grid, grid, given)] == labels


def test_the_buttons_work_on_a_list_that_has_grown(excel, user, tmp_path):
    lines = sales()
    excel.open_rows([list(lines), *lines.values.tolist()])
    first = run(excel, user, "auto")
    label_of = dict(zip(first.names, first.labels.tolist(), strict=True))
    more = [
        [9001, "2026-12-01", "C000", "Tea", 1, 9.5],
        [9002, "2026-12-01", "C777", "Tea", 1, 9.5],
    ]
    excel.type(more, f"A{len(lines) + 2}", "Data")
    user.click("add_labels")
    assert {row[2]: row[6] for row in excel.rows("Data")[1:]} == label_of | {"C777": None}
    user.click("rerun")
    assert len(user.run_again().labels) == 41
    user.click("compare")
    assert "Of the 40 samples" in str(excel.rows("Compare"))
    excel.select("A1", "Report")
    user.click("share", 0, tmp_path / "summary")
    shared = str(saved_rows(tmp_path / "summary.xlsx", "Summary"))
    assert "Amount [sum]" in shared and "C00" not in shared
    assert (
        column(excel, "Order [count]", "Regrouped")["C001"]
        == lines.query("Customer == 'C001'")["Order"].nunique()
    )
