// Printing names that come from a file, and so may hold anything.
#pragma once

#include "common/base/buffer.h"
#include "objdump/dump.h"

// Control characters would reach the terminal, so they are shown as ^X.
void put_visible(Buffer *out, const char *name);

// A symbol's name, demangled if that is on; and then its "@VERSION", if it has one.
void put_bare_name(Buffer *out, const Symbol *symbol);
void put_version(Buffer *out, const Object *object, const Symbol *symbol);

const char *relocation_type_name(const ElfRelocation *relocation);

// The symbol that a relocation names. For none, or one that does not exist, that is "*ABS*".
const Symbol *relocation_symbol(const SymbolList *symbols, const ElfRelocation *relocation);

// As in "puts@GLIBC_2.2.5-0x4".
void put_relocation_target(Buffer *out, const Dump *dump, const ElfRelocation *relocation,
                           bool is_dynamic, unsigned addend_digits);
