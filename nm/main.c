// nm lists the symbols of each file: it reads them, chooses some, sorts those and prints them.
#include "common/inspect/files.h"
#include "nm/demangle_filter.h"
#include "nm/options.h"
#include "nm/print.h"

static bool is_wanted(const Symbol *symbol) {
  bool is_undefined = symbol_is_undefined(symbol);
  if (symbol_is_for_debuggers(symbol) && !options.debugging)
    return false;
  if (options.order == BY_SIZE && (is_undefined || symbol->section == &absolute_section))
    return false;
  if (options.only_undefined)
    return is_undefined;
  if (options.only_defined && is_undefined)
    return false;
  if (options.only_external)
    return symbol->binding != STB_LOCAL || is_undefined || symbol_is_common(symbol);
  return !options.no_weak || symbol->binding != STB_WEAK;
}

static Lineup choose_symbols(const SymbolList *symbols, Arena *arena) {
  Lineup lineup = {ARENA_ARRAY(arena, SortEntry, symbols->count)};
  vector_each (symbol, symbols)
    if (is_wanted(symbol))
      lineup.entries[lineup.count++].value = (uintptr_t)symbol;
  return lineup;
}

static ElfError gather_symbols(Object *object, SymbolList *symbols) {
  if (read_link_time_symbols(object, symbols)) {
    symbols->count = options.dynamic ? 0 : symbols->count;
    return ELF_OK;
  }
  ElfError error = read_symbols(object, options.dynamic ? SHT_DYNSYM : SHT_SYMTAB, symbols);
  if (error || !options.synthetic || !symbols->count)
    return error;
  SymbolList dynamic = *symbols;
  if (!options.dynamic)
    error = read_symbols(object, SHT_DYNSYM, &dynamic);
  add_stub_symbols(object, &dynamic, symbols);
  return error;
}

static void list_object(Object *object) {
  SymbolList symbols;
  ElfError error = gather_symbols(object, &symbols);
  print_object_heading(object);
  if (error) {
    complain_and_fail("%s: %s", object->name, elf_error_text(error));
    return;
  }
  if (!symbols.count && !options.quiet)
    complain("%s: no symbols", object->name);
  Lineup lineup = choose_symbols(&symbols, object->arena);
  sort_symbols(&lineup, object->arena);
  print_symbols(object, lineup);
}

int main(int argc, char **argv) {
  if (text_ends_with(text_of(argv[0]), TEXT("c++filt")))
    run_demangle_filter(argc, argv);
  parse_options(argc, argv);
  for (char **path = options.paths; *path; path++) {
    InputOutcome outcome = visit_file(*path, &(Visitor){print_archive_heading, list_object});
    error_count += outcome == INPUT_UNREADABLE || outcome == INPUT_NOT_RECOGNIZED;
  }
  finish_listing(MIN(error_count, 255)); // As with GNU nm, the status counts the bad files.
}
