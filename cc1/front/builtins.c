// The table of builtins, and the declarations that are made from it on demand.
#include "cc1/front/builtins.h"

#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/x86/intrinsics/intrinsics.h"
#include "common/base/names.h"

#include <stdlib.h>

static const Builtin builtins[] = {
#define BUILTIN(name, action, variant, signature) \
  {#name, signature, "", BUILTIN_##action, VARIANT_##variant, ORIGIN_COMPILER},
#define LIBRARY(name, action, variant, signature, header, origin) \
  {#name, signature, header, BUILTIN_##action, VARIANT_##variant, ORIGIN_##origin},
#include "common/c/builtins.def"
#undef BUILTIN
#undef LIBRARY
};

enum { NO_BUILTIN = UINT16_MAX };

static Type *read_signature(const char *signature);

// There are many, and few files use any, so each gets its row only when it is named.
static const Builtin *search_intrinsics(Text name) {
  static NameTable names;
  static Vector(Builtin *) rows;
  uint32_t number = name_table_intern(&names, name);
  if (number < rows.count)
    return rows.items[number];
  const Intrinsic *intrinsic = find_intrinsic(text_after(name, strlen(INTRINSIC_PREFIX)));
  Builtin *row = intrinsic ? NEW(Builtin) : NULL;
  if (row)
    *row = (Builtin){
        intrinsic->name,   intrinsic->signature,   "",
        BUILTIN_INTRINSIC, .intrinsic = intrinsic, .type = read_signature(intrinsic->signature)};
  vector_push_in(&permanent_arena, &rows, row);
  return row;
}

static const Builtin *search(Text name) {
  if (text_starts_with(name, TEXT(INTRINSIC_PREFIX)))
    return search_intrinsics(name);
  static NameTable table;
  if (!table.slot_count) {
    name_table_reserve(&table, COUNT_OF(builtins));
    for (size_t index = 0; index < COUNT_OF(builtins); index++)
      name_table_intern(&table, text_of(builtins[index].name));
  }
  uint32_t number = name_table_find(&table, name);
  return number == NO_NAME ? NULL : &builtins[number];
}

const Builtin *builtin_named(const char *name) {
  return search(text_of(name));
}

unsigned size_in_name(Text name) {
  static const char *const endings[] = {"_1", "_2", "_4", "_8", "_16"};
  for (unsigned index = 0; index < COUNT_OF(endings); index++)
    if (text_ends_with(name, text_of(endings[index])))
      return 1u << index;
  return 0;
}

// The forms that end in a size take their values directly, as those that end in "_n" do.
static const Builtin *search_sized_atomics(Text name) {
  const Builtin *found = search(text_between(name.bytes, memrchr(name.bytes, '_', name.length)));
  if (!found || found->action < BUILTIN_ATOMIC_LOAD || found->action > BUILTIN_SYNC_RELEASE)
    return NULL;
  return found->variant == VARIANT_BY_ADDRESS ? builtin_named(format_string("%s_n", found->name))
                                              : found;
}

// Also finds the row of `memcpy` for `__builtin_memcpy`, and that of an atomic operation for its
// forms that end in a size.
static const Builtin *search_spellings(Text name) {
  const Builtin *found = search(name);
  const Text prefix = TEXT("__builtin_");
  if (!found && text_starts_with(name, prefix)) {
    found = search(text_after(name, prefix.length));
    return found && found->origin != ORIGIN_COMPILER ? found : NULL;
  }
  return !found && size_in_name(name) ? search_sized_atomics(name) : found;
}

static const Builtin *row_of(Name *name) {
  if (!name->builtin_plus_one) {
    const Builtin *found = search_spellings(name->text);
    if (found && found->intrinsic)
      return found;
    name->builtin_plus_one = found ? found - builtins + 1 : NO_BUILTIN;
  }
  return name->builtin_plus_one == NO_BUILTIN ? NULL : &builtins[name->builtin_plus_one - 1];
}

// ---- Signatures ----

static bool take_prefix(Text *text, Text prefix) {
  if (!text_starts_with(*text, prefix))
    return false;
  *text = text_after(*text, prefix.length);
  return true;
}

// GCC's names: "v", the number of lanes, and the mode of one, as in v16qi.
static Type *read_vector_type(Text word) {
  static const struct {
    char mode[3];
    TypeKind kind;
  } modes[] = {{"qi", TYPE_CHAR},      {"hi", TYPE_SHORT}, {"si", TYPE_INT},
               {"di", TYPE_LONG_LONG}, {"sf", TYPE_FLOAT}, {"df", TYPE_DOUBLE}};
  for (size_t index = 0; index < COUNT_OF(modes); index++) {
    if (text_ends_with(word, text_of(modes[index].mode))) {
      Type *vector = vector_of(&basic_types[modes[index].kind], strtoul(word.bytes + 1, NULL, 10));
      vector->is_opaque = true;
      return vector;
    }
  }
  return BASIC_TYPE(ERROR);
}

static Type *find_type_word(Text word) {
  static const struct {
    const char *spelling;
    TypeKind kind;
  } words[] = {
      {"size_t", TYPE_UNSIGNED_LONG},
      {"FILE", TYPE_VOID},
      {"short", TYPE_SHORT},
      {"long", TYPE_LONG},
      {"long long", TYPE_LONG_LONG},
      {"unsigned", TYPE_UNSIGNED},
      {"unsigned short", TYPE_UNSIGNED_SHORT},
      {"unsigned long", TYPE_UNSIGNED_LONG},
      {"unsigned long long", TYPE_UNSIGNED_LONG_LONG},
      {"unsigned __int128", TYPE_UNSIGNED_INT128},
  };
  if (text_equal(word, TEXT("va_list")))
    return pointer_to(va_list_type()->base);
  for (size_t index = 0; index < COUNT_OF(words); index++)
    if (text_equal(word, text_of(words[index].spelling)))
      return &basic_types[words[index].kind];
  for (TypeKind kind = TYPE_VOID; kind <= TYPE_FLOAT128; kind++)
    if (basic_type_name(kind) && text_equal(word, text_of(basic_type_name(kind))))
      return &basic_types[kind];
  return read_vector_type(word);
}

// ["const "] ["volatile "] ["_Complex "] words [" " stars]
static Type *read_type(Text text) {
  unsigned qualifiers = take_prefix(&text, TEXT("const ")) ? QUALIFIER_CONST : 0;
  qualifiers |= take_prefix(&text, TEXT("volatile ")) ? QUALIFIER_VOLATILE : 0;
  bool is_a_complex = take_prefix(&text, TEXT("_Complex "));
  size_t stars = 0;
  while (text.bytes[text.length - 1 - stars] == '*')
    stars++;
  Type *type = find_type_word((Text){text.bytes, text.length - (stars ? stars + 1 : 0)});
  type = with_qualifiers(is_a_complex ? complex_of(type) : type, qualifiers);
  while (stars--)
    type = pointer_to(type);
  return type;
}

static Type *read_signature(const char *signature) {
  enum { MOST_PARAMETERS = 8 };
  if (!*signature)
    return function_returning(BASIC_TYPE(INT));
  const char *cursor = strchr(signature, '(');
  Type *function = function_returning(read_type(text_between(signature, cursor++)));
  Parameter parameters[MOST_PARAMETERS];
  uint32_t count = 0;
  while (*cursor != ')' && *cursor != '.') {
    const char *end = cursor + strcspn(cursor, ",)");
    parameters[count++] = (Parameter){.type = read_type(text_between(cursor, end))};
    cursor = *end == ',' ? end + 2 : end;
  }
  function->has_prototype = true;
  function->is_variadic = *cursor == '.';
  function->parameter_count = count;
  function->parameters = arena_copy(&permanent_arena, parameters, count * sizeof *parameters);
  return function;
}

Type *builtin_type(const Builtin *builtin) {
  static Vector(Type *) types;
  if (builtin->intrinsic)
    return builtin->type;
  if (!types.count)
    vector_resize_in(&permanent_arena, &types, COUNT_OF(builtins));
  Type **type = &types.items[builtin - builtins];
  return *type ? *type : (*type = read_signature(builtin->signature));
}

// ---- Declarations ----

static bool is_reserved(const Builtin *builtin) {
  Dialect dialect = language.dialect;
  switch (builtin->origin) {
  case ORIGIN_COMPILER:
    return false;
  case ORIGIN_C99:
    return dialect_allows(dialect, STANDARD_C99);
  case ORIGIN_C11:
    return dialect_allows(dialect, STANDARD_C11);
  default:
    return builtin->origin == ORIGIN_C89 || !dialect.strict;
  }
}

const Builtin *find_library_function(Name *name) {
  const Builtin *builtin = language.knows_library ? row_of(name) : NULL;
  if (!builtin || !is_reserved(builtin))
    return NULL;
  vector_each (refused, &language.ordinary_functions)
    if (string_equal(*refused, builtin->name))
      return NULL;
  return builtin;
}

static void add_known_attributes(Declaration *function, const Builtin *builtin) {
  if (builtin->variant == VARIANT_NORETURN)
    function->attributes |= ATTRIBUTE_BIT(NORETURN);
  else if (builtin->variant == VARIANT_PURE)
    function->attributes |= ATTRIBUTE_BIT(PURE);
}

// It has a symbol of its own, so that a call never reaches an inline wrapper of the same name.
static Declaration *declare_external(Name *name, Type *type, const char *symbol) {
  Declaration *function = new_hidden_variable(type, 0, true);
  function->kind = DECLARED_FUNCTION;
  function->linkage = LINKAGE_EXTERNAL;
  function->is_defined = false;
  function->name = name;
  const Declaration *users = intern_name(text_of(symbol))->linked;
  const char *renamed = users ? details_of(users)->assembler_name : NULL;
  edit_details(function)->assembler_name = renamed ? renamed : symbol;
  return function;
}

// One of GCC's that we lack would otherwise pass for an undeclared function, until the link.
static Declaration *refuse_if_foreign(Name *name) {
  static const char *const prefixes[] = {"__builtin_apply", "__builtin_return",
                                         "__builtin_eh_",   "__builtin_ms_va_",
                                         "__builtin_ia32_", "__builtin_call_with_static_chain"};
  for (size_t index = 0; index < COUNT_OF(prefixes); index++) {
    if (text_starts_with(name->text, text_of(prefixes[index]))) {
      unsupported_at(token.position, "'%s'", spell_name(name));
      name->declaration_depth = 0;
      return name->declaration = new_hidden_variable(BASIC_TYPE(ERROR), 0, true);
    }
  }
  return NULL;
}

Declaration *declare_builtin(Name *name) {
  // GCC 12's <stddef.h> predates C23, and so lacks this macro.
  if (language.dialect.standard >= STANDARD_C23 && text_equal(name->text, TEXT("unreachable"))) {
    Name *builtin = intern_name(TEXT("__builtin_unreachable"));
    return builtin->declaration ? builtin->declaration : declare_builtin(builtin);
  }
  const Builtin *builtin = name->text.bytes[0] == '_' ? row_of(name) : NULL;
  if (!builtin && name->text.bytes[0] == '_')
    return refuse_if_foreign(name);
  if (!builtin ||
      (builtin->origin != ORIGIN_COMPILER && name->text.length == strlen(builtin->name)))
    return NULL;
  Declaration *function = declare_external(name, builtin_type(builtin), builtin->name);
  function->is_builtin = true;
  add_known_attributes(function, builtin);
  name->declaration_depth = 0; // Nothing hides it, so it can join the file's scope from any depth.
  return name->declaration = function;
}

// The table does not know FILE, so any pointer will do for another.
static bool has_library_type(const Type *declared, const Builtin *builtin) {
  const Type *known = builtin_type(builtin);
  if (!are_passed_alike(declared->base, known->base))
    return false;
  if (!declared->has_prototype || !known->has_prototype)
    return true;
  if (declared->parameter_count != known->parameter_count ||
      declared->is_variadic != known->is_variadic)
    return false;
  for (uint32_t index = 0; index < known->parameter_count; index++)
    if (!are_passed_alike(declared->parameters[index].type, known->parameters[index].type))
      return false;
  return true;
}

void check_library_declaration(const Declaration *function) {
  if (is_in_system_header(function->position))
    return;
  const Builtin *builtin = find_library_function(function->name);
  if (builtin && !has_library_type(function->type, builtin) &&
      warning_at(WARN_BUILTIN_DECLARATION_MISMATCH, function->position,
                 "conflicting types for built-in function '%s'; expected %s", builtin->name,
                 quote_type(builtin_type(builtin))) &&
      *builtin->header)
    note_at(function->position, "'%s' is declared in header '<%s>'", builtin->name,
            builtin->header);
}

const Builtin *builtin_behind(Declaration *function) {
  if (function->is_builtin)
    return row_of(function->name);
  // A body in this file may be a fortified wrapper, or the library's own source.
  if (function->linkage != LINKAGE_EXTERNAL || function->is_defined || !function->position)
    return NULL;
  const Builtin *builtin = find_library_function(function->name);
  if (!builtin || !has_library_type(function->type, builtin))
    return NULL;
  add_known_attributes(function, builtin);
  return builtin;
}

Expr *call_library(const char *name, const char *signature, Expr *const *arguments, uint32_t count,
                   Position position) {
  Name *key = intern_name(text_of(format_string("<%s>", name)));
  if (!key->linked) {
    const Builtin *builtin = signature ? NULL : builtin_named(name);
    key->linked =
        declare_external(intern_name(text_of(name)),
                         builtin ? builtin_type(builtin) : read_signature(signature), name);
  }
  return make_plain_call(new_reference(key->linked, position),
                         arena_copy(&tree_arena, arguments, count * sizeof *arguments), count,
                         position);
}
