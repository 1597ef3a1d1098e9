"""The Profile sheet: what sets each cluster apart."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from pyfuncs.analysis import AnyClusters
from pyfuncs.analysis.grouping import Grouping
from pyfuncs.analysis.likeness import VALUES
from pyfuncs.basics.arrays import Ints
from pyfuncs.basics.language import N_, _, paragraph
from pyfuncs.numerics.differences import LEVEL, MOST_LETTERED, effective, kruskal_wallis
from pyfuncs.numerics.permutations import MOST_ROWS, permutations_for
from pyfuncs.options.roles import ROLE_LABELS, Role
from pyfuncs.report.document import Block, Field, Tabular, Text
from pyfuncs.report.figures.colours import colour_of
from pyfuncs.report.tabular.data_tables import cluster_field, name_fields
from pyfuncs.report.tabular.slide import MARKS_NOTE
from pyfuncs.report.text import prose
from pyfuncs.report.text.numbers import P_VALUE, PERCENT, SCORE, WHOLE, marked, number_format
from pyfuncs.tables.table import Column

LETTERS_NOTE = N_("Clusters that share no letter differ by Tukey's test (p < 0.05).")
_MOST_CLUSTERS = 50
_MOST_FORMATS = 60  # Variables that each get their own number of decimals.


def profile_blocks(clusters: AnyClusters) -> Iterator[Block]:
    shown = clusters.largest(_MOST_CLUSTERS)
    if clusters.comparisons:
        tests = list(_test_fields(clusters, shown))
        yield Tabular([*variables_table(clusters, shown, clusters.title).fields, *tests])
        yield Text(paragraph(_notes(clusters, has_tests=bool(tests))), "note")
        if len(shown) < clusters.count:
            yield Text(_("The {count} largest clusters are shown.", count=len(shown)), "note")
        yield Text(_("Who is in each cluster"), "heading")
    yield members_table(clusters)
    if found := clusters.indicators:
        yield Text(_("Indicator values"), "heading")
        yield indicators_table(clusters, np.argsort(found.groups, kind="stable"))
        yield Text(indicators_note(clusters), "note")
    yield from _categories(clusters, shown)


def variables_table(grouping: Grouping, shown: Ints, title: Callable[[int], str]) -> Tabular:
    columns, found = list(grouping.comparisons), list(grouping.comparisons.values())
    formats = [number_format([*each.means, each.sd]) for each in found]
    if len(found) > _MOST_FORMATS:
        formats = [number_format([each.sd for each in found])] * len(found)
    after_mean = ['"± "' + each for each in formats]
    fields = [
        Field(_("Variable"), [column.name for column in columns]),
        Field(_("Role"), [_(ROLE_LABELS[column.role]) for column in columns]),
    ]
    for group in shown.tolist():
        name, fill = title(group), colour_of(group)
        means, sds = [each.means[group] for each in found], [each.sds[group] for each in found]
        fields.append(Field(_("{cluster} mean", cluster=name), means, formats, heading_fill=fill))
        fields.append(Field(_("{cluster} SD", cluster=name), sds, after_mean, heading_fill=fill))
    return Tabular(
        [
            *fields,
            Field(_("Overall mean"), [each.mean for each in found], formats),
            Field(_("Overall SD"), [each.sd for each in found], after_mean),
            Field("F", [each.f for each in found], "0.00"),
            Field(_("p (descriptive)"), [each.p for each in found], P_VALUE),
            Field(_("Eta squared"), [each.eta_squared for each in found], SCORE),
        ]
    )


def _test_fields(grouping: Grouping, shown: Ints) -> Iterator[Field]:
    """An analysis of variance does not suit the features of a curve, a composition or a map."""
    columns, is_of_values = list(grouping.comparisons), grouping.data.likeness is VALUES
    tested = {each for each in columns if is_of_values or each.role is Role.DESCRIBE}
    if not tested or grouping.count < 2:
        return
    groups = grouping.groups, grouping.count, grouping.data.row_weights
    statistics, ps = np.array(
        [
            kruskal_wallis(grouping.values_of(each), *groups) if each in tested else [np.nan] * 2
            for each in columns
        ]
    ).T
    yield Field(_("Kruskal–Wallis H"), statistics, "0.00")
    yield Field(_("p (Kruskal–Wallis)"), ps, P_VALUE)
    if not grouping.corrected.keys().isdisjoint(columns):
        yield Field(_("p (corrected)"), [grouping.corrected.get(c) for c in columns], P_VALUE)
    for group in shown.tolist() if grouping.count <= MOST_LETTERED else ():
        letters = [grouping.comparisons[c].letters[group] if c in tested else "" for c in columns]
        heading = _("{cluster} letter", cluster=grouping.title(group))
        yield Field(heading, letters, heading_fill=colour_of(group))


def _notes(grouping: Grouping, has_tests: bool) -> Iterator[str]:
    yield _(
        "Means and sample SDs in the data's own units. Eta squared is the share of a "
        "variable's variance that lies between the clusters."
    )
    if grouping.noise:
        yield _("Noise is left out.")
    if has_tests and grouping.count <= MOST_LETTERED:
        yield _(LETTERS_NOTE)
    yield from tests_note(grouping, grouping.comparisons)


def tests_note(grouping: Grouping, columns: Iterable[Column]) -> Iterator[str]:
    """Say which p values are real tests, and what the weights did."""
    are_real = {column in grouping.corrected for column in columns}
    if False in are_real:
        yield _(
            "For the variables that formed the clusters, p values are descriptive and no test: "
            "the groups came from these same data."
        )
    if True in are_real:
        yield _("A variable that had no part in forming the clusters gets a real test.")
        if (count := np.isfinite(list(grouping.corrected.values())).sum()) > 1:
            yield _(
                "Its p is corrected for the {count} such tests (Benjamini–Hochberg).", count=count
            )
    if column := grouping.table.row_weights:
        yield _(
            "Weighted by {name}; tests use the effective sample size, {size:,.0f}.",
            name=grouping.data.short_heading(column.name),
            size=effective(grouping.weights).sum(),
        )


def permuted_note(grouping: Grouping, columns: Iterable[Column]) -> Iterator[str]:
    if any(grouping.cross_tables[column].is_permuted for column in columns):
        yield _("Where many cells expect fewer than 5, p comes from permutations.")


def indicators_table(grouping: Grouping, places: Ints) -> Tabular:
    """The indicators at these places among the best."""
    found, features = grouping.indicators, grouping.data.features
    assert found
    return Tabular(
        [
            Field(_("Indicator"), [features[each].name for each in found.species[places]]),
            Field(_("Group"), [grouping.title(group) for group in found.groups[places].tolist()]),
            Field(_("Specificity"), found.specificity[places], SCORE),
            Field(_("Fidelity"), found.fidelity[places], SCORE),
            Field("IndVal", found.values[places], SCORE),
            Field("p", found.p[places], P_VALUE),
        ]
    )


def indicators_note(grouping: Grouping) -> str:
    rows = int(grouping.sizes.sum())
    said = _(
        "IndVal is specificity (the cluster's part of the clusters' mean abundances) times "
        "fidelity (the share of its rows that hold the indicator). The p values, from {count} "
        "permutations, are descriptive: the clusters came from these same data.",
        count=permutations_for(rows),
    )
    sampled = _("Permutations used {rows:,} random rows.", rows=MOST_ROWS)
    return paragraph([said, sampled if rows > MOST_ROWS else ""])


def members_table(clusters: AnyClusters) -> Tabular:
    groups = range(clusters.count)
    place = _("Column") if clusters.data.of_columns else _("Row")
    fields = [
        replace(cluster_field(clusters, groups), heading=_("Group")),
        Field(_("Size"), clusters.sizes),
        Field(_("Most typical"), [clusters.names[item] for item in clusters.typical]),
        Field(place, clusters.rows[clusters.typical]),
        *name_fields(clusters, groups),
    ]
    if len(clusters.labels) <= prose.MOST_MEMBERS_LISTED:
        names = [prose.member_names(clusters, group) for group in groups]
        fields.append(Field(_("Members"), names, runs_on=True))
    return Tabular(fields)


def _categories(grouping: Grouping, shown: Ints) -> Iterator[Block]:
    """Each category's share of each cluster, with its column's χ² test on its first line."""
    variables = set(grouping.variables)
    tables = {column: own for column, own in grouping.cross_tables.items() if column in variables}
    if not tables:
        return
    names, shares, marks, tests = [], [], [], list[tuple[float, ...]]()
    for column, table in tables.items():
        counts = np.column_stack([table.counts[:, shown], table.counts.sum(axis=1)])
        with np.errstate(invalid="ignore"):
            shares.append(counts / counts.sum(axis=0))
        test, corrected = table.test, grouping.corrected.get(column, np.nan)
        marks.append(test.marks[:, shown] * (np.fmax(corrected, test.p) < LEVEL))
        names += [(column.name, name) for name in table.names]
        tests += [(test.statistic, test.freedom, test.p, corrected)]
        tests += [(np.nan,) * 4] * (len(table.names) - 1)
    *each, overall = np.vstack(shares).T
    statistics, freedoms, ps, corrected_ps = np.array(tests).T
    fields = [Field(_("Variable"), [name for name, _category in names])]
    fields.append(Field(_("Category"), [category for _name, category in names]))
    for group, own, signs in zip(shown.tolist(), each, np.vstack(marks).T, strict=True):
        formats = [marked(PERCENT, sign) for sign in signs.tolist()]
        fields.append(Field(grouping.title(group), own, formats, None, colour_of(group)))
    fields.append(Field(_("All clusters"), overall, PERCENT))
    yield Text(_("Share of each category within each cluster"), "heading")
    if grouping.count < 2:
        yield Tabular(fields)
        return
    fields += [Field("χ²", statistics, "0.00"), Field(_("df"), freedoms, WHOLE)]
    fields.append(Field("p", ps, P_VALUE))
    if not np.isnan(corrected_ps).all():
        fields.append(Field(_("p (corrected)"), corrected_ps, P_VALUE))
    yield Tabular(fields)
    tested = [column for column in tables if column is not grouping.known_groups]
    notes = [_(MARKS_NOTE), *tests_note(grouping, tested), *permuted_note(grouping, tables)]
    yield Text(paragraph(notes), "note")
