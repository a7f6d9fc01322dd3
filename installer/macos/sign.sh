#!/usr/bin/env bash
# On a Mac: signs and notarises APP, and zips it as ARCHIVE. It reads CERTIFICATE (a Developer ID
# .p12 in base64), PASSWORD, APPLE_ID, APPLE_PASSWORD and APPLE_TEAM.
set -euo pipefail
app=$1 archive=$2

scratch=$(mktemp -d)
keychain=$scratch/signing.keychain-db
trap 'security delete-keychain "$keychain"; rm -rf "$scratch"' EXIT
base64 --decode <<<"$CERTIFICATE" >"$scratch/certificate.p12"
security create-keychain -p "$PASSWORD" "$keychain"
security unlock-keychain -p "$PASSWORD" "$keychain"
security import "$scratch/certificate.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
security set-key-partition-list -S apple-tool:,apple: -s -k "$PASSWORD" "$keychain" >/dev/null
security list-keychains -d user -s "$keychain" login.keychain

sign() {
    codesign --force --timestamp --options runtime --sign "Developer ID Application" "$1"
}
find "$app" -type f \( -name '*.so' -o -name '*.dylib' -o -name 'python3.*' -o -path '*/Versions/A/Qt*' \) |
    while read -r binary; do sign "$binary"; done
sign "$app"

ditto -c -k --keepParent "$app" "$scratch/submitted.zip"
xcrun notarytool submit "$scratch/submitted.zip" --wait \
    --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" --team-id "$APPLE_TEAM"
xcrun stapler staple "$app"
ditto -c -k --keepParent "$app" "$archive"
