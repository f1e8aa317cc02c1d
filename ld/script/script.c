// The named parts of a script: making them, and finding them again.
#include "ld/input/symbols.h"
#include "ld/script/scanner.h"

ScriptSymbol *script_symbol(Link *link, Text name) {
  Script *script = &link->script;
  uint32_t number = name_table_intern(&script->symbol_names, name);
  if (number == script->symbols.count) {
    vector_push(&script->symbols, NEW(ScriptSymbol));
    vector_last(&script->symbols)->symbol = intern_symbol(link, text_to_string(name));
  }
  return script->symbols.items[number];
}

OutputSection *new_script_section(const char *name) {
  OutputSection *output = NEW(OutputSection);
  *output = (OutputSection){.name = name, .alignment = 1, .command = NEW(SectionCommand)};
  return output;
}

OutputSection *add_script_section(Script *script, const char *name) {
  OutputSection *output = new_script_section(name);
  if (name_table_intern(&script->section_names, text_of(name)) == script->sections_by_name.count)
    vector_push(&script->sections_by_name, output);
  return output;
}

OutputSection *find_script_section(const Script *script, const char *name) {
  uint32_t number = name_table_find(&script->section_names, text_of(name));
  return number == NO_NAME ? NULL : script->sections_by_name.items[number];
}

Region *find_region(const Script *script, const char *name, ScriptPlace place) {
  uint32_t number = name_table_find(&script->region_names, text_of(name));
  if (number == NO_NAME)
    script_error(place, "memory region `%s' is not declared", name);
  return script->regions_by_name.items[number];
}

Statement *add_statement(Statements *list, Statement statement) {
  vector_push_in(&permanent_arena, list,
                 arena_copy(&permanent_arena, &statement, sizeof statement));
  return vector_last(list);
}

uint16_t add_version(Script *script, VersionNode node) {
  vector_push(&script->versions, node);
  return FIRST_NAMED_VERSION + name_table_intern(&script->version_names, text_of(node.name));
}

uint16_t find_version(const Script *script, const char *name) {
  uint32_t number = name_table_find(&script->version_names, text_of(name));
  return number == NO_NAME ? 0 : FIRST_NAMED_VERSION + number;
}

const char *entry_name(const Link *link) {
  const char *name = link->options.entry ? link->options.entry : link->script.entry;
  return name || link->options.shared || link->options.relocatable ? name : "_start";
}
