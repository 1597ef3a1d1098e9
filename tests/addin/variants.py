"""VBA's values as COM carries them: pairs of a VARTYPE and plain data."""

from pyopenvba.interpreter._values import (
    EMPTY,
    VBAArray,
    VBACurrency,
    VBADate,
    VBAErrorValue,
    VBAInt,
)

VT_EMPTY, VT_I4, VT_R8, VT_CY, VT_DATE, VT_BSTR, VT_DISPATCH, VT_ERROR, VT_BOOL = (
    0, 3, 5, 6, 7, 8, 9, 10, 11,
)  # fmt: skip
VT_ARRAY = 0x2000 | 12  # Of Variants. Its data is the bounds, then the items column by column.
FIRST_ERROR = 0x800A0000 - 2**32


def to_variant(value):
    match value:
        case _ if value is EMPTY:
            return VT_EMPTY, None
        case bool():
            return VT_BOOL, -value
        case VBAInt():
            return VT_I4, int(value)
        case int() | float():
            return VT_R8, float(value)
        case VBACurrency():
            return VT_CY, int(value * 10_000)
        case VBADate():
            return VT_DATE, value.serial
        case str():
            return VT_BSTR, value
        case VBAErrorValue():
            return VT_ERROR, FIRST_ERROR + value.number
        case VBAArray():
            return VT_ARRAY, (value.bounds, [to_variant(item) for item in value.items])
    return VT_DISPATCH, value.handle


def from_variant(variant, as_object):
    kind, data = variant
    if kind == VT_ARRAY:
        items = [from_variant(item, as_object) for item in data[1]]
        return VBAArray([tuple(pair) for pair in data[0]], items=items)
    return {
        VT_EMPTY: lambda _data: EMPTY,
        VT_I4: lambda number: VBAInt(number, "Long"),
        VT_R8: float,
        VT_BSTR: str,
        VT_BOOL: bool,
        VT_DISPATCH: as_object,
    }[kind](data)
