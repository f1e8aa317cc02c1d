// The object's symbol table: which symbols it has, in what order, and their entries.
#include "as/symbol_table.h"

#include "as/diagnostics.h"
#include "as/expression.h"
#include "as/options.h"
#include "libelf-lite/writer.h"

static uint8_t binding_of(const Symbol *symbol) {
  if (symbol->kind != SYMBOL_UNDEFINED || symbol->binding == STB_WEAK)
    return symbol->binding;
  return symbol->is_weak_target && !symbol->is_mentioned ? STB_WEAK : STB_GLOBAL;
}

// A formula that is left stands for an undefined or common symbol, and has no entry of its own.
static void check_formula(SymbolId id) {
  if (!is_global(symbol_at(id)) || symbol_at(id)->is_weak_reference)
    return;
  Value value = reduce((Value){.plus = id});
  if (symbol_at(value.plus)->kind == SYMBOL_COMMON || value.minus)
    error_at((SourceLine){0}, "can't make `%s' global: it has no address of its own",
             symbol_name_for_message(id));
}

static bool is_written(SymbolId id) {
  const Symbol *symbol = symbol_at(id);
  if (symbol->is_in_relocation)
    return true;
  if (symbol->kind == SYMBOL_FORMULA)
    check_formula(id);
  if (symbol->is_temporary || symbol->is_dropped || symbol->type == STT_SECTION ||
      symbol->kind == SYMBOL_FORMULA || symbol->kind == SYMBOL_REGISTER)
    return false;
  if (symbol->kind == SYMBOL_UNDEFINED)
    return symbol->binding != STB_WEAK && !(symbol->is_weak_target && !symbol->is_mentioned);
  return !options.strips_absolute_locals || symbol->kind != SYMBOL_CONSTANT ||
         symbol->binding != STB_LOCAL || symbol->type == STT_FILE;
}

// In order of first mention; a name that was redefined has its last value.
static IndexVector written_symbols(void) {
  IndexVector written = {0};
  bool has_file = false;
  uint32_t late = 0;
  for (SymbolId id = 1;; id++) {
    for (; late < late_symbols.count && late_symbols.items[late].before <= id; late++)
      if (symbol_at(late_symbols.items[late].id)->is_in_relocation)
        vector_push(&written, late_symbols.items[late].id);
    if (id == all_symbols.count)
      return written;
    const Symbol *symbol = symbol_at(id);
    if (symbol->is_temporary || symbol->is_redefinition)
      continue;
    SymbolId last = symbol->can_be_redefined ? find_symbol(symbol_name(symbol)) : id;
    if (last != id && symbol->is_in_relocation)
      vector_push(&written, id);
    if (is_written(last))
      vector_push(&written, last);
    if (symbol->type == STT_FILE && !has_file) { // The first file's name comes first of all.
      memmove(written.items + 1, written.items, (written.count - 1) * sizeof(SymbolId));
      written.items[0] = id;
      has_file = true;
    }
  }
}

void choose_symbols(SymbolTable *table) {
  IndexVector written = written_symbols();
  table->indexes = NEW_ARRAY(uint32_t, all_symbols.count);
  for (int wants_global = false; wants_global <= true; wants_global++) {
    table->first_global = table->order.count + 1;
    vector_each (id, &written) {
      if ((binding_of(symbol_at(*id)) != STB_LOCAL) != wants_global)
        continue;
      vector_push(&table->order, *id);
      table->indexes[*id] = table->order.count;
    }
  }
}

static uint64_t final_size(SymbolId id) {
  if (!symbol_at(id)->details)
    return 0;
  const SymbolDetails *details = symbol_details(id);
  Value size = reduce(details->size);
  if (!is_constant(size))
    error_at(details->size_line, ".size expression for %s does not evaluate to a constant",
             symbol_name_for_message(id));
  return size.addend;
}

static void describe_symbol(SymbolTable *table, SymbolId id, uint32_t index) {
  const Symbol *symbol = symbol_at(id);
  Elf64_Sym *entry = &table->entries.items[index];
  uint8_t type = symbol->type;
  *entry = (Elf64_Sym){.st_other = symbol->visibility, .st_size = final_size(id)};
  if (symbol->kind == SYMBOL_LABEL) {
    const Section *section = section_of_fragment(symbol->fragment);
    entry->st_value = symbol_address(symbol);
    table->large_section_indexes.items[index] =
        elf_set_symbol_section(entry, section->header_index);
    type = section->flags & SHF_TLS && type != STT_SECTION ? STT_TLS : type;
  } else if (symbol->kind == SYMBOL_GROUP) {
    table->large_section_indexes.items[index] = elf_set_symbol_section(entry, symbol->offset);
  } else if (symbol->kind == SYMBOL_CONSTANT) {
    entry->st_value = symbol->offset;
    entry->st_shndx = SHN_ABS;
  } else if (symbol->kind == SYMBOL_COMMON) {
    entry->st_value = symbol_details(id)->alignment;
    entry->st_shndx = symbol_details(id)->is_large ? SHN_X86_64_LARGE_COMMON : SHN_COMMON;
  }
  entry->st_info = ELF64_ST_INFO(binding_of(symbol), type);
  entry->st_name =
      string_table_add(&table->names, type == STT_SECTION ? TEXT("") : symbol_name(symbol));
  table->uses_gnu_extensions |= type == STT_GNU_IFUNC || symbol->binding == STB_GNU_UNIQUE;
}

void describe_symbols(SymbolTable *table) {
  vector_resize(&table->entries, table->order.count + 1);
  vector_resize(&table->large_section_indexes, table->order.count + 1);
  vector_reserve(&table->names.strings, table->entries.count);
  string_table_add(&table->names, TEXT(""));
  for (uint32_t i = 0; i < table->order.count; i++)
    describe_symbol(table, table->order.items[i], i + 1);
  string_table_finish(&table->names);
  vector_each (entry, &table->entries)
    entry->st_name = string_table_offset(&table->names, entry->st_name);
}
