// C17 6.5.2.2: function calls.
#include "cc1/front/builtins.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

Declaration *named_function(const Expr *callee) {
  if (callee->kind == EXPR_ADDRESS)
    callee = callee->left;
  return callee->kind == EXPR_NAME && callee->declaration->kind == DECLARED_FUNCTION
             ? callee->declaration
             : NULL;
}

void check_deprecation(const Declaration *declaration, Position position) {
  if (!(declaration->attributes & (ATTRIBUTE_BIT(DEPRECATED) | ATTRIBUTE_BIT(UNAVAILABLE))))
    return;
  const char *name = spell_name(declaration->name), *reason = details_of(declaration)->deprecation;
  const char *ending = reason ? format_string(": %s", reason) : "";
  if (has_attribute(declaration, ATTRIBUTE_UNAVAILABLE))
    error_at(position, "'%s' is unavailable%s", name, ending);
  else if (!warning_at(WARN_DEPRECATED_DECLARATIONS, at_macro_use(position), "'%s' is deprecated%s",
                       name, ending))
    return;
  note_at(declaration->position, "declared here");
}

static Expr *refuse_callee(const Expr *callee, Position position) {
  if (callee->kind == EXPR_NAME && !is_error(callee->type)) {
    error_at(position, "called object '%s' is not a function or function pointer",
             spell_name(callee->declaration->name));
    note_at(callee->declaration->position, "declared here");
  } else if (!is_error(callee->type)) {
    error_at(position, "called object is not a function or function pointer");
  }
  return new_error(position);
}

static bool check_argument_count(const Expr *callee, uint32_t count, Position position) {
  const Type *type = callee->type->base;
  if (!type->has_prototype || count == type->parameter_count ||
      (count > type->parameter_count && type->is_variadic))
    return true;
  const Declaration *function = named_function(callee);
  // The prototype of an undeclared library function is only our guess.
  if (function && function->is_implicit)
    return true;
  error_at(position, "too %s arguments to function%s",
           count < type->parameter_count ? "few" : "many",
           function ? format_string(" '%s'", spell_name(function->name)) : "");
  if (function && function->position)
    note_at(function->position, "declared here");
  return false;
}

static Expr *convert_argument(const Expr *callee, Expr *argument, uint32_t index) {
  const Type *function = callee->type->base;
  Expr *value = to_value(argument);
  if (is_void(value->type)) {
    error_at(value->position, "invalid use of void expression");
    return new_error(value->position);
  }
  if (!function->has_prototype || index >= function->parameter_count)
    return is_real(value->type) ? convert(value, promoted_argument_type(value->type)) : value;
  const Parameter *parameter = &function->parameters[index];
  if (!parameter->type->is_complete) {
    error_at(value->position, "type of formal parameter %u is incomplete", index + 1);
    return new_error(value->position);
  }
  Destination destination = {FOR_ARGUMENT, value->position, callee, parameter, index + 1};
  return convert_for(value, parameter->type->unqualified, &destination);
}

Expr *make_plain_call(Expr *callee, Expr **arguments, uint32_t count, Position position) {
  Expr *pointer = to_value(callee);
  if (!is_function_pointer(pointer->type))
    return refuse_callee(callee, position);
  bool is_sound = check_argument_count(pointer, count, position);
  for (uint32_t index = 0; index < count; index++) {
    arguments[index] = convert_argument(pointer, arguments[index], index);
    is_sound &= !is_error(arguments[index]->type);
  }
  Type *result = pointer->type->base->base->unqualified;
  if (!result->is_complete && !is_void(result)) {
    error_at(position, "invalid use of undefined type %s", quote_type(result));
    is_sound = false;
  }
  if (!is_sound)
    return new_error(position);
  Expr *call = new_expr(EXPR_CALL, result, position);
  call->callee = pointer;
  call->arguments = arguments;
  call->argument_count = count;
  call->has_effects = true;
  check_call(call);
  return call;
}

Expr *make_call(Expr *callee, Expr **arguments, uint32_t count, Position position) {
  Declaration *function = named_function(callee);
  const Builtin *builtin = function ? builtin_behind(function) : NULL;
  if (builtin)
    return make_builtin_call(builtin, callee, arguments, count, position);
  return make_plain_call(callee, arguments, count, position);
}
