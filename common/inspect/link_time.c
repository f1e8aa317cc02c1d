// The symbols of an object made by gcc -flto, whose code is compiled only when it is linked.
//
// They are in ".gnu.lto_.symtab.ID". Each is a name, a group's name, a kind, a visibility, a size
// and a number. ".gnu.lto_.ext_symtab.ID" has a version, then two more bytes for each.
#include "common/dwarf/reader.h"
#include "common/inspect/symbols.h"

#define SYMBOLS_PREFIX ".gnu.lto_.symtab"

enum { KIND_DEFINED, KIND_WEAK, KIND_UNDEFINED, KIND_WEAK_UNDEFINED, KIND_COMMON };
enum { TYPE_VARIABLE = 2 };

static const Section code = {.name = "plug", .flags = SECTION_CONTENTS | SECTION_CODE};
static const Section data = {.name = "plug", .flags = SECTION_CONTENTS | SECTION_DATA};
static const Section zeros = {.name = "plug", .flags = SECTION_ALLOCATED};

static Symbol read_symbol(DwarfCursor *entries, DwarfCursor *extras) {
  Symbol symbol = {.name = dwarf_string(entries), .is_synthetic = true};
  dwarf_string(entries);
  uint8_t kind = dwarf_byte(entries);
  dwarf_take(entries, 1 + 8 + 4);
  bool is_variable = dwarf_byte(extras) == TYPE_VARIABLE, is_zeroed = dwarf_byte(extras);
  symbol.binding = kind == KIND_WEAK || kind == KIND_WEAK_UNDEFINED ? STB_WEAK : STB_GLOBAL;
  if (kind == KIND_COMMON)
    symbol.section = &common_section;
  else if (kind >= KIND_UNDEFINED)
    symbol.section = &undefined_section;
  else
    symbol.section = !is_variable ? &code : is_zeroed ? &zeros : &data;
  return symbol;
}

static void read_table(Object *object, const Section *table, SymbolList *symbols) {
  const char *id = table->name + strlen(SYMBOLS_PREFIX);
  const Section *more = object_find_section(object, format_string(".gnu.lto_.ext_symtab%s", id));
  DwarfCursor entries = dwarf_cursor(section_bytes(object, table), 0);
  DwarfCursor extras = dwarf_cursor(more ? section_bytes(object, more) : TEXT(""), 1);
  while (entries.next != entries.end) {
    Symbol symbol = read_symbol(&entries, &extras);
    if (!entries.has_failed)
      vector_push_in(object->arena, symbols, symbol);
  }
}

bool read_link_time_symbols(Object *object, SymbolList *symbols) {
  *symbols = (SymbolList){0};
  vector_each (section, &object->sections) {
    if (((*section)->flags & SECTION_EXCLUDED) &&
        string_starts_with((*section)->name, SYMBOLS_PREFIX)) {
      read_table(object, *section, symbols);
      object->is_link_time = true;
    }
  }
  return object->is_link_time;
}
