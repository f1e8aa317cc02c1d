// .symtab: the symbols that debuggers and nm read. The loader never looks at it.
//
// The work is cut into parts, an object's locals or a run of globals, and each part is walked
// twice: once to count, which tells every part where it starts, and once to write.
#include "ld/input/libraries.h"
#include "ld/output/output.h"
#include "ld/relocations/target.h"
#include "libelf-lite/writer.h"

enum { GLOBALS_PER_PART = 2048, NAMES_AHEAD = 8 };

typedef struct {
  uint64_t symbol, string;
} Cursor;

typedef struct {
  Cursor local, global;
} Part;

typedef struct {
  Link *link;
  Part *parts;
  size_t part_count;
  Elf64_Sym *entries; // Null while counting.
  uint32_t *large_indexes;
  char *strings;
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

uint32_t describe_global_symbol(Link *link, const Symbol *symbol, Elf64_Sym *entry) {
  bool is_placed = symbol->state == SYMBOL_DEFINED || symbol->section;
  unsigned binding = symbol->is_localized                          ? STB_LOCAL
                     : is_placed || symbol->state == SYMBOL_COMMON ? symbol->binding
                     : symbol->is_required                         ? STB_GLOBAL
                                                                   : STB_WEAK;
  *entry = (Elf64_Sym){.st_info = ELF64_ST_INFO(binding, symbol->type)};
  if (!symbol->is_localized)
    entry->st_other = symbol->visibility;
  if (binding == STB_GNU_UNIQUE || symbol->type == STT_GNU_IFUNC)
    link->uses_gnu_extensions = true;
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

// ---- Walking the parts ----

// Returns where the entry goes, with its name set; null while counting.
static Elf64_Sym *add_entry(const Builder *builder, Cursor *cursor, Text name,
                            const char *version) {
  Cursor place = *cursor;
  size_t length = name.length + (version ? 1 + strlen(version) : 0);
  cursor->symbol++;
  cursor->string += length ? length + 1 : 0;
  if (!builder->entries)
    return NULL;
  char *end = mempcpy(builder->strings + place.string, name.bytes, name.length);
  if (version) {
    *end = '@';
    memcpy(end + 1, version, length - name.length);
  }
  builder->entries[place.symbol].st_name = length ? place.string : 0;
  return &builder->entries[place.symbol];
}

static void set_large_index(const Builder *builder, const Elf64_Sym *entry, uint32_t index) {
  if (index)
    builder->large_indexes[entry - builder->entries] = index;
}

static bool is_listed_local(const Options *options, const InputSection *section, const char *name) {
  if (section && !section->is_live)
    return false;
  if (keeps_relocations(options))
    return true;
  bool is_label = name[0] == '.' && name[1] == 'L';
  return !options->discard_locals &&
         !(is_label && (options->discard_labels || (section && (section->flags & SHF_MERGE))));
}

static void add_locals(const Builder *builder, InputFile *file, Cursor *cursor) {
  Link *link = builder->link;
  const ElfSymbols *symbols = &file->elf_symbols;
  if (builder->entries && keeps_relocations(&link->options))
    file->local_output_indexes = NEW_ARRAY(uint32_t, symbols->first_global);
  prefetch_range(symbols->items, symbols->first_global * sizeof *symbols->items);
  for (uint32_t i = 1; i < symbols->first_global; i++) {
    if (i + NAMES_AHEAD < symbols->first_global)
      __builtin_prefetch(elf_symbol_name(symbols, i + NAMES_AHEAD));
    const ElfSymbol *input = &symbols->items[i];
    uint32_t index = elf_symbol_section(symbols, i);
    const InputSection *section = index ? file->section_at[index] : NULL;
    const char *name = elf_symbol_name(symbols, i);
    if (ELF64_ST_TYPE(input->st_info) == STT_SECTION ||
        !is_listed_local(&link->options, section, name))
      continue;
    Elf64_Sym *entry = add_entry(builder, cursor, text_of(name), NULL);
    if (!entry)
      continue;
    entry->st_info = input->st_info;
    entry->st_other = input->st_other;
    entry->st_size = input->st_size;
    uint64_t address = section ? address_in_section(section, input->st_value) : input->st_value;
    set_large_index(builder, entry, locate(link, section, address, entry));
    if (ELF64_ST_TYPE(input->st_info) == STT_GNU_IFUNC)
      link->uses_gnu_extensions = true;
    if (file->local_output_indexes)
      file->local_output_indexes[i] = entry - builder->entries;
  }
}

static bool is_listed_global(const Link *link, const Symbol *symbol) {
  if (!symbol->is_in_object)
    return false;
  if (symbol->state == SYMBOL_DEFINED)
    return !symbol->is_discarded;
  return keeps_relocations(&link->options) || (symbol->slots && symbol->is_preemptible);
}

static void add_globals(const Builder *builder, size_t run, Part *part) {
  Link *link = builder->link;
  size_t end = MIN((run + 1) * GLOBALS_PER_PART, symbol_count(link));
  for (size_t number = run * GLOBALS_PER_PART; number < end; number++) {
    Symbol *symbol = symbol_numbered(link, number);
    if (builder->entries && number + NAMES_AHEAD < end) {
      const Symbol *soon = symbol_numbered(link, number + NAMES_AHEAD);
      prefetch_bytes(soon->name, soon->name_length);
      __builtin_prefetch(soon->section);
    }
    if (!is_listed_global(link, symbol))
      continue;
    const ElfVersion *version =
        symbol->state == SYMBOL_SHARED && !symbol->has_version ? imported_version(symbol) : NULL;
    Elf64_Sym *entry = add_entry(builder, symbol->is_localized ? &part->local : &part->global,
                                 symbol->has_version ? text_of(symbol->name) : symbol_name(symbol),
                                 version ? version->name : NULL);
    if (!entry)
      continue;
    uint32_t name = entry->st_name;
    set_large_index(builder, entry, describe_global_symbol(link, symbol, entry));
    entry->st_name = name;
    symbol->output_index = entry - builder->entries;
  }
}

static void walk_part(void *context, size_t index) {
  const Builder *builder = context;
  const FileVector *objects = &builder->link->objects;
  Part part = builder->parts[index]; // A copy, since its neighbours share a cache line.
  if (index == objects->count) {
    // A file symbol with no name ends the last object's locals.
    Elf64_Sym *entry = add_entry(builder, &part.local, TEXT(""), NULL);
    if (entry)
      *entry = (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_LOCAL, STT_FILE), .st_shndx = SHN_ABS};
  }
  if (index < objects->count)
    add_locals(builder, objects->items[index], &part.local);
  else
    add_globals(builder, index - objects->count, &part);
  builder->parts[index] = part;
}

// ---- The pass ----

// Turns a part's size into its start.
static void take_room(Cursor *part, Cursor *next) {
  Cursor size = *part;
  *part = *next;
  next->symbol += size.symbol;
  next->string += size.string;
}

// Each section's symbol has the section's own index, for relocations to refer to.
static void add_section_symbols(const Builder *builder, uint32_t count) {
  for (uint32_t i = 1; i <= count; i++) {
    Elf64_Sym *entry = &builder->entries[i];
    entry->st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION);
    entry->st_value = builder->link->outputs.items[i - 1]->address;
    set_large_index(builder, entry, elf_set_symbol_section(entry, i));
  }
}

static OutputSection *add_sections(Builder *builder, Cursor end) {
  Link *link = builder->link;
  if (end.symbol > UINT32_MAX || end.string > UINT32_MAX)
    fatal("the symbol table is larger than ELF allows; link with -s");
  bool has_large_indexes = link->outputs.count >= SHN_LORESERVE - 1;
  OutputSection *symbols = add_trailing_section(link, ".symtab", SHT_SYMTAB, 8, sizeof(Elf64_Sym));
  builder->entries = NEW_ARRAY(Elf64_Sym, end.symbol);
  set_contents(symbols, builder->entries, end.symbol * sizeof(Elf64_Sym));
  if (has_large_indexes) {
    OutputSection *indexes = add_trailing_section(link, ".symtab_shndx", SHT_SYMTAB_SHNDX, 4, 4);
    builder->large_indexes = NEW_ARRAY(uint32_t, end.symbol);
    set_contents(indexes, builder->large_indexes, end.symbol * sizeof(uint32_t));
    indexes->linked = symbols;
  }
  OutputSection *strings = add_trailing_section(link, ".strtab", SHT_STRTAB, 1, 0);
  builder->strings = allocate(end.string);
  set_contents(strings, builder->strings, end.string);
  symbols->linked = strings;
  return symbols;
}

void build_symbol_table(Link *link) {
  const Options *options = &link->options;
  if (options->raw_image || (options->strip_symbols && !keeps_relocations(options)))
    return;
  uint32_t section_symbols = keeps_relocations(options) ? link->outputs.count : 0;
  if (keeps_relocations(options))
    add_relocation_sections(link);
  Builder builder = {link,
                     .part_count = link->objects.count + symbol_count(link) / GLOBALS_PER_PART + 1};
  builder.parts = NEW_ARRAY(Part, builder.part_count);
  parallel_for(builder.part_count, is_large(link), walk_part, &builder);

  Cursor next = {1 + section_symbols, 1};
  for (size_t i = 0; i < builder.part_count; i++)
    take_room(&builder.parts[i].local, &next);
  uint32_t first_global = next.symbol;
  for (size_t i = 0; i < builder.part_count; i++)
    take_room(&builder.parts[i].global, &next);
  OutputSection *symbols = add_sections(&builder, next);
  symbols->info = first_global;
  add_section_symbols(&builder, section_symbols);
  parallel_for(builder.part_count, is_large(link), walk_part, &builder);

  if (keeps_relocations(options))
    fill_relocation_sections(link, symbols);
  if (has_table(link, TABLE_STATIC_PLT_RELOCATIONS)) // Every relocation section names some table.
    table(link, TABLE_STATIC_PLT_RELOCATIONS)->output->linked = symbols;
}
