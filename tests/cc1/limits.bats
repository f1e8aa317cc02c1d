#!/usr/bin/env bats
# Very long, very deep and broken input.

load helpers

repeat() {
  awk -v text="$1" -v count="$2" 'BEGIN { while (count--) printf "%s", text }'
}

@test "nesting of 10,000 levels compiles" {
  compile <<<"int f(int a) { return $(repeat '(' 10000)a$(repeat ')' 10000); }"
  compile <<<"void f(void) $(repeat '{' 10000)$(repeat '}' 10000)"
  compile <<<"int $(repeat '(' 10000)p$(repeat ')' 10000);"
}

@test "deeper nesting is refused with a message" {
  refuses "nesting is deeper" <<<"int a = $(repeat '(' 100000)"
  refuses "nesting is deeper" <<<"int a = $(repeat '~' 100000)"
  refuses "nesting is deeper" <<<"void f(void) $(repeat '{' 100000)"
  refuses "nesting is deeper" <<<"int $(repeat '*' 100000)"
  refuses "nesting is deeper" <<<"int a = $(repeat '{' 100000)"
  refuses "nesting is deeper" <<<"$(repeat 'struct {' 100000)"
}

@test "chains of operators, else-ifs and labels do not count as nesting" {
  compile <<<"int f(int a) { return a$(repeat ' + a' 50000); }"
  compile <<<"int f(int a) { return a$(repeat ' && a' 20000); }"
  compile <<<"void f(int a) { a++$(repeat ', a++' 20000); }"
  compile <<<"void f(int a) { $(repeat 'if (a) a++; else ' 20000); }"
  compile <<<"void f(int a) { switch (a) $(seq -f 'case %g:' 20000); }"
}

@test "a program cut off at any point gets a message, never a crash" {
  "$BIN/cpp" -P "$BATS_TEST_DIRNAME/../programs/inline_asm.c" >whole.i
  for length in $(seq 7 53 "$(wc -c <whole.i)"); do
    head -c "$length" whole.i >a.i
    status=0
    "$BIN/cc1" -fsyntax-only a.i 2>err || status=$?
    [ "$status" = 0 ] || { [ "$status" = 1 ] && grep -q 'a.i:[0-9]*:[0-9]*: .*error: ' err; }
  done
}

@test "typographic quotes are named as the cause" {
  refuses "typographic quotation mark" <<<$'char *s = \xe2\x80\x9chi\xe2\x80\x9d;'
}
