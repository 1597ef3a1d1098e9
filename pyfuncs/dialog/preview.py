"""What the dialog shows of a table and its clusters, worked out on the worker."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pyfuncs.analysis import AnyClusters
from pyfuncs.analysis.hints import Hint, hints
from pyfuncs.basics.language import _
from pyfuncs.dialog.form import ColumnLine, Naming
from pyfuncs.options import Options
from pyfuncs.options.kinds import as_text
from pyfuncs.report.figures.canvas import Drawing
from pyfuncs.report.figures.sketch import Sketch
from pyfuncs.report.sections import Sections, sections_of
from pyfuncs.report.text import prose
from pyfuncs.report.text.characters import suggested_names
from pyfuncs.tables.decisions import Decision, decisions
from pyfuncs.tables.record import ColumnReason
from pyfuncs.tables.table import Table

_MOST_LISTED = 30  # Clusters.


class TableView(NamedTuple):
    columns: list[ColumnLine]
    decisions: list[Decision]


class Preview(NamedTuple):
    method: str
    suited: dict[str, str]  # The options that the table has settled otherwise than was asked.
    regrouping: dict[str, str]  # The options that would give one row for each unit.
    extent: str  # Such as "700 customers from 4,792 lines".
    outcome: str
    notices: tuple[str, ...]
    figure: Drawing | None
    sketch: Sketch
    sizes: dict[str, int]  # By the clusters' numbers; empty if they are too many to list.
    naming: Naming


class Advice(NamedTuple):
    """Slower than the preview, so it follows it."""

    offers: list[Hint]
    names: list[str] | None  # None while the preview is behind.


def view_of(table: Table) -> TableView:
    """A list shows its own columns, not those that were built from them."""
    built = {c.name: c for c in table.columns}
    columns = (
        built.get(c.name, c) if c.reason is ColumnReason.OF_THE_UNIT else c
        for c in table.as_read.columns
    )
    lines = [ColumnLine(c.name, c.role, str(c.reason), c.is_category) for c in columns]
    return TableView(lines, decisions(table))


def preview_of(clusters: AnyClusters, asked: Options) -> Preview:
    data, table, sections = clusters.data, clusters.table, sections_of(clusters)
    settled = clusters.options.values() | {
        "per": table.columns[0].name if table.lines else "none",
        "across": tuple(c.name for c in table.as_read.columns if c.reason is ColumnReason.ACROSS),
        "data_kind": table.data_kind,
        "compare_by": data.likeness.name,
    }
    suited = {name: as_text(v) for name, v in settled.items() if v != getattr(asked, name, None)}
    sizes = dict(zip(map(str, clusters.ids), clusters.sizes.tolist(), strict=True))
    outcome, *further = sections.answer()
    return Preview(
        clusters.method,
        suited | {"n_clusters": str(clusters.count)},
        data.structure.options if data.structure else {},
        _extent(clusters),
        outcome,
        (*clusters.notices, *further),
        # The first of the figures that all methods share: the sketch has the method's own.
        next((each.drawing for each in Sections.figures(sections) if each.drawing), None),
        sections.sketch(),
        sizes if len(sizes) <= _MOST_LISTED else {},
        Naming(table, clusters.by_row(clusters.groups), clusters.cluster_names),
    )


def advice_on(clusters: AnyClusters) -> Advice:
    names = suggested_names(clusters) if 1 < clusters.count <= _MOST_LISTED else []
    return Advice([*_other_cuts(clusters), *hints(clusters)], names)


def verdict_on(clusters: AnyClusters) -> str:
    """The first sentence of How far to trust it."""
    return re.split(r"(?<=。)|(?<=\D\.) (?=[A-Z])", sections_of(clusters).trust())[0]


def _other_cuts(clusters: AnyClusters) -> Iterator[Hint]:
    if not clusters.choice:
        if (offer := sections_of(clusters).offer()) and not offer.is_taken:
            yield Hint("", offer.label, offer.options)
        return
    for answer in sorted(clusters.choice.answers[1:], key=lambda each: each.count):
        if answer.method == "optics":
            yield Hint("", _("{k} dense groups", k=answer.count), {"cluster_method": "auto"})
        elif answer.count != clusters.count:
            yield Hint("", _("{k} clusters", k=answer.count), {"n_clusters": str(answer.count)})


def _extent(clusters: AnyClusters) -> str:
    data = clusters.data
    if data.samples.are_distances:
        return _("Distances between {count:,} objects", count=len(data.space))
    if (lines := data.table.lines) and not data.of_columns:
        return _("{items} from {lines:,} lines", items=prose.items(clusters), lines=lines.used)
    used, rows, columns = len(data.samples.kept), len(data.table.rows), len(data.features)
    text = _("{used:,} of {rows:,} rows, {columns:,} columns")
    text = _("{used:,} of {rows:,} rows, 1 column") if columns == 1 else text
    return text.format(used=used, rows=rows, columns=columns)
