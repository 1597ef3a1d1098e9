"""Runs under Wine in Excel's place: makes the calls that VBA would, with raw VARIANTs.

Each line in is a JSON request, and each line out its answer. Variants are as in addin/variants.py.
"""

import ctypes
import json
import math
import sys
from ctypes import POINTER, byref, c_double, c_int16, c_int32, c_int64, c_uint, c_void_p, c_wchar_p

ole32, oleaut32 = ctypes.OleDLL("ole32"), ctypes.WinDLL("oleaut32")
oleaut32.SysAllocString.restype = oleaut32.SafeArrayCreate.restype = c_void_p
VT_BSTR, VT_VARIANT, VT_ARRAY = 8, 12, 0x200C
FIELDS = {0: "i8", 3: "i4", 5: "r8", 6: "i8", 7: "r8", 9: "pointer", 10: "i4", 11: "i2"}
Guid = ctypes.c_byte * 16


class Data(ctypes.Union):
    _fields_ = [
        ("i2", c_int16),
        ("i4", c_int32),
        ("i8", c_int64),
        ("r8", c_double),
        ("pointer", c_void_p),
        ("record", c_void_p * 2),
    ]


class Variant(ctypes.Structure):
    _fields_ = [("vt", ctypes.c_uint16), ("data", Data)]


class Parameters(ctypes.Structure):
    _fields_ = [("values", c_void_p), ("names", c_void_p), ("count", c_uint), ("named", c_uint)]


def items_of(array):
    items = POINTER(Variant)()
    oleaut32.SafeArrayAccessData(array, byref(items))
    oleaut32.SafeArrayUnaccessData(array)
    return items


def packed(kind, data):
    variant = Variant(kind)
    if kind == VT_ARRAY:
        bounds = [number for low, high in data[0] for number in (high - low + 1, low)]
        array = oleaut32.SafeArrayCreate(VT_VARIANT, len(data[0]), (c_int32 * len(bounds))(*bounds))
        items = items_of(c_void_p(array))
        for index, item in enumerate(data[1]):
            items[index] = packed(*item)
        variant.data.pointer = array
    elif kind == VT_BSTR:
        variant.data.pointer = oleaut32.SysAllocString(data)
    else:
        setattr(variant.data, FIELDS[kind], data or 0)
    return variant


def unpacked(variant):
    if variant.vt == VT_ARRAY:
        array, bounds = c_void_p(variant.data.pointer), []
        for dimension in range(1, oleaut32.SafeArrayGetDim(array) + 1):
            low, high = c_int32(), c_int32()
            oleaut32.SafeArrayGetLBound(array, dimension, byref(low))
            oleaut32.SafeArrayGetUBound(array, dimension, byref(high))
            bounds.append((low.value, high.value))
        items = items_of(array)[: math.prod(high - low + 1 for low, high in bounds)]
        return VT_ARRAY, (bounds, [unpacked(item) for item in items])
    if variant.vt == VT_BSTR:
        return VT_BSTR, ctypes.wstring_at(variant.data.pointer)
    return variant.vt, getattr(variant.data, FIELDS[variant.vt])


def call(library, name, arguments, returns):
    left = Variant()
    kinds = {
        "wide": c_wchar_p,
        "String": lambda text: text.encode("mbcs", "replace"),
        "Long": c_int32,
        "LongPtr": c_int64,
        "Variant": lambda _none: byref(left),
    }
    function = getattr(ctypes.WinDLL(library, winmode=0), name)
    function.restype = kinds[returns]
    return function(*(kinds[kind](value) for kind, value in arguments)), unpacked(left)


def create(class_name):
    clsid, iid, made = Guid(), Guid(), c_void_p()
    ole32.CLSIDFromProgID(class_name, clsid)
    ole32.IIDFromString("{00020400-0000-0000-C000-000000000046}", iid)
    ole32.CoCreateInstance(clsid, None, 1, iid, byref(made))
    return made.value


def invoke(handle, name, arguments):
    def method(index, *values):
        prototype = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[c_void_p] * len(values))
        prototype(index, name)(c_void_p(handle), *values)

    member, result = c_int32(), Variant()
    method(5, Guid(), byref(c_wchar_p(name)), 1, 0, byref(member))  # GetIDsOfNames
    values = (Variant * len(arguments))(*(packed(*each) for each in reversed(arguments)))
    parameters = Parameters(ctypes.addressof(values), None, len(arguments), 0)
    details = ctypes.create_string_buffer(64)
    # Invoke, as a method or a property, which is how VBA asks.
    method(6, member.value, Guid(), 0, 3, byref(parameters), byref(result), details, None)
    return unpacked(result)


ole32.CoInitialize(None)
for line in sys.stdin:
    operation, *request = json.loads(line)
    try:
        reply = {"value": {"call": call, "create": create, "invoke": invoke}[operation](*request)}
    except OSError as failure:
        reply = {"failure": str(failure)}
    print("reply", json.dumps(reply), flush=True)
