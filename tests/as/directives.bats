#!/usr/bin/env bats
# Directives, expressions, symbols and sections give the same object as with GNU as.

load helpers

@test "numbers, strings and operators" {
  same_object <<'E'
.data
.byte 1, -1, 0x7f, 0b101, 017, 'a', 'b, '\n', '#', ';'
.short 1 + 2 * 3, 1 | 2 + 4, 7 / 2, -7 % 3, 1 << 4 >> 2, ~5, !5, !0, 6 ^ 3, 6 & 3, 6 ! 3
.long 1 < 2, 2 <= 1, 1 == 1, 1 != 1, 1 <> 2, 1 && 2, 0 || 0, (1 + 2) * 3, 10UL
.quad 0xffffffffffffffff, -0x8000000000000000, 18446744073709551615
.octa 0x0123456789abcdef0011223344556677, -1
.uleb128 0, 127, 128, 0xffffffffffffffff
.sleb128 0, -1, 63, 64, -64, -65, 0xffffffffffffffff , 0x8000000000000000, 1 - 2
.ascii "a\tb\\\"\101\x41\0", "c" "d"
.asciz "one", "two"
.string16 "wide"
.string32 "w"
.float 1.5, -0.1, 0f2.5, inf, nan
.double 3.141592653589793, 1e-310, -0
.tfloat 1.25
.hfloat 1.5, 65504, 0.0001
.bfloat16 3.14
.fill 3, 2, 0x1234
.fill 2, 8, -1
.skip 3, 0xaa
.zero 300
.dcb.w 2, 7
.ds.l 1
E
}

@test "comments, separators and line ends" {
  printf 'a: nop /* x\ny */ ; ret # z\r\n/ whole line\n.ascii "/* # ; */"\r\n\f\nb : c: NOP; MOVL %%EAX, %%Ebx' |
    same_object
}

@test "a byte-order mark changes nothing" {
  printf 'nop\n' >plain.s
  printf '\xef\xbb\xbfnop\n' >marked.s
  as plain.s -o plain.o
  "$BIN/as" marked.s -o marked.o
  cmp plain.o marked.o
}

@test "padding of every length, in every mode" {
  for mode in 16 32 64; do
    {
      echo ".code$mode"
      for ((n = 1; n < 100; n++)); do echo ".p2align 8, 0xcc; .skip 256 - $n; .p2align 8"; done
      echo 'nop; .p2align 8; nop; .p2align 4,,5; nop; .balign 8, 0x90; nop; .nops 9; .nops 7, 3; .nop'
      echo '.data; .byte 1, 2; .balignw 8, 0x1234; .org . + 5, 7; . = . + 2; .org 40'
    } | same_object
  done
}

@test "symbol attributes, assignment and common blocks" {
  same_object <<'E'
.file "first.c"
.globl a, b; .weak w, unused_weak; .hidden a; .protected b; .internal i; .globl only_named
.type a, @function; .type b, %object; .type i, "gnu_indirect_function"; .type u, @gnu_unique_object
a: nop
.size a, . - a
i: w: ret
.data
b: .long forward, n, w, alias, later
u: n = 1
.long n
n = n + 1
.long n
.set forward, 7
.set alias, a + 1
.globl alias
.equiv later, last
.eqv .Lhere, .
last: .long .Lhere, .Lhere
.set outside, undefined + 4
.quad outside
.comm c1, 3; .comm c2, 100, 32; .local c3; .comm c3, 5, 4; .lcomm c4, 9; .largecomm c5, 8, 8
.type c6, @tls_object; .comm c6, 4
.quad c1, c3, c4
.weakref r1, target1; .weakref r2, target2; .weakref r3, target3
.quad r1, r2, target2
"odd name": .quad "odd name", "another, one"
1: .long 1b, 1f
1: .long 1b
.file "second.c"
E
}

@test "symbol versions" {
  same_object <<'E'
.globl old, new, either
.type old, @function
.symver old, f@V1
.symver old, f@V0
.symver new, f@@V2
.symver either, g@@@V2
.symver wanted, h@V1
old: nop
.size old, 1
new: either: call wanted
E
}

@test "sections, subsections, groups and the section stack" {
  same_object --noexecstack <<'E'
.text 2
two: jmp one
.text 1
one: jmp two; .p2align 3
.section .rodata.str1.1, "aMS", @progbits, 1
.LC0: .string "a"
.section .rodata.cst8, "aM", @progbits, 8
.byte 1
.previous
.LC1: .string "b"
.pushsection .text.f, "axG", @progbits, f, comdat
.weak f
f: local: lea .LC0(%rip), %rax
.section .data.f, "aw?"
.quad local, .LC1, .LC1 + 1
.section .other, "aG", @progbits, nameless
.popsection
.section .tbss, "awT", @nobits
t: .zero 4
.section .init_array.00100, "aw"
.quad local
.section .note.mine, "a", @note
.section .kept, "aR"
.section .same, "a", @progbits, unique, 1
.section .same, "a", @progbits, unique, 2
.Lsecond: .quad .Lsecond, .Lordered
.section .ordered, "ao", @progbits, one
.Lordered:
.section "quoted name", "e"
.bss
.skip 1 << 33
.skip 3, 1
.text
.subsection 1
nop
.ident "one"
.ident "two"
.struct 8
field1: .skip 4
field2:
.data
.long field2
E
}

@test "every relocation specifier" {
  same_object <<'E'
call f; call f@PLT; jmp f; jne f@plt; call local; call global; jmp global; jmp global@PLT; call weak
mov f@GOTPCREL(%rip), %rax; mov f@GOTPCREL(%rip), %eax; call *f@GOTPCREL(%rip)
push f@GOTPCREL(%rip); cmpq $0, f@GOTPCREL(%rip); add f@GOTPCREL(%rip), %r8; mov local@GOTPCREL(%rip), %rax
lea t@tlsgd(%rip), %rdi; lea t@tlsld(%rip), %rdi; mov t@gottpoff(%rip), %rax
mov %fs:t@tpoff, %eax; lea t@dtpoff+4(%rax), %rax; lea t@tlsdesc(%rip), %rax; call *t@tlscall(%rax)
1: lea 1b(%rip), %rbx; movabs $_GLOBAL_OFFSET_TABLE_-1b, %r11; lea _GLOBAL_OFFSET_TABLE_(%rip), %r15
movabs $f@GOT, %rax; movabs $f@GOTOFF, %rax; movabs $f@PLTOFF, %rax; movabs $f@GOTPLT, %rax
mov $f@SIZE, %eax; mov $f, %eax; mov $f, %rax; mov $f, %ax; mov $f, %al; push $f; movabs f, %al
mov f(,%rax,8), %rcx; lea f(%rax), %ecx; mov f(%eax), %ecx; movl $1, f(%rip); loop local; jrcxz f
.globl global; .weak weak
local: global: weak: ret
.reloc ., R_X86_64_NONE, f
.reloc 0, R_X86_64_32, global + 2
.data
.byte f; .short f; .long f, f - ., local - ., f@PLT, f@GOTPCREL, t@dtpoff; .quad f - ., t@tpoff, f@GOTOFF
E
}

@test "jumps are relaxed as GNU as relaxes them" {
  awk 'BEGIN {
    srand(7)
    for (i = 0; i < 4000; i++) {
      target = i + int(rand() * 41) - 20
      printf "L%d: %s L%d\n", i, (rand() < .5 ? "jmp" : "jne"), (target + 4000) % 4000
      if (rand() < .15) print (rand() < .5 ? ".p2align 4,,10; .p2align 3" : ".p2align 4")
      printf ".skip %d\n", 1 + rand() * 13
    }
    print ".data; .uleb128 L30 - L0, L3999 - L0; .sleb128 L0 - L20; .long (L50 - L0) / 4"
  }' | same_object
}

@test "a long chain of jumps that lengthen one another" {
  awk 'BEGIN {
    for (i = 0; i < 500; i++) printf "jmp L%d\nL%d: .skip 125, 0x90\n", i + 1, i
    print "jmp end; L500: .skip 200; end:"
  }' | same_object
}

@test "a section that never settles is refused, also with a jump in it" {
  run -1 "$BIN/as" -o a.o <<<'jne next; next: .org end; nop; end:'
  [[ $output == *'never settle'* ]]
}

@test "call frame information" {
  same_object <<'E'
.cfi_sections .eh_frame, .debug_frame
f: .cfi_startproc
push %rbp; .cfi_adjust_cfa_offset 8; .cfi_rel_offset %rbp, 0; .cfi_remember_state
.skip 70; .cfi_def_cfa rbp, 16; .cfi_register rbx, r12; .cfi_undefined rip; .cfi_same_value 3
.skip 300; .cfi_restore_state; .cfi_restore %rbp; .cfi_offset xmm20, -32; .cfi_offset 3, 16
.skip 70000; .cfi_val_offset rsp, -8; .cfi_escape 0x2e, 0x10; .cfi_def_cfa_offset -8
.cfi_endproc
g: .cfi_startproc simple
.cfi_signal_frame; .cfi_def_cfa 7, 160; .cfi_return_column 15; nop
.cfi_endproc
h: .cfi_startproc
.cfi_personality 0x9b, routine; .cfi_lsda 0x1b, table; .cfi_def_cfa_offset 32; nop
.cfi_endproc
cold: .cfi_startproc
.cfi_def_cfa_offset 32; nop
.cfi_endproc
E
}

@test ".cfi_sections holds only for the functions after it" {
  same_object <<'E'
.cfi_startproc; nop; .cfi_endproc
.cfi_sections .debug_frame
.cfi_startproc; ret; .cfi_endproc
E
  same_object <<<'.cfi_startproc; nop; .cfi_sections .debug_frame; .cfi_endproc'
}

@test "line tables with views, for each DWARF version" {
  for version in 3 4 5; do
    same_object "--gdwarf-$version" <<'E'
.file 1 "dir/a.c"
.file 2 "/usr/include/b.h"
.loc 1 1 1 view -0
.loc 1 2 3 view .LVU1
nop
.loc 2 300 0 is_stmt 0 discriminator 200 view .LVU2
.p2align 4
.loc 1 3 1 is_stmt 1 view .LVU3
.p2align 2
.loc 1 3 2 prologue_end view .LVU4
.skip 17
.loc 1 3 3 view .LVU5
.p2align 3; nop; .p2align 3
.loc 1 3 4 view -0
nop
.loc 1 4 isa 1 basic_block epilogue_begin
.loc 1 5
jmp out
.section .text.other, "ax"
.loc 1 9
.skip 40; ret
.data
.uleb128 .LVU1, .LVU2, .LVU3, .LVU4
E
  done
}

@test "views are reset the same way where GNU as runs out of room in a block" {
  awk 'BEGIN {
    srand(3)
    print ".file 1 \"a.c\""
    split("ret|call f|jmp f|movzbl 300(%rsp), %r8d|vaddps %xmm1, %xmm2, %xmm3|movl $1, 8(%rax)", choices, "|")
    for (i = 1; i < 20000; i++) {
      printf ".p2align 4\n.loc 1 %d 1 view -0\n", i
      for (n = 1 + int(rand() * 5); n; n--)
        printf ".loc 1 %d 2 view .LVU%d\n\t%s\n", i, ++views, choices[1 + int(rand() * 6)]
    }
  }' | same_object
}

@test "-g describes hand-written source" {
  cat >test.s <<'E'
.macro twice
  nop
  nop
.endm
.globl f
.type f, @function
f: twice
  .rept 2
  inc %eax
  .endr
# 40 "other.S"
  ret
.size f, . - f
E
  for option in -g --gdwarf-3 --gdwarf-4 --gdwarf-5; do same_object_for "$option" test.s; done
  printf '.section .init, "ax"\n.type g, @function\ng: ret\n.size g, 1\n' >>test.s
  for option in -g --gdwarf-5; do same_object_for "$option" --debug-prefix-map "$PWD=/src" test.s; done
}

@test "compressed debug sections, --defsym, -I and -L" {
  mkdir folder
  echo '.Lkept: .long value' >folder/part.s
  printf abcdef >folder/blob
  same_object --compress-debug-sections=zlib --defsym value=0x20 -I folder -L <<'E'
.include "part.s"
.incbin "blob", 1, 3
.section .debug_info
.fill 500, 1, 7
E
}

@test "the upper half of .octa, and a letter before a floating-point number" {
  same_object <<'EOF'
x = -1
.octa ~0, 0-1, -1, (-1), -2*3, 2*-3, ~5+1, 1<<63, -1+2, -0, ~-1, !-1, x, -x, 1==1, -0x10000000000000000
.float 0x10, 0x1.8, 0b1, 0e1, 3.4028235e38, 1e-45, 0.0, -inf
.hfloat 65504, 0, inf, nan
EOF
}

@test "subsections entered in any order" {
  for i in {1..300}; do
    echo ".subsection $((i * i * 37 % 101 - 20)); .short $i"
  done | same_object
}
