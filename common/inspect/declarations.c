// Chooses among the definitions at a symbol's address as binutils 2.40 does, since nm -l must print
// the same.
//
// binutils reads units only until one has an answer, and next time tries those that it has read
// first, from the last. Any definition will do that has a file, and whose name is part of the
// symbol's. After a hundred searches it starts with a table of the exact names in the units read,
// and that also holds functions written in assembly, which have no file.
#include "common/inspect/declarations.h"

enum { SEARCHES_BEFORE_TABLE = 100, NEVER_TRIED = UINT32_MAX };

// Lower is sooner.
static uint32_t turn_of(const DeclarationFinder *finder, const DwarfDefinition *definition,
                        const Symbol *symbol) {
  if (!definition->name)
    return NEVER_TRIED;
  bool is_read = definition->unit < finder->units_read;
  bool is_in_table = is_read && finder->search_count > SEARCHES_BEFORE_TABLE &&
                     (definition->declared.has_file || symbol->type == STT_FUNC);
  if (is_in_table && string_equal(symbol->name, definition->name))
    return 0;
  if (!definition->declared.has_file || !strstr(symbol->name, definition->name))
    return NEVER_TRIED;
  return is_read ? finder->units_read - definition->unit : definition->unit + 1;
}

const DwarfDefinition *find_declaration(DeclarationFinder *finder, const Symbol *symbol,
                                        uint64_t address) {
  finder->search_count++;
  const DwarfRange *range = symbol->type == STT_FUNC
                                ? dwarf_functions_at(finder->definitions, address)
                                : dwarf_variables_at(finder->definitions, address);
  const DwarfDefinition *best = NULL;
  for (uint32_t best_turn = NEVER_TRIED; range && best_turn;
       range = dwarf_range_at(range->around, address)) {
    uint32_t turn = turn_of(finder, range->definition, symbol);
    if (turn < best_turn) {
      best = range->definition;
      best_turn = turn;
    }
  }
  finder->units_read =
      MAX(finder->units_read, best ? best->unit + 1 : finder->definitions->unit_count);
  return best;
}
