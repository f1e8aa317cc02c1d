#!/usr/bin/env bash
# The long comparisons with GNU's tools, which `make test` leaves out.
#
#   tests/as/sweep.sh assemble FILE.c...      our objects for what gcc and clang make of each file
#   tests/as/sweep.sh disassemble FILE...     our listings of each program, library or archive
#   tests/as/sweep.sh system COUNT [SEED]     the same for that many of the system's, at random

# shellcheck source=tests/script.bash
source "$(dirname "$0")/../script.bash"

compared=0 different=0

# usage: judge DESCRIPTION; compares $work/gnu with $work/ours.
judge() {
  compared=$((compared + 1))
  if ! cmp -s "$work/gnu" "$work/ours"; then
    different=$((different + 1))
    echo "different: $1"
  fi
  rm -f "$work/gnu" "$work/ours"
}

assemble() {
  for compiler in 'gcc -O0' 'gcc -O2 -g -fPIC' 'gcc -O3 -march=x86-64-v4' 'gcc -O1 -masm=intel' \
    'clang -O2 -g -fno-integrated-as'; do
    # shellcheck disable=SC2086 # CPPFLAGS is several words.
    $compiler ${CPPFLAGS:-} -w -S "$1" -o "$work/code.s"
    as "$work/code.s" -o "$work/gnu" -W || continue
    "$bin/as" "$work/code.s" -o "$work/ours" -W || true
    judge "$compiler $1"
  done
}

disassemble() {
  for options in -dr -dMintel; do
    objdump "$options" "$1" | cksum >"$work/gnu" || true
    "$bin/objdump" "$options" "$1" | cksum >"$work/ours" || true
    judge "objdump $options $1"
  done
}

system_files() {
  find /usr/bin /usr/sbin /usr/lib/x86_64-linux-gnu -maxdepth 1 -type f -size -"${LARGEST:-2048}"k |
    sort | shuf --random-source=<(yes "$2") | while read -r path; do
    if cmp -s -n 5 "$path" <(printf '\177ELF\2'); then echo "$path"; fi
  done | sed -n "1,$1p"
}

mode=${1:?usage: sweep.sh assemble|disassemble|system ...}
shift
if [[ $mode == system ]]; then
  mapfile -t files < <(system_files "$1" "${2:-1}")
  set -- "${files[@]}"
fi
for file; do
  if [[ $mode == assemble ]]; then assemble "$file"; else disassemble "$file"; fi
done
echo "$compared compared, $different different"
((compared > 0 && different == 0))
