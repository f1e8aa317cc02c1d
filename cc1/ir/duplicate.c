// Copying blocks and instructions within one function.
#include "cc1/ir/duplicate.h"

uint32_t duplication_cost(const IrFunction *function, BlockId block) {
  uint32_t cost = 0;
  each_instruction (value, function, block) {
    const Instruction *instruction = instruction_at(function, value);
    if ((instruction->opcode == IR_ASM && !instruction->assembly->intrinsic) ||
        instruction->opcode == IR_RESULT || instruction->opcode == IR_INDIRECT_JUMP ||
        (instruction->opcode == IR_CALL && instruction->flags & FLAG_RETURNS_TWICE))
      return UINT32_MAX;
    cost += instruction_size(instruction);
  }
  return block_at(function, block)->label || block == ENTRY_BLOCK ? UINT32_MAX : cost;
}

Value duplicate_instruction(IrFunction *function, Variables *variables, Value value,
                            BlockId block) {
  Instruction original = *instruction_at(function, value);
  Value copy = add_instruction(function, &original);
  if (original.operand_count == OPERAND_LIST)
    set_operand_list(function, copy, operands_of(function, &original),
                     original.opcode == IR_PHI ? 0 : original.list.count);
  link_instruction(function, copy, block, 0);
  if (original.type && !membership_of(variables, value))
    add_member(variables, value, add_variable(variables, (Variable){.type = original.type}));
  if (original.type)
    add_member(variables, copy, membership_of(variables, value) - 1);
  return copy;
}

BlockId duplicate_block(IrFunction *function, Variables *variables, BlockId block,
                        const IndexVector *predecessors, BlockId only_successor) {
  BlockId copy = new_ir_block(function);
  place_block_after(function, copy, predecessors->items[0]);
  each_instruction (value, function, block) {
    Value twin = duplicate_instruction(function, variables, value, copy);
    if (opcode_of(function, value) == IR_PHI)
      vector_each (from, predecessors)
        append_operand(function, twin, *phi_operand(function, value, *from));
  }
  each_successor (next, function, block)
    if (!only_successor || *next == only_successor)
      add_edge_like(function, copy, *next, block);
  if (only_successor)
    keep_only_successor(function, copy, only_successor);
  vector_each (from, predecessors)
    redirect_edge(function, *from, block, copy);
  return copy;
}
