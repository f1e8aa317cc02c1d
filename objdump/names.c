// Printing names that come from a file.
#include "objdump/names.h"

#include "common/inspect/demangle.h"
#include "libelf-lite/relocation_types.h"
#include "objdump/options.h"

static bool is_control(uint8_t byte) {
  return byte < ' ' || byte == 0x7f;
}

// Looks at eight bytes at once: subtracting sets a byte's top bit only if it was too small.
static bool has_control(Text text) {
  const uint64_t ones = 0x0101010101010101;
  uint64_t found = 0;
  size_t i = 0;
  for (; i + 8 <= text.length; i += 8) {
    uint64_t bytes = load64(text.bytes + i);
    found |= ((bytes - ' ' * ones) | ((bytes ^ 0x7f * ones) - ones)) & ~bytes & 0x80 * ones;
  }
  for (; i < text.length; i++)
    found |= is_control(text.bytes[i]);
  return found;
}

// Rewrites what was appended since the buffer's length was `start`.
static void make_visible(Buffer *out, size_t start) {
  Text name = text_after(buffer_text(out), start);
  if (UNLIKELY(has_control(name))) {
    const char *copy = text_to_string(name);
    for (out->length = start; *copy; copy++) {
      put_repeated(out, '^', is_control(*copy));
      put_char(out, *copy + (is_control(*copy) ? '@' : 0));
    }
  }
  if (UNLIKELY(command.unicode))
    restyle_unicode(out, start, command.unicode);
}

void put_visible(Buffer *out, const char *name) {
  size_t start = out->length;
  put_string(out, name);
  make_visible(out, start);
}

void put_bare_name(Buffer *out, const Symbol *symbol) {
  size_t start = out->length;
  put_symbol_name(out, symbol->name);
  make_visible(out, start);
}

void put_version(Buffer *out, const Object *object, const Symbol *symbol) {
  if (!symbol->is_dynamic || symbol->type == STT_SECTION)
    return;
  SymbolVersion version = symbol_version(object, symbol, true);
  if (!version.name || !version.name[0])
    return;
  put_string(out, version.is_hidden || symbol_is_undefined(symbol) ? "@" : "@@");
  put_visible(out, version.name);
}

const char *relocation_type_name(const ElfRelocation *relocation) {
  const RelocationType *type = find_relocation_type(ELF64_R_TYPE(relocation->r_info));
  return type ? type->name : "*unknown*";
}

const Symbol *relocation_symbol(const SymbolList *symbols, const ElfRelocation *relocation) {
  static const Symbol none = {.name = "*ABS*", .section = &absolute_section, .type = STT_SECTION};
  uint32_t index = ELF64_R_SYM(relocation->r_info);
  return index && index <= symbols->count ? &symbols->items[index - 1] : &none;
}

void put_relocation_target(Buffer *out, const Dump *dump, const ElfRelocation *relocation,
                           bool is_dynamic, unsigned addend_digits) {
  const Symbol *symbol =
      relocation_symbol(is_dynamic ? &dump->dynamic_symbols : &dump->symbols, relocation);
  put_bare_name(out, symbol);
  put_version(out, dump->object, symbol);
  uint64_t addend = relocation->r_addend;
  if (addend) {
    put_string(out, relocation->r_addend < 0 ? "-0x" : "+0x");
    put_hex(out, relocation->r_addend < 0 ? -addend : addend, addend_digits);
  }
}
