#!/usr/bin/env bash
# Shrinks a program that Baton gets wrong, with C-Vise.
#
#   shrink.sh csmith|own SEED RESULT.c OPTION...     a program that compare.sh reported
#   shrink.sh file PROGRAM.c RESULT.c OPTION...      any program of one file
#
# The options are for Baton's cc, in the folder that BIN names. JOBS is how many programs are tried
# at once. C-Vise calls this script back, with KEPT_FAULT set, to judge each smaller program.
set -euo pipefail

script=$(realpath "$0")
BIN=$(realpath "${BIN:-${script%/*}/../../build/bin}")
export BIN CPATH=/usr/include/csmith CVISE_INCLUDE_PATH=/usr/include/csmith ASAN_OPTIONS=detect_leaks=0

# Cutting a program soon makes it undefined, and then any result would be right.
strict=(-Werror={implicit,int-conversion,return-type,format,strict-prototypes}
  "-Werror=incompatible-"{pointer-types,library-redeclaration})

output_of() {
  (ulimit -t 2 -f 1024 && exec timeout 20 "./$1") >"$1.output"
}

# Prints the fault that Baton shows on program.c, or fails. Two other compilers must agree on the
# result, with different bytes in the variables that were never set, and with no sanitizer's report.
find_fault() {
  local options
  read -ra options <<<"$OPTIONS"
  clang "${strict[@]}" -ftrivial-auto-var-init=pattern program.c -lm -o by-clang || return
  if ! (ulimit -t 20 -v 4000000 && "$BIN/cc" -w -fverify-ir "${options[@]}" program.c -lm -o ours) 2>log; then
    gcc -w -fsyntax-only program.c || return
    echo "cc fails: $(sed -n 's/.*\(error\|unimplemented\): //p' log | tr -d 0-9 | cut -d "'" -f 1 | head -n 1)"
    return
  fi
  output_of by-clang || return
  ! { output_of ours && cmp -s ours.output by-clang.output; } || return
  gcc -w -fsanitize=address,undefined -fno-sanitize=alignment -fno-sanitize-recover=all \
    -ftrivial-auto-var-init=zero program.c -lm -o by-gcc || return
  output_of by-gcc && cmp by-gcc.output by-clang.output >&2 && echo 'wrong result'
}

if [[ ${KEPT_FAULT-} ]]; then
  [[ $(find_fault 2>/dev/null) == "$KEPT_FAULT" ]]
  exit
fi

(($# >= 3)) || { sed -n '4,5s/^# *//p' "$script" >&2 && exit 2; }
from=$1 which=$2 result=$(realpath "$3")
export OPTIONS=${*:4}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if [[ $from != file ]]; then
  CACHE=$work "$(dirname "$script")/compare.sh" "$from" "$which" "$which" -O0 >/dev/null || :
  which=$work/$from/$which.c
fi
cp "$which" "$work/program.c"
cd "$work"
if ! KEPT_FAULT=$(find_fault 2>messages); then
  grep -a 'error\|ERROR\|differ' messages >&2 || :
  echo "Nothing to shrink: with '$OPTIONS' Baton agrees with gcc and clang, or they find the program" \
    "faulty, or their builds of it do not exit with 0 within two seconds." >&2
  exit 1
fi
export KEPT_FAULT
echo "Keeping this fault: $KEPT_FAULT"
# What has been reached is kept even if the run is stopped.
trap 'cp program.c "$result" && echo "$(wc -c <"$result") bytes are in $result"; rm -rf "$work"' EXIT
cvise --tidy --no-timing --n "${JOBS:-$(nproc)}" "$script" program.c
