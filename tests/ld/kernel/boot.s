# From a Multiboot loader's 32-bit mode to 64-bit C.
.set HIGH, 0xffffffff80000000
.set MAGIC, 0x1badb002
.set HAS_ADDRESSES, 1 << 16

.section .multiboot, "a"
header: .long MAGIC, HAS_ADDRESSES, -(MAGIC + HAS_ADDRESSES)
  .long header, image_start, image_end, memory_end, boot

.section .boot, "ax"
.code32
.globl boot
boot:
  # Map the first 2 MiB both at zero and at HIGH.
  movl $middle_table - HIGH + 3, top_table - HIGH
  movl $middle_table - HIGH + 3, top_table - HIGH + 511 * 8
  movl $bottom_table - HIGH + 3, middle_table - HIGH
  movl $bottom_table - HIGH + 3, middle_table - HIGH + 510 * 8
  movl $0x83, bottom_table - HIGH
  mov $top_table - HIGH, %eax
  mov %eax, %cr3
  mov $0x620, %eax # Large addresses, and SSE.
  mov %eax, %cr4
  mov $0xc0000080, %ecx # Long mode.
  rdmsr
  or $0x100, %eax
  wrmsr
  mov $0x80000013, %eax # Paging.
  mov %eax, %cr0
  lgdt descriptors
  ljmp $8, $long_mode

.code64
long_mode:
  mov $stack_top, %rsp
  mov $kernel_main, %rax
  call *%rax

descriptors: # The unused first entry holds the table's own limit and address.
  .word 15
  .long descriptors
  .word 0
  .quad 0x00209a0000000000

.bss
.balign 4096
top_table: .skip 4096
middle_table: .skip 4096
bottom_table: .skip 4096
  .skip 8192
stack_top:

.section .note.GNU-stack, ""
