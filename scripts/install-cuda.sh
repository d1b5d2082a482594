#!/bin/sh
# Usage: install-cuda.sh CACHE VERSION...
# Says which of these CUDA releases are missing from CACHE, and then sets up their headers, their
# runtime libraries and the driver's stub there. CACHE/VERSION/ready is written last, so a set-up
# that was cut short is done again.
set -eu
cache=$1
shift

# Checkouts share the cache.
mkdir -p "$cache"
exec 9>"$cache/lock"
flock 9

missing=
for version; do
    [ -f "$cache/$version/ready" ] || missing="$missing $version"
done
[ -n "$missing" ] || exit 0

if ! command -v micromamba >/dev/null; then
    echo "These CUDA releases are missing, so the tests that need them will be skipped:$missing"
    echo "To get them, put micromamba (a package of conda-forge) on PATH and run 'make cuda-toolkits'."
    exit 0
fi

echo "These CUDA releases are missing, and will now be installed with micromamba:$missing"
echo "They go to $cache, and are under NVIDIA's licence."
for version in $missing; do
    prefix=$cache/$version
    rm -rf "${prefix:?}"
    if ! micromamba create -q -y -p "$prefix" --override-channels -c conda-forge \
        "cuda-version=$version" cuda-cudart-dev cuda-cudart-static cuda-driver-dev \
        cuda-crt-dev_linux-64 || [ ! -f "$prefix/targets/x86_64-linux/lib/libcudart_static.a" ]; then
        echo "micromamba could not set up CUDA $version in $prefix." >&2
        exit 1
    fi
    touch "$prefix/ready"
done
