// The list of the linker's own sections, and the order in which they are sized and filled.
#include "ld/tables/tables.h"

#include "common/system.h"
#include "ld/layout/layout.h"
#include "ld/relocations/plain.h"
#include "ld/sections/frames.h"

enum { NO_LINK = TABLE_COUNT };
enum { READ = SHF_ALLOC, WRITE = SHF_ALLOC | SHF_WRITE, RUN = SHF_ALLOC | SHF_EXECINSTR };

// clang-format off
static const struct {
  const char *name;
  uint32_t type, flags;
  uint8_t alignment, entry_size, linked;
} table_rows[TABLE_COUNT] = {
  //                                name                  type             flags align entry linked table
  [TABLE_INTERPRETER]            = {".interp",            SHT_PROGBITS,    READ,  1,  0,  NO_LINK},
  [TABLE_PROPERTIES]             = {".note.gnu.property", SHT_NOTE,        READ,  8,  0,  NO_LINK},
  [TABLE_BUILD_ID]               = {".note.gnu.build-id", SHT_NOTE,        READ,  4,  0,  NO_LINK},
  [TABLE_PACKAGE]                = {".note.package",      SHT_NOTE,        READ,  4,  0,  NO_LINK},
  [TABLE_SYSV_HASH]              = {".hash",              SHT_HASH,        READ,  8,  4,  TABLE_DYNAMIC_SYMBOLS},
  [TABLE_GNU_HASH]               = {".gnu.hash",          SHT_GNU_HASH,    READ,  8,  0,  TABLE_DYNAMIC_SYMBOLS},
  [TABLE_DYNAMIC_SYMBOLS]        = {".dynsym",            SHT_DYNSYM,      READ,  8,  24, TABLE_DYNAMIC_STRINGS},
  [TABLE_DYNAMIC_STRINGS]        = {".dynstr",            SHT_STRTAB,      READ,  1,  0,  NO_LINK},
  [TABLE_SYMBOL_VERSIONS]        = {".gnu.version",       SHT_GNU_versym,  READ,  2,  2,  TABLE_DYNAMIC_SYMBOLS},
  [TABLE_DEFINED_VERSIONS]       = {".gnu.version_d",     SHT_GNU_verdef,  READ,  8,  0,  TABLE_DYNAMIC_STRINGS},
  [TABLE_NEEDED_VERSIONS]        = {".gnu.version_r",     SHT_GNU_verneed, READ,  8,  0,  TABLE_DYNAMIC_STRINGS},
  [TABLE_DYNAMIC_RELOCATIONS]    = {".rela.dyn",          SHT_RELA,        READ,  8,  24, TABLE_DYNAMIC_SYMBOLS},
  [TABLE_PLT_RELOCATIONS]        = {".rela.plt",          SHT_RELA,        READ,  8,  24, TABLE_DYNAMIC_SYMBOLS},
  [TABLE_STATIC_PLT_RELOCATIONS] = {".rela.iplt",         SHT_RELA,        READ,  8,  24, NO_LINK},
  [TABLE_PACKED_RELOCATIONS]     = {".relr.dyn",          SHT_RELR,        READ,  8,  8,  NO_LINK},
  [TABLE_PLT]                    = {".plt",               SHT_PROGBITS,    RUN,   16, 16, NO_LINK},
  [TABLE_SECOND_PLT]             = {".plt.sec",           SHT_PROGBITS,    RUN,   16, 16, NO_LINK},
  [TABLE_FRAME_INDEX]            = {".eh_frame_hdr",      SHT_PROGBITS,    READ,  4,  0,  NO_LINK},
  [TABLE_CONSTANT_COPIES]        = {".data.rel.ro",       SHT_PROGBITS,    WRITE, 1,  0,  NO_LINK},
  [TABLE_DYNAMIC]                = {".dynamic",           SHT_DYNAMIC,     WRITE, 8,  16, TABLE_DYNAMIC_STRINGS},
  [TABLE_GOT]                    = {".got",               SHT_PROGBITS,    WRITE, 8,  8,  NO_LINK},
  [TABLE_PLT_GOT]                = {".got.plt",           SHT_PROGBITS,    WRITE, 8,  8,  NO_LINK},
  [TABLE_COPIES]                 = {".dynbss",            SHT_NOBITS,      WRITE, 1,  0,  NO_LINK},
  [TABLE_COMMENT]                = {".comment",           SHT_PROGBITS,    SHF_MERGE | SHF_STRINGS, 1, 1, NO_LINK},
};
// clang-format on

void create_tables(Link *link) {
  InputFile *file = NEW(InputFile);
  file->path = "linker stubs";
  file->sections.items = NEW_ARRAY(InputSection, TABLE_COUNT);
  file->sections.count = TABLE_COUNT;
  vector_push(&link->objects, file);
  for (TableId id = 0; id < TABLE_COUNT; id++)
    *table(link, id) = (InputSection){
        .output = dropped_section.output,
        .kind = SECTION_TABLE,
        .alignment_log2 = floor_log2(table_rows[id].alignment),
        .is_live = !link->options.relocatable || id == TABLE_PROPERTIES || id == TABLE_BUILD_ID,
        .flags = table_rows[id].flags,
        .file = file,
        .name = table_rows[id].name,
        .type = table_rows[id].type,
    };
  // Compilers sign their work in .comment, and so do we.
  set_table(link, TABLE_COMMENT, TEXT("Linker: Baton ld " BATON_VERSION "\0"));
  table(link, TABLE_COMMENT)->kind = SECTION_MERGEABLE;
  vector_push(&link->slots, (SymbolSlots){0}); // For the symbols that have none.
}

void *allocate_table(Link *link, TableId id) {
  void *bytes = allocate(table(link, id)->size);
  table(link, id)->bytes = bytes;
  return bytes;
}

void set_table(Link *link, TableId id, Text contents) {
  table(link, id)->bytes = contents.bytes;
  table(link, id)->size = contents.length;
}

static void size_dynamic_tables(Link *link) {
  const Options *options = &link->options;
  const char *interpreter = options->interpreter ? options->interpreter : DYNAMIC_LINKER;
  if (!options->shared && !options->no_interpreter)
    set_table(link, TABLE_INTERPRETER, (Text){interpreter, strlen(interpreter) + 1});
  name_dependencies(link);
  build_dynamic_symbols(link);
  size_dynamic_relocations(link);
  build_versions(link);
  set_table(link, TABLE_DYNAMIC_STRINGS, buffer_text(&link->dynamic_strings));
  size_dynamic_section(link);
}

static void describe_table_output(Link *link, TableId id) {
  const InputSection *section = table(link, id);
  bool is_essential = id == TABLE_GOT || id == TABLE_PLT || id == TABLE_COPIES;
  if (section->size && !section->is_live && is_essential)
    fatal("the linker script discards %s, which the code needs", section->name);
  if (section->kind != SECTION_TABLE || !has_table(link, id))
    return;
  OutputSection *output = section->output;
  bool is_alone = !output->type;
  absorb_attributes(link, output, section);
  output->entry_size = is_alone ? table_rows[id].entry_size : 0;
  if (table_rows[id].linked != NO_LINK && has_table(link, table_rows[id].linked))
    output->linked = table(link, table_rows[id].linked)->output;
  if (id == TABLE_PLT_RELOCATIONS || id == TABLE_STATIC_PLT_RELOCATIONS)
    output->target = table(link, TABLE_PLT_GOT)->output;
}

void size_tables(Link *link) {
  build_notes(link);
  if (!link->options.relocatable)
    assign_slots(link);
  if (link->is_dynamic)
    size_dynamic_tables(link);
  size_frame_index(link);
  for (TableId id = 0; id < TABLE_COUNT; id++)
    describe_table_output(link, id);
}

static void set_symbol_address(Link *link, Symbol *symbol) {
  bool is_stub = (symbol->needs & NEEDS_PLT_STUB) &&
                 (!symbol->is_preemptible || (symbol->needs & NEEDS_FIXED_ADDRESS));
  if (is_stub)
    symbol->address = plt_stub_address(link, slots_of(link, symbol)->plt);
  else if (symbol->section)
    symbol->address = address_in_section(symbol->section, symbol->value);
  else if (symbol->state == SYMBOL_DEFINED)
    symbol->address = symbol->value;
}

static void set_object_addresses(Link *link, InputFile *file) {
  prefetch_targets(file);
  vector_each (symbol, &file->needy_locals)
    set_symbol_address(link, *symbol);
  fill_plain_addresses(file);
  if (link->frame_entries)
    list_frames(link, file);
}

void fill_tables(Link *link) {
  for_each_symbol(link, set_symbol_address);
  for_each_object(link, set_object_addresses);
  fill_frame_index(link);
  fill_got(link);
  fill_plt(link);
  if (link->is_dynamic) {
    fill_dynamic_symbols(link);
    fill_dynamic_relocations(link);
    fill_dynamic_section(link);
  }
}
