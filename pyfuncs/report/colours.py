"""One colour for each cluster, the same in every figure and sheet."""

import colorsys
from functools import lru_cache

NOISE_GREY = "#B3B3B3"
INK = "#333333"
# Okabe and Ito's set, then Paul Tol's muted one: both are made for colour-blind readers.
_SAFE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#332288", "#999933", "#882255", "#44AA99", "#DDCC77", "#117733", "#AA4499", "#661100"),
)
_GOLDEN_TURN = 0.381966


@lru_cache(maxsize=1024)
def colour_of(group: int) -> str:
    """`group` is the cluster's position among the clusters, or -1 for noise."""
    if group < len(_SAFE):
        return NOISE_GREY if group < 0 else _SAFE[group]
    # No set this large is safe for everyone, so lightness varies as well as hue.
    rgb = colorsys.hls_to_rgb(group * _GOLDEN_TURN % 1, (0.33, 0.5, 0.67)[group % 3], 0.62)
    return "#" + "".join(f"{round(255 * part):02X}" for part in rgb)


def ink_on(fill: str) -> str:
    red, green, blue = bytes.fromhex(fill[1:])
    return "#000000" if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#FFFFFF"
