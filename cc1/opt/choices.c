// Turns short branches into selects.
//
// A branch that the processor mispredicts costs as much as dozens of instructions. So where both
// arms are short and safe to run, both are run, and each phi where they join becomes a select:
//
//     if (c) x = a + 1; else x = b;    becomes    t = a + 1; x = c ? t : b;
#include "cc1/opt/passes.h"

enum { MOST_SPECULATED = 4, MOST_SELECTS = 3 };

static bool is_cheap(const Instruction *instruction) {
  Opcode opcode = instruction->opcode;
  if (opcode == IR_BIND)
    return true;
  return instruction->type <= IR_I64 && has_trait(instruction, TRAIT_PURE) &&
         !has_trait(instruction, TRAIT_MAY_TRAP) && opcode <= IR_SIGN_EXTEND &&
         opcode != IR_COUNT_ONES;
}

// Gives more than MOST_SPECULATED for a block that must not run unasked, or that has other ways in.
uint32_t speculation_cost(const IrFunction *function, BlockId block) {
  uint32_t cost = 0;
  if (predecessor_count(function, block) > 1)
    return MOST_SPECULATED + 1;
  for (Value value = block_at(function, block)->first;
       value != block_at(function, block)->last && cost <= MOST_SPECULATED;) {
    const Instruction *instruction = instruction_at(function, value);
    bool may_signal = instruction->opcode == IR_COMPARE &&
                      type_of_value(function, instruction->operands[0]) > IR_I64;
    // A select in a branch that is seldom taken would put its whole delay on the usual path.
    uint32_t size =
        instruction->opcode == IR_SELECT ? MOST_SPECULATED : instruction_size(instruction);
    cost += is_cheap(instruction) && !may_signal ? size : MOST_SPECULATED + 1;
    value = instruction->next;
  }
  return cost;
}

// Moves all but the terminator up into `head`. What a binding said held only on that path.
static void speculate(IrFunction *function, BlockId block, BlockId head) {
  each_instruction (value, function, block) {
    if (value == block_at(function, block)->last)
      break;
    if (marks_statement(instruction_at(function, value))) {
      delete_instruction(function, value);
      continue;
    }
    if (opcode_of(function, value) == IR_BIND)
      instruction_at(function, value)->bound.value = 0;
    move_instruction(function, value, head, block_at(function, head)->last);
  }
}

// x86 has no conditional move for floats, but it has their minimum and maximum.
static bool is_float_extreme(const IrFunction *function, const Instruction *test, Value a,
                             Value b) {
  Condition strict =
      test->condition & IF_UNORDERED ? negate_condition(test->condition, IR_F64) : test->condition;
  IrType type = type_of_value(function, a);
  return test->opcode == IR_COMPARE && (type == IR_F32 || type == IR_F64) &&
         (strict == IF_LESS || strict == IF_GREATER) &&
         ((test->operands[0] == a && test->operands[1] == b) ||
          (test->operands[0] == b && test->operands[1] == a));
}

static bool can_select_phis(IrFunction *function, Value condition, BlockId join,
                            const BlockId sides[2]) {
  unsigned count = 0;
  each_phi (phi, function, join) {
    Value a = *phi_operand(function, phi, sides[0]), b = *phi_operand(function, phi, sides[1]);
    if (a != b && type_of_value(function, phi) > IR_I64 &&
        !is_float_extreme(function, instruction_at(function, condition), a, b))
      return false;
    count += a != b;
  }
  return count <= MOST_SELECTS;
}

static BlockId jump_target(const IrFunction *function, BlockId block) {
  return terminator_of(function, block)->opcode == IR_JUMP &&
                 predecessor_count(function, block) == 1
             ? successor_of(function, block, 0)
             : block;
}

// An arm may be missing, when the branch goes straight to the join. `sides` are the blocks that
// enter the join on each path.
static bool convert_branch(IrFunction *function, BlockId head) {
  enum { LARGEST_JOIN = 32 };
  BlockId arms[2] = {successor_of(function, head, 0), successor_of(function, head, 1)}, sides[2];
  BlockId join = jump_target(function, arms[0]);
  Value condition = terminator_of(function, head)->operands[0];
  if (join != jump_target(function, arms[1]) || join == head ||
      predecessor_count(function, join) > LARGEST_JOIN)
    return false;
  uint32_t cost = 0;
  for (int i = 0; i < 2; i++) {
    sides[i] = arms[i] == join ? head : arms[i];
    cost += arms[i] == join ? 0 : speculation_cost(function, arms[i]);
  }
  if (cost > MOST_SPECULATED || !can_select_phis(function, condition, join, sides))
    return false;
  for (int i = 0; i < 2; i++)
    if (arms[i] != join)
      speculate(function, arms[i], head);
  Builder builder = builder_before(function, block_at(function, head)->last);
  int kept = arms[1] == join;
  each_phi (phi, function, join) {
    Value a = *phi_operand(function, phi, sides[0]), b = *phi_operand(function, phi, sides[1]);
    Value chosen = a == b ? a : build_select(&builder, condition, a, b);
    *phi_operand(function, phi, sides[kept]) = chosen;
  }
  keep_only_successor(function, head, arms[kept]);
  detach_successors(function, arms[!kept]);
  return true;
}

bool make_choices(IrFunction *function) {
  IndexVector order = remove_unreachable_blocks(function);
  bool has_changed = false;
  for (uint32_t i = order.count; i--;) {
    BlockId block = order.items[i];
    const Instruction *terminator = terminator_of(function, block);
    if (terminator->opcode == IR_BRANCH && !terminator->expectation &&
        successor_count(function, block))
      has_changed |= join_tests(function, block, 0) || join_tests(function, block, 1) ||
                     convert_branch(function, block);
  }
  if (has_changed)
    remove_unreachable_blocks(function);
  return has_changed;
}
