"""A table as it was understood: its rows, its columns and their roles."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from pyfuncs.arrays import Floats, Ints
from pyfuncs.tables.grid import Cell, Grid


class Role(StrEnum):
    FEATURE = "feature"
    NAME = "name"
    DESCRIBE = "describe"
    IGNORED = "ignored"


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # Unique in the table, and the same in every language.
    number: int  # In the sheet, from 1.
    role: Role
    reason: str  # Why it has that role, in a few words.
    cells: Sequence[Cell] | Floats  # One per row of the table, as they stood.
    values: Floats  # The numbers, or each text's index in `categories`. NaN where missing.
    categories: tuple[str, ...] | None = None  # None for a column of numbers.


@dataclass(frozen=True, eq=False)
class Table:
    grid: Grid
    header_rows: tuple[int, ...]  # The sheet's row numbers; empty without a header.
    rows: Ints  # The sheet's row number of each data row.
    names: Sequence[str]  # One per data row.
    columns: tuple[Column, ...]
    left_out: tuple[tuple[int, str], ...]  # Titles, totals and footnotes: row number and why.
    notices: tuple[str, ...]  # The grid's included.

    def with_role(self, role: Role) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role is role)


@dataclass(frozen=True, eq=False)
class Samples:
    """The rows that take part, as numbers."""

    table: Table
    kept: Ints  # Positions in `table.rows`; the others were skipped.
    values: Floats  # Kept rows by features, or the full square matrix of distances.
    are_distances: bool
    notices: tuple[str, ...]  # The table's included.
