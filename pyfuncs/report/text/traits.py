"""The variables in which a cluster is higher or lower than the other rows."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from pyfuncs.basics.language import N_, _
from pyfuncs.report.text import prose
from pyfuncs.report.text.measures import Measure
from pyfuncs.tables.table import Column

MOST_TRAITS = 3
_NOTABLE, _MARKED = 0.4, 0.8  # Standard deviations.
_FEWEST_FOR_ALL = 4  # Fewer variables are simply named.
_MOSTLY = 0.75
_MOST_TIERS = 5
_WITH_NUMBERS = {
    "mean": N_("{name} (mean {own}, others {others})"),
    "median": N_("{name} (median {own}, others {others})"),
    "share": N_("{name} ({own}, others {others})"),
}
_THROUGHOUT = {
    ("mean", True): N_("has higher means than the rest in all {count} variables, most in {names}"),
    ("mean", False): N_("has lower means than the rest in all {count} variables, most in {names}"),
    ("median", True): N_(
        "has higher medians than the rest in all {count} variables, most in {names}"
    ),
    ("median", False): N_(
        "has lower medians than the rest in all {count} variables, most in {names}"
    ),
}


class Character(NamedTuple):
    """What sets one cluster apart."""

    said: str  # The rest of a sentence that begins with the cluster.
    traits: Sequence[str]  # For the slide, the strongest first.
    shown: Sequence[Column | Measure]  # What the traits speak of, which the slide must show.
    words: Sequence[str] = ()  # For a name, where the traits would not do.


class _Trait(NamedTuple):
    measure: Measure
    text: str
    is_high: bool


def by_values(measures: Sequence[Measure], group: int) -> Character:
    shaping = [measure for measure in measures if not measure.is_outcome]
    if not any(0 < each.sizes[group] < each.sizes.sum() for each in shaping):
        return Character("", [], [])
    notable = [measure for measure in shaping if abs(measure.leans[group]) >= _NOTABLE]
    notable.sort(key=lambda measure: -abs(measure.leans[group]))
    statistic = "median" if any(each.statistic == "median" for each in shaping) else "mean"
    if group == _middle_tier(shaping):
        between = sum(_is_between(measure, group) for measure in shaping)
        where = _("{between} of the {count} variables", between=between, count=len(shaping))
        said = _(
            "is the middle tier: its {centres} lie between those of other clusters in {where}",
            centres=_("medians") if statistic == "median" else _("means"),
            where=_("every variable") if between == len(shaping) else where,
        )
        return Character(said, [_("middle tier")], [])

    high, low = (list(islice(_leaning(notable, group, way), MOST_TRAITS)) for way in (1, -1))
    main = sorted(high + low, key=lambda trait: notable.index(trait.measure))[:MOST_TRAITS]
    if not main:
        return Character(_("stands out from the rest on no single variable"), [], [])
    shown = [trait.measure for trait in main]
    ways = {True: _("high {name}"), False: _("low {name}")}
    words = [ways[trait.is_high].format(name=trait.measure.name) for trait in main]
    names = {"high": prose.series(t.text for t in high), "low": prose.series(t.text for t in low)}
    leaning = _leaning(notable, group, 1 if high else -1)
    if len(notable) == len(shaping) >= _FEWEST_FOR_ALL and len(list(leaning)) == len(shaping):
        template = _(_THROUGHOUT[statistic, bool(high)])
        said = template.format(count=len(shaping), names=names["high" if high else "low"])
        every = f"{'▲' if high else '▼'} {_('all {count} variables', count=len(shaping))}"
        general = _("high on all") if high else _("low on all")
        return Character(said, [every], shown, [general])
    if high and low:
        said = _("is high in {high}, and low in {low}", **names)
    else:
        said = _("is high in {high}", **names) if high else _("is low in {low}", **names)
    if shown[0].relative is not None:
        said = _("{said}, for its own level", said=said)
    traits = [f"{'▲' if trait.is_high else '▼'} {trait.measure.name}" for trait in main]
    return Character(said, traits, shown, words)


def _is_between(measure: Measure, group: int) -> bool:
    centres, own = measure.centres[:-1], measure.centres[group]
    return bool((centres < own).any() and (centres > own).any())


def _middle_tier(measures: Sequence[Measure]) -> int | None:
    """The one cluster that has the same two on either side of it in most of the variables.

    It leans one way only because they differ in size.
    """
    if measures[0].count > _MOST_TIERS + 1 or measures[0].relative is not None:
        return None
    centres = np.array([each.centres[:-1] for each in measures])
    is_above = (centres[:, :, None] > centres[:, None, :]).mean(axis=0) >= _MOSTLY
    middles = np.flatnonzero(is_above.any(axis=0) & is_above.any(axis=1)).tolist()
    if len(middles) != 1:
        return None
    marked = (each for each in measures if abs(each.leans[middles[0]]) >= _MARKED)
    between = sum(_is_between(each, middles[0]) for each in measures)
    is_plain = all(_is_between(each, middles[0]) for each in marked)
    return int(middles[0]) if is_plain and between >= _MOSTLY * len(measures) else None


def _leaning(measures: Sequence[Measure], group: int, sign: int) -> Iterator[_Trait]:
    for measure in (each for each in measures if sign * each.leans[group] > 0):
        own, others = measure.centres[group], measure.others(group)
        if sign * (own - others) > 0:  # Ranks can differ where medians do not.
            numbers = {"own": measure.text(own), "others": measure.text(others)}
            text = _(_WITH_NUMBERS[measure.statistic], name=measure.name, **numbers)
            yield _Trait(measure, text, sign > 0)
        elif measure.relative is not None:
            yield _Trait(measure, measure.name, sign > 0)
