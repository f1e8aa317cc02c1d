#!/usr/bin/env bats
# The standard's constraints, reported in gcc's words and with no cascade.

load helpers

@test "mistakes in declarations" {
  same_messages_as_gcc <<'EOF'
int a; long a;
int a = 1; int a = 2;
int a; const int a;
int f(void); static int f(void);
static int a; int a;
int a; typedef int a;
enum { A, A };
void f(int a, int a);
void f(void) { int a; int a; }
int f(int); int f(long);
int f(char); int f();
int char a;
long short a;
unsigned double a;
static extern int a;
void f(void) { void a; }
struct s a;
void f(void) { struct s a; }
void f(void) { int a[]; }
int a[-1];
int a[1.5];
int n; int a[n];
void f(int n) { static int a[n]; }
void f(int n) { int a[n] = {1}; }
int f(void)[2];
int a[2](void);
struct s; struct s a[2];
void f(int, void);
size_t a;
struct point { int x; }; point p;
_Static_assert(1 == 2, "no");
_Alignas(3) int a;
void f(void) { _Thread_local int a; }
f(void) { return 0; }
int;
EOF
}

@test "mistakes in structs, unions and enums" {
  same_messages_as_gcc <<'EOF'
struct s { int a; int a; };
struct s { int a; struct { int a; }; };
struct s { int a; }; struct s { int a; };
struct s; union s u;
struct s { struct s inner; };
struct s { int a[]; int b; };
struct s { int a : 33; };
struct s { int a : 0; };
struct s { float a : 1; };
struct s { int f(void); };
int n; enum { A = n };
enum { A = 2147483647, B };
enum e {};
void f(struct s *p);
EOF
}

@test "mistakes in initialisers" {
  same_messages_as_gcc <<'EOF'
int n; int a = n;
void f(void) { int n; static int *p = &n; }
int a[1] = {1, 2};
struct { int x; } s = {1, 2};
int a = {1, 2};
char a[2] = "abc";
int a[] = "abc";
int a[2] = 1;
int a[2] = {[2] = 1};
struct s { int count; } a = {.coutn = 1};
void f(void) { struct { int n, a[]; } s = {1, {2}}; }
int *p = 1;
char c; int *p = &c;
EOF
}

@test "mistakes in expressions" {
  same_messages_as_gcc <<'EOF'
int f(int length) { return lenght + lenght; }
void f(void) { 1 = 2; }
void f(const int a) { a = 1; }
void f(void) { int a[2], b[2]; a = b; }
struct s { const int x; }; void f(struct s *p) { p->x++; }
void f(int a) { *a; }
void f(int a) { a[0]; }
void f(int *p) { p[1.0]; }
void f(int a) { a(); }
void f(int a) { &(a + 1); }
void f(register int a) { &a; }
struct s { int x : 1; }; void f(struct s a) { &a.x; sizeof a.x; }
struct s { int x; }; void f(struct s *p) { p.x; }
struct s { int x; }; void f(struct s a) { a->x; }
struct s { int x; }; void f(struct s a) { if (a) {} }
struct s { int x; }; void f(struct s a) { int b; b = a; (int)a; }
struct s; void f(struct s *p) { p->x; sizeof *p; p + 1; }
void f(double a) { a % 2; ~a; (int *)a; }
void f(int *p, long *q) { p + q; p == q; p < 1; 1 ? p : q; }
void g(int); void f(void) { g(); g(1, 2); }
void g(char *); void f(const char *p, int *q) { g(p); g(q); g(1); g(1.0); }
void g(void); int f(void) { int a = g(); return a; }
int f(int a) { return a / 0 + (a << 32) + (a >> -1); }
int f(char *p) { return (int)p; }
int f(void) { return _Generic(1, long: 0); }
int f(void) { return g(); }
__attribute__((deprecated("old"))) int a; int f(void) { return a; }
int a __attribute__((nonsense));
EOF
}

@test "mistakes in statements" {
  same_messages_as_gcc <<'EOF'
void f(void) { break; continue; }
void f(void) { case 1:; default:; }
void f(int a) { switch (a) { case 1: case 1:; } }
void f(int a) { switch (a) { case 1 ... 5: case 3:; } }
void f(int a) { switch (a) { default: default:; } }
void f(int a) { switch (a) { case a:; } }
void f(double a) { switch (a) {} }
void f(void) { goto out; }
void f(void) { out: out:; }
void f(int n) { goto in; int a[n]; in:; }
void f(void) { goto in; ({ in:; }); }
void f(void) { return 1; }
int f(void) { return; }
int *f(long a) { return a; }
void f(void) { else; }
EOF
}

@test "syntax errors" {
  same_messages_as_gcc <<'EOF'
int f(void) { return 1 }
int f(int a) { return a + ; }
int f(void) { int a = 1 int b; return 0; }
int 3;
int a b;
struct s { int a; } int b;
int f(int a { return a; }
int f(void) { return 0;
int a = 08;
int a = 1 @ ;
EOF
}

@test "parsing goes on after a syntax error, and finds the next mistake" {
  run -1 compile <<'EOF'
int f(int a) {
  if (a > ) { a = 1; } else { a = 2; }
  for (a = 0; a < ; a++) a--;
  a++
  return missing;
}
struct s { int x y; int z; };
int g(struct s *p) { return p->z + also_missing; }
EOF
  [ "$(summarize <<<"$output" | cut -d' ' -f1 | xargs)" = "2 3 4 5 7 8" ]
}

@test "an undeclared function is an error where its result would be cut in half" {
  refuses "would cut the address in half" <<<'char *f(void) { return lookup(); }'
  compile -fpermissive -w <<<'char *f(void) { return lookup(); }'
  compile -w <<<'char *f(void) { return malloc(1); }'
  rm a.s
  refuses "implicit declaration of function 'g'" -std=c17 <<<'int f(void) { return g(); }'
}

@test "what is left out is refused by name" {
  refuses "nested functions" <<<'void f(void) { void g(void) {} }'
  refuses "'_Decimal32'" <<<'_Decimal32 a;'
  refuses "'ms_abi' attribute" <<<'__attribute__((ms_abi)) void f(void);'
  refuses "'noinit' attribute" <<<'__attribute__((noinit)) int a;'
  refuses "of 'leaf'" <<<'void f(void); int a = __builtin_has_attribute(f, leaf);'
  refuses "global register variables" <<<'register long a asm("r12");'
  refuses "'_BitInt' wider than 128 bits" <<<'_BitInt(129) a;'
  refuses "array in a struct" <<<'void f(int n) { struct { int a[n]; } s; }'
  refuses "constraint 'y'" <<<'void f(long a) { asm("" : : "y"(a)); }'
}

@test "messages follow line markers, and system headers stay quiet" {
  run -0 compile <<'EOF'
# 1 "main.c"
# 1 "/usr/include/old.h" 1 3
int *quiet = 1;
# 2 "main.c" 2

# 1 "own.h" 1
int *loud = 1;
# 4 "main.c" 2
#pragma GCC diagnostic ignored "-Wint-conversion"
int *excused = 1;
EOF
  [[ ${lines[0]} == "In file included from main.c:3:" && ${lines[1]} == own.h:1:13:\ warning:* ]]
  [ "$(grep -c warning: <<<"$output")" = 1 ]
}

# constraints.txt follows the Constraints paragraphs of C17 clause 6, a program to a line. A few of
# them are correct.
@test "-pedantic-errors refuses the programs that gcc refuses" {
  local compiler file
  split --lines=1 --suffix-length=3 --additional-suffix=.i "$BATS_TEST_DIRNAME/constraints.txt"
  gcc -std=c17 -pedantic-errors -fsyntax-only x*.i 2>gnu.log || true
  for file in x*.i; do
    "$BIN/cc1" -std=c17 -pedantic-errors -fsyntax-only "$file" || true
  done 2>ours.log
  for compiler in gnu ours; do
    sed -nE 's/^(x...\.i):[0-9:]* (error|sorry).*/\1/p' $compiler.log | sort -u | xargs cat >$compiler.txt
  done
  diff gnu.txt ours.txt
  [ "$(wc -l <ours.txt)" -gt 350 ]
}
