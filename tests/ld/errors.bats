#!/usr/bin/env bats
# Failed links: what they say, and what they leave behind.

load helpers

# GNU's lines, without the program's name and our notes.
plain_errors() { sed -E 's,^[a-z/]*ld: ,,; /^note:/d' errors; }

@test "undefined and duplicate symbols are reported in GNU ld's words" {
  for flags in -g0 -gdwarf-4 -gdwarf-5 '-g -gz -ffunction-sections'; do
    # shellcheck disable=SC2086 # One is three words.
    compile main $flags <<'EOF'
int gone_xyzzy(void), lost_xyzzy(void);
int twice(void) { return gone_xyzzy(); }
int main(void) {
  gone_xyzzy();
  return lost_xyzzy();
}
EOF
    # shellcheck disable=SC2086
    compile other $flags <<<$'\nint twice(void) { return 0; }'
    refused gcc main.o other.o
    plain_errors >gnu
    refused link main.o other.o
    plain_errors | diff -u gnu -
  done
}

@test "an undefined symbol comes with its fix" {
  compile main <<'EOF'
double cbrt(double);
int tally(void), recieve(void), from_cxx(void), zlibVersion(void);
int main(int n) { return cbrt(n) + tally() + recieve() + from_cxx() + zlibVersion(); }
EOF
  compile util <<<'static int tally(void) { return 0; } int receive(void) { return tally(); }'
  compile++ plus <<<'int receive(); int from_cxx() { return receive(); }'
  refused link main.o util.o plus.o
  grep "cbrt' is in libm: add -lm" errors
  grep "zlibVersion' is in libz: add -lz" errors
  grep "tally' is defined static in util.o" errors
  grep "did you mean .receive'" errors
  grep "from_cxx' was compiled as C++ in plus.o.*declare it extern \"C\"" errors
  grep "receive()' is a C function in util.o.*declare it extern \"C\"" errors
  refused link util.o
  grep 'there is no main' errors
}

@test "a library's undefined symbols count where they would stop the program" {
  compile library -fPIC <<<'int absent_xyzzy(void); int used(void) { return absent_xyzzy(); }'
  compile main <<<'int used(void); int main(void) { return used(); }'
  refused link -shared library.o -Wl,-z,defs
  link -shared library.o -o libx.so
  refused link main.o ./libx.so
  grep "libx.so: undefined reference to .absent_xyzzy'" errors
  link main.o ./libx.so -Wl,--allow-shlib-undefined
}

@test "a relocation that cannot work names its symbol and object" {
  compile fixed -fno-pie <<<'int variable; int *address(void) { return &variable; } int main(void) {}'
  refused link -shared fixed.o
  grep "fixed.o: relocation R_X86_64_32 against symbol .variable'.* recompile with -fPIC" errors
  refused link fixed.o
  grep 'making a PIE object; recompile with -fPIE' errors
  refused link -no-pie fixed.o -Wl,-Tbss=0x200000000
  grep "relocation truncated to fit: R_X86_64_32 against symbol .variable' defined in .bss section in fixed.o" errors
  compile local <<<'extern __thread int variable; int get(void) { return variable; }'
  refused link -no-pie fixed.o local.o
  grep "variable' is declared thread-local in only one" errors
  assemble constant <<<$'.globl limit\nlimit = 5'
  assemble near <<<$'.globl main\nmain: lea limit(%rip), %rax'
  refused link near.o constant.o
  assemble text <<<'here: .quad here'
  refused link -shared text.o -Wl,-z,text
  grep "text.o: relocation against .* in read-only section" errors
  refused link -shared text.o -Wl,-z,notext,-z,text
  link -shared text.o -Wl,-z,text,-z,notext,--fatal-warnings
}

@test "a library's warnings are passed on" {
  compile main -w <<<'char *tmpnam(char *); int main(void) { return !tmpnam(0); }'
  for mode in -pie -static; do
    link "$mode" main.o 2>&1 | grep "main.c:(.text+0x.*): warning: the use of .tmpnam' is dangerous"
  done
  refused link main.o -Wl,--fatal-warnings
}

@test "files that cannot be linked are refused by name" {
  compile main <<<'int main(void) {}'
  gcc -flto -c main.c -o bytecode.o
  gcc -flto -ffat-lto-objects -c main.c -o fat.o
  link -flto fat.o -o program
  echo nop | as --32 -o narrow.o
  head -c 300 main.o >short.o
  ar rcS bare.a main.o
  while IFS='|' read -r words message; do
    # shellcheck disable=SC2086 # Some are several words.
    refused "$BIN/ld" $words
    grep -F -e "$message" errors
  done <<'EOF'
bytecode.o|-ffat-lto-objects
narrow.o|narrow.o: not a 64-bit
short.o|short.o: file truncated
main.c|main.c: file not recognized
program|cannot use executable file
bare.a|run ranlib
absent.o|cannot find absent.o: No such file
main.o -lxyzzy|cannot find -lxyzzy
main.o --gc-section|did you mean '--gc-sections'?
main.o -m elf_i386|`elf_i386' is not supported
-s|no input files
EOF
}

@test "a failed link leaves no output, and never harms an input" {
  compile main <<<'int absent_xyzzy(void); int main(void) { return absent_xyzzy(); }'
  echo stale >out
  refused link main.o -o out
  [[ ! -e out ]]
  cp main.o kept.o
  refused "$BIN/ld" -r main.o -o ./main.o
  ln -s main.o alias.o
  chmod +x main.o
  refused "$BIN/ld" -r alias.o -o main.o
  cmp main.o kept.o
  "$BIN/ld" -r -L. -l:main.o -o main.o
  refused "$BIN/ld" -r main.o -o /dev/full
  find . -name '.baton*' | lacks .
}

@test "a damaged object is linked or refused, never crashed on" {
  compile++ whole -g -O1 -fPIC -fno-inline <<<'
    thread_local int t; template <class T> T f(T x) { if (x) throw "x"; return x + t; }
    const char *g(int n) { try { f(n); } catch (...) {} return "text"; }'
  size=$(stat -c %s whole.o)
  for ((offset = 16; offset < size; offset += 41)); do
    cp whole.o damaged.o
    printf '\xf7' | dd of=damaged.o bs=1 seek=$offset conv=notrunc status=none
    "$BIN/ld" -shared --eh-frame-hdr --gc-sections damaged.o -o out 2>errors || (($? == 1))
  done
}

@test "damaged compressed data is refused, and leaves no output" {
  compile main -g3 -gz <<<$'#include <stdio.h>\nint main(void) { return 0; }'
  local offset
  offset=$(objdump -hw main.o | awk '$2 == ".debug_line" { print $6 }')
  printf 'not what was written' | dd of=main.o bs=1 seek=$((0x$offset + 40)) conv=notrunc
  refused "$BIN/ld" --libc main.o -o program
  grep 'main.o: section .debug_line: compressed data is damaged' errors
  [[ ! -e program ]]
  find . -name '.baton-*' | lacks .
}

@test "a section whose contents wrap around the address space is refused" {
  printf '.section .a%s, "a"\n.byte 1\n' 1 2 3 4 5 | as -o five.o
  for body in 'SUBALIGN(1 << 62) { *(.a*) }' '{ *(.a1) . = ABSOLUTE(-1); QUAD(0) *(.a*) }'; do
    echo "SECTIONS { .all 0 : $body }" >wrap.ld
    run -1 bash -c 'ulimit -t 5 && exec "$@"' - "$BIN/ld" -T wrap.ld five.o -o out
    [[ $output == *"section \`.all' is larger than the address space"* && ! -e out ]]
  done
}
