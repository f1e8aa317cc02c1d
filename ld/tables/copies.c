// Copy relocations. Code in an executable reaches `stderr` or `environ` as if it were its own, so
// the executable makes room for the variable, the loader copies the library's value there, and
// every module, the library too, uses that copy.
#include "ld/input/libraries.h"
#include "ld/input/symbols.h"
#include "ld/reports/reports.h"
#include "ld/tables/tables.h"

static bool is_constant(const InputFile *library, uint64_t address) {
  const ElfSegment *segments = library->elf.segments;
  for (const ElfSegment *next = segments; next < segments + library->elf.segment_count; next++)
    if ((next->p_type == PT_GNU_RELRO || (next->p_type == PT_LOAD && !(next->p_flags & PF_W))) &&
        address - next->p_vaddr < next->p_memsz)
      return true;
  return false;
}

// A symbol does not record its alignment. It is at most that of its section and of its address.
static unsigned alignment_log2_of(const InputFile *library, uint32_t index) {
  uint32_t section = elf_symbol_section(&library->elf_symbols, index);
  uint64_t limit =
      section < library->elf.section_count ? library->elf.sections[section].sh_addralign : 1;
  return __builtin_ctzll(library->elf_symbols.items[index].st_value | MAX(limit, 1) | 1 << 30);
}

static void make_copy(Link *link, Symbol *symbol) {
  const ElfSymbol *entry = &symbol->file->elf_symbols.items[symbol->index];
  if (ELF64_ST_VISIBILITY(entry->st_other) == STV_PROTECTED)
    report_error("%s: copy relocation against non-copyable protected symbol `%s'; recompile the "
                 "program with -fPIC",
                 symbol->file->path, display_name(link, symbol));
  if (!symbol->size)
    warn(link, "warning: dynamic variable `%s' is zero size", display_name(link, symbol));
  InputSection *room = table(
      link, is_constant(symbol->file, entry->st_value) ? TABLE_CONSTANT_COPIES : TABLE_COPIES);
  unsigned alignment_log2 = alignment_log2_of(symbol->file, symbol->index);
  room->alignment_log2 = MAX(room->alignment_log2, alignment_log2);
  symbol->section = room;
  symbol->value = align_up(room->size, (uint64_t)1 << alignment_log2);
  room->size = symbol->value + MAX(symbol->size, 1);
  vector_push(&link->table_words, (TableWord){room, symbol->value, symbol, R_X86_64_COPY, true});
}

// The variables of one library that are copied, by their address there.
typedef struct {
  NameTable addresses;
  SymbolVector symbols;
} Copies;

static Text address_key(const InputFile *library, uint32_t index) {
  return (Text){(const char *)&library->elf_symbols.items[index].st_value, sizeof(uint64_t)};
}

static void share_copy(Link *link, Symbol *alias, const Symbol *copied) {
  alias->section = copied->section;
  alias->value = copied->value;
  alias->is_in_object = alias->is_preemptible = true;
  alias->needs |= NEEDS_DYNAMIC_SYMBOL;
  give_slots(link, alias);
}

// The library may know the variable by another name, as libc knows `environ` as `__environ`.
static void move_aliases(Link *link, const InputFile *library, const Copies *copies) {
  const ElfSymbols *symbols = &library->elf_symbols;
  for (uint32_t i = symbols->first_global; i < symbols->count; i++) {
    if (ELF64_ST_TYPE(symbols->items[i].st_info) != STT_OBJECT || !elf_symbol_section(symbols, i))
      continue;
    uint32_t number = name_table_find(&copies->addresses, address_key(library, i));
    if (number == NO_NAME)
      continue;
    Symbol *alias = intern_symbol(link, elf_symbol_name(symbols, i));
    bind_to_libraries(link, alias);
    if (alias->state == SYMBOL_SHARED && alias->file == library && alias->index == i)
      share_copy(link, alias, copies->symbols.items[number]);
  }
}

void copy_library_data(Link *link, SymbolVector symbols) {
  Copies *by_library = NEW_ARRAY(Copies, link->libraries.count);
  vector_each (next, &symbols) {
    Symbol *symbol = *next;
    Copies *copies = &by_library[symbol->file->number];
    uint32_t number =
        name_table_intern(&copies->addresses, address_key(symbol->file, symbol->index));
    if (number < copies->symbols.count) {
      share_copy(link, symbol, copies->symbols.items[number]);
    } else {
      make_copy(link, symbol);
      vector_push(&copies->symbols, symbol);
    }
  }
  for (uint32_t i = 0; i < link->libraries.count; i++)
    if (by_library[i].symbols.count)
      move_aliases(link, link->libraries.items[i], &by_library[i]);
}
