// The simplifier's walk: folds constants, applies the rules, reuses a computation that has already
// been done, and drops the branches that cannot be taken.
#include "cc1/opt/simplify/simplifier.h"

#include "cc1/opt/passes.h"
#include "cc1/x86/intrinsics/intrinsics.h"

// No rule undoes another, so this is only a guard.
enum { MOST_REWRITES_IN_A_ROW = 200 };

// ---- Phis ----

static bool are_same_phis(IrFunction *function, Value a, Value b) {
  const Instruction *first = instruction_at(function, a), *second = instruction_at(function, b);
  const Value *left = operands_of(function, first), *right = operands_of(function, second);
  for (uint32_t i = 0; i < first->list.count; i++)
    if (left[i] != right[i] && (left[i] != a || right[i] != b))
      return false;
  return first->type == second->type;
}

// A phi of one value is that value, and a phi like one above it is that phi.
static Value simplify_phi(Simplifier *simplifier, Value phi) {
  enum { MOST_COMPARED = 8 };
  const Instruction *instruction = peek(simplifier, phi);
  Value only = 0;
  bool has_several = false;
  each_operand (operand, simplifier->function, instruction)
    if (*operand != phi && peek(simplifier, *operand)->opcode != IR_UNDEFINED) {
      has_several |= only && only != *operand;
      only = *operand;
    }
  if (!only)
    return undefined_value(simplifier->function, instruction->type);
  BlockId home = peek(simplifier, only)->block;
  if (!has_several && (!home || (home != instruction->block &&
                                 dominates(&simplifier->dominators, home, instruction->block))))
    return only;
  Value other = instruction->previous;
  for (int count = 0; other && count < MOST_COMPARED;
       other = peek(simplifier, other)->previous, count++)
    if (are_same_phis(simplifier->function, phi, other))
      return other;
  return 0;
}

// ---- Terminators ----

static BlockId only_case(Simplifier *simplifier, const Instruction *choice) {
  Knowledge known = knowledge_of(simplifier, choice->operands[0]);
  for (const SwitchCase *item = choice->cases->items;
       item < choice->cases->items + choice->cases->count; item++)
    if (item->least <= known.greatest && item->greatest >= known.least)
      return item->least <= known.least && item->greatest >= known.greatest
                 ? successor_of(simplifier->function, choice->block, item->successor)
                 : 0;
  return successor_of(simplifier->function, choice->block, 0);
}

static bool is_never_reached(const IrFunction *function, BlockId block) {
  return opcode_of(function, first_action(function, block)) == IR_UNREACHABLE;
}

static BlockId only_branch(Simplifier *simplifier, const Instruction *branch) {
  const IrFunction *function = simplifier->function;
  const Instruction *condition = peek(simplifier, branch->operands[0]);
  BlockId if_true = successor_of(function, branch->block, 0),
          if_false = successor_of(function, branch->block, 1);
  if (condition->opcode == IR_UNDEFINED || is_never_reached(function, if_true))
    return if_false;
  if (is_never_reached(function, if_false))
    return if_true;
  return condition->opcode == IR_CONSTANT ? (constant_of(condition).bits ? if_true : if_false) : 0;
}

// Returns whether it built something that needs simplifying first.
static bool simplify_terminator(Simplifier *simplifier, Value value) {
  const Instruction *terminator = peek(simplifier, value);
  BlockId block = terminator->block;
  BlockId target = terminator->opcode == IR_BRANCH   ? only_branch(simplifier, terminator)
                   : terminator->opcode == IR_SWITCH ? only_case(simplifier, terminator)
                                                     : 0;
  if (target) {
    keep_only_successor(simplifier->function, block, target);
    simplifier->has_changed_edges = true;
  }
  if (target || terminator->opcode != IR_BRANCH)
    return false;
  Value condition = terminator->operands[0];
  Opcode tested = peek(simplifier, condition)->opcode;
  if (is_test_opcode(tested))
    return false;
  if (simplifier->tested_branch == value) // The rules turned the test into something else.
    return false;
  simplifier->tested_branch = value;
  Value test = build_compare(&simplifier->builder, IF_NOT_EQUAL, condition,
                             zero_value(simplifier->function, peek(simplifier, condition)->type));
  instruction_at(simplifier->function, value)->operands[0] = test;
  return true;
}

// ---- Instructions ----

static void prepare_operands(Simplifier *simplifier, Value value) {
  IrFunction *function = simplifier->function;
  resolve_operands(function, instruction_at(function, value));
  if (opcode_of(function, value) == IR_PHI)
    return;
  // A branch may have shown that an operand is a constant here.
  for (uint32_t i = 0; i < count_operands(peek(simplifier, value)); i++) {
    Value operand = operands_of(function, peek(simplifier, value))[i];
    if (!notes_of(simplifier, operand)->facts)
      continue;
    Knowledge known = knowledge_of(simplifier, operand);
    if (known.least == known.greatest) {
      Value fixed = constant(simplifier, peek(simplifier, operand)->type, known.least);
      operands_of(function, peek(simplifier, value))[i] = fixed;
    }
  }
}

// The builder's own folding puts constants on the right and drops those that change nothing.
static Value rebuild(Simplifier *simplifier, const Instruction *instruction) {
  Value left = instruction->operands[0], right = instruction->operands[1];
  bool is_backward = peek(simplifier, left)->opcode == IR_CONSTANT &&
                     peek(simplifier, right)->opcode != IR_CONSTANT;
  int64_t integer;
  if (instruction->opcode == IR_COMPARE && is_backward)
    return build_compare(&simplifier->builder, instruction->condition, left, right);
  if ((is_backward && has_trait(instruction, TRAIT_COMMUTES)) ||
      (is_integer(simplifier, right, &integer) && is_identity(instruction->opcode, integer)))
    return build_flagged(&simplifier->builder, instruction->opcode, instruction->flags, left,
                         right);
  return 0;
}

// In a loop, `(total + x) + y` waits twice for the last turn's total, and `total + (x + y)` once.
static Value shorten_running_total(Simplifier *simplifier, const Instruction *outer) {
  Opcode opcode = outer->opcode;
  if (opcode != IR_ADD && !is_bitwise_opcode(opcode))
    return 0;
  for (unsigned side = 0; side < 2; side++) {
    const Instruction *inner = peek(simplifier, outer->operands[side]);
    if (inner->opcode != opcode || inner->block != outer->block ||
        !has_one_use(simplifier, outer->operands[side]))
      continue;
    Value total = inner->operands[0], x = inner->operands[1], y = outer->operands[!side];
    if (peek(simplifier, total)->opcode != IR_PHI)
      SWAP(total, x);
    if (peek(simplifier, total)->opcode == IR_PHI && peek(simplifier, x)->opcode != IR_PHI &&
        peek(simplifier, y)->opcode != IR_PHI)
      return build_binary(&simplifier->builder, opcode, total,
                          build_binary(&simplifier->builder, opcode, x, y));
  }
  return 0;
}

static Value apply_rules(Simplifier *simplifier, const Instruction *instruction) {
  IrType type = peek(simplifier, instruction->operands[0])->type;
  Value simpler = fold_instruction(simplifier->function, instruction);
  if (simpler || (instruction->operand_count == 2 && (simpler = rebuild(simplifier, instruction))))
    return simpler;
  if (instruction->opcode == IR_SELECT)
    return simplify_choice(simplifier, instruction);
  if (instruction->opcode >= IR_TRUNCATE && instruction->opcode <= IR_SHUFFLE)
    return simplify_conversion(simplifier, instruction);
  if (instruction->opcode == IR_OBJECT_SIZE)
    return known_object_size(simplifier->function, instruction);
  if (instruction->opcode > IR_COMPARE)
    return 0;
  if (ir_is_float(type))
    return simplify_float(simplifier, instruction);
  if (type > IR_I64)
    return ir_is_vector(type) ? shorten_running_total(simplifier, instruction) : 0;
  if (instruction->opcode == IR_COMPARE)
    return simplify_comparison(simplifier, instruction);
  return (simpler = simplify_bits(simplifier, instruction))
             ? simpler
             : simplify_arithmetic(simplifier, instruction);
}

// Whether the same operands always give the same value.
static bool is_numbered(const Instruction *instruction) {
  if (instruction->opcode == IR_CALL)
    return instruction->effects == EFFECTS_NONE && instruction->signature->result_count == 1;
  return is_pure(instruction);
}

static Value simplify_instruction(Simplifier *simplifier, Value value) {
  Instruction instruction = *peek(simplifier, value);
  Value simpler = 0;
  if (has_trait(&instruction, TRAIT_PURE) && instruction.operand_count)
    simpler = apply_rules(simplifier, &instruction);
  else if (instruction.opcode == IR_PHI)
    simpler = simplify_phi(simplifier, value);
  else if (is_access_opcode(instruction.opcode))
    simpler = simplify_access(simplifier, value);
  else if (instruction.opcode == IR_CALL)
    simpler = simplify_call(simplifier, value);
  else if (instruction.opcode == IR_ASM)
    simpler = simplify_intrinsic(&simplifier->builder, &instruction);
  if (simpler || !instruction.type)
    return simpler;
  if (instruction.type <= IR_I64) {
    Knowledge known = learn_result(simplifier, value);
    if (known.least == known.greatest)
      return constant(simplifier, instruction.type, known.least);
  }
  return is_numbered(&instruction) ? find_twin(simplifier, value) : 0;
}

// Returns whether the instruction is settled.
static bool visit(Simplifier *simplifier, Value value) {
  IrFunction *function = simplifier->function;
  prepare_operands(simplifier, value);
  simplifier->builder = builder_before(function, value);
  if (has_trait(peek(simplifier, value), TRAIT_TERMINATES))
    return !simplify_terminator(simplifier, value);
  Value first_new = function->instructions.count, simpler = simplify_instruction(simplifier, value);
  if (simpler) {
    uint32_t uses = notes_of(simplifier, value)->uses;
    notes_of(simplifier, simpler)->uses += simpler < first_new && uses ? MAX(uses - 1, 1) : uses;
    replace_value(function, value, simpler);
  }
  return peek(simplifier, value)->block;
}

// A rule builds in front of the instruction that it replaces, so going on from the last settled one
// visits what it built.
static void simplify_block(Simplifier *simplifier, BlockId block) {
  const IrFunction *function = simplifier->function;
  simplifier->builder.block = block;
  learn_from_edge(simplifier, block);
  int rewrites = 0;
  for (Value settled = 0, value;
       (value = settled ? peek(simplifier, settled)->next : block_at(function, block)->first);) {
    bool is_original = value < simplifier->original_count;
    rewrites = is_original ? 0 : rewrites + 1;
    if ((rewrites > MOST_REWRITES_IN_A_ROW && has_trait(peek(simplifier, value), TRAIT_PURE)) ||
        visit(simplifier, value))
      settled = value;
  }
}

// A block that has lost its ways in would otherwise keep phis below it from folding.
static bool drop_if_unreachable(Simplifier *simplifier, BlockId block, bool *is_dead) {
  IrFunction *function = simplifier->function;
  bool is_reached = block == ENTRY_BLOCK;
  each_predecessor (from, function, block)
    is_reached |= !dominates(&simplifier->dominators, block, *from);
  is_dead[block] = !is_reached || is_dead[simplifier->dominators.nodes[block].parent];
  if (!is_dead[block])
    return false;
  detach_successors(function, block);
  return true;
}

bool simplify(IrFunction *function) {
  Simplifier simplifier = {.function = function,
                           .dominators = find_dominators(function),
                           .original_count = function->instructions.count};
  const uint32_t *uses = count_uses(function);
  vector_reserve_in(&scratch_arena, &simplifier.notes, simplifier.original_count * 3 / 2 + 80);
  simplifier.notes.count = simplifier.notes.capacity;
  uint32_t live_count = 0;
  for (Value value = 1; value < simplifier.original_count; value++) {
    simplifier.notes.items[value].uses = uses[value];
    live_count += uses[value] != 0;
  }
  simplifier.numbered_capacity = 4u << floor_log2(live_count + 16);
  simplifier.numbered = SCRATCH(Value, simplifier.numbered_capacity);
  bool *is_dead = PER_BLOCK(bool, function);
  for (uint32_t i = 0; i < simplifier.dominators.order.count; i++) {
    BlockId block = simplifier.dominators.preorder[i];
    if (!simplifier.has_changed_edges || !drop_if_unreachable(&simplifier, block, is_dead))
      simplify_block(&simplifier, block);
  }
  if (simplifier.has_changed_edges)
    remove_unreachable_blocks(function);
  resolve_all_operands(function);
  return simplifier.has_changed_edges;
}
