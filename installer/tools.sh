# Sourced by the other scripts: goes to the checkout's top, and installs what they need.

cd "$(dirname "${BASH_SOURCE[0]}")/.."
export MBDESK_BUILD_CACHE=${MBDESK_BUILD_CACHE:-$HOME/.cache/mbdesk-build}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo --preserve-env "$@"; fi
}

need_packages() {
    local installed
    installed=$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed || true)
    [ "$installed" = $# ] && return
    as_root apt-get update -qq || true # One unreachable source need not stop the others.
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 -o Acquire::Retries=3 "$@" >/dev/null
}

need_build_tools() {
    command -v micromamba >/dev/null || {
        echo "The installers need micromamba, which fetches Python from conda-forge." >&2
        exit 2
    }
    need_packages nsis wixl msitools zip ${MBDESK_WINDOWS_CERTIFICATE:+osslsigncode}
    [ -x build/tools/bin/python ] || python3 -m venv build/tools
    build/tools/bin/pip install -q --require-hashes --no-deps -r installer/pins/tools.txt
}
