"""A grid as a table: the one reader behind the ribbon, formulas, files and Python."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pyfuncs.column_roles import Role
from pyfuncs.errors import UserError
from pyfuncs.language import _, listed
from pyfuncs.options import Options
from pyfuncs.tables import roles
from pyfuncs.tables.columns import Content, read_columns
from pyfuncs.tables.grid import Grid
from pyfuncs.tables.header import headings, unique_names
from pyfuncs.tables.layout import TITLE, Layout, find_layout
from pyfuncs.tables.matrix_table import as_distances
from pyfuncs.tables.names import RowNames
from pyfuncs.tables.roles import Candidate, Verdict
from pyfuncs.tables.scan import Scan, scan_grid
from pyfuncs.tables.summary import left_out_lists, row_list
from pyfuncs.tables.table import Column, Table
from pyfuncs.tables.values import Kind

_FEWEST_COUNTED_ROWS = 8  # Fewer run 1, 2, 3 by chance.
_RECENT_DAYS = 32_874, 49_310  # Excel's numbers for 1990 to 2034.


def read_table(grid: Grid, options: Options) -> Table:
    scan = scan_grid(grid)
    layout = find_layout(scan, options.header)
    candidates = read_candidates(scan, layout)
    verdicts = roles.choose_roles(candidates, options, grid.has_index)
    columns = tuple(map(_column, candidates, verdicts))
    typed_names = next((column.texts() for column in columns if column.role is Role.NAME), None)
    reasons = {grid.rows[row]: reason for row, reason in layout.left_out.items()}
    table = Table(
        grid=grid,
        header_rows=tuple(grid.rows[row] for row in layout.header),
        rows=grid_rows(grid)[layout.rows],
        names=RowNames(len(layout.rows), typed_names),
        columns=columns,
        left_out=tuple((row, _(why)) for row, why in sorted((*grid.left_out, *reasons.items()))),
        notices=tuple(_column_notices(candidates, verdicts)),
    )
    table = as_distances(table, options) or table
    notices = (*grid.notices, *layout.notices, *_row_notices(table, scan, layout), *table.notices)
    return replace(table, notices=notices)


def grid_rows(grid: Grid) -> np.ndarray:
    rows = grid.rows
    if isinstance(rows, range):
        return np.arange(rows.start, rows.stop, rows.step)
    return np.array(rows, dtype=np.intp)


def read_candidates(scan: Scan, layout: Layout) -> list[Candidate]:
    """The columns with their names and contents, before they have roles."""
    contents = read_columns(scan, layout.rows, layout.columns)
    if scan.grid.headings is not None and not len(layout.header):
        texts = list(scan.grid.headings)
    else:
        is_data = np.array([each.content is Content.NUMBERS for each in contents])
        texts = headings(scan, layout.header.tolist(), layout.columns.tolist(), is_data)
    is_headed = any(texts)
    return [
        Candidate(name, text if is_headed else None, scan.grid.columns[column], each)
        for name, text, column, each in zip(
            unique_names(texts), texts, layout.columns, contents, strict=True
        )
    ]


def _column(candidate: Candidate, verdict: Verdict) -> Column:
    role, reason = verdict
    contents = candidate.contents
    if role is Role.FEATURE and contents.refusal:
        raise UserError(contents.refusal)
    cells = contents.typed if role is Role.NAME else contents.cells
    name, number = candidate.name, candidate.number
    return Column(name, number, role, _(reason), cells, contents.values, contents.categories)


def _row_notices(table: Table, scan: Scan, layout: Layout) -> Iterator[str]:
    surprising = [entry for entry in table.left_out if entry[1] != _(TITLE)]
    if surprising:
        rows = listed(left_out_lists(surprising))
        yield _("These rows are not samples and get no cluster: {rows}.", rows=rows)
    if layout.named_total:
        yield _(
            "Row {rows} is named like a total but is not the sum of the other rows, so it was "
            "kept as a sample. If it is a total, leave it out of the range.",
            rows=row_list([scan.grid.rows[row] for row in layout.named_total]),
        )
    header = scan.kinds[np.ix_(layout.header, layout.columns)]
    if table.distances is None and header.size and (header == Kind.NUMBER).all():
        yield _(
            "Row {row} holds only numbers and was read as the header. If it is data, set header "
            "to no.",
            row=table.header_rows[0],
        )


def _may_be_days(values: np.ndarray) -> bool:
    known = values[~np.isnan(values)]
    in_range = _RECENT_DAYS[0] <= known.min() and known.max() <= _RECENT_DAYS[1]
    return bool(in_range and (known % 1 == 0).all() and (known % 10).any())


def _column_notices(candidates: Sequence[Candidate], verdicts: Sequence[Verdict]) -> Iterator[str]:
    pairs = list(zip(candidates, verdicts, strict=True))
    unexpected = roles.IDENTIFIER, roles.CONSTANT, roles.MOSTLY_BLANK, roles.DATES, roles.OUR_LABELS
    passed_over = [
        _("{subject} ({reason})", subject=column.name[:40], reason=_(reason))
        for column, (role, reason) in pairs
        if role is not Role.FEATURE
        and reason in unexpected
        and column.heading
        and column.contents.content in (Content.NUMBERS, Content.CODES)
    ]
    if passed_over:
        yield _("These numeric columns are not used as features: {list}.", list=listed(passed_over))
    doubts = [
        column.contents.doubt
        for column, (role, reason) in pairs
        if column.contents.doubt
        and (role is Role.FEATURE or (role, reason) == (Role.DESCRIBE, roles.TEXT))
    ]
    yield from doubts[:3]
    numbers = (column for column, verdict in pairs if verdict == (Role.FEATURE, roles.NUMBERS))
    if dated := [each.name[:40] for each in numbers if _may_be_days(each.contents.values)]:
        yield _(
            "These features may be dates that have lost their format: {list}. If so, leave them "
            "out.",
            list=listed(dated),
        )
    first, verdict = pairs[0]
    values = first.contents.values
    is_counter = len(values) >= _FEWEST_COUNTED_ROWS and roles.counts_rows(values)
    if verdict == (Role.FEATURE, roles.NUMBERS) and len(pairs) > 1 and is_counter:
        yield _(
            'The feature "{name}" counts up by one from row to row. If it only numbers the rows, '
            "leave it out.",
            name=first.name[:40],
        )
