// .dynamic: the list that tells the loader what the output needs and where its tables are.
//
// The list is made twice, once for its length and once, after the layout, for its addresses.
#include "ld/input/libraries.h"
#include "ld/input/symbols.h"
#include "ld/tables/tables.h"

static void add_entry(Link *link, int64_t tag, uint64_t value) {
  vector_push(&link->dynamic_entries, (Elf64_Dyn){tag, {value}});
}

static uint32_t add_string_entry(Link *link, int64_t tag, Text string) {
  uint32_t offset = add_dynamic_string(link, string);
  add_entry(link, tag, offset);
  return offset;
}

// One entry holds the whole list, with colons between its items.
static void add_list_entry(Link *link, int64_t tag, StringVector items) {
  NameTable seen = {0};
  Buffer list = {0};
  vector_each (item, &items) {
    uint32_t known = seen.names.count;
    if (name_table_intern(&seen, text_of(*item)) == known)
      put_format(&list, "%s%s", known ? ":" : "", *item);
  }
  if (items.count)
    add_string_entry(link, tag, buffer_text(&list));
}

void name_dependencies(Link *link) {
  const Options *options = &link->options;
  put_char(&link->dynamic_strings, '\0');
  vector_each (file, &link->libraries) {
    SharedLibrary *library = (*file)->library;
    library->output_name = add_string_entry(link, DT_NEEDED, text_of(library->soname));
  }
  if (options->soname)
    add_string_entry(link, DT_SONAME, text_of(options->soname));
  add_list_entry(link, options->use_runpath ? DT_RUNPATH : DT_RPATH, options->run_paths);
  add_list_entry(link, DT_AUDIT, options->auditors);
  add_list_entry(link, DT_DEPAUDIT, options->dependency_auditors);
  vector_each (name, &options->filters)
    add_string_entry(link, DT_FILTER, text_of(*name));
  vector_each (name, &options->auxiliaries)
    add_string_entry(link, DT_AUXILIARY, text_of(*name));
  link->named_entry_count = link->dynamic_entries.count;
}

static void add_function(Link *link, int64_t tag, const char *name) {
  const Symbol *symbol = find_symbol(link, name);
  if (symbol && symbol->state == SYMBOL_DEFINED && !symbol->is_discarded)
    add_entry(link, tag, symbol->address);
}

static void add_array(Link *link, int64_t tag, int64_t size_tag, const char *name) {
  const OutputSection *output = find_script_section(&link->script, name);
  if (output && output->has_contents) {
    add_entry(link, tag, output->address);
    add_entry(link, size_tag, output->size);
  }
}

// Returns whether the table exists.
static bool add_table(Link *link, TableId id, int64_t tag, int64_t size_tag) {
  if (!has_table(link, id))
    return false;
  add_entry(link, tag, table_address(link, id));
  if (size_tag)
    add_entry(link, size_tag, table(link, id)->size);
  return true;
}

static void add_tables(Link *link) {
  add_table(link, TABLE_SYSV_HASH, DT_HASH, 0);
  add_table(link, TABLE_GNU_HASH, DT_GNU_HASH, 0);
  add_table(link, TABLE_DYNAMIC_STRINGS, DT_STRTAB, DT_STRSZ);
  if (add_table(link, TABLE_DYNAMIC_SYMBOLS, DT_SYMTAB, 0))
    add_entry(link, DT_SYMENT, sizeof(Elf64_Sym));
  add_table(link, TABLE_PLT_GOT, DT_PLTGOT, 0);
  if (add_table(link, TABLE_PLT_RELOCATIONS, DT_JMPREL, DT_PLTRELSZ))
    add_entry(link, DT_PLTREL, DT_RELA);
  if (add_table(link, TABLE_DYNAMIC_RELOCATIONS, DT_RELA, DT_RELASZ))
    add_entry(link, DT_RELAENT, sizeof(Elf64_Rela));
  if (link->relative_count)
    add_entry(link, DT_RELACOUNT, link->relative_count);
  if (add_table(link, TABLE_PACKED_RELOCATIONS, DT_RELR, DT_RELRSZ))
    add_entry(link, DT_RELRENT, WORD_SIZE);
  add_table(link, TABLE_SYMBOL_VERSIONS, DT_VERSYM, 0);
  if (add_table(link, TABLE_DEFINED_VERSIONS, DT_VERDEF, 0))
    add_entry(link, DT_VERDEFNUM, table(link, TABLE_DEFINED_VERSIONS)->output->info);
  if (add_table(link, TABLE_NEEDED_VERSIONS, DT_VERNEED, 0))
    add_entry(link, DT_VERNEEDNUM, table(link, TABLE_NEEDED_VERSIONS)->output->info);
}

static void add_flags(Link *link) {
  const Options *options = &link->options;
  bool is_symbolic = options->shared && options->symbolic == SYMBOLIC_ALL;
  uint64_t flags = (options->bind_now ? DF_BIND_NOW : 0) | (is_symbolic ? DF_SYMBOLIC : 0) |
                   (link->has_text_relocations ? DF_TEXTREL : 0) |
                   (link->uses_static_tls ? DF_STATIC_TLS : 0) |
                   (options->loader_flags & DF_1_ORIGIN ? DF_ORIGIN : 0);
  uint64_t more_flags =
      options->loader_flags | (options->bind_now ? DF_1_NOW : 0) | (options->pie ? DF_1_PIE : 0);
  if (is_symbolic)
    add_entry(link, DT_SYMBOLIC, 0);
  if (link->has_text_relocations)
    add_entry(link, DT_TEXTREL, 0);
  if (flags)
    add_entry(link, DT_FLAGS, flags);
  if (more_flags)
    add_entry(link, DT_FLAGS_1, more_flags);
}

static void list_entries(Link *link) {
  link->dynamic_entries.count = link->named_entry_count;
  add_function(link, DT_INIT, link->options.init);
  add_function(link, DT_FINI, link->options.fini);
  add_array(link, DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ, ".preinit_array");
  add_array(link, DT_INIT_ARRAY, DT_INIT_ARRAYSZ, ".init_array");
  add_array(link, DT_FINI_ARRAY, DT_FINI_ARRAYSZ, ".fini_array");
  add_tables(link);
  if (!link->options.shared)
    add_entry(link, DT_DEBUG, 0); // The loader leaves its list of libraries here, for debuggers.
  add_flags(link);
  add_entry(link, DT_NULL, 0);
}

void size_dynamic_section(Link *link) {
  list_entries(link);
  table(link, TABLE_DYNAMIC)->size = link->dynamic_entries.count * sizeof(Elf64_Dyn);
}

void fill_dynamic_section(Link *link) {
  list_entries(link);
  table(link, TABLE_DYNAMIC)->bytes = (const char *)link->dynamic_entries.items;
}
