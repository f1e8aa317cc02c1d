#!/usr/bin/env bash
# Usage: values.sh FIRST LAST [OPTION...]
#
# For each seed, builds a Csmith program at -O0 and with the options (by default -O2), and has gdb
# stop both at the same random lines. Wherever the optimised one stops, its call stack and each
# variable that has a value, local or static, must be those of the other. Prints the counts.

# shellcheck source=tests/script.bash
source "$(dirname "$0")/../script.bash"

first=$1 last=$2
shift 2
options=("${@:--O2}")
most_stops=12 # At one line.
cd "$work"

# Before its declaration a variable is in scope but holds anything, and a `for` has three places
# to stop.
choose_lines() {
  objdump --dwarf=decodedline optimized | awk -v seed="$1" -v count="${LINES_TRIED:-250}" '
    NR == FNR { if ($1 == "p.c" && $NF == "x") has_stop[$2]; next }
    /^int main/ { exit }
    FNR in has_stop && /^ +(if|return|[^ ]+ [-+*|&^]?= |[(+-])/ && !/^ +(for|const|volatile|u?int|struct|union)/ {
      lines[n++] = FNR
    }
    END {
      srand(seed)
      for (i = 0; i < n; i++) if (rand() * (n - i) < count) { print lines[i]; count-- }
    }' - p.c
}

record_stops() {
  {
    printf '%s\n' 'set print frame-arguments none' 'set print repeats unlimited' 'set print elements 64'
    echo 'define statics'
    sed -nE 's/^static [^=(]*[ *](g_[0-9]+)[][0-9]* = .*/echo \1 = \noutput \1\necho \\n/p' p.c |
      sed 's/= $/=\\040/'
    echo end
    while read -r line; do
      printf '%s\n' "break p.c:$line" "enable count $most_stops \$bpnum" commands silent \
        "echo @stop $line\\n" backtrace 'info args' 'info locals' statics continue end
    done <lines
    echo 'run >output'
  } >script
  gdb -nx -batch -x script "$1" >"$1.stops" 2>errors
}

status=0
for seed in $(seq "$first" "$last"); do
  csmith --seed "$seed" --no-unions --no-volatiles --max-array-dim 2 --max-array-len-per-dim 4 >p.c
  build=("$bin/cc" -w -g -ftrivial-auto-var-init=pattern -I/usr/include/csmith p.c)
  "${build[@]}" -O0 -o plain
  timeout 1 ./plain >output || continue
  "${build[@]}" "${options[@]}" -fno-optimize-sibling-calls -o optimized
  choose_lines "$seed" >lines
  record_stops plain
  record_stops optimized
  awk -v seed="$seed" -v most_stops="$most_stops" -f "$here/values.awk" plain.stops optimized.stops ||
    status=1
done
exit "$status"
