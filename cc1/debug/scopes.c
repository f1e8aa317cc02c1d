// Finds the ranges of code that belong to each block of the source, and to each inlined call.
#include "cc1/debug/annotator.h"

// A scope comes after its parent, so one sweep backward sizes the subtrees and one forward numbers
// them.
static void number_scopes(const IrFunction *function, ScopeNode *nodes) {
  const IrScope *scopes = function->scopes.items;
  uint32_t count = function->scopes.count, *inside = SCRATCH(uint32_t, count);
  for (uint32_t scope = count; --scope;)
    inside[scopes[scope].parent] += inside[scope] + 1;
  for (uint32_t scope = 1; scope < count; scope++) {
    ScopeNode *parent = &nodes[scopes[scope].parent];
    uint32_t number = parent->last_inside + 1;
    parent->last_inside = number + inside[scope];
    nodes[scope] = (ScopeNode){number, number, scopes[scope].inlined ? scope : parent->frame};
  }
}

static void open_range(Annotator *annotator, uint32_t scope) {
  ScopeNode *node = &annotator->scopes[scope];
  if (!node->record)
    node->record = NEW(ScopeRecord);
  vector_push_in(&permanent_arena, &node->record->ranges,
                 (CodeRange){.start = current_point(annotator)});
}

static void close_range(Annotator *annotator, uint32_t scope) {
  vector_last(&annotator->scopes[scope].record->ranges).end = current_point(annotator);
}

void start_scopes(Annotator *annotator, ScopeRecord *outermost) {
  annotator->scopes = SCRATCH(ScopeNode, annotator->ir->scopes.count);
  number_scopes(annotator->ir, annotator->scopes);
  annotator->scopes[0].record = outermost;
  if (code_options.debug_level)
    open_range(annotator, 0);
}

void enter_code_of_scope(Annotator *annotator, uint32_t scope) {
  const IrScope *scopes = annotator->ir->scopes.items;
  uint32_t common = annotator->scope;
  if (scope == common || !code_options.debug_level)
    return;
  for (; !scope_contains(annotator->scopes, common, scope); common = scopes[common].parent)
    close_range(annotator, common);
  for (uint32_t entered = scope; entered != common; entered = scopes[entered].parent)
    open_range(annotator, entered);
  annotator->scope = scope;
}

void finish_scopes(Annotator *annotator) {
  if (!code_options.debug_level)
    return;
  enter_code_of_scope(annotator, 0);
  close_range(annotator, 0);
  for (uint32_t index = annotator->ir->scopes.count; --index;) {
    const IrScope *scope = &annotator->ir->scopes.items[index];
    ScopeRecord *record = annotator->scopes[index].record;
    if (!record)
      continue;
    ScopeRecord *parent = annotator->scopes[scope->parent].record;
    record->inlined = scope->inlined ? (SourceFunction *)scope->origin : NULL;
    record->call_position = scope->call_position;
    record->next = parent->first_child;
    parent->first_child = record;
  }
}
