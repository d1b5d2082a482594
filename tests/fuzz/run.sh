#!/bin/sh
# run.sh BUILD_FOLDER SECONDS TARGET...: fuzzes each in turn, and fails if any found a bug.
set -u
out=$1 seconds=$2 status=0
shift 2
for target; do
    folder=$out/targets/$target
    rm -rf "$folder/work" "$folder/seeds"
    mkdir -p "$folder/work" "$folder/seeds" "$folder/corpus"
    [ "$target" != elf ] || cp "$out"/specimens/* "$folder/seeds"
    [ ! -d "tests/fuzz/found/$target" ] || cp "tests/fuzz/found/$target"/* "$folder/seeds"
    case $target in
    elf | report) length=32768 ;;
    *) length=512 ;;
    esac
    if FUZZ_TARGET=$target FUZZ_FOLDER=$folder UBSAN_OPTIONS=print_stacktrace=1 "$out/fuzzer" \
        -max_total_time="$seconds" -timeout=20 -max_len=$length -close_fd_mask=2 \
        -artifact_prefix="$folder/" "$folder/corpus" "$folder/seeds" >"$folder/log" 2>&1; then
        echo "$target: $(grep DONE "$folder/log")"
    else
        grep -v '^#[0-9]' "$folder/log" | cut -c1-200
        echo "$target failed. To repeat: FUZZ_TARGET=$target FUZZ_FOLDER=$folder $out/fuzzer INPUT"
        status=1
    fi
done
exit $status
