// Turns two tests of one value into one test of a range.
//
//     x >= '0' && x <= '9'    becomes    (unsigned)(x - '0') <= 9
//
// Integers wrap around, so they lie on a circle, and a comparison with a constant holds on one arc
// of it, whether it is signed or not. Two tests that must both hold leave what their arcs share.
#include "cc1/opt/passes.h"

enum { MOST_BETWEEN_TESTS = 2 };

// The values for which `value - start`, without sign, is at most `span`.
typedef struct {
  Value value;
  uint64_t start, span;
} Arc;

// The values for which the condition holds, or with `holds` false, fails.
static bool arc_of(const IrFunction *function, Value condition, bool holds, Arc *arc) {
  const Instruction *test = instruction_at(function, condition),
                    *sum = instruction_at(function, test->operands[0]);
  int64_t bound, addend;
  if (test->opcode != IR_COMPARE || !is_integer_value(function, test->operands[1], &bound))
    return false;
  Condition outcomes = holds ? test->condition : negate_condition(test->condition, sum->type);
  uint64_t mask = ir_mask(sum->type), lowest = outcomes & IF_UNSIGNED ? 0 : mask / 2 + 1;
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

// The first test goes, and the second is made to stand for both.
bool join_tests(IrFunction *function, BlockId head, int onward) {
  BlockId second = successor_of(function, head, onward),
          out = successor_of(function, head, !onward);
  if (second == head || terminator_of(function, second)->opcode != IR_BRANCH ||
      !has_edge(function, second, out) || speculation_cost(function, second) > MOST_BETWEEN_TESTS ||
      !phis_agree(function, out, head, second))
    return false;
  bool stays_if_true = successor_of(function, second, 0) != out;
  Arc arc, other;
  if (!arc_of(function, terminator_of(function, head)->operands[0], !onward, &arc) ||
      !arc_of(function, terminator_of(function, second)->operands[0], stays_if_true, &other) ||
      arc.value != other.value)
    return false;
  IrType type = type_of_value(function, arc.value);
  if (!intersect(&arc, other, ir_mask(type)))
    return false;
  Builder builder = builder_before(function, block_at(function, second)->last);
  Value distance = build_with_integer(&builder, IR_ADD, arc.value, (int64_t)-arc.start);
  Value test = build_compare(&builder, stays_if_true ? IF_BELOW_OR_EQUAL : IF_ABOVE, distance,
                             integer_value(function, type, (int64_t)arc.span));
  terminator_of(function, second)->operands[0] = test;
  keep_only_successor(function, head, second);
  return true;
}
