// Finds which globals the output needs, and how each is used.
//
// The search starts from those that other files can see, and follows every mention in a body or an
// initial value. `pending` holds those that are needed but not yet searched.
#include "cc1/opt/needed.h"

#include "cc1/code_options.h"

// Most objects mention nothing, and a second visit would find them gone from the cache.
static void need(GlobalVector *pending, Global *global) {
  if (!global->is_needed && (global->body || global->data.address_count || global->alias_target))
    vector_push(pending, global);
  global->is_needed = true;
}

static bool is_root(const Global *global) {
  if (global->is_referenced) // By a function that has been written out.
    return true;
  if (!global->is_defined || global->is_inline_only || global->is_weak_reference)
    return false;
  bool is_kept_for_debugging = !code_options.level && !global->is_inline &&
                               !global->is_always_inline && global->kind <= GLOBAL_FUNCTION;
  return global->binding != BINDING_LOCAL || global->is_used || global->is_retained ||
         global->is_constructor || global->is_destructor || is_kept_for_debugging;
}

static void start_search(Global *global, void *pending) {
  global->is_needed = false;
  global->call_count = 0;
  global->is_address_taken = global->is_written =
      global->binding != BINDING_LOCAL || global->is_used || global->section.length;
  if (is_root(global))
    need(pending, global);
}

static void need_address(GlobalVector *pending, Global *global) {
  need(pending, global);
  global->is_address_taken = global->is_written = true;
}

static void note_use(GlobalVector *pending, const IrFunction *body, const Instruction *user,
                     const Value *operand) {
  enum { LONGEST_CHAIN = 8 };
  const Instruction *pointer = instruction_at(body, *operand);
  int steps = 0;
  for (; pointer->opcode == IR_OFFSET && steps < LONGEST_CHAIN; steps++)
    pointer = instruction_at(body, pointer->operands[0]);
  if (pointer->opcode != IR_GLOBAL)
    return;
  Global *global = pointer->global;
  // What is done with it as an address or a callee; IR_DELETED stands for any other use.
  Opcode use =
      operand == operands_of(body, user) && steps < LONGEST_CHAIN ? user->opcode : IR_DELETED;
  bool only_reads =
      use == IR_LOAD || use == IR_OFFSET ||
      (user->opcode == IR_COPY_BYTES && operand == user->operands + 1 && steps < LONGEST_CHAIN);
  need(pending, global);
  global->call_count += use == IR_CALL;
  global->is_written |= !only_reads || user->flags & FLAG_VOLATILE;
  global->is_address_taken |= !only_reads && use != IR_CALL && !is_write_opcode(use);
}

static void search_body(GlobalVector *pending, const IrFunction *body) {
  vector_each (instruction, &body->instructions) {
    if (instruction->opcode == IR_THREAD_LOCAL)
      need_address(pending, instruction->global);
    each_operand (operand, body, instruction)
      note_use(pending, body, instruction, operand);
  }
}

void find_needed_globals(bool counts_inline_only) {
  GlobalVector *pending = &(GlobalVector){0};
  visit_globals(start_search, pending);
  while (pending->count) {
    const Global *global = vector_pop(pending);
    if (global->alias_target)
      need_address(pending, global->alias_target);
    for (uint32_t i = 0; i < global->data.address_count; i++)
      need_address(pending, global->data.addresses[i].target);
    if (global->body && (counts_inline_only || !global->is_inline_only))
      search_body(pending, global->body);
  }
  vector_free(pending);
}
