#!/usr/bin/env bash
# Builds generated cases with gcc and with Baton, and compares what they compute.
#
# Usage: compare.sh intrinsics|operators|pressure SEED OPTIONS...
# Each OPTIONS is one build of Baton's, such as "-O2 -mavx2".

# shellcheck source=tests/script.bash
source "$(dirname "$0")/../script.bash"
cd "$work"

# Optimising makes functions of what would otherwise be macros.
gcc -O2 -E -xc - <<<'#include <immintrin.h>' >header.i
awk -v seed="$2" -f "$here/cases.awk" -f "$here/$1.awk" header.i >cases.c
gcc -w -Wno-psabi -I"$here" cases.c -o theirs
./theirs >expected

status=0
for build in "${@:3}"; do
  read -ra options <<<"$build"
  # Only a processor that has these can run the whole program.
  for feature in $(grep -oP -- '-m\K(avx|sse)\S*' <<<"$build" | tr . _); do
    grep -qw "$feature" /proc/cpuinfo || continue 2
  done
  "$bin/cc" -fverify-ir "${options[@]}" -I"$here" cases.c -o ours
  ./ours >actual
  diff --unified=0 --label gcc --label "$build" expected actual || status=1
done
echo "$(wc -l <expected) cases"
exit $status
