#!/usr/bin/env bats
# Macro expansion, and the spacing of its output.

load helpers

@test "rescanning, and names that must not expand again" {
  same_as_gnu <<'END'
#define self (self + other)
#define other (2 * self)
#define call(f) f(call)
#define id(x) x
#define open id(
#define later id
self call(id) id(id)(1) open 3) later (4) later
later;
END
}

@test "stringizing keeps the spaces that expansion leaves" {
  same_as_gnu <<'END'
#define quote(x) #x
#define show(x) quote(x)
#define empty
#define pair(a, b) [a b]a/**/b
quote(  a   "b\n"  '\\'
  c ) show(pair(,x) pair( y , ) a empty+empty b) quote()
END
}

@test "a __VA_OPT__ that gives no tokens is stringized as an empty string" {
  printf '%s\n' '#define quote(...) #__VA_OPT__(some)' 'quote() quote(1)' >a.c
  [ "$(our_words a.c)" = '"" "some"' ]
}

@test "pasting, with empty operands and chains" {
  same_as_gnu <<'END'
#define glue(a, b, c) a ## b ## c
#define PORT_MAX 9
#define hashes # ## #
glue(PORT, _, MAX) glue(,,z) glue(<,<,=) glue(x,,y) glue(,,) glue(L,,"s") glue(1 2,3,4 5) hashes
END
}

@test "variable arguments, the GNU comma and __VA_OPT__" {
  same_as_gnu <<'END'
#define nil
#define old(f, ...) put(f, ## __VA_ARGS__)
#define only(...) put(0, ## __VA_ARGS__)
#define named(f, rest...) put(f, ## rest)
#define new(f, ...) put(f __VA_OPT__(,) __VA_ARGS__)
#define ends(x, ...) a ## __VA_OPT__(b x) ## c #__VA_OPT__(x  y)
old(a) old(a,) old(a, 1, 2) only() named(b) new(c) new(c, nil) new(c, 4)
ends(1) ends(1, 2) ends(, 2)
END
  same_text -std=c99 a.c
}

@test "tokens that meet at the edge of a macro stay apart" {
  local tokens=('+' '-' '<' '>' '=' '.' '/' '*' '%' '&' '|' ':' '->' '<=' '<<' a L 1 .5 '"s"' "'c'")
  {
    echo '#define id(x) x'
    for left in "${tokens[@]}"; do
      for right in "${tokens[@]}"; do echo "id($left)id($right)"; done
    done
  } | same_as_gnu
}

@test "tokens from a system header's macros are marked as its own" {
  same_as_gnu <<'END'
#include <assert.h>
#include <stddef.h>
#define twice(x) assert(x); assert(x)
int f(char *p) { twice(p != NULL); return p == NULL ? __LINE__ : __INT_MAX__; }
#include <stdio.h>
#define LONGEST FILENAME_MAX
char name[LONGEST+2], other[FILENAME_MAX +EOF-1], last[FILENAME_MAX-BUFSIZ+TMP_MAX];
END
}

@test "a marker between two names does not join them, as GNU cpp's does" {
  mkdir system
  echo '#define join(x) [x##x' >system/join.h
  printf '#include <join.h>\n#define use join(a)b\nuse\n' >a.c
  "$BIN/cpp" -isystem system a.c | grep -q 'aa b'
}

@test "calls that span lines, and directives among the arguments" {
  same_as_gnu <<'END'
#define row(a, b) a|b|__LINE__
#define alias row
row(__LINE__,
    __LINE__) after
alias(
  __LINE__, LATE
#define LATE 22
#if 0
  )
#endif
) __COUNTER__ __COUNTER__
row
#undef LATE
(1, 2)
END
}

@test "pragmas, obeyed and passed on" {
  same_as_gnu <<'END'
#define N 3
#define PRAGMA(x) _Pragma(#x) tail
    before PRAGMA(pack(N)) after
#pragma push_macro("N")
#undef N
N
  _Pragma("pop_macro(\"N\")") N
#pragma message ("n is " N)
  #  pragma   weak   N /* comment */ y
#ident "version"
END
}

@test "#pragma GCC target defines the target's macros until it is popped" {
  cat >a.c <<'END'
#pragma GCC push_options
#pragma GCC target("avx2,bmi")
__AVX2__ __SSE4_2__ __BMI__
#pragma GCC pop_options
__AVX2__ __SSE2__
END
  [ "$("$BIN/cpp" -P a.c | grep -v '^#' | xargs)" = '1 1 1 __AVX2__ 1' ]
}

@test "the arithmetic of #if" {
  local condition
  for condition in '-1 < 0u' '-1 >> 63 == -1' '1 << -1' '0 && 1 / 0' '1 || 1 % 0' "'\\377' < 0" \
    '(1 ? -1 : 0u) > 0' '0b11 == 3 && 010 == 8' '7 / -2 == -3' '0xffffffffffffffff > 0' '~0 == -1' \
    '1 ? 0 ? 1 : 0 : 1' 'defined __STDC__ && !defined(nothing)' 'nothing' "u'a' - 98 > 0" \
    '__has_include(<stdio.h>) && !__has_include("absent.h")' '__has_attribute(__packed__)' \
    '__has_builtin(__builtin_expect) && !__has_builtin(absent)' '__has_c_attribute(packed)'; do
    printf '#if %s\nyes\n#else\nno\n#endif\n' "$condition"
  done | same_as_gnu
}

@test "the predefined macros follow the options" {
  local options
  echo >a.c
  for options in '' -O2 -Os -Ofast -std=c89 -std=gnu99 -std=c2x -fPIC -fno-pie -ffreestanding \
    '-funsigned-char -fstack-protector-strong -fcf-protection -pthread' -march=haswell \
    -march=x86-64-v4 -march=znver3 '-mavx2 -mno-sse4.2' -mgeneral-regs-only -undef \
    '-x assembler-with-cpp' '-DA -DB=2 -UA'; do
    # shellcheck disable=SC2086 # Some hold several words.
    run_both -dD -P $options a.c
    diff -u gnu.out <(grep -v __BATON__ ours.out)
  done
}

@test "-dM lists the same definitions" {
  printf '#include <stdio.h>\n#define f(a, b...) #a a##b\n' >a.c
  run_both -dM a.c
  diff -u <(sort gnu.out) <(grep -v __BATON__ ours.out | sort)
}

@test "seeded random macros expand as GNU cpp's do" {
  "$BATS_TEST_DIRNAME/random_macros.sh" 1 40
}

@test "a marker before a token leaves it tight against the next, where that is harmless" {
  mkdir system
  echo '#define CHECK(x) (void)(x)' >system/check.h
  same_as_gnu -isystem system <<'EOF'
#include <check.h>
#define SEVEN 7
CHECK(SEVEN+1==8);
EOF
}

@test "a macro is kept apart from the operators and numbers of the text before it" {
  same_as_gnu <<'EOF'
#define EQUALS =
#define PLUS +
#define DROP(x, y) -
a=EQUALS b==EQUALS c<<EQUALS d<<=EQUALS e+PLUS f++PLUS 1e+PLUS 1e+=EQUALS 0x1.PLUS g->PLUS
a_name_so_long_that_the_macro_after_it_lies_across_two_blocks PLUS PLUS;PLUS+ (PLUS)
-DROP((1, 2), "),"
  /* ) */ ')')- __LINE__
EOF
}

@test "-C prints a comment with splices as GNU cpp does" {
  same_as_gnu -CC <<'EOF'
a /* one \
two
three */ b
#define X \
  /* four \
  five
  six */ c
X
EOF
}
