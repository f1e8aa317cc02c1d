// Shared libraries: looking names up in them, and deciding which ones the output needs.
#include "ld/input/libraries.h"

#include "common/base/input.h"
#include "common/system.h"
#include "ld/input/search.h"
#include "ld/input/symbols.h"
#include "ld/reports/reports.h"

#include <stdlib.h>

enum { MOST_LIBRARIES = UINT16_MAX };

// .gnu.hash starts with this. A Bloom filter, the buckets and a hash for each symbol follow.
typedef struct {
  ElfWord bucket_count, first_symbol, filter_words, filter_shift;
} GnuHashHeader;

// ---- Opening ----

static const char *read_dynamic_section(InputFile *file) {
  SharedLibrary *library = file->library;
  ElfDynamicEntries entries = elf_dynamic_entries(&file->elf);
  for (const ElfDynamic *entry = entries.items; entry < entries.items + entries.count; entry++) {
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

static InputFile *find_known_library(const Link *link, const char *soname) {
  uint32_t number = name_table_find(&link->sonames, text_of(soname));
  return number == NO_NAME ? NULL : link->known_libraries.items[number];
}

InputFile *register_library(Link *link, InputFile *file) {
  if (file->error)
    fatal("%s: %s", file->path, file->error);
  uint32_t number = name_table_intern(&link->sonames, text_of(file->library->soname));
  if (number == MOST_LIBRARIES)
    fatal("more than %d shared libraries", MOST_LIBRARIES);
  if (number == link->known_libraries.count)
    vector_push(&link->known_libraries, file);
  return link->known_libraries.items[number];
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

static uint32_t find_symbol_in(const InputFile *file, const Symbol *symbol, uint32_t hash) {
  return find_in_library(file, symbol_name(symbol), hash, symbol_version_name(symbol));
}

void bind_to_libraries(Link *link, Symbol *symbol) {
  if (symbol->state != SYMBOL_UNDEFINED || symbol->visibility != STV_DEFAULT ||
      symbol->libraries_checked == link->libraries.count)
    return;
  uint32_t hash = elf_gnu_hash(symbol_name(symbol));
  for (; symbol->libraries_checked < link->libraries.count; symbol->libraries_checked++) {
    InputFile *file = link->libraries.items[symbol->libraries_checked];
    uint32_t index = find_symbol_in(file, symbol, hash);
    if (!index)
      continue;
    const ElfSymbol *entry = &file->elf_symbols.items[index];
    unsigned type = ELF64_ST_TYPE(entry->st_info);
    symbol->state = SYMBOL_SHARED;
    symbol->file = file;
    symbol->index = index;
    symbol->type = type == STT_GNU_IFUNC ? STT_FUNC : type; // The loader calls the resolver.
    symbol->binding = ELF64_ST_BIND(entry->st_info);
    symbol->size = entry->st_size;
    return;
  }
}

bool is_still_wanted(Link *link, Symbol *symbol, bool is_looking_back) {
  if (!symbol->is_wanted || symbol->is_assigned || (is_looking_back && symbol->is_provided))
    return false;
  bind_to_libraries(link, symbol);
  if (symbol->state != SYMBOL_UNDEFINED)
    return false;
  return !is_looking_back || symbol->is_required ||
         !(allows_library_undefined(&link->options) || is_defined_at_run_time(link, symbol));
}

const ElfVersion *imported_version(const Symbol *symbol) {
  const ElfVersions *versions = &symbol->file->library->versions;
  uint16_t entry = elf_symbol_version(versions, symbol->index) & VERSION_INDEX_MASK;
  return entry >= FIRST_NAMED_VERSION ? elf_version(versions, entry) : NULL;
}

// ---- Which libraries are needed ----

// A reference with a version was settled when its library was linked, so it asks for nothing.
static void add_references(Link *link, InputFile *file) {
  const ElfSymbols *symbols = &file->elf_symbols;
  Text hash = file->library->gnu_hash;
  // Undefined symbols are not hashed, and those come first. A table with no hashes does not say.
  const GnuHashHeader *header = (const GnuHashHeader *)hash.bytes;
  uint32_t end = header && header->first_symbol > 1 ? header->first_symbol : symbols->count;
  for (uint32_t i = MAX(symbols->first_global, 1); i < MIN(end, symbols->count); i++) {
    if (symbols->items[i].st_shndx != SHN_UNDEF)
      continue;
    Symbol *symbol = intern_symbol(link, elf_symbol_name(symbols, i));
    symbol->is_named_by_library = true;
    if (symbol->is_traced)
      report("%s: reference to %s", file->path, symbol->name);
    if (ELF64_ST_BIND(symbols->items[i].st_info) == STB_WEAK ||
        elf_symbol_version(&file->library->versions, i) >= FIRST_NAMED_VERSION)
      continue;
    if (!symbol->file)
      symbol->file = file;
    vector_push(&file->library->references, symbol);
    if (!file->library->is_dependency)
      want_symbol(link, symbol);
  }
}

static bool is_dependency_of_needed(const Link *link, const InputFile *file) {
  vector_each (needed, &link->libraries)
    vector_each (soname, &(*needed)->library->dependencies)
      if (string_equal(*soname, file->library->soname))
        return true;
  return false;
}

// Also drops from the list of wanted symbols those that have been defined.
static const Symbol *find_wanted_definition(Link *link, const InputFile *file,
                                            bool is_looking_back) {
  SymbolVector *wanted = &link->symbols.wanted;
  uint32_t kept = 0;
  vector_each (symbol, wanted)
    if (is_still_wanted(link, *symbol, false))
      wanted->items[kept++] = *symbol;
  wanted->count = kept;
  vector_each (next, wanted) {
    Symbol *symbol = *next;
    if (symbol->visibility == STV_DEFAULT &&
        find_symbol_in(file, symbol, elf_gnu_hash(symbol_name(symbol))) &&
        is_still_wanted(link, symbol, is_looking_back) &&
        (symbol->is_required || !is_dependency_of_needed(link, file)))
      return symbol;
  }
  return NULL;
}

static void trace_definitions(const Link *link, const InputFile *file) {
  vector_each (name, &link->options.traced_symbols)
    if (find_in_library(file, text_of(*name), elf_gnu_hash(text_of(*name)), NULL))
      report("%s: definition of %s", file->path, *name);
}

void add_library(Link *link, InputFile *file, bool as_needed, bool is_looking_back) {
  if (file->library->is_needed)
    return;
  if (as_needed && !(file->loaded_for = find_wanted_definition(link, file, is_looking_back)))
    return;
  if (is_looking_back)
    warn_of_backward_reference(link, file->loaded_for, file);
  if (link->options.trace_files)
    print_line("%s", file->path);
  file->library->is_needed = file->library->is_loaded_at_run_time = true;
  file->number = link->libraries.count;
  vector_push(&link->libraries, file);
  trace_definitions(link, file);
  if (!file->library->is_dependency)
    add_references(link, file);
}

// ---- Dependencies ----

static const char *expand_origin(const char *folder, const InputFile *file) {
  size_t skipped = string_starts_with(folder, "$ORIGIN")     ? 7
                   : string_starts_with(folder, "${ORIGIN}") ? 9
                                                             : 0;
  int length = base_name(file->path) - file->path;
  return skipped ? format_string("%.*s.%s", length, file->path, folder + skipped) : folder;
}

static InputFile *open_dependency(Link *link, const InputFile *user, const char *soname) {
  StringVector folders = {0}, standard = library_folders(link);
  vector_each (list, &link->options.dependency_folders)
    split_path_list(*list, &folders);
  vector_each (list, &link->options.run_paths)
    split_path_list(*list, &folders);
  if (getenv("LD_LIBRARY_PATH"))
    split_path_list(getenv("LD_LIBRARY_PATH"), &folders);
  if (user->library->run_path)
    split_path_list(user->library->run_path, &folders);
  vector_each (folder, &folders)
    *folder = expand_origin(*folder, user);

  FoundFile found;
  bool is_found = strchr(soname, '/') ? open_path(link, soname, &found)
                                      : open_in_folders(link, folders, soname, &found) ||
                                            open_in_folders(link, standard, soname, &found);
  vector_free(&folders);
  vector_free(&standard);
  InputFile *file = is_found ? open_library(found.path, soname, found.contents) : NULL;
  return file && !file->error ? register_library(link, file) : NULL;
}

void open_dependencies(Link *link) {
  FileVector pending = {0};
  vector_each (needed, &link->libraries)
    vector_push(&pending, *needed);
  while (pending.count) {
    InputFile *user = vector_pop(&pending);
    vector_each (soname, &user->library->dependencies) {
      InputFile *file = find_known_library(link, *soname);
      if (!file && !(file = open_dependency(link, user, *soname))) {
        link->has_missing_dependency = true;
      } else if (!file->library->is_loaded_at_run_time) {
        file->library->is_loaded_at_run_time = file->library->is_dependency = true;
        add_references(link, file);
        vector_push(&pending, file);
      }
    }
  }
  vector_free(&pending);
}

bool is_defined_at_run_time(const Link *link, const Symbol *symbol) {
  uint32_t hash = elf_gnu_hash(symbol_name(symbol));
  vector_each (file, &link->known_libraries)
    if ((*file)->library->is_loaded_at_run_time &&
        find_in_library(*file, symbol_name(symbol), hash, NULL))
      return true;
  return false;
}
