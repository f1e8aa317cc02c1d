// objdump -a, -f and -h: what describes the file as a whole, and its sections.
#include "common/inspect/columns.h"
#include "common/inspect/files.h"
#include "common/inspect/json.h"
#include "objdump/names.h"
#include "objdump/options.h"

void print_archive_header(const Object *object) {
  Buffer *out = &listing.buffer;
  MemberFacts facts = object->member ? archive_member_facts(object->member) : (MemberFacts){0};
  if (command.json && object->member) {
    json_begin(out, "member", object);
    json_number(out, "size", facts.size);
    json_number(out, "date", facts.date);
    json_number(out, "mode", facts.mode);
    json_end(out);
  } else if (!command.json) {
    if (object->member)
      put_member_details(out, &facts);
    put_string(out, object->name);
    put_char(out, '\n');
  }
}

typedef struct {
  uint32_t flag;
  const char *name;
} FlagName;

// The list ends at a flag of 0.
static void put_flags(Buffer *out, uint32_t flags, const FlagName *names) {
  for (bool is_first = true; names->flag; names++) {
    if (flags & names->flag) {
      put_text(out, is_first ? TEXT("") : TEXT(", "));
      put_string(out, names->name);
      is_first = false;
    }
  }
}

static void json_flags(Buffer *out, uint32_t flags, const FlagName *names) {
  put_string(out, ",\"flags\":[");
  for (const char *separator = ""; names->flag; names++) {
    if (flags & names->flag) {
      put_format(out, "%s\"%s\"", separator, names->name);
      separator = ",";
    }
  }
  put_char(out, ']');
}

void print_file_header(const Object *object) {
  enum { RELOCATIONS = 1, EXECUTABLE = 2, SYMBOLS = 0x10, DYNAMIC = 0x40, PAGED = 0x100 };
  static const FlagName names[] = {{RELOCATIONS, "HAS_RELOC"}, {EXECUTABLE, "EXEC_P"},
                                   {SYMBOLS, "HAS_SYMS"},      {DYNAMIC, "DYNAMIC"},
                                   {PAGED, "D_PAGED"},         {0}};
  const ElfFile *file = &object->elf;
  bool has_symbols =
      elf_find_section_of_type(file, SHT_SYMTAB) || elf_find_section_of_type(file, SHT_DYNSYM);
  uint32_t flags = (object->has_relocations ? RELOCATIONS : 0) | (has_symbols ? SYMBOLS : 0) |
                   (file->header->e_type == ET_EXEC ? EXECUTABLE : 0) |
                   (file->header->e_type == ET_DYN ? DYNAMIC : 0) |
                   (file->segment_count ? PAGED : 0);
  Buffer *out = &listing.buffer;
  if (command.json) {
    json_begin(out, "header", object);
    json_string(out, "format", OBJECT_FORMAT);
    json_flags(out, flags, names);
    json_address(out, "entry", file->header->e_entry);
    json_end(out);
    return;
  }
  put_string(out, "architecture: i386:x86-64, flags 0x");
  put_hex(out, flags, 8);
  put_string(out, ":\n");
  put_flags(out, flags, names);
  put_string(out, "\nstart address 0x");
  put_address(out, file->header->e_entry);
  put_char(out, '\n');
}

// ---- Sections ----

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
  Text bytes = section_bytes(object, section);
  if (command.contents || !(flags & SECTION_DEBUGGING))
    return row;
  if ((section->header->sh_flags & SHF_COMPRESSED) && bytes.length >= sizeof(Elf64_Chdr)) {
    row.size = load64(bytes.bytes + offsetof(Elf64_Chdr, ch_size));
    row.alignment = load64(bytes.bytes + offsetof(Elf64_Chdr, ch_addralign));
  } else if (bytes.length >= 12 && text_starts_with(bytes, TEXT("ZLIB"))) {
    row.size = __builtin_bswap64(load64(bytes.bytes + 4));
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
    output_flush_if_large(&listing);
  }
}
