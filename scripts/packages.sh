#!/bin/sh
# Usage: packages.sh check|install PACKAGE...
# `check` fails, naming the Debian packages that are missing. `install` says what is missing and
# then installs it. Without dpkg neither can tell, and both leave it to the compiler.
set -eu
action=$1
shift

if ! command -v dpkg-query >/dev/null; then
    [ "$action" = check ] || echo "No apt here. You need the equivalents of: $*"
    exit 0
fi

missing=
installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
for package; do
    echo "$installed" | grep -qxF "installed $package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$action" = check ]; then
    echo "Missing packages:$missing" >&2
    echo "Install them with apt, or let \`make build-packages\` do it." >&2
    exit 1
fi

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

echo "These packages are missing, and will now be installed with apt:$missing"
as_root apt-get update -qq || echo "Some package lists could not be updated." >&2

requests=
for package in $missing; do
    # An exact version, so that apt cannot settle for a package that claims to provide this one,
    # as LLVM's libunwind-14-dev does for libunwind-dev.
    version=$(LC_ALL=C apt-cache policy "$package" | sed -n 's/^ *Candidate: \([0-9].*\)/\1/p')
    if [ -n "$version" ]; then
        requests="$requests $package=$version"
    else
        echo "This distribution has no $package; carrying on without it." >&2
    fi
done
# shellcheck disable=SC2086 # one word for each package
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $requests
