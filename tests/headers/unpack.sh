#!/bin/sh
# unpack.sh PACKAGE PATTERN...
# Prints a folder that holds the package's files that match, without installing it. The folder is
# kept in the user's cache. Fails if the distribution has no such package.
set -eu
package=$1
shift
cache=${XDG_CACHE_HOME:-$HOME/.cache}/handlesan/headers
if [ ! -d "$cache/$package" ]; then
    mkdir -p "$cache"
    work=$(mktemp -d "$cache/partial.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    echo "downloading $package for its headers, into $cache" >&2
    (cd "$work" && apt-get -qq download "$package" 2>log) || {
        cat "$work/log" >&2
        exit 1
    }
    mkdir "$work/files"
    dpkg-deb --fsys-tarfile "$work"/*.deb | tar -x -C "$work/files" --wildcards "$@"
    # Another build may have got there first.
    mv -T "$work/files" "$cache/$package" || [ -d "$cache/$package" ]
fi
echo "$cache/$package"
