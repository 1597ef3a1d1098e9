"""The tables of the paper: who is in each cluster, and how the clusters differ."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from pyfuncs.analysis import AnyClusters
from pyfuncs.analysis.grouping import NOISE
from pyfuncs.analysis.likeness import VALUES
from pyfuncs.basics.language import _, paragraph
from pyfuncs.numerics.differences import LEVEL
from pyfuncs.report.document import Field, Tabular
from pyfuncs.report.tabular.page_fit import TEXT_WIDTH, least_width
from pyfuncs.report.tabular.profile import (
    LETTERS_NOTE,
    indicators_note,
    indicators_table,
    permuted_note,
    tests_note,
)
from pyfuncs.report.tabular.slide import MARKS_NOTE, MOST_CLUSTERS, shown_groups
from pyfuncs.report.tabular.summary import with_noise
from pyfuncs.report.text import prose
from pyfuncs.report.text.measures import Measure, totals_of
from pyfuncs.report.text.numbers import (
    COUNT,
    P_VALUE,
    PERCENT,
    WHOLE_PERCENT,
    brief_format,
    formatted,
    marked,
)
from pyfuncs.tables.table import Column

_LEAST_FOR_NAMES = 60  # Points.
_MOST_VARIABLES, _MOST_SIDE_BY_SIDE = 30, 6


@dataclass(frozen=True)
class Exhibit:
    caption: str
    table: Tabular
    note: str = ""


def members(clusters: AnyClusters) -> Exhibit:
    groups, items = shown_groups(clusters), len(clusters.groups)
    sizes = with_noise(clusters, clusters.sizes, clusters.noise)[groups]
    is_weighted, shares = clusters.data.row_weights is not None, clusters.shares[groups]
    fields = [
        Field(_("Group"), [clusters.title(group) for group in groups]),
        Field("n", sizes, COUNT),
        Field(_("Weighted share") if is_weighted else _("Percentage"), shares, PERCENT),
    ]
    for total in totals_of(clusters)[:1]:
        fields.append(Field(_("Share of {name}", name=total.name), total.shares[groups], PERCENT))
    if clusters.count > 1:
        widths = with_noise(clusters, clusters.mean_of(clusters.silhouettes.per_row))
        fields.append(Field(_("Silhouette"), widths[groups], "0.00"))
    if clusters.stability:
        jaccard = with_noise(clusters, clusters.stability.jaccard)
        fields.append(Field(_("Stability"), jaccard[groups], "0.00"))
    if items <= prose.MOST_MEMBERS_LISTED:
        names = [prose.member_names(clusters, group) for group in groups]
        fields.append(Field(_("Members"), names, runs_on=True))
    elif prose.has_own_names(clusters):
        names = [
            clusters.data.short_name(clusters.names[clusters.typical[g]]) if g != NOISE else ""
            for g in groups
        ]
        fields.append(Field(_("Most typical"), names))
    note = _("The {count} largest clusters are shown.", count=MOST_CLUSTERS)
    caption = _("The clusters of the {items}", items=prose.items(clusters))
    return Exhibit(caption, Tabular(fields), note if clusters.count > MOST_CLUSTERS else "")


def comparisons(clusters: AnyClusters, measures: Sequence[Measure]) -> Iterator[Exhibit]:
    if clusters.count < 2 and not clusters.noise:
        return
    shown = clusters.largest(MOST_CLUSTERS)
    if (found := clusters.indicators) and found.are_notable.any():
        best = np.flatnonzero(found.are_notable)[:_MOST_VARIABLES]
        table = indicators_table(clusters, best[np.argsort(found.groups[best], kind="stable")])
        yield Exhibit(_("The main indicators of the clusters"), table, indicators_note(clusters))
    for build, is_share in (_means, False), (_shares, True):
        own = [measure for measure in measures if (measure.statistic == "share") == is_share]
        ranked = sorted(own, key=lambda each: (not each.differs, -each.strength))
        kept = _whole_columns(ranked)
        chosen = [measure for measure in own if measure.column in kept]
        notes = [_("Noise is left out.")] if clusters.noise else []
        if any(measure.is_outcome for measure in chosen):
            notes.append(_("† Describes the clusters; not used to form them."))
        if len(chosen) < len(own):
            notes.append(_("The {count} variables that differ most are shown.", count=len(kept)))
        if chosen:
            yield from page_wide(build(clusters, chosen, shown.tolist(), notes), len(shown))


def _whole_columns(ranked: Sequence[Measure]) -> set[Column]:
    """The leading columns that fit, each with all of its categories."""
    lines = Counter(measure.column for measure in ranked)
    pairs = zip(lines, accumulate(lines.values()), strict=True)
    return {column for column, total in pairs if total <= _MOST_VARIABLES}


def page_wide(exhibit: Exhibit, clusters: int) -> Iterator[Exhibit]:
    """The clusters' columns, shared out over as few tables as keep every word whole."""
    names, *rest = exhibit.table.fields
    own, (total, *tests) = rest[:clusters], rest[clusters:]
    room = TEXT_WIDTH - max(_narrowest(names), _LEAST_FOR_NAMES) - sum(map(_narrowest, tests))
    fitting = int(room / max(map(_narrowest, [*own, total]))) - 1
    side_by_side = min(max(fitting, 1), _MOST_SIDE_BY_SIDE)
    tables = math.ceil(clusters / side_by_side)
    for part in range(tables):
        fields = own[part * clusters // tables : (part + 1) * clusters // tables]
        caption = _("{caption}, continued", caption=exhibit.caption) if part else exhibit.caption
        yield Exhibit(caption, Tabular([names, *fields, total, *tests]), exhibit.note)


def _narrowest(field: Field) -> float:
    return least_width([field.heading, *field.texts()])


def _means(
    clusters: AnyClusters, measures: Sequence[Measure], groups: list[int], notes: list[str]
) -> Exhibit:
    # An analysis of variance does not suit the features of a curve, a composition or a map.
    is_of_values, rows = clusters.data.likeness is VALUES, []
    tested = [each for each in measures if is_of_values or each.is_outcome]
    has_letters = False
    for measure in measures:
        found, is_tested = measure.comparison, measure in tested
        pairs = [*zip(found.means[groups], found.sds[groups], strict=True), (found.mean, found.sd)]
        digits = WHOLE_PERCENT if measure.is_share_of_lines else brief_format(pairs, found.sd)
        cells = [_mean_and_sd(mean, sd, digits) for mean, sd in pairs]
        p = found.p if measure.corrected is None else measure.corrected
        for place, group in enumerate(groups if is_tested and p < LEVEL else ()):
            cells[place] = f"{cells[place]}\xa0{found.letters[group]}".strip()
            has_letters = True
        test = (formatted(found.f, "0.00"), formatted(p, P_VALUE)) if is_tested else ("", "")
        rows.append([_name(measure), *cells, *test])
        if measure.statistic == "median":
            medians = map(measure.text, [*measure.centres[groups], measure.others(clusters.count)])
            rows.append(["\xa0" * 4 + _("median"), *medians, "", ""])
    headings = _headings(clusters, groups) + ["F", "p"] * bool(tested)
    if has_letters:
        notes.insert(0, _(LETTERS_NOTE))
    if tested:
        notes.insert(0, _("F is from a one-way analysis of variance."))
    notes += tests_note(clusters, [each.column for each in tested])
    caption = _("The variables by cluster (mean ± SD)")
    return Exhibit(caption, Tabular.of_rows(headings, rows), paragraph(notes))


def _shares(
    clusters: AnyClusters, measures: Sequence[Measure], groups: list[int], notes: list[str]
) -> Exhibit:
    rows, tested = [], []
    for measure in measures:
        marks = np.zeros(measure.count, int) if measure.marks is None else measure.marks
        cells = [formatted(measure.centres[g], marked(PERCENT, marks[g])) for g in groups]
        test = ["", ""]
        if (table := clusters.cross_tables.get(measure.column)) and measure.column not in tested:
            tested.append(measure.column)
            p = table.test.p if measure.corrected is None else measure.corrected
            test = [formatted(table.test.statistic, "0.00"), formatted(p, P_VALUE)]
        clustered = measure.others(clusters.count)  # The noise is the last group.
        rows.append([_name(measure), *cells, formatted(clustered, PERCENT), *test])
    headings = _headings(clusters, groups) + ["χ²", "p"] * bool(tested)
    notes += [_(MARKS_NOTE)] * any(each.marks is not None for each in measures)
    note = paragraph([*notes, *tests_note(clusters, tested), *permuted_note(clusters, tested)])
    caption = _("Categories by cluster (percentage of each cluster)")
    return Exhibit(caption, Tabular.of_rows(headings, rows), note)


def _headings(clusters: AnyClusters, groups: list[int]) -> list[str]:
    total = clusters.sizes.sum()
    sized = [*((clusters.title(g), clusters.sizes[g]) for g in groups), (_("Total"), total)]
    return [_("Measure"), *(f"{name}\n(n\xa0=\xa0{size:,})" for name, size in sized)]


def _name(measure: Measure) -> str:
    return f"{measure.name}\xa0†" if measure.is_outcome else measure.name


def _mean_and_sd(mean: float, sd: float, digits: str) -> str:
    if not math.isfinite(sd):
        return formatted(mean, digits)
    return f"{formatted(mean, digits).removesuffix('%')} ±\xa0{formatted(sd, digits)}"
