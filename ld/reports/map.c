// -Map: where everything went. It is laid out as GNU ld's is, since tools parse it.
#include "ld/relocations/target.h"
#include "ld/reports/reports.h"

#include <inttypes.h>

// A first column that is too wide gets a line to itself.
static void put_column(Buffer *out, const char *indent, const char *text, int width) {
  int length = strlen(indent) + strlen(text);
  put_format(out, "%s%s", indent, text);
  if (length >= width - 1)
    put_char(out, '\n');
  put_repeated(out, ' ', length >= width - 1 ? width : width - length);
}

static void put_extent(Buffer *out, const char *indent, const char *name, uint64_t address,
                       uint64_t size) {
  put_column(out, indent, name, 16);
  put_format(out, "0x%016" PRIx64 " %10s", address, format_string("0x%" PRIx64, size));
}

static void put_label(Buffer *out, uint64_t address, const char *text) {
  put_format(out, "%16s0x%016" PRIx64 "%16s%s\n", "", address, "", text);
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
      if (!section->is_live) {
        put_extent(out, " ", section->name, 0, section->size);
        put_format(out, " %s\n", file_name(section->file));
      }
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
  Output *file;
  SortVector symbols; // By address.
} Map;

static void put_member(Map *map, const InputSection *member) {
  Buffer *out = &map->file->buffer;
  uint64_t address = section_address(member);
  put_extent(out, " ", member->name, address, member->size);
  put_format(out, " %s\n", file_name(member->file));
  const SortEntry *symbols = map->symbols.items;
  uint32_t i = address ? count_keys_up_to(symbols, map->symbols.count, address - 1) : 0;
  for (; i < map->symbols.count && symbols[i].key - address <= member->size; i++) {
    const Symbol *symbol = symbol_numbered(map->link, symbols[i].value);
    if (symbol->section == member)
      put_label(out, symbols[i].key, display_name(map->link, symbol));
  }
  output_flush_if_large(map->file);
}

static void put_statements(Map *map, Statements statements) {
  Buffer *out = &map->file->buffer;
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
      vector_each (member, &statement->rule->members)
        if ((*member)->size || (*member)->index)
          put_member(map, *member);
    } else if (statement->kind == STATEMENT_DATA) {
      put_extent(out, "", "", section_address(statement->data), statement->data->size);
      put_format(out, " %.*s\n", TEXT_ARGUMENTS(statement->text));
    } else if (statement->is_active && statement->text.length) {
      put_label(out, statement->result, text_to_string(statement->text));
    }
  }
}

void put_map(const Link *link, Output *file) {
  Map map = {.link = link, .file = file};
  for (uint32_t number = 0; number < symbol_count(link); number++) {
    const Symbol *symbol = symbol_numbered(link, number);
    if (symbol->section && symbol->section->is_live && (symbol->section->flags & SHF_ALLOC))
      vector_push(&map.symbols,
                  (SortEntry){address_in_section(symbol->section, symbol->value), number});
  }
  sort_vector(&map.symbols);

  put_members_taken(link, &file->buffer);
  put_discarded(link, &file->buffer);
  put_regions(link, &file->buffer);
  put_string(&file->buffer, "\nLinker script and memory map\n\n");
  vector_each (path, &link->opened_paths)
    put_format(&file->buffer, "LOAD %s\n", *path);
  put_statements(&map, link->script.statements);
  put_format(&file->buffer, "OUTPUT(%s %s)\n", output_path(&link->options),
             link->options.raw_image ? "binary" : "elf64-x86-64");
}
