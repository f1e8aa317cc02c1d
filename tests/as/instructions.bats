#!/usr/bin/env bats
# Instructions, assembled and disassembled, beside GNU's tools.

load helpers

setup_file() {
  local root=$BATS_TEST_DIRNAME/../..
  gcc -D_GNU_SOURCE -I "$root" -I "$BIN/../generated" -o "$BATS_FILE_TMPDIR/draw" \
    "$BATS_TEST_DIRNAME/draw_instructions.c" "$root/common/x86/instructions.c"
}

# usage: check_every_row SYNTAX BITS MACHINE. SEED and DRAWS choose other operands, and more.
check_every_row() {
  "$BATS_FILE_TMPDIR/draw" "${SEED:-1}" "$1" "$2" "${DRAWS:-2}" >drawn.s
  # GNU as has no spelling for a few forms, such as a 16-bit movzx of 16 bits, and warns of others.
  as drawn.s -o drawn.o 2>complaints || true
  awk -F: 'NR == FNR { refused[$2]; next } !(FNR in refused)' <(echo && cat complaints) drawn.s >kept.s
  (($(wc -l <kept.s) * 100 > $(wc -l <drawn.s) * 98))
  same_object_for kept.s
  objcopy -O binary -j .text gnu.o code.bin
  same_listing -D -b binary -m "$3" -M "$1" code.bin
}

@test "every row, in AT&T syntax" { check_every_row att 64 i386:x86-64; }
@test "every row, in Intel syntax" { check_every_row intel 64 i386:x86-64; }
@test "every row, in 32-bit code" { check_every_row att 32 i386; }
@test "every row, in 16-bit code" { check_every_row att 16 i8086; }

@test "prefixes, special addresses and choices among encodings" {
  same_object <<'E'
lock; incl (%rax); lock cmpxchg %ecx, (%rdx); rep movsb; repne scasb; rep ret; rep; nop; rep bsf %eax, %ecx
notrack jmp *%rax; bnd call f; data16 lea f(%rip), %rdi; rex64; rex.W nop; cs nopw 0(%rax,%rax)
xacquire lock incl (%rax); xrelease movl $0, (%rax); jne,pt .
mov (%rsp), %al; mov (%rbp), %al; mov (%r12), %al; mov (%r13), %al; mov 1, %al; mov (,%rax), %al
mov %ds:(%rax), %al; mov %ds:(%rbp), %al; mov %ss:(%rsp), %al; mov %gs:0, %al; mov 8(%rip), %al
mov (1+2)(%rax), %al; mov (3), %al; mov -1(%eax), %al; mov 0xffffffff(%eax), %al; lea 0xffffffff(%rax), %eax
mov 0x123456789, %eax; addr32 mov 0x80000000, %eax; movsb %fs:(%rsi), %es:(%rdi); lods (%esi), %al; in (%dx), %al; int $3
xchg %eax, %eax; xchg %ax, %ax; xchg %rax, %rax; xchg %ecx, %eax; xchg %eax, %r8d; sal $1, %eax
and $0xff80, %ax; and $0xffffff80, %eax; mov $0xffffffff, %rax; mov $-1, %al; test $1, %eax; push $0x80
movzb %al, %eax; movsx %al, %rax; movsx %eax, %rax; cltq; cdqe; movd %rax, %xmm0; cvtsi2sd (%rax), %xmm0
vmovaps %xmm8, %xmm0; vmovq %xmm8, %xmm0; vmovss %xmm8, %xmm1, %xmm0; vaddps %xmm8, %xmm1, %xmm0
{vex3} vmovaps %xmm8, %xmm0; {evex} vaddps %xmm0, %xmm1, %xmm2; {load} add %eax, %ebx; {store} movaps %xmm0, %xmm1
{disp32} mov 1(%rax), %eax; {disp8} mov (%rax), %eax; {disp32} jmp .; {rex} mov %al, %bl
fstsw; fstsw %ax; fadd %st(1); fsub %st, %st(2); fsubrp; fucomip %st(1), %st; ljmp *(%rax); lretq; iretq; sysretq
E
  same_listing -dr gnu.o
  same_listing -d -Mintel gnu.o
  same_listing -d -Msuffix gnu.o
}

@test "Intel operands" {
  same_object <<'E'
.intel_syntax noprefix
count = 4
mov eax, [rbx + rcx*4 + 8]; mov eax, [8 + 4*rcx + rbx]; mov eax, 8[rbx][rcx*count]; mov eax, [(rax)+rsp]
mov eax, DWORD PTR fs:[rax]; mov rax, QWORD PTR fs:40; mov eax, [rip + table]; mov eax, table[rip+4]
mov eax, table; mov eax, OFFSET table; mov eax, OFFSET FLAT:table+4; mov eax, count; mov eax, [count]
mov eax, 1 shl 4 or 1; mov eax, -(2 + 3) * 2; lea rax, [rbx - count * 2]; mov al, 'a'
jmp rax; jmp [rax]; jmp QWORD PTR table[rip]; call [QWORD PTR table[rip]]; jmp short table; jmp $+2; call f@PLT
fld TBYTE PTR [rax]; fsub st(2), st; fsubp st(1), st; movsx eax, BYTE PTR [rax]; movsxd rax, ecx; rep stosd
vaddps zmm0{k1}{z}, zmm1, DWORD BCST [rax]; vaddps zmm0, zmm1, [rax]{1to16}; vaddps zmm0, zmm1, zmm2{rn-sae}
push 1; push OFFSET table; push table; mov BYTE PTR [rax], 1; shl eax, cl; enter 1, 2; iretq; pushfq
table:
.att_syntax
mov %eax, %ebx
E
}

@test "boot code" {
  same_object <<'E'
.code16
start: cli; xor %ax, %ax; mov %ax, %ds; mov %eax, %es; ljmp $0, $next
next: lgdt table; lgdtl table; mov %cr0, %eax; mov 2(%bx,%si), %al; mov (%bp), %al; mov table, %ax
call start; calll start; jmp start; jmp far; jne far; push $1; pushl $1; pusha; int $0x10; ljmpl $8, $wide
lodsb; outb %al, $0x92; mov (%eax), %ax; jcxz start; loop start; retl; iret
.skip 200
far:
.code16gcc
push $1; call start; ret; leave
.code32
wide: mov table, %eax; inc %eax; push %ds; jmp start; call elsewhere; lcall *(%eax); mov (%bx), %ax; pushw $1
table: .word 0
.org 510
.word 0xaa55
E
}

@test "what gcc and clang write" {
  printf '#define XXH_STATIC_LINKING_ONLY\n#define XXH_IMPLEMENTATION\n#define XXH_NO_XXH3\n#include <xxhash.h>\n' >test.c
  cat >>test.c <<'E'
_Thread_local long counter;
double scale(double *to, const int *from, int n) {
  for (int i = 0; i < n; i++)
    to[i] = from[i] * 1.5 + counter++;
  return __builtin_printf("%s %Lf\n", "done", n * 2.5L);
}
E
  for compiler in 'gcc -O0' 'gcc -O2 -g -fPIC' 'gcc -O3 -march=x86-64-v4 -masm=intel' \
    'gcc -O1 -gdwarf-4 -ffunction-sections -mcmodel=large' 'clang -O1 -g -fno-integrated-as'; do
    $compiler -S test.c
    same_object_for test.s
    same_listing -dr gnu.o
  done
}
