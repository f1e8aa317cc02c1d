// Which function or variable of the debugging information a symbol stands for.
#pragma once

#include "common/dwarf/definitions.h"
#include "common/inspect/symbols.h"

// Starts with only `definitions` set. An answer can depend on the searches before it.
typedef struct {
  const DwarfDefinitions *definitions;
  uint32_t search_count, units_read;
} DeclarationFinder;

// `address` is the symbol's, as dwarf_address gives it. Null if nothing fits.
const DwarfDefinition *find_declaration(DeclarationFinder *finder, const Symbol *symbol,
                                        uint64_t address);
