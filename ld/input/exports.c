// Decides, for each global symbol, whether other modules see it, under which version, and whether
// the loader may replace it.
#include "ld/input/libraries.h"
#include "ld/input/symbols.h"
#include "ld/reports/reports.h"
#include "ld/script/symbol_matcher.h"

// ---- One symbol ----

static void choose_import(Link *link, Symbol *symbol) {
  const Options *options = &link->options;
  if (symbol->visibility != STV_DEFAULT) // A hidden reference must be met inside the output.
    symbol->state = SYMBOL_UNDEFINED;
  bind_to_libraries(link, symbol);
  bool has_loader = link->is_dynamic && !options->no_interpreter;
  bool may_appear_later = symbol->is_required ? allows_undefined(options) || options->shared ||
                                                    options->only_warn_of_undefined
                                              : options->dynamic_undefined_weak;
  symbol->is_preemptible =
      symbol->state == SYMBOL_SHARED ||
      (symbol->visibility == STV_DEFAULT && may_appear_later && (has_loader || options->shared));
  symbol->is_absolute = !symbol->is_preemptible; // Its value is zero, wherever the output is.
}

static bool is_data(const Symbol *symbol) {
  return symbol->type != STT_FUNC && symbol->type != STT_GNU_IFUNC;
}

// With a dynamic list or -Bsymbolic, a library's own uses of a name go to its own definition.
static bool binds_to_itself(const Link *link, const Symbol *symbol) {
  const Options *options = &link->options;
  if (symbol->is_listed || symbol->binding == STB_GNU_UNIQUE ||
      (options->export_data && is_data(symbol)))
    return false;
  return options->symbolic == SYMBOLIC_ALL || options->dynamic_lists.count ||
         options->export_data || (options->symbolic == SYMBOLIC_FUNCTIONS && !is_data(symbol));
}

// An executable exports what libraries refer to, and what replaces a definition of theirs.
static bool is_used_by_libraries(const Link *link, const Symbol *symbol) {
  return symbol->is_named_by_library || symbol->has_version ||
         (link->libraries.count && is_defined_at_run_time(link, symbol));
}

static void choose_export(Link *link, Symbol *symbol) {
  const Options *options = &link->options;
  symbol->version = link->default_version;
  symbol->is_localized = symbol->visibility == STV_HIDDEN || symbol->visibility == STV_INTERNAL ||
                         (symbol->file->is_excluded && !symbol->has_version);
  if (symbol->is_localized || !link->is_dynamic)
    return;
  const VersionPattern *pattern =
      symbol->has_version ? NULL : match_symbol(link->version_matcher, symbol);
  if (pattern) {
    symbol->version = pattern->version == VER_NDX_GLOBAL ? link->default_version : pattern->version;
    symbol->is_localized = pattern->is_local;
    if (pattern->is_local)
      return;
  }
  symbol->is_listed = match_symbol(link->list_matcher, symbol);
  symbol->is_exported = options->shared || options->export_all || symbol->is_listed ||
                        (options->export_data && is_data(symbol)) ||
                        is_used_by_libraries(link, symbol);
  symbol->is_preemptible =
      options->shared && symbol->visibility == STV_DEFAULT && !binds_to_itself(link, symbol);
}

static void choose_visibility(Link *link, Symbol *symbol) {
  if (!symbol->is_in_object)
    return;
  if (symbol->state == SYMBOL_DEFINED)
    choose_export(link, symbol);
  else
    choose_import(link, symbol);
  if (symbol->has_version && symbol->state != SYMBOL_SHARED)
    link->has_versioned_names = true;
}

// ---- Names that carry their version, from .symver ----

static void define_named_version(Link *link, Symbol *symbol) {
  const char *name = symbol_version_name(symbol);
  uint16_t version = find_version(&link->script, name);
  if (!version && link->options.shared && *name)
    report_error("%s: version node not found for symbol %s", file_name(symbol->file), symbol->name);
  else if (!version)
    version = *name ? add_version(&link->script, (VersionNode){.name = name}) : VER_NDX_GLOBAL;
  bool is_default = name[-2] == '@';
  symbol->version = is_default ? version : version | VERSION_HIDDEN;

  // The name that .symver was given stays in the object, and must not claim the same version.
  Symbol *plain = is_default ? NULL : find_symbol(link, text_to_string(symbol_name(symbol)));
  if (plain && plain->state == SYMBOL_DEFINED && !plain->has_version &&
      (plain->version == version ||
       (plain->section == symbol->section && plain->value == symbol->value &&
        plain->version == VER_NDX_GLOBAL))) {
    plain->is_localized = true;
    plain->is_exported = plain->is_preemptible = false;
  }
}

// A reference to name@VERSION may mean this link's own name@@VERSION.
static void redirect_to_default_version(Link *link, InputFile *file) {
  for (uint32_t i = 0; i < global_count(file); i++) {
    const Symbol *symbol = file->globals[i].symbol;
    if (!symbol->has_version || symbol->state != SYMBOL_UNDEFINED)
      continue;
    Symbol *plain = find_symbol(link, text_to_string(symbol_name(symbol)));
    if (plain && plain->state == SYMBOL_DEFINED &&
        plain->version == find_version(&link->script, symbol_version_name(symbol)))
      file->globals[i].symbol = plain;
  }
}

static void settle_named_versions(Link *link) {
  for (uint32_t number = 0; number < symbol_count(link); number++) {
    Symbol *symbol = symbol_numbered(link, number);
    if (symbol->has_version && symbol->is_exported)
      define_named_version(link, symbol);
    else if (symbol->has_version && symbol->state == SYMBOL_UNDEFINED)
      symbol->is_preemptible = false; // The loader cannot be told which library has that version.
  }
  for_each_object(link, redirect_to_default_version);
}

// ---- The pass ----

static void check_listed_names_exist(const Link *link) {
  vector_each (pattern, &link->script.version_patterns) {
    if (pattern->name.kind != PATTERN_EXACT || pattern->is_local || pattern->is_demangled)
      continue;
    const Symbol *symbol = find_symbol(link, pattern->name.text);
    if (!symbol || symbol->state != SYMBOL_DEFINED)
      report_error("version script names `%s', which is not defined", pattern->name.text);
  }
}

void choose_exports(Link *link) {
  const Options *options = &link->options;
  Script *script = &link->script;
  if (options->relocatable)
    return;
  vector_each (path, &options->version_scripts)
    read_version_script(link, *path);
  vector_each (path, &options->dynamic_lists)
    read_symbol_list(link, *path, &script->dynamic_list);
  vector_each (path, &options->export_lists)
    read_symbol_list(link, *path, &script->dynamic_list);
  vector_each (text, &options->exported_patterns)
    vector_push(&script->dynamic_list, (VersionPattern){.name = make_pattern(text_of(*text))});
  link->default_version = VER_NDX_GLOBAL;
  if (options->default_version &&
      !(link->default_version = find_version(script, library_name(options))))
    link->default_version = add_version(script, (VersionNode){.name = library_name(options)});
  link->version_matcher = make_matcher(script->version_patterns);
  link->list_matcher = make_matcher(script->dynamic_list);

  for_each_symbol(link, choose_visibility);
  if (link->has_versioned_names)
    settle_named_versions(link);
  if (!options->allow_undefined_versions)
    check_listed_names_exist(link);
}
