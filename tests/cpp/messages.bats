#!/usr/bin/env bats
# Errors, warnings and limits.

load helpers

@test "mistakes in definitions and calls" {
  same_messages <<'END'
#define
#define 1
#define f(a b)
#define g(a, a)
#define X 1
#define X 2
#define __FILE__ 1
#define two(a, b) a
two(1)
two(1, 2, 3)
two(1,
2
END
}

@test "mistakes in conditions" {
  printf '#if %s\n#endif\n' '' '1 +' '(1' '1)' '1 2' '* 2' '()' 1/0 1.0 '"a"' '1 ? 2' 'a = b' 08 \
    defined '9223372036854775807 + 1' "'ab'" | same_messages
  printf '#else\n#if 1\n#else\n#else\n#endif x\n#ifdef\n#endif\n#if 1\n' | same_messages
}

@test "a message in a header shows how it was included" {
  echo '#include "inner.h"' >outer.h
  printf '#warning first\n\t#error second  "x"\n#include <absent-header.h>\n' >inner.h
  echo '#include "outer.h"' | same_messages
}

@test "warnings follow -W, -Werror and -w, and system headers are quiet" {
  printf '#if UNSET\n#endif\n#define UNUSED\n' | same_messages -Wundef -Wunused-macros -Werror=undef
  run "$BIN/cpp" -Wundef -w -P a.c
  [ "$status" = 0 ]
  [[ $output != *warning* ]]
  mkdir system && mv a.c system/a.h
  run "$BIN/cpp" -Wundef -Werror -isystem system -include a.h /dev/null
  [ "$status" = 0 ]
}

@test "#pragma GCC diagnostic applies to the preprocessor's warnings" {
  cat >a.c <<'END'
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wundef"
#if QUIET
#endif
#pragma GCC diagnostic pop
#if LOUD
#endif
END
  "$BIN/cpp" -Wundef a.c 2>err >/dev/null
  [ "$(grep -c warning err)" = 1 ]
  grep -q '"LOUD" is not defined' err
}

@test "near names are suggested" {
  run -1 "$BIN/cpp" <<<'#inclde <stdio.h>'
  [[ $output == *'did you mean #include?'* ]]
  echo '#include <stdoi.h>' >a.c
  run -1 "$BIN/cpp" a.c
  [[ $output == *'a.c:1:10: fatal error: stdoi.h: No such file'*'<stdio.h>'* ]]
}

@test "text from a word processor is named as the cause" {
  run -1 "$BIN/cpp" <<<$'#include \342\200\234a.h\342\200\235'
  [[ $output == *'curly quotation mark'* ]]
  run -1 "$BIN/cpp" <<<$'#include\302\240<stdio.h>'
  [[ $output == *'no-break space'* ]]
  printf '\377\376a\0' >a.c
  run -1 "$BIN/cpp" a.c
  [[ $output == *UTF-16* ]]
}

@test "an error leaves no output, and the input is never written over" {
  echo '#error no' >a.c
  echo old >a.i
  run -1 "$BIN/cpp" a.c a.i
  [ ! -e a.i ]
  run -1 "$BIN/cpp" a.c -o ./a.c
  [ "$(cat a.c)" = '#error no' ]
}

# nested COUNT OPENER MIDDLE CLOSER
nested() {
  echo "$(repeat "$2" "$1")$3$(repeat "$4" "$1")"
}

@test "nesting works up to its limit, and past it is refused by name" {
  { echo '#define F(x) x' && nested 10000 'F(' 1 ')'; } >a.c
  [ "$(our_words a.c)" = 1 ]
  { echo '#define F(x) x' && nested 10002 'F(' 1 ')'; } >a.c
  run -1 "$BIN/cpp" a.c
  [[ $output == *'nested more than 10000 deep'* ]]
  for operator in __has_attribute _Pragma; do
    nested 100000 "$operator(" 1 ')' >a.c
    run -1 "$BIN/cpp" a.c
    [[ $output == *'nested more than 10000 deep'* ]]
  done
  printf '#if %s\nyes\n#endif\n' "$(nested 10000 '(' 1 ')')" >a.c
  [ "$(our_words a.c)" = yes ]
  printf '#if %s\n#endif\n' "$(nested 20000 '(' 1 ')')" >a.c
  run -1 "$BIN/cpp" a.c
  [[ $output == *'nested more than 10000 deep'* ]]
}

@test "endless inclusion and expansion are stopped" {
  printf '#include "a.c"\n#include "a.c"\n' >a.c
  run -1 "$BIN/cpp" a.c -o /dev/null
  [[ $output == *'exceeds maximum of 200'* ]]
  for i in $(seq 60); do echo "#define M$i M$((i + 1)) M$((i + 1))"; done >a.c
  echo M1 >>a.c
  run -1 "$BIN/cpp" a.c -o /dev/null
  [[ $output == *'expanding macro "M1" takes more than'* ]]
}

@test "a fault inside a macro is shown where it is spelt, with each expansion that led there" {
  same_messages -Wundef <<'EOF'
#define INNER UNKNOWN
#define TWICE(x) \
  (2 * (x) + INNER)
#define OUTER /* a comment */ TWICE(1)
#if OUTER
#endif
#define STRING "s"
#if 1 + STRING
#endif
#define JOINED x ## +
#define USE JOINED
  USE
EOF
}

@test "a body or an argument that is never used is still checked" {
  same_messages -Wall -fno-diagnostics-show-caret <<'EOF'
#define A x __VA_ARGS__
#define B x /* /* */
#define C x 'y
#define D x "??="
#define DROP(x) 0
DROP(a, b) DROP(__VA_ARGS__)
#define EARLY banned
#pragma GCC poison banned
#define LATE banned
EARLY DROP(banned)
EOF
}

@test "inclusions that double at each level, and endless chains of pastes, have limits" {
  printf '#if __INCLUDE_LEVEL__ < 100\n#include "a.c"\n#include "a.c"\n#endif\n' >a.c
  run -1 "$BIN/cpp" -P a.c -o a.i
  [[ $output == *'limit of 1000000 times'* ]]
  echo "#define M a $(nested 10000 '## b ' '' '')"$'\nM' >a.c
  [ "$(our_words a.c | tr -cd b | wc -c)" = 10000 ]
  echo "#define M a $(nested 100000 '## b ' '' '')"$'\nM' >a.c
  run -1 "$BIN/cpp" a.c
  [[ $output == *'chain of ##'*'64 MiB'* ]]
}

@test "an operator that the end of an argument cuts short is an error" {
  for operator in __has_include __has_embed __has_attribute __has_builtin; do
    printf '#define F(x) x\n#define OPEN (\n#if F(%s OPEN)\n#endif\n' $operator >a.c
    run -1 "$BIN/cpp" -std=c23 a.c
    [[ $output == *'a.c:3:'*'error:'* ]]
  done
}

@test "many errors in one huge directive take linear time" {
  printf '#if 0%s%*s\n#endif\n' "$(repeat ' + 08' 50000)" 4000000 '' >a.c
  (ulimit -t 10 && "$BIN/cpp" a.c -o a.i 2>errors) || (($? == 1))
  [ "$(grep -c 'error: invalid digit' errors)" = 50000 ]
}

@test "the bytes that are included again have a limit" {
  printf '//%*s\nword\n' 4000000 '' >large.h
  repeat '#include "large.h"\n' 300 >a.c
  run -1 "$BIN/cpp" -P a.c -o a.i
  [[ $output == *'limit of 1024 MiB'* ]]
}
