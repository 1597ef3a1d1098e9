"""A page to a sheet: every position, width, format, colour and page break is decided here."""

import datetime
import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, groupby, repeat
from typing import Any, TypeVar

import numpy as np

from pyfuncs.basics.errors import UserError
from pyfuncs.basics.language import _
from pyfuncs.basics.shortening import text_width
from pyfuncs.output.sheet import (
    CHINESE_SIGN,
    FONT_SIZE,
    Area,
    Formula,
    Link,
    Picture,
    Sheet,
    Style,
    Value,
)
from pyfuncs.report.document import Block, Field, Page, Tabular, Text
from pyfuncs.report.figures.colours import ink_on
from pyfuncs.report.figures.plot import Plot
from pyfuncs.report.text import numbers
from pyfuncs.tables.cells.grid import cell_text

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
_EXCEL_ROW_HEIGHT = 409
_FIRST_SAFE_DATE = datetime.datetime(1904, 1, 2)  # Exists in both of Excel's date systems.

_NAVY, _RULE = "#1F3A5F", "#D9D9D9"
_TONES = {
    "title": Style(bold=True, size=16, color=_NAVY),
    "heading": Style(bold=True, size=13, color=_NAVY),
    "body": Style(wrap=True, size=11),
    "notice": Style(wrap=True, fill="#FFF4D6"),
    "caption": Style(wrap=True, bold=True),
    "note": Style(wrap=True, size=9, color="#595959"),
    "reference": Style(wrap=True),
}
_TEXT_WIDTH, _WIDEST_TEXT = 100, 170  # In characters, as are column widths.
_USUAL_COLUMN, _WIDEST_COLUMN = 10, 60
_CELLS_MEASURED = 2_000
_MOST_ROWS_COLOURED = 20_000  # Beyond, a style for each row costs seconds and shows nothing.
_MOST_ROWS_UNBROKEN = 30
_PICTURE_ROW = 48  # Default heights differ between workbooks, so a picture's rows get their own.

Item = TypeVar("Item")
MARGIN = 0.6  # Inches.
_SHORT, _LONG = (side - 2 * 72 * MARGIN for side in (595, 842))  # Points.
_POINTS_PER_CHARACTER = 6  # In a Chinese workbook. Others' columns are narrower.
_USUAL_ROW = 15
_UPRIGHT_DOWN_TO, _FIGURES_UPRIGHT_DOWN_TO, _LEGIBLE_DOWN_TO = 0.6, 0.48, 0.4  # Scales.
_SLACK = 0.96  # Printers round the rows' heights.


def lay_out(page: Page) -> Sheet:
    sheet = Sheet(page.name, is_table=isinstance(page.blocks[0], Tabular), is_formal=page.is_formal)
    texts: list[tuple[int, int, Style]] = []  # Row, column and style of each running text.
    starts: list[int] = []  # Of the stretches that belong together.
    for before, block in zip([None, *page.blocks], page.blocks, strict=False):
        if before and _starts_section(before, block):
            sheet.row_heights[len(sheet.rows)] = 9
            sheet.rows.append(())
        if not (before and _belong_together(before, block)):
            starts.append(len(sheet.rows))
        if isinstance(block, Tabular):
            texts += _add_table(sheet, block)
        elif isinstance(block, Plot):
            _add_plot(sheet, block)
        else:
            texts.append((len(sheet.rows), 0, _TONES[block.tone]))
            sheet.rows.append((block.text[:EXCEL_CHARACTERS],))
    for row, column, style in texts:
        _fit_text(sheet, row, column, style)
    if sheet.pictures:
        stretches = map(range, starts, [*starts[1:], len(sheet.rows)])
        sheet.unbroken = [rows for rows in stretches if len(rows) <= _MOST_ROWS_UNBROKEN]
    return sheet


def check_fits(name: str, rows: int, columns: int) -> None:
    if rows > EXCEL_ROWS or columns > EXCEL_COLUMNS:
        raise UserError(
            _(
                "The sheet {name} would need {rows:,} rows and {columns:,} columns, and Excel "
                "holds {most_rows:,} and {most_columns:,}. Use a part of the table, or take the "
                "labels from Python.",
                name=name,
                rows=rows,
                columns=columns,
                most_rows=EXCEL_ROWS,
                most_columns=EXCEL_COLUMNS,
            )
        )


def cell_value(value: Any) -> Value:
    """Convert a value to what a cell can hold of it."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, str):
        return value[:EXCEL_CHARACTERS] or None
    if value is None or isinstance(value, int | Formula | Link):
        return value
    if isinstance(value, datetime.date):
        time = value.time() if isinstance(value, datetime.datetime) else datetime.time()
        if (moment := datetime.datetime.combine(value, time)) >= _FIRST_SAFE_DATE:
            return moment
    return cell_text(value)


def _starts_section(before: Block, block: Block) -> bool:
    if _has_tone(block, "heading"):
        return True
    if _has_tone(before, "title", "heading"):
        return False
    if isinstance(block, Text):
        return block.tone == "body" and isinstance(before, Tabular)
    return not (isinstance(block, Tabular) and isinstance(before, Text))


def _has_tone(block: Block, *tones: str) -> bool:
    return isinstance(block, Text) and block.tone in tones


def _belong_together(before: Block, block: Block) -> bool:
    if not isinstance(before, Text):
        return _has_tone(block, "caption", "note")
    introduces_table = before.tone == "body" and isinstance(block, Tabular)
    return introduces_table or before.tone in ("title", "heading")


def _add_table(sheet: Sheet, table: Tabular) -> list[tuple[int, int, Style]]:
    """Add a table, and return the cells of running text, to be styled once widths are known."""
    top, height = len(sheet.rows), len(table.fields[0].values)
    check_fits(sheet.name, top + 1 + height, len(table.fields))
    sheet.column_widths += [0] * (len(table.fields) - len(sheet.column_widths))
    columns = [_cell_values(field) for field in table.fields]
    sheet.rows.append([cell_value(field.heading) for field in table.fields])
    sheet.rows.extend(zip(*columns, strict=True))
    heading_styles, column_runs, texts = [], [], []
    measured = (cells[:: len(cells) // _CELLS_MEASURED + 1] for cells in columns)
    has_tall_rows = any(field.runs_on for field in table.fields)
    looks = list(map(_column_look, table.fields, measured))
    for column, (field, (style, width)) in enumerate(zip(table.fields, looks, strict=True)):
        after = looks[column + 1][0] if column + 1 < len(looks) else Style()
        meets_text = (style.align, after.align) == ("right", "left")
        if field.fills is not None or (meets_text and not table.fields[column + 1].formats):
            style = replace(style, align="center")
        style = replace(style, middle=True) if has_tall_rows else style
        if table.is_ruled:
            style = replace(style, wrap=True, middle=True, rule=_RULE)
        fill = field.heading_fill or _NAVY
        heading = replace(style, number_format=None, bold=True, color=ink_on(fill), fill=fill)
        if field.runs_on:
            texts = [(top + row, column, style if row else heading) for row in range(height + 1)]
        else:
            heading_styles.append(heading)
            column_runs.append(_style_runs(field, style, height))
        width = field.width or max(width, _USUAL_COLUMN)
        sheet.column_widths[column] = max(sheet.column_widths[column], width)
    for left, span, style in _runs(heading_styles):
        sheet.styles.append((Area(top, left, 1, span), style))
    for left, span, runs in _runs(column_runs):
        sheet.styles += [(Area(top + 1 + row, left, tall, span), s) for row, tall, s in runs]
    for row in range(top, len(sheet.rows)) if table.is_ruled else ():
        cells = zip(sheet.rows[row], sheet.column_widths[: len(column_runs)], strict=False)
        lines = [_lines(cell, width - 1) for cell, width in cells if isinstance(cell, str)]
        sheet.row_heights[row] = _height(max(lines, default=1), FONT_SIZE)
    return texts


def _cell_values(field: Field) -> list[Value]:
    values = field.values
    if isinstance(values, np.ndarray) and values.dtype.kind in "if":
        cells: list[Value] = values.tolist()
        for place in np.flatnonzero(~np.isfinite(values)).tolist():
            cells[place] = None
        return cells
    types = set(map(type, values))
    if types <= {int, type(None)} or (types == {float} and math.isfinite(sum(values))):
        return list(values)
    if types == {str} and all(values) and max(map(len, values)) <= EXCEL_CHARACTERS:
        return list(values)
    return [cell_value(value) for value in values]


def _column_look(field: Field, cells: Sequence[Value]) -> tuple[Style, float]:
    if field.runs_on:
        return Style(align="left", wrap=True), _USUAL_COLUMN
    figures: list[Any] = [cell for cell in cells if type(cell) in (int, float)]
    widths = [text_width(cell) for cell in cells if isinstance(cell, str)]
    is_text = len(widths) > len(figures)
    formats = numbers.number_format(figures) if field.formats is None else field.formats
    if figures:
        measured = field.values if isinstance(field.values, np.ndarray) else figures
        sizes = np.abs(np.asarray(measured, dtype=float))
        largest = sizes[np.isfinite(sizes)].max()
        each = [formats] if isinstance(formats, str) else formats
        widths += [numbers.shown_width(largest, number_format) for number_format in set(each)]
    if any(isinstance(cell, datetime.datetime) for cell in cells):
        widths.append(len("2000-12-31 23:59:59"))
    width = max([text_width(field.heading) + 1, *widths]) + 2
    number_format = formats if isinstance(formats, str) and (figures or field.formats) else None
    follows_mean = "±" in "".join(formats)
    align = "left" if is_text or follows_mean else "right"
    return Style(number_format or None, align=align), min(width, _WIDEST_COLUMN)


def _style_runs(field: Field, style: Style, height: int) -> list[tuple[int, int, Style]]:
    if not height:
        return []
    fills = field.fills if height <= _MOST_ROWS_COLOURED else None
    formats = None if isinstance(field.formats, str) else field.formats
    if fills is None and formats is None:
        return [(0, height, style)]

    @cache
    def styled(number_format: str | None, fill: str | None) -> Style:
        ink = ink_on(fill) if fill else None
        return replace(style, number_format=number_format or None, fill=fill, color=ink)

    looks = zip(formats or repeat(style.number_format), fills or repeat(None), strict=False)
    return [(start, length, styled(*look)) for start, length, look in _runs(looks)]


def _runs(items: Iterable[Item]) -> list[tuple[int, int, Item]]:
    """Run-length encode: give the start, length and item of each stretch of equal items."""
    runs, start = [], 0
    for item, same in groupby(items):
        runs.append((start, length := len(list(same)), item))
        start += length
    return runs


def _add_plot(sheet: Sheet, plot: Plot) -> None:
    top, rows = len(sheet.rows), math.ceil(plot.height / _PICTURE_ROW)
    sheet.pictures.append(Picture(plot.name, plot.png, top, 0, plot.width, plot.height))
    sheet.rows += [()] * rows
    height = math.ceil((plot.height + 6) / rows / 0.75) * 0.75  # Whole pixels, and a margin.
    sheet.row_heights |= dict.fromkeys(range(top, top + rows), height)


def _fit_text(sheet: Sheet, row: int, column: int, style: Style) -> None:
    """Merge a text across the page. Excel does not size merged cells, so count the lines."""
    whole = sum(sheet.column_widths)
    page = whole if _TEXT_WIDTH < whole <= _WIDEST_TEXT else _TEXT_WIDTH
    wanted = max(page - sum(sheet.column_widths[:column]), _TEXT_WIDTH / 2) - 0.01
    while sum(sheet.column_widths[column:]) < wanted:
        sheet.column_widths.append(_USUAL_COLUMN)
    edges = enumerate(accumulate(sheet.column_widths[column:]), start=1)
    span, width = next((span, edge) for span, edge in edges if edge >= wanted)
    text, size = str(sheet.rows[row][column]), style.size or FONT_SIZE
    # The letters of running text are narrower than the digits that measure a column.
    per_line = width * FONT_SIZE / size * (1.17 if _is_latin(text) else 1)
    if span > 1:
        sheet.merges.append(Area(row, column, 1, span))
    sheet.styles.append((Area(row, column, 1, span), style))
    height = _height(_lines(text, per_line) if style.wrap else 1, size)
    sheet.row_heights[row] = max(height, sheet.row_heights.get(row, 0))


def _is_latin(text: str) -> bool:
    return text_width(text) < 1.1 * len(text)


def _lines(text: str, width: float) -> int:
    narrow = re.sub(CHINESE_SIGN, "xx", text)
    return sum(len(textwrap.wrap(part, int(width))) or 1 for part in narrow.split("\n"))


def _height(lines: int, size: float) -> float:
    """Return the height of so many lines in points, rounded up to whole pixels."""
    return min(math.ceil((lines * size * 1.4 + 2.5) / 0.75) * 0.75, _EXCEL_ROW_HEIGHT)


@dataclass(frozen=True)
class PageSetup:
    is_landscape: bool
    percent: int | None  # None fits the width, which makes Excel ignore `breaks`.
    breaks: list[int]  # Rows that start a page.
    runs_on: bool = False  # Too wide to read on one page, so each repeats the first column.


def page_setup(sheet: Sheet) -> PageSetup:
    """Fit a sheet to the width of A4, with no figure or short table cut by a page's end."""
    printed = sheet.column_widths[:1] if sheet.charts else sheet.column_widths
    width = sum(width + 0.7 for width in printed) * _POINTS_PER_CHARACTER
    width = max([1, width, *(picture.width for picture in sheet.pictures)])
    least_upright_scale = _FIGURES_UPRIGHT_DOWN_TO if sheet.pictures else _UPRIGHT_DOWN_TO
    is_landscape = _SHORT / width < least_upright_scale
    across, down = (_LONG, _SHORT * _SLACK) if is_landscape else (_SHORT, _LONG * _SLACK)
    if across / width < _LEGIBLE_DOWN_TO and not sheet.pictures:
        return PageSetup(is_landscape, 60, [], runs_on=True)
    if not sheet.unbroken:
        return PageSetup(is_landscape, None, [])
    heights = (sheet.row_heights.get(row, _USUAL_ROW) for row in range(len(sheet.rows)))
    tops = [0, *accumulate(heights)]
    tallest = max(tops[rows.stop] - tops[rows.start] for rows in sheet.unbroken)
    percent = max(10, math.floor(100 * min(1, across / width, down / tallest)))
    return PageSetup(is_landscape, percent, _breaks(tops, sheet.unbroken, down * 100 / percent))


def _breaks(tops: list[float], unbroken: list[range], page: float) -> list[int]:
    ends = {rows.start: rows.stop for rows in unbroken}
    breaks, first, row = [], 0, 0
    while row < len(tops) - 1:
        end = ends.get(row, row + 1)
        if tops[end] - tops[first] > page and row > first:
            breaks.append(first := row)
        row = end
    return breaks
