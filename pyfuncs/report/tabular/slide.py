"""The Report's tables, with a column for each cluster: the slide, and the scores."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pyfuncs.analysis.grouping import NOISE, Grouping
from pyfuncs.basics.arrays import Floats, Ints
from pyfuncs.basics.language import N_, _, paragraph
from pyfuncs.basics.shortening import text_width
from pyfuncs.options.roles import Role
from pyfuncs.report.document import Block, Field, Tabular, Text
from pyfuncs.report.figures.colours import colour_of
from pyfuncs.report.text import portraits, prose
from pyfuncs.report.text.characters import radii
from pyfuncs.report.text.measures import Measure, totals_of
from pyfuncs.report.text.numbers import COUNT, GENERAL, PERCENT, brief_format, marked
from pyfuncs.report.text.traits import Character

MOST_CLUSTERS = 12
MARKS_NOTE = N_(
    "▲ and ▼ after a number mark more or fewer than chance would give (adjusted residual beyond "
    "±1.96), where the χ² test is significant."
)
_MOST_TOTALS, _MOST_CATEGORIES = 7, 5
_MOST_MEASURES, _MOST_OUTCOMES, _MOST_MEMBERS = 12, 4, 8
_LONGEST_MEMBER_LIST = 170  # Characters: all of 26 provinces.
_SLIGHT, _STRONG = 0.15, 0.6  # Standard deviations from the total.
_ABOVE, _BELOW = ("#FCE4D6", "#F4B69B"), ("#DEEBF7", "#A9CBE8")  # Slightly, and strongly.
_FIRST_WIDTH, _TOTAL_WIDTH, _CLUSTERS_WIDTH, _NARROWEST, _WIDEST = 28, 10, 66, 15, 25


@dataclass(frozen=True)
class Line:
    name: str
    cells: Sequence[object]  # One for each cluster shown, and then the total.
    number_format: str = GENERAL
    fills: Sequence[str | None] | None = None
    marks: Sequence[int] = ()  # For each cell, 1 or -1 if it differs.


def shown_groups(grouping: Grouping) -> list[int]:
    return [*grouping.largest(MOST_CLUSTERS).tolist(), *([NOISE] if grouping.noise else [])]


def side_by_side(
    grouping: Grouping, corner: str, lines: Sequence[Line], total: str = ""
) -> Tabular:
    groups = shown_groups(grouping)
    texts = (cell for line in lines for cell in line.cells if isinstance(cell, str))
    traits = (part for text in texts for part in text.split("\n") if part.startswith(("▲", "▼")))
    longest = min(max(map(text_width, traits), default=0) + 3, _WIDEST)
    width = max(_CLUSTERS_WIDTH / len(groups), _NARROWEST, longest)

    def column(place: int, heading: str, fill: str | None, width: float) -> Field:
        cells = [line.cells[place] for line in lines]
        formats = [marked(n.number_format, n.marks[place] if n.marks else 0) for n in lines]
        fills = [line.fills[place] if line.fills else None for line in lines]
        return Field(heading, cells, formats, fills, fill, width=width)

    return Tabular(
        [
            Field(corner, [line.name for line in lines], width=_FIRST_WIDTH),
            *(column(i, grouping.title(g), colour_of(g), width) for i, g in enumerate(groups)),
            column(-1, total or _("Total"), None, _TOTAL_WIDTH),
        ],
        is_ruled=True,
    )


def slide(
    grouping: Grouping, measures: Sequence[Measure], character: Callable[[int], Character]
) -> Iterator[Block]:
    groups = shown_groups(grouping)
    characters = [character(group) for group in groups if group != NOISE]
    chosen, blanks = _chosen(measures, characters), [None] * (len(groups) + 1 - len(characters))
    lines = list(_size_lines(grouping, groups))
    if any(each.traits for each in characters):
        traits = ("\n".join(each.traits) for each in characters)
        lines.append(Line(_("Main traits"), [*traits, *blanks]))
    lines += _total_lines(grouping, groups)
    if places := prose.places(grouping):
        own = groups[: len(characters)]
        lines.append(Line(_("Centre"), [*(places[group] for group in own), *blanks]))
        kilometres = radii(grouping)[own]
        lines.append(Line(_("Radius (km)"), [*kilometres, *blanks], brief_format(kilometres, 0)))
        chosen = [each for each in chosen if each.is_outcome]
    if len(grouping.groups) <= prose.MOST_MEMBERS_LISTED and prose.has_own_names(grouping):
        names = [_members(grouping, group) for group in groups if group != NOISE]
        lines.append(Line(_("Members"), [*names, *blanks]))
    yield side_by_side(grouping, "", lines + [_measure_line(each, groups) for each in chosen])
    if note := paragraph(_notes(grouping, measures, chosen)):
        yield Text(note, "note")


def scores(grouping: Grouping, fields: Sequence[Field], totals: dict[str, float]) -> Tabular:
    """Columns of ClusterSummary, turned on their side."""
    lines = []
    for field in fields:
        cells = [*(field.values[g] for g in shown_groups(grouping)), totals.get(field.heading)]
        lines.append(Line(field.heading, cells, str(field.formats or GENERAL)))
    return side_by_side(grouping, "", lines)


def _size_lines(grouping: Grouping, groups: list[int]) -> Iterator[Line]:
    yield _summed(_("Size"), np.append(grouping.sizes, grouping.noise), groups, COUNT)
    if grouping.data.row_weights is None:
        yield _summed(_("Share"), grouping.shares, groups, PERCENT)
    else:
        yield _summed(_("Weighted size"), grouping.sum_of(), groups)
        yield _summed(_("Weighted share"), grouping.shares, groups, PERCENT)


def _total_lines(grouping: Grouping, groups: list[int]) -> Iterator[Line]:
    for place, total in enumerate(totals_of(grouping)[:_MOST_TOTALS]):
        if not place:
            yield _summed(_("Sum of {name}", name=total.name), total.sums, groups)
        yield _summed(_("Share of {name}", name=total.name), total.shares, groups, PERCENT)


def _summed(name: str, values: Floats | Ints, groups: list[int], shown_as: str = "") -> Line:
    shown_as = shown_as or (COUNT if np.abs(values).max() >= 100 else brief_format(values, 0))
    return Line(name, [*values[groups].tolist(), values.sum().item()], shown_as)


def _chosen(measures: Sequence[Measure], characters: Sequence[Character]) -> list[Measure]:
    """The features that the traits name and then the most telling, and then the outcomes."""
    differing = portraits.differing_outcomes(measures)
    plain = [each for each in measures if each.column.role is Role.DESCRIBE and not each.category]
    leading = list(dict.fromkeys(differing + plain))[:_MOST_OUTCOMES]
    outcomes = []
    for first in leading:
        own = [each for each in measures if each.column is first.column]
        outcomes += own if len(own) <= _MOST_CATEGORIES else [first]
    named = {each for character in characters for each in character.shown}
    features = [each for each in measures if not each.is_outcome]
    needed = {each for each in features if each in named or each.column in named}
    best = sorted(features, key=lambda each: (each not in needed, -each.strength))
    room = _MOST_MEASURES - (len(leading) if len(features) > _MOST_MEASURES else 0)
    kept = set(best[: max(room, len(needed))])
    return [each for each in features if each in kept] + outcomes


def _members(grouping: Grouping, group: int) -> str:
    names = prose.member_names(grouping, group)
    is_short = text_width(names) <= _LONGEST_MEMBER_LIST
    return names if is_short else prose.member_names(grouping, group, _MOST_MEMBERS)


def _measure_line(measure: Measure, groups: Sequence[int]) -> Line:
    name = (
        _("{name} (median)", name=measure.name) if measure.statistic == "median" else measure.name
    )
    return Line(
        f"{name} *" if measure.is_outcome else name,
        [*measure.centres[groups].tolist(), measure.total],
        measure.number_format,
        [*(_shade(measure, group) for group in groups), None],
        () if measure.marks is None else [*measure.marks[groups].tolist(), 0],
    )


def _shade(measure: Measure, group: int) -> str | None:
    offset = measure.offsets[group]
    agrees = measure.relative is not None or offset * (measure.centres[group] - measure.total) > 0
    is_chance = measure.is_outcome and not measure.differs
    if is_chance or not (abs(offset) >= _SLIGHT and agrees):
        return None
    slightly, strongly = _ABOVE if offset > 0 else _BELOW
    return strongly if abs(offset) >= _STRONG else slightly


def _notes(
    grouping: Grouping, measures: Sequence[Measure], chosen: Sequence[Measure]
) -> Iterator[str]:
    if chosen and grouping.data.row_weights is not None:
        yield _("Weighted means and shares, in the data's own units.")
    elif chosen:
        yield _("Means, unless marked, in the data's own units.")
    if any(each.relative is not None for each in chosen):
        yield _("Orange is high for the cluster's own level, beside the other rows; blue is low.")
    elif chosen:
        yield _("Orange is above the total and blue below.")
    if any(each.marks is not None for each in chosen):
        yield _(MARKS_NOTE)
    if any(measure.is_outcome for measure in chosen):
        yield _("* Describes the clusters; not used to form them.")
    if {each.column for each in measures} - {each.column for each in chosen}:
        yield _("Profile has every variable.")
    if grouping.count > MOST_CLUSTERS:
        yield _("The {count} largest clusters are shown.", count=MOST_CLUSTERS)
