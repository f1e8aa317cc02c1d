#!/usr/bin/env bats
# objdump -d beside GNU's: labels, relocations, options and bytes that are no instruction.
# tests/as/instructions.bats has each row of the instruction table.

load ../binutils

@test "options that change the listing" {
  as -o test.o <<'E'
.type f, @function
f: test %edi, %edi
1: je 2f
   call outside
   movabs $table + 8, %rax
   jne 1b
inner: js 2f
   jmp f
2: ret
.size f, . - f
.skip 20
.type table, @object
table: .ascii "twenty bytes of data"
last: nop
.byte 0x48, 0x8b
.data
.quad f, 1
E
  for options in -d -dr -drw -Dr -dz '-dr --no-show-raw-insn' '-dr --no-addresses' '-d -j .data' \
    '-r --disassemble=f' --disassemble=inner '-d --start-address=4 --stop-address=12' \
    '-d --visualize-jumps' '-d -Mintel'; do
    # shellcheck disable=SC2086 # Several words.
    same objdump $options test.o
  done
}

@test "stubs and GOT slots are named, in programs with and without symbols" {
  printf '#include <stdio.h>\nint main(void) { return fputs("hi", stdout); }\n' >test.c
  for options in -pie '-s -no-pie' '-fcf-protection -Wl,-z,ibtplt,-z,now' '-s -shared -fPIC'; do
    # shellcheck disable=SC2086 # Several words.
    gcc $options test.c -o program
    same objdump -d program
  done
}

@test "a library large enough for threads" {
  same objdump -d "$(gcc -print-file-name=libz.so)"
}

@test "unused prefixes, and bytes that are no instruction" {
  as -o test.o <<'E'
.byte 0x06, 0x48, 0x48, 0x90, 0x66, 0x66, 0x90, 0xf3, 0xc3, 0x2e, 0x74, 0, 0x9b, 0x9b, 0x90, 0x40, 0x88, 0xc0
.byte 0xff, 0xff, 0xc0, 0x0f, 0x0f, 0xc0, 0xc0, 0xd9, 0x08, 0xdf, 0xff, 0x0f, 0x94, 0xc9, 0x8c, 0xf8, 0x0f, 0x04
.byte 0x8b, 0x04, 0x65, 0, 0, 0, 1, 0x67, 0x8b, 0x04, 0x25, 0, 0, 0, 0x80, 0xc5, 0x9a, 0x4d, 0x0f, 0xe7, 0xc0
.fill 16, 1, 0x66
.byte 0x90, 0xe8, 1
E
  same objdump -d test.o
  same objdump -d -Mintel test.o
}
