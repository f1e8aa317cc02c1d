#!/usr/bin/env bats
# The options for debugging information, and the tools other than gdb that read it.

load helpers

write_overrun() {
  cat >a.c <<'END'
#include <stdlib.h>
int total;
static inline __attribute__((always_inline)) void fill(volatile int *cells, int count) {
  for (int i = 0; i <= count; i++)
    cells[i] = i;
}
int main(int argc, char **argv) {
  int *cells = malloc(argc * sizeof *cells);
  fill(cells, argc);
  free(cells);
}
END
}

@test "valgrind names the line of an overrun, and the inlined call" {
  write_overrun
  for level in -O0 -O2; do
    "$BIN/cc" $level -g a.c -o program
    run -9 valgrind -q --error-exitcode=9 ./program
    [[ $output == *"Invalid write of size 4"*"fill (a.c:5)"*"main (a.c:9)"*"main (a.c:8)"* ]]
  done
}

@test "addr2line gives lines and inlined frames, under each of the options" {
  write_overrun
  local options address
  for options in -g -g1 -g3 -gdwarf-4 '-g -gz' '-g -ffunction-sections' '-g -masm=intel' \
    '-gdwarf-4 -ffunction-sections -Wl,--gc-sections' '-g --use as=gnu'; do
    # shellcheck disable=SC2086 # Several options in one word.
    "$BIN/cc" -O2 $options a.c -o program
    verify program
    address=$(objdump -d --disassemble=main program | awk -F: '/mov +%e..,.*\(%r/ { print $1; exit }')
    [ "$(addr2line -fis -e program "${address// /}" | xargs)" = "fill a.c:5 main a.c:9" ]
  done
}

@test "-g1 leaves out types and local variables, and -g0 everything" {
  write_overrun
  "$BIN/cc" -g1 -c a.c
  readelf --debug-dump=info a.o >info.txt
  grep -q ': total$' info.txt
  lacks -E 'cells|DW_TAG_base_type' info.txt
  "$BIN/cc" -g -g0 -c a.c
  lacks -F .debug_ a.o
}

@test "only the types that are used are written" {
  "$BIN/cc" -g -w -c "$BATS_TEST_DIRNAME/types.c"
  grep -q OnlyInACast types.o
  lacks -E 'NeverUsed|uint_fast16_t' types.o
}

@test "prefix maps leave no trace of where the build ran" {
  local folder
  for folder in one 'two "and" é'; do
    mkdir -p "$folder/include"
    echo 'static int helper(void) { return 1; }' >"$folder/include/a.h"
    printf '#include <a.h>\nint main(void) { return helper(); }\n' >"$folder/a.c"
    (cd "$folder" && "$BIN/cc" -g "-ffile-prefix-map=$PWD=/source" "-I$PWD/include" -c "$PWD/a.c")
  done
  cmp one/a.o "$folder/a.o"
  [ "$(addr2line -e one/a.o 0)" = /source/include/a.h:1 ]
}

@test "files with no code, or with lines from several files, are described" {
  : >empty.c
  echo 'int only_data = 1;' >data.c
  printf 'int f(int n) {\n#line 70 "other é.y"\n  return n;\n}\n' >lines.c
  for version in 4 5; do
    "$BIN/cc" -gdwarf-$version -c empty.c data.c lines.c
    verify empty.o data.o lines.o
    objdump -dl lines.o | grep -q 'other é.y:70'
  done
}

@test "-fverbose-asm shows each line and names the variables, and changes nothing" {
  write_overrun
  "$BIN/cc" -S -fverbose-asm a.c
  grep -A1 -Fx '# a.c:10:   free(cells);' a.s | grep -qE 'movq.*\(%rbp\), %rdi.# cells$'
  for level in -O0 -O2; do
    "$BIN/cc" $level -c -fverbose-asm a.c -o verbose.o
    "$BIN/cc" $level -c a.c -o plain.o
    cmp plain.o verbose.o
  done
}
