#!/usr/bin/env bash
# Gives each tool in BIN that uses threads an input large enough to start them.
set -euo pipefail

export BATON_THREADS=4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

run() {
  echo "$*"
  "$BIN/$1" "${@:2}" >output
}

library=$(gcc -print-file-name=libstdc++.a)
run ld -shared "$(gcc -print-file-name=crtbeginS.o)" --whole-archive "$library" \
  "$(gcc -print-file-name=crtendS.o)" -o library.so
run nm -C library.so "$library"
run objdump -d library.so
run ar x "$library"
run cpp /usr/share/duktape/duktape.c -o duktape.i
run cc1 -O0 duktape.i -o duktape.s
run cc1 -O0 -g duktape.i -o duktape.s
run cc1 -O2 duktape.i -o duktape.s
