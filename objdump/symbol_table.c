// objdump -t and -T: the symbols, in the file's order.
#include "common/inspect/batches.h"
#include "common/inspect/columns.h"
#include "common/inspect/demangle.h"
#include "common/inspect/json.h"
#include "common/inspect/listing.h"
#include "objdump/dump.h"
#include "objdump/options.h"
#include "objdump/section_filter.h"

typedef struct {
  const Object *object;
  const Symbol *symbols;
  ElfSymbols entries;
} Table;

static uint64_t common_alignment(const Table *table, const Symbol *symbol) {
  return symbol->index < table->entries.count ? table->entries.items[symbol->index].st_value : 0;
}

static char scope_letter(const Symbol *symbol) {
  if (symbol->binding == STB_GLOBAL)
    return symbol_is_undefined(symbol) || symbol_is_common(symbol) ? ' ' : 'g';
  return symbol->binding == STB_LOCAL ? 'l' : symbol->binding == STB_GNU_UNIQUE ? 'u' : ' ';
}

static void put_flag_letters(Buffer *out, const Symbol *symbol) {
  enum { SCOPE = 1, STRENGTH = 2, INDIRECTION = 5, TABLE = 6, TYPE = 7 };
  char flags[] = "         ";
  flags[SCOPE] = scope_letter(symbol);
  flags[STRENGTH] = symbol->binding == STB_WEAK ? 'w' : ' ';
  flags[INDIRECTION] = symbol->type == STT_GNU_IFUNC ? 'i' : ' ';
  flags[TABLE] = symbol_is_for_debuggers(symbol) ? 'd' : symbol->is_dynamic ? 'D' : ' ';
  flags[TYPE] = symbol->type == STT_FUNC   ? 'F'
                : symbol->type == STT_FILE ? 'f'
                : symbol_is_object(symbol) ? 'O'
                                           : ' ';
  put_bytes(out, flags, sizeof flags - 1);
}

static void put_version_column(Buffer *out, SymbolVersion version) {
  size_t start = out->length;
  put_text(out, version.is_hidden ? TEXT(" (") : TEXT("  "));
  put_string(out, version.name);
  put_repeated(out, ')', version.is_hidden);
  pad_from(out, start, 13);
}

static void put_symbol(Buffer *out, const Table *table, const Symbol *symbol) {
  static const char *const visibilities[] = {
      [STV_INTERNAL] = " .internal", [STV_HIDDEN] = " .hidden", [STV_PROTECTED] = " .protected"};
  bool is_moved = command.listing.address_shift && symbol->section->header &&
                  !section_is_debugging(symbol->section);
  put_address(out, symbol->value + (is_moved ? command.listing.address_shift : 0));
  put_flag_letters(out, symbol);
  put_string(out, symbol->section->name);
  put_char(out, '\t');
  put_address(out, symbol_is_common(symbol) ? common_alignment(table, symbol) : symbol->size);
  SymbolVersion version = symbol_version(table->object, symbol, true);
  if (version.name)
    put_version_column(out, version);
  if (symbol->other >= COUNT_OF(visibilities))
    put_format(out, " 0x%02x", symbol->other);
  else if (symbol->other)
    put_string(out, visibilities[symbol->other]);
  put_char(out, ' ');
  size_t start = out->length;
  put_symbol_name(out, symbol->name);
  if (command.unicode)
    restyle_unicode(out, start, command.unicode);
  put_char(out, '\n');
}

static void put_symbols(Buffer *out, const void *context, size_t start, size_t end) {
  const Table *table = context;
  for (const Symbol *symbol = table->symbols + start; symbol < table->symbols + end; symbol++) {
    if (symbol + 8 < table->symbols + end)
      __builtin_prefetch(symbol[8].name);
    if (!is_chosen_section(symbol->section->name))
      continue;
    if (command.json) {
      json_begin(out, "symbol", table->object);
      json_symbol_members(out, table->object, symbol);
      json_end(out);
    } else {
      put_symbol(out, table, symbol);
    }
  }
}

void print_symbol_table(const Dump *dump, bool is_dynamic) {
  const SymbolList *symbols = is_dynamic ? &dump->dynamic_symbols : &dump->symbols;
  if (!command.json) {
    put_string(&listing.buffer, is_dynamic ? "DYNAMIC SYMBOL TABLE:\n" : "SYMBOL TABLE:\n");
    put_string(&listing.buffer, symbols->count ? "" : "no symbols\n");
  }
  Table table = {dump->object, symbols->items};
  elf_read_symbols(&dump->object->elf, is_dynamic ? SHT_DYNSYM : SHT_SYMTAB, &table.entries);
  list_records(symbols->count, demangles_names, put_symbols, &table);
  put_string(&listing.buffer, command.json ? "" : "\n\n");
}
