"""A report's paper to a Word file, in named styles that a thesis template can restyle."""

import datetime
import io
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

from pyfuncs.basics import progress
from pyfuncs.basics.language import _, speaking
from pyfuncs.basics.shortening import printable
from pyfuncs.output.word_xml import Numbering, element, run, styled_document
from pyfuncs.report.assembly import Report
from pyfuncs.report.document import Block, Tabular, Text
from pyfuncs.report.figures.plot import Plot
from pyfuncs.report.tabular.page_fit import TEXT_HEIGHT, TEXT_WIDTH, least_width, unwrapped_width

DOCUMENT = "report.docx"
_STYLES = {
    "title": "Title",
    "heading": "Heading1",
    "body": "BodyText",
    "note": "TableNote",
    "reference": "Bibliography",
}
_EMU, _TWIPS = 12_700, 20  # In a point.
_MOST_ROWS_UNBROKEN = 25
_SYMBOLS = ("n", "F", "p")


def write_document(report: Report, path: Path) -> None:
    """Raises OSError if the file cannot be written."""
    with speaking(report.options.language), progress.stage(_("Writing the document")):
        document, blocks = styled_document(), report.paper
        numbering = Numbering(block.text for block in blocks if isinstance(block, Text))
        for before, block in zip([None, *blocks], blocks, strict=False):
            if isinstance(block, Tabular):
                _add_table(document, block)
            elif isinstance(block, Plot):
                _add_figure(document, block)
            else:
                _add_text(document, block, before, numbering)
        about = document.core_properties
        about.title = _("Cluster analysis")
        about.author = about.comments = about.last_modified_by = ""
        about.created = about.modified = datetime.datetime.now(datetime.UTC)
        document.save(str(path))


def _add_text(document: Any, text: Text, before: Block | None, numbering: Numbering) -> None:
    if text.tone == "caption":
        style = "Caption" if isinstance(before, Plot) else "TableCaption"
        runs = numbering.caption(text.text)
    elif text.tone == "note" and isinstance(before, Text):
        document.paragraphs[-1].paragraph_format.keep_with_next = True
        style, runs = "FigureNote", run(text.text)
    else:
        style, runs = _STYLES[text.tone], numbering.prose(text.text, text.mentions)
    _append(document, f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>')


def _add_figure(document: Any, plot: Plot) -> None:
    scale = min(1, TEXT_WIDTH / plot.width, 0.85 * TEXT_HEIGHT / plot.height)
    paragraph = document.add_paragraph()
    paragraph._p.style = "Figure"  # By its id: a search by name takes milliseconds.
    width = round(plot.width * scale * _EMU)
    picture = paragraph.add_run().add_picture(io.BytesIO(plot.png), width)
    picture._inline.attrib.update({"distL": "0", "distR": "0"})  # Or it passes the margin.
    picture._inline.docPr.set("descr", printable(plot.caption))


def _append(document: Any, xml: str) -> None:
    document.element.body.sectPr.addprevious(element(xml))


def _add_table(document: Any, table: Tabular) -> None:
    """As one piece of XML: python-docx takes a millisecond for each cell."""
    columns = [[field.heading, *field.texts()] for field in table.fields]
    widths = [round(width * _TWIPS) for width in _widths(columns)]
    flush = [place == 0 or field.runs_on for place, field in enumerate(table.fields)]
    rows = list(zip(*columns, strict=True))
    xml = [
        '<w:tbl><w:tblPr><w:tblStyle w:val="ThreeLineTable"/><w:tblW w:w="5000" w:type="pct"/>'
        '<w:tblLayout w:type="fixed"/><w:tblLook w:val="0620"/></w:tblPr><w:tblGrid>',
        *(f'<w:gridCol w:w="{width}"/>' for width in widths),
        "</w:tblGrid>",
    ]
    for number, row in enumerate(rows):
        repeats = "" if number else "<w:tblHeader/>"
        xml.append(f"<w:tr><w:trPr><w:cantSplit/>{repeats}</w:trPr>")
        # The last rows stay with the note under them, and an indented row with the one above.
        holds_on = len(rows) <= _MOST_ROWS_UNBROKEN or not 0 < number < len(rows) - 3
        holds_on = holds_on or rows[number + 1][0].startswith("\xa0")
        xml += [_cell(*cell, not number, holds_on) for cell in zip(row, widths, flush, strict=True)]
        xml.append("</w:tr>")
    _append(document, "".join([*xml, "</w:tbl>"]))


def _cell(text: str, width: int, is_flush_left: bool, is_heading: bool, holds_on: bool) -> str:
    look = ("<w:keepNext/>" if holds_on else "") + ('<w:jc w:val="left"/>' if is_flush_left else "")
    return (
        f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/><w:vAlign w:val="center"/></w:tcPr>'
        f'<w:p><w:pPr><w:pStyle w:val="TableText"/>{look}</w:pPr>'
        f"{run(text, is_italic=is_heading and text in _SYMBOLS)}</w:p></w:tc>"
    )


def _widths(columns: Sequence[Sequence[str]]) -> list[float]:
    """In points. Each column gets its longest word, and the rest goes to those that would wrap."""
    least = _evened(columns, list(map(least_width, columns)))
    whole = _evened(columns, list(map(unwrapped_width, columns)))
    if not sum(least) < TEXT_WIDTH < sum(whole):
        widths = whole if sum(whole) <= TEXT_WIDTH else least
        return [width * TEXT_WIDTH / sum(widths) for width in widths]
    widths, spare = list(least), TEXT_WIDTH - sum(least)
    by_need = sorted(range(len(columns)), key=lambda place: whole[place] - least[place])
    for served, place in enumerate(by_need):
        more = min(whole[place] - least[place], spare / (len(columns) - served))
        widths[place] += more
        spare -= more
    return widths


def _evened(columns: Sequence[Sequence[str]], widths: list[float]) -> list[float]:
    """The columns of mean ± SD are as wide as one another."""
    alike = [any("±" in cell for cell in cells) for cells in columns]
    widest = max(compress(widths, alike), default=0)
    return [widest if is_alike else own for own, is_alike in zip(widths, alike, strict=True)]
