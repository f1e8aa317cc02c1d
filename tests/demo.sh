#!/usr/bin/env bash
# Takes a small program through the four stages, one at a time, in the folder that it is given.
set -euo pipefail

PATH=$BIN:$PATH
mkdir -p "$1"
cd "$1"

step() {
  printf '\n== %s\n' "$1"
}

show() {
  echo "\$ $*"
  "$@"
}

cat >hello.c <<'EOF'
#include <stdio.h>

#define STAGES 4

const char *const names[STAGES] = {"cpp", "cc1", "as", "ld"};
int passes;

int main(void) {
  while (passes < STAGES)
    printf("%s passed the baton\n", names[passes++]);
}
EOF

step "The source"
show cat hello.c

step "cpp brings in the headers and expands the macros"
show cpp hello.c -o hello.i
show tail -n 7 hello.i

step "cc1 compiles C to assembly"
show cc1 -O2 -fno-asynchronous-unwind-tables hello.i -o hello.s
show sed -n '/^main:/,/\.size/p' hello.s

step "as encodes it. printf is still undefined (U), and addresses count from 0"
show as hello.s -o hello.o
show nm hello.o
show size hello.o

step "ld adds the start files and the C library, and gives everything its address"
show ld --libc -pie hello.o -o hello
show nm --extern-only hello
show size hello

step "It runs. 'cc hello.c' takes all four steps at once"
show ./hello
