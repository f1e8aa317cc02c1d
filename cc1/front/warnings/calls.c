// Arguments that the callee's attributes, or what is known of the C library, show to be wrong.
#include "cc1/front/builtins.h"
#include "cc1/front/warnings/checks.h"

enum { MOST_COMPARED_ARGUMENTS = 8 };

static bool is_null(const Expr *argument) {
  return argument->kind == EXPR_CONSTANT && is_pointer(argument->type) && !argument->constant.bits;
}

static void check_nonnull(const Expr *call, uint64_t nonnull) {
  uint32_t count = MIN(call->argument_count, call->callee->type->base->parameter_count);
  for (uint32_t index = 0; index < MIN(count, 64); index++)
    if (nonnull >> index & 1 && is_null(call->arguments[index]))
      warning_at(WARN_NONNULL, call->position, "argument %u null where non-null expected",
                 index + 1);
}

static void check_sentinel(const Expr *call, uint32_t from_end) {
  if (call->argument_count <= call->callee->type->base->parameter_count + from_end) {
    warning_at(WARN_FORMAT, call->position, "not enough variable arguments to fit a sentinel");
    return;
  }
  const Expr *last = call->arguments[call->argument_count - 1 - from_end];
  if (!is_null(last) && last->type->kind != TYPE_NULLPTR && last->kind != EXPR_BUILTIN)
    warning_at(WARN_FORMAT, call->position, "missing sentinel in function call");
}

static void check_restrict(const Expr *call) {
  const Type *type = call->callee->type->base;
  uint32_t count = MIN(call->argument_count, MOST_COMPARED_ARGUMENTS);
  for (uint32_t index = 0; index < MIN(count, type->parameter_count); index++) {
    const Type *parameter = type->parameters[index].type;
    const Expr *argument = strip_conversions(call->arguments[index]);
    if (!(parameter->qualifiers & QUALIFIER_RESTRICT) ||
        parameter->base->qualifiers & QUALIFIER_CONST || argument->kind == EXPR_CONSTANT)
      continue;
    for (uint32_t other = 0; other < count; other++) {
      if (other != index &&
          are_same_expression(argument, strip_conversions(call->arguments[other]))) {
        warning_at(WARN_RESTRICT, span_of(argument),
                   "passing argument %u to 'restrict'-qualified parameter aliases with argument %u",
                   index + 1, other + 1);
        return;
      }
    }
  }
}

// ---- The C library ----

static void check_measured_pointer(const Expr *call, const char *name) {
  // Counting from 0: the size, and how many pointers come before it.
  static const struct {
    char name[12];
    uint8_t size, pointers;
  } takers[] = {{"memset", 2, 1},  {"memcpy", 2, 2},      {"memmove", 2, 2},  {"memcmp", 2, 2},
                {"strncpy", 2, 2}, {"strncat", 2, 2},     {"strncmp", 2, 2},  {"snprintf", 1, 1},
                {"bzero", 1, 1},   {"strncasecmp", 2, 2}, {"vsnprintf", 1, 1}};
  for (size_t row = 0; row < COUNT_OF(takers); row++) {
    if (takers[row].size >= call->argument_count)
      continue;
    const Expr *size = call->arguments[takers[row].size];
    if (size->kind != EXPR_CONSTANT || !size->is_size || !is_pointer(size->source_type) ||
        !string_equal(name, takers[row].name))
      continue;
    for (uint32_t index = 0; index < takers[row].pointers; index++) {
      const Expr *pointer = strip_implicit(call->arguments[index]);
      const Type *type = pointer->type;
      if (is_pointer(type) && pointer->kind != EXPR_ADDRESS && !is_void(type->base) &&
          are_compatible_unqualified(type, size->source_type)) {
        warning_at(WARN_SIZEOF_POINTER_MEMACCESS, size->position + strlen("sizeof"),
                   "argument to 'sizeof' in '%s' call is the same pointer type %s as the %s; did "
                   "you mean the size of what it points to?",
                   name, quote_type(type), index ? "source" : "destination");
        return;
      }
    }
  }
}

static bool is_literal_zero(const Expr *expr) {
  const char *text = text_at(expr->position);
  return is_integer_constant(expr) && text[0] == '0' && text[1] == ')' &&
         (text[-1] == ',' || text[-2] == ',');
}

static void check_memset(const Expr *call) {
  const Expr *fill = call->arguments[1], *length = call->arguments[2];
  const Type *target = strip_implicit(call->arguments[0])->type;
  if (is_literal_zero(length) && !(fill->kind == EXPR_CONSTANT && !fill->constant.bits))
    warning_at(WARN_MEMSET_TRANSPOSED_ARGS, call->position,
               "'memset' used with constant zero length parameter; this could be due to "
               "transposed parameters");
  else if (is_array(target) && target->base->size > 1 && target->length > 1 &&
           length->kind == EXPR_CONSTANT && length->constant.bits == target->length)
    warning_at(WARN_MEMSET_ELT_SIZE, call->position,
               "'memset' used with length equal to number of elements without multiplication by "
               "element size");
}

static void check_free(const Expr *call) {
  const Expr *object = object_pointed_into(call->arguments[0]);
  const Declaration *variable = object ? variable_holding(object) : NULL;
  if (variable && !context.is_unevaluated && !context.is_conditional)
    warning_at(WARN_FREE_NONHEAP_OBJECT, call->position, "'free' called on unallocated object '%s'",
               spell_name(variable->name));
}

static void check_absolute_value(const Expr *call, const char *name) {
  const Expr *given = strip_implicit(call->arguments[0]);
  const Type *from = given->type, *to = call->type;
  if (given->kind == EXPR_CONSTANT || !is_real(from))
    return;
  if (is_floating(from) != is_floating(to))
    warning_at(WARN_ABSOLUTE_VALUE, call->position,
               "using %s absolute value function '%s' when argument is of %s type %s",
               is_floating(to) ? "floating-point" : "integer", name,
               is_floating(to) ? "integer" : "floating-point", quote_type(from));
  else if (is_integer(from) && from->is_unsigned)
    warning_at(WARN_ABSOLUTE_VALUE, call->position,
               "taking the absolute value of unsigned type %s has no effect", quote_type(from));
  else if (from->size > to->size)
    warning_at(WARN_ABSOLUTE_VALUE, call->position,
               "absolute value function '%s' given an argument of type %s but has parameter of "
               "type %s which may cause truncation of value",
               name, quote_type(from), quote_type(to));
}

static void check_library_call(const Expr *call, const Builtin *known) {
  uint32_t count = call->argument_count;
  if (count == 1 && string_equal(known->name, "free"))
    check_free(call);
  if (!wants_extra_checks())
    return;
  check_measured_pointer(call, known->name);
  if (count == 3 && known->action == BUILTIN_MEMSET)
    check_memset(call);
  else if (count == 1 && known->action == BUILTIN_ABSOLUTE)
    check_absolute_value(call, known->name);
  else if (count > 2 && string_starts_with(known->name, "execl") && known->name[5] != 'e')
    check_sentinel(call, 0);
}

// ---- Any function ----

static const Builtin *library_row(Declaration *callee) {
  if (callee->is_builtin)
    return builtin_behind(callee);
  return callee->kind == DECLARED_FUNCTION && callee->linkage == LINKAGE_EXTERNAL
             ? find_library_function(callee->name)
             : NULL;
}

static void check_argument_order(const Expr *call) {
  uint32_t count = MIN(call->argument_count, MOST_COMPARED_ARGUMENTS);
  for (uint32_t index = 1; index < count; index++)
    for (uint32_t other = 0; other < index; other++)
      if (call->arguments[index]->has_effects || call->arguments[other]->has_effects)
        check_unsequenced(call->arguments[other], call->arguments[index], 0);
}

void check_call(const Expr *call) {
  if (!wants_extra_checks() && !(call->argument_count == 1 && is_void(call->type)))
    return; // Only `free` is checked by default.
  const Expr *named = strip_implicit(call->callee);
  Declaration *callee = named->kind == EXPR_NAME ? named->declaration : NULL;
  if (!callee || !(callee->position || callee->is_builtin)) // cc1 itself made the call.
    return;
  const Builtin *known = library_row(callee);
  if (known)
    check_library_call(call, known);
  if (!wants_extra_checks())
    return;
  check_argument_order(call);
  if (!known || known->action == BUILTIN_CALL || known->action == BUILTIN_STRCPY)
    check_restrict(call);
  if (callee->details && !context.is_unevaluated)
    check_nonnull(call, callee->details->nonnull);
  if (has_attribute(callee, ATTRIBUTE_SENTINEL))
    check_sentinel(call, details_of(callee)->sentinel);
  if (may_warn(WARN_FORMAT) && (known || has_attribute(callee, ATTRIBUTE_FORMAT)))
    check_format(call, callee, known ? known->name : NULL);
}
