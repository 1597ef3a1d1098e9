"""The product installed outside the checkout, in each way that the manual gives."""

import os
import re
import shutil
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
import uv

from pyfuncs.setup import checks, package, policy
from tests.programs import needs_package_index

UV = uv.find_uv_bin()
PROJECT = Path(__file__).parents[1]
TESTED = {line.split(";")[0] for line in (PROJECT / "constraints.txt").read_text().splitlines()}


@pytest.fixture(autouse=True)
def away_from_the_checkout(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


def run(*command, **settings):
    done = subprocess.run(command, capture_output=True, text=True, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_it_works(command, folder):
    run(command, "demo", "--out", "demo", cwd=folder)
    assert (folder / "demo/hierarchical/plots/dendrogram.png").exists()
    run(command, "build-addin", "--out", "built", cwd=folder)
    assert folder.name in package.read_modules(folder / "built/xlcluster.xlam")["Installation"]
    assert "未发现问题" in run(
        command, "doctor", cwd=folder, env=os.environ | {"LC_ALL": "zh_CN.UTF-8"}
    )


@pytest.fixture
def git_url(source_copy, tmp_path, needs):
    needs(shutil.which("git"), "git")
    clone = shutil.copytree(source_copy, tmp_path / "repository")
    who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in ["init"], ["add", "."], [*who, "commit", "--message", "test"]:
        run("git", *step, cwd=clone)
    return f"git+{clone.as_uri()}"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="tests/wine installs it as Windows does")
@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_installed_in_a_new_environment(source, request, tmp_path, no_excel):
    needs_package_index()
    run(UV, "venv", "--python", sys.executable, tmp_path / "env")
    run(UV, "pip", "install", "--python", tmp_path / "env", request.getfixturevalue(source))
    assert_it_works(tmp_path / "env/bin/xlcluster", tmp_path)


@pytest.fixture
def install_sh(source_copy, tmp_path):
    """Runs the script of a fresh download, in a home of its own. Gives its output.

    For Linux only: on a Mac it would install the add-in for real.
    """
    environment = os.environ | {
        "HOME": str(tmp_path),
        "no_proxy": f"127.0.0.1,{os.environ.get('no_proxy', os.environ.get('NO_PROXY', ''))}",
        "PATH": f"{Path(UV).parent}:{os.environ['PATH']}",
        "UV_CACHE_DIR": run(UV, "cache", "dir").strip(),
        "UV_TOOL_DIR": str(tmp_path / "tools"),
        "UV_TOOL_BIN_DIR": str(tmp_path / "bin"),
        "UV_PYTHON": sys.executable,
        "UV_PYTHON_PREFERENCE": "system",
    }

    def install(changed=(), status=0, **variables):
        folder = tmp_path / "下载 (1)"
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(source_copy, folder)
        for name, text in dict(changed).items():
            (folder / name).write_text(text, "utf-8")
        command = ["sh", folder / "install.sh"]
        done = subprocess.run(command, capture_output=True, text=True, env=environment | variables)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return install


@pytest.fixture
def mirror():
    """A server that has only a stand-in for uv, which prints what it was told and fails."""
    asked = []
    stand_in = b"""mkdir -p ~/.local/bin; cd ~/.local/bin
        printf '#!/bin/sh\nenv | grep ^UV_; exit 1' >uv; chmod +x uv"""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200 if self.path == "/uv/uv-installer.sh" else 404)
            self.end_headers()
            self.wfile.write(stand_in)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.mark.slow
@pytest.mark.linux
def test_the_install_script_gives_tested_versions_that_outlive_a_failed_upgrade(
    install_sh, mirror, tmp_path
):
    needs_package_index()
    report = install_sh()
    assert "No problem was found" in report
    frozen = run(UV, "pip", "freeze", "--python", tmp_path / "tools/xlcluster").splitlines()
    assert {line for line in frozen if not line.startswith("xlcluster")} <= TESTED

    address, asked = mirror
    output = install_sh({"mirrors.txt": f"packages={address}/simple"}, 1, LC_ALL="zh_CN.UTF-8")
    assert "下载失败，未做任何更改" in output
    assert asked and all(path.startswith("/simple/") for path in asked)

    broken = {"pyfuncs/setup/doctor.py": "raise SystemExit(1)"}
    assert "an earlier one, it is unchanged" in install_sh(broken, 1)
    assert [path.name for path in tmp_path.glob("tools/xlcluster*")] == ["xlcluster"]
    assert_it_works(tmp_path / "bin/xlcluster", tmp_path)


@pytest.mark.linux
def test_uv_comes_from_a_mirror_and_is_told_of_the_others(install_sh, mirror, needs):
    curl, own_uv = (shutil.which(name, path="/usr/bin:/bin") for name in ("curl", "uv"))
    needs(curl and not own_uv, "A system with curl and no uv")
    address, asked = mirror
    as_notepad_saves = "\ufeff" + (PROJECT / "mirrors.txt").read_text("utf-8").replace("\n", "\r\n")
    for name in "packages", "python", "uv":
        as_notepad_saves = as_notepad_saves.replace(f"\n{name}=", f"\n{name} = {address}/{name}")
    told = install_sh({"mirrors.txt": as_notepad_saves}, 1, PATH="/usr/bin:/bin").split("\n")
    assert asked == ["/uv/uv-installer.sh"]
    assert {
        f"UV_DEFAULT_INDEX={address}/packages",
        f"UV_PYTHON_INSTALL_MIRROR={address}/python",
        f"UV_DOWNLOAD_URL={address}/uv",
        "UV_SYSTEM_CERTS=1",
    } <= set(told)


@pytest.mark.slow
@pytest.mark.parametrize(
    "platform", ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-apple-darwin"]
)
def test_every_dependency_is_pinned_to_a_version_with_a_wheel(platform):
    needs_package_index()
    target = ["--python-platform", platform, "--python-version", "3.11", "--only-binary", ":all:"]
    files = ["pyproject.toml", "--constraints", "constraints.txt", "--no-header", "--no-annotate"]
    pins = run(UV, "pip", "compile", *files, *target, "--no-python-downloads", cwd=PROJECT)
    assert set(pins.split()) <= TESTED
    assert "\nnumba==" in f"\n{pins}"
    assert ("\npywin32==" if "windows" in platform else "\nappscript==") in f"\n{pins}"


def test_every_way_of_installing_brings_the_python_that_the_workflow_tests():
    def found(name, pattern):
        return re.search(pattern, (PROJECT / name).read_text("utf-8"))[1]

    (version,) = {
        found("installer/fetch.sh", r"\nrelease=(3\.\d+)"),
        found("install.cmd", r"UV_PYTHON=cpython-(3\.\d+)"),
        found("install.sh", r"UV_PYTHON:-(3\.\d+)"),
    }
    assert f'"{version}"' in found(".github/workflows/tests.yml", r"python: (\[.*\])")


@pytest.mark.linux
def test_a_release_is_not_built_from_a_python_with_another_checksum(tmp_path):
    script = PROJECT / "installer/fetch.sh"
    release = re.search(r"\nrelease=(.*)", script.read_text())[1]
    (tmp_path / f"python-{release}-amd64.zip").write_text("Left by a proxy")
    command = ["bash", script, "--python-org", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode and "amd64.zip: FAILED" in done.stdout
    assert not (tmp_path / "python.org").exists()


@pytest.mark.parametrize(
    ("listing", "words"),
    [
        ("D4F940AB-401B-4EFC-AADC-AD5F3C50688A=1\r\n", ["from starting programs"]),
        ("92e97fa1-2edf-4476-bdd6-9dd0b4dddc7b=6\r\n", ["from calling Windows"]),
        ("01443614-cd74-433a-b99e-2ecdc07bfc25=1\r\n", ["widely used or trusted"]),
        ("92e97fa1-2edf-4476-bdd6-9dd0b4dddc7b=2\r\nbe9ba2d9-53ea-4cdc-84e5-9b1eeee46550=1", []),
    ],
)
def test_defenders_rules_count_when_they_block_or_warn(monkeypatch, listing, words):
    monkeypatch.setattr(policy, "_ask_defender", lambda: listing)
    obstacles = policy.defender_rules()
    assert all(part in text for part, text in zip(words, obstacles, strict=True))


def test_a_library_that_does_not_load_is_named(monkeypatch):
    monkeypatch.setattr(checks, "failure_of", lambda code: "No DLL" if "numba" in code else "")
    assert checks.of_libraries() == (
        "Libraries",
        False,
        "numba does not load (No DLL). Install xlcluster again.",
    )
