#!/usr/bin/env bash
# Calls between Baton's code and gcc's, in both directions, through random signatures.
#
# Usage: abi.sh FIRST_SEED LAST_SEED [OPTION...]
# The options, such as -O2 or -mavx2, go to both compilers.

# shellcheck source=tests/script.bash
source "$(dirname "$0")/../script.bash"
cd "$work"

status=0 compared=0
for seed in $(seq "$1" "$2"); do
  awk -v seed="$seed" -v count="${COUNT:-40}" -f "$here/signatures.awk"
  for side in caller callee; do
    "$bin/cc" -w "${@:3}" -c $side.c -o our_$side.o
    if ! gcc -w -Wno-psabi -Wno-packed-bitfield-compat "${@:3}" -O0 -c $side.c -o gcc_$side.o 2>log; then
      grep 'internal compiler error' log # gcc 12 crashes on a few; any other failure ends the run.
      echo "seed $seed: skipped"
      continue 2
    fi
  done
  for pair in "our_caller.o gcc_callee.o" "gcc_caller.o our_callee.o"; do
    # shellcheck disable=SC2086 # Two words.
    gcc $pair -o program
    ./program >log || { echo "seed $seed, $pair:" && head -n 5 log && status=1; }
  done
  compared=$((compared + 1))
done
((compared > 0 && status == 0))
