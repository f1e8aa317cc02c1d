// Writes the reports that options ask for: the map, the cross-reference table, the use of memory
// regions, and the list of inputs for make. They are laid out as GNU ld's are.
#include "common/inspect/listing.h"
#include "common/make_rules.h"
#include "ld/reports/reports.h"

#include <inttypes.h>
#include <stdlib.h>

// ---- Cross references ----

typedef struct {
  const Symbol *symbol;
  const InputFile *file;
} Use;

// By name; the definer comes first, and then the users in order.
static int compare_uses(const void *left, const void *right) {
  const Use *a = left, *b = right;
  if (a->symbol != b->symbol)
    return strcmp(a->symbol->name, b->symbol->name);
  int a_defines = a->file == a->symbol->file, b_defines = b->file == b->symbol->file;
  return a_defines != b_defines ? b_defines - a_defines : (int)(a->file->number - b->file->number);
}

static void put_cross_references(const Link *link, Buffer *out) {
  Vector(Use) uses = {0};
  vector_each (file, &link->objects)
    for (uint32_t i = 0; i < global_count(*file); i++)
      vector_push(&uses, (Use){(*file)->globals[i].symbol, *file});
  for (uint32_t number = 0; number < symbol_count(link); number++) {
    const Symbol *symbol = symbol_numbered(link, number);
    if (symbol->state == SYMBOL_SHARED && symbol->is_in_object)
      vector_push(&uses, (Use){symbol, symbol->file});
  }
  if (uses.count)
    qsort(uses.items, uses.count, sizeof(Use), compare_uses);
  put_format(out, "\nCross Reference Table\n\n%-50sFile\n", "Symbol");
  vector_each (use, &uses) {
    bool is_first = use == uses.items || use[-1].symbol != use->symbol;
    put_format(out, "%-49s %s\n", is_first ? display_name(link, use->symbol) : "",
               file_name(use->file));
  }
}

// ---- The others ----

static const char *size_in_units(uint64_t size) {
  static const char *const units[] = {"B", "KB", "MB", "GB"};
  size_t unit = 0;
  for (; size && size % KIB == 0 && unit + 1 < COUNT_OF(units); unit++)
    size /= KIB;
  return format_string("%13s", format_string("%" PRIu64 " %s", size, units[unit]));
}

static void print_memory_usage(const Link *link) {
  print_line("Memory region         Used Size  Region Size  %%age Used");
  vector_each (next, &link->script.regions) {
    const Region *region = *next;
    uint64_t used = region->next - region->origin;
    print_line("%16s: %s%s    %6.2f%%", region->name, size_in_units(used),
               size_in_units(region->length), region->length ? 100.0 * used / region->length : 0);
  }
}

static void write_dependencies(const Link *link) {
  Output file = output_open(link->options.dependency_path, OUTPUT_DATA);
  NameTable paths = {0};
  vector_each (path, &link->opened_paths)
    name_table_intern(&paths, text_of(*path));
  put_string(&file.buffer, quote_for_make(output_path(&link->options)));
  put_char(&file.buffer, ':');
  vector_each (path, &paths.names) {
    put_string(&file.buffer, " \\\n  ");
    put_string(&file.buffer, quote_for_make(path->bytes));
  }
  put_char(&file.buffer, '\n');
  vector_each (path, &paths.names) { // An empty rule lets make carry on when a file has gone.
    put_char(&file.buffer, '\n');
    put_string(&file.buffer, quote_for_make(path->bytes));
    put_string(&file.buffer, ":\n");
  }
  output_close(&file);
}

void write_reports(Link *link) {
  const Options *options = &link->options;
  if (options->map_path || options->cross_reference) {
    listing = output_open(options->map_path ? options->map_path : "-", OUTPUT_DATA);
    if (options->map_path)
      put_map(link);
    if (options->cross_reference)
      put_cross_references(link, &listing.buffer);
    output_close(&listing);
  }
  if (options->print_memory_usage)
    print_memory_usage(link);
  if (options->dependency_path && !error_count)
    write_dependencies(link);
}
