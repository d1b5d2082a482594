#!/bin/bash
# Runs a program under handlesan from a checkout, building first if that is needed.
# Usage: preload.sh [options] [--] PROGRAM [ARGUMENT...]
#
# The program's environment is its own. So this is bash, since dash drops variables with unusual
# names, and it sets nothing outside a subshell.

handlesan_checkout() {
    dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")"
}

# BUILD is a common name, so it counts only if it names a folder that holds a build already.
handlesan_folder() {
    if [ -n "${BUILD-}" ] && [ -e "$BUILD/libhandlesan.so" ]; then
        printf '%s\n' "$BUILD"
    else
        echo build
    fi
}

handlesan_command() (
    cd -- "$(handlesan_checkout)" && readlink -f -- "$(handlesan_folder)/handlesan"
)

handlesan_build() (
    cd -- "$(handlesan_checkout)" || exit
    folder=$(handlesan_folder)
    # An outer make, or a preload meant for the program, must not steer this build.
    unset MAKEFLAGS MFLAGS MAKELEVEL LD_PRELOAD
    if ! command -v make >/dev/null; then
        [ -x "$folder/handlesan" ] && exit
        echo "handlesan: make is not installed" >&2
        exit 1
    fi
    # The lock is on the folder, which works in a read-only checkout too. Where the file system has
    # no locks, the build goes ahead without.
    exec 9<.
    flock 9 2>/dev/null
    make -q BUILD="$folder" all >/dev/null 2>&1 && exit
    echo "handlesan: building in $PWD" >&2
    make -s -j"$(nproc)" BUILD="$folder" all >&2
)

if ! handlesan_build </dev/null; then
    echo "handlesan: the build failed" >&2
    exit 125
fi
exec "$(handlesan_command)" run "$@"
