// The procedure linkage table (PLT): stubs that jump through slots which the loader fills.
#include "ld/relocations/target.h"
#include "ld/tables/tables.h"

// .got.plt starts with the address of .dynamic and two words for the loader's lazy binding.
enum { RESERVED_PLT_SLOTS = 3 };

// With indirect-branch tracking every target starts with endbr64. That leaves no room in one stub
// for both the jump and the lazy binding, so calls go to a second table.
static bool has_second_plt(const Link *link) {
  return link->options.branch_tracking_plt || (link->x86_features & GNU_PROPERTY_X86_FEATURE_1_IBT);
}

static TableId plt_relocation_table(const Link *link) {
  return link->is_dynamic ? TABLE_PLT_RELOCATIONS : TABLE_STATIC_PLT_RELOCATIONS;
}

void size_plt(Link *link) {
  uint64_t count = link->plt_symbols.count;
  for (uint32_t i = 0; i < count; i++)
    slots_of(link, link->plt_symbols.items[i])->plt = i;
  table(link, TABLE_PLT)->size = count ? (1 + count) * PLT_STUB_SIZE : 0;
  table(link, TABLE_SECOND_PLT)->size = has_second_plt(link) ? count * PLT_STUB_SIZE : 0;
  table(link, plt_relocation_table(link))->size = count * sizeof(Elf64_Rela);
  if (count || link->is_dynamic || link->needs_got_base || table(link, TABLE_GOT)->size)
    table(link, TABLE_PLT_GOT)->size = (RESERVED_PLT_SLOTS + count) * WORD_SIZE;
}

// ---- Filling ----

// Until a function is bound, its slot points at code that pushes the stub's number and jumps to the
// head of the table, which calls the loader.
static uint64_t binding_stub_address(const Link *link, uint32_t stub) {
  return table_address(link, TABLE_PLT) + (1 + (uint64_t)stub) * PLT_STUB_SIZE;
}

uint64_t plt_stub_address(const Link *link, uint32_t stub) {
  if (has_second_plt(link))
    return table_address(link, TABLE_SECOND_PLT) + (uint64_t)stub * PLT_STUB_SIZE;
  return binding_stub_address(link, stub);
}

typedef struct {
  char *next;
  uint64_t address;
} Code;

static void emit(Code *code, Text bytes) {
  code->next = mempcpy(code->next, bytes.bytes, bytes.length);
  code->address += bytes.length;
}

static void emit_with_operand(Code *code, Text opcode, uint32_t operand) {
  emit(code, opcode);
  emit(code, (Text){(const char *)&operand, sizeof operand});
}

static void emit_relative(Code *code, Text opcode, uint64_t target) {
  uint64_t distance = target - (code->address + opcode.length + 4);
  if (!fits_int32(distance))
    fatal("the PLT is more than 2 GiB from the GOT");
  emit_with_operand(code, opcode, distance);
}

#define END_BRANCH TEXT("\xf3\x0f\x1e\xfa")
#define JUMP TEXT("\xe9")
#define JUMP_THROUGH TEXT("\xff\x25")
#define PUSH TEXT("\x68")
#define PUSH_FROM TEXT("\xff\x35")

// Returns where the slot points until it is bound.
static uint64_t emit_stubs(const Link *link, Code *first, Code *second, uint32_t stub,
                           uint64_t slot) {
  if (has_second_plt(link)) {
    emit(second, END_BRANCH);
    emit_relative(second, JUMP_THROUGH, slot);
    emit(second, TEXT("\x66\x0f\x1f\x44\0\0")); // A no-op.
  } else {
    emit_relative(first, JUMP_THROUGH, slot);
  }
  uint64_t binding_code = first->address;
  if (has_second_plt(link))
    emit(first, END_BRANCH);
  emit_with_operand(first, PUSH, stub);
  emit_relative(first, JUMP, table_address(link, TABLE_PLT));
  if (has_second_plt(link))
    emit(first, TEXT("\x66\x90"));
  return binding_code;
}

static Elf64_Rela plt_relocation(const Link *link, const Symbol *symbol, uint64_t slot) {
  if (symbol->is_preemptible)
    return (Elf64_Rela){slot,
                        ELF64_R_INFO(slots_of(link, symbol)->dynamic_index, R_X86_64_JUMP_SLOT), 0};
  uint64_t resolver =
      symbol->section ? address_in_section(symbol->section, symbol->value) : symbol->value;
  return (Elf64_Rela){slot, R_X86_64_IRELATIVE, resolver};
}

void fill_plt(Link *link) {
  uint64_t *slots = allocate_table(link, TABLE_PLT_GOT);
  if (has_table(link, TABLE_DYNAMIC))
    slots[0] = table_address(link, TABLE_DYNAMIC);
  if (!link->plt_symbols.count)
    return;
  uint64_t got = table_address(link, TABLE_PLT_GOT);
  Elf64_Rela *relocations = allocate_table(link, plt_relocation_table(link));
  Code first = {allocate_table(link, TABLE_PLT), table_address(link, TABLE_PLT)};
  Code second = {allocate_table(link, TABLE_SECOND_PLT), table_address(link, TABLE_SECOND_PLT)};
  emit_relative(&first, PUSH_FROM, got + WORD_SIZE);
  emit_relative(&first, JUMP_THROUGH, got + 2 * WORD_SIZE);
  emit(&first, TEXT("\x0f\x1f\x40\0")); // A no-op.
  for (uint32_t stub = 0; stub < link->plt_symbols.count; stub++) {
    uint64_t slot = got + (RESERVED_PLT_SLOTS + (uint64_t)stub) * WORD_SIZE;
    slots[RESERVED_PLT_SLOTS + stub] = emit_stubs(link, &first, &second, stub, slot);
    relocations[stub] = plt_relocation(link, link->plt_symbols.items[stub], slot);
  }
}
