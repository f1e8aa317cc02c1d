// Symbols as binutils shows them: from the two symbol tables, and made up for the stubs of the PLT.
#pragma once

#include "common/inspect/object.h"

typedef struct {
  const char *name;
  const Section *section;
  uint64_t value; // An address; for a common symbol, its size.
  uint64_t size;
  uint32_t index;        // In its table.
  uint8_t binding, type; // STB_ and STT_.
  uint8_t other;         // The visibility.
  bool is_dynamic : 1, is_synthetic : 1, is_from_other_file : 1;
} Symbol;

// Without the null symbol: ELF's symbol N is `items[N - 1]`. It lives in the object's arena.
typedef Vector(Symbol) SymbolList;

// `type` is SHT_SYMTAB or SHT_DYNSYM. The list is empty if the file has no such table.
ElfError read_symbols(Object *object, uint32_t type, SymbolList *symbols);

// Appends a "name@plt" for each stub, given the dynamic symbols.
void add_stub_symbols(const Object *object, const SymbolList *dynamic, SymbolList *symbols);

// An object compiled with gcc -flto lists its symbols in a section of its own. Returns whether this
// is one.
bool read_link_time_symbols(Object *object, SymbolList *symbols);

static inline bool symbol_is_undefined(const Symbol *symbol) {
  return symbol->section == &undefined_section;
}

static inline bool symbol_is_common(const Symbol *symbol) {
  return symbol->section == &common_section || symbol->section == &large_common_section;
}

static inline bool symbol_is_for_debuggers(const Symbol *symbol) {
  return symbol->type == STT_SECTION || symbol->type == STT_FILE;
}

static inline bool symbol_is_object(const Symbol *symbol) {
  return symbol->type == STT_OBJECT || symbol->type == STT_COMMON;
}

// The letter that nm prints, such as 'T'.
char symbol_letter(const Symbol *symbol);

typedef struct {
  const char *name; // Null if the file has no versions, and empty if the symbol has none.
  bool is_hidden;   // name@VERSION, not name@@VERSION.
} SymbolVersion;

// `names_base` asks for "Base", and for the version of a symbol that only names that version.
SymbolVersion symbol_version(const Object *object, const Symbol *symbol, bool names_base);
