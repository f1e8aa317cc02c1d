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
