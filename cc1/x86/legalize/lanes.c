// Rewrites what moves lanes about: shuffles, insertions, and vectors that are built lane by lane.
#include "cc1/x86/legalize/vectors.h"

#include "cc1/x86/select/select.h"
#include "cc1/x86/shuffles.h"

static Value number(Builder *builder, unsigned integer) {
  return integer_value(builder->function, IR_I32, integer);
}

static IrType element_of(const Builder *builder, Value vector) {
  return ir_element(type_of_value(builder->function, vector));
}

Value half_of(Builder *builder, Value vector, unsigned half) {
  return use_intrinsic(builder, half ? "vextractf128_si256" : "si_si256",
                       element_of(builder, vector), (Value[]){vector, number(builder, 1)});
}

Value join_halves(Builder *builder, Value low, Value high) {
  Value wide = use_intrinsic(builder, "si256_si", IR_I32, &low);
  return use_intrinsic(builder, "vinsertf128_si256", element_of(builder, low),
                       (Value[]){wide, high, number(builder, 1)});
}

// ---- Shuffles ----

// What a shuffle does with one of its sources. The lanes that it takes from the other stay in
// place.
static Value shuffle_one_source(Builder *builder, const Instruction *shuffle, unsigned source) {
  unsigned count = ir_lanes(shuffle->type);
  uint8_t lanes[LARGEST_VECTOR];
  bool moves_any = false;
  for (unsigned lane = 0; lane < count; lane++) {
    unsigned from = shuffled_lane(builder->function, shuffle, lane);
    lanes[lane] = from / count == source ? from % count : lane;
    moves_any |= lanes[lane] != lane;
  }
  Value vector = shuffle->operands[source];
  return moves_any ? build_shuffle(builder, vector, vector, lanes) : vector;
}

// Each lane stays in its place, and comes from the second vector if its bit is set.
static Value blend(Builder *builder, Value first, Value second, uint64_t from_second) {
  IrType type = type_of_value(builder->function, first), element = ir_element(type);
  uint8_t lanes[LARGEST_VECTOR], mask[LARGEST_VECTOR], controls[LARGEST_VECTOR] = {0};
  for (size_t lane = 0; lane < ir_lanes(type); lane++) {
    bool is_second = from_second >> lane & 1;
    lanes[lane] = controls[lane * ir_size(element)] = lane + is_second * ir_lanes(type);
    memset(mask + lane * ir_size(element), is_second ? 0xff : 0, ir_size(element));
  }
  Value control = bytes_value(builder->function, ir_as_integer(type), controls);
  if (can_select_vector(builder->function,
                        &(Instruction){IR_SHUFFLE, type, .operands = {first, second, control}}))
    return build_shuffle(builder, first, second, lanes);
  return choose_bits(builder, bytes_value(builder->function, ir_as_integer(type), mask), second,
                     first);
}

// The control of an instruction that takes a lane's number, counted in `unit`s, from each lane.
static Value control_for(Builder *builder, const Instruction *shuffle, IrType unit) {
  unsigned size = ir_size(shuffle->type), lane_size = ir_size(ir_element(shuffle->type));
  uint8_t bytes[LARGEST_VECTOR] = {0};
  for (unsigned byte = 0; byte < size; byte += ir_size(unit)) {
    unsigned lane = shuffled_lane(builder->function, shuffle, byte / lane_size);
    bytes[byte] = (lane * lane_size + byte % lane_size) % size / ir_size(unit);
  }
  return bytes_value(builder->function, ir_vector_of(unit, size), bytes);
}

// Each half of the result is a shuffle of the source's two halves.
static Value shuffle_halves(Builder *builder, const Instruction *shuffle, Value vector) {
  Value low = half_of(builder, vector, 0), high = half_of(builder, vector, 1);
  unsigned count = ir_lanes(shuffle->type);
  uint8_t lanes[LARGEST_VECTOR];
  for (unsigned lane = 0; lane < count; lane++)
    lanes[lane] = shuffled_lane(builder->function, shuffle, lane) % count;
  Value first = build_shuffle(builder, low, high, lanes);
  return join_halves(builder, first, build_shuffle(builder, low, high, lanes + count / 2));
}

static Value permute(Builder *builder, const Instruction *shuffle, Value vector) {
  IrType element = ir_element(shuffle->type);
  unsigned size = ir_size(shuffle->type), count = ir_lanes(shuffle->type);
  bool crosses_halves = false;
  for (unsigned lane = 0; size == 32 && lane < count; lane++)
    crosses_halves |= (shuffled_lane(builder->function, shuffle, lane) ^ lane) & count / 2;
  bool is_wide = size == 32 && may_build_with(builder, FEATURE_AVX2);
  if (is_wide && ir_size(element) >= 4)
    return use_intrinsic(builder, "permvarsi256", element,
                         (Value[]){vector, control_for(builder, shuffle, IR_I32)});
  if ((is_wide && !crosses_halves) || (size == 16 && may_build_with(builder, FEATURE_SSSE3)))
    return use_intrinsic(builder, is_wide ? "pshufb256" : "pshufb128", element,
                         (Value[]){vector, control_for(builder, shuffle, IR_I8)});
  if (size == 32)
    return shuffle_halves(builder, shuffle, vector);
  if (size != 16 || element != IR_I16)
    return 0;
  Value result = vector;
  for (unsigned lane = 0; lane < count; lane++) {
    unsigned from = shuffled_lane(builder->function, shuffle, lane) % count;
    if (from != lane)
      result = build_insert(builder, result, build_extract(builder, vector, from), lane);
  }
  return result;
}

// A lane's lower half, extended over the rest so that packing does not saturate it.
static Value lower_halves(Builder *builder, Value vector) {
  if (element_of(builder, vector) == IR_I8)
    return build_with_integer(builder, IR_AND, as_lanes(builder, IR_I16, vector), 0xff);
  Value raised = build_with_integer(builder, IR_SHIFT_LEFT, as_lanes(builder, IR_I32, vector), 16);
  return build_with_integer(builder, IR_SSHIFT_RIGHT, raised, 16);
}

// The even lanes of both sources, which is how a vector is narrowed.
static Value pack(Builder *builder, const Instruction *shuffle) {
  IrType element = ir_element(shuffle->type);
  if (element > IR_I16 || ir_size(shuffle->type) != 16)
    return 0;
  for (unsigned lane = 0; lane < ir_lanes(shuffle->type); lane++)
    if (shuffled_lane(builder->function, shuffle, lane) != 2 * lane)
      return 0;
  const Value *sources = shuffle->operands;
  Value first = lower_halves(builder, sources[0]);
  Value second = sources[1] == sources[0] ? first : lower_halves(builder, sources[1]);
  return use_intrinsic(builder, element == IR_I8 ? "packuswb128" : "packssdw128", element,
                       (Value[]){first, second});
}

Value expand_shuffle(Builder *builder, const Instruction *shuffle) {
  Value packed = pack(builder, shuffle);
  if (packed)
    return packed;
  unsigned count = ir_lanes(shuffle->type);
  uint64_t from_second = 0;
  for (unsigned lane = 0; lane < count; lane++)
    from_second |= (uint64_t)(shuffled_lane(builder->function, shuffle, lane) >= count) << lane;
  if (!from_second || from_second == UINT64_MAX >> (64 - count) ||
      shuffle->operands[0] == shuffle->operands[1])
    return permute(builder, shuffle, shuffle->operands[from_second != 0]);
  Value first = shuffle_one_source(builder, shuffle, 0);
  return blend(builder, first, shuffle_one_source(builder, shuffle, 1), from_second);
}

// ---- Insertions ----

static Value in_first_lane(Builder *builder, IrType type, Value scalar) {
  return build_insert(builder, undefined_value(builder->function, type), scalar, 0);
}

// SSE2 inserts only pairs of bytes.
static Value insert_byte(Builder *builder, Value vector, Value byte, unsigned lane) {
  Value pairs = as_lanes(builder, IR_I16, vector);
  unsigned shift = lane % 2 * 8;
  Value kept =
      build_with_integer(builder, IR_AND, build_extract(builder, pairs, lane / 2), 0xff00 >> shift);
  Value placed =
      build_with_integer(builder, IR_SHIFT_LEFT, build_resize(builder, IR_I16, byte, false), shift);
  return as_lanes(
      builder, IR_I8,
      build_insert(builder, pairs, build_binary(builder, IR_OR, kept, placed), lane / 2));
}

Value expand_insert(Builder *builder, const Instruction *insert) {
  Value vector = insert->operands[0], scalar = insert->operands[1];
  unsigned count = ir_lanes(insert->type), index = insert->index;
  if (ir_size(insert->type) == 32) {
    unsigned half = index / (count / 2);
    Value changed =
        build_insert(builder, half_of(builder, vector, half), scalar, index % (count / 2));
    return use_intrinsic(builder, "vinsertf128_si256", ir_element(insert->type),
                         (Value[]){vector, changed, number(builder, half)});
  }
  if (ir_size(insert->type) > 32)
    return 0;
  if (ir_element(insert->type) == IR_I8)
    return insert_byte(builder, vector, scalar, index);
  uint8_t lanes[16];
  for (unsigned lane = 0; lane < count; lane++)
    lanes[lane] = lane == index ? count : lane;
  return build_shuffle(builder, vector, in_first_lane(builder, insert->type, scalar), lanes);
}

// ---- Vectors from their lanes ----

// A vector that starts with `count` scalars. Pairs are joined, then pairs of pairs, and so on.
static Value build_from_scalars(Builder *builder, const Value *scalars, unsigned count) {
  IrType element = type_of_value(builder->function, scalars[0]);
  if (count == 1)
    return in_first_lane(builder, ir_vector_of(element, 16), scalars[0]);
  Value low = build_from_scalars(builder, scalars, count / 2);
  Value high = build_from_scalars(builder, scalars + count / 2, count / 2);
  unsigned part_size = count / 2 * ir_size(element);
  if (part_size == 16)
    return join_halves(builder, low, high);
  IrType part = element < IR_F32 ? ir_integer_of_size(part_size) : part_size == 4 ? IR_F32 : IR_F64;
  uint8_t lanes[16];
  for (unsigned lane = 0; lane < 16 / part_size; lane++)
    lanes[lane] = picked_lane(PATTERN_UNPACK_LOW, ir_vector_of(part, 16), lane, 0);
  low = as_lanes(builder, part, low);
  return as_lanes(builder, element,
                  build_shuffle(builder, low, as_lanes(builder, part, high), lanes));
}

static void rebuild_chain(IrFunction *function, const uint32_t *uses, Value last) {
  IrType type = type_of_value(function, last);
  Value scalars[LARGEST_VECTOR] = {0}, start = last;
  unsigned count = ir_lanes(type), given = 0, variable = 0;
  for (; opcode_of(function, start) == IR_INSERT && (start == last || uses[start] == 1);
       start = instruction_at(function, start)->operands[0]) {
    const Instruction *insert = instruction_at(function, start);
    if (scalars[insert->index])
      return;
    scalars[insert->index] = resolve(function, insert->operands[1]);
    variable += opcode_of(function, scalars[insert->index]) != IR_CONSTANT;
    given++;
  }
  bool is_whole = given == count || opcode_of(function, start) == IR_CONSTANT;
  Builder builder = builder_before(function, last);
  Value vector = start;
  if (is_whole && variable * 2 > count && ir_size(type) <= 32) {
    for (unsigned lane = 0; lane < count; lane++)
      scalars[lane] = scalars[lane] ? scalars[lane] : build_extract(&builder, start, lane);
    vector = build_from_scalars(&builder, scalars, count);
  } else if (opcode_of(function, start) == IR_CONSTANT && variable < given) {
    for (int is_variable = 0; is_variable < 2; is_variable++) // The constants fold away.
      for (unsigned lane = 0; lane < count; lane++)
        if (scalars[lane] && (opcode_of(function, scalars[lane]) != IR_CONSTANT) == is_variable)
          vector = build_insert(&builder, vector, scalars[lane], lane);
  } else {
    return;
  }
  for (Value link = instruction_at(function, last)->operands[0], next; link != start; link = next) {
    next = instruction_at(function, link)->operands[0];
    delete_instruction(function, link);
  }
  replace_value(function, last, vector);
}

void rebuild_vectors(IrFunction *function) {
  if (!function->has_opcode[IR_INSERT])
    return;
  const uint32_t *uses = count_uses(function);
  bool *is_continued = PER_VALUE(bool, function);
  Value end = function->instructions.count;
  for (Value value = 1; value < end; value++)
    if (opcode_of(function, value) == IR_INSERT)
      is_continued[instruction_at(function, value)->operands[0]] = true;
  for (Value value = 1; value < end; value++)
    if (opcode_of(function, value) == IR_INSERT && instruction_at(function, value)->block &&
        !is_continued[value])
      rebuild_chain(function, uses, value);
  resolve_all_operands(function);
}
