#!/usr/bin/env bash
# Compares Baton with gcc on generated programs, with the IR verifier on.
#
#   compare.sh csmith|own FIRST_SEED LAST_SEED [LEVEL...]     the levels default to -O0 -O1 -O2
#
# A program that gcc's build does not finish in time is skipped. CACHE names a folder that keeps the
# programs and their results between runs, and FUNCTIONS limits the size of Csmith's.

# shellcheck source=tests/script.bash
source "$(dirname "$0")/../script.bash"

generator=$1 first=$2 last=$3
shift 3
(($#)) || set -- -O0 -O1 -O2
cache=$(realpath -m "${CACHE:-$work}/$generator")
mkdir -p "$cache"
cd "$work"
# A compiler that runs away must not take the machine with it. ASan reserves far more address space
# than this, so tests/sanitize.sh limits what it uses instead.
[[ ${ASAN_OPTIONS-} == *hard_rss_limit* ]] || ulimit -v 4000000

generate_csmith() {
  csmith --seed "$1" --max-funcs "${FUNCTIONS:-6}"
}

generate_own() {
  (cd "$here/programs" && awk -v seed="$1" -f choices.awk -f expressions.awk -f statements.awk -f program.awk)
}

make_reference() {
  "generate_$generator" "$1" >"$cache/$1.c"
  gcc -w -Wno-psabi -I/usr/include/csmith "$cache/$1.c" -o reference
  (ulimit -t 1 && timeout 0.3 ./reference) >result || : >result
  mv result "$cache/$1.expected"
}

agreed=0 differed=0 skipped=0
for ((seed = first; seed <= last; seed++)); do
  [[ -e $cache/$seed.expected ]] || make_reference "$seed"
  if [[ ! -s $cache/$seed.expected ]]; then
    skipped=$((skipped + 1))
    continue
  fi
  faults=
  for level; do
    "$bin/cc" -w "$level" -fverify-ir -I/usr/include/csmith "$cache/$seed.c" -o program 2>log &&
      timeout 20 ./program | cmp -s - "$cache/$seed.expected" || faults+=" $level"
  done
  if [[ $faults ]]; then
    echo "seed $seed differs at$faults"
    differed=$((differed + 1))
  else
    agreed=$((agreed + 1))
  fi
done
echo "$agreed agreed, $differed differed, $skipped skipped"
((agreed > 0 && differed == 0))
