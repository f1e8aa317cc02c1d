// Making, linking and replacing instructions and blocks.
#include "cc1/ir/ir.h"

enum {
  LIST = OPERAND_LIST,
  FLOATING = TRAIT_FLOATING,
  PURE = TRAIT_PURE,
  COMMUTES = TRAIT_COMMUTES,
  MAY_TRAP = TRAIT_MAY_TRAP,
  READS = TRAIT_READS,
  WRITES = TRAIT_WRITES,
  TERMINATES = TRAIT_TERMINATES,
};

const OpcodeInfo opcode_table[IR_OPCODE_COUNT] = {
#define OPCODE(id, name, operands, traits) {name, operands, traits},
#include "cc1/ir/opcodes.def"
#undef OPCODE
};

static bool asm_has_side_effects(const AsmStatement *statement) {
  for (uint32_t i = 0; i < statement->operand_count; i++)
    if (statement->operands[i].is_output && statement->operands[i].is_memory)
      return true;
  return statement->is_volatile || statement->clobbers_memory;
}

bool has_side_effects(const Instruction *instruction) {
  switch (instruction->opcode) {
  case IR_LOAD:
    return instruction->flags & FLAG_VOLATILE || instruction->order;
  case IR_CALL:
    return !instruction->effects || instruction->flags & FLAG_MAY_NOT_RETURN;
  case IR_ASM:
    return asm_has_side_effects(instruction->assembly);
  default:
    return has_trait(instruction, TRAIT_WRITES | TRAIT_TERMINATES);
  }
}

uint32_t instruction_size(const Instruction *instruction) {
  switch (instruction->opcode) {
  case IR_PARAMETER:
  case IR_PHI:
  case IR_RESULT:
  case IR_TRUNCATE:
  case IR_ZERO_EXTEND:
  case IR_BITCAST:
  case IR_IS_CONSTANT:
  case IR_BIND:
  case IR_JUMP:
  case IR_UNREACHABLE:
    return 0;
  case IR_CALL:
    return 1 + instruction->list.count;
  case IR_ASM:
    return 1 + (instruction->assembly->intrinsic ? 0 : instruction->list.count);
  case IR_SWITCH:
    return 2 + instruction->cases->count;
  case IR_SDIVIDE ... IR_UREMAINDER:
  case IR_COPY_BYTES:
  case IR_FILL_BYTES:
    return 3;
  default:
    return 1;
  }
}

uint32_t switch_successor(const SwitchCases *cases, int64_t value) {
  for (const SwitchCase *item = cases->items; item < cases->items + cases->count; item++)
    if (item->least <= value && value <= item->greatest)
      return item->successor;
  return 0;
}

IrFunction *new_ir_function(Arena *arena, Global *global, const Signature *signature) {
  IrFunction *function = ARENA_NEW(arena, IrFunction);
  function->arena = arena;
  function->global = global;
  function->signature = signature;
  // Index 0 of each stands for "none". Arena memory is already zero.
  vector_reserve_in(arena, &function->instructions, 64);
  vector_reserve_in(arena, &function->blocks, 16);
  vector_reserve_in(arena, &function->operand_pool, 32);
  vector_reserve_in(arena, &function->scopes, 1);
  vector_reserve_in(arena, &function->variables, 1);
  function->instructions.count = function->scopes.count = function->variables.count = 1;
  function->blocks.count = ENTRY_BLOCK + 1;
  function->last_block = ENTRY_BLOCK;
  return function;
}

Value add_instruction(IrFunction *function, const Instruction *instruction) {
  Value value = function->instructions.count;
  vector_reserve_in(function->arena, &function->instructions, (size_t)value + 1);
  function->instructions.count++;
  Instruction *added = instruction_at(function, value);
  *added = *instruction;
  added->operand_count = opcode_table[instruction->opcode].operand_count;
  function->has_opcode[instruction->opcode] = true;
  function->used_types |= type_bit(instruction->type);
  return value;
}

// Moves the list to the end of the pool, with room for `capacity` operands.
static void move_operand_list(IrFunction *function, Instruction *instruction, const Value *operands,
                              uint32_t count, uint32_t capacity) {
  IndexVector *pool = &function->operand_pool;
  vector_reserve_in(function->arena, pool, (size_t)pool->count + capacity);
  if (count)
    memcpy(pool->items + pool->count, operands, count * sizeof *operands);
  instruction->list.start = pool->count;
  instruction->list.count = count;
  instruction->list.capacity = capacity;
  pool->count += capacity;
}

void set_operand_list(IrFunction *function, Value value, const Value *operands, uint32_t count) {
  move_operand_list(function, instruction_at(function, value), operands, count, count);
}

void append_operand(IrFunction *function, Value value, Value operand) {
  Instruction *instruction = instruction_at(function, value);
  uint32_t count = instruction->list.count;
  if (count == instruction->list.capacity)
    move_operand_list(function, instruction, operands_of(function, instruction), count,
                      MAX(2 * count, 2));
  operands_of(function, instruction)[instruction->list.count++] = operand;
}

void link_instruction(IrFunction *function, Value value, BlockId block, Value before) {
  Instruction *instruction = instruction_at(function, value);
  IrBlock *home = block_at(function, block);
  Value *link_back = before ? &instruction_at(function, before)->previous : &home->last;
  instruction->block = block;
  instruction->next = before;
  instruction->previous = *link_back;
  *(*link_back ? &instruction_at(function, *link_back)->next : &home->first) = value;
  *link_back = value;
}

void unlink_instruction(IrFunction *function, Value value) {
  Instruction *instruction = instruction_at(function, value);
  IrBlock *home = block_at(function, instruction->block);
  Value next = instruction->next, previous = instruction->previous;
  *(previous ? &instruction_at(function, previous)->next : &home->first) = next;
  *(next ? &instruction_at(function, next)->previous : &home->last) = previous;
  instruction->block = 0;
}

void delete_instruction(IrFunction *function, Value value) {
  Instruction *instruction = instruction_at(function, value);
  if (instruction->block)
    unlink_instruction(function, value);
  instruction->opcode = IR_DELETED;
  instruction->operand_count = 0;
}

bool trace_to_operand(IrFunction *function, Value *value, int32_t *addend) {
  const Instruction *instruction = instruction_at(function, *value);
  int64_t step = 0;
  bool is_sum = instruction->opcode == IR_ADD || instruction->opcode == IR_OFFSET;
  if ((!is_sum && instruction->opcode != IR_TRUNCATE) || instruction->type > IR_I64)
    return false;
  Value operand = resolve(function, instruction->operands[0]);
  if (type_of_value(function, operand) > IR_I64 ||
      (is_sum && !is_integer_value(function, resolve(function, instruction->operands[1]), &step)) ||
      !fits_int32(step) || !fits_int32(step + *addend))
    return false;
  *addend += (int32_t)step;
  *value = operand;
  return true;
}

void omit_store(IrFunction *function, Value store, Value root) {
  uint32_t variable = opcode_of(function, root) == IR_SLOT ? slot_at(function, root)->variable : 0;
  Instruction *old = instruction_at(function, store);
  if (!variable) {
    delete_instruction(function, store);
    return;
  }
  *old = (Instruction){IR_BIND,
                       .block = old->block,
                       .next = old->next,
                       .previous = old->previous,
                       .position = old->position,
                       .scope = old->scope,
                       .bound = {0, variable}};
  function->has_opcode[IR_BIND] = true;
}

void replace_value(IrFunction *function, Value value, Value replacement) {
  delete_instruction(function, value);
  instruction_at(function, value)->opcode = IR_REPLACED;
  instruction_at(function, value)->replacement = replacement;
}

// Shortens the chain behind it, as union-find does.
Value follow_replacements(IrFunction *function, Value value) {
  Value end = value;
  while (opcode_of(function, end) == IR_REPLACED)
    end = instruction_at(function, end)->replacement;
  while (value != end) {
    Value *link = &instruction_at(function, value)->replacement;
    value = *link;
    *link = end;
  }
  return end;
}

void resolve_all_operands(IrFunction *function) {
  vector_each (instruction, &function->instructions)
    if (instruction->block)
      resolve_operands(function, instruction);
}

BlockId new_ir_block(IrFunction *function) {
  vector_push_in(function->arena, &function->blocks, (IrBlock){0});
  return function->blocks.count - 1;
}

void place_block_after(IrFunction *function, BlockId block, BlockId after) {
  BlockId next = block_at(function, after)->next;
  block_at(function, block)->previous = after;
  block_at(function, block)->next = next;
  block_at(function, after)->next = block;
  *(next ? &block_at(function, next)->previous : &function->last_block) = block;
}

// The block keeps its `next`, so that a loop over the blocks can go on from it.
void unplace_block(IrFunction *function, BlockId block) {
  BlockId next = block_at(function, block)->next, previous = block_at(function, block)->previous;
  block_at(function, previous)->next = next;
  *(next ? &block_at(function, next)->previous : &function->last_block) = previous;
}

void add_edge(IrFunction *function, BlockId from, BlockId to) {
  vector_push_in(function->arena, &block_at(function, from)->successors, to);
  vector_push_in(function->arena, &block_at(function, to)->predecessors, from);
}
