#!/usr/bin/env bats
# Which symbols a file defines and needs, and the options that change the language.

load helpers

# gcc and cc1 make objects with the same symbols from standard input.
same_symbols_as_gcc() {
  compile -w "$@"
  gcc -w "$@" -c a.i -o gnu.o
  gcc -c a.s -o ours.o
  diff -u <(list_symbols gnu.o) <(list_symbols ours.o)
}

list_symbols() {
  readelf -sW "$1" | awk '$4 != "FILE" && $4 != "SECTION" && $8 != "" && $8 !~ /^(_GLOBAL|\.L)/ {
    print $8, $5, $6, ($7 ~ /^[0-9]/ ? "defined" : $7) }' | sort
}

inline_functions() {
  cat <<'EOF'
inline int plain(void) { return 1; }
extern inline int external(void) { return 2; }
static inline int unused(void) { return 3; }
static inline int used(void) { return 4; }
inline int declared_later(void) { return 5; }
int declared_later(void);
int call(void) { return plain() + external() + used(); }
EOF
}

@test "inline functions make symbols by C99's rules, or by GNU C89's" {
  inline_functions | same_symbols_as_gcc
  inline_functions | same_symbols_as_gcc -std=gnu89
  inline_functions | same_symbols_as_gcc -fgnu89-inline
}

@test "visibility, weakness and common symbols" {
  same_symbols_as_gcc -fvisibility=hidden -fcommon <<'EOF'
int tentative, given = 1, apart __attribute__((nocommon));
__attribute__((visibility("default"))) int shown(void);
extern int elsewhere, renamed __asm__("other");
#pragma GCC visibility push(protected)
int guarded = 1;
#pragma GCC visibility pop
#pragma weak early
int early(void), late(void);
int shown(void) { return elsewhere + renamed + early() + late(); }
#pragma weak late
EOF
}

@test "calls of the library are folded as gcc folds them, unless told not to" {
  source='int printf(const char *, ...), fprintf(void *, const char *, ...);
unsigned long strlen(const char *);
double sqrt(double);
double f(void *file, char *s) {
  printf("line\n"); printf("%c", *s); fprintf(file, "%s", s); fprintf(file, "text");
  return strlen("abc") + sqrt(4.0);
}'
  same_symbols_as_gcc <<<"$source"
  same_symbols_as_gcc -fno-builtin <<<"$source"
  same_symbols_as_gcc -fno-builtin-printf <<<"$source"
}

@test "an inline function in a system header is parsed only if it is used" {
  header='# 1 "system.h" 1 3
static inline int broken(void) { return "}" @ missing; }
static inline int inner(void) { return 1; }
static inline int outer(void) { return inner(); }
# 1 "a.c" 2'
  compile <<<"$header"$'\nint f(void) { return outer(); }'
  grep -q '^inner:' a.s
  rm a.s
  refuses "system.h:1:" <<<"$header"$'\nint f(void) { return broken(); }'
}

@test "options change types and keywords" {
  compile -funsigned-char <<<'_Static_assert((char)-1 > 0, "");'
  compile -fshort-enums <<<'enum e { A }; _Static_assert(sizeof(enum e) == 1, "");'
  compile -fpack-struct=2 <<<'_Static_assert(sizeof(struct { char a; long b; }) == 10, "");'
  compile -fms-extensions <<<'struct a { int x; }; struct b { struct a; } b = {.x = 1};'
  compile -std=c89 <<<'int inline, restrict, typeof, asm;'
  compile -std=gnu17 <<<'int bool, true, nullptr, constexpr;'
}

@test "cc1 filters standard input, and explains itself" {
  "$BIN/cc1" <<<'int answer = 42;' | grep -q '^answer:'
  "$BIN/cc1" --version | grep -q '^Baton cc1 '
  run -1 "$BIN/cc1" -quiet a.c
  [[ $output == *for-gcc* ]]
  run -1 "$BIN/cc1" <<<'#include <stdio.h>'
  [[ $output == *"reads the output of cpp"* ]]
}

@test "objects are laid out in the order of their declarations" {
  compile <<<'int first, second; int f(void) { static int third; return third + second + first; }'
  gcc -c a.s
  [ "$(nm -n a.o | awk 'tolower($2) == "b" { print $3 }' | xargs)" = "first second third.0" ]
}

@test "at -O0, parameters go straight from their registers to the frame" {
  compile <<<'long sum; void add(long a, long b) { sum = a + b; }'
  grep -qx $'\tmovq\t%rdi, -8(%rbp)' a.s
  grep -qx $'\tmovq\t%rsi, -16(%rbp)' a.s
}

@test "a static inline function is compiled if anything that is compiled needs it" {
  compile <<'END'
static inline int unused(void) { static int only_in_unused; return only_in_unused; }
static inline int also_unused(void) { return unused(); }
static inline int indirectly(void) { return 1; }
static inline int called(void) { return indirectly(); }
static inline int in_table(void) { return 2; }
static inline int kept(void) { return 3; }
static inline int aliased(void) { return 4; }
static inline int kept(void) __attribute__((used));
int alias(void) __attribute__((alias("aliased")));
int (*table[])(void) = {in_table};
int main(void) { return called(); }
END
  "$BIN/as" a.s -o a.o
  [ "$(nm -j a.o | xargs)" = 'alias aliased called in_table indirectly kept main table' ]
}

@test "names that differ only in their last character are apart, at any length" {
  local length
  for length in 15 16 17 30 31 32 33 64; do
    printf 'int n%0*da, n%0*db;\n' $((length - 1)) 0 $((length - 1)) 0
  done | compile
  [ "$(grep -c globl a.s)" = 16 ]
}

@test "a volatile struct is read although its value is not used" {
  echo 'extern volatile struct { int bits; } status; void f(void) { (void)status; }' |
    "$BIN/cc1" -O2 | grep -q 'status.*(%rip)'
}

@test "the rarer math builtins call the library's functions" {
  same_symbols_as_gcc <<'END'
double f(int n, double x) {
  return __builtin_jn(n, x) + __builtin_yn(n, x) + __builtin_drem(x, 3) + __builtin_gamma(x) +
         __builtin_scalb(x, 3) + __builtin_significand(x) + __builtin_roundf128(x);
}
END
}

@test "a symbol may have several versions" {
  same_symbols_as_gcc <<<'__attribute__((symver("f@V1"), symver("f@@V2"))) int f_impl(void) { return 1; }'
}

@test "an inline function in a system header keeps the pragmas of its own place" {
  same_symbols_as_gcc <<'EOF'
# 1 "system.h" 1 3
static inline int inner(void) { extern int elsewhere(void); return elsewhere(); }
# 2 "a.c" 2
#pragma GCC visibility push(hidden)
int outer(void) { return inner(); }
EOF
}

@test "-Ofast yields to a later level, and to any -f option" {
  root='double sqrt(double); double f(double x) { return sqrt(x); }'
  same_symbols_as_gcc -Ofast <<<"$root"
  same_symbols_as_gcc -Ofast -O2 <<<"$root"
  same_symbols_as_gcc -fmath-errno -Ofast <<<"$root"
}
