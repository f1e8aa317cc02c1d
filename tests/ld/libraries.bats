#!/usr/bin/env bats
# Making shared libraries, and choosing what to take from libraries of both kinds.

load helpers

@test "a library with versions is loaded by dlopen" {
  compile library -fPIC <<'EOF'
int old_answer(void) { return 1; }
int new_answer(void) { return 2; }
__asm__(".symver old_answer, answer@V1\n.symver new_answer, answer@@V2");
int api_open(void) { return 3; }
int api_seek(void) { return 4; }
int api_secret(void) { return 5; }
EOF
  cat >versions <<'EOF'
V1 { global: api_*; local: api_secret; *; }; # An exact name beats any wildcard.
V2 { api_seek; } V1;
EOF
  checked gcc libv.so -shared library.o -Wl,-soname,libv.so,--version-script=versions
  exported libv.so | is 'answer@@V2 answer@V1 api_open@@V1 api_seek@@V2'
  compile main <<'EOF'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
int main(void) {
  void *library = dlopen("./libv.so", RTLD_NOW);
  int (*old)(void) = dlvsym(library, "answer", "V1"), (*new)(void) = dlsym(library, "answer");
  printf("%d %d %d\n", old(), new(), !dlsym(library, "api_secret"));
}
EOF
  link main.o -o main
  ./main | is '1 2 1'

  compile user <<<'int answer(void), old(void); __asm__(".symver old, answer@V1");
                   int main(void) { return old() * 10 + answer() - 12; }'
  # shellcheck disable=SC2016 # The loader expands it.
  checked gcc user user.o -L. -lv -Wl,-rpath,'$ORIGIN'
  ./user
}

@test "libcrypto.a becomes a shared library" {
  checked gcc libmine.so -shared -Wl,--whole-archive -l:libcrypto.a -Wl,--no-whole-archive,-z,defs
  diff <(exported libmine.so.gnu) <(exported libmine.so)
  (($(stat -c %s libmine.so) * 100 <= $(stat -c %s libmine.so.gnu) * 105))
  compile main <<'EOF'
#include <openssl/sha.h>
#include <stdio.h>
int main(void) {
  unsigned char *digest = SHA256((unsigned char *)"abc", 3, NULL);
  for (int i = 0; i < 32; i++) printf("%02x", digest[i]);
  puts("  -");
}
EOF
  link main.o ./libmine.so -o main
  ./main | is "$(printf abc | sha256sum)"
}

@test "C++ shares inline statics and exceptions with a library" {
  echo 'inline int &counter() { static int count; return count; } struct Oops { virtual ~Oops() {} };
        namespace api { void fail(int); } void hidden();' >shared.h
  compile++ library -fPIC <<<'#include "shared.h"
    void hidden() { counter()++; } void api::fail(int) { hidden(); throw Oops(); }'
  compile++ main <<<'#include "shared.h"
    int main() { try { api::fail(1); } catch (Oops &) { return counter() - 1; } return 1; }'
  checked g++ libx.so -shared library.o
  checked g++ main main.o ./libx.so
  ./main
  echo '{ global: extern "C++" { "api::fail(int)"; }; local: *; };' >versions
  link++ -shared library.o -Wl,--version-script=versions -o libx.so
  exported libx.so | is _ZN3api4failEi
}

@test "a program replaces a library's function unless the library binds to its own" {
  compile library -fPIC <<<'int value(void) { return 1; } int ask(void) { return value(); }'
  compile main <<<'int ask(void); int value(void) { return 2; } int main(void) { return ask(); }'
  echo '{ value; };' >with
  echo '{ ask; };' >without
  for case in 2:-O1 1:-Bsymbolic 1:-Bsymbolic-functions 2:--dynamic-list=with 1:--dynamic-list=without; do
    link -shared library.o "-Wl,${case#*:}" -o libx.so
    link main.o ./libx.so -o main
    { ./main || echo $?; } | is "${case%%:*}"
  done
}

@test "an executable exports only what is asked for or used, even by an indirect dependency" {
  compile inner -fPIC <<<'int callback(void); int inner(void) { return callback(); }'
  compile outer -fPIC <<<'int inner(void); int outer(void) { return inner(); }'
  compile main <<<'int outer(void), spare; int callback(void) { return 0; } int main(void) { return outer(); }'
  link -shared inner.o -o libinner.so
  link -shared outer.o -L. -linner "-Wl,-rpath,$PWD" -o libouter.so
  link main.o ./libouter.so -Wl,--gc-sections -o main
  ./main
  exported main | is callback
  link main.o ./libouter.so -Wl,--export-dynamic-symbol=spa* -o main
  exported main | is 'callback spare'
  link main.o ./libouter.so -rdynamic -o main
  exported main | grep -w main
}

@test "--as-needed, --exclude-libs and run paths" {
  compile used -fPIC <<<'int used(void) { return 0; }'
  compile main -fPIC <<<'int used(void); int main(void) { return used(); }'
  ar rcs libused.a used.o
  link main.o libused.a -lm -o main
  readelf -d main | lacks libm
  link main.o libused.a -Wl,--no-as-needed,--disable-new-dtags,-rpath,/a,-rpath,/b,-rpath,/a -lm -o main
  readelf -d main | grep libm
  readelf -d main | grep -F 'rpath: [/a:/b]'
  LD_RUN_PATH=/c:/d link main.o libused.a -o main
  readelf -d main | grep -F 'runpath: [/c:/d]'
  LD_RUN_PATH=/c:/d link main.o libused.a -Wl,-rpath,/a -o main
  readelf -d main | grep -F 'runpath: [/a]'
  link -shared main.o libused.a -Wl,--exclude-libs,ALL -o libx.so
  exported libx.so | is main
  link -shared used.o -Wl,--default-symver,--audit=a.so,--package-metadata='{"a":1}' -o libx.so
  exported libx.so | is used@@libx.so
  readelf -dn libx.so | grep -c -e 'AUDIT.*a.so' -e 'Packaging Metadata: {"a":1}' | is 2
}

@test "a static link takes the archive members that GNU ld takes, in its order" {
  compile main <<<'#include <math.h>
    #include <regex.h>
    #include <stdio.h>
    int main(int n, char **v) { regex_t r; return regcomp(&r, *v, 0) + printf("%f", tgamma(n)); }'
  gcc -static main.o -lm -Wl,-t,-t | grep -oE '[^)]*\.o$' | sed 's,.*/,,' >gnu
  link -static main.o -lm -Wl,-t | tr -d ')' | sed 's,.*[/(],,' >mine
  diff -u gnu mine
}

@test "a library named too early is used only where GNU ld would fail" {
  for n in 1 2; do
    compile "pick$n" <<<"int pick(void) { return $n; }"
    ar rcs "lib$n.a" "pick$n.o"
  done
  compile main <<<'int pick(void); double cbrt(double); int main(int n) { return pick() * cbrt(n); }'
  link lib1.a main.o lib2.a -lm -Wl,--warn-backrefs,--fatal-warnings
  { ./a.out || echo $?; } | is 2
  link -lm lib1.a main.o -Wl,--warn-backrefs 2>warnings
  { ./a.out || echo $?; } | is 1
  grep "backward reference: .pick' in main.o is defined by lib1.a(pick1.o)" warnings
  grep "backward reference: .cbrt'" warnings
}

@test "thin archives, groups and scripts that stand for libraries" {
  mkdir sub
  compile a <<<'int b(void); int a(void) { return b(); }'
  compile b <<<'int c(void); int b(void) { return c(); }'
  compile c <<<'int c(void) { return 0; }'
  compile main <<<'int a(void); int main(void) { return a(); }'
  ar rcsT sub/libac.a a.o c.o
  ar rcs plain.a b.o
  ar rcsT sub/libb.a plain.a
  printf '\xef\xbb\xbf/* Two. */\r\nGROUP ( libac.a, -lb )' >sub/libboth.so
  link main.o -Lsub -lboth -Wl,--warn-backrefs,--fatal-warnings
  ./a.out
  echo 'GROUP(/libac.a =/libb.a)' >sub/libboth.so
  link main.o sub/libboth.so "-Wl,--sysroot=$PWD/ours/../sub"
  ./a.out
}

@test "of options that contend, the last wins" {
  compile library -fPIC <<<'static int local; int value(void) { return local; } int ask(void) { return value(); }'
  traits() { readelf -rdsW "$1" | grep -ow -e SYMBOLIC -e R_X86_64_JUMP_SLOT -e local -e symtab | sort; }
  for flags in -Bsymbolic-functions,-Bno-symbolic -Bsymbolic,-Bsymbolic-functions -s,-S -S,-s -X,-x -x,-X \
    -x,--discard-none; do
    checked gcc libx.so -shared -nostdlib library.o "-Wl,$flags"
    diff -u <(traits libx.so.gnu) <(traits libx.so)
  done
}
