"""Excel's own settings while we write, and putting things back whatever happens."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from pyfuncs.excel import native

_QUIET = {
    "enable_events": False,
    "display_alerts": False,
    "screen_updating": False,
    "calculation": "manual",
}
_TIDYING_PATIENCE = 600.0  # Seconds. The user is in a cell, and will leave it.


@contextmanager
def quiet(app: native.App) -> Iterator[None]:
    """No macros, questions, flicker or recalculation. Each setting is restored on its own."""
    with ExitStack() as restore:
        for name, value in _QUIET.items():
            restore.callback(patiently, _setter(app, name, getattr(app, name)))
            setattr(app, name, value)
        yield


def _setter(app: native.App, name: str, value: object) -> Callable[[], None]:
    return lambda: setattr(app, name, value)


def patiently(tidy: Callable[[], object]) -> None:
    """Outwait a busy Excel: giving up here would leave it frozen or the workbook half written."""
    native.wait_at_most(_TIDYING_PATIENCE)
    try:
        tidy()
    finally:
        native.wait_at_most(native.PATIENCE)
