#!/usr/bin/env bats
# Finding and reading files, and what is written about them.

load helpers

@test "every public header of the C library" {
  local header
  for header in /usr/include/*.h /usr/include/x86_64-linux-gnu/sys/*.h; do
    echo "$header"
  done | grep -Fxf <(dpkg -L libc6-dev) | grep -v -e regexp.h -e vm86.h -e /elf.h |
    sed 's/.*/#include <&>/' | same_as_gnu -O2 -D_GNU_SOURCE -D_FORTIFY_SOURCE=2
}

@test "Duktape, stb and the intrinsic headers" {
  same_text /usr/share/duktape/duktape.c
  same_text -P -DSTB_IMAGE_IMPLEMENTATION /usr/include/stb/stb_image.h
  echo '#include <immintrin.h>' | same_as_gnu -O2
}

@test "the order of the search path, and #include_next" {
  local folder
  for folder in quote angle variable system after; do
    mkdir $folder
    printf '%s __INCLUDE_LEVEL__\n#if __has_include_next(<x.h>)\n#include_next <x.h>\n#endif\n' $folder >$folder/x.h
  done
  echo last >after/x.h
  export CPATH=variable
  printf '#include "x.h"\n#define NAME <x.h>\n#include NAME\n' |
    same_as_gnu -idirafter after -Isystem -isystem system -I angle -iquote quote
}

@test "guards and #pragma once spare a second reading" {
  printf '/* c */\n#ifndef A\n#define A\na\n#endif\n' >guard.h
  printf '#if !defined(B)\n#define B\nb\n#endif\n' >defined.h
  printf '#ifndef C\n#define C\n#else\nagain\n#endif\n' >else.h
  printf '#pragma once\nonce\n' >once.h
  ln -s once.h link.h
  printf '#include "%s.h"\n' guard guard defined defined else else once once link ./guard | same_as_gnu
  run_both -H a.c
  diff -u gnu.err ours.err
}

@test "-include, -imacros, prefix maps and SOURCE_DATE_EPOCH" {
  mkdir src
  printf '#define A 1\ndropped\n' >macros.h
  echo 'kept __FILE__ __BASE_FILE__' >src/first.h
  export SOURCE_DATE_EPOCH=86400
  echo 'A __DATE__ __TIME__ __FILE_NAME__' |
    same_as_gnu -g -imacros macros.h -include src/first.h -fmacro-prefix-map=./src=/moved
}

@test "#line and line markers" {
  same_as_gnu <<'END'
#line 40
__LINE__
#line 7 "a \"b\" \\.c"
__FILE__
# 1 "inner.h" 1 3
x
# 9 "a \"b\" \\.c" 2
y
END
}

@test "rules for make" {
  mkdir 'my dir'
  touch 'my dir/a$#.h'
  printf '#include <stdio.h>\n#include "my dir/a$#.h"\n' >a.c
  same_text -M a.c
  same_text -MM -MP -MT 'x y' a.c
  same_text -MM -MQ 'x$ y' a.c
  echo '#include "generated.h"' >>a.c
  same_text -MM -MG a.c
}

@test "comments are kept under -C and -CC" {
  same_as_gnu -C -nostdinc <<'END'
#define f(a) a /* in the body */
/* two
   lines */ f(/* c */ 1 // d
) // e
END
  same_text -CC -nostdinc a.c
}

@test "assembly keeps its comments, dollars and lone quotes" {
  same_as_gnu -x assembler-with-cpp <<'END'
# a comment, with N
#define N 3
  mov $N, %eax # it's N
# 5 "not a marker"
END
}

@test "line splices anywhere, raw strings, trigraphs and names beyond ASCII" {
  printf 'a\\\nb +\\\n+ "x\\\ny" /\\\n* c *\\\n/ 1\\\n2 R"(r\ns)" caf\303\251 \\u00e9\n#def\\\nine Z 1\nZ\n' | same_as_gnu
  printf '??=define A ??( ??/\n??)\nA\n' | same_as_gnu -std=c99
}

@test "a byte-order mark, CRLF and a missing last newline change nothing" {
  printf '#define A \\\n 1\n// c\nA __LINE__\n' >plain.c
  printf '\357\273\277#define A \\\r\n 1\r\n// c\r\nA __LINE__' >saved.c
  [ "$(our_words plain.c)" = '1 4' ]
  [ "$(our_words saved.c)" = '1 4' ]
}

@test "a file name with quotes and a newline stays one string" {
  echo __FILE__ >$'a"\n\\.c'
  same_text $'a"\n\\.c'
}

@test "#embed and its parameters" {
  printf 'ab\0\377' >data
  : >empty
  cat >a.c <<'END'
#embed "data"
#embed "data" limit(1 + 1) prefix(p,) suffix(,s) if_empty(no)
#embed "empty" prefix(p) if_empty(none)
#embed "/dev/zero" __limit__(2)
#if __has_embed("data") == 1 && __has_embed("empty") == 2 && !__has_embed("data" vendor::x(1))
has
#endif
END
  [ "$(our_words -std=c23 a.c | tr -d ' ')" = '97,98,0,255p,97,98,snone0,0has' ]
  "$BIN/cpp" -std=c23 -MM a.c | grep -q 'a.c data'
}

@test "<stdckdint.h> is supplied, and is no dependency" {
  printf '#include <stdckdint.h>\nckd_add(&r, a, b)\n' >a.c
  [[ $(our_words -std=c23 a.c) == *'__builtin_add_overflow(a, b, &r)'* ]]
  [ "$("$BIN/cpp" -M -nostdinc -idirafter /usr/include -MG a.c | xargs)" = 'a.o: a.c stdckdint.h' ]
  [[ $("$BIN/cpp" -M a.c) != *stdckdint* ]]
}
