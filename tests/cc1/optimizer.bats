#!/usr/bin/env bats
# What -O2 makes of small functions, and the switches for looking into it.

load ../common

# Prints the mnemonics of the function `f` on one line.
mnemonics() {
  "$BIN/cc" -O2 -fverify-ir -S -xc -o - "$@" - |
    awk '/^f:/ { inside = 1 } /\.size/ { inside = 0 } inside && /^\t[a-z]/ { printf "%s ", $1 }'
}

@test "a small callee is inlined, folded and dropped" {
  "$BIN/cc" -O2 -S -xc -o out.s - <<<'static int twice(int x) { return 2 * x; } int f(void) { return twice(21); }'
  grep -q 'movl.*42' out.s
  [[ $(grep -c twice out.s) == 0 ]]
}

@test "a record that stays local never touches memory" {
  [[ $(mnemonics <<<'struct p { long x, y; }; long f(long a, long b) { struct p p = {a, b}, q = p; return q.x + q.y; }') == 'leaq ret ' ]]
}

@test "a store through another type does not force a reload, unless -fno-strict-aliasing" {
  local source='int f(int *a, float *b) { *a = 1; *b = 0; return *a == 1; }'
  [[ $(mnemonics <<<"$source") != *cmp* ]]
  [[ $(mnemonics -fno-strict-aliasing <<<"$source") == *cmp* ]]
}

@test "overflow is assumed away, unless -fwrapv" {
  local source='int f(int x) { return x + 1 > 5; }'
  [[ $(mnemonics <<<"$source") == 'cmpl setg movzbl ret ' ]]
  [[ $(mnemonics -fwrapv <<<"$source") == add* ]]
}

@test "an operation that only quiets a NaN stays under -fsignaling-nans" {
  local source='float f(float x) { return (float)(double)x * 1; }'
  [[ $(mnemonics <<<"$source") == 'ret ' ]]
  [[ $(mnemonics -fsignaling-nans <<<"$source") == *cvtsd2ss*mulss* ]]
}

@test "volatile accesses all happen" {
  [[ $(mnemonics <<<'void f(volatile int *p) { *p = 1; *p = 1; *p; }') == 'movl movl movl ret ' ]]
}

@test "idioms become single instructions" {
  [[ $(mnemonics <<<'unsigned f(unsigned x) { return x << 5 | x >> 27; }') == 'movl roll ret ' ]]
  [[ $(mnemonics <<<'unsigned f(unsigned char *p) { return (unsigned)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]; }') == 'movl bswap ret ' ]]
  [[ $(mnemonics <<<'void f(int *p, long i) { p[i + 1] += 3; }') == 'addl ret ' ]]
  [[ $(mnemonics <<<'int g(int); int f(int x) { return g(x); }') == 'jmp ' ]]
  [[ $(mnemonics <<<'int f(int x) { return x / 7; }') == *imul* ]]
}

@test "a path that makes no call sets up no frame" {
  [[ $(mnemonics <<<'int g(void); int f(int x) { return x ? g() + x : 0; }') == 'testl j'* ]]
}

@test "a loop that does nothing goes, unless it may never end" {
  [[ $(mnemonics <<<'void f(int n) { for (int i = 0; i < n; i++); }') == 'ret ' ]]
  [[ $(mnemonics <<<'void f(unsigned n) { for (unsigned i = 0; i <= n; i++); }') == *j* ]]
}

@test "a simple loop is vectorised" {
  [[ $(mnemonics <<<'void f(int *a, int *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }') == *paddd* ]]
}

@test "an interpreter keeps its state in registers across 200 cases" {
  {
    echo 'void rare(void); long f(unsigned char *pc, long a, long b, long c, long d) { for (;;) switch (*pc++) {'
    for ((i = 0; i < 200; i++)); do
      echo "case $i: a += b ^ $i; b -= c; c ^= d + a; if (__builtin_expect(a == $i, 0)) rare(); d += *pc++; break;"
    done
    echo 'default: return a + b + c + d; } }'
  } | "$BIN/cc" -O2 -S -xc -o out.s -
  [[ $(grep -c '(%rsp)' out.s) == 0 ]]
}

@test "each handler of a computed goto gets its own jump" {
  "$BIN/cc" -O2 -S -xc -o out.s - <<'EOF'
int f(unsigned char *pc) {
  static void *to[] = {&&up, &&down, &&stop};
  int x = 0;
  goto *to[*pc++];
up: x += 3; goto *to[*pc++];
down: x *= 7; goto *to[*pc++];
stop: return x;
}
EOF
  [[ $(grep -c 'jmp.*\*' out.s) == 3 ]]
}

@test "the output does not depend on the number of threads" {
  "$BIN/cpp" /usr/share/duktape/duktape.c -o duktape.i
  for level in -O0 -O2; do
    BATON_THREADS=1 "$BIN/cc1" $level duktape.i -o one.s
    BATON_THREADS=5 "$BIN/cc1" $level duktape.i -o five.s
    cmp one.s five.s
  done
}

@test "passes can be dumped, timed, switched off and counted" {
  echo 'int f(int x) { return x / 7; }' >f.c
  "$BIN/cc" -O2 -S f.c -fdump-ir=promote 2>&1 | grep -q 'sdiv %1, 7'
  "$BIN/cc" -O2 -S f.c -ftime-report 2>&1 | grep -q allocation
  "$BIN/cc" -O2 -S f.c -fpass-limit=1 2>&1 | grep -q "pass 1 is 'promote' on 'f'"
  [[ $(mnemonics -fdisable-pass=division <f.c) == *idivl* ]]
  run "$BIN/cc" -O2 -S f.c -fdisable-pass=nonsense
  [[ $status == 1 && $output == *"no pass is named 'nonsense'"* ]]
}

@test "memory operands of asm that are members of one record share a register" {
  local operands
  operands=$(seq -s, -f '"m"(p->words[%g])' 20)
  "$BIN/cc1" -O2 -o out.s <<<"struct s { int words[21]; }; void f(struct s *p) { asm(\"incl %19\" : : $operands); }"
  grep -E 'incl 80\(%r..\)' out.s
}

@test "asm's operand modifiers print what they do under gcc" {
  local syntax
  cat >a.c <<'EOF'
int object;
double real;
void f(void) {
  register float lane asm("xmm3") = 1;
  asm("# shown: %a0 %d1 fld%z2 fild%Z3" : : "i"(&object), "x"(lane), "m"(real), "m"(object));
}
EOF
  for syntax in att intel; do
    gcc -O2 -mavx -masm=$syntax -S a.c -o gnu.s
    "$BIN/cc" -O2 -mavx -masm=$syntax -S a.c -o ours.s
    grep -o 'shown.*' ours.s | is "$(grep -o 'shown.*' gnu.s)"
  done
}

# A return's first operand is a place in the function's list of operands, and names no instruction.
# ASan shows a read past the instructions only at some distances, so the functions differ in size.
@test "a function with far more operands than instructions returns its result" {
  local calls
  for calls in {1..8}; do
    echo "int sum(int, ...); int f$calls(void) {"
    repeat "sum(1$(repeat ', 1' 100));" "$calls"
    echo 'return 42; }'
  done >a.c
  "$BIN/cc" -O2 -fverify-ir -S a.c
  grep -c 'call.*sum' a.s | is 36
  grep -c '[$]42, %eax' a.s | is 8
}
