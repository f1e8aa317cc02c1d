// Vectorises counted loops of one block whose values all have the same width.
//
// If every access steps by one element, then four turns (or as many as a register holds) can be
// done at once, with each scalar operation applied to all the lanes. A sum keeps one total in each
// lane, and those are added up afterwards.
//
// A vector loop goes in front of the original and does all but the last few turns. It is skipped if
// a test at run time finds arrays too close together. The original always runs after it, from where
// it left off, so whatever follows the loop needs no change.
#include "cc1/opt/loops/linear.h"

#include "cc1/opt/alias.h"
#include "cc1/x86/select/select.h"

enum { MOST_ACCESSES = 12, MOST_CHECKS = 6, LARGEST_BODY = 80, DEEPEST_EXPRESSION = 24 };

// In `vectors`: the value is needed in every lane, but those have not been built yet.
enum { WANTED = 1 };

// A total that each turn adds to, or otherwise combines with something.
typedef struct {
  Value phi, combined;
  Opcode opcode;
} Reduction;

typedef struct {
  InLoop place;
  IrFunction *function;
  const Aliases *aliases;
  const uint32_t *uses;
  ExitTest test;
  unsigned lane_size, vector_size;
  IndexVector accesses; // In order.
  Vector(Counter) counters;
  Vector(Reduction) reductions;
  Value *vectors; // By value: its lanes, WANTED, or 0.
  Value *first_addresses;
  Builder builder;
} Vectorizer;

static const Instruction *scalar(const Vectorizer *vectorizer, Value value) {
  return instruction_at(vectorizer->function, value);
}

static bool is_fixed(const Vectorizer *vectorizer, Value value) {
  return is_invariant(vectorizer->function, vectorizer->place.forest, vectorizer->place.loop,
                      value);
}

static IrType widened(const Vectorizer *vectorizer, IrType type) {
  return ir_vector_of(type, vectorizer->vector_size);
}

static unsigned lane_count(const Vectorizer *vectorizer) {
  return vectorizer->vector_size / vectorizer->lane_size;
}

// ---- Checking ----

static bool fits_lane(Vectorizer *vectorizer, IrType type) {
  if (type > IR_I64 && type != IR_F32 && type != IR_F64)
    return false;
  vectorizer->lane_size = vectorizer->lane_size ? vectorizer->lane_size : ir_size(type);
  return ir_size(type) == vectorizer->lane_size;
}

static bool has_vector_form(const Vectorizer *vectorizer, Instruction probe) {
  if (probe.opcode == IR_NEGATE || probe.opcode == IR_NOT)
    return true;
  if (probe.opcode == IR_COMPARE && scalar(vectorizer, probe.operands[0])->type < IR_I64)
    return true;
  // The legaliser makes these of a few other vector instructions.
  bool is_extreme = is_extreme_opcode(probe.opcode);
  if ((is_extreme && probe.type < IR_I64) || (probe.opcode == IR_MULTIPLY && probe.type == IR_I32))
    return true;
  probe.type = widened(vectorizer, probe.type);
  probe.operands[0] = undefined_value(
      vectorizer->function, widened(vectorizer, scalar(vectorizer, probe.operands[0])->type));
  return can_select_vector(vectorizer->function, &probe);
}

static bool want(Vectorizer *vectorizer, Value value, int depth);

static bool want_operands(Vectorizer *vectorizer, Instruction instruction, int depth) {
  bool is_shift = is_shift_opcode(instruction.opcode);
  if (!want(vectorizer, instruction.operands[0], depth + 1))
    return false;
  if (instruction.operand_count == 2 &&
      !(is_shift ? is_fixed(vectorizer, instruction.operands[1])
                 : want(vectorizer, instruction.operands[1], depth + 1)))
    return false;
  return has_vector_form(vectorizer, instruction);
}

// Marks a value as needed in every lane. Returns false if that cannot be done.
static bool want(Vectorizer *vectorizer, Value value, int depth) {
  Instruction instruction = *scalar(vectorizer, value);
  if (!fits_lane(vectorizer, instruction.type) || depth == DEEPEST_EXPRESSION)
    return false;
  if (is_fixed(vectorizer, value) || vectorizer->vectors[value] || instruction.opcode == IR_LOAD)
    return true;
  vectorizer->vectors[value] = WANTED;
  if (instruction.opcode == IR_SELECT) {
    Instruction test = *scalar(vectorizer, instruction.operands[0]);
    return test.opcode == IR_COMPARE && !(test.condition & IF_QUIET) &&
           want_operands(vectorizer, test, depth) &&
           want(vectorizer, instruction.operands[1], depth + 1) &&
           want(vectorizer, instruction.operands[2], depth + 1);
  }
  bool is_arithmetic = instruction.opcode >= IR_ADD && instruction.opcode <= IR_FSQUARE_ROOT;
  bool is_conversion = instruction.opcode >= IR_SIGNED_TO_FLOAT && instruction.opcode <= IR_BITCAST;
  return (is_arithmetic || is_conversion) && want_operands(vectorizer, instruction, depth);
}

// Integer sums and their like may be taken in any order. Those of floats may not.
static bool add_reduction(Vectorizer *vectorizer, Value phi) {
  Value combined = *phi_operand(vectorizer->function, phi, vectorizer->place.loop->latch);
  Instruction step = *scalar(vectorizer, combined);
  bool is_associative =
      step.opcode == IR_ADD || is_bitwise_opcode(step.opcode) || is_extreme_opcode(step.opcode);
  if (!is_associative || vectorizer->uses[phi] != 1 ||
      (step.operands[0] != phi && step.operands[1] != phi))
    return false;
  scratch_push(&vectorizer->reductions, (Reduction){phi, combined, step.opcode});
  return want(vectorizer, step.operands[step.operands[0] == phi], 0) &&
         has_vector_form(vectorizer, step);
}

static bool add_access(Vectorizer *vectorizer, Value value) {
  Instruction access = *scalar(vectorizer, value);
  int64_t step;
  scratch_push(&vectorizer->accesses, value);
  return is_plain_access(&access) && vectorizer->accesses.count <= MOST_ACCESSES &&
         (access.opcode == IR_LOAD ? fits_lane(vectorizer, access.type)
                                   : want(vectorizer, access.operands[1], 0)) &&
         linear_cost(vectorizer->place, access.operands[0]) < NOT_LINEAR &&
         is_integer_value(vectorizer->function, build_step(vectorizer->place, access.operands[0]),
                          &step) &&
         step == vectorizer->lane_size;
}

static bool check_instruction(Vectorizer *vectorizer, Value value) {
  const Instruction *instruction = scalar(vectorizer, value);
  InLoop place = vectorizer->place;
  Counter counter;
  if (find_counter(place.function, place.forest, place.loop, value, &counter)) {
    scratch_push(&vectorizer->counters, counter);
    return true;
  }
  if (instruction->opcode == IR_PHI)
    return add_reduction(vectorizer, value);
  if (instruction->opcode == IR_LOAD || instruction->opcode == IR_STORE)
    return add_access(vectorizer, value);
  return has_trait(instruction, TRAIT_PURE | TRAIT_TERMINATES) || instruction->opcode == IR_BIND;
}

// Two accesses move in step, so they can clash only if they start less than a vector apart.
static bool needs_check(const Vectorizer *vectorizer, Value later, Value earlier) {
  MemoryRange first = range_of_access(vectorizer->function, scalar(vectorizer, earlier));
  MemoryRange second = range_of_access(vectorizer->function, scalar(vectorizer, later));
  bool stores_first = scalar(vectorizer, earlier)->opcode == IR_STORE;
  if (!stores_first && scalar(vectorizer, later)->opcode == IR_LOAD)
    return false;
  if (first.base == second.base)
    return first.offset != second.offset;
  // The earlier access of the next turns moves ahead of the later one of this turn. Types only say
  // that a load does not read a store of another type: a store may replace a value of any type.
  if (stores_first)
    first.tag = (AliasTag){0};
  return may_overlap(vectorizer->aliases, first, second);
}

#define each_access_pair(a, b, vectorizer) \
  vector_each (a, &(vectorizer)->accesses) \
    for (const Value *b = (vectorizer)->accesses.items; b < a; b++)

// The counter must step by a power of two toward its bound.
static bool is_counted(const Vectorizer *vectorizer, int64_t *step) {
  const ExitTest *test = &vectorizer->test;
  Condition direction = test->condition & IF_NOT_EQUAL;
  return is_integer_value(vectorizer->function, test->counter.step, step) && fits_int32(*step) &&
         is_power_of_two(*step < 0 ? -*step : *step) &&
         (direction == IF_NOT_EQUAL || direction == (*step > 0 ? IF_LESS : IF_GREATER)) &&
         scalar(vectorizer, test->bound)->type >= IR_I32;
}

static bool can_vectorize(Vectorizer *vectorizer) {
  InLoop place = vectorizer->place;
  int64_t step;
  if (place.loop->blocks.count != 1 || loop_size(place.function, place.loop) > LARGEST_BODY ||
      !find_exit_test(place.function, place.forest, place.loop, &vectorizer->test) ||
      !is_counted(vectorizer, &step))
    return false;
  each_instruction (value, place.function, place.loop->header)
    if (!check_instruction(vectorizer, value))
      return false;
  unsigned checks = 0;
  each_access_pair (a, b, vectorizer)
    checks += needs_check(vectorizer, *a, *b);
  return vectorizer->accesses.count && checks <= MOST_CHECKS &&
         (lane_count(vectorizer) > 2 || checks <= 2);
}

// ---- Building ----

// How many turns the vector loop may do, which leaves at least one. Gives 0 if the loop is short,
// or if accesses are too close together.
static Value build_turn_count(Vectorizer *vectorizer) {
  Builder *builder = &vectorizer->builder;
  const ExitTest *test = &vectorizer->test;
  int64_t step;
  is_counted(vectorizer, &step);
  Value from = step > 0 ? test->counter.start : test->bound,
        to = step > 0 ? test->bound : test->counter.start;
  Value distance =
      build_resize(builder, IR_I64, build_binary(builder, IR_SUBTRACT, to, from), false);
  Value turns = build_with_integer(builder, IR_USHIFT_RIGHT,
                                   build_with_integer(builder, IR_ADD, distance, -1),
                                   floor_log2(step < 0 ? -step : step));
  Value is_safe =
      build_compare(builder, test->condition & ~IF_EQUAL, test->counter.start, test->bound);
  each_access_pair (a, b, vectorizer) {
    if (!needs_check(vectorizer, *a, *b))
      continue;
    Value gap = build_binary(builder, IR_SUBTRACT,
                             vectorizer->first_addresses[a - vectorizer->accesses.items],
                             vectorizer->first_addresses[b - vectorizer->accesses.items]);
    // The later access of a turn must not touch what the earlier one touches on a nearby later
    // turn.
    Value is_apart =
        build_compare(builder, IF_ABOVE_OR_EQUAL, build_with_integer(builder, IR_ADD, gap, -1),
                      integer_value(builder->function, IR_I64, vectorizer->vector_size - 1));
    is_safe = build_binary(builder, IR_AND, is_safe, is_apart);
  }
  turns = build_with_integer(builder, IR_AND, turns, -(int64_t)lane_count(vectorizer));
  return build_select(builder, is_safe, turns, integer_value(builder->function, IR_I64, 0));
}

static Value vector_of(Vectorizer *vectorizer, Value value, Builder *outside) {
  if (!is_fixed(vectorizer, value))
    return vectorizer->vectors[value];
  return build_conversion(outside, IR_SPLAT, widened(vectorizer, scalar(vectorizer, value)->type),
                          value);
}

static Value build_lanes(Vectorizer *vectorizer, Instruction instruction, Builder *outside) {
  Builder *builder = &vectorizer->builder;
  Value *operands = instruction.operands;
  instruction.type = widened(vectorizer, instruction.type);
  if (instruction.opcode == IR_SELECT) {
    Instruction test = *scalar(vectorizer, operands[0]);
    Value left = vector_of(vectorizer, test.operands[0], outside);
    Value mask = build_compare(builder, test.condition, left,
                               vector_of(vectorizer, test.operands[1], outside));
    for (int i = 1; i < 3; i++)
      operands[i] = build_bitcast(builder, ir_as_integer(instruction.type),
                                  vector_of(vectorizer, operands[i], outside));
    // No branch: ((a ^ b) & mask) ^ b is a where the mask is set, and b elsewhere.
    Value change = build_binary(builder, IR_AND,
                                build_binary(builder, IR_XOR, operands[1], operands[2]), mask);
    return build_bitcast(builder, instruction.type,
                         build_binary(builder, IR_XOR, change, operands[2]));
  }
  bool is_shift = is_shift_opcode(instruction.opcode);
  for (unsigned i = 0; i < (is_shift ? 1 : instruction.operand_count); i++)
    operands[i] = vector_of(vectorizer, operands[i], outside);
  instruction.flags = 0;
  return build_instruction(builder, instruction);
}

static void build_body(Vectorizer *vectorizer, Value offset, Builder *outside) {
  Builder *builder = &vectorizer->builder;
  const Value *address = vectorizer->first_addresses;
  each_instruction (value, vectorizer->function, vectorizer->place.loop->header) {
    Instruction instruction = *scalar(vectorizer, value);
    Access access = {.tag = instruction.access.tag};
    builder->position = instruction.position;
    builder->scope = instruction.scope;
    if (instruction.opcode == IR_BIND && !marks_statement(&instruction)) // It has many values now.
      build_instruction(builder, (Instruction){IR_BIND, .bound = {0, instruction.bound.variable}});
    else if (instruction.opcode == IR_LOAD)
      vectorizer->vectors[value] =
          build_load(builder, widened(vectorizer, instruction.type),
                     build_binary(builder, IR_OFFSET, *address++, offset), access);
    else if (instruction.opcode == IR_STORE)
      build_store(builder, build_binary(builder, IR_OFFSET, *address++, offset),
                  vector_of(vectorizer, instruction.operands[1], outside), access);
    else if (vectorizer->vectors[value] && instruction.opcode != IR_PHI)
      vectorizer->vectors[value] = build_lanes(vectorizer, instruction, outside);
  }
}

// Each lane starts from what changes nothing: zero, or for the others the start itself.
static Value first_lanes(Vectorizer *vectorizer, const Reduction *reduction, Value start,
                         Builder *outside) {
  bool starts_at_zero = reduction->opcode == IR_ADD || reduction->opcode == IR_XOR;
  return vector_of(vectorizer,
                   starts_at_zero ? zero_value(outside->function, scalar(vectorizer, start)->type)
                                  : start,
                   outside);
}

// Lets the scalar loop's phi start from `value` when the vector loop has run.
static void resume_from(IrFunction *function, Value phi, BlockId join, Value value) {
  Value start = *phi_operand(function, phi, join),
        merged = add_phi(function, join, type_of_value(function, phi));
  set_operand_list(function, merged, (Value[]){start, value}, 2);
  *phi_operand(function, phi, join) = merged;
}

static void hand_over(Vectorizer *vectorizer, BlockId join, Value turns) {
  IrFunction *function = vectorizer->function;
  Builder *builder = &vectorizer->builder;
  vector_each (counter, &vectorizer->counters) {
    Value done = build_resize(builder, type_of_value(function, counter->phi), turns, false);
    Value advance = build_binary(builder, IR_MULTIPLY, done, counter->step);
    resume_from(
        function, counter->phi, join,
        build_binary(builder, opcode_of(function, counter->stepped), counter->start, advance));
  }
  vector_each (reduction, &vectorizer->reductions) {
    Value total = *phi_operand(function, reduction->phi, join);
    for (unsigned lane = 0; lane < lane_count(vectorizer); lane++)
      total = build_binary(builder, reduction->opcode, total,
                           build_extract(builder, vectorizer->vectors[reduction->combined], lane));
    resume_from(function, reduction->phi, join, total);
  }
}

typedef struct {
  BlockId body, after; // The vector loop, and where it ends.
  BlockId join;        // Where the original loop is entered, whether that has run or not.
} VectorBlocks;

// One offset in bytes, from `start` up to `end`, serves every access.
static void build_vector_loop(Vectorizer *vectorizer, VectorBlocks blocks, Value start, Value end,
                              Builder *outside) {
  IrFunction *function = vectorizer->function;
  Builder *builder = &vectorizer->builder;
  builder->block = blocks.body;
  Value offset = add_phi(function, blocks.body, IR_I64);
  vector_each (reduction, &vectorizer->reductions) {
    vectorizer->vectors[reduction->phi] = add_phi(
        function, blocks.body, widened(vectorizer, scalar(vectorizer, reduction->phi)->type));
    vectorizer->vectors[reduction->combined] = WANTED;
  }
  build_body(vectorizer, offset, outside);
  Value next = build_with_integer(builder, IR_ADD, offset, vectorizer->vector_size);
  build_branch(builder, build_compare(builder, IF_NOT_EQUAL, next, end), blocks.body, blocks.after,
               EXPECT_NOTHING);
  set_operand_list(function, offset, (Value[]){start, next}, 2);
  vector_each (reduction, &vectorizer->reductions) {
    Value first = first_lanes(vectorizer, reduction,
                              *phi_operand(function, reduction->phi, blocks.join), outside);
    set_operand_list(function, vectorizer->vectors[reduction->phi],
                     (Value[]){first, vectorizer->vectors[reduction->combined]}, 2);
  }
}

static void vectorize(Vectorizer *vectorizer) {
  IrFunction *function = vectorizer->function;
  Builder *builder = &vectorizer->builder;
  BlockId preheader = preheader_of(vectorizer->place.forest, vectorizer->place.loop);
  *builder = builder_before(function, block_at(function, preheader)->last);
  vectorizer->first_addresses = SCRATCH(Value, vectorizer->accesses.count);
  for (uint32_t i = 0; i < vectorizer->accesses.count; i++) {
    Instruction access = *scalar(vectorizer, vectorizer->accesses.items[i]);
    vectorizer->first_addresses[i] = build_offset(
        builder, build_first_value(vectorizer->place, access.operands[0]), access.access.offset);
  }
  Value turns = build_turn_count(vectorizer), zero = integer_value(function, IR_I64, 0);
  Value length = build_with_integer(builder, IR_MULTIPLY, turns, vectorizer->lane_size);

  BlockId join = split_block_before(function, builder->before), body = new_ir_block(function),
          after = new_ir_block(function);
  place_block_after(function, body, preheader);
  place_block_after(function, after, body);
  builder->before = 0;
  build_instruction(builder, (Instruction){IR_BRANCH, .operands = {turns}});
  add_edge(function, preheader, body);
  add_edge(function, preheader, join);
  Builder outside = builder_before(function, block_at(function, preheader)->last);

  build_vector_loop(vectorizer, (VectorBlocks){body, after, join}, zero, length, &outside);

  builder->block = after;
  build_jump(builder, join);
  *builder = builder_before(function, block_at(function, after)->last);
  hand_over(vectorizer, join, turns);
}

bool vectorize_loops(IrFunction *function) {
  if (!code_options.vectorizes || code_options.for_size ||
      !has_feature(function->features, FEATURE_SSE2))
    return false;
  LoopForest forest = find_prepared_loops(function);
  Aliases aliases = analyze_aliases(function, &forest.dominators.order);
  Vectorizer fresh = {{function, &forest},
                      function,
                      &aliases,
                      count_uses(function),
                      .vector_size = has_feature(function->features, FEATURE_AVX2) ? 32 : 16,
                      .vectors = PER_VALUE(Value, function)};
  bool has_changed = false;
  vector_each (loop, &forest.loops) {
    Vectorizer vectorizer = fresh;
    vectorizer.place.loop = *loop;
    if (can_vectorize(&vectorizer)) {
      vectorize(&vectorizer);
      has_changed = true;
    }
  }
  return has_changed || remove_dead_code(function);
}
