#!/usr/bin/env bash
# Tags one large text with GNU parallel: recipes/parallel.sh RAW [PARALLEL OPTION...] > tagged.conllu
# For other machines, which need urdutools on their PATH, add: --sshlogin host1,host2
set -euo pipefail
raw=$1
shift
# Each part numbers its lines from 1, so its own number keeps the sentence ids apart.
parallel --pipepart --arg-file "$raw" --block 20M --keep-order --halt now,fail=1 "$@" \
    'urdu-tag -q -j 1 --from text --id-prefix part{#}:'
