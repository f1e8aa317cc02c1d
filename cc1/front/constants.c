// C17 6.6: evaluates a whole expression where the program needs a constant, addresses included.
#include "cc1/front/builtins.h"
#include "cc1/front/machine.h"
#include "cc1/front/semantics.h"
#include "cc1/ir/build.h"

// These return null for what is not constant.
static Expr *evaluate(Expr *expr, FoldMode mode);

// ---- Addresses ----

static Expr *new_link_constant(Expr *target, Type *type) {
  Expr *address = new_expr(EXPR_LINK_CONSTANT, type, target->position);
  address->target = target;
  return address;
}

static Expr *displace(const Expr *address, Type *type, int64_t distance) {
  if (!address)
    return NULL;
  if (address->kind == EXPR_CONSTANT)
    return new_integer(type, address->constant.bits + distance, address->position);
  Expr *moved = arena_copy(&tree_arena, address, sizeof *address);
  moved->type = type;
  moved->addend = (int64_t)((uint64_t)moved->addend + distance);
  return moved;
}

// Where an lvalue is. The target may be an automatic variable, whose value may yet be known.
static Expr *find_place(Expr *lvalue, FoldMode mode) {
  Type *type = pointer_to(lvalue->type);
  switch (lvalue->kind) {
  case EXPR_NAME:
  case EXPR_STRING:
  case EXPR_COMPOUND_LITERAL:
    return new_link_constant(lvalue, type);
  case EXPR_DEREFERENCE:
    return displace(evaluate(lvalue->left, mode), type, 0);
  case EXPR_MEMBER:
    return displace(find_place(lvalue->left, mode), type, (int64_t)lvalue->member->offset);
  case EXPR_REAL_PART:
    return displace(find_place(lvalue->left, mode), type, 0);
  case EXPR_IMAGINARY_PART:
    return displace(find_place(lvalue->left, mode), type, (int64_t)lvalue->type->size);
  default:
    return NULL;
  }
}

static Declaration *declaration_of(const Expr *target) {
  return target->kind == EXPR_NAME || target->kind == EXPR_COMPOUND_LITERAL ? target->declaration
                                                                            : NULL;
}

static bool is_same_target(const Expr *a, const Expr *b) {
  return a == b || (declaration_of(a) && declaration_of(a) == declaration_of(b));
}

static bool is_known_to_linker(const Expr *value) {
  const Declaration *declaration =
      value->kind == EXPR_LINK_CONSTANT ? declaration_of(value->target) : NULL;
  return !declaration || (declaration->is_static && !declaration->is_thread_local);
}

// 0 or 1, or -1 if it is not known.
static int truth_of(const Expr *value) {
  if (!value)
    return -1;
  if (value->kind != EXPR_LINK_CONSTANT)
    return is_nonzero_constant(value);
  const Declaration *declaration = declaration_of(value->target);
  return (declaration && may_be_missing(declaration)) || value->origin ? -1 : 1;
}

static Expr *from_truth(const Expr *expr, int truth) {
  return truth < 0 ? NULL : new_integer(expr->type, truth, expr->position);
}

static Expr *subtract_addresses(const Expr *expr, const Expr *left, const Expr *right,
                                int64_t unit) {
  if (left->origin || right->origin || !unit)
    return NULL;
  if (is_same_target(left->target, right->target))
    return new_integer(expr->type, (left->addend - right->addend) / unit, expr->position);
  if (left->target->kind != EXPR_LABEL_ADDRESS || right->target->kind != EXPR_LABEL_ADDRESS ||
      unit != 1)
    return NULL;
  Expr *difference = displace(left, expr->type, -right->addend);
  difference->origin = right->target;
  return difference;
}

// Whether the address is inside an object, or at a function, that no other name can share.
static bool is_unique_address(const Expr *address) {
  const Declaration *declaration = declaration_of(address->target);
  if (!declaration || truth_of(address) != 1 || details_of(declaration)->alias_target ||
      details_of(declaration)->assembler_name)
    return false;
  if (declaration->kind == DECLARED_FUNCTION)
    return !address->addend;
  return (uint64_t)address->addend < declaration->type->size;
}

static Expr *compare_addresses(const Expr *expr, const Expr *left, const Expr *right,
                               FoldMode mode) {
  if (left->kind != right->kind)
    return is_equality(expr->kind) && truth_of(left) + truth_of(right) == 1
               ? from_truth(expr, expr->kind == EXPR_NOT_EQUAL)
               : NULL;
  if (left->origin || right->origin)
    return NULL;
  if (!is_same_target(left->target, right->target))
    return is_equality(expr->kind) && mode == FOLD_INITIALIZER && is_unique_address(left) &&
                   is_unique_address(right)
               ? from_truth(expr, expr->kind == EXPR_NOT_EQUAL)
               : NULL;
  return fold_operation(expr, new_integer(DIFFERENCE_TYPE, left->addend, 0),
                        new_integer(DIFFERENCE_TYPE, right->addend, 0));
}

// At least one operand is an address.
static Expr *evaluate_with_address(const Expr *expr, const Expr *left, const Expr *right,
                                   FoldMode mode) {
  ExprKind kind = expr->kind;
  if (is_comparison(kind))
    return compare_addresses(expr, left, right, mode);
  if (is_complex(expr->type))
    return NULL;
  bool is_scaled = kind >= EXPR_ADVANCE && kind <= EXPR_DISTANCE;
  bool commutes = is_scaled ? kind == EXPR_ADVANCE && expr->type->base->size == 1
                            : opcode_table[opcode_for(kind, expr->type)].traits & TRAIT_COMMUTES;
  if (commutes && left->kind == EXPR_CONSTANT)
    SWAP(left, right);
  if (left->kind != EXPR_LINK_CONSTANT || (is_scaled && expr->third))
    return NULL;
  uint64_t unit = is_scaled ? expr->left->type->base->size : 1;
  if (right->kind == EXPR_LINK_CONSTANT)
    return kind == EXPR_DISTANCE || kind == EXPR_SUBTRACT
               ? subtract_addresses(expr, left, right, (int64_t)unit)
               : NULL;
  uint64_t distance = (uint64_t)right->constant.bits * unit;
  if (kind == EXPR_ADD || kind == EXPR_ADVANCE)
    return displace(left, expr->type, (int64_t)distance);
  if (kind == EXPR_SUBTRACT || kind == EXPR_RETREAT)
    return displace(left, expr->type, (int64_t)-distance);
  // Macros leave such things as `(uintptr_t)&object | 0`.
  return !is_scaled && is_identity(opcode_for(kind, expr->type), (int64_t)distance)
             ? displace(left, expr->type, 0)
             : NULL;
}

// ---- The values of constant objects ----

static Expr *decode(Type *type, Text bytes, uint64_t offset, const Member *bit_field) {
  if (is_complex(type))
    return new_binary(EXPR_COMPLEX, type, decode(type->base, bytes, offset, NULL),
                      decode(type->base, bytes, offset + type->base->size, NULL), 0);
  char copy[32] = {0};
  if (offset < bytes.length)
    memcpy(copy, bytes.bytes + offset, MIN(bytes.length - offset, 16));
  if (is_floating(type))
    return new_real(type, decode_constant(scalar_ir_type(type), copy).real, 0);
  Uint128 bits = decode_constant(IR_I128, copy).bits;
  if (bit_field)
    bits = wrap_to(bit_int_type(bit_field->bit_width, type->is_unsigned),
                   bits >> bit_field->bit_offset);
  return new_integer(type, bits, 0);
}

static bool has_known_value(const Declaration *variable, const Expr *target, FoldMode mode) {
  if (variable->kind != DECLARED_VARIABLE || !variable->initializer)
    return false;
  unsigned qualifiers = variable->type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE);
  return variable->is_constexpr ||
         (mode == FOLD_INITIALIZER && !has_attribute(variable, ATTRIBUTE_WEAK) &&
          (qualifiers == QUALIFIER_CONST || target->kind == EXPR_COMPOUND_LITERAL));
}

static Expr *read_initializer(const Initializer *initializer, uint64_t offset, const Expr *lvalue,
                              FoldMode mode) {
  Type *type = lvalue->type->unqualified;
  const Member *bit_field = is_bit_field(lvalue) ? lvalue->member : NULL;
  for (uint32_t index = initializer->parts.count; index--;) {
    const Part *part = &initializer->parts.items[index];
    if (part->offset >= offset + (bit_field ? 1 : type->size) ||
        part->offset + part->size <= offset ||
        (bit_field && part->bit_field && part->bit_field != bit_field))
      continue;
    if (!part->value || part->offset != offset ||
        !are_compatible_unqualified(part->value->type, type))
      return NULL;
    Expr *value = evaluate(part->value, mode);
    if (bit_field && value && value->kind == EXPR_CONSTANT)
      value = new_integer(
          type,
          wrap_to(bit_int_type(bit_field->bit_width, type->is_unsigned), value->constant.bits), 0);
    return value;
  }
  return decode(type, (Text){initializer->image.items, initializer->image.count}, offset,
                bit_field);
}

static Expr *read_object(Expr *lvalue, FoldMode mode) {
  Type *type = lvalue->type;
  if (!is_scalar(type) || type->qualifiers & QUALIFIER_VOLATILE)
    return NULL;
  const Expr *place = find_place(lvalue, mode);
  if (!place || place->kind != EXPR_LINK_CONSTANT || place->origin ||
      (uint64_t)place->addend >= place->target->type->size)
    return NULL;
  const Expr *target = place->target;
  if (target->kind == EXPR_STRING)
    return mode == FOLD_INITIALIZER ? decode(type->unqualified, target->text, place->addend, NULL)
                                    : NULL;
  const Declaration *variable = declaration_of(target);
  if (!variable || !has_known_value(variable, target, mode))
    return NULL;
  static unsigned depth; // A local constant may be defined by itself.
  if (depth > 100)
    return NULL;
  depth++;
  Expr *value = read_initializer(variable->initializer, place->addend, lvalue, mode);
  depth--;
  return value;
}

// ---- Operators ----

static Expr *evaluate_unary(Expr *expr, FoldMode mode) {
  Expr *operand = evaluate(expr->left, mode);
  if (!operand || operand->kind != EXPR_LINK_CONSTANT)
    return operand ? fold_operation(expr, operand, NULL) : NULL;
  int truth = truth_of(operand);
  if (expr->kind == EXPR_NOT)
    return from_truth(expr, truth < 0 ? truth : !truth);
  if (expr->kind != EXPR_CONVERT)
    return NULL;
  if (is_boolean(expr->type))
    return from_truth(expr, truth);
  bool holds_it = is_pointer(expr->type) ||
                  (is_integer(expr->type) && (expr->type->size == 8 || operand->origin));
  return holds_it ? displace(operand, expr->type, 0) : NULL;
}

static Expr *evaluate_binary(Expr *expr, Expr *left, FoldMode mode) {
  if (expr->kind == EXPR_AND || expr->kind == EXPR_OR) {
    int truth = truth_of(left);
    if (truth == (expr->kind == EXPR_AND))
      truth = truth_of(evaluate(expr->right, mode));
    return from_truth(expr, truth);
  }
  Expr *right = evaluate(expr->right, mode);
  if (!right || expr->kind == EXPR_COMMA)
    return mode == FOLD_INITIALIZER ? right : NULL;
  if (left->kind == EXPR_LINK_CONSTANT || right->kind == EXPR_LINK_CONSTANT)
    return evaluate_with_address(expr, left, right, mode);
  return fold_operation(expr, left, right);
}

static bool is_binary(const Expr *expr) {
  return expr->kind >= EXPR_MULTIPLY && expr->kind <= EXPR_DISTANCE;
}

// A long chain such as a + b + c leans left, so that side is walked by a loop.
static Expr *evaluate_chain(Expr *expr, FoldMode mode) {
  static Vector(Expr *) pending;
  uint32_t base = pending.count;
  for (; is_binary(expr); expr = expr->left)
    vector_push(&pending, expr);
  Expr *value = evaluate(expr, mode);
  while (value && pending.count > base)
    value = evaluate_binary(vector_pop(&pending), value, mode);
  pending.count = base;
  return value;
}

static Expr *evaluate_builtin(Expr *call, FoldMode mode) {
  if (call->builtin->action == BUILTIN_CONSTANT_P)
    return new_integer(call->type, 0, call->position);
  Expr **arguments = ARENA_ARRAY(&tree_arena, Expr *, call->argument_count);
  for (uint32_t index = 0; index < call->argument_count; index++)
    if (!(arguments[index] = evaluate(call->arguments[index], mode)))
      return NULL;
  return fold_builtin(call, arguments);
}

static Expr *evaluate(Expr *expr, FoldMode mode) {
  int truth;
  switch (expr->kind) {
  case EXPR_CONSTANT:
  case EXPR_LINK_CONSTANT:
    return expr;
  case EXPR_LABEL_ADDRESS:
    return new_link_constant(expr, expr->type);
  case EXPR_NAME ... EXPR_MEMBER:
    return read_object(expr, mode);
  case EXPR_ADDRESS:
    return displace(find_place(expr->left, mode), expr->type, 0);
  case EXPR_REAL_PART ... EXPR_IMAGINARY_PART:
  case EXPR_CONVERT:
  case EXPR_NEGATE ... EXPR_NOT:
    return evaluate_unary(expr, mode);
  case EXPR_MULTIPLY ... EXPR_DISTANCE:
    return evaluate_chain(expr, mode);
  case EXPR_CONDITIONAL:
    truth = truth_of(evaluate(expr->left, mode));
    return truth < 0 ? NULL : evaluate(truth ? expr->right : expr->third, mode);
  case EXPR_SHARED:
    return evaluate(expr->left, mode);
  case EXPR_LET:
    return expr->left->left->has_effects ? NULL : evaluate(expr->right, mode);
  case EXPR_BUILTIN:
    return evaluate_builtin(expr, mode);
  default:
    return NULL;
  }
}

Expr *fold_fully(Expr *expr, FoldMode mode) {
  Expr *value = evaluate(expr, mode);
  return value && is_known_to_linker(value) ? value : expr;
}

const Initializer *find_known_aggregate(Expr *value, uint64_t *offset) {
  if (value->kind == EXPR_CONVERT && are_compatible_unqualified(value->type, value->left->type))
    return find_known_aggregate(value->left, offset);
  if (value->kind == EXPR_CONDITIONAL) {
    int truth = truth_of(evaluate(value->left, FOLD_INITIALIZER));
    return truth < 0 ? NULL : find_known_aggregate(truth ? value->right : value->third, offset);
  }
  const Expr *place = find_place(value, FOLD_INITIALIZER);
  if (!place || place->kind != EXPR_LINK_CONSTANT || place->origin)
    return NULL;
  const Declaration *variable = declaration_of(place->target);
  *offset = place->addend;
  if (!variable || !has_known_value(variable, place->target, FOLD_INITIALIZER) ||
      *offset > variable->type->size || value->type->size > variable->type->size - *offset)
    return NULL;
  return variable->initializer;
}

// The bytes that a string or a constant array is known to start with.
static Text known_bytes(const Expr *target) {
  if (target->kind == EXPR_STRING)
    return target->text;
  const Declaration *variable = target->kind == EXPR_NAME ? target->declaration : NULL;
  if (!variable || !has_known_value(variable, target, FOLD_INITIALIZER) || !variable->is_static ||
      !is_array(variable->type) || !is_character(variable->type->base))
    return (Text){0};
  return (Text){variable->initializer->image.items, variable->initializer->image.count};
}

bool find_constant_bytes(Expr *pointer, Text *bytes) {
  // A conditional may hang on __builtin_constant_p, whose answer must wait for the optimiser.
  const Expr *core = strip_implicit(pointer);
  if (pointer->has_effects || core->kind == EXPR_CONDITIONAL)
    return false;
  const Expr *address = evaluate(pointer, FOLD_STRICTLY);
  if (!address || address->kind != EXPR_LINK_CONSTANT)
    return false;
  Text whole = known_bytes(address->target);
  if ((uint64_t)address->addend >= whole.length)
    return false;
  *bytes = text_after(whole, address->addend);
  return true;
}

bool find_constant_string(Expr *pointer, Text *text) {
  if (!find_constant_bytes(pointer, text) || !memchr(text->bytes, 0, text->length))
    return false;
  text->length = strlen(text->bytes);
  return true;
}
