# shellcheck shell=bash
# For the pages of this folder to source. It makes a folder for each kind of program, with the
# source in `legacy.*` and the program in `app`.
kinds=(native stripped python)
checkout=$PWD

build() {
    case ${PWD##*/} in
    native) cc -g -o app legacy.c -lOpenCL ;;
    stripped) cc -O2 -s -o app legacy.c -lOpenCL ;;
    python) printf '#!/bin/sh\nexec python3 legacy.py "$@"\n' >app && chmod +x app ;;
    esac
}

# Usage: edit SED-SCRIPT. Edits the original source, and builds it.
edit() {
    local file
    file=$(echo legacy.*)
    sed -E "$1" "$checkout/tests/manual/claims/$file" >"$file" && build
}

# Usage: each COMMANDS. Runs them for each kind. If all outputs are the same it prints one, and
# otherwise it prints them all, with the kind before each line.
each() {
    local kind
    for kind in "${kinds[@]}"; do
        (cd "$kind" && eval "$1") >"$kind.out" 2>&1
    done
    if cmp -s native.out stripped.out && cmp -s native.out python.out; then
        cat native.out
    else
        for kind in "${kinds[@]}"; do
            sed "s/^/$kind: /" "$kind.out"
        done
    fi
}

# Usage: brief COMMAND... Prints what the report says alike of each kind of program: its headlines
# without their locations, what the baseline and the suppressions did, its last line without the
# totals, and the status.
brief() {
    "$@" >report.txt 2>&1
    local status=$?
    sed -nE 's/,? (in [^ ]+ )?at [^ ]+(:[0-9]+|\+0x[0-9a-f]+)$//
             s/ \(opencl\).* never (released|unmapped)//
             s/ (in [^ ]+ )?\([^ ]*(legacy|2-)[^ ]*\)//
             s/2-[0-9a-f]{16}/FINGERPRINT/
             s/ Tracked [^.]*\.//
             s/^handlesan: (error|warning|baseline|suppression|unused|no errors|[0-9])/\1/p' report.txt
    echo "status $status"
}

run() { brief handlesan run "$@"; }
record() { handlesan run --baseline=known.txt --update-baseline ./app "$@" 2>/dev/null; }
gate() { run --baseline=known.txt ./app "$@"; }

mkdir "${kinds[@]}"
touch native/legacy.c stripped/legacy.c python/legacy.py
each "edit ''"
