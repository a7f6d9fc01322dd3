#!/usr/bin/env bash
# Tries the installers that installer/build.sh made, under Wine and in a clean Debian root:
# installer/try.sh PYTHON COHORT... [--only deb exe msi]. Paths start at the checkout's top.
set -euo pipefail
source "$(dirname "$0")/tools.sh"

need_build_tools
need_packages wine wine64 binutils-mingw-w64-x86-64 mmdebstrap xvfb xdotool
as_root build/tools/bin/python -m installer.trials "$@"
