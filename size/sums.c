// GNU size's three formats.
#include "size/sums.h"

#include "common/inspect/columns.h"
#include "common/inspect/json.h"
#include "common/inspect/listing.h"
#include "size/options.h"

// Of the "0" or "0x" in front of a number.
static size_t prefix_length(void) {
  return options.radix == 16 ? 2 : options.radix == 8 ? 1 : 0;
}

static size_t size_width(uint64_t size) {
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

static uint64_t common_size(const Object *object) {
  ElfSymbols symbols;
  if (!options.common || object_is_linked(object) ||
      elf_read_symbols(&object->elf, SHT_SYMTAB, &symbols))
    return 0;
  uint64_t size = 0;
  for (uint32_t i = 1; i < symbols.count; i++)
    size += elf_symbol_is_common(&symbols.items[i]) ? symbols.items[i].st_size : 0;
  return size;
}

static void put_archive_note(Buffer *out, const Object *object) {
  put_string(out, " (ex ");
  put_short_text(out, text_of(object->archive_path));
  put_char(out, ')');
}

// ---- Text, data and bss ----

enum { SUM_TEXT, SUM_DATA, SUM_BSS, SUM_ALL, SUM_COUNT };

static uint64_t total_sums[SUM_COUNT];

// A null object stands for the totals.
static void put_sums(Buffer *out, const uint64_t *sums, const Object *object) {
  if (options.json) {
    static const char *const keys[] = {"text", "data", "bss", "total"};
    json_begin(out, object ? "sums" : "totals", object);
    for (unsigned i = 0; i < SUM_COUNT; i++)
      json_number(out, keys[i], sums[i]);
    json_end(out);
    return;
  }
  bool is_gnu = options.format == FORMAT_GNU;
  for (unsigned i = 0; i < (is_gnu ? SUM_COUNT : SUM_ALL); i++) {
    put_size(out, sums[i], is_gnu ? 10 : 7);
    put_char(out, is_gnu ? ' ' : '\t');
  }
  if (!is_gnu) {
    put_number(out, sums[SUM_ALL], options.radix == 8 ? 8 : 10, 7, ' ');
    put_char(out, '\t');
    put_number(out, sums[SUM_ALL], 16, 7, ' ');
    put_char(out, '\t');
  }
  put_short_text(out, text_of(object ? object->name : "(TOTALS)"));
  if (object && object->archive_path)
    put_archive_note(out, object);
  put_char(out, '\n');
}

static void put_heading_once(Buffer *out) {
  static bool has_heading;
  if (has_heading || options.json)
    return;
  has_heading = true;
  if (options.format == FORMAT_GNU) {
    put_string(out, "      text       data        bss      total filename\n");
  } else {
    put_string(out, "   text\t   data\t    bss\t    ");
    put_string(out, options.radix == 8 ? "oct\t    hex\tfilename\n" : "dec\t    hex\tfilename\n");
  }
}

void print_sums(Object *object) {
  uint32_t text_flags = SECTION_CODE | (options.format == FORMAT_GNU ? 0 : SECTION_READ_ONLY);
  uint64_t sums[SUM_COUNT] = {[SUM_BSS] = common_size(object)};
  vector_each (section, &object->sections) {
    uint32_t flags = (*section)->flags;
    unsigned kind = flags & text_flags ? SUM_TEXT : flags & SECTION_CONTENTS ? SUM_DATA : SUM_BSS;
    sums[kind] += flags & SECTION_ALLOCATED ? (*section)->size : 0;
  }
  sums[SUM_ALL] = sums[SUM_TEXT] + sums[SUM_DATA] + sums[SUM_BSS];
  for (unsigned i = 0; i < SUM_COUNT; i++)
    total_sums[i] += sums[i];
  put_heading_once(&listing.buffer);
  put_sums(&listing.buffer, sums, object);
}

void print_total_sums(void) {
  put_sums(&listing.buffer, total_sums, NULL);
}

// ---- Each section ----

typedef struct {
  size_t name, size, address;
} Widths;

typedef struct {
  const Section *section;
  Text name;
} Row;

static void put_row(Buffer *out, const Object *object, const Row *row, Widths widths) {
  const Section *section = row->section;
  if (options.json) {
    json_begin(out, "section", object);
    json_string(out, "name", section->name);
    json_number(out, "size", section->size);
    json_address(out, "address", section->address);
    json_end(out);
    return;
  }
  put_short_text(out, row->name);
  put_spaces(out, widths.name + 3 - row->name.length);
  put_size(out, section->size, widths.size);
  put_size(out, section->address, widths.address + 3);
  put_char(out, '\n');
}

static void put_table_heading(Buffer *out, const Object *object, Widths widths) {
  put_string(out, object->name);
  put_string(out, "  ");
  if (object->archive_path)
    put_archive_note(out, object);
  put_string(out, ":\n");
  put_left_aligned(out, "section", widths.name);
  put_right_aligned(out, TEXT("size"), widths.size + 3, ' ');
  put_right_aligned(out, TEXT("addr"), widths.address + 3, ' ');
  put_char(out, '\n');
}

void print_section_table(Object *object) {
  Buffer *out = &listing.buffer;
  Section common = {.name = common_section.name, .size = common_size(object)};
  Vector(Row) rows = {0};
  vector_reserve_in(object->arena, &rows, object->sections.count + 1);
  vector_each (section, &object->sections)
    if ((*section)->flags || section_is_debugging(*section))
      vector_push_in(object->arena, &rows, (Row){*section, text_of((*section)->name)});
  if (options.common)
    vector_push_in(object->arena, &rows, (Row){&common, text_of(common.name)});

  Widths widths = {0};
  uint64_t total = 0, highest = 0;
  vector_each (row, &rows) {
    widths.name = MAX(widths.name, row->name.length);
    highest = MAX(highest, row->section->address);
    total += row->section->size;
  }
  widths.size = MAX(size_width(total), strlen("size"));
  widths.address = MAX(size_width(highest), strlen("addr"));

  if (!options.json)
    put_table_heading(out, object, widths);
  vector_each (row, &rows)
    put_row(out, object, row, widths);
  if (options.json)
    return;
  put_left_aligned(out, "Total", widths.name);
  put_size(out, total, widths.size + 3);
  put_string(out, "\n\n\n");
}
