#!/usr/bin/env bash
# Sets up this checkout on Linux or macOS, and then opens the window or runs the tests.
#   installer/from-source.sh [run [ARGUMENT...]]
#   installer/from-source.sh test [PYTEST ARGUMENT...]
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
venv=$checkout/.venv
action=${1:-run}
shift || true

# What Qt needs from a Debian or Ubuntu system.
SYSTEM_PACKAGES=(
  libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libxkbcommon0 libxkbcommon-x11-0
  libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0
  libxcb-shape0 libxcb-xinerama0 libxcb-xkb1 fonts-dejavu-core python3 python3-venv
)

install_system_packages() {
  command -v apt-get >/dev/null || return 0
  local wanted sudo=
  wanted=$(IFS=,; echo "${SYSTEM_PACKAGES[*]}")
  # Asks about dependencies and not names, as newer releases have renamed some of these.
  if plan=$(apt-get satisfy --simulate --no-install-recommends "$wanted" 2>/dev/null) &&
    ! grep -q '^Inst' <<<"$plan"; then
    return 0
  fi
  [ "$(id -u)" = 0 ] || sudo=sudo
  echo "Installing the system libraries that Qt needs." >&2
  $sudo apt-get update -qq >&2
  $sudo env DEBIAN_FRONTEND=noninteractive \
    apt-get satisfy -y -qq --no-install-recommends "$wanted" >&2
}

install_python_packages() {
  local stamp=$venv/installed-$action.toml
  cmp -s "$checkout/pyproject.toml" "$stamp" && return 0
  install_system_packages
  echo "Installing mbdesk into $venv." >&2
  [ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --editable "$checkout$1" >&2
  cp "$checkout/pyproject.toml" "$stamp"
}

case $action in
  run)
    install_python_packages ""
    exec "$venv/bin/mbdesk" "$@"
    ;;
  test)
    install_python_packages "[dev]"
    cd "$checkout"
    # The tests run side by side, and numpy's own threads would only fight over the cores.
    export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
    exec "$venv/bin/pytest" --numprocesses auto --dist loadfile "$@"
    ;;
  *)
    echo "usage: $0 [run [ARGUMENT...] | test [PYTEST ARGUMENT...]]" >&2
    exit 2
    ;;
esac
