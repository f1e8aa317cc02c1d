// The global offset table (GOT), whose slots hold the addresses that code cannot know. Each symbol
// is given what its relocations need, there and in the PLT.
#include "ld/tables/tables.h"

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
