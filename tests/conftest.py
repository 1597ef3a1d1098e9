import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

# Tests speak English unless they ask otherwise, and never touch the developer's own settings.
os.environ["LC_ALL"] = "C.UTF-8"
_HOME = tempfile.TemporaryDirectory(prefix="xlcluster-tests-")
os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_STATE_HOME"] = _HOME.name

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english():
    from pyfuncs.language import speaking

    with speaking("en"):
        yield


@pytest.fixture(scope="session")
def shared_data():
    """Other people's data, kept beside the project because of its licences."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def needs():
    """needs(found, name): skip where a system program is missing, but fail in CI."""

    def check(found, name):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return check
