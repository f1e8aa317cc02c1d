// The global offset table (GOT), whose slots hold the addresses that code cannot know, and the
// procedure linkage table (PLT), whose stubs jump through such slots.
#include "ld/relocations/target.h"
#include "ld/tables/tables.h"

// .got.plt starts with the address of .dynamic and two words for the loader's lazy binding.
enum { RESERVED_PLT_SLOTS = 3 };

// ---- Assigning slots ----

void give_slots(Link *link, Symbol *symbol) {
  if (symbol->slots)
    return;
  symbol->slots = link->slots.count;
  vector_push(&link->slots, (SymbolSlots){0});
}

static uint32_t add_got_word(Link *link, Symbol *symbol, uint32_t type, bool is_for_loader) {
  InputSection *got = table(link, TABLE_GOT);
  vector_push(&link->table_words, (TableWord){got, got->size, symbol, type, is_for_loader});
  got->size += WORD_SIZE;
  return got->size / WORD_SIZE - 1;
}

static void assign_got_slots(Link *link, Symbol *symbol) {
  SymbolSlots *slots = slots_of(link, symbol);
  bool is_preemptible = symbol->is_preemptible;
  bool is_tls_unknown = is_preemptible || link->options.shared;
  bool moves = is_position_independent(&link->options) && !symbol->is_absolute;
  if (symbol->needs & NEEDS_GOT_SLOT)
    slots->got = add_got_word(link, symbol, is_preemptible ? R_X86_64_GLOB_DAT : R_X86_64_RELATIVE,
                              is_preemptible || moves);
  if (symbol->needs & NEEDS_THREAD_OFFSET_SLOT) {
    slots->thread_offset = add_got_word(link, symbol, R_X86_64_TPOFF64, is_tls_unknown);
    link->uses_static_tls |= link->options.shared;
  }
  if (symbol->needs & NEEDS_TLS_INDEX_SLOTS) {
    slots->tls_index = add_got_word(link, symbol, R_X86_64_DTPMOD64, is_tls_unknown);
    add_got_word(link, symbol, R_X86_64_DTPOFF64, is_preemptible);
  }
  if (symbol->needs & NEEDS_TLS_DESCRIPTOR) {
    slots->tls_descriptor = add_got_word(link, symbol, R_X86_64_TLSDESC, true);
    add_got_word(link, NULL, R_X86_64_NONE, false);
  }
}

typedef struct {
  SymbolVector copied;   // Libraries' data that the executable must hold.
  SymbolVector resolved; // Our own functions that are chosen at start-up.
} Deferred;

static void assign_symbol_slots(Link *link, Symbol *symbol, Deferred *deferred) {
  give_slots(link, symbol);
  assign_got_slots(link, symbol);
  if ((symbol->needs & NEEDS_FIXED_ADDRESS) && symbol->type == STT_FUNC)
    symbol->needs |= NEEDS_PLT_STUB;
  else if (symbol->needs & NEEDS_FIXED_ADDRESS)
    vector_push(&deferred->copied, symbol);
  if (symbol->needs & NEEDS_PLT_STUB)
    vector_push(symbol->is_preemptible ? &link->plt_symbols : &deferred->resolved, symbol);
}

// With indirect-branch tracking every target starts with endbr64. That leaves no room in one stub
// for both the jump and the lazy binding, so calls go to a second table.
static bool has_second_plt(const Link *link) {
  return link->options.branch_tracking_plt || (link->x86_features & GNU_PROPERTY_X86_FEATURE_1_IBT);
}

static TableId plt_relocation_table(const Link *link) {
  return link->is_dynamic ? TABLE_PLT_RELOCATIONS : TABLE_STATIC_PLT_RELOCATIONS;
}

static void size_plt(Link *link) {
  uint64_t count = link->plt_symbols.count;
  for (uint32_t i = 0; i < count; i++)
    slots_of(link, link->plt_symbols.items[i])->plt = i;
  table(link, TABLE_PLT)->size = count ? (1 + count) * PLT_STUB_SIZE : 0;
  table(link, TABLE_SECOND_PLT)->size = has_second_plt(link) ? count * PLT_STUB_SIZE : 0;
  table(link, plt_relocation_table(link))->size = count * sizeof(Elf64_Rela);
  if (count || link->is_dynamic || link->needs_got_base || table(link, TABLE_GOT)->size)
    table(link, TABLE_PLT_GOT)->size = (RESERVED_PLT_SLOTS + count) * WORD_SIZE;
}

void assign_slots(Link *link) {
  Deferred deferred = {0};
  for (uint32_t number = 0; number < symbol_count(link); number++)
    if (symbol_numbered(link, number)->needs)
      assign_symbol_slots(link, symbol_numbered(link, number), &deferred);
  vector_each (file, &link->objects)
    vector_each (symbol, &(*file)->needy_locals)
      assign_symbol_slots(link, *symbol, &deferred);
  if (link->needs_tls_module) {
    link->tls_module_slot = add_got_word(link, NULL, R_X86_64_DTPMOD64, true);
    add_got_word(link, NULL, R_X86_64_NONE, false);
  }
  // A resolver may call other libraries, so the loader must come to those stubs last.
  vector_each (symbol, &deferred.resolved)
    vector_push(&link->plt_symbols, *symbol);
  size_plt(link);
  copy_library_data(link, deferred.copied);
}

// ---- Filling the GOT ----

Elf64_Rela table_word_relocation(const Link *link, const TableWord *word) {
  const Symbol *symbol = word->symbol;
  Elf64_Rela relocation = {section_address(word->section) + word->offset, word->type, 0};
  if (symbol && symbol->is_preemptible)
    relocation.r_info = ELF64_R_INFO(slots_of(link, symbol)->dynamic_index, word->type);
  else if (word->type == R_X86_64_RELATIVE)
    relocation.r_addend = symbol->address;
  else if (symbol && word->type != R_X86_64_DTPMOD64)
    relocation.r_addend = symbol->address - link->tls_start;
  return relocation;
}

static uint64_t word_value(const Link *link, const TableWord *word) {
  enum { EXECUTABLE_MODULE = 1 };
  if (word->type == R_X86_64_RELATIVE) // Even if it is for the loader, which may add to it.
    return word->symbol->address;
  if (word->is_for_loader || word->type == R_X86_64_NONE)
    return 0;
  if (word->type == R_X86_64_DTPMOD64)
    return EXECUTABLE_MODULE;
  return word->symbol->address -
         (word->type == R_X86_64_TPOFF64 ? link->thread_pointer : link->tls_start);
}

void fill_got(Link *link) {
  char *got = allocate_table(link, TABLE_GOT);
  vector_each (word, &link->table_words)
    if (word->section == table(link, TABLE_GOT))
      store64(got + word->offset, word_value(link, word));
}

// ---- Filling the PLT ----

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
