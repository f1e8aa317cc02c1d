// Copying a body: into a caller, into a new function, or away to be kept.
#include "cc1/ir/copy.h"

Copier start_copy(IrFunction *to, const IrFunction *from) {
  return (Copier){to, from, PER_VALUE(Value, from), PER_BLOCK(BlockId, from)};
}

static uint32_t copied_variable(const Copier *copier, uint32_t variable) {
  return variable ? variable + copier->variable_offset : 0;
}

static Value copy_floating_value(Copier *copier, const Instruction *original) {
  switch (original->opcode) {
  case IR_CONSTANT:
    return original->type <= IR_I64
               ? integer_value(copier->to, original->type, original->integer)
               : bytes_value(copier->to, original->type, constant_bytes(original));
  case IR_GLOBAL:
    return global_value(copier->to, original->global);
  case IR_UNDEFINED:
    return undefined_value(copier->to, original->type);
  case IR_SLOT: {
    Slot slot = copier->from->slots.items[original->index];
    slot.address = new_slot(copier->to, slot.size, slot.align_log2);
    slot.variable = copied_variable(copier, slot.variable);
    *slot_at(copier->to, slot.address) = slot;
    return slot.address;
  }
  default:
    return 0;
  }
}

static Value copied_value(Copier *copier, Value value) {
  if (copier->values[value])
    return copier->values[value];
  return copier->values[value] = copy_floating_value(copier, instruction_at(copier->from, value));
}

// A binding must not bring a slot into being, or -g would change the frame.
static Value copied_binding(Copier *copier, Value value) {
  while (opcode_of(copier->from, value) == IR_REPLACED)
    value = instruction_at(copier->from, value)->replacement;
  const Instruction *bound = instruction_at(copier->from, value);
  if (has_trait(bound, TRAIT_FLOATING) && !copier->values[value])
    return bound->opcode == IR_CONSTANT ? copy_floating_value(copier, bound) : 0;
  return copied_value(copier, value);
}

static void map_operands(Copier *copier, Value copy) {
  for (uint32_t i = 0; i < count_operands(instruction_at(copier->to, copy)); i++) {
    Value operand = copied_value(copier, *operand_at(copier->to, copy, i));
    *operand_at(copier->to, copy, i) = operand;
  }
}

// Adds the copy at the end of `block`. A phi's operands are left to be mapped later.
static Value copy_instruction(Copier *copier, Value value, BlockId block) {
  Instruction instruction = *instruction_at(copier->from, value);
  instruction.scope += copier->scope_offset;
  if (instruction.opcode == IR_BIND) {
    instruction.bound.value = copied_binding(copier, instruction.bound.value);
    instruction.bound.variable = copied_variable(copier, instruction.bound.variable);
  }
  Value copy = add_instruction(copier->to, &instruction);
  if (instruction.operand_count == OPERAND_LIST)
    set_operand_list(copier->to, copy, operands_of(copier->from, &instruction),
                     instruction.list.count);
  link_instruction(copier->to, copy, block, 0);
  if (instruction.opcode != IR_PHI)
    map_operands(copier, copy);
  return copier->values[value] = copy;
}

static IndexVector copy_edges(const Copier *copier, const IndexVector *edges) {
  IndexVector copy = {ARENA_ARRAY(copier->to->arena, BlockId, edges->count), edges->count,
                      edges->count};
  for (uint32_t i = 0; i < edges->count; i++)
    copy.items[i] = copier->blocks[edges->items[i]];
  return copy;
}

// The function's own scope is already there: it is scope `scope_offset` of the copy.
static void copy_scopes(Copier *copier) {
  IrFunction *to = copier->to;
  copier->scope_offset = to->scopes.count - 1;
  copier->variable_offset = to->variables.count - 1;
  for (uint32_t i = 1; i < copier->from->scopes.count; i++) {
    vector_push_in(to->arena, &to->scopes, copier->from->scopes.items[i]);
    vector_last(&to->scopes).parent += copier->scope_offset;
  }
  for (uint32_t i = 1; i < copier->from->variables.count; i++) {
    vector_push_in(to->arena, &to->variables, copier->from->variables.items[i]);
    vector_last(&to->variables).scope += copier->scope_offset;
  }
}

// A binding may come before the first use of its value, and so before that was copied.
static void copy_late_bindings(Copier *copier, BlockId block) {
  each_instruction (value, copier->from, block) {
    const Instruction *bind = instruction_at(copier->from, value);
    if (bind->opcode != IR_BIND)
      continue;
    Value bound = copied_binding(copier, bind->bound.value);
    instruction_at(copier->to, copier->values[value])->bound.value = bound;
  }
}

void copy_body(Copier *copier, BlockId entry) {
  const IrFunction *from = copier->from;
  IrFunction *to = copier->to;
  copy_scopes(copier);
  BlockId previous = copier->blocks[ENTRY_BLOCK] = entry;
  for (BlockId block = block_at(from, ENTRY_BLOCK)->next; block;
       block = block_at(from, block)->next) {
    copier->blocks[block] = new_ir_block(to);
    place_block_after(to, copier->blocks[block], previous);
    previous = copier->blocks[block];
  }
  IndexVector order = reverse_postorder(from);
  vector_each (block, &order) {
    IrBlock *copy = block_at(to, copier->blocks[*block]);
    if (*block != ENTRY_BLOCK) {
      copy->predecessors = copy_edges(copier, &block_at(from, *block)->predecessors);
      copy->label = block_at(from, *block)->label;
    }
    copy->successors = copy_edges(copier, &block_at(from, *block)->successors);
    each_instruction (value, from, *block)
      if (!copier->values[value])
        copy_instruction(copier, value, copier->blocks[*block]);
  }
  vector_each (block, &order)
    each_phi (phi, from, *block)
      map_operands(copier, copier->values[phi]);
  if (from->has_opcode[IR_BIND])
    vector_each (block, &order)
      copy_late_bindings(copier, *block);
  to->calls_returns_twice |= from->calls_returns_twice;
  to->calls_always_inline |= from->calls_always_inline;
}

IrFunction *copy_function(Arena *arena, const IrFunction *function) {
  IrFunction *copy = new_ir_function(arena, function->global, function->signature);
  copy->end_position = function->end_position;
  copy->features = function->features;
  copy->summary = function->summary;
  copy->is_unoptimized = function->is_unoptimized;
  copy->stack_protection = function->stack_protection;
  copy->scopes.items[0] = function->scopes.items[0];
  vector_reserve_in(arena, &copy->instructions, function->instructions.count * 3 / 2);
  vector_reserve_in(arena, &copy->blocks, function->blocks.count * 3 / 2);
  Copier copier = start_copy(copy, function);
  copy_body(&copier, ENTRY_BLOCK);
  return copy;
}

#define KEEP(vector) \
  ((vector)->items = \
       arena_copy(&permanent_arena, (vector)->items, (vector)->count * sizeof *(vector)->items))

IrFunction *freeze_function(const IrFunction *function) {
  IrFunction *frozen = NEW(IrFunction);
  *frozen = *function;
  frozen->arena = NULL;
  frozen->floating_values = NULL;
  KEEP(&frozen->instructions);
  KEEP(&frozen->blocks);
  KEEP(&frozen->slots);
  KEEP(&frozen->scopes);
  KEEP(&frozen->variables);
  KEEP(&frozen->operand_pool);
  vector_each (block, &frozen->blocks) {
    KEEP(&block->predecessors);
    KEEP(&block->successors);
  }
  return frozen;
}
