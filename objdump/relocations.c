// objdump -r and -R: the relocations for the linker, and those for the loader.
#include "common/inspect/columns.h"
#include "common/inspect/json.h"
#include "common/inspect/listing.h"
#include "objdump/names.h"
#include "objdump/options.h"
#include "objdump/section_filter.h"

#define COLUMN_HEADINGS "\nOFFSET           TYPE              VALUE\n"

// GNU objdump mentions the discriminator here only when it is 0.
static void put_position(Buffer *out, SourcePosition now, SourcePosition *last) {
  if (now.function && !(last->function && string_equal(now.function, last->function))) {
    put_visible(out, now.function);
    put_string(out, "():\n");
    last->function = now.function;
  }
  if (!now.line || (now.line == last->line && now.discriminator == last->discriminator &&
                    !(now.path && last->path && !string_equal(now.path, last->path))))
    return;
  put_visible(out, now.path ? now.path : "???");
  put_format(out, ":%u%s\n", now.line, now.discriminator ? "" : " (discriminator 0)");
  *last = (SourcePosition){now.path, last->function, now.line, now.discriminator};
}

static void put_json(Buffer *out, const Dump *dump, const Section *target, uint64_t offset,
                     const ElfRelocation *relocation) {
  const Symbol *symbol =
      relocation_symbol(target ? &dump->symbols : &dump->dynamic_symbols, relocation);
  json_begin(out, "relocation", dump->object);
  json_string(out, "section", target ? target->name : NULL);
  json_address(out, "offset", offset);
  json_string(out, "type", relocation_type_name(relocation));
  json_symbol_name(out, "symbol", symbol->name);
  json_number(out, "addend", relocation->r_addend);
  json_end(out);
}

// `target` is null for the loader's.
static void print_list(const Dump *dump, const Section *target, ElfRelocations list) {
  Buffer *out = &listing.buffer;
  uint64_t base = target && object_is_linked(dump->object) ? target->address : 0;
  SourcePosition last = {0};
  for (const ElfRelocation *next = list.items; next < list.items + list.count; next++) {
    uint64_t offset = next->r_offset - base;
    if (offset < command.listing.start_address || offset > command.listing.stop_address)
      continue;
    flush_listing_if_large();
    if (command.json) {
      put_json(out, dump, target, offset, next);
      continue;
    }
    if (target && command.line_numbers)
      put_position(out, source_position(dump->sources, target, target->address + offset), &last);
    put_address(out, offset);
    put_char(out, ' ');
    put_left_aligned(out, relocation_type_name(next), 16);
    put_string(out, "  ");
    put_relocation_target(out, dump, next, !target, 16);
    put_char(out, '\n');
  }
}

static void put_unless_json(const char *text) {
  if (!command.json)
    put_string(&listing.buffer, text);
}

void print_relocations(const Dump *dump) {
  vector_each (each, &dump->object->sections) {
    const Section *section = *each;
    if (!is_chosen_section(section->name) || !section->relocations)
      continue;
    ElfRelocations list = elf_relocations(&dump->object->elf, section->relocations);
    put_unless_json("RELOCATION RECORDS FOR [");
    put_visible(&listing.buffer, command.json ? "" : section->name);
    put_unless_json(list.count ? "]:" COLUMN_HEADINGS : "]: (none)");
    print_list(dump, section, list);
    put_unless_json("\n\n");
  }
}

void print_dynamic_relocations(const Dump *dump) {
  put_unless_json("DYNAMIC RELOCATION RECORDS");
  bool has_any = false;
  vector_each (section, &dump->object->sections) {
    ElfRelocations list = elf_relocations(&dump->object->elf, (*section)->header);
    if (!has_dynamic_relocations(dump->object, *section) || !list.count)
      continue;
    put_unless_json(has_any ? "" : COLUMN_HEADINGS);
    has_any = true;
    print_list(dump, NULL, list);
  }
  put_unless_json(has_any ? "\n\n" : " (none)\n\n");
}
