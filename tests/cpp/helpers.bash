# Shared by cpp's tests, which let GNU cpp judge.

load ../common

# Runs both with these arguments, into gnu.* and ours.*. The exit statuses must agree.
run_both() {
  local gnu_status=0 our_status=0
  cpp "$@" >gnu.out 2>gnu.err || gnu_status=$?
  "$BIN/cpp" "$@" >ours.out 2>ours.err || our_status=$?
  [ "$our_status" = "$gnu_status" ]
}

same_text() {
  run_both "$@"
  [ -s gnu.out ]
  diff -u gnu.out ours.out
}

# Reads a source from standard input, and compares with and without line markers.
same_as_gnu() {
  cat >a.c
  same_text "$@" a.c
  same_text "$@" -P a.c
}

# Reads a source from standard input, and compares all that is said about it, carets included.
same_messages() {
  cat >a.c
  run_both "$@" a.c
  [ -s gnu.err ]
  diff -u <(sed 's/^cc1:/cpp:/' gnu.err) ours.err
}

# The tokens of our output, with single spaces between them.
our_words() {
  "$BIN/cpp" -P "$@" | tr -s ' \n' ' ' | sed 's/^ //; s/ $//'
}
