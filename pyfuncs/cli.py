"""The `xlcluster` command."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import pyfuncs
from pyfuncs.basics.language import _, speaking
from pyfuncs.options import METHODS, Options
from pyfuncs.options.kinds import OneOf, as_text
from pyfuncs.options.methods import owners_of
from pyfuncs.report.figures.painter import painting_apart
from pyfuncs.terminal import FAILURE, one_message, progress_bar, say, show_run

if TYPE_CHECKING:
    from pyfuncs.tables.cells.grid import Grid

_RESULTS = Path("results")
_PATH = click.Path(readable=False, path_type=Path)


def main() -> None:
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A redirected Windows console has a code page that cannot hold every name.
            stream.reconfigure(encoding="utf-8", errors="replace")
    # We share out the work ourselves. OpenBLAS' threads would spin on the painter's core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    draws = sys.argv[2:] and sys.argv[1] in ("auto", *METHODS) and "--help" not in sys.argv
    with painting_apart() if draws else nullcontext():
        # Click would treat *, ~ and %NAME% in a column's name as a Unix shell does.
        command_line()(prog_name="xlcluster", windows_expand_args=False)


def command_line() -> click.Group:
    file = click.Argument(["file"], type=_PATH)
    commands: dict[str, tuple[Callable[..., None], list[click.Parameter], str]] = {
        "demo": (
            _demo,
            [_folder(), _flag("language", "en|zh")],
            _("Run both methods on built-in sample data."),
        ),
        "auto": (
            partial(_on_file, "auto"),
            [file, *_flags("auto")],
            _("Cluster a file, choosing the method and the settings."),
        ),
        **{
            name: (
                partial(_on_file, name),
                [file, *_flags(name)],
                _("{method} of a file.", method=_(method.title)),
            )
            for name, method in METHODS.items()
        },
        "open": (
            _open,
            [click.Argument(["file"], type=_PATH, required=False)],
            _("The dialog, on a file or a results folder, with no Excel."),
        ),
        "install": (_install, [], _("Put the add-in where Excel loads it.")),
        "uninstall": (_uninstall, [], _("Take the add-in out of Excel.")),
        "doctor": (_doctor, [], _("Check the installation and print a report.")),
        "build-addin": (
            _build_addin,
            [_folder(required=True)],
            _("Write xlcluster.xlam and workbook_template.xlsm."),
        ),
    }
    app = click.Group(help=_("Hierarchical clustering and OPTICS, in Excel or on a file."))
    for name, (work, parameters, help) in commands.items():
        kinds = "FILE: .xlsx, .xlsm, .xls, .csv, .txt" if file in parameters else None
        app.add_command(click.Command(name, None, one_message()(work), parameters, help, kinds))
    return click.version_option(pyfuncs.__version__, message="xlcluster %(version)s")(app)


def _flags(method: str) -> Iterator[click.Option]:
    yield _folder(_("The results folder. Default: a new one in results."))
    yield _flag("sheet", "NAME", _("The sheet to read."))
    yield _flag("range", "CELLS", _("The cells to read, such as A1:D50."))
    for name, kind in owners_of(method).items():
        yield _flag(name, "VALUE", _help(kind, name, method))


def _flag(name: str, metavar: str, help: str = "") -> click.Option:
    return click.Option(["--" + name.replace("_", "-")], metavar=metavar, help=help)


def _folder(help: str = "", required: bool = False) -> click.Option:
    return click.Option(["--out"], type=_PATH, metavar="DIR", help=help, required=required)


def _help(kind: type[Options], name: str, method: str) -> str:
    option, default = kind.catalogue()[name], as_text(getattr(kind, name))
    choices = option.kind.choices if isinstance(option.kind, OneOf) else ()
    parts = [_(option.help), ", ".join(choice.value for choice in choices)]
    if default.strip('"') and name != "language" and method != "auto":
        parts.append(_("[default: {value}]", value=default))
    return " ".join(filter(None, parts))


def _on_file(method: str, /, file: Path, out: Path | None, **given: Any) -> None:
    language = given["language"] and Options.read_one("language", given["language"])
    with speaking(language), one_message():
        _run(method, file, out, given)


def _run(method: str, data: object, out: Path | None, given: dict[str, Any]) -> None:
    # A run makes millions of cells and few cycles. Searching them took a fifth of its time.
    gc.set_threshold(1_000_000)

    from pyfuncs.api import run
    from pyfuncs.output.folder import check_free, save_report
    from pyfuncs.output.staging import claimed_folder
    from pyfuncs.report.assembly import build_report

    for possible in METHODS if method == "auto" else [method]:
        if out:
            check_free(out, possible)
    sheet, cells = given.pop("sheet", None), given.pop("range", None)
    given = {name: value for name, value in given.items() if value is not None}
    with progress_bar():
        clusters = run(method, data, sheet, cells, given, _check_savable)
        report = build_report(clusters)
        with nullcontext(out) if out else claimed_folder(_RESULTS, clusters.method) as folder:
            save_report(report, folder)
    show_run(report, folder)


def _check_savable(grid: "Grid", options: Options) -> None:
    from pyfuncs.output.layout import EXCEL_COLUMNS, EXCEL_ROWS, check_fits
    from pyfuncs.tables.reading import read_table

    if len(grid.rows) >= EXCEL_ROWS or len(grid.columns) >= EXCEL_COLUMNS:
        table = read_table(grid, options).as_read
        check_fits("RawData", len(table.rows) + 1, len(table.public_columns) + 1)


def _demo(out: Path | None, language: str | None) -> None:
    from pyfuncs.output.staging import claimed_folder
    from pyfuncs.sample_data import CREDIT, sample_rows
    from pyfuncs.tables.cells.grid import Grid, Source

    with speaking(language and Options.read_one("language", language)):
        grid = Grid.from_rows(sample_rows(), source=Source(sheet="Iris"))
        say(_(CREDIT))
        with nullcontext(out) if out else claimed_folder(_RESULTS, "demo") as folder:
            for method in METHODS:
                say(f"\n== {method} ==")
                _run(method, grid, folder / method, {})


def _open(file: Path | None) -> None:
    from pyfuncs.dialog.on_a_file import open_file

    sys.exit(open_file(file))


def _install() -> None:
    from pyfuncs.setup.install import install

    say(install())


def _uninstall() -> None:
    from pyfuncs.setup.install import uninstall

    say(uninstall())


def _doctor() -> None:
    from pyfuncs.setup.doctor import anonymous, examine

    diagnosis = examine()
    say(diagnosis.text)
    if diagnosis.file:
        say(_("Attach this file to a bug report: {path}", path=anonymous(str(diagnosis.file))))
    if not diagnosis.healthy:
        sys.exit(FAILURE)


def _build_addin(out: Path) -> None:
    from pyfuncs.setup.install import build_addin

    for path in build_addin(out):
        say(str(path))
