// What several of size's formats print.
#include "size/fields.h"

#include "common/inspect/columns.h"
#include "size/options.h"

// Of the "0" or "0x" in front of a number.
static size_t prefix_length(void) {
  return options.radix == 16 ? 2 : options.radix == 8 ? 1 : 0;
}

size_t size_width(uint64_t size) {
  return prefix_length() + count_digits(size, options.radix);
}

static void put_prefixed_size(Buffer *out, uint64_t size, size_t width) {
  put_repeated(out, ' ', width - MIN(width, size_width(size)));
  put_bytes(out, "0x", prefix_length());
  put_number(out, size, options.radix, 0, ' ');
}

void put_size(Buffer *out, uint64_t size, size_t width) {
  if (options.radix == 10)
    put_number(out, size, 10, width, ' ');
  else
    put_prefixed_size(out, size, width);
}

uint64_t common_size(const Object *object) {
  ElfSymbols symbols;
  if (!options.common || object_is_linked(object) ||
      elf_read_symbols(&object->elf, SHT_SYMTAB, &symbols))
    return 0;
  uint64_t size = 0;
  for (uint32_t i = 1; i < symbols.count; i++)
    size += elf_symbol_is_common(&symbols.items[i]) ? symbols.items[i].st_size : 0;
  return size;
}

void put_archive_note(Buffer *out, const Object *object) {
  put_string(out, " (ex ");
  put_short_text(out, text_of(object->archive_path));
  put_char(out, ')');
}
