#!/usr/bin/env bats
# Unwind tables, and what depends on them.

load helpers

@test "the unwind tables are right at every instruction" {
  local options
  for options in -O0 -O1 -O2 -Os '-O2 -fno-omit-frame-pointer' '-O2 -fexceptions' '-O0 -fexceptions' \
    '-O2 -fstack-clash-protection -fstack-protector-strong -fcf-protection'; do
    echo "$options"
    # shellcheck disable=SC2086 # Several options in one word.
    "$BIN/cc" $options "$BATS_TEST_DIRNAME/every_instruction.c" -o program
    ./program
  done
}

@test "backtrace() names our frames" {
  cat >a.c <<'END'
#include <execinfo.h>
__attribute__((noipa)) int inner(void) {
  void *frames[3];
  backtrace_symbols_fd(frames, backtrace(frames, 3), 1);
  return 0;
}
__attribute__((noipa)) int outer(int n) { return inner() * n; }
int main(int argc, char **argv) { return outer(argc) > 0; }
END
  for level in -O0 -O2; do
    "$BIN/cc" $level -rdynamic a.c -o program
    [ "$(./program | sed 's/.*(//; s/+.*//' | xargs)" = "inner outer main" ]
  done
}

@test "cancelling a thread runs its handlers, and with -fexceptions its cleanups" {
  cat >a.c <<'END'
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
static void say(void *word) { printf("%s ", (char *)word); }
static void clean(const char **word) { printf("%s ", *word); }
static void wait_inside(void) {
  __attribute__((cleanup(clean))) const char *word = "unset";
  pthread_cleanup_push(say, "inner");
  word = "cleanup";
  pause();
  pthread_cleanup_pop(0);
}
static void *work(void *unused) {
  pthread_cleanup_push(say, "never");
  pthread_cleanup_pop(0);
  pthread_cleanup_push(say, "outer");
  wait_inside();
  pthread_cleanup_pop(0);
  return unused;
}
int main(void) {
  pthread_t thread;
  void *result;
  pthread_create(&thread, 0, work, 0);
  pthread_cancel(thread);
  pthread_join(thread, &result);
  return result != PTHREAD_CANCELED;
}
END
  for level in -O0 -O2; do
    "$BIN/cc" $level a.c -o program
    [ "$(./program)" = "inner outer " ]
    "$BIN/cc" $level -g -fexceptions a.c -o program
    [ "$(./program)" = "inner cleanup outer " ]
    "$BIN/cc" $level -fexceptions -static a.c -o program
    [ "$(./program)" = "inner cleanup outer " ]
  done
}

@test "a C++ exception passes through our frames, and runs the cleanups that gcc's would" {
  cat >catch.cc <<'END'
extern "C" int printf(const char *, ...), pass(int);
extern "C" void maybe_throw(int chosen, int here) { if (chosen == here) throw here; }
int main() {
  for (int chosen = 0; chosen < 9; chosen++)
    try { pass(chosen); printf("returned\n"); } catch (int at) { printf("caught %d\n", at); }
}
END
  cat >a.c <<'END'
int printf(const char *, ...);
void maybe_throw(int chosen, int here);
static void clean(int *value) { printf("%d ", *value); }
static void clean_array(void *array) { printf("%d ", *(int *)array); }
static void quiet(int *value) { printf("bypassed "); }
#define GUARDED __attribute__((cleanup(clean))) int
static inline __attribute__((always_inline)) void inlined(int chosen) {
  GUARDED c = 3;
  maybe_throw(chosen, 3);
}
int pass(int chosen) {
  maybe_throw(chosen, 0);
  GUARDED a = 1;
  maybe_throw(chosen, 1);
  for (int i = 0; i < 2; i++) {
    GUARDED b = 20 + i;
    a += 100;
    maybe_throw(chosen + 1 - i, 2);
    inlined(chosen);
    if (i)
      break;
  }
  maybe_throw(chosen, 4);
  if (chosen == 5)
    goto inside;
  {
    __attribute__((cleanup(quiet))) int skipped;
  inside:
    maybe_throw(chosen, 5);
  }
  __attribute__((cleanup(clean_array), aligned(64))) int array[chosen];
  array[0] = 66;
  maybe_throw(chosen, 6);
  return a;
}
END
  g++ -c catch.cc
  for options in -O0 '-O0 -fexceptions' '-O2 -fexceptions -g -fPIC' '-O2 -fexceptions -masm=intel'; do
    for compiler in gcc "$BIN/cc"; do
      # shellcheck disable=SC2086 # Several options in one word.
      "$compiler" $options a.c catch.o -lstdc++ -o program
      ./program >"${compiler##*/}.txt"
    done
    diff -u gcc.txt cc.txt
  done
}
