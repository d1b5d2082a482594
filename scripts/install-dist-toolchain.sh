#!/bin/sh
# Usage: install-dist-toolchain.sh FOLDER PACKAGE...
# Sets up the compiler and libraries that `make dist` builds with, unless FOLDER has them already.
# FOLDER/ready is written last, so a set-up that was cut short is done again.
set -eu
folder=$1
shift

# Checkouts share the cache.
mkdir -p "$(dirname "$folder")"
exec 9>"$folder.lock"
flock 9
[ ! -f "$folder/ready" ] || exit 0

if ! command -v micromamba >/dev/null; then
    echo "The tarball is built with conda-forge's compiler: put micromamba on PATH." >&2
    exit 1
fi
echo "These packages will now be installed with micromamba, in $folder: $*"
rm -rf "${folder:?}"
micromamba create -q -y -p "$folder" --override-channels -c conda-forge "$@"

# A package's licence stays behind in micromamba's own cache, which may be cleaned.
for record in "$folder"/conda-meta/*.json; do
    unpacked=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",*$/\1/p' "$record")
    [ -d "$unpacked/info/licenses" ] || continue
    mkdir -p "$folder/licences"
    cp -RL "$unpacked/info/licenses" "$folder/licences/$(basename "$record" .json)"
done
touch "$folder/ready"
