"""The installed fonts that figures are drawn with."""

from functools import cache

_LATIN = ("Arial", "Helvetica", "Liberation Sans")
_CHINESE = (
    *("Microsoft YaHei", "DengXian", "SimHei", "SimSun"),
    *("PingFang SC", "Hiragino Sans GB", "Heiti SC", "STHeiti", "Arial Unicode MS", "Songti SC"),
    *("Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei"),
    "Noto Sans CJK JP",
)
_OTHER_SCRIPTS = ("Malgun Gothic", "Apple SD Gothic Neo", "Leelawadee UI", "Thonburi", "Nirmala UI")


def chinese_font() -> str | None:
    return next(iter(_installed(_CHINESE)), None)


def font_families() -> list[str]:
    """Each character is drawn with the first of these that has it."""
    first = [*_installed(_LATIN)[:1], "DejaVu Sans", *_installed(_CHINESE)[:1]]
    return first + _installed(_OTHER_SCRIPTS)


@cache
def _installed(names: tuple[str, ...]) -> list[str]:
    from matplotlib.font_manager import fontManager

    known = set(fontManager.get_font_names())
    return [name for name in names if name in known]
