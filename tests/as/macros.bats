#!/usr/bin/env bats
# Macros, repeats, conditionals and listings.

load helpers

@test "arguments split, default and quote as in GNU as" {
  same_object <<'E'
.data
.macro show a, b=default, c:vararg
.ascii "[\a|\b|\c]"
.endm
show 1 2 3 4
show 1 + 2, 3
show 1 -2
show (1 + 2) 3
show "x, y" z
show b=5, a=6
show 8(%rax,%rbx), %rcx
show ,,x
.macro Outer name:req
.macro \name\()_inner value
.byte \value, \@
.endm
.endm
outer my
my_inner 3; MY_INNER 4
.macro count n
.if \n == 0
.exitm
.endif
.byte \n
count "(\n - 1)"
.endm
count 3
.purgem count
.macro nop
.byte 1
.endm
	nop
.purgem nop
	nop
E
}

@test "repeats" {
  same_object <<'E'
i = 0
.rept 3
.irp register, rax, rbx rcx
push %\register
.irpc digit, 12
.byte \digit + i
.endr
.endr
i = i + 1
.endr
.rept 0
junk
.endr
.irp nothing
.byte 1\nothing
.endr
.rept 2; nop; .endr
E
}

@test "conditionals" {
  same_object <<'E'
defined = 1
.ifdef defined; .byte 1; .else; junk; .endif
.ifndef missing; .byte 2; .endif
.if 0
  .if 1; junk; .else; junk; .endif
.elseif 0
  junk
.elseif 2 > 1
  .byte 3
.else
  junk
.endif
.ifc a b,a b; .byte 4; .endif
.ifnc %rax, %rbx; .byte 5; .endif
.ifeqs "x", "x"; .byte 6; .endif
.ifnes "x", "xy"; .byte 7; .endif
.ifb; .byte 8; .endif
.iflt -1; .byte 9; .endif
.ifge -1; junk; .endif
start: .skip 1000
.if . - start == 1000; .byte 10; .endif
.end
junk
E
}

@test "alternate macro mode" {
  same_object <<'E'
.altmacro
.macro entry number, text
LOCAL here
here: .byte number
name&number: .ascii "text"
.long here
.endm
entry %3*4, <a, !>b>
entry 5, c
E
}

@test "register aliases" {
  same_object <<'E'
counter = %ecx
.set base, %rsi
	inc counter
	mov 4(base), counter
.set counter, %edx
	inc counter
E
}

@test "a line seen before is read again when the mode has changed" {
  same_object <<'E'
	mov %eax, %ebx
	.byte 1; .byte 2
	.byte 1; .byte 2
.code16
	mov %eax, %ebx
.intel_syntax
	mov %eax, %ebx
E
}

@test "listings" {
  cat >test.s <<'E'
	.text
	.globl f
f:	push %rbp	# a comment
	movabs $0x1122334455667788, %rax
	call g

.macro two
	nop
	ret
.endm
	two
.if 0
	hlt
.endif
	.data
	.fill 40, 1, 7
size = 12
E
  for ((i = 0; i < 70; i++)); do echo ".byte $i"; done >>test.s
  for option in -al -a -aln -alm -as; do
    diff <(as "$option" test.s) <("$BIN/as" "$option" test.s)
  done
}

@test "a listing follows .include wherever it stands" {
  printf 'inc %%eax\ndec %%eax\n' >part.s
  : >empty.s
  for text in '.include "part.s"; .include "empty.s"\nret\n' '.macro m\n.include "part.s"\n.endm\nm\nret\n' \
    '.rept 2; nop; .endr; ret\nhlt\n' ''; do
    printf %b "$text" >test.s
    as -aln test.s >gnu.txt
    "$BIN/as" -aln test.s >ours.txt
    diff gnu.txt ours.txt
  done
}

@test ".exitm leaves one expansion, .irpc keeps quoted spaces, and a macro may hide a prefix" {
  same_object <<'E'
.rept 3; nop; .exitm; hlt; .endr
.macro m
.irp n, 1, 2; .byte \n; .if \n; .exitm; .endif; .endr
ret
.endm
m
.irpc c, " x  y"; .ascii "[\c]"; .endr
.irpc c, x y; .ascii "[\c]"; .endr
	lock incl (%rax)
.macro lock rest:vararg
nop
.endm
	lock incl (%rax)
E
}

@test "a conditional that holds may end in the next file" {
  echo '.if 1; nop' >first.s
  echo '.endif; ret' >second.s
  same_object_for first.s second.s
}
