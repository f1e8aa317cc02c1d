// The operators that designate objects, take their addresses, or store in them.
#include "cc1/front/layout.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"

static Expr *new_place(ExprKind kind, Type *type, Expr *operand, bool is_lvalue,
                       Position position) {
  Expr *expr = new_unary(kind, type, operand, position);
  expr->is_lvalue = is_lvalue;
  expr->has_effects |= (type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)) != 0;
  return expr;
}

Declaration *variable_behind(const Expr *lvalue) {
  while (is_part(lvalue))
    lvalue = lvalue->left;
  return lvalue->kind == EXPR_NAME || lvalue->kind == EXPR_COMPOUND_LITERAL ? lvalue->declaration
                                                                            : NULL;
}

uint32_t known_alignment(const Expr *expr) {
  if (expr->kind == EXPR_NAME)
    return declared_alignment(expr->declaration);
  return expr->kind == EXPR_MEMBER ? expr->member->alignment : expr->type->alignment;
}

// ---- Designating ----

// Gives the address of a member of an object at a constant address, as offsetof macros need.
static bool find_constant_address(const Expr *lvalue, uint64_t *address) {
  for (*address = 0; lvalue->kind == EXPR_MEMBER; lvalue = lvalue->left)
    *address += lvalue->member->offset;
  if (lvalue->kind != EXPR_DEREFERENCE || lvalue->left->kind != EXPR_CONSTANT)
    return false;
  *address += lvalue->left->constant.bits;
  return true;
}

Expr *make_address(Expr *operand, Position position) {
  Type *type = pointer_to(operand->type);
  if (is_error(type))
    return operand;
  Declaration *variable = variable_behind(operand);
  uint64_t address;
  if (is_bit_field(operand)) {
    error_at(position, "cannot take address of bit-field '%s'", spell_name(operand->member->name));
  } else if (!operand->is_lvalue && !is_function(operand->type)) {
    error_at(position, "lvalue required as unary '&' operand");
  } else if (variable && variable->is_register) {
    error_at(position, "address of register variable '%s' requested", spell_name(variable->name));
  } else if (find_constant_address(operand, &address)) {
    Expr *constant = new_integer(type, address, position);
    constant->is_loose = true;
    return constant;
  } else {
    if (variable)
      variable->is_addressed = true;
    if (operand->kind == EXPR_NAME && is_void(operand->type) && !operand->type->qualifiers)
      pedantic_at(WARN_ALWAYS, position, "taking address of expression of type 'void'");
    return new_unary(EXPR_ADDRESS, type, operand, position);
  }
  return new_error(position);
}

Expr *make_dereference(Expr *pointer, Position position) {
  pointer = to_value(pointer);
  Type *type = pointer->type;
  if (is_pointer(type) && is_void(type->base) && !context.is_unevaluated &&
      pointer->kind != EXPR_ADDRESS)
    warning_at(WARN_ALWAYS, position, "dereferencing 'void *' pointer");
  if (is_pointer(type))
    return new_place(EXPR_DEREFERENCE, type->base, pointer, !is_function(type->base), position);
  if (!is_error(type))
    error_at(position, "invalid type argument of unary '*' (have %s)", quote_type(type));
  return new_error(position);
}

static Expr *make_element(Expr *vector, Expr *index, Position position) {
  Type *type = add_qualifiers(vector->type->base, vector->type->qualifiers);
  Expr *element = new_place(EXPR_ELEMENT, type, vector, vector->is_lvalue, position);
  element->right = convert(index, DIFFERENCE_TYPE);
  element->has_effects |= index->has_effects;
  return element;
}

Expr *make_subscript(Expr *array, Expr *index, Position position) {
  Declaration *variable = is_array(array->type) ? variable_behind(array) : NULL;
  if (variable && variable->is_register) { // GNU C keeps it in memory after all.
    report_extension(position, "ISO C forbids subscripting 'register' array");
    variable->is_register = false;
  }
  array = to_value(array);
  index = to_value(index);
  if (is_error(array->type) || is_error(index->type))
    return new_error(position);
  if (is_pointer(index->type))
    SWAP(array, index);
  const char *fault = NULL;
  if (!is_pointer(array->type) && !is_vector(array->type))
    fault = "subscripted value is neither array nor pointer nor vector";
  else if (!is_integer(index->type))
    fault = "array subscript is not an integer";
  else if (is_function(array->type->base))
    fault = "subscripted value is pointer to function";
  if (fault) {
    error_at(position, "%s", fault);
    return new_error(position);
  }
  if (is_vector(array->type))
    return make_element(array, index, position);
  Expr *element = make_dereference(make_binary(EXPR_ADD, array, index, position), position);
  element->is_subscript = true;
  return element;
}

static void consider_member(const Member *member, void *suggestion) {
  suggestion_consider(suggestion, member->name->text);
}

static void report_missing_member(const Expr *record, const Name *name, Position position) {
  const Type *type = record->type;
  if (is_pointer(type) && is_record(type->base)) {
    const char *pointer = record->kind == EXPR_NAME     ? spell_name(record->declaration->name)
                          : record->kind == EXPR_MEMBER ? spell_name(record->member->name)
                                                        : "the expression";
    error_at(with_fix(position, "->"), "'%s' is a pointer; did you mean to use '->'?", pointer);
  } else if (!is_record(type)) {
    error_at(position, "request for member '%s' in something not a structure or union",
             spell_name(name));
  } else if (!type->is_complete) {
    error_at(position, "invalid use of %s %s",
             type->typedef_name ? "incomplete typedef" : "undefined type", quote_type(type));
  } else {
    Suggestion suggestion = {.word = name->text};
    visit_named_members(type->tag, consider_member, &suggestion);
    const char *guess = suggestion.best.length ? text_to_string(suggestion.best) : NULL;
    error_at(guess ? with_fix(previous_token_end - name->text.length, guess) : position,
             "%s has no member named '%s'%s", quote_type(type), spell_name(name),
             guess ? format_string("; did you mean '%s'?", guess) : "");
  }
}

Expr *make_member(Expr *record, Name *name, bool is_arrow, Position position) {
  if (is_arrow) {
    record = to_value(record);
    if (!is_pointer(record->type) && !is_error(record->type)) {
      error_at(with_fix(position, is_record(record->type) ? "." : NULL),
               "invalid type argument of '->' (have %s)", quote_type(record->type));
      return new_error(position);
    }
    record = make_dereference(record, position);
  }
  for (;;) {
    Type *type = record->type;
    const Member *member = is_record(type) && type->is_complete ? find_member(type, name) : NULL;
    if (!member) {
      if (!is_error(type))
        report_missing_member(record, name, position);
      return new_error(position);
    }
    if (type->qualifiers & QUALIFIER_ATOMIC && !context.is_unevaluated)
      warning_at(WARN_ALWAYS, position, "accessing a member '%s' of an atomic %s", spell_name(name),
                 type->kind == TYPE_UNION ? "union" : "structure");
    unsigned inherited = type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE);
    record = new_place(EXPR_MEMBER, add_qualifiers(member->type, inherited), record,
                       record->is_lvalue, position);
    record->member = member;
    if (member->attributes & ATTRIBUTE_BIT(DEPRECATED) && member->name)
      warning_at(WARN_DEPRECATED_DECLARATIONS, position, "'%s' is deprecated", spell_name(name));
    if (member->name)
      return record;
  }
}

Expr *make_complex_part(ExprKind kind, Expr *operand, Position position) {
  Type *type = operand->type;
  if (is_complex(type)) {
    Type *part = add_qualifiers(type->base, type->qualifiers & ~QUALIFIER_ATOMIC);
    return fold(new_place(kind, part, operand, operand->is_lvalue, position));
  }
  if (is_real(type) && kind == EXPR_IMAGINARY_PART)
    return new_sequence(operand->has_effects ? operand : NULL,
                        new_expr(EXPR_CONSTANT, type->unqualified, position));
  if (is_real(type) || is_error(type))
    return operand;
  error_at(position, "wrong type argument to %s", kind == EXPR_REAL_PART ? "__real" : "__imag");
  return new_error(position);
}

// ---- Storing ----

static void report_read_only(const Expr *target, const char *action, Position position) {
  if (target->kind == EXPR_NAME)
    error_at(position, "%s of read-only %s '%s'", action,
             target->declaration->is_parameter ? "parameter" : "variable",
             spell_name(target->declaration->name));
  else if (target->kind != EXPR_MEMBER)
    error_at(position, "%s of read-only location", action);
  else if (target->left->type->qualifiers & QUALIFIER_CONST)
    error_at(position, "%s of member '%s' in read-only object", action,
             spell_name(target->member->name));
  else
    error_at(position, "%s of read-only member '%s'", action, spell_name(target->member->name));
}

// `action` is "assignment", "increment" or "decrement".
static bool check_modifiable(Expr *target, const char *action, Position position) {
  const Type *type = target->type;
  if (is_error(type))
    return false;
  if (is_array(type) && *action == 'a')
    error_at(position, "assignment to expression with array type");
  else if ((!target->is_lvalue || is_array(type)) && *action == 'a')
    error_at(position, "lvalue required as left operand of assignment");
  else if (!target->is_lvalue || is_array(type))
    error_at(position, "lvalue required as %s operand", action);
  else if (type->qualifiers & QUALIFIER_CONST || (is_record(type) && type->tag->has_const_member))
    report_read_only(target, action, position);
  else if (is_void(type))
    error_at(position, "invalid use of void expression");
  else
    return type->is_complete || !is_error(to_value(target)->type);
  return false;
}

static Expr *new_store(ExprKind kind, Expr *target, Expr *value, Position position) {
  Type *type = target->type->unqualified;
  const Member *bit_field = is_bit_field(target) ? target->member : NULL;
  value =
      convert_for(value, type, &(Destination){FOR_ASSIGNMENT, position, .bit_field = bit_field});
  if (target->kind == EXPR_NAME)
    target->declaration->is_assigned = true;
  Expr *store =
      new_binary(kind, is_error(value->type) ? value->type : type, target, value, position);
  store->has_effects = true;
  return store;
}

Expr *make_assignment(Expr *target, Expr *value, Position position) {
  value = to_value(value);
  if (!check_modifiable(target, "assignment", position))
    return new_error(position);
  return new_store(EXPR_ASSIGN, target, value, position);
}

static Expr *new_update(ExprKind kind, ExprKind operation, Expr *target, Expr *operand,
                        Position position) {
  Expr *old_value = new_expr(EXPR_SHARED, target->type->unqualified, target->position);
  old_value->left = target;
  Expr *promoted = is_bit_field(target) ? convert(old_value, to_value(target)->type) : old_value;
  Expr *update =
      new_store(kind, target, make_binary(operation, promoted, operand, position), position);
  update->third = old_value;
  return update;
}

Expr *make_update(ExprKind operation, Expr *target, Expr *operand, Position position) {
  operand = to_value(operand);
  if (!check_modifiable(target, "assignment", position) || is_error(operand->type))
    return new_error(position);
  // A call on the right may change the target, and so comes before the target is read.
  if (!operand->has_effects && !(target->type->qualifiers & QUALIFIER_ATOMIC))
    return new_update(EXPR_UPDATE, operation, target, operand, position);
  Expr *shared = new_shared(operand);
  return new_let(shared, to_value(new_update(EXPR_UPDATE, operation, target, shared, position)));
}

Expr *make_increment(ExprKind operation, Expr *target, bool is_postfix, Position position) {
  const char *action = operation == EXPR_ADD ? "increment" : "decrement";
  if (!check_modifiable(target, action, position))
    return new_error(position);
  if (!is_arithmetic(target->type) && !is_pointer(target->type) && !is_vector(target->type)) {
    error_at(position, "wrong type argument to %s", action);
    return new_error(position);
  }
  if (is_complex(target->type))
    report_extension(position, "ISO C does not support '++' and '--' on complex types");
  return new_update(is_postfix ? EXPR_POST_UPDATE : EXPR_UPDATE, operation, target,
                    new_integer(BASIC_TYPE(INT), 1, position), position);
}
