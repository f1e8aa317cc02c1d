// .symtab: the symbols that debuggers and nm read. The loader never looks at it.
//
// The table is cut into parts: an object's locals, or a run of globals. Each part first lists its
// symbols, which tells every part where it starts. Entries and names are made as they are written.
#include "ld/input/libraries.h"
#include "ld/output/output.h"
#include "ld/relocations/target.h"
#include "libelf-lite/writer.h"

enum { GLOBALS_PER_PART = 2048, NAMES_AHEAD = 12 };

typedef struct {
  uint32_t index;     // In the part's object, or else a symbol's number.
  uint32_t name_size; // With its version and terminator; 0 if it has no name.
} Listed;

typedef struct {
  InputFile *file; // Null for globals.
  Vector(Listed) symbols;
  uint64_t names_size;
  uint32_t first_symbol, first_name;
} Part;

// In order, the parts are each object's locals, the runs of globals that were made local, and the
// same runs of those that were not.
typedef struct {
  Link *link;
  Part *parts;
  uint32_t run_count, part_count;
} Builder;

// ---- Describing one symbol ----

static uint32_t locate(const Link *link, const InputSection *section, uint64_t address,
                       Elf64_Sym *entry) {
  bool is_offset = ELF64_ST_TYPE(entry->st_info) == STT_TLS && section;
  entry->st_value = address - (is_offset ? link->tls_start : 0);
  if (section && section->output->index)
    return elf_set_symbol_section(entry, section->output->index);
  entry->st_shndx = SHN_ABS;
  return 0;
}

uint32_t describe_global_symbol(const Link *link, const Symbol *symbol, Elf64_Sym *entry) {
  bool is_placed = symbol->state == SYMBOL_DEFINED || symbol->section;
  unsigned binding = symbol->is_localized                          ? STB_LOCAL
                     : is_placed || symbol->state == SYMBOL_COMMON ? symbol->binding
                     : symbol->is_required                         ? STB_GLOBAL
                                                                   : STB_WEAK;
  *entry = (Elf64_Sym){.st_info = ELF64_ST_INFO(binding, symbol->type)};
  if (!symbol->is_localized)
    entry->st_other = symbol->visibility;
  if (symbol->state == SYMBOL_COMMON) {
    entry->st_shndx = symbol->file->elf_symbols.items[symbol->index].st_shndx;
    entry->st_value = symbol->value;
    entry->st_size = symbol->size;
    return 0;
  }
  if (!is_placed) {
    entry->st_value = symbol->address; // Zero, unless a PLT stub stands for it.
    return 0;
  }
  entry->st_size = symbol->size;
  bool is_resolver = symbol->type == STT_GNU_IFUNC && symbol->section;
  return locate(link, symbol->section,
                is_resolver ? address_in_section(symbol->section, symbol->value) : symbol->address,
                entry);
}

static uint32_t describe_local_symbol(const Link *link, const InputFile *file, uint32_t index,
                                      Elf64_Sym *entry) {
  *entry = file->elf_symbols.items[index];
  uint32_t section_index = elf_symbol_section(&file->elf_symbols, index);
  const InputSection *section = section_index ? file->section_at[section_index] : NULL;
  return locate(link, section,
                section ? address_in_section(section, entry->st_value) : entry->st_value, entry);
}

static uint32_t describe(const Link *link, const Part *part, Listed listed, Elf64_Sym *entry) {
  if (part->file)
    return describe_local_symbol(link, part->file, listed.index, entry);
  return describe_global_symbol(link, symbol_numbered(link, listed.index), entry);
}

// A library's symbol is listed as "name@VERSION". Null for any other.
static const char *added_version(const Symbol *symbol) {
  const ElfVersion *version =
      symbol->state == SYMBOL_SHARED && !symbol->has_version ? imported_version(symbol) : NULL;
  return version ? version->name : NULL;
}

// ---- Listing ----

static void list_symbol(Part *part, uint32_t index, size_t name_length) {
  size_t size = name_length ? name_length + 1 : 0;
  vector_push(&part->symbols, (Listed){index, size});
  part->names_size += size;
}

static bool is_listed_local(const Options *options, const InputSection *section, const char *name) {
  if (section && !section->is_live)
    return false;
  if (keeps_relocations(options))
    return true;
  if (section && !section->output->size) // That output section is left out.
    return false;
  bool is_label = name[0] == '.' && name[1] == 'L';
  return options->discarding != DISCARD_LOCALS &&
         !(is_label && (options->discarding || (section && (section->flags & SHF_MERGE))));
}

static void list_locals(Link *link, Part *part) {
  const InputFile *file = part->file;
  const ElfSymbols *symbols = &file->elf_symbols;
  prefetch_range(symbols->items, symbols->first_global * sizeof *symbols->items);
  for (uint32_t i = 1; i < symbols->first_global; i++)
    __builtin_prefetch(elf_symbol_name(symbols, i));
  for (uint32_t i = 1; i < symbols->first_global; i++) {
    unsigned type = ELF64_ST_TYPE(symbols->items[i].st_info);
    uint32_t index = elf_symbol_section(symbols, i);
    const char *name = elf_symbol_name(symbols, i);
    if (type == STT_SECTION ||
        !is_listed_local(&link->options, index ? file->section_at[index] : NULL, name))
      continue;
    list_symbol(part, i, strlen(name));
    if (type == STT_GNU_IFUNC)
      link->uses_gnu_extensions = true;
  }
}

static bool is_listed_global(const Link *link, const Symbol *symbol) {
  if (!symbol->is_in_object)
    return false;
  if (symbol->state == SYMBOL_DEFINED)
    return !symbol->is_discarded;
  return keeps_relocations(&link->options) || (symbol->slots && symbol->is_preemptible);
}

static void list_globals(Link *link, size_t run, Part *localized, Part *global) {
  size_t end = MIN((run + 1) * GLOBALS_PER_PART, symbol_count(link));
  for (size_t number = run * GLOBALS_PER_PART; number < end; number++) {
    const Symbol *symbol = symbol_numbered(link, number);
    if (!is_listed_global(link, symbol))
      continue;
    const char *version = added_version(symbol);
    size_t length = symbol->has_version ? strlen(symbol->name) : symbol->name_length;
    list_symbol(symbol->is_localized ? localized : global, number,
                length + (version ? 1 + strlen(version) : 0));
    note_gnu_extensions(link, symbol);
  }
}

// It works on copies of the parts, since their neighbours share cache lines.
static void list_part(void *context, size_t index) {
  Builder *builder = context;
  const FileVector *objects = &builder->link->objects;
  Part local = {0}, global = {0};
  if (index < objects->count) {
    local.file = objects->items[index];
    list_locals(builder->link, &local);
  } else {
    list_globals(builder->link, index - objects->count, &local, &global);
    builder->parts[index + builder->run_count] = global;
  }
  builder->parts[index] = local;
}

// ---- Writing ----

static void write_entries(const void *context, uint32_t number, char *to) {
  const Builder *builder = context;
  const Part *part = &builder->parts[number];
  uint32_t name = part->first_name;
  for (uint32_t i = 0; i < part->symbols.count && !part->file; i++)
    __builtin_prefetch(symbol_numbered(builder->link, part->symbols.items[i].index)->section);
  vector_each (listed, &part->symbols) {
    Elf64_Sym entry;
    describe(builder->link, part, *listed, &entry);
    entry.st_name = listed->name_size ? name : 0;
    name += listed->name_size;
    to = mempcpy(to, &entry, sizeof entry);
  }
}

static void write_large_indexes(const void *context, uint32_t number, char *to) {
  const Builder *builder = context;
  const Part *part = &builder->parts[number];
  for (size_t i = 0; i < part->symbols.count; i++)
    store32(to + 4 * i, describe(builder->link, part, part->symbols.items[i], &(Elf64_Sym){0}));
}

static const char *listed_name(const Link *link, const Part *part, uint32_t place) {
  uint32_t index = part->symbols.items[place].index;
  return part->file ? elf_symbol_name(&part->file->elf_symbols, index)
                    : symbol_numbered(link, index)->name;
}

static void write_names(const void *context, uint32_t number, char *to) {
  const Link *link = ((const Builder *)context)->link;
  const Part *part = &((const Builder *)context)->parts[number];
  for (uint32_t i = 0; i < part->symbols.count; i++) {
    prefetch_name(listed_name(link, part, MIN(i + NAMES_AHEAD, part->symbols.count - 1)));
    Listed listed = part->symbols.items[i];
    const Symbol *symbol = part->file ? NULL : symbol_numbered(link, listed.index);
    const char *version = symbol ? added_version(symbol) : NULL;
    if (version) {
      char *end = mempcpy(to, symbol->name, symbol->name_length);
      *end = '@';
      stpcpy(end + 1, version);
    } else if (listed.name_size) {
      *(char *)mempcpy(to, listed_name(link, part, i), listed.name_size - 1) = '\0';
    }
    to += listed.name_size;
  }
}

// ---- The pass ----

// Tells the symbols where they are, for relocations that are kept.
static void record_output_indexes(void *context, size_t index) {
  const Builder *builder = context;
  const Part *part = &builder->parts[index];
  if (part->file)
    part->file->local_output_indexes = NEW_ARRAY(uint32_t, part->file->elf_symbols.first_global);
  for (uint32_t i = 0; i < part->symbols.count; i++) {
    uint32_t own = part->symbols.items[i].index;
    if (part->file)
      part->file->local_output_indexes[own] = part->first_symbol + i;
    else
      symbol_numbered(builder->link, own)->output_index = part->first_symbol + i;
  }
}

typedef struct {
  Slices entries, large_indexes, names;
} SymbolSections;

static SymbolSections add_sections(Link *link) {
  bool has_large_indexes = link->outputs.count >= SHN_LORESERVE - 1;
  SymbolSections sections = {0};
  OutputSection *table = sections.entries.output =
      add_trailing_section(link, ".symtab", SHT_SYMTAB, 8, sizeof(Elf64_Sym));
  if (has_large_indexes) {
    sections.large_indexes.output =
        add_trailing_section(link, ".symtab_shndx", SHT_SYMTAB_SHNDX, 4, 4);
    sections.large_indexes.output->linked = table;
  }
  table->linked = sections.names.output = add_trailing_section(link, ".strtab", SHT_STRTAB, 1, 0);
  return sections;
}

// The null symbol comes first. Then each section's has the section's own index, for relocations to
// refer to.
static void add_first_symbols(const Link *link, SymbolSections *sections, uint32_t section_count) {
  size_t count = 1 + (size_t)section_count;
  Elf64_Sym *entries = NEW_ARRAY(Elf64_Sym, count);
  uint32_t *large_indexes = NEW_ARRAY(uint32_t, count);
  for (uint32_t i = 1; i < count; i++) {
    entries[i].st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION);
    entries[i].st_value = link->outputs.items[i - 1]->address;
    large_indexes[i] = elf_set_symbol_section(&entries[i], i);
  }
  add_finished_slice(&sections->entries, entries, count * sizeof *entries);
  add_finished_slice(&sections->large_indexes, large_indexes, count * sizeof *large_indexes);
  add_finished_slice(&sections->names, "", 1);
}

// A file symbol with no name ends the last object's locals.
static void add_end_of_files(SymbolSections *sections) {
  static const Elf64_Sym end = {.st_info = ELF64_ST_INFO(STB_LOCAL, STT_FILE), .st_shndx = SHN_ABS};
  add_finished_slice(&sections->entries, &end, sizeof end);
  add_finished_slice(&sections->large_indexes, NULL, sizeof(uint32_t));
}

static void add_parts(Builder *builder, SymbolSections *sections) {
  const Slicer *entries = new_slicer(write_entries, builder);
  const Slicer *large_indexes = new_slicer(write_large_indexes, builder);
  const Slicer *names = new_slicer(write_names, builder);
  for (uint32_t i = 0; i < builder->part_count; i++) {
    if (i == builder->link->objects.count)
      add_end_of_files(sections);
    Part *part = &builder->parts[i];
    part->first_symbol = sections->entries.end / sizeof(Elf64_Sym);
    part->first_name = sections->names.end;
    add_slice(&sections->entries, entries, i, part->symbols.count * sizeof(Elf64_Sym));
    add_slice(&sections->names, names, i, part->names_size);
    if (sections->large_indexes.output)
      add_slice(&sections->large_indexes, large_indexes, i, part->symbols.count * sizeof(uint32_t));
  }
  if (sections->entries.end / sizeof(Elf64_Sym) > UINT32_MAX || sections->names.end > UINT32_MAX)
    fatal("the symbol table is larger than ELF allows; link with -s");
  fill_with_slices(sections->entries);
  fill_with_slices(sections->names);
  if (sections->large_indexes.output)
    fill_with_slices(sections->large_indexes);
}

void build_symbol_table(Link *link) {
  const Options *options = &link->options;
  if (options->raw_image || (options->stripping == STRIP_ALL && !keeps_relocations(options)))
    return;
  uint32_t section_symbols = keeps_relocations(options) ? link->outputs.count : 0;
  if (keeps_relocations(options))
    add_relocation_sections(link);

  Builder *builder = NEW(Builder);
  builder->link = link;
  builder->run_count = symbol_count(link) / GLOBALS_PER_PART + 1;
  uint32_t local_parts = link->objects.count + builder->run_count;
  builder->part_count = local_parts + builder->run_count;
  builder->parts = NEW_ARRAY(Part, builder->part_count);
  parallel_for(local_parts, is_large(link), list_part, builder);

  SymbolSections sections = add_sections(link);
  add_first_symbols(link, &sections, section_symbols);
  add_parts(builder, &sections);
  OutputSection *symbols = sections.entries.output;
  symbols->info = builder->parts[local_parts].first_symbol;
  if (keeps_relocations(options)) {
    parallel_for(builder->part_count, is_large(link), record_output_indexes, builder);
    fill_relocation_sections(link, symbols);
  }
  if (has_table(link, TABLE_STATIC_PLT_RELOCATIONS)) // Every relocation section names some table.
    table(link, TABLE_STATIC_PLT_RELOCATIONS)->output->linked = symbols;
}
