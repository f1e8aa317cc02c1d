// -Map: where everything went. It is laid out as GNU ld's is, since tools parse it.
#include "common/inspect/batches.h"
#include "common/inspect/listing.h"
#include "ld/relocations/target.h"
#include "ld/reports/reports.h"

#include <inttypes.h>

// A first column that is too wide gets a line to itself.
static void put_column(Buffer *out, const char *indent, const char *text, int width) {
  int length = strlen(indent) + strlen(text);
  put_string(out, indent);
  put_string(out, text);
  if (length >= width - 1)
    put_char(out, '\n');
  put_repeated(out, ' ', length >= width - 1 ? width : width - length);
}

static void put_address(Buffer *out, uint64_t address) {
  put_string(out, "0x");
  put_hex(out, address, 16);
}

static void put_extent(Buffer *out, const char *indent, const char *name, uint64_t address,
                       uint64_t size) {
  put_column(out, indent, name, 16);
  put_address(out, address);
  unsigned digits = floor_log2(size | 1) / 4 + 1;
  put_repeated(out, ' ', 9 - MIN(digits, 8));
  put_string(out, "0x");
  put_hex(out, size, 1);
}

static void start_label(Buffer *out, uint64_t address) {
  put_repeated(out, ' ', 16);
  put_address(out, address);
  put_repeated(out, ' ', 16);
}

static void put_section(Buffer *out, const InputSection *section, uint64_t address) {
  put_extent(out, " ", section->name, address, section->size);
  put_char(out, ' ');
  put_file_name(out, section->file);
  put_char(out, '\n');
}

static void put_members_taken(const Link *link, Buffer *out) {
  put_string(out, "Archive member included to satisfy reference by file (symbol)\n\n");
  vector_each (file, &link->objects) {
    if (!(*file)->member.length)
      continue;
    put_column(out, "", file_name(*file), 30);
    if ((*file)->loaded_by)
      put_format(out, "%s ", file_name((*file)->loaded_by));
    put_format(out, "(%s)\n",
               (*file)->loaded_for ? display_name(link, (*file)->loaded_for) : "--whole-archive");
  }
}

static void put_discarded(const Link *link, Buffer *out) {
  put_string(out, "\nDiscarded input sections\n\n");
  for (uint32_t i = 1; i < link->objects.count; i++) {
    vector_each (section, &link->objects.items[i]->sections) {
      if (!section->is_live)
        put_section(out, section, 0);
    }
  }
}

static void put_regions(const Link *link, Buffer *out) {
  put_format(out, "\nMemory Configuration\n\n%-16s %-18s %-18s Attributes\n", "Name", "Origin",
             "Length");
  vector_each (region, &link->script.regions)
    put_format(out, "%-16s 0x%016" PRIx64 " 0x%016" PRIx64 " %s\n", (*region)->name,
               (*region)->origin, (*region)->length, (*region)->attributes);
  put_format(out, "%-16s 0x%016x 0x%016" PRIx64 "\n", "*default*", 0, UINT64_MAX);
}

typedef struct {
  const Link *link;
  SortVector symbols;           // By address.
  InputSection *const *members; // Of the rule that is being listed.
} Map;

static void put_member(Buffer *out, const Map *map, const InputSection *member) {
  uint64_t address = section_address(member);
  put_section(out, member, address);
  const SortEntry *symbols = map->symbols.items;
  uint32_t i = address ? count_keys_up_to(symbols, map->symbols.count, address - 1) : 0;
  for (; i < map->symbols.count && symbols[i].key - address <= member->size; i++) {
    const Symbol *symbol = symbol_numbered(map->link, symbols[i].value);
    if (symbol->section != member)
      continue;
    start_label(out, symbols[i].key);
    put_display_name(out, map->link, symbol);
    put_char(out, '\n');
  }
}

static void put_members(Buffer *out, const void *context, size_t start, size_t end) {
  const Map *map = context;
  for (size_t i = start; i < end; i++)
    if (map->members[i]->size || map->members[i]->index)
      put_member(out, map, map->members[i]);
}

static void put_statements(Map *map, Statements statements) {
  Buffer *out = &listing.buffer;
  vector_each (next, &statements) {
    const Statement *statement = *next;
    if (statement->kind == STATEMENT_SECTION && statement->section->size) {
      const OutputSection *output = statement->section;
      put_char(out, '\n');
      put_extent(out, "", output->name, output->address, output->size);
      if (output->load_address != output->address)
        put_format(out, " load address 0x%016" PRIx64, output->load_address);
      put_char(out, '\n');
      put_statements(map, output->command->body);
    } else if (statement->kind == STATEMENT_RULE) {
      if (statement->text.length)
        put_format(out, " %.*s\n", TEXT_ARGUMENTS(statement->text));
      map->members = statement->rule->members.items;
      list_records(statement->rule->members.count, is_large(map->link), put_members, map);
    } else if (statement->kind == STATEMENT_DATA) {
      put_extent(out, "", "", section_address(statement->data), statement->data->size);
      put_format(out, " %.*s\n", TEXT_ARGUMENTS(statement->text));
    } else if (statement->is_active && statement->text.length) {
      start_label(out, statement->result);
      put_format(out, "%.*s\n", TEXT_ARGUMENTS(statement->text));
    }
  }
}

void put_map(const Link *link) {
  Map map = {.link = link};
  for (uint32_t number = 0; number < symbol_count(link); number++) {
    const Symbol *symbol = symbol_numbered(link, number);
    if (symbol->section && symbol->section->is_live && (symbol->section->flags & SHF_ALLOC))
      vector_push(&map.symbols,
                  (SortEntry){address_in_section(symbol->section, symbol->value), number});
  }
  sort_vector(&map.symbols);

  put_members_taken(link, &listing.buffer);
  put_discarded(link, &listing.buffer);
  put_regions(link, &listing.buffer);
  put_string(&listing.buffer, "\nLinker script and memory map\n\n");
  vector_each (path, &link->opened_paths)
    put_format(&listing.buffer, "LOAD %s\n", *path);
  put_statements(&map, link->script.statements);
  put_format(&listing.buffer, "OUTPUT(%s %s)\n", output_path(&link->options),
             link->options.raw_image ? "binary" : "elf64-x86-64");
}
