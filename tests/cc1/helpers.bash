# Shared by cc1's tests.

load ../common

# Compiles standard input, which needs no preprocessing, into a.s.
compile() {
  cat >a.i
  "$BIN/cc1" "$@" a.i -o a.s
}

# The text of each error and warning in a compiler's messages, after its line number.
summarize() {
  sed -nE 's/^a\.i:([0-9]+):[0-9]+: (error|warning|sorry, unimplemented): /\1 \2: /p'
}

# Each line of standard input is a program of its own, about which we must say what gcc says.
same_messages_as_gcc() {
  local line
  while IFS= read -r line; do
    echo "$line" >a.i
    echo "$line" >>gnu.txt
    echo "$line" >>ours.txt
    gcc -fsyntax-only "$@" a.i 2>&1 | summarize >>gnu.txt
    "$BIN/cc1" -fsyntax-only "$@" a.i 2>&1 | summarize >>ours.txt
  done
  diff -U1 gnu.txt ours.txt
}

# Compiling standard input fails with this text, and leaves no output.
refuses() {
  local status=0
  compile "${@:2}" 2>err || status=$?
  cat err
  [ "$status" = 1 ] && [ ! -e a.s ] && grep -qF -- "$1" err
}
