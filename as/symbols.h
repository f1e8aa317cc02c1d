// Symbols: labels, names for values, and the nameless ones that stand for parts of expressions.
#pragma once

#include "as/sections.h"
#include "common/base/prefetch.h"

typedef enum {
  SYMBOL_UNDEFINED,
  SYMBOL_LABEL,
  SYMBOL_CONSTANT,
  SYMBOL_FORMULA, // An expression that cannot be worked out yet.
  SYMBOL_COMMON,
  SYMBOL_REGISTER,
  SYMBOL_GROUP, // Names a section group, whose header index is its offset.
} SymbolKind;

#define NAMELESS UINT32_MAX

typedef struct {
  // Of a label, its offset as in a Place. Otherwise the constant, the index of the formula, the
  // size of the common block, or the register's class * 256 + number.
  int64_t offset;
  uint32_t fragment;
  uint32_t name;
  uint32_t details; // An index in the details, or 0 while it has none.
  SymbolKind kind : 3;
  uint8_t type : 4;    // STT_...
  uint8_t binding : 4; // STB_...
  uint8_t visibility : 2;
  bool is_declared_local : 1;
  bool is_temporary : 1; // Such as .L1: it is written only if a relocation needs it.
  bool can_be_redefined : 1;
  bool is_redefinition : 1; // It took over the name of an earlier symbol.
  bool is_mentioned : 1;    // By anything but .weakref.
  bool is_in_relocation : 1;
  bool is_weak_reference : 1; // The alias that .weakref makes, or
  bool is_weak_target : 1;    // the symbol that it stands for.
  bool is_dropped : 1;        // By .symver's `remove`.
  bool is_late : 1;           // It is in `late_symbols`.
  bool is_deferred : 1;       // By .eqv.
} Symbol;

// What only some symbols have.
typedef struct {
  Value size;
  SourceLine size_line;
  uint64_t alignment; // Of a common block.
  bool is_large;
  Text deferred_text; // From .eqv: it is read again at each use.
  Text written_name;  // In the object, if that is not its name in the source.
} SymbolDetails;

typedef Vector(Symbol) SymbolVector;

extern SymbolVector all_symbols;

// The symbol table lists names in order of first mention, but a temporary symbol takes its place
// only when GNU as would first have needed more of it than its address.
typedef struct {
  SymbolId id;
  SymbolId before; // The next symbol that was made.
} LateSymbol;

typedef Vector(LateSymbol) LateSymbolVector;

extern LateSymbolVector late_symbols;

static inline Symbol *symbol_at(SymbolId id) {
  return &all_symbols.items[id];
}

// The address of a label, or the value of a constant.
static inline uint64_t symbol_address(const Symbol *symbol) {
  return fragments.items[symbol->fragment].shift + symbol->offset;
}

// For a loop over values: asks for the symbols of one that is far ahead, and for the fragments of
// those of a nearer one.
enum { FAR_AHEAD = 16, NEAR_AHEAD = 8 };

static inline void prefetch_values(Value far, Value near) {
  prefetch(symbol_at(far.plus));
  prefetch(symbol_at(far.minus));
  prefetch(&fragments.items[symbol_at(near.plus)->fragment]);
  prefetch(&fragments.items[symbol_at(near.minus)->fragment]);
}

static inline bool is_global(const Symbol *symbol) {
  return symbol->binding == STB_GLOBAL || symbol->binding == STB_GNU_UNIQUE;
}

// A call or jump to what another module may define goes through the PLT, whether it says so or not.
static inline bool may_need_plt(Value target, unsigned code_size) {
  const Symbol *symbol = symbol_at(target.plus);
  return code_size == 8 && target.plus && !target.minus && !target.addend &&
         (symbol->kind != SYMBOL_LABEL || symbol->binding != STB_LOCAL);
}

// Makes room for the symbols that a source of that size probably has.
void start_symbols(size_t source_size);

Text symbol_name(const Symbol *symbol);
const char *symbol_name_for_message(SymbolId id);
SymbolDetails *symbol_details(SymbolId id);

// The symbol that a name now stands for; 0 if there is none.
SymbolId find_symbol(Text name);

// The same, but a new name gets an undefined symbol.
SymbolId symbol_named(Text name);

SymbolId new_nameless_symbol(SymbolKind kind, uint32_t fragment, int64_t offset);

static inline SymbolId label_at(Place place) {
  return new_nameless_symbol(SYMBOL_LABEL, place.fragment, place.offset);
}

// The value of `.`
Value current_location(void);

// A symbol with a name in the object, but that the source cannot refer to.
SymbolId new_unlisted_symbol(Text name, SymbolKind kind, uint8_t type);

SymbolId section_symbol(Section *section);

// The symbol to define: a new one, if the name had a value that may be replaced.
SymbolId symbol_to_define(Text name);

void place_label(SymbolId id);

// The numeric label that `1b` or `1f` means, and the definition `1:`.
SymbolId numeric_label(uint64_t number, bool is_forward);
void define_numeric_label(uint64_t number);
bool is_numeric_label(const Symbol *symbol);

// Gives a temporary symbol its place in the symbol table, should it be written: see LateSymbol.
static inline void fix_table_position(SymbolId id) {
  Symbol *symbol = symbol_at(id);
  if (symbol->is_temporary && !symbol->is_late && id) {
    symbol->is_late = true;
    vector_push(&late_symbols, (LateSymbol){id, all_symbols.count});
  }
}

// Makes sure that the symbol will be in the object.
void keep_symbol(SymbolId id);
