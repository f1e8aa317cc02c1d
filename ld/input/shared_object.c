// Reads a shared library's file: its dynamic section, and the hash table that finds its names.
#include "ld/input/libraries.h"

// .gnu.hash starts with this. A Bloom filter, the buckets and a hash for each symbol follow.
typedef struct {
  ElfWord bucket_count, first_symbol, filter_words, filter_shift;
} GnuHashHeader;

// ---- Opening ----

static const char *read_dynamic_section(InputFile *file) {
  SharedLibrary *library = file->library;
  ElfDynamicEntries entries = elf_dynamic_entries(&file->elf);
  vector_each (entry, &entries) {
    const char *string = elf_string(entries.strings, entry->d_un.d_val);
    if (entry->d_tag == DT_SONAME)
      library->soname = string;
    else if (entry->d_tag == DT_NEEDED)
      vector_push(&library->dependencies, string);
    else if (entry->d_tag == DT_RUNPATH || entry->d_tag == DT_RPATH)
      library->run_path = string;
    else if (entry->d_tag == DT_FLAGS_1 && (entry->d_un.d_val & DF_1_PIE))
      return "cannot use executable file as input to a link";
  }
  return NULL;
}

static const char *find_hash_tables(InputFile *file) {
  const ElfSection *gnu = elf_find_section_of_type(&file->elf, SHT_GNU_HASH);
  const ElfSection *sysv = gnu ? NULL : elf_find_section_of_type(&file->elf, SHT_HASH);
  if (!gnu && !sysv)
    return "shared library has no symbol hash table";
  Text bytes = elf_section_bytes(&file->elf, gnu ? gnu : sysv);
  const ElfWord *words = (const ElfWord *)bytes.bytes;
  if (bytes.length < (gnu ? sizeof(GnuHashHeader) : 8) || !words[0])
    return "invalid symbol hash table";
  uint64_t least_words = gnu ? 4ull + words[0] + 2ull * words[2] : 2ull + words[0] + words[1];
  if (bytes.length / 4 < least_words || (gnu && (!is_power_of_two(words[2]) || words[3] > 31)))
    return "invalid symbol hash table";
  *(gnu ? &file->library->gnu_hash : &file->library->sysv_hash) = bytes;
  return NULL;
}

static const char *read_library(InputFile *file, Text contents) {
  ElfError error = elf_open(&file->elf, contents);
  if (!error && file->elf.header->e_type != ET_DYN)
    return "cannot use executable file as input to a link";
  if (!error)
    error = elf_read_symbols(&file->elf, SHT_DYNSYM, &file->elf_symbols);
  if (!error)
    error = elf_read_versions(&file->elf, &permanent_arena, &file->library->versions);
  if (error)
    return elf_error_text(error);
  const char *problem = read_dynamic_section(file);
  return problem ? problem : find_hash_tables(file);
}

InputFile *open_library(const char *path, const char *name, Text contents) {
  InputFile *file = NEW(InputFile);
  file->path = path;
  file->library = NEW(SharedLibrary);
  file->library->soname = name;
  file->error = read_library(file, contents);
  return file;
}

// ---- Looking names up ----

static bool is_definition_of(const InputFile *file, uint32_t index, Text name,
                             const char *version) {
  const ElfSymbols *symbols = &file->elf_symbols;
  const char *candidate = elf_symbol_name(symbols, index);
  if (symbols->items[index].st_shndx == SHN_UNDEF || index < symbols->first_global ||
      strncmp(candidate, name.bytes, name.length) != 0 || candidate[name.length])
    return false;
  uint16_t entry = elf_symbol_version(&file->library->versions, index);
  if (!version)
    return entry != VER_NDX_LOCAL && !(entry & VERSION_HIDDEN);
  const ElfVersion *own = elf_version(&file->library->versions, entry);
  return own && string_equal(own->name, version);
}

static uint32_t find_by_sysv_hash(const InputFile *file, Text name, const char *version) {
  const ElfWord *words = (const ElfWord *)file->library->sysv_hash.bytes;
  const ElfWord *buckets = words + 2, *chains = buckets + words[0];
  uint32_t limit = MIN(words[1], file->elf_symbols.count);
  uint32_t index = buckets[elf_sysv_hash(name) % words[0]];
  for (uint32_t steps = 0; index && index < limit && steps < limit; index = chains[index], steps++)
    if (is_definition_of(file, index, name, version))
      return index;
  return 0;
}

uint32_t find_in_library(const InputFile *file, Text name, uint32_t hash, const char *version) {
  Text bytes = file->library->gnu_hash;
  if (!bytes.length)
    return find_by_sysv_hash(file, name, version);
  const GnuHashHeader *header = (const GnuHashHeader *)bytes.bytes;
  const char *filter = bytes.bytes + sizeof *header;
  uint64_t bits = load64(filter + 8ull * (hash / 64 & (header->filter_words - 1)));
  if (!(bits >> hash % 64 & bits >> (hash >> header->filter_shift) % 64 & 1))
    return 0;

  const ElfWord *buckets = (const ElfWord *)(filter + 8ull * header->filter_words);
  const ElfWord *hashes = buckets + header->bucket_count;
  size_t hash_count = (bytes.bytes + bytes.length - (const char *)hashes) / sizeof *hashes;
  uint32_t index = buckets[hash % header->bucket_count];
  for (; index && index < file->elf_symbols.count && index - header->first_symbol < hash_count;
       index++) {
    uint32_t own = hashes[index - header->first_symbol];
    if ((own | 1) == (hash | 1) && is_definition_of(file, index, name, version))
      return index;
    if (own & 1) // The lowest bit ends a bucket.
      break;
  }
  return 0;
}

// Undefined symbols are not hashed, and those come first. A table with no hashes does not say.
uint32_t end_of_references(const InputFile *file) {
  const GnuHashHeader *header = (const GnuHashHeader *)file->library->gnu_hash.bytes;
  uint32_t count = file->elf_symbols.count;
  return header && header->first_symbol > 1 ? MIN(header->first_symbol, count) : count;
}
