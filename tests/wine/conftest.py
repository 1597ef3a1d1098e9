"""Windows' Python, the built wheel and xlwings' real DLL, under Wine. `.ci/wine` prepares them."""

import os
import shutil
from pathlib import Path

import pytest

from tests.wine.machine import PYTHONS, Wine


@pytest.fixture(scope="session")
def prepared(needs, request):
    needs(shutil.which("wine") and os.environ.get("XLCLUSTER_WINE"), "Wine, prepared by .ci/wine,")
    # Without it a process now and then fails to start: its heap lies where Windows keeps data.
    needs(Path("/usr/lib/wine/wine64-preloader").exists(), "Debian's wine64-preloader")
    needs(shutil.which("xdotool"), "xdotool")
    request.getfixturevalue("screen")
    return Path(os.environ["XLCLUSTER_WINE"])


@pytest.fixture(scope="module")
def wine(prepared, wheel):
    with Wine(prepared, prepared / "prefix", PYTHONS["venv"]).started() as wine:
        for python in PYTHONS.values():
            pip = [PYTHONS["conda"], "-m", "pip", "--python", python]
            wine.run(*pip, "install", "--no-deps", "--no-index", "--force-reinstall", f"Z:{wheel}")
        yield wine
