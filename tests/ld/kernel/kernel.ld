/* A kernel that is loaded at 1 MiB, and runs in the top 2 GiB of the address space. */
OUTPUT_FORMAT(elf64-x86-64)
ENTRY(boot)

HIGH = 0xffffffff80000000;

PHDRS {
  boot PT_LOAD FLAGS(5);
  text PT_LOAD;
  data PT_LOAD;
}

SECTIONS {
  . = 1M;
  image_start = .;
  .boot : { KEEP(*(.multiboot)) *(.boot) } :boot =0

  . = ALIGN(4K) + HIGH;
  .text : AT(ADDR(.text) - HIGH) { *(.text .text.*) } :text =0xcc
  .rodata : { *(.rodata .rodata.*) }
  .steps : {
    PROVIDE(steps_start = .);
    KEEP(*(SORT(.step.*)))
    PROVIDE(steps_end = .);
  }

  . = ALIGN(4K);
  .data : { *(.data) } :data
  image_end = . - HIGH;
  .bss : { *(COMMON .bss) }
  memory_end = . - HIGH;

  /DISCARD/ : { *(.eh_frame .note.* .comment) }
}

ASSERT(memory_end <= 2M, "the kernel must fit in the one page that boot maps")
