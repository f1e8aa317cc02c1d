// Turns short branches into selects, and two tests of one value into one test of a range.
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

// What it costs to run a block that only `head` leads to every time; or too much.
static uint32_t speculation_cost(const IrFunction *function, BlockId block) {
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

// What a binding said held only on that path.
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
    unlink_instruction(function, value);
    link_instruction(function, value, head, block_at(function, head)->last);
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

// ---- Ranges ----

// The values for which `value - start`, without sign, is at most `span`.
typedef struct {
  Value value;
  uint64_t start, span;
} Arc;

static bool arc_of(const IrFunction *function, Value condition, bool holds, Arc *arc) {
  const Instruction *test = instruction_at(function, condition),
                    *sum = instruction_at(function, test->operands[0]);
  int64_t bound, addend;
  if (test->opcode != IR_COMPARE || !is_integer_value(function, test->operands[1], &bound))
    return false;
  Condition outcomes = holds ? test->condition : negate_condition(test->condition, sum->type);
  uint64_t mask = UINT64_MAX >> (64 - ir_bits(sum->type)),
           lowest = outcomes & IF_UNSIGNED ? 0 : mask / 2 + 1;
  uint64_t first = outcomes & IF_LESS ? lowest : (uint64_t)bound + !(outcomes & IF_EQUAL);
  uint64_t last = outcomes & IF_GREATER ? lowest - 1 : (uint64_t)bound - !(outcomes & IF_EQUAL);
  *arc = outcomes == IF_NOT_EQUAL ? (Arc){test->operands[0], (uint64_t)bound + 1, mask - 1}
                                  : (Arc){test->operands[0], first, (last - first) & mask};
  if (sum->opcode == IR_ADD && is_integer_value(function, sum->operands[1], &addend))
    *arc = (Arc){sum->operands[0], arc->start - addend, arc->span};
  return arc->span != mask;
}

// Returns false unless they have exactly one arc in common.
static bool intersect(Arc *arc, Arc other, uint64_t mask) {
  uint64_t from = (other.start - arc->start) & mask, to = (from + other.span) & mask;
  bool wraps = to < from;
  if (wraps == (from <= arc->span))
    return false;
  from = wraps ? 0 : from;
  *arc = (Arc){arc->value, arc->start + from, MIN(to, arc->span) - from};
  return true;
}

// `head` goes on to a second test on side `onward`, and both can leave for the same block.
static bool join_tests(IrFunction *function, BlockId head, int onward) {
  BlockId second = successor_of(function, head, onward),
          out = successor_of(function, head, !onward);
  if (second == head || terminator_of(function, second)->opcode != IR_BRANCH ||
      !has_edge(function, second, out) || speculation_cost(function, second) > 2 ||
      !phis_agree(function, out, head, second))
    return false;
  bool stays_if_true = successor_of(function, second, 0) != out;
  Arc arc, other;
  if (!arc_of(function, terminator_of(function, head)->operands[0], !onward, &arc) ||
      !arc_of(function, terminator_of(function, second)->operands[0], stays_if_true, &other) ||
      arc.value != other.value)
    return false;
  IrType type = type_of_value(function, arc.value);
  if (!intersect(&arc, other, UINT64_MAX >> (64 - ir_bits(type))))
    return false;
  Builder builder = builder_before(function, block_at(function, second)->last);
  Value distance = build_with_integer(&builder, IR_ADD, arc.value, (int64_t)-arc.start);
  Value test = build_compare(&builder, stays_if_true ? IF_BELOW_OR_EQUAL : IF_ABOVE, distance,
                             integer_value(function, type, (int64_t)arc.span));
  terminator_of(function, second)->operands[0] = test;
  keep_only_successor(function, head, second);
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
