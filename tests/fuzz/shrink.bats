#!/usr/bin/env bats
# Which programs shrink.sh lets C-Vise keep. The faulty compiler is gcc behind a script.

load ../common

setup() {
  enter_empty_folder
  mkdir faulty
  cat >faulty/cc <<'END'
#!/bin/sh
if grep -q while program.c; then echo 'cc1: internal error: no loops' >&2 && exit 4; fi
sed 's| % | / |' program.c | gcc -w -xc - -o ours
END
  chmod +x faulty/cc
}

# judge FAULT STATEMENTS
judge() {
  echo "int printf(const char *, ...); int main(void) { $2 }" >program.c
  BIN=faulty KEPT_FAULT=$1 OPTIONS=-O2 "$BATS_TEST_DIRNAME/shrink.sh"
}

@test "a wrong result is kept only while the program is defined" {
  judge 'wrong result' 'printf("%d", 3 % 7);'
  run -1 judge 'wrong result' 'printf("%d", 3 + 7);'
  run -1 judge 'wrong result' 'int unset; printf("%d", unset % 7);'
  run -1 judge 'wrong result' 'int most = 0x7fffffff; printf("%d", ++most % 7);'
}

@test "a failure of cc is kept only while the program is valid and the message the same" {
  judge 'cc fails: no loops' 'while (0);'
  run -1 judge 'cc fails: no loops' 'while'
  run -1 judge 'cc fails: something else' 'while (0);'
}
