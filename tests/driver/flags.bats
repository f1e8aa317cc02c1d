#!/usr/bin/env bats
# No -f or -m option that changes what a program means is accepted and then ignored.

load helpers

write_probe() {
  cat >probe.c <<'END'
extern int outside, call(void *), puts(const char *);
extern __thread int per_thread;
double sqrt(double);
int tentative, zero = 0;
enum small { ONLY };
struct padded { char first; long second; int bits : 3; } padded;
int sizes[] = {sizeof(enum small), sizeof padded, sizeof 1.0, (char)-1};
inline int in_line(void) { return 1; }
int replaceable(int x) { return x; }
long sum(long *a, int n, int k) { long s = 0; for (int i = 0; i <= n; i++) s += a[i * k + 1]; return s; }
int uses(void) { return outside + per_thread + padded.bits + replaceable(2) + __builtin_abs(-1); }
int buffer(void) { char text[9000]; return call(text) + 1; }
int tail(void) { return call(0); }
int punned(int *a, float *b) { *a = 1; *b = 0; return *a; }
int leaf(int i) { volatile int array[4]; return array[i]; }
unsigned long strlen(const char *);
double library(double x) { return sqrt(x) + 1.0 / 3.0 + strlen("abc"); }
_Complex double product(_Complex double a, _Complex double b) { return a * b; }
static void clean(int *p) { call(p); }
void cleaned(void) { int x __attribute__((cleanup(clean))) = 0; puts(""); }
END
}

@test "each one that is accepted changes the code" {
  write_probe
  cc -O2 -S probe.c -o usual.s
  for flag in -fPIC -fno-pie -fcommon -ffunction-sections -fdata-sections -fno-plt \
    -fno-omit-frame-pointer -fno-asynchronous-unwind-tables -fno-zero-initialized-in-bss \
    -fno-optimize-sibling-calls -fstack-protector -fstack-protector-strong -fstack-protector-all \
    -fstack-clash-protection -fcf-protection -fexceptions -fvisibility=hidden \
    -ftls-model=local-exec -ftrivial-auto-var-init=zero -mno-red-zone -mno-direct-extern-access \
    -masm=intel -fwrapv -fno-strict-overflow -fno-strict-aliasing -fno-builtin \
    -fno-builtin-strlen -ffreestanding -funsigned-char -funsigned-bitfields -fgnu89-inline \
    -fshort-enums -fpack-struct -fpack-struct=2 -fsingle-precision-constant -frounding-math \
    -fno-math-errno -fcx-limited-range; do
    echo "$flag"
    cc -O2 -S "$flag" probe.c -o changed.s
    run -1 cmp -s usual.s changed.s
  done
}

@test "what needs registers that are switched off is refused" {
  echo 'long double twice(long double x) { return x + x; }' >wide.c
  for flag in -mno-80387 -mgeneral-regs-only; do
    run -1 cc -S "$flag" wide.c
    [[ $output = *'long double with the x87 disabled'* ]]
    cc -O2 -S "$flag" hello.c
  done
}

@test "those that Baton lacks are refused by name" {
  for flag in -fno-toplevel-reorder -fstrict-volatile-bitfields -mno-tls-direct-seg-refs -ftrapv; do
    run -1 cc -S "$flag" hello.c
    [[ $output = *"'$flag' is not supported"* ]]
  done
}

@test "the medium and large models hold more than 2 GiB of data, with either linker" {
  cat >big.c <<'END'
static char first[5ul << 28];
char second[5ul << 28], third[5ul << 28];
const int table[20000] = {[19999] = 3};
extern char last[];
int small = 4;
int main(int count, char **words) {
  first[count] = 1, second[sizeof second - 1] = 2, third[count] = 3, last[count] = 4;
  return first[1] + second[sizeof second - count] + third[1] + last[1] + table[20000 - count] + small;
}
END
  echo 'char last[100000];' >last.c
  for options in -mcmodel=medium '-mcmodel=large -O2 -fcommon' '-mcmodel=medium -O2 -fPIC' \
    '-mcmodel=medium -fno-pie -no-pie' '-mcmodel=medium -O2 --use ld=gnu'; do
    read -ra words <<<"$options"
    cc "${words[@]}" big.c last.c
    run -17 ./a.out
  done
}
