// Selects the shuffles that one instruction can do, by trying each instruction's pattern in turn.
#include "cc1/x86/select/selector.h"

#include "cc1/x86/shuffles.h"

typedef struct {
  ShufflePattern pattern;
  IrType element;
  MachineOpcode machine;
  Feature narrow, wide, widest; // What 16, 32 and 64 bytes need.
} ShuffleRule;

#define FEATURE_NEVER FEATURE_COUNT
#define RULE(pattern, element, machine, narrow, wide, widest) \
  { PATTERN_##pattern, element, machine, FEATURE_##narrow, FEATURE_##wide, FEATURE_##widest }

// The cheapest come first.
// clang-format off
static const ShuffleRule rules[] = {
  RULE(PERMUTE,      IR_I32, M_VSHUFFLE_32,      SSE2,   AVX2,  AVX512F),
  RULE(UNPACK_LOW,   IR_I8,  M_VUNPACK_LOW_8,    SSE2,   AVX2,  AVX512BW),
  RULE(UNPACK_LOW,   IR_I16, M_VUNPACK_LOW_16,   SSE2,   AVX2,  AVX512BW),
  RULE(UNPACK_LOW,   IR_I32, M_VUNPACK_LOW_32,   SSE2,   AVX2,  AVX512F),
  RULE(UNPACK_LOW,   IR_I64, M_VUNPACK_LOW_64,   SSE2,   AVX2,  AVX512F),
  RULE(UNPACK_LOW,   IR_F32, M_FUNPACK_LOW,      SSE2,   AVX,   AVX512F),
  RULE(UNPACK_LOW,   IR_F64, M_FUNPACK_LOW,      SSE2,   AVX,   AVX512F),
  RULE(UNPACK_HIGH,  IR_I8,  M_VUNPACK_HIGH_8,   SSE2,   AVX2,  AVX512BW),
  RULE(UNPACK_HIGH,  IR_I16, M_VUNPACK_HIGH_16,  SSE2,   AVX2,  AVX512BW),
  RULE(UNPACK_HIGH,  IR_I32, M_VUNPACK_HIGH_32,  SSE2,   AVX2,  AVX512F),
  RULE(UNPACK_HIGH,  IR_I64, M_VUNPACK_HIGH_64,  SSE2,   AVX2,  AVX512F),
  RULE(UNPACK_HIGH,  IR_F32, M_FUNPACK_HIGH,     SSE2,   AVX,   AVX512F),
  RULE(UNPACK_HIGH,  IR_F64, M_FUNPACK_HIGH,     SSE2,   AVX,   AVX512F),
  RULE(BLEND,        IR_I32, M_VBLEND_32,        AVX2,   AVX2,  NEVER),
  RULE(BLEND,        IR_I16, M_VBLEND_16,        SSE4_1, AVX2,  NEVER),
  RULE(BLEND,        IR_F32, M_FBLEND,           SSE4_1, AVX,   NEVER),
  RULE(MERGE_LOW,    IR_F32, M_FMERGE_32,        SSE2,   NEVER, NEVER),
  RULE(MERGE_LOW,    IR_F64, M_FMERGE_64,        SSE2,   NEVER, NEVER),
  RULE(PICK,         IR_F64, M_FSHUFFLE,         SSE2,   AVX,   AVX512F),
  RULE(PICK,         IR_F32, M_FSHUFFLE,         SSE2,   AVX,   AVX512F),
  RULE(PERMUTE_LOW,  IR_I16, M_VSHUFFLE_LOW_16,  SSE2,   AVX2,  AVX512BW),
  RULE(PERMUTE_HIGH, IR_I16, M_VSHUFFLE_HIGH_16, SSE2,   AVX2,  AVX512BW),
  RULE(ALIGN,        IR_I8,  M_VALIGN,           SSSE3,  AVX2,  AVX512BW),
  RULE(PERMUTE,      IR_I64, M_VSHUFFLE_64,      NEVER,  AVX2,  AVX512F),
  RULE(HALVES,       IR_F64, M_FSHUFFLE_HALVES,  NEVER,  AVX,   NEVER),
};
// clang-format on

// A shuffle byte by byte, so that it can be compared with an instruction on lanes of any size.
typedef struct {
  unsigned size;
  Value sources[LARGEST_VECTOR];
  uint8_t offsets[LARGEST_VECTOR];
} ByteMap;

typedef struct {
  const ShuffleRule *rule;
  Value sources[2];
  unsigned control;
} Match;

static ByteMap map_bytes(const IrFunction *function, const Instruction *shuffle) {
  ByteMap map = {ir_size(shuffle->type)};
  unsigned lane_size = ir_size(ir_element(shuffle->type));
  for (unsigned byte = 0; byte < map.size; byte++) {
    unsigned from =
        shuffled_lane(function, shuffle, byte / lane_size) * lane_size + byte % lane_size;
    map.sources[byte] = shuffle->operands[from / map.size];
    map.offsets[byte] = from % map.size;
  }
  return map;
}

static bool fits(const ByteMap *map, const Match *match) {
  IrType type = ir_vector_of(match->rule->element, map->size);
  unsigned lane_size = ir_size(match->rule->element);
  for (unsigned byte = 0; byte < map->size;) {
    unsigned from =
        picked_lane(match->rule->pattern, type, byte / lane_size, match->control) * lane_size;
    for (unsigned end = byte + lane_size; byte < end; byte++, from++)
      if (map->sources[byte] != match->sources[from >= map->size] ||
          map->offsets[byte] != (from & (map->size - 1)))
        return false;
  }
  return true;
}

static bool find_control(const ByteMap *map, Match *match) {
  unsigned controls = takes_control(match->rule->pattern) ? 256 : 1;
  for (match->control = 0; match->control < controls; match->control++)
    if (fits(map, match))
      return true;
  return false;
}

static bool is_available(const IrFunction *function, const ShuffleRule *rule, unsigned size) {
  Feature needed = size == 16 ? rule->narrow : size == 32 ? rule->wide : rule->widest;
  return needed != FEATURE_NEVER && has_feature(function->features, needed);
}

// Integers and floats pass between their own units faster, so their own instructions are tried
// first.
static Match match_shuffle(const IrFunction *function, const Instruction *shuffle) {
  ByteMap map = map_bytes(function, shuffle);
  Value one = map.sources[0], other = one;
  for (unsigned byte = 0; byte < map.size; byte++)
    other = map.sources[byte] == one ? other : map.sources[byte];
  for (int crosses_units = 0; crosses_units < 2; crosses_units++) {
    for (const ShuffleRule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
      if ((ir_is_float(rule->element) != ir_is_float(ir_element(shuffle->type))) != crosses_units ||
          !is_available(function, rule, map.size) ||
          (takes_one_source(rule->pattern) && one != other))
        continue;
      Match match = {rule, {one, other}}, swapped = {rule, {other, one}};
      if (find_control(&map, &match))
        return match;
      if (one != other && find_control(&map, &swapped))
        return swapped;
    }
  }
  return (Match){0};
}

bool can_select_shuffle(const IrFunction *function, const Instruction *shuffle) {
  return match_shuffle(function, shuffle).rule;
}

void select_shuffle(Selector *selector, Register result, const Instruction *shuffle) {
  Match match = match_shuffle(selector->ir, shuffle);
  ShufflePattern pattern = match.rule->pattern;
  Machine machine = machine_of(
      match.rule->machine, ir_vector_of(match.rule->element, ir_size(shuffle->type)), result, 0, 0);
  Role last = takes_one_source(pattern) ? FIRST : SECOND;
  if (last == SECOND)
    machine.registers[FIRST] = use(selector, match.sources[0]);
  if (machine_has(&machine, MACHINE_FOLDS) &&
      (last == FIRST || match.sources[0] != match.sources[1]))
    set_source(selector, &machine, last, match.sources[1]);
  else
    machine.registers[last] = use(selector, match.sources[1]);
  if (takes_control(pattern))
    set_immediate(&machine, match.control);
  emit(selector, machine);
}
