#!/usr/bin/env bats
# objdump's headers, tables and source lines beside GNU's.

load ../binutils

@test "headers, tables and contents match GNU objdump" {
  make_sample
  ar rcs sample.a sample.o
  each_same objdump 'sample.o sample sample.a' -a -f -p -hw -x -t -r -s '-sF -j .data -j .text' \
    '-hrt -j .text' '-s --start-address=3 --stop-address=0x25' '-h --adjust-vma=0x100' '-rl -j .text'
  each_same objdump sample -T -R -dR
  each_same objdump sample.o -T -R '-h -j .missing'
}

@test "versions, groups and C++ names" {
  echo 'inline int one() { return 1; } int f(int) { return one(); } int g() { return 2; }' >a.cc
  echo 'V1 { global: _Z1fi; }; V2 { global: _Z1gv; } V1;' >versions
  g++ -g -fPIC -c a.cc
  gcc -shared a.o -Wl,--version-script=versions,-rpath,/somewhere -o a.so
  each_same objdump a.so -p -TC -RC -dlC
  each_same objdump a.o -xC -drlC
}

@test "-l and -S, from DWARF 4 and 5, compressed or not" {
  for flags in -gdwarf-4 -gdwarf-5 -gz -g0; do
    make_sample "$flags"
    each_same objdump 'sample.o sample' -h -dl -S '-dl --inlines'
  done
}

@test "-l takes no function's name from the dynamic symbols" {
  echo 'int f(void) { return 1; }' | gcc -shared -s -xc - -o a.so
  same objdump -dl a.so
}

@test "-l lists the code without lines if the line table ends inside its header" {
  gcc -g -c -xc -o a.o - <<<'int f(void) { return 1; }'
  printf '\2\0\0\0\4\0' >lines # A length and a version.
  objcopy --remove-relocations .debug_line --update-section .debug_line=lines a.o
  objdump -dl a.o >gnu.txt
  "$BIN/objdump" -dl a.o >ours.txt
  diff -u gnu.txt ours.txt
}

@test "-S goes on after the highest line number that there can be" {
  echo 'first line' >a.c
  printf '%s\n' '.file 1 "a.c"' '.loc 1 4294967295' nop '.loc 1 1' ret | as -o a.o
  "$BIN/objdump" -S a.o | grep -c 'first line' | is 1
}

@test "-S finds sources that have moved" {
  make_sample -fdebug-prefix-map="$PWD=/one/two"
  mkdir two
  mv sample.c two
  "$BIN/objdump" -S -I two sample.o | grep 'int main(int count'
  each_same objdump sample.o -S '-Sl --prefix=. --prefix-strip=1' \
    '-I two --source-comment --file-start-context'
}

@test "--json has a record for each thing that the text shows" {
  make_sample
  "$BIN/objdump" --json -xdlR -s sample >records
  jq -r .kind records | uniq | xargs |
    is 'header segment dynamic version section symbol relocation contents instruction'
  jq -r 'select(.kind == "instruction").text' records |
    diff - <("$BIN/objdump" -d sample | awk -F'\t' 'NF > 2 { print $3 }')
  jq -r 'select(.kind == "instruction" and .symbol == "main").source' records | uniq | is "$PWD/sample.c"
}

@test "--disassembler-color colours as GNU objdump does" {
  make_sample
  each_same objdump sample.o '-d --disassembler-color='{on,extended,terminal,off}
  # Lines of every length, each ending in a short word. Under ASan, a look past one's end shows.
  for prefixes in {0..7}; do
    for offset in 0x1{,00,000,0000,00000,000000,0000000}; do
      echo ".fill $prefixes, 1, 0x2e; mov %eax, $offset(%r10, %r11, 8)"
    done
  done | as -o lengths.o
  each_same objdump lengths.o '-d --disassembler-color=on'{,' -Mintel'}
}

@test "-F, --prefix-addresses and --show-all-symbols" {
  make_sample
  each_same objdump 'sample.o sample' -dF '-DF -j .data -j .bss' '-dF --disassembler-color=extended' \
    '-dr --prefix-addresses'{,' -F',' --show-raw-insn',' --no-addresses',' -l --visualize-jumps'}
  printf 'one: two: .globl three; three: jmp last; .zero 20; last: alias: ret\n' | as -o a.o
  each_same objdump a.o '-d --show-all-symbols'{,' -F'}
  each_same objdump a.o '-D -b binary -m i386 '{-F,--prefix-addresses}
}

@test "-D lists .bss, and lets an instruction run past a label" {
  printf 'a: .byte 5, 1; b: .byte 2, 3, 4; .data; c: .byte 0x48, 0xb8; d: .quad -1; .bss; e: .zero 20\n' | as -o a.o
  each_same objdump a.o -d -D -Dz '-d -j .data -j .bss'
}

@test "what is not supported is refused by name" {
  make_sample
  refused 'dumping DWARF' objdump -W sample.o
  refused '--stabs is not supported' objdump --stabs sample.o
  refused 'Usage' objdump sample.o
}

@test "-l, like GNU's, refuses compressed DWARF that is ten times as large as its file" {
  printf 'ret\n.section .debug_info\n.zero 100000\n' | as --compress-debug-sections=zlib -o big.o
  same objdump -dl big.o
}

@test "a huge .bss is not searched for jumps" {
  echo '.bss; .zero 1 << 33' | as -o a.o
  (ulimit -t 10 && "$BIN/objdump" -D --visualize-jumps a.o >listing)
  grep -F ... listing
}

@test "many jumps in one function, and many common symbols among many sections, take linear time" {
  awk 'BEGIN { for (i = 0; i < 200000; i++) print "jne 1f; 1: jne .Lend"; print ".Lend: ret" }' | "$BIN/as" -o a.o
  (ulimit -t 10 && "$BIN/objdump" -d --visualize-jumps a.o | tail -1 | grep -E -- '-> c3 +.ret$')
  seq 100000 | sed 's/.*/.section .s&; .comm c&, 1, 32/' | "$BIN/as" -o b.o
  (ulimit -t 10 && "$BIN/objdump" -t b.o | grep -c '0020 c[0-9]*$' | is 100000)
}
