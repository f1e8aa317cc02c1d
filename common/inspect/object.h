// An ELF file as binutils shows it, which is how nm, size and objdump must see it: symbol tables
// and their strings are not sections, and relocations belong to the section that they patch.
#pragma once

#include "common/base/vector.h"
#include "libelf-lite/archive.h"
#include "libelf-lite/versions.h"

#define OBJECT_FORMAT "elf64-x86-64"

enum {
  SECTION_CONTENTS = 1 << 0,
  SECTION_ALLOCATED = 1 << 1,
  SECTION_LOADED = 1 << 2,
  SECTION_RELOCATED = 1 << 3,
  SECTION_READ_ONLY = 1 << 4,
  SECTION_CODE = 1 << 5,
  SECTION_DATA = 1 << 6,
  SECTION_EXCLUDED = 1 << 7,
  SECTION_THREAD_LOCAL = 1 << 8,
  SECTION_GROUP = 1 << 9,
};

typedef struct {
  const char *name;              // Null if binutils does not show this header as a section.
  const ElfSection *header;      // Null for the four sections below.
  const ElfSection *relocations; // Null if none patch it.
  uint64_t address, size;
  uint32_t index; // Of its header.
  uint32_t flags;
} Section;

// Where the symbols are that no real section holds.
extern const Section undefined_section, absolute_section, common_section, large_common_section;

typedef struct {
  const char *name;            // Of the file, or of the archive's member.
  const char *archive_path;    // Null outside an archive.
  const ArchiveMember *member; // Likewise.
  bool is_in_thin_archive;
  ElfEnds ends; // May be empty.
  Arena *arena; // For whatever may be forgotten when the next object is opened.

  ElfFile elf;
  Section *sections_by_index;
  Vector(Section *) sections; // Those that are shown, in binutils' order.
  bool has_relocations;
  bool is_link_time;    // Its symbols were read by read_link_time_symbols.
  ElfVersions versions; // Read with the symbols.
} Object;

// The caller has set `name` and `arena`.
ElfError object_open(Object *object, Text contents);

// Null if binutils shows no section with that index, or that name.
static inline const Section *object_section(const Object *object, uint32_t index) {
  bool is_shown = index < object->elf.section_count && object->sections_by_index[index].name;
  return is_shown ? &object->sections_by_index[index] : NULL;
}

const Section *object_find_section(const Object *object, const char *name);

// These are not flags, because a header alone does not tell, and most runs never ask.
bool section_is_debugging(const Section *section);
bool section_is_link_once(const Object *object, const Section *section);

static inline bool object_is_linked(const Object *object) {
  return object->elf.header->e_type == ET_EXEC || object->elf.header->e_type == ET_DYN;
}

static inline Text section_bytes(const Object *object, const Section *section) {
  return elf_section_bytes(&object->elf, section->header);
}
