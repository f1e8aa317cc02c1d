// C17 6.2.2 and 6.7: enters a declared name, and reconciles it with its earlier declarations.
#include "cc1/front/builtins.h"
#include "cc1/front/parser.h"
#include "cc1/front/pragmas.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

void note_previous(const Declaration *earlier) {
  if (!earlier->position || !earlier->type)
    return;
  const char *what = earlier->is_implicit ? "implicit declaration"
                     : earlier->is_defined || earlier->kind == DECLARED_ENUMERATOR ? "definition"
                                                                                   : "declaration";
  note_at(earlier->position, "previous %s of '%s' with type %s", what, spell_name(earlier->name),
          quote_type(earlier->type));
}

static void report_conflict(const Declaration *newer, const Declaration *earlier) {
  const char *name = spell_name(newer->name);
  if (are_compatible_unqualified(newer->type, earlier->type))
    error_at(newer->position, "conflicting type qualifiers for '%s'", name);
  else
    error_at(newer->position, "conflicting types for '%s'; have %s", name, quote_type(newer->type));
}

bool report_redeclaration(const Declaration *newer) {
  const Declaration *earlier = declared_in_this_scope(newer->name);
  if (LIKELY(!earlier) || (earlier->type && is_error(earlier->type)))
    return false;
  const char *name = spell_name(newer->name);
  Position position = newer->position;
  if (earlier->kind != newer->kind || earlier->is_parameter != newer->is_parameter)
    error_at(position, "'%s' redeclared as different kind of symbol", name);
  else if (newer->kind == DECLARED_ENUMERATOR)
    error_at(position, "redeclaration of enumerator '%s'", name);
  else if (newer->type && !are_compatible(newer->type, earlier->type))
    report_conflict(newer, earlier);
  else if (newer->is_parameter)
    error_at(position, "redefinition of parameter '%s'", name);
  else if (newer->kind == DECLARED_TYPEDEF && !newer->type->is_variably_modified)
    return false;
  else if (newer->kind == DECLARED_TYPEDEF)
    error_at(position, "redefinition of typedef '%s' with variably modified type", name);
  else if (newer->is_defined && earlier->is_defined)
    error_at(position, "redefinition of '%s'", name);
  else if (newer->linkage)
    error_at(position, "extern declaration of '%s' follows declaration with no linkage", name);
  else
    error_at(position, "redeclaration of '%s' with no linkage", name);
  note_previous(earlier);
  return true;
}

// ---- One declaration by itself ----

static const char *find_function_fault(const Specifiers *specifiers, const Type *type) {
  StorageClass storage = specifiers->storage;
  if (storage == STORAGE_REGISTER || specifiers->is_thread_local || specifiers->is_constexpr ||
      storage == (context.function ? STORAGE_STATIC : STORAGE_AUTO))
    return "invalid storage class for function '%s'";
  if (type->is_variably_modified)
    return "non-nested function '%s' with variably modified type";
  return specifiers->alignment ? "alignment specified for function '%s'" : NULL;
}

static const char *find_variable_fault(const Specifiers *specifiers, const Type *type) {
  StorageClass storage = specifiers->storage;
  bool is_static = storage == STORAGE_STATIC || storage == STORAGE_EXTERN || !context.function;
  if (!context.function && storage == STORAGE_AUTO)
    return "file-scope declaration of '%s' specifies 'auto'";
  if (specifiers->is_thread_local && !is_static)
    return "function-scope '%s' implicitly auto and declared '_Thread_local'";
  if (is_static && type->has_variable_size)
    return "storage size of '%s' isn't constant";
  if (storage == STORAGE_EXTERN && type->is_variably_modified)
    return "object with variably modified type must have no linkage: '%s'";
  if (specifiers->alignment && storage == STORAGE_REGISTER)
    return "alignment specified for 'register' object '%s'";
  if (!keeps_alignment(specifiers, type))
    return "'_Alignas' specifiers cannot reduce alignment of '%s'";
  return NULL;
}

static void check_specifiers(const Specifiers *specifiers, const Declaration *declaration,
                             Completeness completeness) {
  Position position = declaration->position;
  bool is_typedef = declaration->kind == DECLARED_TYPEDEF;
  const char *fault = declaration->kind == DECLARED_FUNCTION
                          ? find_function_fault(specifiers, declaration->type)
                      : !is_typedef           ? find_variable_fault(specifiers, declaration->type)
                      : specifiers->alignment ? "alignment specified for typedef '%s'"
                                              : NULL;
  if (fault)
    error_at(position, fault, spell_name(declaration->name));
  if (declaration->kind == DECLARED_VARIABLE && specifiers->storage == STORAGE_REGISTER &&
      !context.function)
    unsupported_at(position, "global register variables");
  if (declaration->kind == DECLARED_FUNCTION && specifiers->storage == STORAGE_AUTO && !fault)
    pedantic_at(WARN_PEDANTIC, position, "invalid storage class for function '%s'",
                spell_name(declaration->name));
  if (declaration->kind != DECLARED_FUNCTION && (specifiers->is_inline || specifiers->is_noreturn))
    pedantic_at(WARN_ALWAYS, position, "%s '%s' declared '%s'", is_typedef ? "typedef" : "variable",
                spell_name(declaration->name), specifiers->is_inline ? "inline" : "_Noreturn");
  if (specifiers->is_implicit_int && completeness == WITH_BODY)
    pedantic_at(WARN_IMPLICIT_INT, position, "return type defaults to 'int'");
  else if (specifiers->is_implicit_int)
    pedantic_at(WARN_IMPLICIT_INT, position, "type defaults to 'int' in declaration of '%s'",
                spell_name(declaration->name));
}

static Linkage find_linkage(const Specifiers *specifiers, const Declaration *declaration) {
  if (declaration->kind == DECLARED_TYPEDEF)
    return LINKAGE_NONE;
  bool is_a_function = declaration->kind == DECLARED_FUNCTION;
  if (!context.function && (specifiers->storage == STORAGE_STATIC || specifiers->is_constexpr))
    return LINKAGE_INTERNAL;
  if (specifiers->storage != STORAGE_EXTERN && !is_a_function)
    return context.function ? LINKAGE_NONE : LINKAGE_EXTERNAL;
  const Declaration *earlier = declaration->name->linked;
  return earlier ? earlier->linkage : LINKAGE_EXTERNAL;
}

static Declaration describe(const Specifiers *specifiers, const Declarator *declarator,
                            Completeness completeness) {
  Declaration declaration = {
      .kind = specifiers->storage == STORAGE_TYPEDEF ? DECLARED_TYPEDEF
              : is_function(declarator->type)        ? DECLARED_FUNCTION
                                                     : DECLARED_VARIABLE,
      .is_thread_local = specifiers->is_thread_local,
      .is_register = specifiers->storage == STORAGE_REGISTER,
      .says_signed = specifiers->says_signed,
      .is_constexpr = specifiers->is_constexpr,
      .is_inline = specifiers->is_inline && is_function(declarator->type),
      .is_defined = completeness != JUST_DECLARED,
      .position = declarator->position,
      .alignment = specifiers->alignment,
      .name = declarator->name,
      .type = declarator->type,
  };
  if (specifiers->is_constexpr)
    declaration.type = add_qualifiers(declaration.type, QUALIFIER_CONST);
  declaration.linkage = find_linkage(specifiers, &declaration);
  declaration.is_static = declaration.linkage || specifiers->storage == STORAGE_STATIC;
  return declaration;
}

// ---- Against the earlier ones ----

// GNU C's `extern inline` body gives way to a real one.
static bool may_be_defined_again(const Declaration *function) {
  return function->kind == DECLARED_FUNCTION && function->is_inline &&
         function->linkage == LINKAGE_EXTERNAL && !function->has_external_definition &&
         (language.has_gnu89_inline || has_attribute(function, ATTRIBUTE_GNU_INLINE));
}

// GCC forgives a call before the declaration if the function turns out to return nothing.
static bool forgives_implicit(const Declaration *newer, const Declaration *earlier) {
  if (!earlier->is_implicit)
    return false;
  if (earlier->type->has_prototype)
    return true; // The type came from the table of library functions.
  if (!is_void(newer->type->base))
    return false;
  if (pedantic_at(WARN_ALWAYS, newer->position, "conflicting types for '%s'; have %s",
                  spell_name(newer->name), quote_type(newer->type)))
    note_previous(earlier);
  return true;
}

static bool agrees_with(const Declaration *newer, const Declaration *earlier) {
  Position position = newer->position;
  const char *complaint = NULL;
  if (earlier->kind != newer->kind) {
    complaint = "'%s' redeclared as different kind of symbol";
  } else if (!are_compatible(newer->type, earlier->type) && !forgives_implicit(newer, earlier)) {
    report_conflict(newer, earlier);
    note_previous(earlier);
    return false;
  } else if (newer->is_defined && earlier->is_defined && !may_be_defined_again(earlier)) {
    complaint = "redefinition of '%s'";
  } else if (newer->linkage < earlier->linkage && !may_be_defined_again(earlier)) {
    complaint = "static declaration of '%s' follows non-static declaration";
  } else if (newer->linkage > earlier->linkage) {
    complaint = "non-static declaration of '%s' follows static declaration";
  } else if (newer->kind == DECLARED_VARIABLE && newer->linkage == LINKAGE_INTERNAL &&
             newer->name->declaration && !newer->name->declaration->linkage) {
    complaint = "variable '%s' previously declared 'static' redeclared 'extern'"; // C17 6.2.2p4
  } else if (newer->is_thread_local != earlier->is_thread_local) {
    complaint = newer->is_thread_local
                    ? "thread-local declaration of '%s' follows non-thread-local declaration"
                    : "non-thread-local declaration of '%s' follows thread-local declaration";
  } else {
    return true;
  }
  if (!is_error(newer->type) && !is_error(earlier->type)) {
    error_at(position, complaint, spell_name(newer->name));
    note_previous(earlier);
  }
  return false;
}

static void merge_into(Declaration *shared, const Declaration *newer) {
  if (newer->is_defined && shared->is_defined) { // The inline body is dropped.
    shared->attributes &= ~(ATTRIBUTE_BIT(ALWAYS_INLINE) | ATTRIBUTE_BIT(GNU_INLINE));
    shared->is_inline = false;
    shared->deferred = NULL;
    shared->global = NULL;
  }
  shared->type = shared->is_implicit ? newer->type : composite_type(newer->type, shared->type);
  if (!shared->is_defined || newer->is_defined)
    shared->position = newer->position;
  shared->linkage = newer->linkage;
  shared->is_defined |= newer->is_defined;
  shared->is_implicit = false;
  shared->alignment = MAX(shared->alignment, newer->alignment);
}

static Declaration *keep(const Declaration *declaration) {
  bool outlives_function = declaration->is_static || declaration->kind == DECLARED_TYPEDEF;
  return arena_copy(outlives_function ? &permanent_arena : &tree_arena, declaration,
                    sizeof *declaration);
}

static Declaration *link_declaration(const Declaration *newer) {
  Name *name = newer->name;
  Declaration *shared = name->linked, *here = declared_in_this_scope(name);
  if (here && here != shared && !here->is_builtin && report_redeclaration(newer))
    shared = NULL;
  if (shared && agrees_with(newer, shared)) {
    merge_into(shared, newer);
    return shared;
  }
  if (!shared && newer->kind == DECLARED_FUNCTION && newer->linkage == LINKAGE_EXTERNAL)
    check_library_declaration(newer);
  name->linked = keep(newer);
  if (newer->linkage == LINKAGE_INTERNAL && !is_in_system_header(newer->position))
    remember_static(name->linked);
  return name->linked;
}

// C17 6.7.4: which declarations make this file supply an inline function's symbol. Under GNU C89's
// rules it is nearly the reverse.
static void track_inline(Declaration *function, const Specifiers *specifiers,
                         Completeness completeness) {
  bool says_extern = specifiers->storage == STORAGE_EXTERN;
  bool was_inline = function->is_inline;
  function->is_inline |= specifiers->is_inline;
  if (context.function)
    return;
  if (!language.has_gnu89_inline && !has_attribute(function, ATTRIBUTE_GNU_INLINE))
    function->has_external_definition |= !specifiers->is_inline || says_extern;
  else if (specifiers->is_inline ? !says_extern : completeness == WITH_BODY)
    function->has_external_definition = true;
  else if (specifiers->is_inline && !was_inline &&
           (completeness == WITH_BODY || !function->is_defined))
    function->has_external_definition = false; // Undoes what C17's rule made of a plain prototype.
  if (function->deferred && function->has_external_definition &&
      function->linkage == LINKAGE_EXTERNAL)
    mark_used(function);
}

Declaration *declare(const Specifiers *specifiers, const Declarator *declarator,
                     Completeness completeness) {
  Declaration newer = describe(specifiers, declarator, completeness);
  check_specifiers(specifiers, &newer, completeness);
  if (wants_extra_checks())
    check_declaration(&newer, declarator, completeness);
  Declaration *declaration;
  if (newer.linkage) {
    declaration = link_declaration(&newer);
  } else {
    report_redeclaration(&newer);
    declaration = keep(&newer);
  }
  if (declaration->kind == DECLARED_TYPEDEF && !is_error(declaration->type)) {
    declaration->aliased = declaration->type;
    declaration->type = variant_of(declaration->type);
    declaration->type->typedef_name = declaration;
  }
  bind_declaration(declaration->name, declaration);
  if (declarator->attributes)
    apply_declaration_attributes(declaration, declarator->attributes);
  if (declaration->linkage)
    apply_pragmas(declaration);
  if (declaration->kind == DECLARED_FUNCTION) {
    declaration->attributes |= specifiers->is_noreturn ? ATTRIBUTE_BIT(NORETURN) : 0;
    if (specifiers->is_inline || specifiers->is_noreturn)
      note_function_specifiers(declaration, specifiers);
    track_inline(declaration, specifiers, completeness);
  }
  return declaration;
}

static bool names_function(const Name *name) {
  return name->declaration && name->declaration->kind == DECLARED_FUNCTION &&
         !name->declaration->is_implicit;
}

static void report_implicit_declaration(const Name *name, Position position, const Builtin *known) {
  const char *spelling = spell_name(name);
  const char *guess =
      known || !may_warn(WARN_IMPLICIT_FUNCTION_DECLARATION) || is_standard_name(name)
          ? NULL
          : suggest_name(name, names_function);
  const char *advice = guess ? format_string("; did you mean '%s'?", guess) : "";
  if (!pedantic_at(WARN_IMPLICIT_FUNCTION_DECLARATION, with_fix(position, guess),
                   "implicit declaration of function '%s'%s", spelling, advice))
    return;
  if (known && !are_compatible(builtin_type(known), function_returning(BASIC_TYPE(INT))))
    warning_at(WARN_BUILTIN_DECLARATION_MISMATCH, position,
               "incompatible implicit declaration of built-in function '%s'", spelling);
  if (known && *known->header)
    note_at(position, "include '<%s>' or provide a declaration of '%s'", known->header, spelling);
  else
    note_standard_header(name, position);
}

// A library function gets its true type, and any other is taken to return int.
static Declaration *invent_function(Name *name, Position position, const Builtin *known) {
  return keep(&(Declaration){
      .kind = DECLARED_FUNCTION,
      .linkage = LINKAGE_EXTERNAL,
      .is_static = true,
      .is_implicit = true,
      .has_external_definition = true,
      .position = position,
      .name = name,
      .type = known ? builtin_type(known) : function_returning(BASIC_TYPE(INT)),
  });
}

Declaration *declare_implicitly(Name *name, Position position) {
  Declaration *function = name->linked;
  bool was_declared = function && function->kind == DECLARED_FUNCTION; // In a scope that has ended.
  const Builtin *known = find_library_function(name);
  if (!was_declared || !function->is_implicit)
    report_implicit_declaration(name, position, known);
  if (!was_declared)
    function = name->linked = invent_function(name, position, known);
  bind_declaration(name, function);
  return function;
}
