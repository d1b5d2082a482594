#!/bin/sh
# Usage: install-geckodriver.sh CACHE VERSION
# Sets up that release of Firefox's WebDriver server in CACHE, unless it is there.
set -eu
# shellcheck source=scripts/conda-cache.sh
. "$(dirname "$0")/conda-cache.sh"

create() {
    conda_create "$1" "geckodriver=$2" && "$1/bin/geckodriver" --version >/dev/null
}

lock_cache "$1"
install_missing geckodriver releases geckodriver "It goes to $1, and only tests use it." "$@"
