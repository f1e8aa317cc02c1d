#!/usr/bin/env bats
# Programs that run, in each of the four kinds of executable.

load helpers

modes=(-pie -no-pie -static -static-pie)

hello() {
  compile hello -g <<'EOF'
#include <stdio.h>
int main(void) {
  fputs("hello\n", stdout);
}
EOF
}

@test "C++ with threads and exceptions runs in every mode" {
  compile++ main <<'EOF'
#include <cstdio>
#include <stdexcept>
#include <thread>
thread_local int depth = 5;
struct Guard { ~Guard() { std::printf("unwound "); } };
static void fail() { Guard guard; throw std::runtime_error("caught"); }
int main() {
  std::thread([] {
    depth++;
    try { fail(); } catch (std::exception &error) { std::printf("%s %d ", error.what(), depth); }
  }).join();
  std::printf("%d\n", depth);
}
EOF
  for mode in "${modes[@]}"; do
    checked g++ main "$mode" main.o
    ./main | is 'unwound caught 6 5'
    link++ "$mode" main.o -o small -Wl,--gc-sections,--icf=safe,-z,now,-z,pack-relative-relocs,-s
    ./small | is 'unwound caught 6 5'
  done
}

@test "every TLS model works in every mode" {
  compile other -fPIC <<<'__thread long far = 30; __thread char aligned[3] __attribute__((aligned(256)));'
  cat >main.c <<'EOF'
#include <stdio.h>
extern __thread long far;
extern __thread char aligned[3];
static __thread int near = 7, zero;
int main(int count, char **words) {
  near += count, zero += count;
  printf("%ld %d\n", far + near + zero, (int)((unsigned long)aligned % 256));
}
EOF
  for flags in '' -fno-plt -mtls-dialect=gnu2 -mcmodel=large -ftls-model=initial-exec; do
    gcc -O1 -fPIC ${flags:+"$flags"} -c main.c
    for mode in "${modes[@]}"; do
      link "$mode" main.o other.o -o main
      ./main | is '39 0'
    done
    link -shared other.o -o libother.so
    link main.o ./libother.so -o main
    ./main | is '39 0'
    link -shared main.o other.o -o libmain.so
    link ./libmain.so -o main
    ./main | is '39 0'
  done
}

@test "a function chosen at start-up has one address" {
  compile main -fPIC <<'EOF'
#include <stdio.h>
static int real(void) { return 42; }
static void *choose(void) { return real; }
int chosen(void) __attribute__((ifunc("choose")));
static int local(void) __attribute__((ifunc("choose")));
int (*pointer)(void) = chosen, (*local_pointer)(void) = local;
int main(void) { printf("%d %d %d\n", chosen(), local_pointer(), pointer == chosen); }
EOF
  for mode in "${modes[@]}"; do
    checked gcc main "$mode" main.o
    ./main | is '42 42 1'
  done
}

@test "a library's variable is copied under all its names, and its function keeps one address" {
  compile main -fno-pie <<'EOF'
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
extern char **environ;
int main(void) {
  clearenv();
  setenv("ONLY", "1", 1);
  printf("%s %d\n", environ[0], (void *)puts == dlsym(RTLD_DEFAULT, "puts"));
}
EOF
  checked gcc main -no-pie main.o
  ./main | is 'ONLY=1 1'
}

@test "weak and common symbols yield as they should" {
  compile a -fcommon <<'EOF'
#include <stdio.h>
int shared[2], initialised;
__attribute__((weak)) int replaced = 1, absent(void);
int main(void) { printf("%d %d %d\n", replaced, initialised, absent != 0); }
EOF
  compile b -fcommon <<<'int shared[100], replaced = 2;'
  compile c <<<'int initialised = 3;'
  compile d <<<'int absent(void) { return 1; }'
  ar rcs lib.a c.o d.o
  for mode in "${modes[@]}"; do
    link "$mode" a.o b.o lib.a -o main
    ./main | is '2 3 0'
  done
  nm -S main | grep ' 0*190 B shared'
}

@test "constructors run by priority, and .ctors joins them in its own order" {
  compile main <<'EOF'
#include <stdio.h>
static void first(void) { printf("first "); }
static void second(void) { printf("second "); }
static void (*old[])(void) __attribute__((used, aligned(8), section(".ctors"))) = {second, first};
__attribute__((constructor(2000))) static void late(void) { printf("2000 "); }
__attribute__((constructor(300))) static void early(void) { printf("300 "); }
int main(void) { puts("main"); }
EOF
  link main.o -Wl,--gc-sections -o main
  ./main | is '300 2000 first second main'
}

@test "data beyond 2 GiB links under -mcmodel=medium" {
  compile main -mcmodel=medium -fPIC <<'EOF'
char huge[3ul << 30], small = 1;
int main(void) { huge[sizeof huge - 1] = small; return huge[sizeof huge - 1] - 1; }
EOF
  link main.o -o main
  ./main
}

@test "the stack is not executable unless an object asks" {
  hello
  printf '.data\n.byte 1\n' | as -o silent.o
  link hello.o silent.o -o main
  readelf -lW main | grep 'GNU_STACK.* RW '
  readelf -lW main | grep GNU_RELRO
  printf '.section .note.GNU-stack,"x"\n' | as -o asks.o
  link hello.o asks.o -o main 2>&1 | grep 'asks.o: requires executable stack'
  readelf -lW main | grep 'GNU_STACK.* RWE'
}

@test "-z keywords reach the headers" {
  hello
  checked gcc main hello.o -Wl,-z,max-page-size=0x10000,-z,stack-size=0x123000,-z,ibt,-z,nodelete
  ./main | is hello
  readelf -lW main | grep 'LOAD.* 0x10000$'
  readelf -lW main | grep 'GNU_STACK.* 0x123000 '
  readelf -n main | grep 'feature: IBT'
  readelf -SW main | grep -F .plt.sec
  for flags in -z,noseparate-code -z,norelro --hash-style=sysv -Ttext-segment=0x10000000 -q; do
    checked gcc main -no-pie hello.o "-Wl,$flags"
    ./main | is hello
  done
}

@test "gdb, valgrind, strip and objcopy work on the output" {
  hello
  for mode in "${modes[@]}"; do
    link "$mode" hello.o -o main
    strip main -o stripped 2>&1 | lacks .
    objcopy --only-keep-debug main main.debug 2>&1 | lacks .
    objcopy --add-gnu-debuglink=main.debug stripped 2>&1 | lacks .
    ./stripped | is hello
  done
  link hello.o -o main
  gdb -nx -batch -ex 'break fwrite' -ex run -ex backtrace ./main 2>&1 | grep 'in main () at hello.c:3'
  valgrind -q --error-exitcode=1 ./main | is hello
}

@test "debugging data is read and written compressed, and macros of repeated headers survive" {
  compile a -g3 -gz <<<$'#include <stdio.h>\nint other(void);\nint main(void) { return other(); }'
  compile b -g3 -Wa,--compress-debug-sections=zstd <<<$'#include <stdio.h>\nint other(void) { return 0; }'
  for format in none zlib zstd; do
    link a.o b.o -o main -Wl,--compress-debug-sections=$format
    addr2line -se main "$(nm main | awk '$3 == "other" { print $1 }')" | is b.c:2
  done
  readelf -SW main | grep '\.debug_macro.* C '
  link a.o b.o -o main
  gdb -nx -batch -ex 'list other' -ex 'info macro BUFSIZ' main | grep -A2 'b.c:1'
  link a.o b.o -o main -Wl,-S
  readelf -SW main | lacks debug
}

@test "a large section is compressed in pieces, on any number of threads" {
  hello
  awk 'BEGIN {
    print ".section .debug_ranges"
    for (i = 0; i < 90000; i++) print ".quad main +", int(rand() * 999999)
  }' | as -o large.o
  link hello.o large.o large.o large.o large.o large.o -o plain
  objcopy --dump-section .debug_ranges=expected plain
  for threads in 1 3; do
    BATON_THREADS=$threads link hello.o large.o large.o large.o large.o large.o -o "packed-$threads" \
      -Wl,--compress-debug-sections=zstd
  done
  cmp packed-1 packed-3
  readelf -SW packed-3 | grep '\.debug_ranges.* C '
  objcopy --decompress-debug-sections packed-3 unpacked
  objcopy --dump-section .debug_ranges=found unpacked
  cmp expected found
}

@test "--libc links from standard input to standard output" {
  hello
  for flags in '' -no-pie -static '-static -pie'; do
    # shellcheck disable=SC2086 # One is two words.
    "$BIN/ld" --libc $flags - -o - <hello.o >main
    chmod +x main
    ./main | is hello
  done
  "$BIN/ld" --libc --hash-style=sysv --no-eh-frame-hdr hello.o -o main
  ./main | is hello
  readelf -SW main | lacks -F -e .gnu.hash -e .eh_frame_hdr
  "$BIN/ld" --libc -r hello.o -o part.o
  "$BIN/ld" --libc <(cat part.o)
  ./a.out | is hello
}

@test "the bytes depend on neither the number of threads nor the old output" {
  hello
  whole=(hello.o '-Wl,--whole-archive' -l:libcrypto.a '-Wl,--no-whole-archive')
  BATON_THREADS=1 link "${whole[@]}" -o one
  head -c 9M /dev/urandom >many
  BATON_THREADS=5 link "${whole[@]}" -o many
  cmp one many
  ./many | is hello
  # An old output that is open, or has another name, keeps its contents.
  ln one other-name
  exec 7<many
  link hello.o -o one
  link hello.o -o many
  cmp other-name - <&7
  [[ $(readelf -n one | grep 'Build ID') != "$(readelf -n other-name | grep 'Build ID')" ]]
}
