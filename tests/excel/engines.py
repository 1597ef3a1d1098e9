"""xlwings' real engines, loaded on any system with the libraries beneath them replaced."""

import atexit
import ctypes
import datetime
import importlib.util
import sys
from types import SimpleNamespace
from unittest import mock


def load_engine(name, replacements):
    """A private copy of an xlwings module, so that no other test meets the replacements."""
    importlib.import_module("xlwings")
    spec = importlib.util.find_spec(f"xlwings.{name}")
    spec = importlib.util.spec_from_file_location(spec.name, spec.origin)
    engine = importlib.util.module_from_spec(spec)
    before = {key: sys.modules.get(key) for key in replacements}
    sys.modules.update(replacements)
    try:
        spec.loader.exec_module(engine)
    finally:
        for key, module in before.items():
            sys.modules.pop(key) if module is None else sys.modules.update({key: module})
    atexit.unregister(engine.cleanup)
    return engine


class ComError(Exception):
    """pywintypes.com_error."""

    def __init__(self, hresult, text="", scode=None):
        self.hresult = hresult
        self.excepinfo = (0, "Microsoft Excel", text, None, 0, scode) if scode else None
        super().__init__(hresult, text, self.excepinfo, None)


class Dispatch:
    """The base of pywin32's generated classes."""


def load_windows_engine():
    never = type("Never", (), {})
    client = SimpleNamespace(
        CDispatch=never, DispatchBaseClass=Dispatch, Dispatch=None, DispatchEx=None
    )
    replacements = {
        "pywintypes": SimpleNamespace(
            com_error=ComError, error=type("error", (Exception,), {}), TimeType=datetime.datetime
        ),
        "pythoncom": SimpleNamespace(CoInitialize=lambda: None, ole_error=ComError, __file__=""),
        "win32com": SimpleNamespace(client=client),
        "win32com.client": client,
        "xlwings._win32patch": SimpleNamespace(CoClassBaseClass=never),
        "win32process": SimpleNamespace(GetWindowThreadProcessId=lambda hwnd: (1, 1)),
        **{name: SimpleNamespace() for name in ("win32api", "win32con", "win32gui")},
        "win32timezone": SimpleNamespace(),
    }
    dlls = {name: mock.Mock() for name in ("windll", "oledll", "PyDLL")}
    importlib.import_module("xlwings")
    with mock.patch.multiple(ctypes, create=True, **dlls):
        engine = load_engine("_xlwindows", replacements)
    engine.windll = None  # We have no business with Excel's windows.
    return engine
