# Shared by the tests of debugging information and unwinding.

load ../common

# Runs the gdb commands on standard input. Addresses differ between builds, so they are left out.
debug() {
  cat >commands
  gdb -nx -q -iex 'set width 0' -ex 'set confirm off' -ex 'set prompt' "$@" <commands 2>&1 |
    sed -E '/^(Reading symbols|Starting program|Using host|Run till|\[|$)/d
            s/0x[0-9a-f]{4,} in //; s/^0x[0-9a-f]{4,}\t//; s/0x[0-9a-f]{4,}/ADDRESS/g
            s/(process|LWP) [0-9]+/PROCESS/'
}

# Builds the arguments with gcc and with our cc, and compares what the commands on standard input
# show.
same_session_as_gcc() {
  cat >session
  gcc -g "$@" -o program
  debug program <session >gnu.txt
  "$BIN/cc" -g "$@" -o program
  debug program <session >ours.txt
  diff -u gnu.txt ours.txt
  grep -q '^Breakpoint [0-9]*, ' ours.txt
  lacks -E 'No symbol|not being run|No stack|^Error' ours.txt
}

verify() {
  llvm-dwarfdump-14 --verify --quiet "$@"
  readelf -w "$@" 2>complaints >dump.txt
  [ ! -s complaints ]
}
