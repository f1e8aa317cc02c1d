// Finds the reads of a variable, or of a member, that no path has set.
//
// That only some paths set it is not reported: telling those apart from paths that cannot be taken
// needs an optimiser.
#include "cc1/front/builtins.h"
#include "cc1/front/warnings/checks.h"
#include "cc1/front/warnings/flow.h"

enum { MOST_FOLLOWED_MEMBERS = 16 };

static uint32_t count_cells(const Type *type) {
  return type->kind == TYPE_STRUCT && type->tag->count <= MOST_FOLLOWED_MEMBERS ? type->tag->count
                                                                                : 1;
}

static Cells cells_of_variable(const Declaration *variable) {
  return (((Cells)1 << count_cells(variable->type)) - 1) << (variable->first_cell_plus_one - 1);
}

void follow_variable(Flow *flow, Declaration *variable) {
  uint32_t count = count_cells(variable->type);
  if (variable->details || variable->type->qualifiers & QUALIFIER_VOLATILE ||
      !variable->type->size || flow->cell_count + count > MOST_CELLS)
    return;
  variable->first_cell_plus_one = flow->cell_count + 1;
  flow->cell_count += count;
  flow->followed |= cells_of_variable(variable);
  flow->fresh |= cells_of_variable(variable);
}

// The cell of the outermost member that the lvalue is in, or else all the variable's.
static Cells cells_of(const Declaration *variable, const Expr *lvalue) {
  const Member *member = NULL;
  while (lvalue->kind != EXPR_NAME) {
    member = lvalue->kind == EXPR_MEMBER ? lvalue->member : NULL;
    lvalue = lvalue->left;
  }
  if (!member || count_cells(variable->type) == 1)
    return cells_of_variable(variable);
  return (Cells)1 << (variable->first_cell_plus_one - 1 + (member - variable->type->tag->members));
}

// Through the address of one member, the others can be reached.
void note_use(Flow *flow, const Expr *lvalue, Use use) {
  const Declaration *variable = variable_holding(lvalue);
  if (!variable || variable->kind != DECLARED_VARIABLE || !variable->first_cell_plus_one)
    return;
  Cells whole = cells_of_variable(variable);
  Cells cells = use >= FOR_ADDRESS ? whole : cells_of(variable, lvalue);
  bool is_read = use == FOR_LENDING || (use == FOR_READING && is_scalar(lvalue->type));
  if (is_read && flow->is_reachable && !(cells & (flow->set | flow->reported))) {
    const Expr *blamed = flow->user && lvalue->kind == EXPR_NAME ? flow->user : lvalue;
    flow->reported |= cells;
    vector_push_in(&tree_arena, &flow->early_reads,
                   (EarlyRead){lvalue, blamed, variable, cells,
                               is_certain(flow) && use == FOR_READING,
                               flow->has_label || !(whole & flow->fresh)});
  }
  if (use != FOR_READING) {
    flow->set |= cells;
    flow->ever_set |= cells;
  }
}

// The system's headers mark the exceptions with an attribute that we do not keep.
bool lends_argument(const Expr *call, uint32_t index) {
  Declaration *callee = call->kind == EXPR_CALL ? named_function(call->callee) : NULL;
  if (!callee || !callee->type->has_prototype || index >= callee->type->parameter_count ||
      has_attribute(callee, ATTRIBUTE_CONST))
    return false;
  const Type *type = callee->type->parameters[index].type;
  return is_pointer(type) && type->base->qualifiers == QUALIFIER_CONST &&
         (!is_in_system_header(callee->position) || builtin_behind(callee));
}

void report_early_reads(const Flow *flow) {
  vector_each (read, &flow->early_reads) {
    if (read->is_in_cycle && (read->cells & flow->ever_set || read->variable->reads == 1))
      continue;
    if (warning_at(read->is_certain ? WARN_UNINITIALIZED : WARN_MAYBE_UNINITIALIZED,
                   span_of(read->blamed), "'%s' %s used uninitialized",
                   spell_expression(read->expr), read->is_certain ? "is" : "may be"))
      note_at(read->variable->position, "'%s' was declared here", spell_name(read->variable->name));
  }
}
