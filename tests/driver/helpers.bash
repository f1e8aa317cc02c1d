# Shared by cc's tests.

load ../common

setup() {
  enter_empty_folder
  mkdir tmp
  export TMPDIR=$PWD/tmp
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
