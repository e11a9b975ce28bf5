#!/usr/bin/env bash
# Tags with GNU parallel, and writes what urdu-tag would:
#     recipes/parallel.sh RAW [PARALLEL OPTION...] [-- URDU-TAG FLAG...] > tagged.conllu
# For other machines add: --sshlogin host1,host2
# On each machine python3, or the program that PYTHON names here, must have urdutools.
set -euo pipefail
if (($# == 0)); then
    echo "usage: $0 RAW [PARALLEL OPTION...] [-- URDU-TAG FLAG...]" >&2
    exit 2
fi
raw=$1
shift
options=()
while (($#)); do
    word=$1
    shift
    [[ $word == -- ]] && break
    options+=("$word")
done

# Only urdutools knows where a record ends, so it cuts the input, into tasks of a line each.
shards=("${PYTHON:-python3}" -m urdutools.cli.shards)
"${shards[@]}" cut "$@" -- "$raw" |
    parallel --pipe --block 20M --keep-order --halt now,fail=1 --quote ${options[@]+"${options[@]}"} "${shards[@]}" run
