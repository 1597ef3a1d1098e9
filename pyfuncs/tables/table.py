"""A table as it was understood: its reading, with the cells and their values."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar, overload

import numpy as np

from pyfuncs.basics.arrays import Floats, Ints
from pyfuncs.basics.language import N_, _
from pyfuncs.options import Options
from pyfuncs.options.kinds import as_text
from pyfuncs.options.reading import NameColumns
from pyfuncs.options.roles import Role
from pyfuncs.tables.cells import words
from pyfuncs.tables.cells.columns import Contents, without_codes
from pyfuncs.tables.cells.grid import Cell, Grid, Source, cell_text, cut
from pyfuncs.tables.record import (
    Coding,
    ColumnReading,
    ColumnReason,
    Content,
    Outline,
    Reading,
    spans_of,
)

Item = TypeVar("Item")
_MADE = {
    "days since last": N_("Days since last seen"),
    "count": N_("Number of orders"),
    "count of lines": N_("Number of lines"),
    "sum": N_("Total {name}"),
    "share of lines": N_("{name} (share of lines)"),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Column(Contents, ColumnReading):
    coding: Coding
    # Of a column that `across` made: the list's column of values, and the period or indicator.
    indicator: str = ""
    period: str = ""

    @property
    def is_numeric(self) -> bool:
        return self.categories is None

    @property
    def is_category(self) -> bool:
        return self.coding.content is Content.CATEGORIES

    @property
    def takes_part(self) -> bool:
        return self.role in (Role.FEATURE, Role.DESCRIBE)

    @cached_property
    def known(self) -> Floats:
        """The values that are not missing."""
        is_missing = np.isnan(self.values)
        return self.values[~is_missing] if is_missing.any() else self.values

    @cached_property
    def codes(self) -> Ints:
        """A number from 0 for each different value; -1 for a blank."""
        is_known, codes = ~np.isnan(self.values), np.full(len(self.values), -1)
        is_text = self.categories is not None
        codes[is_known] = self.known if is_text else np.unique(self.known, return_inverse=True)[1]
        return codes

    @property
    def is_whole(self) -> bool:
        known = self.known
        return not (len(known) and known[0] % 1) and bool((known == np.floor(known)).all())

    @cached_property
    def has_two_values(self) -> bool:
        """Whether it holds two codes, such as 0 and 1. Ratings that are all 4 or 5 are none."""
        known = self.known
        if len(known) < 3 or known.min() > 1:
            return False
        return bool(((known == known.min()) ^ (known == known.max())).all())

    def headed(self, pattern: words.Words) -> bool:
        return bool(pattern.fullmatch(words.spaced(self.name)))

    def texts(self) -> list[str]:
        return [cell if type(cell) is str else cell_text(cell) for cell in self.cells]


@dataclass(frozen=True, eq=False)
class Lines:
    """The list that a table was built from."""

    table: "Table"
    unit_of: Ints  # For each line, its row of the built table; -1 for none.
    usual_features: tuple[str, ...]  # Of the built table, before any guess or option.

    @property
    def used(self) -> int:
        """How many lines went into a row."""
        return int(np.count_nonzero(self.unit_of >= 0))


@dataclass(frozen=True, eq=False, kw_only=True)
class Table(Outline):
    columns: tuple[Column, ...]
    grid: Grid
    options: Options
    names: Sequence[str]  # One per data row.
    distances: Floats | None = None  # The full square matrix, if the table is one.
    lines: Lines | None = None  # If `per` built it. Each row then has its first line's number.

    @property
    def as_read(self) -> "Table":
        """The table whose cells are the user's, and which a run saves."""
        return self.lines.table if self.lines else self

    @property
    def reading(self) -> Reading:
        return Reading(**self.as_read.outline(), columns=self.as_read.columns)

    def spoken(self, heading: str, short: Callable[[str], str] = str) -> str:
        """A column's name for sentences and figures. One that `per` made is put into words."""
        name, _bracket, how = heading.removesuffix("]").rpartition("[")
        if self.lines and how in _MADE:
            return _(_MADE[how], name=short(name.strip()))
        return short(heading)

    def by_line(self, of_rows: Sequence[Item | None]) -> list[Item | None]:
        """For each row of the user's, what the row that it went into has."""
        if not self.lines:
            return list(of_rows)
        return list(np.array([*of_rows, None], object)[self.lines.unit_of])

    @property
    def public_columns(self) -> tuple[Column, ...]:
        """The only ones whose cells may appear in results."""
        return tuple(column for column in self.columns if not column.is_private)

    @property
    def offered_weights(self) -> str:
        """Its row of weights as the option is typed; "" if it has none."""
        return as_text(tuple(f"{name}={weight:g}" for name, weight in self.weights))

    @property
    def row_weights(self) -> Column | None:
        return next((c for c in self.columns if c.reason is ColumnReason.ROW_WEIGHTS), None)

    def cell_name(self, row: int, column: Column) -> str:
        """What to call a cell that has no address in the user's sheet."""
        if self.lines:
            return _("{name} of {unit}", name=column.name, unit=cut(self.names[row]))
        return _("{name} in row {row}", name=column.name, row=self.rows[row])

    def with_role(self, role: Role) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role is role)

    def settings(self) -> dict[str, object]:
        """The reading options that give this table again from the same cells."""
        if self.lines:
            return self._settings_of_list(self.lines)
        missing, codes = self.options.missing, self.options.missing_codes
        settings: dict[str, object] = {
            "per": "none",
            "row_weights": self.row_weights.name if self.row_weights else "none",
            "data_kind": self.data_kind,
            "missing": "skip" if missing == "auto" else missing,
            # A code that the user named holds for new rows, even if no row has it yet.
            "missing_codes": self.missing_codes() if codes == ("auto",) else codes,
            "below_limit": self.options.below_limit,
            "encoding": self.encoding,
            "separator": self.separator,
        }
        if self.from_pairs:
            return settings
        named = {role: tuple(column.name for column in self.with_role(role)) for role in Role}
        rows = np.sort(self.rows[~np.isin(self.rows, [0, *self.header_rows])])
        return settings | {
            "label_col": NameColumns().read(named[Role.NAME]) or None,
            "features": named[Role.FEATURE],
            "describe": named[Role.DESCRIBE],
            "ignore": tuple(column.name for column in self.columns if column.is_excluded),
            "categories": tuple(column.name for column in self.columns if column.is_category),
            "header": "yes" if self.header_rows else "no",
            "skip_rows": spans_of(row for row, _reason in self.left_out),
            # Every row of an array is data, so its settings suit arrays of any length.
            "keep_rows": spans_of(rows if self.in_sheet or self.has_names else ()),
        }

    def _settings_of_list(self, lines: Lines) -> dict[str, object]:
        def names(table: Table, role: Role, reason: ColumnReason | None = None) -> tuple[str, ...]:
            return tuple(c.name for c in table.with_role(role) if reason in (None, c.reason))

        features, made = names(lines.table, Role.FEATURE), names(self, Role.FEATURE)
        return replace(lines.table, options=self.options).settings() | {
            "per": names(lines.table, Role.CARRIED, ColumnReason.UNIT)[0],
            "across": names(lines.table, Role.CARRIED, ColumnReason.ACROSS),
            "row_weights": self.row_weights.name if self.row_weights else "none",
            # The built columns are named only if need be, so that next year's would count too.
            "features": features
            if made == lines.usual_features
            else tuple(dict.fromkeys(features + made)),
        }

    def missing_codes(self) -> tuple[str, ...]:
        """As the option: a code is tied to its columns if it is a real value in another."""
        entries: list[str] = []
        for code in dict.fromkeys(code for column in self.columns for code in column.coding.codes):
            holders = [column for column in self.columns if code in column.coding.codes]
            others = (each for each in self.columns if each.takes_part and each not in holders)
            if "=" in code or any(without_codes(each, [code]).coding.codes for each in others):
                entries += [f"{column.name}={code}" for column in holders]
            else:
                entries.append(code)
        return tuple(entries) or ("none",)

    def fingerprint(self, private_too: bool = False) -> str:
        """Changes when a value or the order of the rows does. Format 1 covered every column."""
        digest = hashlib.sha256()
        for column in self.columns if private_too else self.public_columns:
            values = np.nan_to_num(column.values, nan=np.inf) + 0.0  # One NaN, and one zero.
            digest.update(values.astype("<f8").tobytes())
            digest.update(ascii(column.categories).encode())
        return digest.hexdigest()[:16]

    def with_roles(
        self, columns: Collection[Column], role: Role, reason: ColumnReason | None = None
    ) -> "Table":
        """The table with another role for these columns."""
        moved = {c: replace(c, role=role, reason=reason or c.reason) for c in columns}
        return (
            replace(self, columns=tuple(moved.get(c, c) for c in self.columns)) if moved else self
        )

    def coordinates(self, *roles: Role) -> tuple[Column, Column] | None:
        """The latitude and the longitude in degrees, among the features or these roles."""

        def headed(heading: words.Words, least: float, most: float) -> list[Column]:
            return [
                column
                for column in self.columns
                if column.role in (roles or [Role.FEATURE])
                and column.is_numeric
                and column.headed(heading)
                and not ((column.values < least) | (column.values > most)).any()
            ]

        north = headed(words.LATITUDE, -90, 90)
        east = north and headed(words.LONGITUDE, -180, 360)
        is_pair = len(north) == len(east) == 1 and north != east and self.distances is None
        return (north[0], east[0]) if is_pair else None


@dataclass(frozen=True, eq=False)
class Samples:
    """The rows that take part, as numbers."""

    table: Table
    kept: Ints  # Positions in `table.rows`; the others were skipped.
    values: Floats  # Kept rows by features, or the full square matrix of distances.
    are_distances: bool
    notices: tuple[str, ...]  # The table's included.

    @property
    def are_numbers(self) -> bool:
        """Whether these are rows of features, none of which holds words."""
        features = self.table.with_role(Role.FEATURE)
        return not self.are_distances and all(column.is_numeric for column in features)


def settled_grid(
    reading: Reading, cells: Mapping[str, Sequence[Cell] | Floats], source: Source
) -> Grid:
    """A grid on which nothing is guessed, from each column's data cells. Absent ones are blank."""
    blank = np.full(len(reading.rows), np.nan)
    columns = [cells.get(column.name, blank) for column in reading.columns]
    numbers = [column.number for column in reading.columns]
    return Grid(columns, list(map(int, reading.rows)), numbers, source, reading=reading)


def settled_part(reading: Reading, grid: Grid) -> Grid | None:
    """A settled grid of the reading's rows and columns in `grid`; None if it lacks some."""
    if reading.from_pairs:
        return grid
    row_at = {number: place for place, number in enumerate(grid.rows)}
    column_at = {number: place for place, number in enumerate(grid.columns)}
    numbers = list(map(int, reading.rows))
    if reading.data_kind != "observations":
        # One object of a triangle may have no row of its own.
        numbers = [row for row in numbers if row in row_at and row not in reading.header_rows]
    columns = [column for column in reading.columns if column.number in column_at]
    if set(numbers) - row_at.keys() or not all(
        column.is_private or column.number in column_at for column in reading.columns
    ):
        return None
    part = grid.part([row_at[row] for row in numbers], [column_at[c.number] for c in columns])
    cells = {column.name: cells for column, cells in zip(columns, part.cells, strict=True)}
    return settled_grid(replace(reading, rows=np.array(numbers)), cells, grid.source)


class RowNames(Sequence[str]):
    """The typed names, and "Sample 7" for a row that has none, made only when it is asked for."""

    def __init__(self, count: int, typed: Sequence[str] | None = None) -> None:
        self._places = range(count)
        self._typed = typed
        self._default = _("Sample {number}")

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[str]:
        typed = map(str.strip, self._typed) if self._typed else [""] * len(self)
        return (name or self._default.format(number=at) for at, name in enumerate(typed, 1))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[place] for place in self._places[index]]
        place = self._places[index]
        typed = self._typed[place].strip() if self._typed else ""
        return typed or self._default.format(number=place + 1)
