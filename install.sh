#!/bin/sh
# Installs xlcluster from this folder, with a Python of its own, for this user only.
set -eu
folder=$(cd "$(dirname "$0")" && pwd)

uv=$(PATH="$PATH:$HOME/.local/bin" command -v uv) || {
  curl --fail --location --silent --show-error https://astral.sh/uv/install.sh | sh
  uv="$HOME/.local/bin/uv"
}

# uv's own Python has Tk, which Homebrew's lacks.
export UV_PYTHON="${UV_PYTHON:-3.13}" UV_PYTHON_PREFERENCE="${UV_PYTHON_PREFERENCE:-only-managed}"
# The newest Numba has no wheel for Intel Macs; this makes uv take the last one that has.
"$uv" tool install --force --reinstall-package xlcluster --compile-bytecode \
  --no-build-package numba --no-build-package llvmlite "$folder"
"$uv" tool update-shell || true

if [ "$(uname)" = Darwin ]; then
  "$("$uv" tool dir --bin)/xlcluster" install
else
  "$("$uv" tool dir --bin)/xlcluster" doctor
fi
