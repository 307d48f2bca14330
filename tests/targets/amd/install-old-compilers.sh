#!/bin/sh
# Installs the compilers that are nearest to Vitis HLS's, from conda-forge. Where it cannot, it says so and succeeds.
set -eu

folder=${OLD_COMPILERS:-$(cd "$(dirname "$0")/../../.." && pwd)/build/old-compilers}
[ ! -e "$folder/installed" ] || exit 0

skip() {
    echo "SKIPPED: the kernels will not be compiled with GCC 8.5 and clang 8, because $1." >&2
    exit 0
}

[ "$(uname -sm)" = "Linux x86_64" ] || skip "those are built for Linux on x86-64 only"
installer=$(command -v micromamba || command -v mamba || command -v conda) ||
    skip "none of micromamba, mamba and conda is on PATH"

echo "Installing GCC 8.5 and clang 8 in $folder"
"$installer" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge \
    gxx_impl_linux-64=8.5.0 clang=8.0.0 clangxx=8.0.0 >/dev/null || skip "$installer could not install them"
touch "$folder/installed"
