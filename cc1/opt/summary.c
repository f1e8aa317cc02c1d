// Works out a function's size, what it does to memory, and whether it returns.
//
// Callers then treat a function that writes nothing as if it were declared `pure`, and one that
// also reads nothing as `const`. If it has a loop it may never return, so its calls still have to
// run.
#include "cc1/opt/summary.h"

#include "cc1/opt/passes.h"

static Effects effects_of(const Instruction *instruction) {
  if (instruction->opcode == IR_CALL)
    return instruction->effects;
  bool is_terminator = !instruction->next;
  if (instruction->opcode == IR_TRAP || (has_side_effects(instruction) && !is_terminator))
    return EFFECTS_ANY;
  return has_trait(instruction, TRAIT_READS) ? EFFECTS_READS : EFFECTS_NONE;
}

Summary summarize(const IrFunction *function) {
  Summary summary = {.effects = EFFECTS_NONE, .never_returns = true};
  bool *is_counted = SCRATCH(bool, function->slots.count);
  vector_each (instruction, &function->instructions) {
    if (!instruction->block)
      continue;
    summary.size += instruction_size(instruction);
    summary.never_returns &= instruction->opcode != IR_RETURN;
    each_operand (operand, function, instruction)
      if (opcode_of(function, *operand) == IR_SLOT &&
          !is_counted[instruction_at(function, *operand)->index]) {
        is_counted[instruction_at(function, *operand)->index] = true;
        summary.frame_size += slot_at(function, *operand)->size;
      }
    bool is_call = instruction->opcode == IR_CALL;
    summary.has_loop |= is_call && instruction->flags & FLAG_MAY_NOT_RETURN;
    Effects effects = effects_of(instruction);
    summary.effects = MIN(summary.effects, effects);
  }
  return summary;
}

static void measure_inlined_calls(IrFunction *function) {
  Summary *summary = &function->summary;
  uint32_t *depths = SCRATCH(uint32_t, function->scopes.count);
  for (uint32_t i = 1; i < function->scopes.count; i++) {
    const IrScope *scope = &function->scopes.items[i];
    depths[i] = depths[scope->parent] + !!scope->inlined;
    summary->inlined_count += !!scope->inlined;
    summary->inlined_depth = MAX(summary->inlined_depth, depths[i]);
  }
}

bool record_summary(IrFunction *function) {
  bool has_loop = false, *is_seen = PER_BLOCK(bool, function);
  IndexVector order = remove_unreachable_blocks(function);
  vector_each (block, &order) {
    is_seen[*block] = true;
    each_successor (next, function, *block)
      has_loop |= is_seen[*next];
  }
  function->summary = summarize(function);
  function->summary.has_loop |= has_loop;
  measure_inlined_calls(function);
  return false;
}

bool apply_summary(IrFunction *function, Value value, const IrFunction *body) {
  Instruction *call = instruction_at(function, value);
  if (body->summary.never_returns && !body->global->is_naked && !body->has_opcode[IR_ASM] &&
      !call->type && opcode_of(function, call->next) != IR_UNREACHABLE) {
    Builder builder = builder_before(function, value);
    split_block_before(function, call->next);
    builder.before = 0;
    build_stop(&builder, IR_UNREACHABLE);
    return true;
  }
  if (body->summary.effects <= call->effects || body->summary.never_returns ||
      body->global->is_naked || call->signature->stack_size)
    return false;
  call->effects = body->summary.effects;
  call->flags |= body->summary.has_loop ? FLAG_MAY_NOT_RETURN : 0;
  return true;
}
