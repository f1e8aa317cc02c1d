#!/usr/bin/env bash
# Compiles each program of a list with gcc and with Baton. Fails unless both report the same lines,
# severities, tags and status for every one, and the same columns for nine in ten.
#
# usage: compare.sh LIST
# After its first line, a list holds programs with blank lines between them. One that starts with
# "/* -OPTION... */" gets those options besides -Wall -Wextra.

# shellcheck source=tests/script.bash
source "$(dirname "$0")/../script.bash"
export LC_ALL=C

awk -v RS= -v work="$work" 'NR > 1 { file = work "/" NR ".c"; print >file; close(file) }' "$1"
cd "$work"

# Prints "LINE SEVERITY TAG COLUMN" for each error and warning, and the status unless it is 0.
summarize() {
  "$@" -S -o out.s 2>messages || echo "status $?"
  awk -F: '$4 ~ /^ (error|warning)$/ {
    print $2 $4, match($0, /\[-W[^ ]*\]$/) ? substr($0, RSTART) : "-", $3
  }' messages
}

# Each program holds one mistake. What gcc says besides its first error is an echo of that one, and
# Baton must not say it.
drop_echoes() {
  awk '/^status/ { print; next } { all = all $0 "\n" } $2 == "error" && !first { first = $0 "\n" }
    END { printf "%s", first && first !~ /Werror/ ? first : all }'
}

total=0 silent=0 wrong=0 misplaced=0
for program in *.c; do
  read -ra options < <(sed -n '1s|^/\* \(.*\) \*/$|\1|p' "$program" && echo)
  expected=$(summarize gcc -Wall -Wextra "${options[@]}" "$program" | drop_echoes | sort)
  actual=$(summarize "$bin/cc" -Wall -Wextra "${options[@]}" "$program" | sort)
  total=$((total + 1))
  [[ $expected ]] || silent=$((silent + 1))
  [[ $expected == "$actual" ]] && continue
  if [[ $(cut -d' ' -f1-3 <<<"$expected") == "$(cut -d' ' -f1-3 <<<"$actual")" ]]; then
    misplaced=$((misplaced + 1))
  else
    wrong=$((wrong + 1))
  fi
  printf '%s\n-- gcc:\n%s\n-- Baton:\n%s\n\n' "$(<"$program")" "$expected" "$actual"
done
echo "$total programs, of which $((total - silent)) draw a message and $silent do not"
echo "$wrong differ, and $misplaced more differ only in a column"
((total > 0 && wrong == 0 && misplaced * 10 <= total))
