// The rules of C's operators: each function checks its operands and returns a typed node.
//
// On a mistake they report it and return a node of the error type, which later checks let pass.
#pragma once

#include "cc1/front/tree.h"

// ---- conversions.c ----

Expr *decay_slowly(Expr *expr);

// C17 6.3.2.1: arrays and functions become pointers, and bit-fields are promoted.
static inline Expr *to_value(Expr *expr) {
  bool is_plain = is_scalar(expr->type) && expr->kind != EXPR_MEMBER && expr->kind < EXPR_ASSIGN &&
                  !(expr->type->qualifiers & QUALIFIER_CONST) && expr->type->is_complete;
  return is_plain ? expr : decay_slowly(expr);
}

// The rest take values.

// Makes a _Float16 of a float. As FLT_EVAL_METHOD says, operators still see all of the float.
Expr *with_excess_precision(Expr *value);

// With no checks: the conversion must be possible.
Expr *convert(Expr *value, Type *type);
Expr *promote(Expr *value);

// Checks that it can be compared with zero. It may be of any scalar type.
Expr *to_condition(Expr *expr);

// Never an lvalue, nor taken for a bit-field.
Expr *to_rvalue(Expr *value);

bool is_null_pointer_constant(const Expr *value);

// The lvalue or decayed array that it rests on, without the conversions that the user did not
// write.
const Expr *strip_implicit(const Expr *expr);

Expr *refuse_void(const Expr *value);

// An undeclared function is taken to return int, which holds only half of an address. Returns true
// after reporting that the value is such a call.
bool refuse_implicit_pointer(const Expr *value);

// ---- assignments.c and casts.c ----

typedef struct {
  enum { FOR_ASSIGNMENT, FOR_INITIALIZER, FOR_ARGUMENT, FOR_RETURN } purpose;
  Position position;
  const Expr *callee;
  const Parameter *parameter;
  uint32_t argument_number;
  const Member *bit_field;
} Destination;

// C17 6.5.16.1: converts as if by assignment.
Expr *convert_for(Expr *value, Type *type, const Destination *destination);

// C17 6.5.4
Expr *make_cast(Type *type, Expr *operand, Position position);

// ---- operators.c ----

// For EXPR_MULTIPLY to EXPR_COMMA.
Expr *make_binary(ExprKind kind, Expr *left, Expr *right, Position position);

// For EXPR_NEGATE, EXPR_COMPLEMENT and EXPR_NOT; EXPR_ADD stands for unary plus.
Expr *make_unary(ExprKind kind, Expr *operand, Position position);
Expr *make_conditional(Expr *condition, Expr *if_true, Expr *if_false, Position position);

const char *spell_operator(ExprKind kind);

// The size in bytes, which for a variable-length array is no constant.
Expr *make_size_of(const Type *type, Position position);

// ---- lvalues.c ----

Expr *make_address(Expr *operand, Position position);
Expr *make_dereference(Expr *pointer, Position position);
Expr *make_subscript(Expr *array, Expr *index, Position position);
Expr *make_member(Expr *record, Name *name, bool is_arrow, Position position);
Expr *make_complex_part(ExprKind kind, Expr *operand, Position position);
Expr *make_assignment(Expr *target, Expr *value, Position position);

// target OPERATION= operand
Expr *make_update(ExprKind operation, Expr *target, Expr *operand, Position position);

// `operation` is EXPR_ADD or EXPR_SUBTRACT.
Expr *make_increment(ExprKind operation, Expr *target, bool is_postfix, Position position);

// The variable that an lvalue is, or is part of; null if it is reached through a pointer.
Declaration *variable_behind(const Expr *lvalue);

// What is known of the alignment of the object that an expression designates.
uint32_t known_alignment(const Expr *expr);

// ---- calls.c ----

Expr *make_call(Expr *callee, Expr **arguments, uint32_t count, Position position);

// The same, with no regard to builtins.
Expr *make_plain_call(Expr *callee, Expr **arguments, uint32_t count, Position position);

// The function that an expression names directly, or null.
Declaration *named_function(const Expr *callee);

void check_deprecation(const Declaration *declaration, Position position);

// ---- constants.c and folding.c ----

// Replaces a node whose operands are constants by its value, and returns it.
Expr *fold(Expr *expr);

typedef enum {
  FOLD_STRICTLY,    // As in a case label: variables are not constants, unless they are constexpr.
  FOLD_INITIALIZER, // As GCC does for a static object: const variables give up their values.
} FoldMode;

// Works harder, for places that need a constant. The result is an EXPR_CONSTANT, an EXPR_COMPLEX of
// two, or an EXPR_LINK_CONSTANT if it can be, and otherwise `expr`.
Expr *fold_fully(Expr *expr, FoldMode mode);

// The initialiser of the constant object that holds the value at `offset`; null if there is none.
const Initializer *find_known_aggregate(Expr *value, uint64_t *offset);

// The operation on constants, even one that would raise an exception. Null if it has no result.
Expr *fold_operation(const Expr *operation, const Expr *left, const Expr *right);

static inline bool is_constant(const Expr *expr) {
  return expr->kind == EXPR_CONSTANT ||
         (expr->kind == EXPR_COMPLEX && expr->left->kind == EXPR_CONSTANT &&
          expr->right->kind == EXPR_CONSTANT);
}

static inline bool is_negative_constant(const Expr *constant) {
  return !constant->type->is_unsigned && (Int128)constant->constant.bits < 0;
}

// Of anything for which is_constant holds.
bool is_nonzero_constant(const Expr *constant);

// The characters, up to the first null, at a pointer into a string literal or a constant array.
bool find_constant_string(Expr *pointer, Text *text);

// The bytes from there on, as far as they are known.
bool find_constant_bytes(Expr *pointer, Text *bytes);

// ---- attributes.c ----

// The value of an alignment that the user gave, or 0 after an error.
uint32_t check_alignment(Expr *given);
