#!/bin/sh
# Usage: missing-headers.sh 'COMPILER FLAGS...' PACKAGE:HEADER...
# Prints the packages whose header the compiler cannot find. It asks the compiler and not dpkg,
# so that a library installed in any other way counts too.
set -eu
compiler=$1
shift

if ! command -v "${compiler%% *}" >/dev/null; then
    echo "${compiler%% *}" | sed 's/^cc$/gcc/'
    for pair; do
        [ -n "$(find /usr/include -path "*/${pair#*:}" 2>/dev/null)" ] || echo "${pair%%:*}"
    done
    exit 0
fi

# shellcheck disable=SC2086 # the compiler comes with its flags
for pair; do
    printf '#if !__has_include(<%s>)\n"%s"\n#endif\n' "${pair#*:}" "${pair%%:*}"
done | $compiler -E -P -ffreestanding -x c - | tr -d '"'
