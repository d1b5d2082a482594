#!/bin/sh
# Usage: install-packages.sh PACKAGE...
# Says which of these Debian packages are missing, and then installs them.
set -eu

if ! command -v apt-get >/dev/null; then
    echo "There is no apt here, so nothing is installed. You need the equivalents of: $*"
    exit 0
fi

missing=
installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
for package; do
    echo "$installed" | grep -qxF "installed $package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

echo "These packages are missing, and will now be installed with apt:$missing"
as_root apt-get update -qq || echo "Some package lists could not be updated." >&2

set --
for package in $missing; do
    # An exact version, so that apt cannot settle for a package that claims to provide this one,
    # as LLVM's libunwind-14-dev does for libunwind-dev.
    version=$(LC_ALL=C apt-cache policy "$package" | sed -n 's/^ *Candidate: \([0-9].*\)/\1/p')
    if [ -n "$version" ]; then
        set -- "$@" "$package=$version"
    else
        echo "This distribution has no $package; carrying on without it." >&2
    fi
done
[ $# -gt 0 ] || exit 0

removed=$(apt-get install -s --no-install-recommends "$@" | awk '$1 == "Remv" { printf " %s", $2 }')
[ -z "$removed" ] || echo "They conflict with these, which apt will remove:$removed"
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
