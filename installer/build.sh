#!/usr/bin/env bash
# Builds the installers into dist/, on Debian 12: installer/build.sh [windows] [linux] [macos]
set -euo pipefail
source "$(dirname "$0")/tools.sh"

need_build_tools
build/tools/bin/python -m installer.build "$@"
