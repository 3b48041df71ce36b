#!/bin/bash
# Usage: tests/fuzz/run.sh BUILD-FOLDER SECONDS [TARGET]...   (targets: take, table, ...; default all)
# The folder is configured, if it is new, for clang with ASan, UBSan and libFuzzer's coverage.
# It keeps each target's corpus, and any input that fails.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1"
cd "$1"
seconds=$2
shift 2
flags=(-O1 -g "-fsanitize=address,undefined" -fno-sanitize-recover=all)
[ -f Makefile ] || "$source/configure" -q --enable-werror CC="${CC:-clang}" CXX=clang++ \
    CFLAGS="${flags[*]} -fsanitize=fuzzer-no-link" CXXFLAGS="${flags[*]}"
make -s -j "$(nproc)" V=0 lib/libinternal.la examples/libcommon.la >/dev/null
read -ra libraries < <(sed -n 's/^Libs.private://p' sskin.pc)

[ $# -gt 0 ] || set -- "$source"/tests/fuzz/fuzz_*.c
for target; do
    target=$(basename "$target" .c)
    target=${target#fuzz_}
    clang "${flags[@]}" -fsanitize=fuzzer -include config.h -I"$source"/{include,lib,examples/programs,tests} \
        "$source/tests/fuzz/fuzz_$target.c" examples/.libs/libcommon.a lib/.libs/libinternal.a \
        "${libraries[@]}" -o "fuzz_$target"
    mkdir -p "corpus/$target"
    case $target in
    options) start=(-dict="$source/tests/fuzz/fuzz_options.dict") ;;
    dynamics) start=(-seed_inputs="$source/tests/data/segment/version1.model") ;;
    drift_table) start=(-seed_inputs="$source/tests/data/fig6c_measured.csv" "$source/tests/data/slips") ;;
    gait | arena | drive) start=("$source/tests/data/${target}s") ;;
    *) start=(-dict="$source/tests/fuzz/fuzz_take.dict" "$source"/tests/data/{takes,forms,slips}) ;;
    esac
    "./fuzz_$target" -seed=1 -max_total_time="$seconds" -max_len=4096 -timeout=10 \
        "corpus/$target" "${start[@]}" >"fuzz_$target.log" 2>&1 ||
        { tail -n 60 "fuzz_$target.log"; exit 1; }
    echo "fuzz_$target: $(tail -n 1 "fuzz_$target.log")"
done
