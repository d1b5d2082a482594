#!/bin/sh
# Usage: install-sycl.sh CACHE VERSION...
# Says which of these DPC++ toolchains are missing from CACHE, and then sets them up there.
# CACHE/VERSION/ready is written last, so a set-up that was cut short is done again.
set -eu
cache=$1
shift

# micromamba logs a transaction once it has linked every package, each of which leaves a record.
is_whole() {
    meta=$cache/$1/conda-meta
    grep -qs "^+.*::dpcpp_impl_linux-64-$1-" "$meta/history" || return 1
    grep -qs "^+.*::dpcpp-cpp-rt-$1-" "$meta/history" || return 1
    sed -n 's/^+.*:://p' "$meta/history" | while read -r package; do
        [ -f "$meta/$package.json" ] || exit 1
    done || return 1
    [ -x "$cache/$1/bin/icpx" ] && [ -f "$cache/$1/lib/libsycl.so" ]
}

# Checkouts share the cache.
mkdir -p "$cache"
exec 9>"$cache/lock"
flock 9

missing=
for version; do
    if [ -f "$cache/$version/ready" ]; then
        continue
    elif is_whole "$version"; then
        touch "$cache/$version/ready"
    else
        missing="$missing $version"
    fi
done
[ -n "$missing" ] || exit 0

if ! command -v micromamba >/dev/null; then
    echo "These DPC++ toolchains are missing, so the tests that need them will be skipped:$missing"
    echo "To get them, put micromamba (a package of conda-forge) on PATH and run 'make sycl-toolchains'."
    exit 0
fi

echo "These DPC++ toolchains are missing, and will now be installed with micromamba:$missing"
echo "Each takes about 2.5 GB in $cache."
for version in $missing; do
    rm -rf "${cache:?}/$version"
    if ! micromamba create -q -y -p "$cache/$version" --override-channels -c conda-forge \
        "dpcpp_impl_linux-64=$version" "dpcpp-cpp-rt=$version" || ! is_whole "$version"; then
        echo "micromamba could not set up DPC++ $version in $cache/$version." >&2
        exit 1
    fi
    touch "$cache/$version/ready"
done
