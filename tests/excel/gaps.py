"""What pyOpenVBA's model of Excel lacks or lets pass, filled in from Microsoft's documentation.

A method is named for what it answers: `get_Workbook_Date1904`, `set_…`, `call_…`.
These are our own reading of Excel, so keep them few.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from pyopenvba.apps.excel._io import save_workbook
from pyopenvba.interpreter import _values as vba
from pyopenvba.interpreter._objects import VBACollection, VBAObject, member, setter

from tests.excel.com import declined

FORMATS = {".xlsx": 51, ".xlsm": 52, ".xlam": 55, ".xls": 56, ".csv": 6, ".txt": -4158, "": 51}
ENGLISH = {3: ".", 4: ",", 18: ":", 19: "y", 20: "m", 21: "d", 22: "h", 23: "m", 24: "s"}
GERMAN = ENGLISH | {3: ",", 4: ".", 19: "J", 20: "M", 21: "T"}


@dataclass(eq=False)
class Picture(VBAObject):
    png: bytes
    left: float
    top: float
    width: float
    height: float
    name: str = ""

    @member
    def Name(self):
        return self.name

    @setter("Name")
    def _rename(self, value):
        self.name = value


class Pictures(VBACollection):
    def __init__(self, sheet, items):
        self.sheet, self.items = sheet, items

    def vba_items(self):
        return self.items

    @member
    def Parent(self):
        return self.sheet


@dataclass(eq=False)
class Shape(VBAObject):
    picture: Picture

    @member
    def DrawingObject(self):
        return self.picture


class ChartArea(VBAObject):
    """What Selection is while a chart is selected."""


class ProtectedViewWindow(VBAObject):
    pass


class Sheets(VBACollection):
    """Worksheets without the chart sheets."""

    def __init__(self, book, items):
        self.book, self.items = book, items

    def vba_items(self):
        return self.items

    def vba_lookup(self, index, items):
        if not isinstance(index, str):
            return super().vba_lookup(index, items)
        if self.book.sheet_named(index) not in items:
            raise vba.error(9)
        return self.book.sheet_named(index)

    @member
    def Parent(self):
        return self.book


class Gaps:
    def __init__(self):
        self.absent = set()  # (type, member) that this version of Excel does not have.
        self.international = ENGLISH
        self.selection = None  # A ChartArea, or NOTHING, in place of the cells.
        self.protected_view = False
        self.automation_security = 1
        self.opened_with = []  # The automation security at each Open.
        self.date_1904 = set()  # Of workbooks.
        self.formats = {}  # By workbook, where the name misleads.
        self.chart_sheets = set()
        self.pictures = defaultdict(list)  # By sheet.
        self.saved_pictures = {}  # The model's files do not hold them.

    def find(self, verb, kind, name):
        return getattr(self, f"{verb}_{kind}_{name}", None)

    def get_Application_Hwnd(self, application):
        return 4242

    def get_Application_International(self, application):
        return tuple(self.international.get(index) for index in range(1, 46))

    def get_Application_ActiveProtectedViewWindow(self, application):
        return ProtectedViewWindow() if self.protected_view else None

    def get_Application_Selection(self, application):
        return application.Selection() if self.selection is None else self.selection

    def get_Application_AutomationSecurity(self, application):
        return self.automation_security

    def set_Application_AutomationSecurity(self, application, value):
        self.automation_security = value

    def call_Workbooks_Open(self, books, path, update_links, *others):
        assert not update_links and all(other is vba.MISSING for other in others)
        self.opened_with.append(self.automation_security)
        book = books.Open(path)
        for sheet in book.sheets_:
            self.pictures[sheet] = self.saved_pictures.get((Path(path).name, sheet.name), [])
        return book

    def get_Workbook_Date1904(self, book):
        return book in self.date_1904

    def get_Workbook_FileFormat(self, book):
        return self.formats.get(book) or FORMATS[Path(book.name).suffix]

    def get_Workbook_MultiUserEditing(self, book):
        return False

    def get_Workbook_Worksheets(self, book):
        return Sheets(book, [sheet for sheet in book.sheets_ if sheet not in self.chart_sheets])

    def call_Workbook_SaveCopyAs(self, book, path):
        assert FORMATS[Path(path).suffix] == self.get_Workbook_FileFormat(book)
        save_workbook(book, Path(path))

    def call_Workbook_SaveAs(self, book, path, FileFormat, Password):
        assert FORMATS[Path(path).suffix] == FileFormat and Password is vba.MISSING
        book.SaveAs(path)
        self.saved_pictures |= {
            (book.name, each.name): self.pictures[each] for each in book.sheets_
        }

    def set_Worksheet_Name(self, sheet, name):
        if not re.fullmatch(r"(?!')[^\\/?*\[\]:]{1,31}(?<!')", name) or name == "History":
            raise declined("You typed an invalid name for a sheet or chart.")
        sheet.vba_set("Name", name)

    def call_Worksheet_Delete(self, sheet):
        assert not sheet.book.application.display_alerts, "Excel would ask the user"
        if not any(other.visible == -1 for other in sheet.book.sheets_ if other is not sheet):
            raise declined("A workbook must contain at least one visible worksheet.")
        for name in sheet.Names().vba_items() if sheet.book.protection is None else ():
            name.vba_get("Delete")
        sheet.Delete()

    def call_Worksheet_Pictures(self, sheet):
        return Pictures(sheet, self.pictures[sheet])

    def call_Shapes_AddPicture(
        self, shapes, Filename, LinkToFile, SaveWithDocument, Left, Top, Width, Height
    ):
        assert SaveWithDocument and not LinkToFile, "A linked picture is lost with its file"
        picture = Picture(Path(Filename).read_bytes(), Left, Top, Width, Height)
        picture.name = f"Picture {len(self.pictures[shapes.sheet]) + 1}"
        self.pictures[shapes.sheet].append(picture)
        return Shape(picture)

    def get_Range_Address(self, cells):
        """Whole areas, as many as fit."""
        address = cells.vba_get("Address")
        return address if len(address) <= 255 else address[:256].rpartition(",")[0]

    def get_Range_Value2(self, cells):
        """On a sheet with no cells the model answers for A1 alone."""
        if cells.sheet.cells_ or cells.single:
            return cells.vba_get("Value2")
        return ((None,) * cells.first.columns,) * cells.first.rows

    def get_Range_CurrentRegion(self, cells):
        self._refuse_if_protected(cells)
        return cells.vba_get("CurrentRegion")

    def call_Range_SpecialCells(self, cells, *arguments):
        self._refuse_if_protected(cells)
        return cells.vba_get("SpecialCells", arguments)

    def _refuse_if_protected(self, cells):
        if cells.sheet.protection:
            raise declined("You cannot use this command on a protected sheet.")

    def set_Range_NumberFormatLocal(self, cells, code):
        if self.international is not ENGLISH:
            assert not re.search("[yd]", code), "Excel would show these letters as they are"
            english = {self.international[index]: sign for index, sign in ENGLISH.items()}
            code = "".join(english.get(sign, sign) for sign in code)
        cells.vba_set("NumberFormat", code)
