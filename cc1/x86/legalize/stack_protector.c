// -fstack-protector: a secret between the arrays and the return address, checked on the way out.
#include "cc1/x86/legalize/legalize.h"

#include "cc1/code_options.h"

enum { SMALLEST_GUARDED_BUFFER = 8 };

static bool is_at_risk(const IrFunction *function, const Instruction *user, const Value *operand) {
  if (opcode_of(function, *operand) != IR_SLOT)
    return false;
  const Slot *slot = slot_at(function, *operand);
  if (code_options.stack_guard == GUARD_BUFFERS)
    return slot->is_character_array && slot->size >= SMALLEST_GUARDED_BUFFER;
  bool is_only_accessed =
      is_access_opcode(user->opcode) && (user->opcode != IR_STORE || operand == user->operands);
  return slot->is_array || !is_only_accessed;
}

static bool needs_guard(const IrFunction *function) {
  if (!code_options.stack_guard || function->global->is_naked ||
      function->stack_protection == PROTECT_NEVER)
    return false;
  if (function->stack_protection == PROTECT_ALWAYS || code_options.stack_guard == GUARD_ALL)
    return true;
  vector_each (instruction, &function->instructions) {
    if (!instruction->block || code_options.stack_guard == GUARD_EXPLICIT)
      continue;
    if (instruction->opcode == IR_ALLOCA)
      return true;
    each_operand (operand, function, instruction)
      if (is_at_risk(function, instruction, operand))
        return true;
  }
  return false;
}

static void check_before_return(IrFunction *function, BlockId block, BlockId failure) {
  Builder builder = builder_before(function, block_at(function, block)->last);
  BlockId tail = split_block_before(function, builder.before);
  builder.before = 0;
  Value kept = build_load(&builder, IR_I64, function->guard, (Access){.is_volatile = true});
  Value is_intact = build_compare(&builder, IF_EQUAL, kept, build_query(&builder, IR_STACK_GUARD));
  build_branch(&builder, is_intact, tail, failure, EXPECT_TRUE);
}

bool protect_stack(IrFunction *function) {
  if (!needs_guard(function))
    return false;
  function->guard = new_slot(function, 8, 3);
  Value first = block_at(function, ENTRY_BLOCK)->first;
  while (opcode_of(function, first) == IR_PARAMETER)
    first = instruction_at(function, first)->next;
  Builder builder = {function, ENTRY_BLOCK, first, function->global->position};
  build_store(&builder, function->guard, build_query(&builder, IR_STACK_GUARD),
              (Access){.is_volatile = true});

  builder.position = function->end_position;
  BlockId failure = continue_in_new_block(&builder, function->last_block);
  build_runtime_call(&builder, "__stack_chk_fail", IR_VOID, NULL, 0);
  build_stop(&builder, IR_UNREACHABLE);
  for (BlockId block = ENTRY_BLOCK; block < failure; block++)
    if (terminator_of(function, block)->opcode == IR_RETURN)
      check_before_return(function, block, failure);
  return false;
}
