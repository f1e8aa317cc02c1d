#!/usr/bin/env bats
# Linker scripts. Most tests ask for the addresses that GNU ld gives.

load helpers

sample() {
  assemble sample <<'EOF'
.globl start, table
.text
start: lea message(%rip), %rax
  ret
.section .text.cold, "ax"
.balign 16
cold: ret
.section .rodata
table: .quad start, cold
.section .rodata.str1.1, "aMS", @progbits, 1
message: .string "north-east"
ending: .string "east"
.section .hook.20, "a"
hook20: .long 20
.section .hook.10, "a"
.balign 8
hook10: .long 10
.data
.balign 4
variable: .long 1
.bss
.balign 32
zeros: .skip 100
.comm tentative, 8, 8
EOF
}

@test "the kernel has GNU ld's addresses, and the same raw image" {
  kernel=$BATS_TEST_DIRNAME/kernel
  gcc -c -O2 -ffreestanding -fno-pie -mcmodel=kernel "$kernel/boot.s" "$kernel/kernel.c"
  same_layout -T "$kernel/kernel.ld" boot.o kernel.o
  diff -u <(readelf -lW out.gnu | grep LOAD) <(readelf -lW out | grep LOAD)
  ld -T "$kernel/kernel.ld" boot.o kernel.o --oformat binary -o image.gnu
  "$BIN/ld" -T "$kernel/kernel.ld" boot.o kernel.o --oformat binary -o image
  cmp image.gnu image
}

@test "firmware: regions, load addresses, data and fills" {
  sample
  cat >memory.ld <<'EOF'
MEMORY {
  FLASH (rx) : ORIGIN = 0x8000000, LENGTH = 64K
  RAM (w!x) : org = 0x20000000, len = 8K
}
REGION_ALIAS("DATA", RAM)
EOF
  cat >script <<'EOF'
INCLUDE memory.ld
ENTRY(start)
stack_size = DEFINED(stack_size) ? stack_size : 0x400;
SECTIONS {
  .vectors : { LONG(stack_top) QUAD(start) SHORT(SIZEOF(.data)) BYTE(1) FILL(0xabcd) . = 0x20; } >FLASH
  .text : { *(.text .text.*) . = ALIGN(8); } >FLASH =0xcc
  .rodata : ALIGN(16) { *(.rodata*) hooks = .; KEEP(*(SORT(.hook.*))) PROVIDE(unused = .); } >FLASH
  .data : { data_start = .; *(.data) . = ALIGN(16); data_end = .; } >DATA AT>FLASH
  data_image = LOADADDR(.data);
  .bss (NOLOAD) : { *(.bss COMMON) } >RAM
  .stack (NOLOAD) : { . = ALIGN(16); . += stack_size; stack_top = .; } >RAM
  ram_end = ORIGIN(RAM) + LENGTH(RAM);
  ASSERT(stack_top <= ram_end, "no room for the stack")
}
EOF
  same_layout -T script sample.o
  ld -T script sample.o --print-memory-usage >usage.gnu
  objcopy -O binary out.gnu image.gnu
  "$BIN/ld" -T script sample.o --oformat binary --print-memory-usage -o image >usage
  cmp image.gnu image
  diff -u usage.gnu usage
  refused "$BIN/ld" --defsym stack_size=8K -T script sample.o
  grep "section .\.stack' will not fit in region .RAM'" errors
  grep "region .RAM' overflowed by 144 bytes" errors
  grep 'no room for the stack' errors
}

@test "expressions" {
  sample
  cat >script <<'EOF'
early = late + 1;
SECTIONS {
  . = 1M + 010 * 2;
  .text : { a = 0x10; b = ABSOLUTE(.) + 3; *(.text*) c = (. + 7) & ~7; d = ALIGN(64); }
  late = ADDR(.text) + SIZEOF(.text) << 1;
  e = MAX(3, 9) % 5 | 1 << 8 & 0xfff; f = LOG2CEIL(1000) - -2; g = table - start > 4 ? 10h : 2;
  g *= 3; h = ALIGN(13, 12) + ALIGNOF(.text) + !0 + (1 && 0);
  .rest ALIGN(CONSTANT(MAXPAGESIZE)) : SUBALIGN(64) { *(SORT_BY_ALIGNMENT(.hook.*)) *(.rodata*) }
  "odd name" = SIZEOF(.rest);
  .empty : { in_empty = .; }
  .data : { EXCLUDE_FILE(*other.o) *(.data) sample.o(.bss) *(COMMON) }
}
EOF
  same_layout -T script sample.o -e start
}

@test "a script can list sections one by one, and name a file to link" {
  seq 400 | sed 's/.*/.section .text.f&, "ax"\nf&: .skip &/' | assemble many
  assemble named <<<'named: ret'
  {
    echo 'SECTIONS { . = 1M; .text : { *(.text.f7*) named.o(.text)'
    seq 400 -2 1 | sed 's/.*/many.o(.text.f&)/'
    echo '*(.text.*) *(.text.f1) } }'
  } >script
  same_layout -T script many.o -e 0
}

@test "deep and long expressions are evaluated, or refused by their limits" {
  sample
  echo "deep = $(repeat '(' 15000)1$(repeat ')' 15000); long = 0$(repeat +1 90000);" >long
  echo 'INCLUDE long' >script
  "$BIN/ld" script sample.o -e start
  nm a.out | grep -c -e '0*1 A deep' -e '0*15f90 A long' | is 2
  echo "deep = $(repeat '(' 100000)" >long
  refused "$BIN/ld" script sample.o
  grep 'nested more than 20000' errors
  echo "long = 0$(repeat +1 200000);" >long
  refused "$BIN/ld" script sample.o
  grep 'more than 100000 operators' errors
}

@test "orphans follow the sections of their kind" {
  sample
  assemble extra <<'EOF'
.section .more_code, "ax"
more_code: ret
.section .more_data, "aw"
more_data: .long 1
.section .more_zeros, "aw", @nobits
more_zeros: .skip 9
EOF
  echo 'SECTIONS { . = 0x10000; .text : { *(.text) } text_end = .; . = ALIGN(4K);
          .data : { *(.data) } data_end = .; .bss : { *(.bss COMMON) } image_end = .; }' >script
  same_layout -T script sample.o extra.o -e start
  echo 'SECTIONS { . = 0x10000; .text : { *(.text*) } }' >script
  same_layout -T script sample.o extra.o -e start
  refused "$BIN/ld" -T script sample.o extra.o --orphan-handling=error
  grep "orphan section .\.more_code' from .extra.o'" errors
}

@test "-Ttext and its kin move sections of the default layout" {
  assemble boot <<<$'.globl _start\n.code16\n_start: mov $text, %si\ntext: .ascii "hi"\n.org 510\n.word 0xaa55'
  ld -Ttext 0x7c00 --oformat binary boot.o -o image.gnu
  "$BIN/ld" -Ttext 0x7c00 --oformat binary boot.o -o image
  cmp image.gnu image
  assemble exit <<<$'.globl _start\n_start: mov status, %edi\nmov $60, %eax\nsyscall\n.data\nstatus: .long 0'
  for flags in '' -N '-Ttext=500000 -Tdata=700000'; do
    # shellcheck disable=SC2086 # One is two words.
    same_layout $flags exit.o
    ./out
  done
  "$BIN/ld" -n exit.o
  ./a.out
}

@test "GNU ld's own script, ours, and an INSERT all make working programs" {
  compile main <<'EOF'
#include <stdio.h>
__attribute__((section(".plugins"))) const int plugin = 5;
extern const int plugins[] __attribute__((weak));
__thread int own = 1;
int main(void) { printf("%d\n", (plugins ? plugins[0] : 0) + own); }
EOF
  for linker in ld "$BIN/ld"; do
    "$linker" -pie --verbose | sed -n '/^====/,/^====/{//!p}' >script
    checked gcc main main.o -T script
    ./main | is 1
  done
  echo 'SECTIONS { .plugins : { plugins = .; KEEP(*(.plugins)) } } INSERT AFTER .rodata;' >script
  checked gcc main main.o -T script -Wl,--gc-sections
  ./main | is 6
  echo 'INPUT(main.o)' >script
  link -Wl,-T,script -o main
  ./main | is 1
  echo 'SECTIONS { .text : { *(.text) } }' >script
  refused link main.o -T script
  grep SIZEOF_HEADERS errors
}

@test "mistakes in scripts are named" {
  sample
  while IFS='|' read -r script message; do
    printf '%b\n' "$script" >script
    refused "$BIN/ld" -T script sample.o
    grep -F "$message" errors
    [[ ! -e a.out ]]
  done <<'EOF'
SECTIONS {\n .text : { *(.text) \n}|script:4: error: syntax error: expected `}' at end of file
x = nowhere;|script:1: undefined symbol `nowhere' referenced in expression
x = 1 / 0;|division by zero
SECTIONS { .text 0x1000 : { x = 1 / .; *(.text) } }|division by zero
SECTIONS { .text : { *(.text) . = 1; } }|cannot move location counter backwards
SECTIONS { .text : { *(.text) } >ROM }|memory region `ROM' is not declared
SECTIONS { .text 0 : { *(.text) } .data 4 : { *(.data) } }|overlaps section .text
SECTIONS { /DISCARD/ : { *(.text.cold) } }|defined in discarded section `.text.cold'
SECTIONS { .text : { *(.text) . += SIZEOF(.text); } }|the layout does not settle
SECTIONS { .text : { *(.text) . += 1 << 35; BYTE(1) } }|more than 4 GiB of padding
INCLUDE script|does a script include itself?
INPUT(script)|does one name itself?
ENTRY(\xe2\x80\x9cstart\xe2\x80\x9d)|curly quotation mark
x\xc2\xa0= 1;|no-break space
\xff\xfex\0|UTF-16
NOCROSSREFS(.text .data)|NOCROSSREFS is not supported
EOF
}

# Under ASan, a look past the operator for an "=" shows.
@test "a script whose last byte is an operator is a syntax error" {
  sample
  printf 'x +' >script
  refused "$BIN/ld" -T script sample.o
  grep -F 'script:1: error: syntax error' errors
}

@test "a fill keeps its place across a gap of many megabytes" {
  sample
  echo 'SECTIONS { .text : { *(.text) FILL(0x010203) . += 5000001; BYTE(9) . += 3000000; } }' >script
  "$BIN/ld" -T script sample.o --oformat binary -o ours.bin
  ld -T script sample.o --oformat binary -o gnu.bin
  cmp -n 8000000 ours.bin gnu.bin
}

@test "tens of thousands of segments, fills and INSERTs take linear time" {
  sample
  ulimit -t 20
  lines() { seq 0 "$2" | sed "s/.*/$1/"; }
  echo "PHDRS { $(lines 'p& PT_LOAD;' 30000) } SECTIONS { $(lines '.s& : { BYTE(1) } :p&' 30000) }" >script
  "$BIN/ld" -T script sample.o -e start
  readelf -h a.out | grep 'program headers: *30001'
  echo "SECTIONS { .t : { $(lines 'FILL(&) BYTE(1) . += 1;' 100000) } }" >script
  "$BIN/ld" -T script sample.o -e start
  lines 'SECTIONS { .s& : { s& = .; BYTE(1) } } INSERT BEFORE .text' 30000 >script
  "$BIN/ld" -T script sample.o -e start
  nm -n a.out | awk '/ s[0-9]/ && $3 != "s" count++ { exit 1 } END { exit count != 30001 }'
}
