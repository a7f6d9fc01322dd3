name: Installers

on:
  workflow_dispatch:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
    paths: ["mbdesk/**", "models/**", "resources/**", "docs/**", "installer/**", pyproject.toml]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2022, macos-14]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libegl1 libxkbcommon0 libdbus-1-3
      - run: pip wheel --no-deps --wheel-dir dist . && pip install dist/mbdesk-*.whl
      - run: mbdesk selftest
        working-directory: ${{ runner.temp }}

  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Build, and sign for Windows if there is a certificate
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
          MBDESK_TIMESTAMP_URL: ${{ vars.TIMESTAMP_URL }}
        run: |
          if [ -n "$CERTIFICATE" ]; then
            export MBDESK_WINDOWS_CERTIFICATE=$RUNNER_TEMP/certificate.p12
            export MBDESK_WINDOWS_PASSWORD_FILE=$RUNNER_TEMP/password
            base64 --decode <<<"$CERTIFICATE" >"$MBDESK_WINDOWS_CERTIFICATE"
            printf %s "$PASSWORD" >"$MBDESK_WINDOWS_PASSWORD_FILE"
          fi
          installer/build.sh
      - uses: actions/upload-artifact@v4
        with:
          name: installers
          path: dist

  linux:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: installers
      - run: sha256sum --check SHA256SUMS
      - run: sudo apt-get update && sudo apt-get install -y xvfb ./mbdesk_*.deb
      - run: xvfb-run mbdesk selftest
      - run: sudo apt-get remove -y mbdesk && test ! -e /opt/mbdesk

  windows:
    needs: build
    runs-on: windows-2022
    defaults:
      run:
        shell: pwsh
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: installers
      - name: The per-user installer
        run: |
          $folder = "$env:LOCALAPPDATA\Programs\mbdesk"
          Start-Process -Wait (Get-Item *-setup.exe).FullName /S
          & "$folder\mbdesk-runtime\bin\mbdesk.exe" selftest
          if ($LASTEXITCODE) { exit 1 }
          Start-Process -Wait "$folder\uninstall-mbdesk.exe" /S
          if (Test-Path "$folder\mbdesk-runtime") { exit 1 }
      - name: The package for IT departments
        run: |
          $package = (Get-Item *.msi).FullName
          Start-Process -Wait msiexec "/i `"$package`" /qn"
          & "$env:ProgramFiles\mbdesk\bin\mbdesk.exe" selftest
          if ($LASTEXITCODE) { exit 1 }
          Start-Process -Wait msiexec "/x `"$package`" /qn"
          if (Test-Path "$env:ProgramFiles\mbdesk\python.exe") { exit 1 }

  macos:
    needs: build
    runs-on: macos-14
    env:
      SIGNED: ${{ secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: installers
          path: dist
      - run: ditto -x -k dist/*-macos-arm64.zip .
      - name: Sign and notarise
        if: env.SIGNED == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM: ${{ secrets.APPLE_TEAM }}
        run: installer/macos/sign.sh mbdesk.app mbdesk-macos-arm64-signed.zip
      - run: mbdesk.app/Contents/MacOS/mbdesk selftest
      - if: env.SIGNED == 'true'
        uses: actions/upload-artifact@v4
        with:
          name: macos-signed
          path: mbdesk-macos-arm64-signed.zip
