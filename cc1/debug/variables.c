// Makes each variable's record: one place for a variable that lives in the frame, and a list of
// places, with a label wherever it changes, for one that the optimiser has turned into values.
#include "cc1/debug/annotator.h"
#include "common/base/names.h"

#include <stddef.h>

// A piece has the declaration and the scope of its whole, which comes before it.
static void find_pieces(Annotator *annotator) {
  const IrFunction *ir = annotator->ir;
  VariableNode *nodes = annotator->variables;
  NameTable wholes = {0};
  IndexVector whole_by_number = {0};
  for (uint32_t index = 1; index < ir->variables.count; index++) {
    const IrVariable *variable = &ir->variables.items[index];
    nodes[index].whole = index;
    if (!annotator->has_marks)
      continue;
    uint32_t number =
        name_table_intern(&wholes, (Text){(const char *)variable, offsetof(IrVariable, offset)});
    if (number == whole_by_number.count) {
      scratch_push(&whole_by_number, index);
      continue;
    }
    uint32_t *link = &nodes[nodes[index].whole = whole_by_number.items[number]].next_piece;
    while (*link && ir->variables.items[*link].offset < variable->offset)
      link = &nodes[*link].next_piece;
    nodes[index].next_piece = *link;
    *link = index;
  }
  name_table_free(&wholes);
}

void start_variables(Annotator *annotator) {
  const IrFunction *ir = annotator->ir;
  if (code_options.debug_level < 2)
    return;
  annotator->variables = SCRATCH(VariableNode, ir->variables.count);
  find_pieces(annotator);
  for (uint32_t slot = 0; slot < ir->slots.count; slot++)
    if (annotator->function->frame.slot_offsets[slot] != NO_SLOT_OFFSET)
      annotator->variables[ir->slots.items[slot].variable].slot_plus_one = slot + 1;
  annotator->shown = new_holdings(annotator->has_marks ? MOST_HOLDINGS : 0);
  if (annotator->has_marks)
    start_tracking(annotator);
}

// ---- Lists ----

static VariableRecord *record_of(VariableNode *node) {
  return node->record ? node->record : (node->record = NEW(VariableRecord));
}

static Expression keep_expression(Expression expression) {
  if (expression.bytes.length)
    expression.bytes.bytes =
        arena_copy(&permanent_arena, expression.bytes.bytes, expression.bytes.length);
  return expression;
}

static bool is_same_expression(Expression a, Expression b) {
  return a.symbol == b.symbol && text_equal(a.bytes, b.bytes);
}

static void close_range(VariableNode *node, CodePoint point) {
  if (!node->is_open)
    return;
  CodeRange *range = &vector_last(&node->record->ranges).range;
  range->end = point;
  node->record->ranges.count -= range->start == point;
  node->is_open = false;
}

static void open_range(VariableNode *node, CodePoint point, Expression expression) {
  VariableRecord *record = record_of(node);
  node->is_open = true;
  if (record->ranges.count && vector_last(&record->ranges).range.end == point &&
      is_same_expression(vector_last(&record->ranges).expression, expression))
    return;
  vector_push_in(&permanent_arena, &record->ranges,
                 (LocatedRange){{.start = point}, keep_expression(expression)});
}

static void show_variable(Annotator *annotator, uint32_t variable, bool is_after_byte) {
  uint32_t whole = annotator->variables[variable].whole;
  VariableNode *node = &annotator->variables[whole];
  Expression now = describe_location(annotator, whole);
  if (is_same_expression(now, node->is_open ? vector_last(&node->record->ranges).expression
                                            : (Expression){0}))
    return;
  CodePoint point = current_point(annotator) + is_after_byte;
  close_range(node, point);
  if (now.bytes.length)
    open_range(node, point, now);
}

void show_holdings(Annotator *annotator, bool is_after_byte) {
  if (!annotator->tracker.has_changed)
    return;
  annotator->tracker.has_changed = false;
  const Holdings *current = annotator->tracker.current;
  const Holding *old = annotator->shown->items, *old_end = old + annotator->shown->count;
  for (const Holding *now = current->items; now < current->items + current->count; now++) {
    for (; old < old_end && old->variable < now->variable; old++)
      show_variable(annotator, old->variable, is_after_byte);
    bool was_shown = old < old_end && old->variable == now->variable;
    if (!was_shown || memcmp(old, now, sizeof *now) != 0)
      show_variable(annotator, now->variable, is_after_byte);
    old += was_shown;
  }
  for (; old < old_end; old++)
    show_variable(annotator, old->variable, is_after_byte);
  vector_each (variable, &annotator->tracker.watched)
    if (!annotator->variables[*variable].record ||
        (current->outdated ^ annotator->shown->outdated) &
            annotator->variables[*variable].outdated_bit)
      show_variable(annotator, *variable, is_after_byte);
  copy_holdings(annotator->shown, current);
}

// ---- Records ----

// A variable with no place is still listed, for the debugger to say that it is optimised out.
void finish_variables(Annotator *annotator) {
  if (!annotator->variables)
    return;
  if (annotator->tracker.function)
    annotator->tracker.current->count = 0;
  for (uint32_t index = annotator->ir->variables.count; --index;) {
    VariableNode *node = &annotator->variables[index];
    ScopeRecord *scope = annotator->scopes[annotator->ir->variables.items[index].scope].record;
    if (!scope || node->whole != index)
      continue;
    close_range(node, current_point(annotator));
    VariableRecord *record = record_of(node);
    record->source = source_of(annotator->ir, index);
    if (!record->ranges.count && !node->outdated_bit)
      record->home = keep_expression(describe_location(annotator, index));
    record->next = scope->first_variable;
    scope->first_variable = record;
  }
}
