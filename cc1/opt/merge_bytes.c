// Finds numbers that are put together from single bytes, or taken apart into them, and uses one
// load, store or byte swap instead. It also joins neighbouring stores of constants.
//
//     p[0] << 8 | p[1]    becomes    a load of 16 bits, and a byte swap
//
// Each byte of a value is traced back through shifts, masks and ors to where it came from. If the
// origins follow each other, forward or backward, the whole computation only moves bytes.
#include "cc1/opt/passes.h"

#include "cc1/ir/sort.h"
#include "cc1/opt/alias.h"
#include "cc1/opt/value_bytes.h"

enum { MOST_STEPS = 120, LONGEST_RUN = 32 };

// Where one byte of a value comes from: a byte of `source`, or with no source the constant `index`.
typedef struct {
  Value source;
  int64_t index;
} Origin;

typedef struct {
  IrFunction *function;
  uint32_t *epochs; // By value: two loads with the same one see the same memory.
  Value value_count;
  int steps_left;
} Tracer;

static bool is_zero(Origin origin) {
  return !origin.source && !origin.index;
}

static Origin trace(Tracer *tracer, Value value, int64_t byte) {
  const Instruction *instruction =
      instruction_at(tracer->function, value = resolve(tracer->function, value));
  Value left = instruction->operands[0];
  int64_t size = ir_size(instruction->type), right = 0;
  bool has_constant = instruction->operand_count == 2 &&
                      is_integer_value(tracer->function, instruction->operands[1], &right);
  if (byte < 0 || byte >= size)
    return (Origin){0};
  if (instruction->type > IR_I64 || --tracer->steps_left < 0)
    return (Origin){value, byte};
  switch (instruction->opcode) {
  case IR_CONSTANT:
    return (Origin){0, instruction->integer >> 8 * byte & 0xff};
  case IR_TRUNCATE:
  case IR_ZERO_EXTEND:
    return type_of_value(tracer->function, left) <= IR_I64 ? trace(tracer, left, byte)
                                                           : (Origin){value, byte};
  case IR_SHIFT_LEFT ... IR_ROTATE_LEFT:
    if (!has_constant || right % 8 ||
        (instruction->opcode == IR_SSHIFT_RIGHT && byte + right / 8 >= size))
      break;
    if (instruction->opcode == IR_ROTATE_LEFT)
      return trace(tracer, left, (byte - right / 8) & (size - 1));
    return trace(tracer, left,
                 instruction->opcode == IR_SHIFT_LEFT ? byte - right / 8 : byte + right / 8);
  case IR_AND:
    right = right >> 8 * byte & 0xff;
    if (has_constant && (right == 0 || right == 0xff))
      return right ? trace(tracer, left, byte) : (Origin){0};
    break;
  case IR_OR:
  case IR_ADD: {
    // A sum is the same only if no lower byte carries either.
    for (int64_t lower = instruction->opcode == IR_ADD ? 0 : byte; lower <= byte; lower++) {
      Origin a = trace(tracer, left, lower), b = trace(tracer, instruction->operands[1], lower);
      if (!is_zero(a) && !is_zero(b))
        break;
      if (lower == byte)
        return is_zero(a) ? b : a;
    }
    break;
  }
  default:
    break;
  }
  return (Origin){value, byte};
}

static Origin origin_of(Tracer *tracer, Value value, int64_t byte) {
  tracer->steps_left = MOST_STEPS;
  return trace(tracer, value, byte);
}

// 1 if the bytes follow each other in one source, -1 if they do so backward, and otherwise 0.
static int direction_of(const Origin *origins, unsigned count) {
  int64_t direction = origins[1].index - origins[0].index;
  for (unsigned i = 0; i < count; i++)
    if (!origins[i].source || origins[i].source != origins[0].source ||
        origins[i].index != origins[0].index + i * direction)
      return 0;
  return direction == 1 || direction == -1 ? (int)direction : 0;
}

static Value build_bytes(Builder *builder, const Origin *origins, unsigned count, int direction) {
  Value part =
      extract_bytes(builder, origins[0].source, origins[direction < 0 ? count - 1 : 0].index,
                    ir_integer_of_size(count));
  return direction < 0 ? build_unary(builder, IR_BYTE_SWAP, part) : part;
}

// ---- Putting together ----

// Restates the origins as places in memory, if all are loads that could be done at `user`.
static bool locate_in_memory(const Tracer *tracer, Value user, Origin *origins, unsigned count) {
  for (Origin *origin = origins; origin < origins + count; origin++) {
    const Instruction *load = instruction_at(tracer->function, origin->source);
    if (load->opcode != IR_LOAD || !is_plain_access(load) ||
        origin->source >= tracer->value_count ||
        tracer->epochs[origin->source] != tracer->epochs[user])
      return false;
    *origin = (Origin){load->operands[0], load->access.offset + origin->index};
  }
  return true;
}

static Value merge_value(Tracer *tracer, Value value) {
  IrType type = type_of_value(tracer->function, value);
  Origin origins[8];
  unsigned count = 0;
  for (unsigned byte = 0; byte < ir_size(type); byte++) {
    if ((origins[byte] = origin_of(tracer, value, byte)).source == value)
      return 0;
    count = is_zero(origins[byte]) ? count : byte + 1;
  }
  if (count < 2 || !is_power_of_two(count))
    return 0;
  Builder builder = builder_before(tracer->function, value);
  int direction = direction_of(origins, count);
  if (direction)
    return build_resize(&builder, type, build_bytes(&builder, origins, count, direction), false);
  if (!locate_in_memory(tracer, value, origins, count) ||
      !(direction = direction_of(origins, count)))
    return 0;
  Access access = {.offset = (int32_t)origins[direction < 0 ? count - 1 : 0].index};
  Value loaded = build_load(&builder, ir_integer_of_size(count), origins[0].source, access);
  return build_resize(&builder, type,
                      direction < 0 ? build_unary(&builder, IR_BYTE_SWAP, loaded) : loaded, false);
}

static bool is_shifted_piece(const IrFunction *function, Value value) {
  Opcode opcode = opcode_of(function, value);
  return opcode == IR_SHIFT_LEFT || opcode == IR_USHIFT_RIGHT || opcode == IR_ZERO_EXTEND ||
         opcode == IR_AND;
}

static bool may_join_bytes(const IrFunction *function, const Instruction *instruction) {
  return (instruction->opcode == IR_OR || instruction->opcode == IR_ADD) &&
         instruction->type <= IR_I64 &&
         (is_shifted_piece(function, instruction->operands[0]) ||
          is_shifted_piece(function, instruction->operands[1]));
}

// ---- Taking apart ----

// Stores to one base with no other access between them. A key has the offset above the store's
// Value.
typedef struct {
  uint64_t keys[LONGEST_RUN];
  uint32_t count;
  Value last;
} Run;

static const Instruction *store_of(const Tracer *tracer, uint64_t key) {
  return instruction_at(tracer->function, (Value)key);
}

static unsigned stored_size(const Tracer *tracer, uint64_t key) {
  return ir_size(type_of_value(tracer->function, store_of(tracer, key)->operands[1]));
}

// Returns the last of the stores. Memory is not as C says between them, so no debugger may stop.
static Value gather_statements(IrFunction *function, const Run *run, const uint64_t *keys,
                               uint32_t count) {
  Value last = 0, value = instruction_at(function, run->last)->previous;
  for (uint32_t seen = 0; seen < count;) {
    Value previous = instruction_at(function, value)->previous;
    for (uint32_t i = 0; i < count; i++)
      seen += (Value)keys[i] == value;
    if (last && marks_statement(instruction_at(function, value)))
      delete_instruction(function, value);
    last = last || !seen ? last : value;
    value = previous;
  }
  return last;
}

// Tries to make one store of `size` bytes from those at `keys`. Returns how many it replaced.
static uint32_t merge_window(Tracer *tracer, const Run *run, const uint64_t *keys, unsigned size) {
  Instruction first = *store_of(tracer, keys[0]);
  Origin origins[8];
  uint64_t bits = 0;
  uint32_t taken = 0, filled = 0;
  bool is_constant = true;
  for (; filled < size; taken++) {
    if (keys + taken == run->keys + run->count ||
        store_of(tracer, keys[taken])->access.offset != first.access.offset + (int64_t)filled ||
        filled + stored_size(tracer, keys[taken]) > size)
      return 0;
    for (unsigned byte = 0; byte < stored_size(tracer, keys[taken]); byte++, filled++) {
      origins[filled] = origin_of(tracer, store_of(tracer, keys[taken])->operands[1], byte);
      is_constant &= !origins[filled].source;
      bits |= (uint64_t)origins[filled].index << 8 * filled;
    }
  }
  int direction = direction_of(origins, size);
  if (taken < 2 || (!is_constant && !direction) ||
      (is_constant && taken == 2 && !fits_int32((int64_t)bits) && size == 8))
    return 0;
  Builder builder =
      builder_before(tracer->function, gather_statements(tracer->function, run, keys, taken));
  Value value = is_constant
                    ? integer_value(tracer->function, ir_integer_of_size(size), (int64_t)bits)
                    : build_bytes(&builder, origins, size, direction);
  build_store(&builder, first.operands[0], value, (Access){.offset = first.access.offset});
  for (uint32_t i = 0; i < taken; i++)
    delete_instruction(tracer->function, (Value)keys[i]);
  return taken;
}

// `run->last` is the instruction after the run.
static bool merge_run(Tracer *tracer, Run *run) {
  bool has_changed = false;
  sort_keys(run->keys, run->count);
  for (uint32_t i = 1; i < run->count; i++)
    if ((run->keys[i - 1] >> 32) + stored_size(tracer, run->keys[i - 1]) > run->keys[i] >> 32)
      run->count = 0;
  for (uint32_t i = 0, taken; i + 1 < run->count; i += MAX(taken, 1)) {
    taken = 0;
    for (unsigned size = 8; size > 1 && !taken; size /= 2)
      taken = merge_window(tracer, run, &run->keys[i], size);
    has_changed |= taken != 0;
  }
  run->count = 0;
  return has_changed;
}

static bool merge_stores(Tracer *tracer, BlockId block) {
  const IrFunction *function = tracer->function;
  Run run = {.count = 0};
  bool has_changed = false;
  each_instruction (value, function, block) {
    Instruction instruction = *instruction_at(function, value);
    if (!has_trait(&instruction, TRAIT_READS | TRAIT_WRITES | TRAIT_TERMINATES))
      continue;
    bool is_store = instruction.opcode == IR_STORE && is_plain_access(&instruction) &&
                    type_of_value(function, instruction.operands[1]) <= IR_I64;
    if (run.count && (!is_store || run.count == LONGEST_RUN ||
                      store_of(tracer, run.keys[0])->operands[0] != instruction.operands[0])) {
      run.last = value;
      has_changed |= merge_run(tracer, &run);
    }
    if (is_store)
      run.keys[run.count++] =
          (uint64_t)((int64_t)instruction.access.offset - INT32_MIN) << 32 | value;
  }
  return has_changed;
}

bool merge_bytes(IrFunction *function) {
  Tracer tracer = {function, PER_VALUE(uint32_t, function), function->instructions.count};
  uint32_t epoch = 0;
  bool has_changed = false;
  each_block (block, function) {
    each_instruction (value, function, block) {
      tracer.epochs[value] = epoch;
      epoch += has_side_effects(instruction_at(function, value));
    }
    // The outermost join comes last, and makes those inside it needless.
    each_instruction_backward (value, function, block) {
      Value merged =
          value < tracer.value_count && may_join_bytes(function, instruction_at(function, value))
              ? merge_value(&tracer, value)
              : 0;
      if (merged)
        replace_value(function, value, merged);
      has_changed |= merged != 0;
    }
    has_changed |= merge_stores(&tracer, block);
  }
  if (has_changed)
    resolve_all_operands(function);
  return has_changed;
}
