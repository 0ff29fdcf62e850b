# Sourced by windows, lowest and wheels. Each keeps its environment in the folder SVMVIZ_CI_CACHE, so that a
# second run is quick. Deleting that folder makes the next run start from nothing.
set -euo pipefail
cache=$(realpath -m "${SVMVIZ_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/svmviz-ci}")
work=$cache/$(basename "$0")
mkdir -p "$work"
cd "$(dirname "$0")/.."
root=$PWD
unset DISPLAY WAYLAND_DISPLAY VIRTUAL_ENV

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

if [ ! -x "$cache/tools/bin/uv" ]; then
    python3 -m venv "$cache/tools"
    "$cache/tools/bin/pip" install --quiet uv
fi
uv() { "$cache/tools/bin/uv" --quiet --system-certs "$@"; }

# Prints a version of every package that the program and its tests need, from wheels alone. Arguments go to uv.
resolve() { uv pip compile pyproject.toml --extra test --only-binary :all: --no-header --no-annotate "$@"; }
