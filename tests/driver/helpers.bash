# Shared by cc's tests.

bats_require_minimum_version 1.5.0

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  mkdir tmp
  export LC_ALL=C TMPDIR=$PWD/tmp
  printf '#include <stdio.h>\nint main(void) { puts("hello"); }\n' >hello.c
}

cc() {
  "$BIN/cc" "$@"
}

# The command that cc would run for a stage.
command_for() {
  cc -### "${@:2}" 2>&1 | grep "^ [^ ]*/$1 "
}

no_temporary_files() {
  [ -z "$(ls -A tmp)" ]
}
