// The checks behind the warnings. The parser calls them on what it has just built, and none of them
// changes the tree's meaning.
//
// A false warning breaks a build under -Werror, so a check that is in doubt stays quiet.
#pragma once

#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"

// The hot paths test this, and skip every check that is not on by default.
static inline bool wants_extra_checks(void) {
  return wanted_warnings.any_beyond_default;
}

// A chain of operators may be of any length, so each question about one gives up below this depth.
enum { DEEPEST_LOOK = 12 };

// ---- shapes.c: questions about expressions ----

// The expression's position, with all of it underlined in the next message there.
Position span_of(const Expr *expr);

// The same for its first token.
Position start_of(const Expr *expr);

// Without casts or implicit conversions. The decay of an array stays.
const Expr *strip_conversions(const Expr *expr);

// The type as the user sees it: that of an enumerator is its enum, and promotions are undone.
Type *written_type(const Expr *expr);

// "p->next", or "<expression>" for anything elaborate.
const char *spell_expression(const Expr *expr);

bool is_truth_value(const Expr *expr);
bool are_same_expression(const Expr *a, const Expr *b);

// The variable that holds an lvalue, through members and the subscripts of arrays; or null.
Declaration *variable_holding(const Expr *lvalue);

// The lvalue whose address this is, or from whose address it is computed; or null.
const Expr *object_pointed_into(const Expr *pointer);

const char *spell_integer(const Expr *constant);

// ---- ranges.c ----

// The values that an integer's type, or bit-field, can hold before it was widened.
typedef struct {
  unsigned width;
  bool is_unsigned;
} Extent;

Extent extent_of(const Expr *integer);
bool extent_holds(Extent extent, const Expr *constant);

static inline Extent extent_of_type(const Type *type) {
  return (Extent){type->width, type->is_unsigned};
}

bool is_never_negative(const Expr *expr);

typedef enum { KEEPS_VALUE, MAY_CHANGE_SIGN, MAY_LOSE_BITS } Risk;

// Of converting the integer to one with that extent.
Risk find_risk(const Expr *value, Extent target);

// ---- operators.c, comparisons.c and sequence.c. The operands are as they were written. ----

void check_binary(ExprKind kind, const Expr *left, const Expr *right, const Expr *result);
void check_comparison(ExprKind kind, const Expr *left, const Expr *right, Position position);
void check_complement(const Expr *operand, Position position);
void check_arms(const Expr *if_true, const Expr *if_false, const Expr *result);
void check_subscript(const Expr *index, Position position);

// Whether a truth value is a constant, or a comparison that the range of a type decides.
bool has_known_truth(const Expr *truth);

// Of an expression that is tested against zero, at the position where GCC blames it.
void check_truth_value(const Expr *expr, Position position);

// On operands that have been converted, and the constant that they gave.
void check_constant_arithmetic(ExprKind kind, const Expr *left, const Expr *right,
                               const Expr *result);

// The two are evaluated in no set order.
void check_unsequenced(const Expr *one, const Expr *other, Position position);

// ---- conversions.c ----

void check_conversion(const Expr *value, Type *type, const Destination *destination);
void check_operand_conversions(ExprKind kind, const Expr *left, const Expr *right,
                               Position position);
void check_cast(const Type *type, const Expr *value, Position position);

// ---- calls.c and formats.c. The arguments have been converted. ----

void check_call(const Expr *call);
void check_format(const Expr *call, const Declaration *callee, const char *library_name);

// ---- unused.c ----

// The expression is evaluated only for its effects.
void check_discarded(const Expr *expr, Position start);
void check_left_of_comma(const Expr *left, Position comma);
void check_unused_locals(const Stmt *first);
void check_unused_in_function(const FunctionBody *body);
void remember_static(Declaration *declaration);
void check_unused_statics(void);

// ---- statements.c and indentation.c ----

void check_if(const Stmt *stmt, Position else_position);
void check_do(const Stmt *loop);
void check_switch(const Stmt *stmt, const Expr *written);
void check_returned(const Expr *value);

// `guard` is the `if`, `else`, `while` or `for` before `body`, which has just been parsed.
void check_indentation(Position guard, Position body);

// ---- flow.c, and the files that flow.h lists ----

void check_flow(const FunctionBody *body, bool has_suspect_subscript);

// Whether this is a constant subscript outside the bounds of a variable.
bool is_out_of_bounds(const Expr *element);

// ---- declarations.c ----

// Before the declaration is entered.
void check_declaration(const Declaration *declaration, const Declarator *declarator,
                       Completeness completeness);
void check_parameters(const Declarator *definition);
void check_function_type(const Declarator *declarator, const Type *result);

// ---- standard.c ----

static inline bool is_pedantic(void) {
  return may_warn(WARN_PEDANTIC) && !extension_depth;
}

// Of an expression that has turned out to be constant. `subject` is a format for the name.
void check_strict_constant(const Expr *given, Position position, const char *subject,
                           const Name *name);
bool was_folded_loosely(const Expr *given);
void check_overflow(const Expr *value, Position position);

// Just after the first clause.
void check_for_declarations(Position loop);
void check_empty_declaration(const Specifiers *specifiers);

// For a declaration that says `inline` or `_Noreturn`.
void note_function_specifiers(const Declaration *function, const Specifiers *specifiers);

// An inline definition may not depend on what is private to one file.
void note_use_in_inline(const Declaration *used, Position position);
void check_inline_functions(void);

// ---- standard_names.c ----

// If the C library declares the name, says which header to include.
bool is_standard_name(const Name *name);
void note_standard_header(const Name *name, Position position);
