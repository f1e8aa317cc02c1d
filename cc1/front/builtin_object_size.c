// __builtin_object_size, where the tree alone shows the answer. The optimiser finds the others.
#include "cc1/code_options.h"
#include "cc1/front/builtins.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"

// Looks through casts, and one step of arithmetic, which it returns in `advance` or sets to null.
static const Expr *find_pointed_member(const Expr *pointer, const Expr **advance) {
  while (pointer->kind == EXPR_CONVERT && is_pointer(pointer->left->type))
    pointer = pointer->left;
  if (pointer->kind == EXPR_ADDRESS && pointer->left->is_subscript)
    pointer = pointer->left->left;
  *advance = pointer->kind == EXPR_ADVANCE && !pointer->third ? pointer : NULL;
  pointer = *advance ? pointer->left : pointer;
  if (pointer->kind != EXPR_ADDRESS || pointer->left->kind != EXPR_MEMBER)
    return NULL;
  const Expr *member = pointer->left;
  const Type *holder = member->left->type;
  bool may_be_flexible =
      holder->kind == TYPE_UNION || member->member == &holder->tag->members[holder->tag->count - 1];
  return member->type->is_complete && (!may_be_flexible || variable_behind(member)) ? member : NULL;
}

const Expr *member_pointed_into(const Expr *pointer) {
  return find_pointed_member(pointer, &(const Expr *){NULL});
}

// What is left of the member that a pointer plainly points into; -1 if that is not plain.
static int64_t size_of_subobject(const Expr *pointer) {
  const Expr *advance, *member = find_pointed_member(pointer, &advance);
  if (!member || (advance && advance->right->kind != EXPR_CONSTANT))
    return -1;
  int64_t offset =
      advance ? (int64_t)(advance->right->constant.bits * advance->type->base->size) : 0;
  return offset < 0 ? 0 : MAX((int64_t)member->type->size - offset, 0);
}

static int64_t size_of_whole_object(Expr *pointer) {
  const Expr *address = fold_fully(pointer, FOLD_STRICTLY);
  if (address->kind != EXPR_LINK_CONSTANT || !address->target->type->is_complete ||
      address->target->kind == EXPR_LABEL_ADDRESS || is_record(address->target->type))
    return -1;
  return address->addend < 0 ? 0 : MAX((int64_t)address->target->type->size - address->addend, 0);
}

Expr *ask_object_size(BuiltinCall *call) {
  const Expr *kind = call->arguments[1] = fold_fully(call->arguments[1], FOLD_INITIALIZER);
  if (!is_integer_constant(kind) || kind->constant.bits > 3)
    return refuse_builtin(call, "last argument of '%s' is not integer constant between 0 and 3");
  Expr *pointer = call->arguments[0];
  int64_t size = kind->constant.bits & 1 ? size_of_subobject(pointer) : -1;
  if (size < 0 && kind->constant.bits != 3)
    size = size_of_whole_object(pointer);
  if (size >= 0 && !pointer->has_effects)
    return new_integer(SIZE_TYPE, size, call->position);
  if (pointer->has_effects || !context.function || !code_options.level)
    return new_integer(SIZE_TYPE, kind->constant.bits & 2 ? 0 : SIZE_MAX, call->position);
  return new_builtin(call, SIZE_TYPE, false);
}
