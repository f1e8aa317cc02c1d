// Reading x86-64 ELF64 files: the checks that make the views in reader.h safe.
#include "libelf-lite/reader.h"

const char *elf_error_text(ElfError error) {
  static const char *const texts[] = {
      [ELF_OK] = "no error",
      [ELF_NOT_ELF] = "file format not recognized",
      [ELF_WRONG_CLASS] = "not a 64-bit little-endian ELF file",
      [ELF_WRONG_MACHINE] = "ELF file is for a machine other than x86-64",
      [ELF_TRUNCATED] = "file truncated",
      [ELF_BAD_SECTIONS] = "invalid section header table",
      [ELF_BAD_SEGMENTS] = "invalid program header table",
      [ELF_BAD_SYMBOLS] = "invalid symbol table",
      [ELF_BAD_VERSIONS] = "invalid symbol version table",
      [ELF_BAD_ARCHIVE] = "malformed archive",
  };
  return texts[error];
}

static bool holds(Text contents, uint64_t offset, uint64_t size) {
  return offset <= contents.length && size <= contents.length - offset;
}

// The same bytes as `part`, in the copy of the file's tail if they are there.
static Text prefer_copy(const ElfFile *file, Text tail, Text part) {
  size_t from_end = file->contents.bytes + file->contents.length - part.bytes;
  return part.length && from_end <= tail.length
             ? (Text){tail.bytes + tail.length - from_end, part.length}
             : part;
}

static Text find_section_names(const ElfFile *file, Text tail) {
  if (file->section_names_index >= file->section_count)
    return (Text){0};
  Text names = elf_section_bytes(file, &file->sections[file->section_names_index]);
  if (names.length && !*prefer_copy(file, tail, text_after(names, names.length - 1)).bytes)
    return prefer_copy(file, tail, names);
  return elf_string_table(file, file->section_names_index);
}

// Counts and indexes too large for the file header are kept in the null section's header.
static ElfError open_sections(ElfFile *file, Text tail) {
  const ElfHeader *header = file->header;
  if (!header->e_shoff)
    return ELF_OK;
  if (header->e_shentsize != sizeof(Elf64_Shdr))
    return ELF_BAD_SECTIONS;
  if (!holds(file->contents, header->e_shoff, sizeof(Elf64_Shdr)))
    return ELF_TRUNCATED;
  Text table = prefer_copy(file, tail, text_after(file->contents, header->e_shoff));
  const ElfSection *sections = (const ElfSection *)table.bytes;
  uint64_t count = header->e_shnum ? header->e_shnum : sections->sh_size;
  if (count > UINT32_MAX || !holds(file->contents, header->e_shoff, count * sizeof(Elf64_Shdr)))
    return ELF_TRUNCATED;
  for (const ElfSection *section = sections; section < sections + count; section++)
    if (section->sh_type != SHT_NOBITS && section->sh_type != SHT_NULL &&
        !holds(file->contents, section->sh_offset, section->sh_size))
      return ELF_TRUNCATED;

  file->sections = sections;
  file->section_count = count;
  file->section_names_index =
      header->e_shstrndx == SHN_XINDEX ? sections->sh_link : header->e_shstrndx;
  file->section_names = find_section_names(file, tail);
  return count && file->section_names_index >= count ? ELF_BAD_SECTIONS : ELF_OK;
}

static ElfError open_segments(ElfFile *file) {
  const ElfHeader *header = file->header;
  uint64_t count = header->e_phnum;
  if (count == PN_XNUM && file->section_count)
    count = file->sections->sh_info;
  if (!count)
    return ELF_OK;
  if (header->e_phentsize != sizeof(Elf64_Phdr))
    return ELF_BAD_SEGMENTS;
  if (!holds(file->contents, header->e_phoff, count * sizeof(Elf64_Phdr)))
    return ELF_TRUNCATED;
  file->segments = (const ElfSegment *)(file->contents.bytes + header->e_phoff);
  file->segment_count = count;
  return ELF_OK;
}

ElfError elf_open_by_copy(ElfFile *file, Text contents, ElfEnds ends) {
  Text head = ends.head.length >= sizeof(ElfHeader) ? ends.head : contents;
  const ElfHeader *header = (const ElfHeader *)head.bytes;
  *file = (ElfFile){.contents = contents, .header = header};
  if (!is_elf(head))
    return ELF_NOT_ELF;
  if (head.length < sizeof *header)
    return ELF_TRUNCATED;
  if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB)
    return ELF_WRONG_CLASS;
  if (header->e_machine != EM_X86_64)
    return ELF_WRONG_MACHINE;
  ElfError error = open_sections(file, ends.tail);
  return error ? error : open_segments(file);
}

ElfError elf_open(ElfFile *file, Text contents) {
  return elf_open_by_copy(file, contents, (ElfEnds){0});
}

Text elf_string_table(const ElfFile *file, uint32_t index) {
  if (index >= file->section_count)
    return (Text){0};
  Text table = elf_section_bytes(file, &file->sections[index]);
  while (table.length && table.bytes[table.length - 1])
    table.length--;
  return table;
}

const ElfSection *elf_find_section(const ElfFile *file, const char *name) {
  for (uint32_t i = 1; i < file->section_count; i++)
    if (string_equal(elf_section_name(file, &file->sections[i]), name))
      return &file->sections[i];
  return NULL;
}

const ElfSection *elf_find_section_of_type(const ElfFile *file, uint32_t type) {
  for (uint32_t i = 1; i < file->section_count; i++)
    if (file->sections[i].sh_type == type)
      return &file->sections[i];
  return NULL;
}

const ElfSegment *elf_find_segment(const ElfFile *file, uint32_t type) {
  for (uint32_t i = 0; i < file->segment_count; i++)
    if (file->segments[i].p_type == type)
      return &file->segments[i];
  return NULL;
}

ElfError elf_read_symbols(const ElfFile *file, uint32_t type, ElfSymbols *symbols) {
  *symbols = (ElfSymbols){0};
  const ElfSection *table = elf_find_section_of_type(file, type);
  if (!table)
    return ELF_OK;
  uint64_t count = table->sh_size / sizeof(Elf64_Sym);
  if (table->sh_entsize != sizeof(Elf64_Sym) || count > UINT32_MAX || table->sh_info > count ||
      table->sh_link >= file->section_count)
    return ELF_BAD_SYMBOLS;

  const ElfSection *large = NULL;
  if (type == SHT_SYMTAB && file->section_count >= SHN_LORESERVE)
    large = elf_find_section_of_type(file, SHT_SYMTAB_SHNDX);
  if (large && large->sh_size / sizeof(ElfWord) < count)
    return ELF_BAD_SYMBOLS;
  *symbols = (ElfSymbols){
      .items = (const ElfSymbol *)elf_section_bytes(file, table).bytes,
      .count = count,
      .first_global = table->sh_info,
      .names = elf_string_table(file, table->sh_link),
      .large_section_indexes = large ? (const ElfWord *)elf_section_bytes(file, large).bytes : NULL,
  };
  return ELF_OK;
}

ElfDynamicEntries elf_dynamic_entries(const ElfFile *file) {
  ElfDynamicEntries entries = {0};
  const ElfSection *section = elf_find_section_of_type(file, SHT_DYNAMIC);
  if (!section)
    return entries;
  entries.items = (const ElfDynamic *)elf_section_bytes(file, section).bytes;
  entries.strings = elf_string_table(file, section->sh_link);
  size_t room = section->sh_size / sizeof(Elf64_Dyn);
  while (entries.count < room && entries.items[entries.count].d_tag != DT_NULL)
    entries.count++;
  return entries;
}

// Each byte multiplies the hash by 33. Taking four at once shortens the chain of multiplications.
uint32_t elf_gnu_hash(Text name) {
  const uint8_t *next = (const uint8_t *)name.bytes, *end = next + name.length;
  uint32_t hash = 5381;
  for (; end - next >= 4; next += 4)
    hash = hash * (33 * 33 * 33 * 33) +
           (next[0] * (33 * 33 * 33) + next[1] * (33 * 33) + next[2] * 33 + next[3]);
  for (; next < end; next++)
    hash = hash * 33 + *next;
  return hash;
}

uint32_t elf_sysv_hash(Text name) {
  uint32_t hash = 0;
  for (size_t i = 0; i < name.length; i++) {
    hash = (hash << 4) + (uint8_t)name.bytes[i];
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  return hash;
}
