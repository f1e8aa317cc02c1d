// Symbol versions in the output: those it defines, those it needs from each library, and the one
// that each dynamic symbol has.
#include "ld/input/libraries.h"
#include "ld/tables/tables.h"

static void put_definition(Link *link, Buffer *table_bytes, const VersionNode *node,
                           uint16_t index) {
  uint16_t names = 1 + node->parents.count;
  bool is_last = index == link->script.versions.count + 1;
  Elf64_Verdef definition = {
      .vd_version = VER_DEF_CURRENT,
      .vd_flags = index == VER_NDX_GLOBAL ? VER_FLG_BASE : 0,
      .vd_ndx = index,
      .vd_cnt = names,
      .vd_hash = elf_sysv_hash(text_of(node->name)),
      .vd_aux = sizeof definition,
      .vd_next = is_last ? 0 : sizeof definition + names * sizeof(Elf64_Verdaux),
  };
  put_bytes(table_bytes, &definition, sizeof definition);
  for (uint16_t i = 0; i < names; i++) {
    Elf64_Verdaux name = {
        add_dynamic_string(link, text_of(i ? node->parents.items[i - 1] : node->name)),
        i + 1 < names ? sizeof name : 0};
    put_bytes(table_bytes, &name, sizeof name);
  }
}

// The first definition names the file itself.
static void build_definitions(Link *link) {
  const Options *options = &link->options;
  Buffer bytes = {0};
  VersionNode file = {.name = library_name(options)};
  put_definition(link, &bytes, &file, VER_NDX_GLOBAL);
  for (uint32_t i = 0; i < link->script.versions.count; i++)
    put_definition(link, &bytes, &link->script.versions.items[i], FIRST_NAMED_VERSION + i);
  set_table(link, TABLE_DEFINED_VERSIONS, buffer_text(&bytes));
  table(link, TABLE_DEFINED_VERSIONS)->output->info = link->script.versions.count + 1;
}

typedef Vector(Elf64_Vernaux) NeededVersions;

typedef struct {
  NeededVersions *by_library;
  uint32_t next_index;
} Needs;

// Returns the index that the version has in the output.
static uint16_t need_version(Link *link, Needs *needs, const InputFile *file,
                             const ElfVersion *version) {
  uint16_t *index = &file->library->output_versions[version->index];
  if (*index)
    return *index;
  if (needs->next_index > VERSION_INDEX_MASK)
    fatal("more than %d symbol versions", VERSION_INDEX_MASK);
  *index = needs->next_index++;
  vector_push(&needs->by_library[file->number],
              (Elf64_Vernaux){
                  .vna_hash = elf_sysv_hash(text_of(version->name)),
                  .vna_other = *index,
                  .vna_name = add_dynamic_string(link, text_of(version->name)),
                  .vna_next = sizeof(Elf64_Vernaux),
              });
  return *index;
}

// A loader too old to know packed relocations would ignore them, so glibc has a version to ask for.
static void need_packed_relocations(Link *link, Needs *needs) {
  vector_each (file, &link->libraries)
    vector_each (version, &(*file)->library->versions.defined)
      if (string_equal(version->name, "GLIBC_ABI_DT_RELR"))
        need_version(link, needs, *file, version);
}

static void build_needs(Link *link, const Needs *needs) {
  Buffer bytes = {0};
  size_t last_record = 0;
  for (uint32_t i = 0; i < link->libraries.count; i++) {
    NeededVersions versions = needs->by_library[i];
    if (!versions.count)
      continue;
    size_t size = versions.count * sizeof(Elf64_Vernaux);
    Elf64_Verneed record = {VER_NEED_CURRENT, versions.count,
                            link->libraries.items[i]->library->output_name, sizeof record,
                            sizeof record + size};
    vector_last(&versions).vna_next = 0;
    last_record = bytes.length;
    put_bytes(&bytes, &record, sizeof record);
    put_bytes(&bytes, versions.items, size);
    table(link, TABLE_NEEDED_VERSIONS)->output->info++;
  }
  if (bytes.length)
    store32(bytes.bytes + last_record + offsetof(Elf64_Verneed, vn_next), 0);
  set_table(link, TABLE_NEEDED_VERSIONS, buffer_text(&bytes));
}

void build_versions(Link *link) {
  if (link->script.versions.count)
    build_definitions(link);
  Needs needs = {NEW_ARRAY(NeededVersions, link->libraries.count),
                 FIRST_NAMED_VERSION + link->script.versions.count};
  vector_each (file, &link->libraries)
    (*file)->library->output_versions =
        NEW_ARRAY(uint16_t, (*file)->library->versions.by_index.count);

  uint32_t count = link->dynamic_symbols.count;
  uint16_t *entries = NEW_ARRAY(uint16_t, count);
  for (uint32_t i = 1; i < count; i++) {
    const Symbol *symbol = link->dynamic_symbols.items[i];
    const ElfVersion *version = symbol->state == SYMBOL_SHARED ? imported_version(symbol) : NULL;
    entries[i] = version ? need_version(link, &needs, symbol->file, version)
                 : symbol->state == SYMBOL_DEFINED ? symbol->version
                                                   : VER_NDX_GLOBAL;
  }
  if (link->packed_count)
    need_packed_relocations(link, &needs);
  build_needs(link, &needs);
  if (needs.next_index > FIRST_NAMED_VERSION)
    set_table(link, TABLE_SYMBOL_VERSIONS, (Text){(const char *)entries, count * sizeof *entries});
}
