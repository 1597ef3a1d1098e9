"""The run as a paper: methods, results, tables and figures. The Report sheet shares its text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from pyfuncs.basics.language import _, paragraph
from pyfuncs.basics.version import VERSION
from pyfuncs.report.document import Block, Text
from pyfuncs.report.figures.plot import Plot
from pyfuncs.report.sections import AnySections
from pyfuncs.report.tabular import paper_tables
from pyfuncs.report.tabular.paper_tables import Exhibit
from pyfuncs.report.tabular.slide import MOST_CLUSTERS
from pyfuncs.report.text import choice, evidence, portraits, preparation_text, prose
from pyfuncs.report.text.references import cited_in


@dataclass(frozen=True)
class Manuscript:
    methods: Sequence[Text]  # The data, the clustering, and how it was judged.
    results: str
    portraits: Sequence[Text]
    references: Sequence[Text]  # Under their heading, if there are any.


def manuscript_of(sections: AnySections) -> Manuscript:
    clusters, known = sections.clusters, sections.known_groups
    clustering = [*sections.methods(), *choice.method_rule(clusters)]
    judging = [
        *sections.checks(),
        *evidence.methods(clusters),
        *evidence.tests(clusters, sections.measures),
        *(known.methods() if known else ()),
        _("The analysis was carried out with xlcluster {version}.", version=VERSION),
    ]
    methods = list(map(paragraph, (preparation_text.data_methods(clusters), clustering, judging)))
    shown = clusters.largest(MOST_CLUSTERS).tolist()
    entries = [Text(entry, "reference") for entry in cited_in("".join(methods))]
    return Manuscript(
        list(map(Text, methods)),
        paragraph(
            [
                *sections.answer(),
                *prose.weighted(clusters),
                *sections.results(),
                *evidence.results(clusters),
            ]
        ),
        [Text(portraits.portrait(clusters, sections.character(group), group)) for group in shown],
        [Text(_("References"), "heading"), *entries] if entries else [],
    )


def paper(sections: AnySections, text: Manuscript, plots: Sequence[Plot]) -> Iterator[Block]:
    featured = [plot for plot in plots if plot.featured]
    yield Text(_("Cluster analysis"), "title")
    yield Text(_("Methods"), "heading")
    yield from text.methods
    yield Text(_("Results"), "heading")
    yield from _findings(sections, text, featured)
    yield from text.references


def captioned(plots: Sequence[Plot]) -> Iterator[Block]:
    """For a sheet: each figure above its whole caption."""
    for number, plot in enumerate(plots, start=1):
        yield from (plot, _figure_caption(number, plot.caption))


def _findings(sections: AnySections, text: Manuscript, plots: Sequence[Plot]) -> Iterator[Block]:
    clusters, numbers = sections.clusters, count(1)
    table, figure = _("Table {number}", number=1), _("Figure {number}", number=1)
    if clusters.count:
        pointer = _("{table} lists the clusters, and {figure} shows them.")
    else:
        pointer = _("{figure} shows the result.")
    said = paragraph([text.results, pointer.format(table=table, figure=figure)])
    yield Text(said, mentions=(table, figure) if clusters.count else (figure,))
    if clusters.count:
        yield from _table(next(numbers), paper_tables.members(clusters))
    yield from _figures(sections, plots[:1], first=1)
    yield from text.portraits

    exhibits = {
        next(numbers): each for each in paper_tables.comparisons(clusters, sections.measures)
    }
    if tables := [_("Table {number}", number=number) for number in exhibits]:
        pointer = _(
            "The clusters are compared on each variable in {tables}.", tables=prose.series(tables)
        )
        yield Text(
            paragraph([pointer, *portraits.outcomes(clusters, sections.measures)]), mentions=tables
        )
        for number, exhibit in exhibits.items():
            yield from _table(number, exhibit)

    if known := sections.known_groups:
        number = next(numbers)
        table = _("Table {number}", number=number)
        said = paragraph([*known.results(), _("The counts are in {tables}.", tables=table)])
        yield Text(said, mentions=(table,))
        exhibit = Exhibit(known.title, known.table, known.note)
        for place, part in enumerate(paper_tables.page_wide(exhibit, len(known.table.fields) - 2)):
            yield from _table(next(numbers) if place else number, part)

    if figures := [_("Figure {number}", number=number) for number in range(2, len(plots) + 1)]:
        pointer = _("The data are also shown in {figures}.")
        yield Text(pointer.format(figures=prose.series(figures)), mentions=figures)
        yield from _figures(sections, plots[1:], first=2)


def _table(number: int, exhibit: Exhibit) -> Iterator[Block]:
    yield Text(_("Table {number}. {caption}", number=number, caption=exhibit.caption), "caption")
    yield exhibit.table
    yield Text(exhibit.note and _("Note. {text}", text=exhibit.note), "note")


def _figures(sections: AnySections, plots: Sequence[Plot], first: int) -> Iterator[Block]:
    """A Chinese thesis gives a figure a short title, and says the rest in a note."""
    # A survey's questions bring full stops of their own.
    has_stops = any("。" in column.name for column in sections.clusters.data.features)
    for number, plot in enumerate(plots, start=first):
        title, note = plot.caption, ""
        if not has_stops:
            title, _stop, note = plot.caption.partition("。")
        yield from (plot, _figure_caption(number, title))
        if note:
            yield Text(_("Note. {text}", text=note), "note")


def _figure_caption(number: int, caption: str) -> Text:
    """A Chinese caption of one sentence takes no full stop."""
    if caption.count("。") == 1:
        caption = caption.removesuffix("。")
    return Text(_("Figure {number}. {caption}", number=number, caption=caption), "caption")
