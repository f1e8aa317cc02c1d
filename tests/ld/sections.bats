#!/usr/bin/env bats
# What is kept, merged and renamed; partial links; and the reports that explain it.

load helpers

@test "--gc-sections keeps what is reachable, and --why-live says how" {
  compile main -ffunction-sections -fdata-sections -g <<'EOF'
int missing(void);
int unused(void) { return missing(); }
int asked_for(void) { return 1; }
__attribute__((retain, used)) static int retained;
__attribute__((section("entries"), used)) static int first = 1, second = 2;
extern int __start_entries[], __stop_entries[];
int leaf(void) { return __stop_entries - __start_entries - 2; }
int main(void) { return leaf(); }
EOF
  link main.o -Wl,--gc-sections,-u,asked_for,--print-gc-sections,--why-live=leaf -o main >why 2>removed
  ./main
  nm main | grep -c -e asked_for -e retained | is 2
  nm main | lacks unused
  grep "removing unused section '.text.unused' in file 'main.o'" removed
  grep -A2 'leaf is live' why | tail -n 2 | sed 's,/.*/,,' |
    is $'  which is used by main.o:(.text.main)\n  which is used by Scrt1.o:(.text)'
}

@test "--icf folds identical functions, and safely only those with no visible address" {
  compile main -O1 -ffunction-sections -fno-inline <<'EOF'
#include <stdio.h>
int even_a(int), even_b(int), even_c(int);
int odd_a(int n) { return n ? even_a(n - 1) : 0; }
int odd_b(int n) { return n ? even_b(n - 1) : 0; }
int odd_c(int n) { return n ? even_c(n - 1) : 0; }
int even_a(int n) { return n ? odd_a(n - 1) : 1; }
int even_b(int n) { return n ? odd_b(n - 1) : 1; }
int even_c(int n) { return n ? odd_c(n - 1) : 7; }
int seen_a(void) { return 9; }
int seen_b(void) { return 9; }
int (*volatile seen[])(void) = {seen_a, seen_b};
int main(void) { printf("%d %d %d %d\n", odd_a(3), odd_b(3), odd_c(3), seen[0] == seen[1]); }
EOF
  link main.o -Wl,--icf=safe -o main
  ./main | is '1 1 7 0'
  nm main | awk '/odd_/ { print $1 }' | sort -u | wc -l | is 2
  link main.o -Wl,--icf=all -o main
  ./main | is '1 1 7 1'
}

@test "equal strings are stored once, and at -O2 endings too" {
  compile a -O2 <<<'const char *a[] = {"north-east", "south-west" + 6}; const int *wide = L"wide";'
  compile main -O2 <<'EOF'
#include <stdio.h>
extern const char *a[];
extern const int *wide;
const char *volatile b[] = {"north-east", "h-east"};
int main(void) { printf("%s %s %ls %d %d\n", a[1], b[1], wide, a[0] == b[0], a[0] + 4 == b[1]); }
EOF
  link a.o main.o
  ./a.out | is 'west h-east wide 1 0'
  link a.o main.o -Wl,-O2
  ./a.out | is 'west h-east wide 1 1'
}

@test "--wrap, --defsym, -e and -b binary" {
  printf 'raw text' >data.txt
  compile main <<'EOF'
#include <stdio.h>
#include <stdlib.h>
extern char _binary_data_txt_start[], _binary_data_txt_end[];
int __real_abs(int), alias(void), (*volatile absolute)(int) = abs;
int __wrap_abs(int n) { return 100 + __real_abs(n); }
int target(void) { return 7; }
int main(void) {
  int length = _binary_data_txt_end - _binary_data_txt_start;
  printf("%d %d %.*s\n", absolute(-1), alias(), length, _binary_data_txt_start);
}
EOF
  "$BIN/ld" -r -b binary data.txt -o data.o
  link main.o data.o -Wl,--wrap=abs,--defsym=alias=target,--defsym=size=4K+1
  ./a.out | is '101 7 raw text'
  nm a.out | grep '^0*1001 A size'
  link main.o data.o -no-pie -Wl,--wrap=abs,--defsym=alias=target,-e,0x1234
  readelf -h a.out | grep 'Entry point.* 0x1234'
}

@test "-r keeps groups, strings, commons and unwinding usable by either linker" {
  echo '#include <cstdio>
    template <class T> T twice(T x) { if (!x) throw "zero"; static int calls; return 2 * x + calls++; }' >twice.h
  compile++ a -g -O1 -fno-inline <<<'#include "twice.h"
    int a() { try { return twice(0); } catch (const char *text) { return std::printf("%s ", text + 1); } }'
  compile++ b -g -O1 -fno-inline <<<'#include "twice.h"
    int b() { return twice(1); }'
  compile++ main -g <<<'#include "twice.h"
    int a(), b(); extern "C" int common; int main() { a(); b(); std::printf("%d\n", twice(2) + common); }'
  compile common -fcommon <<<'int common;'
  checked gcc part.o -r a.o b.o common.o
  "$BIN/ld" -r part.o -o again.o
  nm again.o | grep 'C common'
  g++ main.o again.o -o by-gnu
  link++ again.o main.o -o by-us
  ./by-gnu | is 'ero 5'
  ./by-us | is 'ero 5'
  addr2line -se by-gnu "$(nm by-gnu | awk '$3 == "_Z1bv" { print $1 }')" | is b.cc:2
}

@test "-r keeps the names of constructors' groups, so two parts do not lose each other's" {
  for name in a b; do
    compile++ $name <<<"struct Type_$name { int n; Type_$name() : n(1) {} }; int $name() { return Type_$name().n; }"
    checked gcc part_$name.o -r $name.o
  done
  compile++ main <<<'int a(), b(); int main() { return a() + b() - 2; }'
  link++ main.o part_a.o part_b.o
  ./a.out
}

@test "more than 65,279 sections go in and come out" {
  awk 'BEGIN {
    for (i = 0; i < 66000; i++)
      printf ".section .text.f%d,\"ax\"\n.globl f%d\nf%d: inc %%edi\njmp f%d\n", i, i, i, i + 1
  }' | assemble chain
  compile main <<<'int f0(int); int f66000(int n) { return n; } int main(void) { return f0(0) != 66000; }'
  "$BIN/ld" -r chain.o -o part.o
  nm part.o | grep ' T f65999'
  link main.o part.o
  ./a.out
}

@test "the map, traces and the dependency file tell where things came from" {
  compile part <<<'int part(void) { return 0; }'
  compile main <<<'int part(void); int main(void) { return part(); }'
  ar rcs 'lib part.a' part.o
  link main.o 'lib part.a' -Wl,-Map=map,--cref,-y,part,--dependency-file=rule 2>traced
  grep '^lib part.a(part.o) *main.o (part)' map
  grep "^ *0x$(nm a.out | awk '$3 == "part" { print $1 }') *part" map
  grep -A1 '^part  *lib part.a(part.o)' map | grep ' main.o'
  is $'ld: main.o: reference to part\nld: lib part.a(part.o): definition of part' <traced
  grep -F 'lib\ part.a:' rule
}

@test "--version and --help say what build systems look for" {
  "$BIN/ld" --version | grep 'GNU ld 2.40'
  "$BIN/ld" -m elf_x86_64 -v | grep GNU
  "$BIN/ld" --help >help
  grep ': supported targets:.* elf' help
  grep -e --push-state help | grep -e --pop-state
  grep -e --no-whole-archive help
}

@test "a local symbol in an output section that is empty is left out" {
  assemble a <<<'.globl _start; _start: ret; kept:; .section .empty, "aw"; dropped:'
  same_layout a.o
  nm out | grep -w kept
}

@test "only the first .gnu.linkonce section of each name is kept" {
  local value
  for value in 1 2; do
    assemble "copy$value" <<EOF
.section .gnu.linkonce.t.answer, "ax"
.globl answer
answer: .cfi_startproc
  mov number(%rip), %eax
  add \$${value}0, %eax
  ret
.cfi_endproc
.section .gnu.linkonce.d.number, "aw"
.globl number
number: .long $value
.section .gnu.linkonce.d.only$value, "aw"
.long 0
EOF
  done
  assemble group <<<$'.section .text.answer, "axG", @progbits, answer, comdat\n.globl answer\nanswer: ud2'
  compile main <<<'int answer(void); int main(void) { return answer() != 11; }'
  checked gcc program main.o copy1.o copy2.o group.o
  ./program
  diff <(size -A program.gnu | awk '$1 == ".data" { print $2 }') <(size -A program | awk '$1 == ".data" { print $2 }')
  "$BIN/ld" -r copy1.o copy2.o -o both.o
  link main.o both.o
  ./a.out
}

@test "a large link gives GNU ld's debugging data, and the same file on any number of threads" {
  local part
  for part in 1 2 3 4 5 6 7 8 9; do
    assemble "part$part" <<EOF
.globl function$part
function$part: ret
.section .debug_str, "MS", @progbits, 1
name: .asciz "shared"
.asciz "part $part"
.section .debug_info
.rept 5000
.quad function$part
.long name + 7
.fill 400, 1, $part
.endr
.data
.rept 5000
.quad function$part
.endr
EOF
  done
  objcopy --compress-debug-sections=zlib part9.o
  compile main <<<'int main(void) {}'
  gcc main.o part?.o -o gnu -Wl,-Ttext=0x1000000
  BATON_THREADS=1 link main.o part?.o -o one -Wl,-Ttext=0x1000000
  BATON_THREADS=4 link main.o part?.o -o four -Wl,-Ttext=0x1000000
  cmp one four
  ./four
  objcopy --dump-section .debug_info=gnu.info gnu
  objcopy --dump-section .debug_info=ours.info four
  cmp gnu.info ours.info
}
