"""How many digits a number deserves, in a cell and in a sentence."""

import math
import re
import unicodedata

import numpy as np
from numpy.typing import ArrayLike

GENERAL = ""
WHOLE = "0"
SCORE = "0.000"
PERCENT = "0.0%"
_SCIENTIFIC = "0.000E+00"


def number_format(numbers: ArrayLike) -> str:
    """One format for numbers that stand together: about four digits of a typical one."""
    sizes = np.abs(np.asarray(numbers, dtype=float))
    sizes = sizes[np.isfinite(sizes)]
    if sizes.max(initial=0) >= 1e12:
        return _SCIENTIFIC
    if (sizes == np.rint(sizes)).all():
        return WHOLE
    typical = float(np.median(sizes[sizes > sizes.max() * 1e-12]))
    if typical < 1e-4:
        return _SCIENTIFIC
    decimals = min(max(3 - math.floor(math.log10(typical)), 1), 3 if typical >= 0.05 else 6)
    return ("#,##0." if typical >= 1e4 else "0.") + "0" * decimals


def shown_width(largest: float, number_format: str) -> int:
    """The characters that a number up to `largest` takes, with its sign."""
    if number_format == GENERAL:
        return 11
    if "E" in number_format:
        return len(number_format) + 2
    digits = len(f"{largest:,.0f}") + 2 * ("%" in number_format)
    return digits + len(number_format.replace("#,##", "").replace('"', ""))


def in_words(number: float) -> str:
    """Four significant digits, without an exponent at everyday sizes."""
    return f"{number:,.0f}" if 1e3 <= abs(number) < 1e12 else f"{number:.4g}"


def text_width(text: str) -> int:
    """In narrow characters; a Chinese one takes two."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(sign) in "WF" else 1 for sign in text)


def shortened(text: str, width: int) -> str:
    """On one line, with nothing that XML forbids, and at most `width` narrow characters."""
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text).split())
    if text_width(text) <= width:
        return text
    text = text[:width]
    while text_width(text) >= width:
        text = text[:-1]
    return text + "…"
