// Gives functions, static objects and strings their symbols.
#include "cc1/lower/lower.h"
#include "cc1/lower/lowering.h"

#include "cc1/front/builtins.h"
#include "cc1/options.h"
#include "cc1/unit.h"

const Consumer lowering = {take_function, define_variable, update_global, define_assembly,
                           lower_waiting_functions};

static Text symbol_name(const Declaration *declaration) {
  static unsigned static_locals;
  if (details_of(declaration)->assembler_name)
    return assembler_name_of(declaration);
  if (declaration->linkage)
    return declaration->name->text;
  return text_of(format_string(
      "%s.%u", declaration->name ? spell_name(declaration->name) : "__compound_literal",
      static_locals++));
}

// GCC knows these by name, since their headers do not say so.
static bool returns_twice(Text name) {
  static const char *const names[] = {"setjmp", "sigsetjmp", "savectx", "vfork", "getcontext"};
  for (unsigned skipped = 0; skipped < 2 && name.length && *name.bytes == '_'; skipped++)
    name = text_after(name, 1);
  for (size_t index = 0; index < COUNT_OF(names); index++)
    if (*name.bytes == *names[index] && text_equal(name, text_of(names[index])))
      return true;
  return false;
}

// Which piece of the signature a parameter is, if all those before it are one piece each.
static uint8_t piece_of_parameter(const Type *function, uint32_t number) {
  if (!function->has_prototype || number > function->parameter_count || number > UINT8_MAX)
    return 0;
  for (uint32_t index = 0; index < number; index++)
    if (!is_scalar(function->parameters[index].type) || function->parameters[index].type->size > 8)
      return 0;
  return number;
}

static uint16_t priority_of(uint32_t priority) {
  return priority == DEFAULT_PRIORITY ? 0 : MAX(priority, 1);
}

static bool is_small_value(const Type *type) {
  return (is_scalar(type) || is_vector(type)) && type->size <= 16;
}

// Large values travel through memory, which the source's promise not to touch memory ignores.
static void describe_purity(Global *global, const Declaration *function) {
  const Type *type = function->type;
  bool is_const = has_attribute(function, ATTRIBUTE_CONST);
  bool takes_memory = !type->has_prototype || type->is_variadic;
  for (uint32_t index = 0; is_const && index < type->parameter_count; index++)
    takes_memory |= !is_small_value(type->parameters[index].type);
  global->is_pure =
      (is_const || has_attribute(function, ATTRIBUTE_PURE)) && is_small_value(type->base);
  global->is_const = global->is_pure && is_const && !takes_memory;
}

static void describe_function(Global *global, const Declaration *function) {
  const Details *details = details_of(function);
  global->is_inline = function->is_inline;
  global->is_inline_only = function->is_inline && function->is_defined &&
                           function->linkage == LINKAGE_EXTERNAL &&
                           !function->has_external_definition;
  global->returns_twice =
      has_attribute(function, ATTRIBUTE_RETURNS_TWICE) ||
      (function->linkage == LINKAGE_EXTERNAL && returns_twice(function->name->text));
  global->align_log2 = floor_log2(MAX(function->alignment, 1));
  global->is_always_inline = has_attribute(function, ATTRIBUTE_ALWAYS_INLINE);
  global->is_opaque = has_attribute(function, ATTRIBUTE_NOIPA);
  global->is_naked = has_attribute(function, ATTRIBUTE_NAKED);
  global->is_never_inline =
      has_attribute(function, ATTRIBUTE_NOINLINE) || global->is_opaque || global->is_naked;
  global->is_flattened = has_attribute(function, ATTRIBUTE_FLATTEN);
  describe_purity(global, function);
  global->is_library_function = builtin_behind((Declaration *)function);
  global->is_malloc = has_attribute(function, ATTRIBUTE_MALLOC);
  global->is_noreturn = has_attribute(function, ATTRIBUTE_NORETURN);
  global->is_cold = has_attribute(function, ATTRIBUTE_COLD);
  global->is_hot = has_attribute(function, ATTRIBUTE_HOT);
  global->is_ifunc = has_attribute(function, ATTRIBUTE_IFUNC);
  if ((global->is_constructor = has_attribute(function, ATTRIBUTE_CONSTRUCTOR)))
    global->constructor_priority = priority_of(details->constructor_priority);
  if ((global->is_destructor = has_attribute(function, ATTRIBUTE_DESTRUCTOR)))
    global->destructor_priority = priority_of(details->destructor_priority);
  for (size_t index = 0; index < COUNT_OF(details->alloc_size); index++)
    global->size_arguments[index] = piece_of_parameter(function->type, details->alloc_size[index]);
  global->call_error = has_attribute(function, ATTRIBUTE_ERROR) ? details->call_message : NULL;
  global->call_warning = has_attribute(function, ATTRIBUTE_WARNING) ? details->call_message : NULL;
}

// The ABI gives large arrays 16 bytes, and GCC gives any large aggregate what suits wide loads.
static uint32_t object_alignment(const Declaration *variable) {
  const Type *type = variable->type;
  uint32_t alignment = declared_alignment(variable);
  if (variable->alignment || !variable->is_defined || is_scalar(type) ||
      details_of(variable)->section)
    return alignment;
  uint32_t widest = variable->is_thread_local ? 16 : 32;
  uint32_t wide = type->size < 8 ? 1 : 1u << floor_log2(MIN(type->size, widest));
  return MAX(alignment, wide);
}

static bool is_read_only(const Type *type) {
  while (is_array(type))
    type = type->base;
  return (type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)) == QUALIFIER_CONST &&
         !(is_record(type) && type->tag->has_volatile_member);
}

static bool is_common(const Declaration *variable) {
  bool is_wanted = has_attribute(variable, ATTRIBUTE_COMMON) ||
                   (language.uses_common && !has_attribute(variable, ATTRIBUTE_NOCOMMON));
  return is_wanted && variable->is_tentative && variable->is_defined && !variable->initializer &&
         !variable->is_thread_local && !details_of(variable)->section;
}

static void describe_variable(Global *global, const Declaration *variable) {
  const Type *type = variable->type;
  global->is_thread_local = variable->is_thread_local;
  global->is_read_only = is_read_only(type);
  global->align_log2 = floor_log2(object_alignment(variable));
  if (details_of(variable)->tls_model_plus_one)
    global->tls_model = details_of(variable)->tls_model_plus_one - 1;
  bool may_be_longer =
      is_record(type) && type->tag->count && !type->tag->members[type->tag->count - 1].type->size;
  if (!global->is_defined && type->is_complete && !may_be_longer)
    global->size = type->size;
  if (global->binding == BINDING_GLOBAL && is_common(variable))
    global->binding = BINDING_COMMON;
}

static void describe(Global *global, const Declaration *declaration) {
  const Details *details = details_of(declaration);
  if (details->assembler_name)
    global->name = symbol_name(declaration);
  global->position = declaration->position;
  global->binding = declaration->linkage != LINKAGE_EXTERNAL     ? BINDING_LOCAL
                    : has_attribute(declaration, ATTRIBUTE_WEAK) ? BINDING_WEAK
                                                                 : BINDING_GLOBAL;
  global->is_used = has_attribute(declaration, ATTRIBUTE_USED);
  global->is_retained = has_attribute(declaration, ATTRIBUTE_RETAIN);
  global->is_weak_reference = has_attribute(declaration, ATTRIBUTE_WEAKREF);
  global->section = details->section ? text_of(details->section) : (Text){0};
  global->versions = details->versions;
  (declaration->kind == DECLARED_FUNCTION ? describe_function : describe_variable)(global,
                                                                                   declaration);
  bool is_ours = (declaration->is_defined || declaration->is_tentative) && !global->is_inline_only;
  if (global->binding != BINDING_LOCAL)
    global->visibility = details->visibility_plus_one ? details->visibility_plus_one - 1
                         : is_ours                    ? language.visibility
                                                      : VISIBILITY_DEFAULT;
}

Global *global_for(Declaration *declaration) {
  if (LIKELY(declaration->global))
    return declaration->global;
  Global *global = declaration->global =
      new_global(declaration->kind == DECLARED_FUNCTION ? GLOBAL_FUNCTION : GLOBAL_OBJECT,
                 symbol_name(declaration));
  global->declaration = declaration;
  describe(global, declaration);
  if (!declaration->name) // A compound literal exists only if something needs it.
    define_variable(declaration);
  return global;
}

void update_global(Declaration *declaration) {
  Global *global = global_for(declaration);
  describe(global, declaration);
  const char *name = details_of(declaration)->alias_target;
  if (!name || !declaration->is_resolved_alias)
    return;
  Declaration *target = details_of(declaration)->alias_declaration;
  define_alias(global, target ? global_for(target) : new_global(global->kind, text_of(name)));
}

Global *global_for_string(const Expr *string) {
  return string_global(string->text, string->type->base->size);
}

Global *global_for_label(Label *label) {
  return label->global ? label->global : (label->global = new_label_global());
}
