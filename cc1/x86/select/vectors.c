// Selects arithmetic on vectors, and tells the legaliser which operations it must rewrite.
#include "cc1/x86/select/selector.h"

typedef struct {
  Opcode opcode;
  IrType least, greatest; // Elements.
  MachineOpcode machine;
  Feature feature;
} VectorRule;

// clang-format off
static const VectorRule rules[] = {
  {IR_ADD,             IR_I8,  IR_I64, M_VADD,            FEATURE_SSE2},
  {IR_SUBTRACT,        IR_I8,  IR_I64, M_VSUBTRACT,       FEATURE_SSE2},
  {IR_MULTIPLY,        IR_I16, IR_I16, M_VMULTIPLY,       FEATURE_SSE2},
  {IR_MULTIPLY,        IR_I32, IR_I32, M_VMULTIPLY,       FEATURE_SSE4_1},
  {IR_SMULTIPLY_HIGH,  IR_I16, IR_I16, M_VSMULTIPLY_HIGH, FEATURE_SSE2},
  {IR_UMULTIPLY_HIGH,  IR_I16, IR_I16, M_VUMULTIPLY_HIGH, FEATURE_SSE2},
  {IR_AND,             IR_I8,  IR_I64, M_VAND,            FEATURE_SSE2},
  {IR_OR,              IR_I8,  IR_I64, M_VOR,             FEATURE_SSE2},
  {IR_XOR,             IR_I8,  IR_I64, M_VXOR,            FEATURE_SSE2},
  {IR_SHIFT_LEFT,      IR_I16, IR_I64, M_VSHIFT_LEFT,     FEATURE_SSE2},
  {IR_USHIFT_RIGHT,    IR_I16, IR_I64, M_VUSHIFT_RIGHT,   FEATURE_SSE2},
  {IR_SSHIFT_RIGHT,    IR_I16, IR_I32, M_VSSHIFT_RIGHT,   FEATURE_SSE2},
  {IR_SMINIMUM,        IR_I16, IR_I16, M_VSMINIMUM,       FEATURE_SSE2},
  {IR_SMINIMUM,        IR_I8,  IR_I32, M_VSMINIMUM,       FEATURE_SSE4_1},
  {IR_SMAXIMUM,        IR_I16, IR_I16, M_VSMAXIMUM,       FEATURE_SSE2},
  {IR_SMAXIMUM,        IR_I8,  IR_I32, M_VSMAXIMUM,       FEATURE_SSE4_1},
  {IR_UMINIMUM,        IR_I8,  IR_I8,  M_VUMINIMUM,       FEATURE_SSE2},
  {IR_UMINIMUM,        IR_I8,  IR_I32, M_VUMINIMUM,       FEATURE_SSE4_1},
  {IR_UMAXIMUM,        IR_I8,  IR_I8,  M_VUMAXIMUM,       FEATURE_SSE2},
  {IR_UMAXIMUM,        IR_I8,  IR_I32, M_VUMAXIMUM,       FEATURE_SSE4_1},
  {IR_SIGNED_TO_FLOAT, IR_I32, IR_I32, M_VINTEGER_TO_F32, FEATURE_SSE2},
  {IR_FLOAT_TO_SIGNED, IR_F32, IR_F32, M_VF32_TO_INTEGER, FEATURE_SSE2},
};

static const VectorRule shifts_by_vectors[] = {
  {IR_SHIFT_LEFT,      IR_I32, IR_I64, M_VSHIFT_EACH_LEFT,   FEATURE_AVX2},
  {IR_USHIFT_RIGHT,    IR_I32, IR_I64, M_VUSHIFT_EACH_RIGHT, FEATURE_AVX2},
  {IR_SSHIFT_RIGHT,    IR_I32, IR_I32, M_VSSHIFT_EACH_RIGHT, FEATURE_AVX2},
};
// clang-format on

static bool has_integer_lanes(const IrFunction *function, IrType type) {
  Feature widest = ir_size(ir_element(type)) < 4 ? FEATURE_AVX512BW : FEATURE_AVX512F;
  return ir_size(type) == 16 ||
         has_feature(function->features, ir_size(type) == 32 ? FEATURE_AVX2 : widest);
}

static const VectorRule *find_rule(const IrFunction *function, const Instruction *instruction) {
  IrType type = type_of_value(function, instruction->operands[0]), element = ir_element(type);
  if (!has_integer_lanes(function, type) || ir_size(type) != ir_size(instruction->type))
    return NULL;
  bool has_counts = is_shift_opcode(instruction->opcode) &&
                    ir_is_vector(type_of_value(function, instruction->operands[1]));
  const VectorRule *first = has_counts ? shifts_by_vectors : rules;
  const VectorRule *end = first + (has_counts ? COUNT_OF(shifts_by_vectors) : COUNT_OF(rules));
  for (const VectorRule *rule = first; rule < end; rule++)
    if (rule->opcode == instruction->opcode && element >= rule->least &&
        element <= rule->greatest && has_feature(function->features, rule->feature))
      return rule;
  return NULL;
}

// The immediate of cmpps for each condition that SSE has, plus one.
static const uint8_t float_predicates[16] = {
    [IF_EQUAL] = 1,
    [IF_LESS] = 2,
    [IF_LESS_OR_EQUAL] = 3,
    [IF_UNORDERED] = 4,
    [IF_UNORDERED | IF_NOT_EQUAL] = 5,
    [IF_UNORDERED | IF_GREATER_OR_EQUAL] = 6,
    [IF_UNORDERED | IF_GREATER] = 7,
    [IF_ORDERED] = 8,
};

static bool can_compare(const IrFunction *function, IrType type, Condition condition) {
  IrType element = ir_element(type);
  if (ir_is_float(element))
    return element != IR_F16 && ir_size(type) <= 32 &&
           (float_predicates[condition] || float_predicates[swap_condition(condition)]);
  Feature needed = condition == IF_EQUAL ? FEATURE_SSE4_1 : FEATURE_SSE4_2;
  return (condition == IF_EQUAL || condition == IF_GREATER || condition == IF_LESS) &&
         has_integer_lanes(function, type) && ir_size(type) <= 32 &&
         (element != IR_I64 || has_feature(function->features, needed));
}

bool can_select_vector(const IrFunction *function, const Instruction *instruction) {
  IrType type = type_of_value(function, instruction->operands[0]);
  switch (instruction->opcode) {
  case IR_FADD ... IR_FMAXIMUM:
  case IR_FSQUARE_ROOT:
    return ir_element(type) != IR_F16;
  case IR_FCOPY_SIGN ... IR_FABSOLUTE:
    return ir_element(type) != IR_F16 &&
           (ir_size(type) <= 32 || has_feature(function->features, FEATURE_AVX512DQ));
  case IR_COMPARE:
    return can_compare(function, type, instruction->condition);
  case IR_SPLAT:
    return has_integer_lanes(function, instruction->type);
  case IR_EXTRACT:
    return instruction->index * ir_size(instruction->type) < 16;
  case IR_SHUFFLE:
    return can_select_shuffle(function, instruction);
  case IR_INSERT:
    return can_select_insert(function, instruction);
  case IR_BITCAST:
    return type != IR_I128 && instruction->type != IR_I128;
  default:
    return !has_trait(instruction, TRAIT_PURE) || instruction->opcode == IR_SELECT ||
           find_rule(function, instruction);
  }
}

static void select_comparison(Selector *selector, Register result, const Instruction *comparison) {
  IrType type = look(selector, comparison->operands[0])->type;
  Condition condition = comparison->condition;
  bool is_float = ir_is_float(ir_element(type));
  bool swaps = is_float ? !float_predicates[condition] : condition == IF_LESS;
  MachineOpcode opcode = is_float ? M_FMASK_IF : condition == IF_EQUAL ? M_VEQUAL : M_VGREATER;
  Machine machine = machine_of(opcode, type, result, use(selector, comparison->operands[swaps]), 0);
  set_source(selector, &machine, SECOND, comparison->operands[!swaps]);
  if (is_float)
    set_immediate(&machine, float_predicates[swaps ? swap_condition(condition) : condition] - 1);
  emit(selector, machine);
}

// The processor reads all 64 bits of a count.
static Register use_count(Selector *selector, Value count) {
  IrType type = look(selector, count)->type;
  if (type >= IR_I32)
    return in_vector_register(selector, count);
  Register whole = compute(selector, type == IR_I8 ? M_ZERO_EXTEND_8 : M_ZERO_EXTEND_16, IR_I32,
                           use(selector, count), 0);
  return compute(selector, M_TRANSFER_32, IR_F64, whole, 0);
}

static void select_by_rule(Selector *selector, Register result, const Instruction *instruction) {
  Value first = instruction->operands[0], second = instruction->operands[1];
  if (has_trait(instruction, TRAIT_COMMUTES) &&
      is_foldable_load(selector, without_free_casts(selector, first)))
    SWAP(first, second);
  Machine machine = machine_of(find_rule(selector->ir, instruction)->machine, instruction->type,
                               result, use(selector, first), 0);
  int64_t count;
  if (instruction->operand_count == 2 && ir_is_vector(look(selector, second)->type))
    set_source(selector, &machine, SECOND, second);
  else if (instruction->operand_count == 2 && is_integer_value(selector->ir, second, &count))
    set_immediate(&machine, (int64_t)MIN((uint64_t)count, 255));
  else if (instruction->operand_count == 2)
    machine.registers[SECOND] = use_count(selector, second);
  emit(selector, machine);
}

void select_vector(Selector *selector, Value value) {
  const Instruction *instruction = look(selector, value);
  if (is_free_cast(selector, instruction))
    return;
  Register result = define(selector, value);
  switch (instruction->opcode) {
  case IR_FADD ... IR_FSQUARE_ROOT:
  case IR_BITCAST:
    select_float(selector, value);
    break;
  case IR_SPLAT:
    select_splat(selector, result, instruction);
    break;
  case IR_EXTRACT:
    select_extract(selector, result, instruction);
    break;
  case IR_INSERT:
    select_insert(selector, result, instruction);
    break;
  case IR_SHUFFLE:
    select_shuffle(selector, result, instruction);
    break;
  case IR_COMPARE:
    select_comparison(selector, result, instruction);
    break;
  default:
    select_by_rule(selector, result, instruction);
  }
}
