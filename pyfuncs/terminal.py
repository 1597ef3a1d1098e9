"""What the command line shows: progress, the outcome of a run, and failures."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from pyfuncs.basics import progress
from pyfuncs.basics.errors import UserError
from pyfuncs.basics.language import _
from pyfuncs.basics.logbook import log_failure

if TYPE_CHECKING:
    from pyfuncs.report.assembly import Report

USER_MISTAKE, FAILURE, INTERRUPTED = 2, 1, 130
_MOST_READING_LINES = 45
_QUIET_SECONDS = 0.7


def say(text: str, error: bool = False) -> None:
    """Cells can hold control characters, which a terminal would obey."""
    plain = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)
    print(plain, file=sys.stderr if error else sys.stdout)


@contextmanager
def one_message() -> Iterator[None]:
    """End with a sentence and a status instead of a traceback."""
    try:
        yield
    except UserError as mistake:
        say(str(mistake), error=True)
        sys.exit(USER_MISTAKE)
    except KeyboardInterrupt:
        say(_("Cancelled. Nothing was written."), error=True)
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        raise  # The reader has seen enough, as with `| head`; Click ends quietly.
    except Exception as failure:
        say(log_failure(failure), error=True)
        sys.exit(FAILURE)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Appears on a terminal once the work has taken a moment."""
    started, bar = time.monotonic(), None

    def show(stage: str, fraction: float) -> None:
        nonlocal bar
        if bar is None and sys.stderr.isatty() and time.monotonic() - started > _QUIET_SECONDS:
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            bar.add_task(stage, total=1)
        if bar is not None:
            bar.update(bar.task_ids[0], description=stage, completed=min(fraction, 0.999))

    with ExitStack() as stack, progress.listening(show):
        yield


def show_run(report: "Report", folder: Path) -> None:
    reading = [f"  {part} → {meaning}" for part, meaning in report.reading]
    if len(reading) > _MOST_READING_LINES:
        reading[_MOST_READING_LINES:] = ["  " + _("The Parameters sheet lists the rest.")]
    notices = [_("Notice: {text}", text=notice) for notice in report.notices]
    saved = _("Results are in {folder}", folder=folder)
    parts = [[_("How the table was read"), *reading], report.verdict, notices, [saved]]
    say("\n\n".join("\n".join(lines) for lines in parts if lines))
