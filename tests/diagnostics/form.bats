#!/usr/bin/env bats
# What a message looks like, and the options that choose which are shown.

load ../common

# Saves standard input as a.c, and what cc says about it as `said`.
check() {
  local status=0
  cat >a.c
  "$BIN/cc" -fsyntax-only "$@" a.c 2>said || status=$?
  cat said
  ((status <= 1))
}

@test "a message has the includes, the function, the user's line and a range, just as gcc's" {
  printf 'static int f(int a, int b) {\n\treturn a  /* and */  &&  b || a;\n}\n' >b.h
  check -Wparentheses <<<'#include "b.h"'
  gcc -fsyntax-only -Wparentheses a.c 2>&1 | diff - said
}

@test "an error inside a macro is shown at the definition, and names the macro" {
  check <<'EOF'
#define ODD(a) ((a) % 2)
int f(double x) { return ODD(x); }
EOF
  grep -q "^a.c:1:21: error: invalid operands to binary %" said
  grep -q "^a.c:2:26: note: in expansion of macro 'ODD'" said
}

@test "an error before a system header's macro, or inside it, shows the user's whole line" {
  check <<'EOF'
#include <stdio.h>
int f(void) { return missing  == NULL; }
int EOF;
EOF
  grep -qF '2 | int f(void) { return missing  == NULL; }' said
  grep -qF '3 | int EOF;' said
}

@test "a macro from the command line is named too" {
  check '-DODD(a)=((a) % 2)' <<<'int f(double x) { return ODD(x); }'
  grep -q "^a.c:1:26: note: in expansion of macro 'ODD'" said
}

@test "the fix is shown under the place where it belongs" {
  check <<'EOF'
struct s { int width; };
int f(struct s *p, int count) {
  count++
  return p.width + p->widht + cuont;
}
EOF
  [ "$(grep -E '^ +\| +[^ ^~]+$' said | tr -d ' |' | xargs)" = '; -> width count' ]
  [ "$(grep -c 'error:' said)" = 4 ]
}

@test "a standard type, macro or function brings the name of its header" {
  check <<<'uint8_t f(void) { return rand() ? EOF : 0; }'
  grep -q "'uint8_t' is defined in header '<stdint.h>'" said
  grep -q "<stdlib.h>" said
  grep -q "'EOF' is defined in header '<stdio.h>'" said
}

@test "without the user's file, the preprocessed line is shown and a comment is assumed" {
  printf 'int f(int a) {\n  int  b;\n  switch (a) { case 1: a++; case 2: a--; }\n  return a;\n}\n' >a.c
  "$BIN/cpp" a.c a.i
  rm a.c
  "$BIN/cc1" -Wall -Wextra -fsyntax-only a.i 2>said
  grep -qF '2 |   int b;' said
  [ "$(grep -c 'warning:' said)" = 1 ]
}

@test "a file with a byte-order mark and CRLF line ends gives the same columns and excuses" {
  printf 'int f(int a) {  int  b;\n  switch (a) { case 1: a++; // falls through\n  case 2: a--;\n  case 3: a++; }\n  return a;\n}\n' >plain.c
  check -Wall -Wextra <plain.c
  mv said expected
  [ "$(grep -c 'warning:' expected)" = 2 ]
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' plain.c; } | check -Wall -Wextra
  diff expected said
}

@test "warnings are the same at every level of optimisation" {
  printf 'int f(void) { int a[2] = {0}, b; return a[2] + b; }\n' >a.c
  for level in 0 2; do "$BIN/cc" -Wall -S "-O$level" a.c 2>"said$level"; done
  grep -q 'Warray-bounds' said0
  grep -q 'Wuninitialized' said0
  diff said0 said2
}

@test "-Wno-, -w and -Werror= choose among the members of a group" {
  local program='void f(int a) { int b; }'
  check -Wall -Wextra -Wno-unused <<<"$program"
  [ ! -s said ]
  check -Wall -Wextra -w <<<"$program"
  [ ! -s said ]
  check -Wall -Wextra -Werror -Wno-error=unused-parameter <<<"$program"
  grep -q 'warning: unused parameter' said
  grep -q 'error: unused variable.*\[-Werror=unused-variable\]' said
}

@test "a pragma turns on a warning that the command line left off" {
  check <<'EOF'
void f(void) { int quiet; }
#pragma GCC diagnostic error "-Wunused-variable"
void g(void) { int loud; }
EOF
  grep -q "error: unused variable 'loud'" said
  lacks quiet said
}

@test "a system header and its macros stay quiet" {
  mkdir system
  printf '#define LESS(a, b) ((a) < (b))\nstatic int idle(int a) { return 0; }\n' >system/s.h
  printf '#include <s.h>\nint f(int a, unsigned b) { return LESS(a, b); }\n' | check -Wall -Wextra -isystem system
  [ ! -s said ]
}

@test "colour is used on request, and not in a file" {
  check -fdiagnostics-color=always <<<'int a = b;'
  grep -q $'\e\\[01;31m' said
  check <<<'int a = b;'
  lacks $'\e' said
}

@test "--help=warnings tells those that are checked from those that are only accepted" {
  "$BIN/cc" --help=warnings >list
  sed '/not checked/,$d' list | grep -qE -- '-Wsign-compare +-Wextra'
  sed '1,/not checked/d' list | grep -q -- '-Wstrict-aliasing'
  sed '1,/not checked/d' list | grep -oE -- '-W(psabi|varargs)\b' | xargs | is '-Wpsabi -Wvarargs'
}

@test "a very long chain of operators is checked without running out of stack" {
  echo "int f(int a) { int b; b = a$(repeat ' + a' 200000); return b; }" >a.c
  "$BIN/cc" -Wall -Wextra -Wconversion -Werror -fsyntax-only a.c
}

@test "many errors on one huge line take linear time, and the line is not quoted" {
  printf 'void f(void) { %s%*s}\n' "$(repeat 'break; ' 100000)" 20000000 '' >a.i
  (ulimit -t 10 && "$BIN/cc1" -fsyntax-only a.i 2>said) || (($? == 1))
  [ "$(grep -c 'error: break statement' said)" = 100000 ]
  lacks -c 'break;' said
}
