#!/bin/sh
# Installs those of the named Debian or Ubuntu packages that are missing.
set -eu

if ! command -v apt-get >/dev/null; then
    echo "Not Debian or Ubuntu: assuming that the equivalents of these are installed: $*" >&2
    exit 0
fi

missing=
for package in "$@"; do
    dpkg-query --show --showformat='${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing$missing"
[ "$(id -u)" = 0 ] && as_root= || as_root=sudo
$as_root apt-get update -qq
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >/dev/null
