#!/usr/bin/env bats
# Very long, very deep and broken input.

load helpers

@test "nesting of 10,000 levels compiles" {
  compile -O2 <<<"void f(int a) { $(repeat 'for (;; a++) { switch (a) { case 1: ' 5000) $(repeat '}}' 5000) }"
  compile <<<"int f(int a) { return $(repeat '(' 10000)a$(repeat ')' 10000); }"
  compile <<<"void f(void) $(repeat '{' 10000)$(repeat '}' 10000)"
  compile <<<"int $(repeat '(' 10000)p$(repeat ')' 10000);"
}

@test "deeper nesting is refused with a message" {
  refuses "nesting is deeper" <<<"int a = $(repeat '(' 100000)"
  refuses "nesting is deeper" <<<"int a = $(repeat '1 ? ' 100000)"
  refuses "nesting is deeper" <<<"void f(void) $(repeat '{' 100000)"
  refuses "nesting is deeper" <<<"int $(repeat '*' 100000)"
  refuses "nesting is deeper" <<<"int a = $(repeat '{' 100000)"
  refuses "nesting is deeper" <<<"$(repeat 'struct {' 100000)"
}

@test "chains of operators, else-ifs and labels do not count as nesting" {
  compile <<<"int f(int a) { return a$(repeat ' + a' 50000); }"
  compile <<<"int f(int a) { return a$(repeat ' && a' 20000); }"
  compile <<<"void f(int a) { a++$(repeat ', a++' 20000); }"
  compile <<<"void f(int a) { $(repeat 'if (a) a++; else ' 20000); }"
  compile <<<"void f(int a) { switch (a) $(seq -f 'case %g:' 20000); }"
  compile -Wall <<<"int f(int a) { return $(repeat 'a ? 1 : ' 20000)0; }"
  compile -Wall <<<"void f(int *a) { $(repeat '*a = ' 20000)0; }"
  compile -Wall <<<"int f(int a) { return $(repeat '~(int)' 10000)a; }"
  compile -Wall <<<"struct s { struct s *next; } *f(struct s *p) { return p$(repeat '->next' 20000); }"
}

@test "long chains cost little to optimise" {
  ulimit -t 20
  compile -O2 <<<"int g(void); int f(void) { return $(repeat 'g() ?: ' 10000)0; }"
  compile -O2 <<<"int v[70001]; void f(int a) { $(seq -f 'v[%g] +=' 70000) a; }"
}

@test "a chain of operators may need more stack than any nesting" {
  [ -z "${ASAN_OPTIONS-}" ] || skip "ASan fixes the stack's size at the start"
  compile -fsyntax-only <<<"int a = $(repeat '0?1:' 1500000)0;"
}

# Writes a line for each of 1 to 60, with that number for @ and the one before it for ^.
doubling() {
  for i in {1..60}; do
    line=${1//@/$i}
    echo "${line//^/$((i - 1))}"
  done
}

@test "what doubles with each line is refused, or costs nothing" {
  ulimit -t 30
  refuses "100000 function types" <<<"typedef int t0; $(doubling 'typedef void (*t@)(t^, t^);')"
  compile <<<"union u0 { int a; }; $(doubling 'union u@ { union u^ a, b; };') void f(union u60 a) {}"
}

@test "absurd ranges and vectors are refused at once, or cost nothing" {
  ulimit -t 30
  refuses "limit of 2 GiB" <<<'struct { int x; } a[1L << 40] = {[0 ... (1L << 40) - 1] = {}};'
  refuses "limit of 1 MiB" <<<'char v __attribute__((vector_size(1 << 28)));'
  compile <<<'struct {} a[1L << 40] = {[0 ... (1L << 40) - 1] = {}};'
}

@test "a program cut off at any point gets a message, never a crash" {
  "$BIN/cpp" -P "$BATS_TEST_DIRNAME/../programs/inline_asm.c" >whole.i
  for length in $(seq 7 53 "$(wc -c <whole.i)"); do
    head -c "$length" whole.i >a.i
    status=0
    "$BIN/cc1" -fsyntax-only a.i 2>err || status=$?
    [ "$status" = 0 ] || { [ "$status" = 1 ] && grep -q 'a.i:[0-9]*:[0-9]*: .*error: ' err; }
  done
}

@test "mistakes that leave a type missing or unfit get their messages" {
  refuses "undeclared" <<<'int f(a) int a[unknown]; {}'
  refuses "undeclared" <<<'int a = __builtin_offsetof(typeof(unknown), b);'
  refuses "undefined type" <<<'extern enum e x; double f(void) { return x; }'
  refuses "undefined type" <<<'extern enum e x; void f(void) { asm("" : "=g"(x)); }'
  refuses "impossible constraint" -O2 <<<'void *p; void f(void) { asm("" : "=t"(p)); }'
  refuses "frame needs" <<<'void f(void) { asm("" : : : "rbp"); }'
  refuses "impossible constraint" -O2 <<<'long double x; void f(void) { asm("" : "+x"(x)); }'
}

@test "typographic quotes are named as the cause" {
  refuses "typographic quotation mark" <<<$'char *s = \xe2\x80\x9chi\xe2\x80\x9d;'
}

@test "long chains of inlined calls cost little, and those that must be inlined have a limit" {
  ulimit -t 30
  chain() {
    awk -v kind="$1" -v call="$2" -v count="$3" 'BEGIN {
      print "static int f0(int x) { return x; }"
      for (i = 1; i <= count; i++) {
        body = call
        gsub("@", "f" i - 1, body)
        printf "static inline %s int f%d(int x) { return %s; }\n", kind, i, body
      }
      printf "int g(int x) { return f%d(x); }\n", count
    }'
  }
  local always='__attribute__((always_inline))'
  chain '' '@(x)' 20000 | compile -O2 -g
  chain '' '@(@(x))' 60 | compile -O2
  rm a.s
  chain "$always" '@(x)' 1100 | refuses 'limit of 1000' -O2
  chain "$always" '@(@(x))' 60 | refuses 'limit of 1000000' -O2
}

@test "cleanups that many returns would each repeat have a limit" {
  refuses 'limit of 500000 cleanups' <<<"void end(int *); void f(int x) {
    $(repeat '{ __attribute__((cleanup(end))) int a; if (x) return; ' 1100) $(repeat '}' 1100) }"
}

@test "an asm statement cannot have more than 30 operands" {
  refuses "more than 30 operands" <<<"void f(int a) { asm(\"\" : $(repeat '"+m"(a), ' 15) \"+m\"(a)); }"
}
