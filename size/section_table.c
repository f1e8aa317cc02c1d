// size -A: a table of each object's sections.
#include "size/section_table.h"

#include "common/inspect/columns.h"
#include "common/inspect/json.h"
#include "common/inspect/listing.h"
#include "size/fields.h"
#include "size/options.h"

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
