// Symbols: labels, names for values, and the nameless ones that stand for parts of expressions.
#include "as/symbols.h"

#include "as/diagnostics.h"
#include "as/options.h"
#include "as/scan.h"
#include "common/base/names.h"

#include <stdlib.h>

SymbolVector all_symbols;
LateSymbolVector late_symbols;

static NameTable names;
static IndexVector symbol_of_name;
static Vector(SymbolDetails) details;

// Each instance of a numeric label is a symbol named ".L", the number, this, and the instance.
#define INSTANCE_MARK "\2"

void start_symbols(size_t source_size) {
  enum { BYTES_PER_SYMBOL = 200, MOST_NAMES_EXPECTED = 16000 };
  name_table_reserve(&names, MIN(source_size / BYTES_PER_SYMBOL + 1, MOST_NAMES_EXPECTED));
  vector_reserve(&all_symbols, source_size / BYTES_PER_SYMBOL);
  new_nameless_symbol(SYMBOL_CONSTANT, 0, 0);
  vector_resize(&details, 1);
}

// Compilers number their labels: .L12, .LVL7, .LVU4. The number finds such a symbol with no
// hashing, and next to its neighbours in memory. Its `name` holds the series and the number.
enum { NUMBER_BITS = 22, MOST_SERIES = 64, LONGEST_SERIES_NAME = 6 };
#define NUMBERED (1u << 31)

static struct {
  uint64_t letters;
  IndexVector symbols;
} series[MOST_SERIES];
static unsigned series_count;

// Returns 0 for a name of any other shape.
static inline uint32_t numbered_name(Text name) {
  if (name.length < 3 || name.bytes[0] != '.' || name.bytes[1] != 'L')
    return 0;
  const char *next = name.bytes + 2, *end = name.bytes + name.length;
  uint64_t letters = 0, number = 0;
  for (unsigned count = 0; !is_digit(*next); count++) {
    if (count == LONGEST_SERIES_NAME || next + 1 == end)
      return 0;
    letters |= (uint64_t)(uint8_t)*next++ << count * 8;
  }
  if (end - next > 7 || (*next == '0' && end - next > 1))
    return 0;
  for (; next < end; next++) {
    if (!is_digit(*next))
      return 0;
    number = number * 10 + (*next - '0');
  }
  unsigned index = 0;
  while (index < series_count && series[index].letters != letters)
    index++;
  if (index == MOST_SERIES || number >> NUMBER_BITS)
    return 0;
  series[index].letters = letters;
  series_count += index == series_count;
  return NUMBERED | index << NUMBER_BITS | number;
}

// Where the symbol that now has the name is recorded.
static inline SymbolId *holder_of(uint32_t name) {
  if (!(name & NUMBERED))
    return &symbol_of_name.items[name];
  IndexVector *list = &series[(name & ~NUMBERED) >> NUMBER_BITS].symbols;
  uint32_t number = name & ((1 << NUMBER_BITS) - 1);
  if (UNLIKELY(number >= list->count))
    vector_resize(list, number + 256);
  return &list->items[number];
}

static Text spell_numbered_name(uint32_t name) {
  char *text = allocate(LONGEST_NUMBER);
  store64(stpcpy(text, ".L"), series[(name & ~NUMBERED) >> NUMBER_BITS].letters);
  return text_between(text, write_unsigned(text + strlen(text), name & ((1 << NUMBER_BITS) - 1)));
}

Text symbol_name(const Symbol *symbol) {
  if (symbol->type == STT_SECTION)
    return section_of_fragment(symbol->fragment)->key.name;
  if (symbol->name == NAMELESS || details.items[symbol->details].written_name.length)
    return details.items[symbol->details].written_name;
  return symbol->name & NUMBERED ? spell_numbered_name(symbol->name)
                                 : names.names.items[symbol->name];
}

const char *symbol_name_for_message(SymbolId id) {
  Text name = symbol_name(symbol_at(id));
  if (!is_numeric_label(symbol_at(id)))
    return name.length ? text_to_string(name) : "an expression";
  char *rest;
  unsigned long number = strtoul(name.bytes + 2, &rest, 10);
  return format_string("\"%lu\" (instance number %s of a fb label)", number, rest + 1);
}

SymbolDetails *symbol_details(SymbolId id) {
  Symbol *symbol = symbol_at(id);
  if (!symbol->details) {
    symbol->details = details.count;
    vector_push(&details, (SymbolDetails){0});
  }
  return &details.items[symbol->details];
}

SymbolId new_nameless_symbol(SymbolKind kind, uint32_t fragment, int64_t offset) {
  *vector_extend(&all_symbols) =
      (Symbol){offset, fragment, NAMELESS, .kind = kind, .is_temporary = true};
  return all_symbols.count - 1;
}

SymbolId new_unlisted_symbol(Text name, SymbolKind kind, uint8_t type) {
  SymbolId id = new_nameless_symbol(kind, 0, 0);
  symbol_at(id)->is_temporary = false;
  symbol_at(id)->type = type;
  symbol_details(id)->written_name = name;
  return id;
}

Value current_location(void) {
  statement_is_repeatable = false;
  if (current->section->is_absolute)
    return (Value){.addend = (int64_t)address_of(current_place())};
  return (Value){.plus = label_at(current_place())};
}

SymbolId find_symbol(Text name) {
  uint32_t numbered = numbered_name(name);
  if (numbered)
    return *holder_of(numbered);
  uint32_t number = name_table_find(&names, name);
  return number == NO_NAME ? 0 : symbol_of_name.items[number];
}

static bool is_temporary_name(Text name) {
  if (name.length < 2 || options.keeps_locals)
    return false;
  if (name.bytes[0] == '.')
    return name.bytes[1] == 'L' || name.bytes[1] == '.';
  return text_starts_with(name, TEXT("_.L_"));
}

// Debug sections go through labels that were made long before, a function at a time but in no order
// within it. So the first look at a stretch of memory asks for all of it.
static inline void prefetch_around(const void *place) {
  enum { STRETCH = 1024, CACHE_LINE = 64 };
  static uint32_t recent[256];
  uintptr_t number = (uintptr_t)place / STRETCH;
  uint32_t *seen = &recent[number % COUNT_OF(recent)];
  if (LIKELY(*seen == (uint32_t)number))
    return;
  *seen = number;
#pragma GCC unroll 32
  for (unsigned offset = 0; offset < 2 * STRETCH; offset += CACHE_LINE)
    prefetch((const char *)(number * STRETCH + offset));
}

SymbolId symbol_named(Text name) {
  uint32_t number = numbered_name(name) ?: name_table_intern_hashed(&names, name, hash_text(name));
  if (number == symbol_of_name.count) {
    // Copies lie close together, and so are still in cache when the name is next compared.
    names.names.items[number].bytes = text_to_string(name);
    vector_push(&symbol_of_name, 0);
  }
  SymbolId *holder = holder_of(number);
  prefetch_around(holder);
  if (*holder) {
    prefetch_around(symbol_at(*holder));
    return *holder;
  }
  *holder = all_symbols.count;
  *vector_extend(&all_symbols) = (Symbol){.name = number, .is_temporary = is_temporary_name(name)};
  return all_symbols.count - 1;
}

SymbolId section_symbol(Section *section) {
  if (section->symbol)
    return section->symbol;
  SymbolId id = symbol_named(section->key.name);
  if (symbol_at(id)->kind != SYMBOL_UNDEFINED)
    id = new_nameless_symbol(SYMBOL_LABEL, 0, 0);
  *symbol_at(id) = (Symbol){.fragment = section->subsections->first_fragment,
                            .name = symbol_at(id)->name,
                            .kind = SYMBOL_LABEL,
                            .type = STT_SECTION};
  return section->symbol = id;
}

// Whatever already refers to the old symbol keeps the old value.
static SymbolId redefine(SymbolId old) {
  Symbol copy = *symbol_at(old);
  copy.kind = SYMBOL_UNDEFINED;
  copy.can_be_redefined = false;
  copy.is_redefinition = true;
  copy.is_late = false;
  symbol_at(old)->binding = STB_LOCAL;
  vector_push(&all_symbols, copy);
  return *holder_of(copy.name) = all_symbols.count - 1;
}

SymbolId symbol_to_define(Text name) {
  SymbolId id = symbol_named(name);
  const Symbol *symbol = symbol_at(id);
  if (LIKELY(symbol->kind == SYMBOL_UNDEFINED))
    return id;
  if (!symbol->can_be_redefined)
    reject("symbol `%.*s' is already defined", TEXT_ARGUMENTS(name));
  // Every use of a constant has been folded, unless it came before the definition.
  if (symbol->kind == SYMBOL_CONSTANT && symbol->is_redefinition && !symbol->is_mentioned) {
    symbol_at(id)->kind = SYMBOL_UNDEFINED;
    symbol_at(id)->can_be_redefined = false;
    return id;
  }
  id = redefine(id);
  symbol_at(id)->is_mentioned = false;
  return id;
}

void place_label(SymbolId id) {
  Symbol *symbol = symbol_at(id);
  Place place = current_place();
  if (UNLIKELY(current->section->is_absolute)) {
    symbol->kind = SYMBOL_CONSTANT;
    symbol->offset = (int64_t)address_of(place);
    return;
  }
  symbol->kind = SYMBOL_LABEL;
  symbol->fragment = place.fragment;
  symbol->offset = place.offset;
}

// How many times the numeric label has been defined.
static uint32_t *instance_count(uint64_t number) {
  static NameTable numbers;
  static IndexVector counts;
  Text key = {(const char *)&number, sizeof number};
  uint32_t index = name_table_find(&numbers, key);
  if (index == NO_NAME) {
    key.bytes = arena_copy(&permanent_arena, &number, sizeof number);
    index = name_table_intern(&numbers, key);
    vector_push(&counts, 0);
  }
  return &counts.items[index];
}

SymbolId numeric_label(uint64_t number, bool is_forward) {
  uint32_t instance = *instance_count(number) + is_forward;
  if (!instance)
    reject("backward ref to unknown label \"%lu:\"", number);
  char name[3 * LONGEST_NUMBER] = ".L";
  char *end = write_unsigned(stpcpy(write_unsigned(name + 2, number), INSTANCE_MARK), instance);
  return symbol_named(text_between(name, end));
}

void define_numeric_label(uint64_t number) {
  place_label(numeric_label(number, true));
  ++*instance_count(number);
}

bool is_numeric_label(const Symbol *symbol) {
  if (symbol->name & NUMBERED)
    return false;
  Text name = symbol_name(symbol);
  return text_starts_with(name, TEXT(".L")) && memchr(name.bytes, INSTANCE_MARK[0], name.length);
}

void keep_symbol(SymbolId id) {
  fix_table_position(id);
  symbol_at(id)->is_in_relocation = true;
}
