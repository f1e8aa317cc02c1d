#!/usr/bin/env bash
# Compares cpp with GNU cpp on files of random macros, one for each seed from FIRST to LAST.
# usage: tests/cpp/random_macros.sh FIRST LAST

# shellcheck source=tests/script.bash
source "$(dirname "$0")/../script.bash"

generate() {
  awk -v seed="$1" '
    function pick(list,    items) { return items[1 + int(rand() * split(list, items, "|"))] }
    function space(in_text) { return in_text && rand() < 0.15 ? pick("\n|\n  |\\\n") : pick("|| | |/**/") }
    function call(parameters, depth,    macro, text, i) {
      macro = int(rand() * 6)
      if (macro < 2 || depth > 2 || rand() < 0.1) return " M" macro " "
      text = " M" macro space(0) "("
      for (i = 0; i < (macro < 4 ? 1 : 2); i++) text = text (i ? "," : "") words(3, parameters, depth + 1)
      return text ")"
    }
    function use(parameters) {
      return " " pick("||#|p ## ") pick(parameters) " "
    }
    function words(most, parameters, depth,    text, count) {
      for (count = int(rand() * (most + 1)); count > 0; count--) {
        text = text space(parameters == "-")
        if (rand() < 0.3) text = text call(parameters, depth)
        else if (parameters ~ /x/ && rand() < 0.5) text = text use(parameters)
        else text = text pick("+|-|++|=|<|>|.|->|*|&|:|;|(a)|1 |a |\"s\"|__LINE__ ")
      }
      return text
    }
    BEGIN {
      srand(seed)
      for (m = 0; m < 2; m++) print "#define M" m " " words(4, "", 0)
      for (m = 2; m < 4; m++) print "#define M" m "(x) " words(5, "x", 0)
      print "#define M4(x, y) " words(5, "x|y", 0)
      print "#define M5(x, ...) " words(4, "x|__VA_ARGS__", 0) " __VA_OPT__(" words(2, "x", 1) ")"
      for (line = 0; line < 6; line++) print words(6, "-", 0) ";"
    }'
}

compared=0
for ((seed = $1; seed <= $2; seed++)); do
  generate "$seed" >"$work/a.c"
  cpp "$work/a.c" >"$work/gnu.i" 2>/dev/null || continue # An invalid paste, most often.
  if ! "$bin/cpp" "$work/a.c" | diff -u "$work/gnu.i" -; then
    echo "seed $seed differs on:" && cat "$work/a.c"
    exit 1
  fi
  compared=$((compared + 1))
done
echo "$compared files are identical"
((compared > 0))
