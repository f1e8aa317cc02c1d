// Lets a counter be stepped in its own register.
//
// In `*p++ = c` the store uses the old pointer after the new one has been made, so the two need
// different registers and the loop needs a move. The step therefore slides down past the last use
// of the old value, and later uses take the new value with an offset that makes up for it.
#include "cc1/opt/passes.h"

enum { LONGEST_SLIDE = 80 };

typedef struct {
  IrFunction *function;
  const Dominators *dominators;
  const bool *feeds_phi;
} Settler;

static bool is_step(const Settler *settler, Value value, int64_t *amount) {
  const Instruction *step = instruction_at(settler->function, value);
  return (step->opcode == IR_ADD || step->opcode == IR_OFFSET) && settler->feeds_phi[value] &&
         instruction_at(settler->function, step->operands[0])->block &&
         is_integer_value(settler->function, step->operands[1], amount) && fits_int32(*amount);
}

static void slide_down(IrFunction *function, Value step) {
  Value old = instruction_at(function, step)->operands[0], before = 0,
        value = instruction_at(function, step)->next;
  for (int steps = 0; steps < LONGEST_SLIDE; value = instruction_at(function, value)->next) {
    const Instruction *later = instruction_at(function, value);
    if (!later->next || uses_value(function, later, step))
      break;
    steps += later->opcode != IR_BIND;
    // An extension may be folded into its users, which then use the old value.
    bool is_use = uses_value(function, later, old);
    each_operand (operand, function, later)
      is_use |= has_trait(instruction_at(function, *operand), TRAIT_PURE) &&
                uses_value(function, instruction_at(function, *operand), old);
    before = is_use || before ? later->next : 0;
  }
  while (opcode_of(function, before) == IR_RESULT) // Nothing may part a call from its results.
    before = instruction_at(function, before)->previous;
  if (before)
    move_instruction(function, step, instruction_at(function, step)->block, before);
}

// An access or a test of equality can as well go by the stepped value.
static void use_stepped(const Settler *settler, Value user, const Value *steps) {
  IrFunction *function = settler->function;
  Instruction *instruction = instruction_at(function, user);
  bool is_access = instruction->opcode == IR_LOAD || instruction->opcode == IR_STORE;
  Value test = instruction->opcode == IR_BRANCH ? instruction->operands[0] : user;
  Instruction *changed = instruction_at(function, test);
  int64_t amount, bound = 0;
  bool is_equality = instruction->opcode == IR_BRANCH && changed->opcode == IR_COMPARE &&
                     is_equality_condition(changed->condition) &&
                     is_integer_value(function, changed->operands[1], &bound);
  Value step = is_access || is_equality ? steps[changed->operands[0]] : 0;
  if (!step ||
      !dominates(settler->dominators, instruction_at(function, step)->block, instruction->block) ||
      !is_step(settler, step, &amount))
    return;
  if (is_access && fits_int32(2 * (changed->access.offset - amount))) {
    changed->operands[0] = step;
    changed->access.offset -= (int32_t)amount;
  } else if (is_equality) {
    Builder builder = builder_before(function, user);
    test = build_compare(&builder, changed->condition, step,
                         integer_value(function, type_of_value(function, step),
                                       (int64_t)((uint64_t)bound + amount)));
    instruction_at(function, user)->operands[0] = test;
  }
}

void settle_counters(IrFunction *function, const Dominators *dominators, const bool *feeds_phi) {
  const Settler *settler = &(Settler){function, dominators, feeds_phi};
  Value count = function->instructions.count, *steps = PER_VALUE(Value, function);
  int64_t amount;
  for (Value value = 1; value < count; value++)
    if (instruction_at(function, value)->block && is_step(settler, value, &amount))
      slide_down(function, value);
  for (uint32_t i = 0; i < dominators->order.count; i++)
    each_instruction (value, function, dominators->preorder[i]) {
      use_stepped(settler, value, steps);
      if (is_step(settler, value, &amount))
        steps[instruction_at(function, value)->operands[0]] = value;
    }
}
