#!/usr/bin/env bats
# Bad input, limits, and the command line.

load helpers

@test "every faulty line is reported, with the name that was probably meant" {
  refused_with '^bad.s: Assembler messages:$' <<'E'
movv %eax, %ebx
nop
.globall f
mov %eax, %rbx
mov %foo, %eax
E
  grep -E "^bad.s:1: Error: no such instruction: .*did you mean .mov" errors
  grep -F "bad.s:3: Error: unknown pseudo-op: \`.globall'; did you mean \`.global'?" errors
  grep "^bad.s:4: Error: operand type mismatch for .mov'" errors
  grep "^bad.s:5: Error: bad register name" errors
}

@test "instructions that cannot be encoded are refused" {
  while read -r line; do
    refused_with '^bad.s:1: Error' <<<"$line"
    if as bad.s 2>gnu.err; then false; fi
  done <<'E'
add $0x80000000, %rax
mov %ah, %sil
mov (%rax,%rsp), %eax
mov (%rax,%ebx), %eax
mov (%rax,%rbx,3), %eax
mov 0x100000000(%rax), %eax
mov (%rip,%rax), %eax
push %eax
lock mov %eax, (%rbx)
lock add (%rax), %eax
rep add %eax, %ebx
shl $256, %eax
vaddps %xmm0, %xmm1, %xmm2{z}
vaddps (%rax){1to8}, %xmm1, %xmm2
vpand %zmm0, %zmm1, %zmm2
vgatherdps (%rax,%xmm1), %xmm0
.code32; mov %rax, %rbx
.intel_syntax noprefix; inc [rax]
.intel_syntax noprefix; mov eax, [rax | rbx]
.intel_syntax noprefix; mov eax, BYTE PTR [rax]
loop far; .skip 200; far:
.byte b - a; a: .skip 300; b:
.long a - b
.long a * 2
jmp 1f
a: nop; a:
.org 4; .org 2
.ascii "a" b
.cfi_endproc
.loc 3 1
.cfi_startproc; .cfi_return_column 300; .cfi_endproc
.reloc 100, R_X86_64_32, f; nop
.symver a, a@V1; .symver a, a@V2; call a
E
}

@test "a numeric label that never comes is named by its number" {
  refused_with 'local label `"23" \(instance number 2 of a fb label\). is not defined' <<<'23: jmp 23f'
}

@test "a fault inside a macro names its line and the invocation" {
  refused_with '^bad.s:2: Error' <<<$'.macro m\nbogus\n.endm\nm'
  grep '^bad.s:4:  Info: macro invoked from here' errors
}

@test "line markers name the original file" {
  refused_with '^original.S:7: Error' <<<$'# 6 "original.S"\nnop\nbogus'
}

@test "unfinished blocks, loops and data in .bss are refused" {
  refused_with 'missing .endm' <<<'.macro m'
  refused_with 'inside the conditional' <<<'.if 1'
  refused_with 'missing .cfi_endproc' <<<'.cfi_startproc'
  refused_with 'definition loop' <<<'a = b; b = a; .long a'
  refused_with 'non-zero value' <<<'.bss; .byte 1'
  refused_with 'non-zero value' <<<'.bss; .fill 1000, 1, 1'
  refused_with 'not supported' <<<'.stabs "x",0,0,0,0'
  refused_with 'not supported' <<<'.ds.d 1, -1'
  refused_with 'not supported' <<<'.file 1 "a.c"; .loc 1 1 isa 256'
}

@test "text in the wrong encoding, or with look-alike characters, names the cause" {
  printf '\xff\xfen\0o\0p\0' | refused_with UTF-16
  printf 'n\0o\0p\0' | refused_with UTF-16
  printf '\0n\0o\0p' | refused_with UTF-16
  printf '# start\rnop\r' | refused_with 'carriage returns'
  printf 'mov\xc2\xa0%%eax, %%ebx\n' | refused_with 'no-break space'
  printf '.ascii \xe2\x80\x9chi\xe2\x80\x9d\n' | refused_with 'curly'
}

@test "limits are met with a message that names them" {
  refused_with 'nested too deeply' <<<$'.macro m\nm\nm\n.endm\nm'
  refused_with 'limit of 256 MiB' <<<$'.rept 1000000000\nnop\n.endr'
  seq 9000 | awk '{ printf "a%d = a%d * 3; .quad a%d\n", $1, $1 - 1, $1 }' | refused_with 'limit of 20000000'
  refused_with 'limit of 4 GiB' <<<'.data; .skip 1 << 46, 1'
  refused_with 'more than 200 deep' <<<'.include "bad.s"'
  refused_with 'more than 100000 deep' <<<$'.eqv a, a + a\n.long a'
  for i in {1..60}; do echo ".eqv a$i, a$((i - 1)) + a$((i - 1))"; done | refused_with '[.]eqv expands to more'
}

@test "numbers at the ends of their range wrap around" {
  refused_with 'limit of 4 GiB' <<<'nop; .org 1 << 63; .balignw 8, 1; jmp . + (1 << 63)'
  printf '%s\n' 'jmp far + (1 << 63)' .cfi_startproc '.cfi_rel_offset 3, 1 << 63' .cfi_endproc \
    '.cfi_startproc simple' .cfi_endproc | "$BIN/as" -o wrapped.o
}

@test "long chains of names and of subsections take linear time" {
  awk 'BEGIN {
    for (i = 0; i < 200000; i++) printf ".subsection %d\na%d = a%d + 1\n", i, i + 1, i
    print "a0 = 1; .data; .long a200000"
  }' >chain.s
  (ulimit -t 20 && "$BIN/as" chain.s -o chain.o)
  readelf -x .data chain.o | grep 410d0300
}

@test "unwind rules at one address, and views apart only by padding, take linear time" {
  awk 'BEGIN {
    print ".file 1 \"a.c\"; .cfi_startproc"
    for (i = 0; i < 300000; i++) print ".cfi_def_cfa_offset", i
    for (i = 0; i < 50000; i++) printf ".loc 1 1 view .L%d\n.p2align 2\n", i
    print "nop; .cfi_endproc; .data"
    for (i = 50000; i--;) printf ".long .L%d\n.uleb128 .L%d\n", i, i
  }' >long.s
  (ulimit -t 20 && "$BIN/as" long.s -o long.o)
  readelf -x .data long.o | grep '0x00000000 4fc30000 cf86034e'
}

@test "many errors on one huge line take linear time" {
  printf '%s%*s\n' "$(repeat 'bad; ' 50000)" 4000000 '' >bad.s
  (ulimit -t 10 && "$BIN/as" bad.s -o bad.o 2>errors) || (($? == 1))
  [ "$(grep -c 'Error: no such instruction' errors)" = 50000 ]
}

@test "ten thousand parentheses, and ten thousand nested macros, are accepted" {
  printf '.long %s7%s\n' "$(printf '(%.0s' {1..10000})" "$(printf ')%.0s' {1..10000})" >deep.s
  printf 'n = 10000\n.macro m\nn = n - 1\n.if n\nm\n.endif\n.endm\nm\n' >>deep.s
  "$BIN/as" deep.s -o deep.o
  readelf -x .text deep.o | grep 07000000
}

@test "warnings can be hidden, or made fatal" {
  echo '.byte 256' >test.s
  "$BIN/as" test.s 2>&1 | grep '^test.s:1: Warning: value 0x100 truncated to 0x0'
  [[ -z $("$BIN/as" -W test.s 2>&1) ]]
  run "$BIN/as" --fatal-warnings test.s
  ((status == 1))
  [[ ! -e a.out ]]
}

@test "reads a pipe and writes one" {
  echo 'f: ret' >test.s
  as test.s -o gnu.o
  echo 'f: ret' | "$BIN/as" -o - | cmp - gnu.o
}

@test "the input is never overwritten, and options that are not supported are named" {
  echo nop >test.s
  run "$BIN/as" test.s -o test.s
  ((status == 1))
  [[ $(cat test.s) == nop ]]
  run "$BIN/as" --32 test.s
  [[ $status == 1 && $output == *"'--32' is not supported"* ]]
}

@test "numbers out of range, patterns that do not fit and mixed arguments are refused, as by GNU" {
  while IFS='|' read -r message source; do
    refused_with "$message" <<<"$source"
    if as bad.s -o gnu.o; then false; fi
  done <<'EOF'
out of range|.float 1e50
out of range|.float 1e-50
out of range|.double -1e400
out of range|.tfloat 1e5000
out of range|.hfloat 1e6
hexadecimal|.float -0x10
junk|.double 0x1p3
not a multiple of 4|.byte 1; .balignl 8, 0x11223344
not a multiple of 2|.byte 1; .p2alignw 2, 0
mix positional and keyword|.macro m a, b; .endm; m b=1, 2
mix positional and keyword|.macro m a:vararg; .endm; m a=1, 2
EOF
}
