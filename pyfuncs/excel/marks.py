"""A hidden name on each sheet of a run: the proof that the sheet is ours to remove."""

import re
import secrets
from collections.abc import Sequence

from pyfuncs.excel import native

_NAME = "xlcluster_run"


def mark_as_one_run(sheets: Sequence[native.Worksheet]) -> None:
    run = secrets.token_hex(8)
    for sheet in sheets:
        title = sheet.name
        native.put(sheet.names.add(f"'{title}'!{_NAME}", f'="{run} {title}"'), "Visible", False)


def marked_runs(book: native.Book) -> list[list[str]]:
    """The sheets of each run. One that was renamed or copied has become the user's own."""
    runs: dict[str, list[str]] = {}
    for sheet in book.sheets:
        for name in sheet.names:
            if name.name.endswith(f"!{_NAME}"):
                mark = re.fullmatch(r'="(\w+) (.+)"', name.refers_to)
                if mark and mark[2] == sheet.name:
                    runs.setdefault(mark[1], []).append(mark[2])
    return list(runs.values())
