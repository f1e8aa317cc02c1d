// What is known of integers: their ranges, which bits they may have, and what branches have shown.
//
// Knowledge flows forward from operands to results: x & 15 is from 0 to 15, so (x & 15) < 16 always
// holds. A branch adds facts that hold only in the blocks that it dominates: under `if (x > 0)`,
// x / 4 is a shift.
#include "cc1/opt/simplify/simplifier.h"

enum { MOST_FACTS_READ = 8, DEEPEST_CONDITION = 3 };

static Knowledge anything(IrType type) {
  return (Knowledge){ir_least(type), ir_greatest(type), ir_mask(type)};
}

// Lets the range and the bits sharpen each other.
static Knowledge sharpened(IrType type, Knowledge known) {
  known.ones &= ir_mask(type);
  if (known.ones <= (uint64_t)ir_greatest(type)) {
    known.least = MAX(known.least, 0);
    known.greatest = MIN(known.greatest, (int64_t)known.ones);
  }
  if (known.least >= 0 && known.greatest >= 0)
    known.ones &= known.greatest ? UINT64_MAX >> __builtin_clzll(known.greatest) : 0;
  return known.least <= known.greatest ? known : anything(type); // Else this code never runs.
}

static Knowledge as_defined(Simplifier *simplifier, Value value) {
  const Instruction *instruction = peek(simplifier, value);
  if (instruction->opcode == IR_CONSTANT)
    return (Knowledge){instruction->integer, instruction->integer,
                       instruction->integer & ir_mask(instruction->type)};
  const ValueNotes *notes = notes_of(simplifier, value);
  return notes->is_seen ? notes->knowledge : anything(instruction->type);
}

// The walk never comes back to a block's subtree, so a fact that does not hold here is done with.
static const Fact *current_facts(Simplifier *simplifier, Value value) {
  const Fact **facts = &notes_of(simplifier, value)->facts;
  while (*facts && !dominates(&simplifier->dominators, (*facts)->block, simplifier->builder.block))
    *facts = (*facts)->older;
  return *facts;
}

static void apply_fact(Knowledge *known, Condition condition, Knowledge other) {
  if (condition == IF_NOT_EQUAL) {
    bool is_point = other.least == other.greatest && known->least < known->greatest;
    known->least += is_point && known->least == other.least;
    known->greatest -= is_point && known->greatest == other.least;
    return;
  }
  if (condition & IF_UNSIGNED && (other.least < 0 || (condition & IF_GREATER && known->least < 0)))
    return;
  if (condition & IF_UNSIGNED)
    known->least = MAX(known->least, 0);
  int strict = !(condition & IF_EQUAL);
  if (!(condition & IF_GREATER) && other.greatest > INT64_MIN)
    known->greatest = MIN(known->greatest, other.greatest - strict);
  if (!(condition & IF_LESS) && other.least < INT64_MAX)
    known->least = MAX(known->least, other.least + strict);
}

Knowledge knowledge_of(Simplifier *simplifier, Value value) {
  Knowledge known = as_defined(simplifier, value);
  const Fact *fact = known.least == known.greatest ? NULL : current_facts(simplifier, value);
  if (!fact)
    return known;
  for (int count = 0; fact && count < MOST_FACTS_READ; fact = fact->older, count++)
    apply_fact(&known, fact->condition, as_defined(simplifier, fact->other));
  return sharpened(peek(simplifier, value)->type, known);
}

// ---- Results ----

// The lowest of the bits, and all those above it, which a carry could reach.
static uint64_t from_lowest(uint64_t ones) {
  return ones | -ones;
}

// For a result whose exact bounds are these, unless it overflows. If it cannot, the instruction is
// marked so.
static Knowledge bounded(Instruction *instruction, Int128 least, Int128 greatest, uint64_t ones) {
  Knowledge known = anything(instruction->type);
  if (least >= known.least && greatest <= known.greatest)
    instruction->flags |= FLAG_NO_OVERFLOW;
  if (instruction->flags & FLAG_NO_OVERFLOW && least <= known.greatest && greatest >= known.least) {
    known.least = (int64_t)MAX(least, known.least);
    known.greatest = (int64_t)MIN(greatest, known.greatest);
  }
  known.ones = ones;
  return known;
}

static Knowledge product(Instruction *instruction, Knowledge a, Knowledge b, uint64_t ones) {
  Int128 corners[] = {(Int128)a.least * b.least, (Int128)a.least * b.greatest,
                      (Int128)a.greatest * b.least, (Int128)a.greatest * b.greatest};
  return bounded(instruction, MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                 MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3])), ones);
}

static Knowledge shifted(Instruction *shift, Knowledge a, Knowledge count) {
  Knowledge known = anything(shift->type);
  bool is_fixed = count.least == count.greatest && (uint64_t)count.least < ir_bits(shift->type);
  int64_t by = count.least;
  if (shift->opcode == IR_SHIFT_LEFT) {
    known.ones = is_fixed ? a.ones << by : from_lowest(a.ones);
    return is_fixed && by < 63
               ? product(shift, a, (Knowledge){(int64_t)1 << by, (int64_t)1 << by}, known.ones)
               : known;
  }
  if (!is_fixed)
    return a.least >= 0 ? (Knowledge){0, a.greatest, known.ones} : known;
  if (a.least >= 0 || shift->opcode == IR_SSHIFT_RIGHT)
    known = (Knowledge){a.least >> by, a.greatest >> by, known.ones};
  if (a.least >= 0 || shift->opcode == IR_USHIFT_RIGHT)
    known.ones = a.ones >> by;
  return known;
}

static Knowledge divided(const Instruction *division, Knowledge a, Knowledge b) {
  Knowledge known = anything(division->type);
  Opcode opcode = division->opcode;
  if (!b.ones) // It is left to trap.
    return known;
  if (opcode == IR_UREMAINDER && b.least >= 0)
    return (Knowledge){0, b.greatest - 1, known.ones};
  if (opcode == IR_SREMAINDER && b.least >= 0)
    return (Knowledge){a.least < 0 ? 1 - b.greatest : 0, b.greatest - 1, known.ones};
  if (a.least >= 0 && (opcode != IR_SDIVIDE || b.least >= 0))
    return (Knowledge){0, opcode <= IR_UDIVIDE ? a.greatest / MAX(b.least, 1) : a.greatest,
                       known.ones};
  if (opcode == IR_UDIVIDE && b.least > 1)
    return (Knowledge){0, (int64_t)(known.ones / b.least), known.ones};
  return known;
}

static Knowledge of_binary(Instruction *instruction, Knowledge a, Knowledge b) {
  Knowledge known = anything(instruction->type);
  switch (instruction->opcode) {
  case IR_ADD:
    return bounded(instruction, (Int128)a.least + b.least, (Int128)a.greatest + b.greatest,
                   a.ones & b.ones ? from_lowest(a.ones | b.ones) : a.ones | b.ones);
  case IR_SUBTRACT:
    return bounded(instruction, (Int128)a.least - b.greatest, (Int128)a.greatest - b.least,
                   from_lowest(a.ones | b.ones));
  case IR_MULTIPLY:
    return product(instruction, a, b, from_lowest((a.ones & -a.ones) * (b.ones & -b.ones)));
  case IR_SDIVIDE ... IR_UREMAINDER:
    return divided(instruction, a, b);
  case IR_AND:
    known.ones = a.ones & b.ones;
    known.greatest =
        MIN(a.least >= 0 ? a.greatest : known.greatest, b.least >= 0 ? b.greatest : known.greatest);
    return known;
  case IR_OR:
  case IR_XOR:
    known.ones = a.ones | b.ones;
    return known;
  case IR_SHIFT_LEFT ... IR_SSHIFT_RIGHT:
    return shifted(instruction, a, b);
  case IR_SMINIMUM:
    return (Knowledge){MIN(a.least, b.least), MIN(a.greatest, b.greatest), a.ones | b.ones};
  case IR_SMAXIMUM:
    return (Knowledge){MAX(a.least, b.least), MAX(a.greatest, b.greatest), a.ones | b.ones};
  case IR_UMINIMUM:
    return b.least >= 0 ? (Knowledge){0, b.greatest, a.ones | b.ones} : either(a, b);
  default:
    return instruction->opcode == IR_UMAXIMUM ? either(a, b) : known;
  }
}

// An operand that comes around a loop is not known yet, but a counter moves only one way.
static Knowledge of_phi(Simplifier *simplifier, Value phi) {
  const Instruction *instruction = peek(simplifier, phi);
  Knowledge all = anything(instruction->type), known = {INT64_MAX, INT64_MIN, 0};
  each_operand (operand, simplifier->function, instruction) {
    Value from;
    int64_t step;
    if (matches(simplifier, *operand, IR_ADD, &from, &step) && from == phi &&
        peek(simplifier, *operand)->flags & FLAG_NO_OVERFLOW)
      known = either(known, (Knowledge){step < 0 ? all.least : INT64_MAX,
                                        step > 0 ? all.greatest : INT64_MIN, from_lowest(step)});
    else if (*operand != phi)
      known = either(known, as_defined(simplifier, *operand));
  }
  // Steps carry from the start's bits too.
  each_operand (operand, simplifier->function, instruction)
    if (!notes_of(simplifier, *operand)->is_seen && peek(simplifier, *operand)->block)
      known.ones = from_lowest(known.ones);
  return known;
}

static Knowledge of_instruction(Simplifier *simplifier, Value value) {
  Instruction *instruction = instruction_at(simplifier->function, value);
  const Value *operands = instruction->operands;
  Knowledge known = anything(instruction->type), source;
  switch (instruction->opcode) {
  case IR_PHI:
    return of_phi(simplifier, value);
  case IR_ADD ... IR_UMAXIMUM:
    return of_binary(instruction, knowledge_of(simplifier, operands[0]),
                     knowledge_of(simplifier, operands[1]));
  case IR_LEADING_ZEROS ... IR_COUNT_ONES:
    return (Knowledge){0, ir_bits(instruction->type), known.ones};
  case IR_COMPARE ... IR_UMUL_OVERFLOWS:
    return (Knowledge){0, 1, 1};
  case IR_SELECT:
    return either(knowledge_of(simplifier, operands[1]), knowledge_of(simplifier, operands[2]));
  case IR_TRUNCATE:
    if (peek(simplifier, operands[0])->type == IR_I128)
      return known;
    source = knowledge_of(simplifier, operands[0]);
    known.ones = source.ones;
    return source.least >= known.least && source.greatest <= known.greatest ? source : known;
  case IR_ZERO_EXTEND:
  case IR_SIGN_EXTEND:
    source = knowledge_of(simplifier, operands[0]);
    if (source.least >= 0 && instruction->opcode == IR_ZERO_EXTEND)
      instruction->flags |= FLAG_NO_OVERFLOW;
    if (source.least < 0 && instruction->opcode == IR_ZERO_EXTEND)
      return (Knowledge){0, known.greatest, source.ones};
    source.ones |= source.least < 0 ? ~ir_mask(peek(simplifier, operands[0])->type) : 0;
    return source;
  default:
    return known;
  }
}

Knowledge learn_result(Simplifier *simplifier, Value value) {
  Knowledge known = sharpened(peek(simplifier, value)->type, of_instruction(simplifier, value));
  notes_of(simplifier, value)->knowledge = known;
  notes_of(simplifier, value)->is_seen = true;
  return known;
}

// ---- Facts ----

static void add_fact(Simplifier *simplifier, Value value, Condition condition, Value other) {
  if (!peek(simplifier, value)->block)
    return;
  Fact *fact = SCRATCH(Fact, 1);
  *fact = (Fact){current_facts(simplifier, value), simplifier->builder.block, condition, other};
  notes_of(simplifier, value)->facts = fact;
}

static void learn_truth(Simplifier *simplifier, Value value, bool is_true, int depth) {
  Instruction test = *peek(simplifier, value);
  if (test.type > IR_I64)
    return;
  add_fact(simplifier, value, is_true ? IF_NOT_EQUAL : IF_EQUAL,
           constant(simplifier, test.type, 0));
  if (depth < DEEPEST_CONDITION && test.opcode == (is_true ? IR_AND : IR_OR)) {
    learn_truth(simplifier, test.operands[0], is_true, depth + 1);
    learn_truth(simplifier, test.operands[1], is_true, depth + 1);
  }
  if (test.opcode != IR_COMPARE)
    return;
  IrType type = peek(simplifier, test.operands[0])->type;
  Condition condition = is_true ? test.condition : negate_condition(test.condition, type);
  if (equals(simplifier, test.operands[1], 0) && is_equality_condition(condition)) {
    learn_truth(simplifier, test.operands[0], condition == IF_NOT_EQUAL, depth + 1);
  } else if (type <= IR_I64) {
    add_fact(simplifier, test.operands[0], condition, test.operands[1]);
    add_fact(simplifier, test.operands[1], swap_condition(condition), test.operands[0]);
  }
}

// The search of the cases is linear, so it is left out for a large switch.
static void learn_case(Simplifier *simplifier, const Instruction *choice, BlockId block) {
  enum { MOST_CASES = 400 };
  const SwitchCases *cases = choice->cases;
  int64_t least = INT64_MAX, greatest = INT64_MIN;
  for (const SwitchCase *item = cases->items;
       cases->count <= MOST_CASES && item < cases->items + cases->count; item++)
    if (successor_of(simplifier->function, choice->block, item->successor) == block) {
      least = MIN(least, item->least);
      greatest = item->greatest;
    }
  Value value = choice->operands[0];
  IrType type = peek(simplifier, value)->type;
  if (least <= greatest) {
    add_fact(simplifier, value, IF_GREATER_OR_EQUAL, constant(simplifier, type, least));
    add_fact(simplifier, value, IF_LESS_OR_EQUAL, constant(simplifier, type, greatest));
  }
}

void learn_from_edge(Simplifier *simplifier, BlockId block) {
  const IrFunction *function = simplifier->function;
  if (predecessor_count(function, block) != 1)
    return;
  BlockId from = predecessor_of(function, block, 0);
  const Instruction *terminator = terminator_of(function, from);
  if (terminator->opcode == IR_BRANCH)
    learn_truth(simplifier, terminator->operands[0], successor_of(function, from, 0) == block, 0);
  else if (terminator->opcode == IR_SWITCH)
    learn_case(simplifier, terminator, block);
}

Condition possible_outcomes(Simplifier *simplifier, Value left, Value right, bool is_unsigned) {
  if (left == right)
    return IF_EQUAL;
  Knowledge a = knowledge_of(simplifier, left), b = knowledge_of(simplifier, right);
  // A range on one side of zero is a range in the unsigned order too.
  bool a_is_whole = a.least >= 0 || a.greatest < 0, b_is_whole = b.least >= 0 || b.greatest < 0;
  bool orders_agree = (a.least >= 0 && b.least >= 0) || (a.greatest < 0 && b.greatest < 0);
  Condition outcomes = IF_ORDERED;
  if (!is_unsigned || orders_agree)
    outcomes =
        (a.least < b.greatest ? IF_LESS : 0) | (a.greatest > b.least ? IF_GREATER : 0) | IF_EQUAL;
  else if (a_is_whole && b_is_whole)
    outcomes = a.least < 0 ? IF_GREATER : IF_LESS;
  bool is_point = b.least == b.greatest;
  if (is_unsigned && is_point)
    outcomes &= b.least == 0 ? ~IF_LESS : b.least == -1 ? ~IF_GREATER : IF_ORDERED;
  if (a.least > b.greatest || a.greatest < b.least ||
      (is_point && b.least & ir_mask(peek(simplifier, left)->type) & ~a.ones) ||
      (is_point && !b.least && is_never_null(simplifier->function, left)))
    outcomes &= ~IF_EQUAL;

  const Fact *fact = current_facts(simplifier, left);
  for (int count = 0; fact && count < MOST_FACTS_READ; fact = fact->older, count++)
    if (fact->other == right)
      outcomes &= outcomes_in_order(fact->condition, is_unsigned, orders_agree);
  return outcomes;
}
