import pandas as pd

from pyfuncs import hierarchical
from pyfuncs.output.workbook import sheets_of
from pyfuncs.report.assembly import build_report

# Two groups of three. Sales: means 2 and 12. Rent: means 50 and 20.
SHOPS = pd.DataFrame(
    {"Shop": list("ABCDEF"), "Sales": [1, 2, 3, 11, 12, 13], "Rent": [49, 50, 51, 19, 20, 21]}
)


def fit_of(data, **options):
    settled = {"n_clusters": 2, "numbering": "first_row", "stability": "no"}
    return hierarchical(data, **settled | options)


def report_of(data, **options):
    return build_report(fit_of(data, **options))


def sheet_of(report, name):
    return next(sheet for sheet in sheets_of(report) if sheet.name == name)


def rows_of(report, name):
    return [list(row) for row in sheet_of(report, name).rows]


def text_of(report, name="Report"):
    return "\n".join(str(cell) for row in rows_of(report, name) for cell in row)


def said_in_word(report):
    return "\n".join(getattr(block, "text", "") for block in report.paper)
