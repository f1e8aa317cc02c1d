// Strength reduction: what a loop works out anew on each turn is kept, and stepped instead.
//
//     for (i = 0; i < n; i++) use(a + i * 24);    becomes    for (p = a, ...; p += 24) use(p);
//
// In the same way, an `int` counter that is extended to 64 bits on each turn becomes a 64-bit
// counter. That is sound because signed overflow is undefined.
#include "cc1/opt/loops/linear.h"

// Each new counter takes a register, and an addition on every turn.
enum { MOST_NEW_COUNTERS = 4, LEAST_SAVING = 2, LARGEST_LOOP = 400 };

// Returns the phi, and gives its stepped value too.
static Value add_counter(InLoop place, Value model, Opcode opcode, Value before, Value *stepped) {
  IrFunction *function = place.function;
  Value first = build_first_value(place, model), step = build_step(place, model);
  Value phi = add_phi(function, place.loop->header, IR_I64);
  Builder builder = builder_before(function, before);
  *stepped = build_flagged(&builder, opcode, opcode == IR_ADD ? FLAG_NO_OVERFLOW : 0, phi, step);
  *phi_operand(function, phi, preheader_of(place.forest, place.loop)) = first;
  *phi_operand(function, phi, place.loop->latch) = *stepped;
  return phi;
}

static IndexVector find_in_own_blocks(InLoop place, Opcode opcode) {
  IndexVector found = {0};
  vector_each (block, &place.loop->blocks)
    if (loop_of(place.forest, *block) == place.loop)
      each_instruction (value, place.function, *block)
        if (opcode_of(place.function, value) == opcode)
          scratch_push(&found, value);
  return found;
}

static bool reduce_addresses(InLoop place) {
  IrFunction *function = place.function;
  IndexVector offsets = find_in_own_blocks(place, IR_OFFSET);
  unsigned count = 0;
  vector_each (offset, &offsets) {
    resolve_operands(function, instruction_at(function, *offset));
    const Instruction *instruction = instruction_at(function, *offset);
    unsigned cost = linear_cost(place, *offset);
    if (cost < LEAST_SAVING || cost >= NOT_LINEAR || count == MOST_NEW_COUNTERS ||
        !is_invariant(function, place.forest, place.loop, instruction->operands[0]) ||
        !dominates(&place.forest->dominators, instruction->block, place.loop->latch))
      continue;
    Value stepped;
    replace_value(function, *offset,
                  add_counter(place, *offset, IR_OFFSET,
                              block_at(function, place.loop->latch)->last, &stepped));
    count++;
  }
  return count;
}

static bool extends_to_64_bits(const IrFunction *function, Value value) {
  return opcode_of(function, value) == IR_SIGN_EXTEND && type_of_value(function, value) == IR_I64;
}

// The narrow counter lives on as the low half of the wide one.
static void widen(InLoop place, const Counter *counter, const IndexVector *extensions) {
  IrFunction *function = place.function;
  Value wide[2], narrow[2] = {counter->phi, counter->stepped};
  wide[0] = add_counter(place, counter->phi, IR_ADD, counter->stepped, &wide[1]);
  for (int i = 0; i < 2; i++) {
    vector_each (extension, extensions)
      if (extends_to_64_bits(function, *extension) &&
          instruction_at(function, *extension)->operands[0] == narrow[i])
        replace_value(function, *extension, wide[i]);
    Builder builder = builder_before(function, i ? counter->stepped
                                                 : first_after_phis(function, place.loop->header));
    replace_value(function, narrow[i], build_resize(&builder, IR_I32, wide[i], true));
  }
}

static bool widen_counters(InLoop place) {
  IrFunction *function = place.function;
  IndexVector extensions = find_in_own_blocks(place, IR_SIGN_EXTEND);
  bool has_changed = false;
  vector_each (extension, &extensions) {
    Value narrow = instruction_at(function, *extension)->operands[0];
    if (opcode_of(function, narrow) == IR_ADD)
      narrow = instruction_at(function, narrow)->operands[0];
    Counter counter;
    if (extends_to_64_bits(function, *extension) && type_of_value(function, narrow) == IR_I32 &&
        find_counter(function, place.forest, place.loop, narrow, &counter) &&
        linear_cost(place, narrow) == 0) {
      widen(place, &counter, &extensions);
      has_changed = true;
    }
  }
  return has_changed;
}

static void resolve_loop(IrFunction *function, const Loop *loop) {
  vector_each (block, &loop->blocks)
    each_instruction (value, function, *block)
      resolve_operands(function, instruction_at(function, value));
}

bool reduce_strength(IrFunction *function) {
  LoopForest forest = find_prepared_loops(function);
  bool has_changed = false;
  vector_each (loop, &forest.loops) {
    InLoop place = {function, &forest, *loop};
    if (!place.loop->latch || place.loop->has_inner_loop ||
        loop_size(function, place.loop) > LARGEST_LOOP)
      continue;
    resolve_loop(function, place.loop);
    has_changed |= !place.loop->has_call && reduce_addresses(place);
    resolve_loop(function, place.loop);
    has_changed |= widen_counters(place);
  }
  if (has_changed)
    resolve_all_operands(function);
  return has_changed;
}
