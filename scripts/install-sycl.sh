#!/bin/sh
# Usage: install-sycl.sh CACHE VERSION...
# Says which of these DPC++ toolchains are missing from CACHE, and then sets them up there.
set -eu
# shellcheck source=scripts/conda-cache.sh
. "$(dirname "$0")/conda-cache.sh"

# micromamba logs a transaction once it has linked every package, each of which leaves a record.
is_whole() {
    meta=$1/conda-meta
    grep -qs "^+.*::dpcpp_impl_linux-64-$2-" "$meta/history" || return 1
    grep -qs "^+.*::dpcpp-cpp-rt-$2-" "$meta/history" || return 1
    sed -n 's/^+.*:://p' "$meta/history" | while read -r package; do
        [ -f "$meta/$package.json" ] || exit 1
    done || return 1
    [ -x "$1/bin/icpx" ] && [ -f "$1/lib/libsycl.so" ]
}

create() {
    conda_create "$1" "dpcpp_impl_linux-64=$2" "dpcpp-cpp-rt=$2" && is_whole "$1" "$2"
}

cache=$1
shift
lock_cache "$cache"
for version; do
    if [ ! -f "$cache/$version/ready" ] && is_whole "$cache/$version" "$version"; then
        touch "$cache/$version/ready"
    fi
done
install_missing DPC++ toolchains sycl-toolchains "Each takes about 2.5 GB in $cache." "$cache" "$@"
