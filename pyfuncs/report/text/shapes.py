"""The shape of each cluster's curve: it rises, falls, peaks or changes little."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from pyfuncs.analysis.grouping import Grouping
from pyfuncs.basics.arrays import Floats
from pyfuncs.basics.language import _
from pyfuncs.numerics.automatic.vote import fewest_members
from pyfuncs.report.figures.compared import compared
from pyfuncs.report.text import prose
from pyfuncs.report.text.numbers import brief_format, formatted
from pyfuncs.report.text.traits import Character
from pyfuncs.tables.table import Column

_LITTLE = 0.25  # Of the largest swing that a sizeable cluster has.
_LITTLE_RATIO = 1.25
_END_TO_END = 0.85  # Of its swing, which a rising curve covers from its start to its end.
_STEADY = 0.7  # A correlation with time.
_MOST_INDICATORS = 3


class Curves:
    """The clusters' mean curves of one indicator, as they were compared."""

    def __init__(self, grouping: Grouping, periods: dict[Column, str]) -> None:
        self.grouping, self.columns = grouping, list(periods)
        self.periods = [grouping.data.short_heading(each, 24) for each in periods.values()]
        shown = compared(grouping.data, self.columns)
        means = np.array([grouping.weighted_mean_of(each) for each in shown.values.T]).T
        self.curves = np.ma.masked_invalid(means)
        self.swings = np.ma.ptp(self.curves, axis=1).filled(0)
        is_large = grouping.sizes >= min(fewest_members(len(grouping.groups)), grouping.sizes.max())
        self.little = _LITTLE * self.swings[is_large].max()
        self.little = min(self.little, np.log10(_LITTLE_RATIO)) if shown.are_ratios else self.little

    def character(self, group: int) -> Character:
        curve, swing = self.curves[group], self.swings[group]
        if swing <= self.little:
            return Character(_("changes little, beside the other clusters"), [_("steady")], [])
        known = np.flatnonzero(~np.ma.getmaskarray(curve))
        first, last, peak, low = known[0], known[-1], int(curve.argmax()), int(curve.argmin())
        trend = _trend(curve.compressed())
        ends = {"first": self.periods[first], "last": self.periods[last]}
        if trend > 0:
            said, traits = _("rises from {first} to {last}", **ends), [f"▲ {_('rising')}"]
            said += self._means(group, first, last, _(" (mean {low} to {high})"))
        elif trend < 0:
            said, traits = _("falls from {first} to {last}", **ends), [f"▼ {_('falling')}"]
            said += self._means(group, last, first, _(" (mean {high} to {low})"))
        else:
            ends = {"peak": self.periods[peak], "low": self.periods[low]}
            said = _("peaks in {peak} and is lowest in {low}", **ends)
            said += self._means(group, low, peak, _(" (mean {high} against {low})"))
            traits = [f"▲ {_('peak in {peak}', **ends)}", f"▼ {_('dip in {low}', **ends)}"]
            # The lowest point of a flat stretch is no dip, nor its highest a peak.
            usual = (np.median(curve.compressed()) - curve.min()) / swing
            traits = list(compress(traits, (usual <= 1 - _LITTLE, usual >= _LITTLE)))
        shown = (first, last) if trend else (peak, low)
        return Character(said, traits, [self.columns[place] for place in shown])

    def _means(self, group: int, lower: int, higher: int, template: str) -> str:
        """In the table's units, unless a few large rows turn the means against the curve."""
        low, high = (self.grouping.centres_of(self.columns[at])[group] for at in (lower, higher))
        if not low < high:
            return ""
        digits = brief_format([low, high], high - low)
        return template.format(low=formatted(low, digits), high=formatted(high, digits))


def by_shape(indicators: dict[str, Curves], group: int) -> Character:
    if len(indicators) == 1:
        return next(iter(indicators.values())).character(group)
    swinging = sorted(indicators, key=lambda name: -indicators[name].swings[group])
    each = {name: indicators[name].character(group) for name in swinging[:_MOST_INDICATORS]}
    parts = (_("{name} {said}", name=name, said=own.said) for name, own in each.items())
    traits: Sequence[str] = [
        _("{trait}: {name}", trait=own.traits[0], name=name) for name, own in each.items()
    ]
    return Character(_("is where {parts}", parts=prose.series(parts)), traits, [])


def _trend(curve: Floats) -> int:
    """1 for a curve that rises, -1 for one that falls, and 0 for any other."""
    change = (curve[-1] - curve[0]) / np.ptp(curve)
    steadiness = np.corrcoef(curve / np.ptp(curve), np.arange(len(curve)))[0, 1]
    is_trend = abs(change) >= _END_TO_END and steadiness * np.sign(change) >= _STEADY
    return int(np.sign(change)) if is_trend else 0
