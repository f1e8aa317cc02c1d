#!/usr/bin/env bats
# nm and c++filt beside GNU's, and nm's --json.

load ../binutils

@test "every format, order and filter matches GNU nm" {
  make_sample
  ar rcs sample.a sample.o
  each_same nm 'sample.o sample sample.a' '' -aS -nr -pA '-P -t d' '-f sysv -a' -jg -u -W -s \
    --defined-only --size-sort '--size-sort -arS' '--synthetic -n' -D '-D --without-symbol-versions' \
    --ifunc-chars=Ii --extern --print-si
}

@test "-l finds definitions and uses, in DWARF 4 and 5, compressed or not" {
  for flags in -gdwarf-4 -gdwarf-5 -gz; do
    make_sample "$flags"
    same nm -l sample.o sample
  done
}

@test "-l names the file that GNU nm does when a header's code comes first" {
  echo 'int used(void); static inline int first(void) { return used(); }' >a.h
  printf '#include "a.h"\nint f(void) { return first(); }\n' | tee a.c >b.c
  gcc -gdwarf-5 -c a.c
  gcc -gdwarf-4 -c b.c
  same nm -l a.o b.o
}

@test "-l, like GNU's, has no line for functions in assembly after its hundredth search" {
  seq 120 | sed 's/.*/.globl f&; .type f&, @function; f&: ret; .size f&, 1/' >many.s
  as --gdwarf-5 many.s -o many.o
  same nm -l many.o
}

@test "-l, like GNU's, takes a thread-local symbol or a group at 0 for a variable that is only declared" {
  echo 'extern int count; static __thread int thread_count; int f(void) { return count + thread_count++; }' >a.c
  gcc -g -fPIC -shared a.c -o a.so
  same nm -l a.so
  echo 'extern int all; struct Small { Small() { all++; } } small;' >b.cc
  g++ -g -c b.cc
  same nm -l b.o
}

@test "-l on a program from gcc -flto" {
  echo 'static volatile int calls; int main(void) { return calls++; }' >a.c
  gcc -g -O2 -flto a.c
  same nm -l a.out
}

@test "-l follows a link to a separate debugging file" {
  make_sample
  objcopy --only-keep-debug sample sample.debug
  objcopy --strip-debug --add-gnu-debuglink=sample.debug sample
  "$BIN/nm" -l sample | grep 'T main.*sample.c:13$'
}

@test "C++ and Rust names are demangled, on any number of threads" {
  for i in $(seq 1500); do echo "_ZN5space4item${#i}${i//?/x}E_$i: _Z1fILi${i}EEvv:"; done >names.s
  echo '_ZN4core3fmt5write17h0123456789abcdefE: "_Z1gv@V1": "._Z1hi":' >>names.s
  as names.s -o names.o
  BATON_THREADS=1 same nm -C names.o
  BATON_THREADS=5 same nm -C names.o
  as -o empty.o </dev/null
  ar qcS names.a names.o names.o empty.o names.o names.o names.o names.o
  BATON_THREADS=5 each_same nm 'names.a names.o' -C '-C -P -A' '-C -f sysv'
}

@test "c++filt demangles arguments and text" {
  each_same c++filt '_ZNSs4sizeEv i plain ._Z1fv __Z1fv' '' -p -t -i -_
  printf 'call _Z1fi@plt, (_ZN1a1bE)' | "$BIN/c++filt" | cmp - <(printf 'call f(int)@plt, (a::b)')
}

@test "names collate by the locale" {
  localedef -i en_US -f UTF-8 "$PWD/en_US.UTF-8"
  printf '%s:\n' b A _a a B __b a_b ab Ab é z a1 a10 a2 | as -o names.o
  export LOCPATH=$PWD LC_ALL=en_US.UTF-8
  [[ $("$BIN/nm" -j names.o | xargs) != $(LC_ALL=C "$BIN/nm" -j names.o | xargs) ]]
  each_same nm names.o '' -r -n
  ONLY='^nm' LARGEST=100 "$BATS_TEST_DIRNAME/../parity.sh" 40 2
}

@test "a seeded sample of the system's files shows no difference in any tool" {
  needs_binutils
  LARGEST=200 "$BATS_TEST_DIRNAME/../parity.sh" 150 1
}

@test "objects from gcc -flto show their own symbols" {
  echo 'int data = 1, zeros; int other(void); int f(void) { return other(); }' >a.c
  gcc -flto -c a.c
  "$BIN/nm" -P a.o | cut -d' ' -f1,2 | xargs | is 'data D f T other U zeros B'
  gcc -g -flto -ffat-lto-objects -c a.c
  "$BIN/nm" -l -f sysv a.o >listed
  grep -x 'Name  *Value   Class .*' listed
  (($(grep -c a.c: listed) == 0))
}

@test "more than 65,279 sections" {
  seq 66000 | sed 's/.*/.section .t&,"ax"; f&: ret/' | as -o many.o
  "$BIN/nm" -f sysv many.o | grep '^f66000 .* t .*|\.t66000$'
}

@test "a bad file gets one line, and the others are still listed" {
  make_sample
  echo text >text
  mkdir folder
  same nm missing text sample.o folder
  head -c 900 sample.o >short.o
  refused 'short.o: file truncated' nm short.o
  as --32 -o narrow.o </dev/null
  refused 'narrow.o: not a 64-bit' nm narrow.o
}

@test "it reads a.out, standard input, pipes and @FILE" {
  make_sample
  cp sample.o a.out
  echo '-n a.out' >words
  same nm
  same nm @words
  "$BIN/nm" - <a.out | diff - <(nm)
  "$BIN/nm" <(cat a.out) | diff - <(nm)
}

@test "--json keeps any name whole" {
  printf '.globl "a\\"b"; "a\\"b": nop; .size "a\\"b", 1; caf\xe9: "é":\n' | as -o names.o
  "$BIN/nm" --json -p names.o | jq -r '[.name, .letter, .size, .address] | join(" ")' |
    is $'café t 0 0x1\né t 0 0x1\na"b T 1 0x0'
  each_same nm names.o --unicode=hex --unicode=escape --unicode=invalid
}
