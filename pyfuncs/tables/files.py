"""A file's cells as a grid."""

import csv
import io
from pathlib import Path

from pyfuncs.tables.grid import Grid, Source


def read_grid(path: Path, sheet: str | None = None, cell_range: str | None = None) -> Grid:
    if path.suffix == ".json":
        from pyfuncs.tables.snapshot import load_grid

        return load_grid(path)
    if path.suffix.startswith(".xls"):
        import python_calamine

        book = python_calamine.load_workbook(path)
        name = sheet or book.sheet_names[0]
        found = book.get_sheet_by_name(name, load_merged_cells=False)
        return Grid.from_rows(found.to_python(False), source=Source(path.name, name))
    import charset_normalizer

    encodings = ["utf_8", "utf_16", "gb18030", "cp1252"]
    text = str(charset_normalizer.from_bytes(path.read_bytes(), cp_isolation=encodings).best())
    return Grid.from_rows(list(csv.reader(io.StringIO(text))), source=Source(path.name))
