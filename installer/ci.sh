#!/usr/bin/env bash
# Installs the wheel, and the repository by its git URL, and runs the self-test of each.
# Then builds and tries the installers, unless the same sources have passed on this machine.
set -euo pipefail
source "$(dirname "$0")/tools.sh"

SOURCES=(mbdesk models resources docs installer pyproject.toml README.md LICENSE)
COHORTS=(
    ../shared/data/expression/gse10327_kool2008/matrix.tsv.gz
    ../shared/data/methylation/newcastle_10000probes/matrix.tsv.gz
)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m venv "$scratch/env"
pip=("$scratch/env/bin/pip" --quiet)

self_test() (
    cd "$scratch"
    MBDESK_HOME=$scratch/home QT_QPA_PLATFORM=offscreen env/bin/mbdesk selftest
)

echo "== The wheel, in a clean environment"
need_packages libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0
"${pip[@]}" wheel --no-deps --wheel-dir "$scratch" .
"${pip[@]}" install "$scratch"/mbdesk-*.whl
self_test

echo "== The git URL"
"${pip[@]}" uninstall --yes mbdesk
"${pip[@]}" install "git+file://$PWD"
self_test

echo "== The installers"
fingerprint=$(git ls-files -z "${SOURCES[@]}" | xargs -0 sha256sum | sha256sum | cut -c1-32)
passed=$MBDESK_BUILD_CACHE/passed/$fingerprint
if [ -e "$passed" ]; then
    echo "Unchanged since they last passed."
elif [ -z "${CI:-}" ] && ! { [ -e "${COHORTS[0]}" ] && command -v micromamba >/dev/null; }; then
    echo "Skipped: they need micromamba and the public cohorts in ../shared/data."
else
    installer/build.sh
    timeout --foreground 40m installer/try.sh "$scratch/env/bin/python" "${COHORTS[@]}"
    install -D /dev/null "$passed"
fi
