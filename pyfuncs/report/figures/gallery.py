"""A run's figures as plots for the writers. Each appears only where it says something."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from pyfuncs.analysis import AnyClusters
from pyfuncs.analysis.likeness import COMPOSITION, PATTERN, PLACE, VALUES
from pyfuncs.basics.language import _, current_language, speaking
from pyfuncs.options import Options
from pyfuncs.report.figures import fonts, painter, views
from pyfuncs.report.figures.canvas import MARGIN, Canvas, Drawing
from pyfuncs.report.figures.cluster_lines import cluster_lines
from pyfuncs.report.figures.compared import series_in
from pyfuncs.report.figures.plot import Plot
from pyfuncs.report.figures.profile_map import MOST_PROFILED, profile_heat_map
from pyfuncs.report.figures.scatter import scatter
from pyfuncs.report.figures.tree_shape import ALL_LEAVES_UP_TO
from pyfuncs.tables.table import Column

_POINTS_PER_MM = 72 / 25.4
_FEWEST_FEATURED = 3
_MOST_FOR_A_PAIR = 10  # Features that two of them can stand for.
_MOST_UNDER_A_CURVE = 10
_HEAT, _METHOD, _PAIR = "heat map", "method", "scatter"  # Settled for each run.
# The featured figures in their order. Of each entry, the first that exists is taken.
_FEATURED = {
    VALUES: [[_HEAT], [_METHOD], ["cluster_lines", "principal_coordinates", _PAIR]],
    PATTERN: [["cluster_lines"], ["clustered_heat_map", _HEAT], [_METHOD]],
    COMPOSITION: [
        ["principal_coordinates", "principal_components", "cluster_scatter"],
        [_METHOD],
        [_HEAT],
    ],
    PLACE: [["cluster_scatter"], [_METHOD]],
}


class Figure(NamedTuple):
    name: str
    drawing: Drawing | None
    featured: bool = False


def gallery(clusters: AnyClusters, *own: Figure) -> list[Figure]:
    """Add the shared figures to a method's own, whose main one is first, and feature a few."""
    shared = [
        Figure("cluster_lines", cluster_lines(clusters)),
        Figure("profile_heat_map", profile_heat_map(clusters)),
        *_scatters(clusters),
    ]
    drawn = {each.name: each for each in [*own[:2], *shared, *own[2:]] if each.drawing}
    data, has_words = clusters.data, not clusters.data.samples.are_numbers
    # Means suit many rows of few columns, and only they show words. Known groups need the rows.
    suits_means = len(clusters.labels) > ALL_LEAVES_UP_TO and len(data.features) <= MOST_PROFILED
    shows_means = has_words or (suits_means and not clusters.known_groups)
    is_wide = has_words or len(data.features) > _MOST_FOR_A_PAIR
    heat_maps = ["profile_heat_map", "clustered_heat_map"]
    meant = {
        _HEAT: heat_maps if shows_means else heat_maps[::-1],
        _METHOD: [each.name for each in own[:1]],
        _PAIR: ["principal_components"] * is_wide + ["separating_scatter", "cluster_scatter"],
    }
    entries = _FEATURED[data.likeness]
    if data.likeness is VALUES and any(each.period for each in data.features):
        entries = [["cluster_lines"], [_HEAT], [_METHOD]]  # A panel's trajectories.
    elif data.likeness is PATTERN and suits_means and _is_battery(data.features):
        entries = [["profile_heat_map"], ["cluster_lines"], [_METHOD]]
    featured: list[str] = []
    for entry in entries:
        featured += [name for key in entry for name in meant.get(key, [key]) if name in drawn][:1]
    spare = [name for name in drawn if name not in featured]
    featured += spare[: max(0, _FEWEST_FEATURED - len(featured))]
    return [drawn.pop(name)._replace(featured=True) for name in featured] + list(drawn.values())


def _is_battery(features: Sequence[Column]) -> bool:
    """Whether the columns are no series, and too many to be named under a curve."""
    return len(features) > _MOST_UNDER_A_CURVE and not series_in(features)


def plots_of(figures: Iterable[Figure], options: Options) -> list[Plot]:
    lay_out = partial(_lay_out, options, current_language())
    plots = [
        Plot(name, drawing.caption, featured, partial(lay_out, drawing))
        for name, drawing, featured in figures
        if drawing
    ]
    for kind, plot in product(painter.painted_ahead(), plots):
        plot.paint(kind)
    return plots


def font_notices(clusters: AnyClusters, plots: Sequence[Plot]) -> Iterator[str]:
    if (asked := clusters.options.figure_font) and not fonts.named_font(asked):
        yield _(
            'The font "{asked}" is not installed, so the figures use {used}.',
            asked=asked,
            used=fonts.main_font(asked, current_language()),
        )
    if any(plot.lacks_glyphs for plot in plots):
        yield _(
            "Some characters show as boxes in the figures, because no installed font has them. "
            "For Chinese, install Noto Sans CJK SC."
        )


def _lay_out(options: Options, language: str, drawing: Drawing) -> Canvas:
    canvas = Canvas(
        options.figure_width * _POINTS_PER_MM,
        fonts.Lettering(fonts.main_font(options.figure_font, language)),
        grey=options.figure_style == "grey",
    )
    with speaking(language):
        drawing.draw(canvas)
    canvas.height += MARGIN
    return canvas


def _scatters(clusters: AnyClusters) -> Iterator[Figure]:
    data, best = clusters.data, views.separating_view(clusters)
    if best:
        yield Figure("separating_scatter", scatter(clusters, best))
    yield Figure("cluster_scatter", scatter(clusters, views.first_view(clusters)))
    if not data.has_features or len(data.features) <= 2 or data.space.metric.takes_text:
        return
    if not data.space.has_means:
        view = views.principal_coordinates(clusters)
        yield Figure("principal_coordinates", scatter(clusters, view))
    elif data.space.points.shape[1] > 1 and sum(each.is_numeric for each in data.features) > 1:
        yield Figure(
            "principal_components", scatter(clusters, views.principal_components(clusters))
        )
