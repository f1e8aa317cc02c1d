// Reading symbol versions. Both tables are chains of records, each with a chain of its own.
#include "libelf-lite/versions.h"

typedef struct {
  Text bytes, strings;
  size_t records_left; // Chains may overlap in a damaged file; this keeps the walk linear.
} VersionTable;

static VersionTable open_table(const ElfFile *file, const ElfSection *section) {
  Text bytes = elf_section_bytes(file, section);
  return (VersionTable){bytes, elf_string_table(file, section->sh_link), bytes.length / 4};
}

static bool read_record(VersionTable *table, uint64_t offset, void *record, size_t size) {
  if (!table->records_left-- || offset + size > table->bytes.length)
    return false;
  memcpy(record, table->bytes.bytes + offset, size);
  return true;
}

static bool read_defined(VersionTable table, Arena *arena, ElfVersions *versions) {
  Elf64_Verdef definition;
  for (uint64_t offset = 0;; offset += definition.vd_next) {
    if (!read_record(&table, offset, &definition, sizeof definition))
      return false;
    ElfVersion version = {
        .name = "",
        .hash = definition.vd_hash,
        .index = definition.vd_ndx & VERSION_INDEX_MASK,
        .flags = definition.vd_flags,
    };
    Elf64_Verdaux name;
    uint64_t name_offset = offset + definition.vd_aux;
    for (unsigned i = 0; i < definition.vd_cnt; i++, name_offset += name.vda_next) {
      if (!read_record(&table, name_offset, &name, sizeof name))
        return false;
      if (i == 0)
        version.name = elf_string(table.strings, name.vda_name);
      else
        vector_push_in(arena, &version.parents, elf_string(table.strings, name.vda_name));
    }
    vector_push_in(arena, &versions->defined, version);
    if (!definition.vd_next)
      return true;
  }
}

static bool read_needed(VersionTable table, Arena *arena, ElfVersions *versions) {
  Elf64_Verneed library;
  for (uint64_t offset = 0;; offset += library.vn_next) {
    if (!read_record(&table, offset, &library, sizeof library))
      return false;
    Elf64_Vernaux need;
    uint64_t need_offset = offset + library.vn_aux;
    for (unsigned i = 0; i < library.vn_cnt; i++, need_offset += need.vna_next) {
      if (!read_record(&table, need_offset, &need, sizeof need))
        return false;
      ElfVersion version = {
          .name = elf_string(table.strings, need.vna_name),
          .file = elf_string(table.strings, library.vn_file),
          .hash = need.vna_hash,
          .index = need.vna_other & VERSION_INDEX_MASK,
          .flags = need.vna_flags,
      };
      vector_push_in(arena, &versions->needed, version);
    }
    if (!library.vn_next)
      return true;
  }
}

static void index_version(Arena *arena, ElfVersions *versions, const ElfVersion *version) {
  if (version->index >= versions->by_index.count)
    vector_resize_in(arena, &versions->by_index, version->index + 1);
  versions->by_index.items[version->index] = version;
}

ElfError elf_read_versions(const ElfFile *file, Arena *arena, ElfVersions *versions) {
  *versions = (ElfVersions){0};
  const ElfSection *defined = elf_find_section_of_type(file, SHT_GNU_verdef);
  const ElfSection *needed = elf_find_section_of_type(file, SHT_GNU_verneed);
  const ElfSection *entries = elf_find_section_of_type(file, SHT_GNU_versym);
  if (defined && defined->sh_size && !read_defined(open_table(file, defined), arena, versions))
    return ELF_BAD_VERSIONS;
  if (needed && needed->sh_size && !read_needed(open_table(file, needed), arena, versions))
    return ELF_BAD_VERSIONS;
  vector_each (version, &versions->needed)
    index_version(arena, versions, version);
  vector_each (version, &versions->defined)
    index_version(arena, versions, version);
  if (entries) {
    versions->of_symbols = (const ElfHalf *)elf_section_bytes(file, entries).bytes;
    versions->symbol_count = entries->sh_size / sizeof(ElfHalf);
  }
  return ELF_OK;
}
