// The directives that define symbols and give them attributes.
#include "as/diagnostics.h"
#include "as/directives.h"
#include "as/expression.h"
#include "as/line_cache.h"
#include "as/listing.h"
#include "as/scan.h"
#include "as/x86/syntax.h"

#include <stdlib.h>

static SymbolId parse_symbol(void) {
  SymbolId id = symbol_named(parse_name());
  symbol_at(id)->is_mentioned = true;
  fix_table_position(id);
  return id;
}

// ---- Assignment ----

static void assign(Text name, Assignment assignment) {
  if (text_equal(name, TEXT("."))) {
    directive_origin(0);
    return;
  }
  fix_table_position(symbol_named(name)); // Before any name in its value.
  Register reg = parse_register();
  if (reg.class) {
    define_register_alias(name, reg);
    return;
  }
  const char *start = cursor;
  Value value = parse_expression();
  SymbolId old = find_symbol(name);
  if (assignment != ASSIGN_FREELY)
    symbol_at(old)->can_be_redefined = false;
  if (symbol_at(old)->kind == SYMBOL_REGISTER)
    forget_lines();
  SymbolId id = symbol_to_define(name);
  fix_table_position(value.plus);
  assign_symbol(id, value);
  symbol_at(id)->can_be_redefined = assignment == ASSIGN_FREELY;
  symbol_at(id)->is_deferred = assignment == ASSIGN_DEFERRED;
  if (assignment == ASSIGN_DEFERRED)
    symbol_details(id)->deferred_text = scannable_copy(text_between(start, cursor));
  list_definition(id);
}

void assemble_assignment(Text name) {
  bool is_deferred = cursor[1] == '=';
  cursor += 1 + is_deferred;
  assign(name, is_deferred ? ASSIGN_DEFERRED : ASSIGN_FREELY);
}

void directive_set(int assignment) {
  Text name = parse_name();
  if (!accept(','))
    reject("expected comma after \"%.*s\"", TEXT_ARGUMENTS(name));
  assign(name, assignment);
}

// ---- Attributes ----

void directive_binding(int binding) {
  do {
    SymbolId id = parse_symbol();
    Symbol *symbol = symbol_at(id);
    if (symbol->type == STT_SECTION)
      reject("can't change the binding of section symbol `%s'", symbol_name_for_message(id));
    // Weakness outlasts any other binding, and uniqueness outlasts .globl.
    if (symbol->binding != STB_WEAK && (symbol->binding != STB_GNU_UNIQUE || binding != STB_GLOBAL))
      symbol->binding = binding;
    symbol->is_declared_local |= binding == STB_LOCAL;
    if (binding != STB_LOCAL && symbol->is_temporary)
      keep_symbol(id);
  } while (accept(',') && !at_statement_end());
}

void directive_visibility(int visibility) {
  do
    symbol_at(parse_symbol())->visibility = visibility;
  while (accept(',') && !at_statement_end());
}

// .type name, @function
void directive_type(int unused) {
  (void)unused;
  static const struct {
    const char *name, *constant;
    uint8_t type;
  } types[] = {
      {"function", "stt_func", STT_FUNC},
      {"object", "stt_object", STT_OBJECT},
      {"tls_object", "stt_tls", STT_TLS},
      {"notype", "stt_notype", STT_NOTYPE},
      {"common", "stt_common", STT_OBJECT},
      {"gnu_indirect_function", "stt_gnu_ifunc", STT_GNU_IFUNC},
      {"gnu_unique_object", "gnu_unique_object", STT_OBJECT},
  };
  Symbol *symbol = symbol_at(parse_symbol());
  accept(',');
  bool is_quoted = accept('"');
  if (!is_quoted && !accept('@'))
    accept('%');
  Text word = scan_word();
  if (is_quoted)
    expect('"');
  for (size_t i = 0; i < COUNT_OF(types); i++) {
    if (!is_word(word, types[i].name) && !is_word(word, types[i].constant))
      continue;
    if (symbol->type != STT_SECTION && (symbol->type != STT_GNU_IFUNC || types[i].type != STT_FUNC))
      symbol->type = types[i].type;
    if (is_word(word, "gnu_unique_object"))
      symbol->binding = STB_GNU_UNIQUE;
    return;
  }
  reject("unrecognized symbol type \"%.*s\"", TEXT_ARGUMENTS(word));
}

void directive_size(int unused) {
  (void)unused;
  Text name = parse_name();
  if (!accept(','))
    reject("expected comma after name `%.*s' in .size directive", TEXT_ARGUMENTS(name));
  Value size = parse_expression();
  SymbolId id = symbol_named(name);
  fix_table_position(id);
  SymbolDetails *details = symbol_details(id);
  details->size = size;
  details->size_line = source_line;
}

// ---- Common blocks ----

static Section *bss_for(CommonKind kind) {
  if (kind != COMMON_LARGE)
    return sections.items[STANDARD_BSS];
  Subsection *saved = current;
  Section *bss = enter_own_section(".lbss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE | SHF_LARGE);
  current = saved;
  return bss;
}

static void allocate_in_bss(SymbolId id, Section *bss, uint64_t size, uint64_t alignment) {
  Subsection *saved = current;
  current = subsection_of(bss, 1);
  emit_alignment(alignment, 0, 1, 0, 0);
  place_label(id);
  emit_fill(size, 0, 1);
  current = saved;
}

// .comm name, size, alignment
void directive_common(int kind) {
  Section *bss = bss_for(kind);
  Text name = parse_name();
  accept(',');
  int64_t size = parse_absolute();
  uint64_t alignment = parse_optional_absolute(0);
  if (size < 0)
    reject("size (%ld) out of range", size);
  SymbolId id = symbol_named(name);
  if (symbol_at(id)->kind == SYMBOL_COMMON) {
    if (symbol_at(id)->offset != size)
      warning("size of \"%.*s\" is already %ld; not changing to %ld", TEXT_ARGUMENTS(name),
              symbol_at(id)->offset, size);
    return;
  }
  id = symbol_to_define(name);
  Symbol *symbol = symbol_at(id);
  symbol->type = kind == COMMON_THREAD || symbol->type == STT_TLS ? STT_TLS : STT_OBJECT;
  symbol_details(id)->size = constant(size);
  list_definition(id);
  if (kind == COMMON_LOCAL || symbol->is_declared_local) {
    if (kind == COMMON_LOCAL && !alignment)
      alignment = 1ull << floor_log2(MAX(1, MIN(size, 8)));
    if (alignment && !is_power_of_two(alignment))
      reject("alignment not a power of 2");
    allocate_in_bss(id, bss, size, alignment ?: 1);
    return;
  }
  symbol->kind = SYMBOL_COMMON;
  symbol->offset = size;
  symbol->binding = STB_GLOBAL;
  uint64_t natural = size > 8 ? 16 : size > 1 ? 2ull << floor_log2(size - 1) : 1;
  symbol_details(id)->alignment = alignment ?: natural;
  symbol_details(id)->is_large = kind == COMMON_LARGE;
  if (symbol->is_temporary)
    keep_symbol(id);
}

// ---- Other names for a symbol ----

// .weakref alias, target
void directive_weakref(int unused) {
  (void)unused;
  SymbolId alias = symbol_to_define(parse_name());
  expect(',');
  SymbolId target = symbol_named(parse_name());
  symbol_at(target)->is_weak_target = true;
  symbol_at(alias)->is_weak_reference = true;
  assign_reference(alias, target);
}

typedef struct {
  SymbolId original;
  const char *name;
  enum { VERSION_KEEP, VERSION_LOCAL, VERSION_HIDE, VERSION_REMOVE } treatment;
  SourceLine where;
  int position;
} Version;

static Vector(Version) versions;

// .symver name, name@version, local|hidden|remove
void directive_symver(int unused) {
  (void)unused;
  Version version = {
      .original = parse_symbol(), .where = source_line, .position = (int)versions.count};
  expect(',');
  const char *start = after_spaces(cursor);
  for (cursor = start; is_name_character(*cursor) || *cursor == '@';)
    cursor++;
  version.name = text_to_string(*start == '"' ? parse_name() : text_between(start, cursor));
  if (!strchr(version.name, '@'))
    reject("missing version name in `%s' for symbol `%s'", version.name,
           symbol_name_for_message(version.original));
  if (accept(','))
    version.treatment = accept_word("local")    ? VERSION_LOCAL
                        : accept_word("hidden") ? VERSION_HIDE
                        : accept_word("remove") ? VERSION_REMOVE
                                                : VERSION_KEEP;
  vector_push(&versions, version);
}

static void define_version(const Version *version) {
  SymbolId id = version->original;
  const char *name = version->name, *at = strchr(name, '@');
  bool is_defined = symbol_at(id)->kind != SYMBOL_UNDEFINED;
  bool is_either = string_starts_with(at, "@@@"); // The default version if defined here.
  if (is_either)
    name = format_string("%.*s%s", (int)(at - name), name, at + (is_defined ? 1 : 2));
  else if (!is_defined && at[1] == '@')
    error_at(version->where,
             "invalid attempt to declare external version name as default in "
             "symbol `%s'",
             name);
  if (is_either || !is_defined) {
    Text other = symbol_details(id)->written_name;
    if (other.length && !text_equal(other, text_of(name)))
      error_at(version->where, "multiple versions [`%.*s'|`%s'] for one symbol",
               TEXT_ARGUMENTS(other), name);
    symbol_details(id)->written_name = text_of(name);
    return;
  }
  SymbolId versioned = symbol_named(text_of(name));
  if (symbol_at(versioned)->kind != SYMBOL_UNDEFINED)
    return;
  Symbol *original = symbol_at(id);
  assign_symbol(versioned, (Value){.plus = id});
  symbol_at(versioned)->binding = original->binding;
  symbol_at(versioned)->visibility = original->visibility;
  if (version->treatment == VERSION_HIDE)
    original->visibility = STV_HIDDEN;
  if (version->treatment == VERSION_LOCAL)
    original->binding = STB_LOCAL;
  original->is_dropped |= version->treatment == VERSION_REMOVE;
}

// GNU as goes symbol by symbol, and takes each one's versions from the last to the first.
static int compare_versions(const void *left, const void *right) {
  const Version *a = left, *b = right;
  return a->original != b->original ? (a->original < b->original ? -1 : 1)
                                    : b->position - a->position;
}

void define_versioned_symbols(void) {
  if (versions.count)
    qsort(versions.items, versions.count, sizeof(Version), compare_versions);
  vector_each (version, &versions)
    define_version(version);
}
