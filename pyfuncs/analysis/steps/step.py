"""What every step of preparation can do, and what it is fitted on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Protocol

import numpy as np

from pyfuncs.basics.arrays import Bools, Floats, Ints
from pyfuncs.basics.errors import UserError
from pyfuncs.basics.language import _, listed
from pyfuncs.options import Options
from pyfuncs.tables.cells.addresses import cell_address
from pyfuncs.tables.choices import Finder
from pyfuncs.tables.table import Column, Table


class Cells(Protocol):
    """A block of a sheet, for writing formulas."""

    def column(self, place: int) -> str: ...

    def row(self, place: int = 0) -> str: ...


class Step(ABC):
    """One fitted preparation. Each row's result depends on that row alone."""

    topic = ""  # Under which the methods text finds a source to cite.
    is_columnwise = False  # Each column's result depends on that column alone.
    takes_blanks = False  # It gives a blank a value. The steps before it leave a blank as it is.

    @abstractmethod
    def apply(self, values: Floats) -> Floats:
        """NaN or infinity for a value that the step cannot take."""

    @abstractmethod
    def sentence(self) -> str:
        """For a paper's methods."""

    @abstractmethod
    def formula(self, place: int, row: Cells, constants: Sequence[Cells]) -> str:
        """Column `place` of the result, from a row of inputs and the blocks of `constants()`."""

    def constants(self) -> dict[str, Floats]:
        """What was fitted, by name. Each has one or more rows, and a column for each input."""
        return {}

    def names(self, inputs: Sequence[str]) -> Sequence[str]:
        return inputs

    def sources(self, count: int) -> Sequence[int]:
        """For each output, the input that it comes from."""
        return range(count)

    def titles(self, inputs: Sequence[str]) -> Sequence[str]:
        """For the Assign sheet: the names with their new units."""
        return inputs

    def settings(self) -> dict[str, object]:
        """The options that it has settled."""
        return {}


@dataclass(frozen=True, eq=False)
class Stage:
    """The rows as the steps so far have left them."""

    values: Floats
    names: Sequence[str]
    table: Table
    features: Sequence[Column]  # For each column, until they are mixed.
    positions: Ints  # Of the rows, in the table.
    options: Options
    is_text: Bools

    def after(self, step: Step) -> "Stage":
        values, sources = step.apply(self.values), step.sources(len(self.features))
        features = [self.features[source] for source in sources]
        is_text = self.is_text if isinstance(sources, range) else np.zeros(len(features), bool)
        return replace(
            self, values=values, names=step.names(self.names), features=features, is_text=is_text
        )

    def named(self, chosen: Bools, most: int = 8, worded: Callable[[str], str] = str) -> str:
        return listed(map(worded, compress(self.names, chosen)), most)

    def features_named(self, names: Iterable[str], option: str) -> list[Bools]:
        """For each name, letter or run of letters, which features it takes in."""
        columns, numbers = self.table.columns, [column.number for column in self.features]
        finder = Finder.of(columns)
        found = [
            np.isin(numbers, [columns[place].number for place in finder.all([name], option)])
            for name in names
        ]
        if not np.any(found):
            raise UserError(_("{option} names no feature.", option=option), option)
        return found

    def refuse_cells(self, faulty: Bools, problem: str, option: str) -> None:
        """`problem` follows the first faulty cell's address and value."""
        if not faulty.any():
            return
        rows, places = np.nonzero(faulty)
        first = self.positions[rows].argmin()
        row, column = self.table.rows[self.positions[rows[first]]], self.features[places[first]]
        cell = f"{cell_address(int(row), column.number)} ({column.name})"
        if not self.table.in_sheet:
            cell = self.table.cell_name(int(self.positions[rows[first]]), column)
        if len(rows) == 1:
            message = _("{cell} is {value:g}. {problem}")
        else:
            message = _("{cell} is {value:g}, the first of {count:,} such cells. {problem}")
        value = self.values[rows[first], places[first]]
        raise UserError(
            message.format(cell=cell, value=value, count=len(rows), problem=problem), option
        )

    def refuse_rows(self, faulty: Bools, problem: str, option: str) -> None:
        """`problem` names the first faulty row as {item}."""
        if len(rows := np.flatnonzero(faulty)):
            first = rows[self.positions[rows].argmin()]
            raise UserError(problem.format(item=self.row_named(first)), option)

    def row_named(self, row: int) -> str:
        position = int(self.positions[row])
        name = self.table.names[position]
        return _('Row {row} ("{name}")', row=self.table.rows[position], name=name)
