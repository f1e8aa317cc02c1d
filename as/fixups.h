// Fixups: each becomes a number in its section, or a relocation for the linker.
#pragma once

#include "as/sections.h"

void apply_fixups(Section *section, const FixupVector *fixups);

// The relocations that .reloc asks for, at the address that `label` turns out to have.
void add_explicit_relocation(SymbolId label, uint8_t type, Value value);
void apply_explicit_relocations(void);
