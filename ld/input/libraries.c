// Binds names to shared libraries, and decides which libraries the output needs.
#include "ld/input/libraries.h"

#include "ld/input/symbols.h"
#include "ld/reports/reports.h"

enum { MOST_LIBRARIES = UINT16_MAX };

InputFile *register_library(Link *link, InputFile *file) {
  if (file->error)
    fatal("%s: %s", file->path, file->error);
  uint32_t number = name_table_intern(&link->sonames, text_of(file->library->soname));
  if (number == MOST_LIBRARIES)
    fatal("more than %d shared libraries", MOST_LIBRARIES);
  if (number == link->known_libraries.count)
    vector_push(&link->known_libraries, file);
  return link->known_libraries.items[number];
}

// ---- Looking names up ----

static uint32_t find_symbol_in(const InputFile *file, const Symbol *symbol, uint32_t hash) {
  return find_in_library(file, symbol_name(symbol), hash, symbol_version_name(symbol));
}

void bind_to_libraries(Link *link, Symbol *symbol) {
  if (symbol->state != SYMBOL_UNDEFINED || symbol->visibility != STV_DEFAULT ||
      symbol->libraries_checked == link->libraries.count)
    return;
  uint32_t hash = elf_gnu_hash(symbol_name(symbol));
  for (; symbol->libraries_checked < link->libraries.count; symbol->libraries_checked++) {
    InputFile *file = link->libraries.items[symbol->libraries_checked];
    uint32_t index = find_symbol_in(file, symbol, hash);
    if (!index)
      continue;
    const ElfSymbol *entry = &file->elf_symbols.items[index];
    unsigned type = ELF64_ST_TYPE(entry->st_info);
    symbol->state = SYMBOL_SHARED;
    symbol->file = file;
    symbol->index = index;
    symbol->type = type == STT_GNU_IFUNC ? STT_FUNC : type; // The loader calls the resolver.
    symbol->binding = ELF64_ST_BIND(entry->st_info);
    symbol->size = entry->st_size;
    return;
  }
}

bool is_still_wanted(Link *link, Symbol *symbol, bool is_looking_back) {
  if (!symbol->is_wanted || symbol->is_assigned || (is_looking_back && symbol->is_provided))
    return false;
  bind_to_libraries(link, symbol);
  if (symbol->state != SYMBOL_UNDEFINED)
    return false;
  return !is_looking_back || symbol->is_required ||
         !(allows_library_undefined(&link->options) || is_defined_at_run_time(link, symbol));
}

const ElfVersion *imported_version(const Symbol *symbol) {
  const ElfVersions *versions = &symbol->file->library->versions;
  uint16_t entry = elf_symbol_version(versions, symbol->index) & VERSION_INDEX_MASK;
  return entry >= FIRST_NAMED_VERSION ? elf_version(versions, entry) : NULL;
}

// ---- Which libraries are needed ----

// A reference with a version was settled when its library was linked, so it asks for nothing.
void add_library_references(Link *link, InputFile *file) {
  const ElfSymbols *symbols = &file->elf_symbols;
  for (uint32_t i = MAX(symbols->first_global, 1), end = end_of_references(file); i < end; i++) {
    if (symbols->items[i].st_shndx != SHN_UNDEF)
      continue;
    Symbol *symbol = intern_symbol(link, elf_symbol_name(symbols, i));
    symbol->is_named_by_library = true;
    if (symbol->is_traced)
      report("%s: reference to %s", file->path, symbol->name);
    if (ELF64_ST_BIND(symbols->items[i].st_info) == STB_WEAK ||
        elf_symbol_version(&file->library->versions, i) >= FIRST_NAMED_VERSION)
      continue;
    if (!symbol->file)
      symbol->file = file;
    vector_push(&file->library->references, symbol);
    if (!file->library->is_dependency)
      want_symbol(link, symbol);
  }
}

static bool is_dependency_of_needed(const Link *link, const InputFile *file) {
  vector_each (needed, &link->libraries)
    vector_each (soname, &(*needed)->library->dependencies)
      if (string_equal(*soname, file->library->soname))
        return true;
  return false;
}

// Also drops from the list of wanted symbols those that have been defined.
static const Symbol *find_wanted_definition(Link *link, const InputFile *file,
                                            bool is_looking_back) {
  SymbolVector *wanted = &link->symbols.wanted;
  uint32_t kept = 0;
  vector_each (symbol, wanted)
    if (is_still_wanted(link, *symbol, false))
      wanted->items[kept++] = *symbol;
  wanted->count = kept;
  vector_each (next, wanted) {
    Symbol *symbol = *next;
    if (symbol->visibility == STV_DEFAULT &&
        find_symbol_in(file, symbol, elf_gnu_hash(symbol_name(symbol))) &&
        is_still_wanted(link, symbol, is_looking_back) &&
        (symbol->is_required || !is_dependency_of_needed(link, file)))
      return symbol;
  }
  return NULL;
}

static void trace_definitions(const Link *link, const InputFile *file) {
  vector_each (name, &link->options.traced_symbols)
    if (find_in_library(file, text_of(*name), elf_gnu_hash(text_of(*name)), NULL))
      report("%s: definition of %s", file->path, *name);
}

void add_library(Link *link, InputFile *file, bool as_needed, bool is_looking_back) {
  if (file->library->is_needed)
    return;
  if (as_needed && !(file->loaded_for = find_wanted_definition(link, file, is_looking_back)))
    return;
  if (is_looking_back)
    warn_of_backward_reference(link, file->loaded_for, file);
  if (link->options.trace_files)
    print_line("%s", file->path);
  file->library->is_needed = file->library->is_loaded_at_run_time = true;
  file->number = link->libraries.count;
  vector_push(&link->libraries, file);
  trace_definitions(link, file);
  if (!file->library->is_dependency)
    add_library_references(link, file);
}
