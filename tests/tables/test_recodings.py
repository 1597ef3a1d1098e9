"""Values that count as something else than they show, and look-alikes that do not."""

import numpy as np
import pytest

from pyfuncs import hierarchical
from pyfuncs.basics.language import speaking
from pyfuncs.report.text.preparation_text import reading_methods
from pyfuncs.tables.decisions import decisions, notices_of
from pyfuncs.tables.new_rows import RowReader
from tests.tables.helpers import by_column, features, samples, settled, sheet, table
from tests.tables.test_properties import assert_reading_can_be_repeated

RATINGS = "1 2 3 4 5 3 2 4 5"
OTHER = "0.5 7 2 9 3.5 1 8 4 6 2.5"


def values_of(cells, heading="v", **options):
    other = " ".join(OTHER.split()[: len(cells.split())])
    grid = by_column({"y": other, heading: cells})
    assert_reading_can_be_repeated(grid, missing="skip", **options)
    column = table(grid, **options).columns[1]
    assert column.role == "feature"
    return column.values


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("v", f"{RATINGS} {code}") for code in (99, 999, -9, -99, -999, 9999)]
    + [("v", "0 3 7 10 8 9 6 5 4 99"), ("v", "1 2 1 2 2 1 1 2 1 99")]
    + [("Rain", "12.5 0 130.2 44 8.1 250 3 19 77 -9999"), ("Temp", "-12 3 8 25 -4 0 9 14 2 -999")]
    + [("Age", "23 45 67 31 52 19 38 44 29 999")],
)
def test_a_code_is_missing(heading, cells):
    assert np.isnan(values_of(cells, heading)).tolist() == [False] * 9 + [True]


@pytest.mark.parametrize(
    "cells",
    [
        "12 45 67 88 97 100 5 73 98 99",
        "0 0 1 0 2 0 0 3 0 99",
        "0 5 10 0 5 10 5 0 10 99",
        "19 49 29 149 79 59 120 35 15 999",
        "1 2 3 4 5 2 1 3 2 9",
        "-3 -2 -1 0 1 2 3 -5 -7 -9",
        "-120 -85 -60 -140 -72 -110 -95 -66 -130 -99",
        "1 -1 1 1 -1 -1 1 -1 1 -1",
    ],
)
def test_a_real_value_is_no_code(cells):
    assert values_of(cells).tolist() == list(map(float, cells.split()))


@pytest.mark.parametrize(("code", "is_code"), [(9, True), (-3, True), (98, True), (7, False)])
def test_several_questions_show_a_code_that_one_cannot(code, is_code):
    columns = dict.fromkeys("abc", f"{RATINGS} {code}")
    assert len(samples(by_column(columns)).kept) == 10 - is_code


def test_nine_is_a_code_beside_seven_steps_but_not_beside_eight():
    for steps, kept in ("1 2 3 4 5 6 7 9 ", 28), ("1 2 3 4 5 7 8 9 ", 32):
        assert len(samples(by_column(dict.fromkeys("abc", steps * 4))).kept) == kept


def test_a_code_in_one_column_is_a_value_in_another():
    grid = by_column({"Q": f"99 {RATINGS}", "Share": "12 45 67 88 97 100 5 73 98 99"})
    assert table(grid).settings()["missing_codes"] == ("Q=99",)
    assert len(samples(grid).kept) == 9
    assert len(samples(grid, missing_codes="99").kept) == 8
    assert len(samples(grid, missing_codes="Share=12,Share=45").kept) == 8


@pytest.mark.parametrize(
    ("rule", "value"), [("half", 0.2), ("root2", 0.4 / 2**0.5), ("limit", 0.4), ("zero", 0)]
)
def test_what_stands_for_a_value_below_the_limit(rule, value):
    assert values_of("<0.4 1.5 3 9", below_limit=rule)[0] == pytest.approx(value)


@pytest.mark.parametrize(
    ("heading", "cells", "first"),
    [
        ("Cd", "<0,4 '1,5 3 9", 0.2),
        ("Cd", "＜0.4 <0.4 <0.2 9", 0.2),
        ("Cd", "0.04L 1.5 3 9", 0.02),
        ("Zn", "<10 25 40 31", 5),
        ("Cd", "ND <0.4 3 9", 1.5),
        ("Cd (mg/kg)", "n.d. 1.5 3 9", 0.75),
        ("Cd_ppm", "ND ND ND 9 4", 2),
        ("镉", "未检出 未检出 未检出 9 4", 2),
        ("Cd", "<LOD 1.5 3 9", 0.75),
        ("Sales", "ND 1.5 3 9", np.nan),
        ("Age", "<20 25 40 31", np.nan),
        ("Q1", "<18 25 40 31", np.nan),
        ("Children", "≥3 1 2 0", 3),
        ("Children", ">3 1 2 3", 4),
        ("Coli", ">2420 10.5 200 30", 2420),
        ("Children", "≤1 2 3 4", 1),
        ("Rate", "71.5_b 60.1 55 58", 71.5),
        ("Rate", "71.5* 60.1 55 58", 71.5),
        ("Mass", "500_g 1.2 2 3.1", np.nan),
    ],
)
def test_a_number_with_a_mark(heading, cells, first):
    np.testing.assert_equal(values_of(cells, heading)[0], first)


def test_a_scale_with_an_unknown_step_is_pointed_out():
    found = table(by_column({"y": "1 5 2 7 3 9", "v": "Agree Meh Disagree Agree Meh Agree"}))
    assert (features(found), '"Meh" is no step' in notices_of(found)[0]) == (["y"], True)


def test_a_first_row_of_marked_numbers_is_no_heading():
    found = samples("Cd|Pb|Zn / BDL|未检出|7.5 e / 2|4|1 / 3|9|5 / 8|6|2")
    assert (features(found.table), found.values[0].tolist()) == (["Cd", "Pb", "Zn"], [1, 2, 7.5])


def test_a_value_below_the_limit_is_never_filled_above_it():
    found = samples("y|Cd / 1|<0.4 / 5|3 / 2|9 / 7|", below_limit="missing", missing="mean")
    assert found.values[:, 1].tolist() == [0.4, 3, 9, 6]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ("Very_dissatisfied Dissatisfied Neither Satisfied very_satisfied", "1 2 3 4 5"),
        ("Strongly_disagree Somewhat_disagree Somewhat_agree Strongly_agree", "1 2 3 4"),
        ("Strongly_Disagree Neutral Agree Strongly_Agree", "1 3 4 5"),
        ("Always Never Sometimes Rarely Often", "5 1 3 2 4"),
        ("非常不满意 不满意 一般 比较满意 非常满意", "1 2 3 4 5"),
        ("很不符合 不太符合 不确定 比较符合 非常符合", "1 2 3 4 5"),
        ("A.从不 B.偶尔 C.有时 D.经常 E.总是", "1 2 3 4 5"),
        ("Agree Don't_know Disagree Neutral", "3 nan 1 2"),
        ("Strongly_disagree 2 3 4 Strongly_agree", "1 2 3 4 5"),
    ],
)
def test_a_scale_of_words_is_read_in_order(cells, numbers):
    np.testing.assert_equal(values_of(cells), np.array(numbers.split(), float))


@pytest.mark.parametrize(
    "cells", ["Never Married Divorced Married", "一般 重点 一般 重点", "<18 18-25 26-35 <18"]
)
def test_other_words_stay_text(cells):
    assert features(table(by_column({"y": "1 5 2 7", "v": cells}))) == ["y"]


@pytest.mark.parametrize(
    ("cells", "other", "is_feature"),
    [
        ("'1,3 2 '2,4 1", "1.5 2.5 4 1", False),
        ("'1,3 2 '1,2,4 1", "1 5 2 7", False),
        ("'1,3 2 '2,4 1", "'1,5 '2,0 4 1", True),
        ("'1,3 2 '4,2 1", "1 5 2 7", True),
    ],
)
def test_ticked_options_are_no_decimals(cells, other, is_feature):
    assert ("v" in features(table(by_column({"y": other, "v": cells})))) == is_feature


MIXED = by_column(
    {
        "Q": f"{RATINGS} 99",
        "Cd": "<0.4 ND 1 2 3 4 8 6 5 7",
        "Visit": "Never Often " * 5,
        "Kids": "0 1 2 ≥3 1 0 2 1 0 1",
    }
)


def test_the_methods_say_how_values_were_treated():
    assert list(reading_methods(samples(MIXED))) == [
        "Answers in words were scored in order (1 = never, 2 = often).",
        "Open-ended values in Kids were scored as the last step of their scale.",
        "Values below the detection limit (n = 2, in Cd) were treated as half the detection limit.",
        "Where no limit was given, the variable's least measured value stood for it.",
        "Values coded 99 were treated as missing.",
        "Rows with missing values were excluded (1 of 10).",
    ]
    with speaking("zh"):
        said = list(reading_methods(samples(MIXED, missing="zero")))
    assert (said[2], said[-1]) == (
        "低于检出限的值（Cd，共2个）按检出限的一半处理。",
        "缺失值以0计。",
    )


def test_each_reinterpretation_can_be_undone():
    code, limit, words, end = decisions(table(MIXED))
    assert (code.subject, code.reason) == ('"99" in Q (1 in all)', "read as missing values")
    assert table(MIXED, **code.undo).columns[0].values[9] == 99
    assert np.isnan(table(MIXED, **limit.undo).columns[1].values[:2]).all()
    assert features(table(MIXED, **words.undo)) == ["Q", "Cd", "Kids"]
    assert samples(MIXED, **end.undo).kept.tolist() == [0, 1, 2, 4, 5, 6, 7, 8]


def test_new_rows_are_read_as_the_training_rows_were():
    new = sheet("Q|Cd|Visit|Kids / 99|ND|often|≥3 / 2|<1|Never|99")
    np.testing.assert_equal(
        RowReader(table(MIXED)).read(new).values, [[np.nan, 0.5, 2, 3], [2, 0.5, 1, np.nan]]
    )
    commas = table("x|y / '1,5|1 / '2,25|5")
    assert RowReader(commas).read(sheet("'1,250|3")).values.tolist() == [[1.25, 3]]
    zeros = table("x|y / 1| / 2|5 / 4|1", missing="zero")
    assert RowReader(zeros).read(sheet("x|y / 3|")).values.tolist() == [[3, 0]]


CODED = "Region|x|y / 1|2.5|7 / 2|3.5|1 / 1|9.5|4 / 2|0.5|3"


def test_codes_of_categories_describe_until_they_are_chosen():
    assert notices_of(table(CODED)) == (
        "These numeric columns are not used as features: Region (categories). To use one, name it "
        "in features.",
    )
    for cells in CODED, settled(table(CODED)):
        assert samples(cells, features="Region,x").values[:, 0].tolist() == [1, 2, 1, 2]
    assert not notices_of(table(CODED, categories="Region"))


def test_a_unit_is_dropped_from_new_rows_too():
    rows = [["Name", "Mass"], *([f"n{kg}", f"{kg} kg"] for kg in (1, 2, 3, 21, 22, 24))]
    fit = hierarchical(rows, n_clusters=2)
    assert fit.assign([["a", "23 kg"], ["b", "2 kg"]]) == fit.labels[[-1, 0]].tolist()


def test_whole_numbers_as_names_are_shown_as_in_excel():
    assert list(table("ID|x / '12346.0|1.5 / '12593.0|4").names) == ["12346", "12593"]
