#!/bin/sh
# Usage: expect-canary.sh SUITE PROGRAM MISTAKE REPORT
# Runs one test of the core suite with canary.c's mistake made in PROGRAM. The test must fail, with
# a sanitizer's report that has the text REPORT.
set -eu
suite=$1 program=$2 mistake=$3 report=$4

if output=$(TEST_ENVIRONMENT="${TEST_ENVIRONMENT:-} TEST_CANARY_IN=$program TEST_CANARY=$mistake" \
    "$suite" --filter core/odd_frames 2>&1); then
    echo "The sanitizer is not live: it missed the canary's $mistake in $program." >&2
    exit 1
fi
case $output in
*"a sanitizer has found something"*"$report"*) echo "The canary's $mistake in $program was caught." ;;
*)
    printf '%s\nThat is not a report of the %s in %s.\n' "$output" "$mistake" "$program" >&2
    exit 1
    ;;
esac
