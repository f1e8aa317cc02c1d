// objdump -h: the table of sections.
#include "common/compression.h"
#include "common/inspect/columns.h"
#include "common/inspect/json.h"
#include "common/inspect/listing.h"
#include "objdump/flags.h"
#include "objdump/names.h"
#include "objdump/options.h"
#include "objdump/section_filter.h"

enum {
  SECTION_DEBUGGING = SECTION_GROUP << 1,
  SECTION_LINK_ONCE = SECTION_GROUP << 2,
  SECTION_OCTETS = SECTION_GROUP << 3, // Its addresses count bytes on every machine.
};

static const FlagName section_flag_names[] = {
    {SECTION_CONTENTS, "CONTENTS"},
    {SECTION_ALLOCATED, "ALLOC"},
    {SECTION_LOADED, "LOAD"},
    {SECTION_RELOCATED, "RELOC"},
    {SECTION_READ_ONLY, "READONLY"},
    {SECTION_CODE, "CODE"},
    {SECTION_DATA, "DATA"},
    {SECTION_DEBUGGING, "DEBUGGING"},
    {SECTION_EXCLUDED, "EXCLUDE"},
    {SECTION_OCTETS, "OCTETS"},
    {SECTION_THREAD_LOCAL, "THREAD_LOCAL"},
    {SECTION_GROUP, "GROUP"},
    {SECTION_LINK_ONCE, "LINK_ONCE_DISCARD"},
    {0},
};

static bool counts_octets(const Section *section) {
  const char *name = section->name;
  if (section_is_debugging(section))
    return strstr(name, "debug") || string_starts_with(name, ".gnu.linkonce");
  return !(section->flags & SECTION_ALLOCATED) &&
         (string_starts_with(name, ".note.gnu") ||
          string_starts_with(name, ".gnu.build.attributes"));
}

static uint32_t shown_flags(const Object *object, const Section *section) {
  return section->flags | (section_is_debugging(section) ? SECTION_DEBUGGING : 0) |
         (section_is_link_once(object, section) ? SECTION_LINK_ONCE : 0) |
         (counts_octets(section) ? SECTION_OCTETS : 0);
}

static bool has_physical_addresses(const ElfFile *file) {
  uint32_t loaded_count = 0;
  for (uint32_t i = 0; i < file->segment_count; i++) {
    if (file->segments[i].p_paddr)
      return true;
    loaded_count += file->segments[i].p_type == PT_LOAD && file->segments[i].p_memsz;
  }
  return loaded_count <= 1;
}

// Where a section is loaded, which in firmware may not be where it runs.
static uint64_t load_address(const ElfFile *file, const Section *section) {
  const ElfSection *header = section->header;
  if (!(section->flags & SECTION_ALLOCATED) || !has_physical_addresses(file))
    return section->address;
  bool is_loaded = section->flags & SECTION_LOADED;
  for (uint32_t i = 0; i < file->segment_count; i++) {
    const ElfSegment *segment = &file->segments[i];
    uint64_t in_memory = header->sh_addr - segment->p_vaddr;
    uint64_t in_file = header->sh_offset - segment->p_offset;
    if (segment->p_type == (header->sh_flags & SHF_TLS ? PT_TLS : PT_LOAD) &&
        header->sh_addr >= segment->p_vaddr && in_memory + header->sh_size <= segment->p_memsz &&
        (!is_loaded || in_file == in_memory))
      return segment->p_paddr + in_memory;
  }
  return section->address;
}

typedef struct {
  const char *name;
  uint64_t size, address, load_address, file_offset, alignment;
  uint32_t number, flags;
} Row;

// A compressed section is described as if it were not, unless -s is about to show its bytes.
static Row describe(const Object *object, const Section *section, uint32_t number) {
  uint32_t flags = shown_flags(object, section);
  uint64_t shift = flags & SECTION_DEBUGGING ? 0 : command.listing.address_shift;
  Row row = {.name = section->name,
             .size = section->size,
             .address = section->address + shift,
             .load_address =
                 load_address(&object->elf, section) + (object->has_relocations ? shift : 0),
             .file_offset = section->header->sh_offset,
             .alignment = section->header->sh_addralign & -section->header->sh_addralign,
             .number = number,
             .flags = flags};
  StoredSection stored;
  if (!command.contents && (flags & SECTION_DEBUGGING) &&
      !read_stored_section(&object->elf, section->header, &stored) && stored.format) {
    row.size = stored.size;
    row.alignment = stored.alignment;
  }
  return row;
}

static void put_json_row(Buffer *out, const Object *object, const Row *row) {
  json_begin(out, "section", object);
  json_number(out, "index", row->number);
  json_string(out, "name", row->name);
  json_number(out, "size", row->size);
  json_address(out, "address", row->address);
  json_address(out, "load_address", row->load_address);
  json_number(out, "offset", row->file_offset);
  json_number(out, "alignment", MAX(row->alignment, 1));
  json_flags(out, row->flags, section_flag_names);
  json_end(out);
}

static void put_row(Buffer *out, const Row *row, size_t name_width) {
  put_number(out, row->number, 10, 3, ' ');
  put_char(out, ' ');
  size_t start = out->length;
  put_visible(out, row->name);
  pad_from(out, start, name_width);
  put_char(out, ' ');
  put_hex(out, row->size, 8);
  put_string(out, "  ");
  put_address(out, row->address);
  put_string(out, "  ");
  put_address(out, row->load_address);
  put_string(out, "  ");
  put_hex(out, row->file_offset, 8);
  put_string(out, "  2**");
  put_unsigned(out, floor_log2(row->alignment | 1));
  put_text(out, command.listing.is_wide ? TEXT("  ") : TEXT("\n                  "));
  put_flags(out, row->flags, section_flag_names);
  put_char(out, '\n');
}

void print_section_headers(const Object *object) {
  Buffer *out = &listing.buffer;
  size_t name_width = 13;
  vector_each (section, &object->sections)
    if (command.listing.is_wide && is_chosen_section((*section)->name))
      name_width = MAX(name_width, strlen((*section)->name));
  if (!command.json) {
    put_string(out, "Sections:\nIdx ");
    put_left_aligned(out, "Name", name_width);
    put_string(out, " Size      VMA               LMA               File off  Algn");
    put_string(out, command.listing.is_wide ? "  Flags\n" : "\n");
  }
  for (uint32_t i = 0; i < object->sections.count; i++) {
    if (!is_chosen_section(object->sections.items[i]->name))
      continue;
    Row row = describe(object, object->sections.items[i], i);
    if (command.json)
      put_json_row(out, object, &row);
    else
      put_row(out, &row, name_width);
    flush_listing_if_large();
  }
}
