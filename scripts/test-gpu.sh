#!/bin/sh
# Usage: test-gpu.sh BUILD OLDER_CUDA NEWER_CUDA
# Runs the CUDA and HIP scenarios on the GPUs of this machine, and fails if it has none.
#
#   GPU=nvidia, GPU=amd   that vendor; by default, each whose kernel driver is present
#   CUDA_HOME=FOLDER      an installed toolkit, 12.5 or later; by default, conda-forge's
#   ROCM_PATH=FOLDER      an installed ROCm; by default /opt/rocm, or else the distribution's
#   REHEARSE=1            go through the same steps on the stand-ins, which verifies nothing
set -eu
build=$1 older_cuda=$2 newer_cuda=$3

fail() {
    echo "test-gpu: $*" >&2
    exit 1
}

present_vendors() {
    if [ -e /dev/nvidiactl ] || [ -e /usr/lib/wsl/lib/libcuda.so.1 ]; then echo nvidia; fi
    if [ -e /dev/kfd ]; then echo amd; fi
}

# CUDA 13 needs driver 580.
cuda_kit() {
    driver=$(grep -osE '[0-9]{3}\.[0-9]+' /proc/driver/nvidia/version | head -n 1)
    if [ -n "${CUDA_HOME:-}" ]; then
        [ -e "$CUDA_HOME/include/cuda.h" ] || fail "CUDA_HOME=$CUDA_HOME has no include/cuda.h"
        echo installed
    elif [ -n "$driver" ] && [ "${driver%.*}" -ge 580 ]; then
        echo "$newer_cuda"
    else
        echo "$older_cuda"
    fi
}

# The tests start their programs with an empty environment, and a runtime may need these.
runtime_variables() {
    env | grep -E '^(LD_LIBRARY_PATH|(CUDA|HIP|ROCR)_VISIBLE_DEVICES|HSA_OVERRIDE_GFX_VERSION)=' |
        tr '\n' ' '
}

# Usage: verify VENDOR SUITES PROBE STAND_INS [PROGRAM_PACKAGES=]
verify() {
    probe=$build/tests/$3
    $MAKE test-packages SUITE="$2" ${5:+"$5"}
    $MAKE only-programs SUITE="$2"
    [ -x "$probe" ] || fail "$1: install $(cat "$probe.wants") to build the programs"
    if [ "$TEST_GPU" = rehearsal ]; then
        found=$(LD_LIBRARY_PATH=$build/tests/$4 "$probe" 2>&1) && fail "$1: a stand-in passed for hardware"
    else
        found=$("$probe" 2>&1) || fail "$1: $found. Nothing was tested."
    fi
    # With CI set, a skipped test is a failure.
    CI=1 $MAKE run-tests SUITE="$2" || fail "$1: tests failed, on $found"
    results="$results${results:+; }$1, $found"
}

if [ -n "${REHEARSE:-}" ]; then
    export TEST_GPU=rehearsal
    vendors=${GPU:-nvidia amd}
else
    TEST_ENVIRONMENT=$(runtime_variables)
    export TEST_GPU=hardware TEST_ENVIRONMENT
    vendors=${GPU:-$(present_vendors)}
fi
[ -n "$vendors" ] || fail "no GPU: there is neither /dev/nvidiactl (NVIDIA) nor /dev/kfd (AMD).
Nothing was tested. \`make test SUITE='cuda hip'\` runs the same scenarios on stand-ins."

results=
for vendor in $vendors; do
    case $vendor in
    nvidia)
        CUDA_KIT=${CUDA_KIT:-$(cuda_kit)}
        export CUDA_KIT
        rm -rf "$build/tests/cuda/installed" # it may have been another
        [ "$CUDA_KIT$TEST_GPU" = installedhardware ] || $MAKE cuda-toolkits
        verify "NVIDIA with CUDA $CUDA_KIT" 'cuda_runtime cuda_per_thread cuda_static cuda_driver' \
            "cuda/$CUDA_KIT/probe" cuda/stand_in
        ;;
    amd)
        rocm=${ROCM_PATH:-/opt/rocm} packages=
        if [ "$TEST_GPU" = hardware ] && { [ -n "${ROCM_PATH:-}" ] || [ -e "$rocm" ]; }; then
            [ -e "$rocm/include/hip/hip_runtime_api.h" ] ||
                fail "$rocm has no include/hip/hip_runtime_api.h. Set ROCM_PATH to a ROCm that has."
            packages=PROGRAM_PACKAGES= # the distribution's would clash with it
        fi
        verify AMD hip_scenarios hip/probe hip/stand_in "$packages"
        ;;
    *) fail "GPU=$vendor is neither nvidia nor amd" ;;
    esac
done

if [ "$TEST_GPU" = rehearsal ]; then
    echo "test-gpu: the rehearsal passed ($results). Nothing was verified on hardware."
else
    echo "test-gpu: passed on hardware ($results)."
fi
