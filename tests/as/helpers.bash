# What the tests of as share. GNU as is the judge.

load ../common

# Assembles a file with both, with the options given, and compares the objects.
same_object_for() {
  as "$@" -o gnu.o 2>gnu.err || { cat gnu.err && false; }
  "$BIN/as" "$@" -o ours.o
  cmp -s gnu.o ours.o || diff <(describe gnu.o) <(describe ours.o)
  cmp gnu.o ours.o
}

describe() {
  objdump -sdr "$1" | tail -n +3
  readelf -SsrgW "$1"
}

# The same for source on standard input.
same_object() {
  cat >test.s
  same_object_for "$@" test.s
}

# Checks that the source on standard input is refused, with a message that matches, and no object.
refused_with() {
  cat >bad.s
  touch bad.o
  if "$BIN/as" bad.s -o bad.o 2>errors; then false; fi
  grep -E -- "$1" errors || { cat errors && false; }
  [[ ! -e bad.o ]]
}

same_listing() {
  objdump "$@" >gnu.txt
  "$BIN/objdump" "$@" >ours.txt
  diff gnu.txt ours.txt
}
