// Decides which ELF sections binutils shows, in what order and with what flags.
#include "common/inspect/object.h"

const Section undefined_section = {.name = "*UND*"};
const Section absolute_section = {.name = "*ABS*"};
const Section common_section = {.name = "*COM*"};
const Section large_common_section = {.name = "LARGE_COMMON"};

bool section_is_debugging(const Section *section) {
  static const char *const prefixes[] = {".debug", ".zdebug",    ".gnu.debuglto_.debug_", ".line",
                                         ".stab",  ".gdb_index", ".gnu.linkonce.wi."};
  const char *name = section->flags & SECTION_ALLOCATED ? "" : section->name;
  for (size_t i = 0; i < COUNT_OF(prefixes) && name[0]; i++)
    if (name[1] == prefixes[i][1] && string_starts_with(name, prefixes[i]))
      return true;
  return false;
}

bool section_is_link_once(const Object *object, const Section *section) {
  if (!(section->flags & SECTION_GROUP))
    return !(section->header->sh_flags & SHF_GROUP) &&
           string_starts_with(section->name, ".gnu.linkonce");
  Text words = section_bytes(object, section);
  return words.length >= 4 && (load32(words.bytes) & GRP_COMDAT);
}

static uint32_t section_flags(const ElfSection *header) {
  uint64_t given = header->sh_flags;
  uint32_t flags = header->sh_type == SHT_NOBITS ? 0 : SECTION_CONTENTS;
  if (given & SHF_ALLOC)
    flags |= SECTION_ALLOCATED | (flags ? SECTION_LOADED : 0);
  flags |= given & SHF_WRITE ? 0 : SECTION_READ_ONLY;
  flags |= given & SHF_EXECINSTR ? SECTION_CODE : flags & SECTION_LOADED ? SECTION_DATA : 0;
  flags |= given & SHF_TLS ? SECTION_THREAD_LOCAL : 0;
  flags |= given & SHF_EXCLUDE ? SECTION_EXCLUDED : 0;
  flags |= header->sh_type == SHT_GROUP ? SECTION_GROUP : 0;
  return flags;
}

static inline void show_section(Object *object, uint32_t index) {
  Section *section = &object->sections_by_index[index];
  if (section->name)
    return;
  const ElfSection *header = &object->elf.sections[index];
  section->name = elf_section_name(&object->elf, header);
  section->header = header;
  section->address = header->sh_addr;
  section->size = header->sh_size;
  section->index = index;
  section->flags |= section_flags(header);
  object->sections.items[object->sections.count++] = section;
}

static uint32_t type_of(const Object *object, uint32_t index) {
  return index < object->elf.section_count ? object->elf.sections[index].sh_type : SHT_NULL;
}

// The loader's relocations are an ordinary section. The linker's belong to their target.
static void add_relocations(Object *object, uint32_t index) {
  const ElfSection *header = &object->elf.sections[index];
  uint32_t target_type = type_of(object, header->sh_info);
  if (type_of(object, header->sh_link) == SHT_DYNSYM)
    show_section(object, header->sh_link);
  if ((object_is_linked(object) && (header->sh_flags & SHF_ALLOC)) ||
      type_of(object, header->sh_link) != SHT_SYMTAB || target_type == SHT_NULL ||
      target_type == SHT_RELA) {
    show_section(object, index);
    return;
  }
  show_section(object, header->sh_info);
  object->sections_by_index[header->sh_info].relocations = header;
  object->sections_by_index[header->sh_info].flags |= SECTION_RELOCATED;
  object->has_relocations = true;
}

// The sections that use the loader's strings come before them, up to the dynamic symbols.
static void add_dynamic_strings(Object *object, uint32_t index, const ElfSection *symbols) {
  uint32_t last = symbols - object->elf.sections;
  for (uint32_t user = index + 1; user <= last; user++)
    if (object->elf.sections[user].sh_link == index)
      show_section(object, user);
  show_section(object, index);
}

static void add_sections(Object *object) {
  const ElfFile *file = &object->elf;
  const ElfSection *symbols = elf_find_section_of_type(file, SHT_SYMTAB);
  const ElfSection *dynamic_symbols =
      object_is_linked(object) ? elf_find_section_of_type(file, SHT_DYNSYM) : NULL;
  for (uint32_t i = 1; i < file->section_count; i++) {
    switch (file->sections[i].sh_type) {
    case SHT_NULL:
    case SHT_SYMTAB:
    case SHT_SYMTAB_SHNDX:
      break;
    case SHT_STRTAB:
      if (dynamic_symbols && i == dynamic_symbols->sh_link)
        add_dynamic_strings(object, i, dynamic_symbols);
      else if (i != file->section_names_index && !(symbols && i == symbols->sh_link))
        show_section(object, i);
      break;
    case SHT_RELA:
      add_relocations(object, i);
      break;
    default:
      show_section(object, i);
    }
  }
}

ElfError object_open(Object *object, Text contents) {
  ElfError error = elf_open_by_copy(&object->elf, contents, object->ends);
  if (error)
    return error;
  object->sections_by_index = ARENA_ARRAY(object->arena, Section, object->elf.section_count);
  object->sections.items = ARENA_ARRAY(object->arena, Section *, object->elf.section_count);
  add_sections(object);
  return ELF_OK;
}

const Section *object_find_section(const Object *object, const char *name) {
  vector_each (section, &object->sections)
    if (string_equal((*section)->name, name))
      return *section;
  return NULL;
}
