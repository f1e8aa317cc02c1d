#!/usr/bin/env bats
# Where the code model, the assembly's syntax or the frame limits what the back end may write.

load helpers

@test "the kernel model finds the stack protector's secret in %gs, as gcc does" {
  compile -mcmodel=kernel -fno-pie -fstack-protector-all <<<'void f(void) {}'
  [[ $(grep -o '%.s:40' a.s | sort -u) == %gs:40 ]]
}

@test "the kernel model links at the bottom of the last 2 GiB" {
  compile -O2 -mcmodel=kernel -fno-pie <<<'int a[9] = {1}; int _start(long i) { return a[i - 50]; }'
  "$BIN/as" a.s -o a.o
  "$BIN/ld" -Tdata=0xffffffff80000000 -Ttext=0xffffffff80100000 a.o
}

@test "a symbol that Intel syntax would misread is refused by name" {
  refuses "named 'rax'" -masm=intel <<<'int rax(void); int f(void) { return rax(); }'
  refuses "named 'offset'" -masm=intel -O2 <<<'int offset = 7;'
  refuses "named 'Byte'" -masm=intel <<<'extern char Byte; char *p = &Byte;'
  refuses "named 'and'" -masm=intel <<<'void and(void) {}'
  compile -masm=intel <<<'int mod(int), flags, r7; int f(int si) { static int word; return word + si; }'
}

@test "an asm input in %rbp is an error only where that is the frame pointer" {
  local program='void f(long a) { register long b asm("rbp") = a; asm volatile("" : : "r"(b)); }'
  refuses "frame needs" <<<"$program"
  refuses "frame needs" -O2 -fno-omit-frame-pointer <<<"$program"
  compile -O2 <<<"$program"
}
