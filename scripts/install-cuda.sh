#!/bin/sh
# Usage: install-cuda.sh CACHE VERSION...
# Says which of these CUDA releases are missing from CACHE, and then sets up their headers, their
# runtime libraries and the driver's stub there.
set -eu
# shellcheck source=scripts/conda-cache.sh
. "$(dirname "$0")/conda-cache.sh"

create() {
    conda_create "$1" "cuda-version=$2" cuda-cudart-dev cuda-cudart-static cuda-driver-dev \
        cuda-crt-dev_linux-64 && [ -f "$1/targets/x86_64-linux/lib/libcudart_static.a" ]
}

lock_cache "$1"
install_missing CUDA releases cuda-toolkits "They go to $1, and are under NVIDIA's licence." "$@"
