"""The Report's line on what was clustered, what made rows alike, and the other ways to read it."""

from collections.abc import Iterator

from pyfuncs.analysis import AnyClusters
from pyfuncs.analysis.automatic.columns import words_of
from pyfuncs.analysis.likeness import LIKENESSES, VALUES
from pyfuncs.basics.language import _
from pyfuncs.options.roles import Role
from pyfuncs.report.text import prose

_MOST_NAMED = 8


def basis(clusters: AnyClusters) -> Iterator[str]:
    data, table = clusters.data, clusters.table
    if data.samples.are_distances:
        yield _("The {items} were compared by the distances given.", items=prose.items(clusters))
        return
    names = [data.variable(name, 24) for name in clusters.features]
    columns = prose.series(names)
    if indicators := prose.indicators(clusters):
        columns = prose.series(indicators, _MOST_NAMED)
    elif len(names) > _MOST_NAMED:
        columns = _(
            "{count:,} columns, {first} to {last}", count=len(names), first=names[0], last=names[-1]
        )
    if data.of_columns:
        rows = len(data.samples.kept)
        yield _(
            "The columns were compared over {rows:,} rows: {columns}.", rows=rows, columns=columns
        )
        return
    if table.lines:
        yield _(
            "{lines:,} lines were built into one row for each {unit} (see Regrouped).",
            lines=table.lines.used,
            unit=data.short_heading(table.columns[0].name),
        )
    yield _(
        "The {items} were compared {how}, using {columns}.",
        items=prose.items(clusters),
        how=data.likeness.phrase(table),
        columns=columns,
    )
    is_guessed = clusters.options.per == "auto" or "per" in (clusters.origin.automatic or ())
    if table.lines and is_guessed:
        yield _("To cluster the lines as they stand, set per to none.")
    if is_guessed and (found := data.structure):
        yield _(
            "To cluster one row for each {unit}, set {options}.",
            unit=data.short_heading(found.unit.name),
            options=prose.series(
                _("{option} to {value}", option=name, value=value)
                for name, value in found.options.items()
                if value
            ),
        )
    if not clusters.choice:
        return
    for name in clusters.choice.readings:
        how = LIKENESSES[name].phrase(table)
        yield _("To compare them {how}, set compare_by to {name}.", how=how, name=name)
    idle = [each.name for each in words_of(table) if each.role is Role.DESCRIBE]
    if idle and data.likeness is VALUES:
        yield _(
            "These columns of categories only describe the clusters: {names}. To let them shape "
            "the clusters, make them features.",
            names=prose.series((data.short_heading(name, 24) for name in idle), most=5),
        )
