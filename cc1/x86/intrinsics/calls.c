// Turns calls of intrinsics into IR.
#include "cc1/x86/intrinsics/rows.h"

#include "cc1/diagnostics.h"
#include "cc1/x86/shuffles.h"

// ---- Immediates, which always come last ----

static const IntrinsicType *immediate_of(const Intrinsic *intrinsic) {
  const IntrinsicType *last = &intrinsic->parameters[MAX(intrinsic->parameter_count, 1) - 1];
  return last->immediate_bits ? last : NULL;
}

// Returns false if there is one, and it is not a constant in its range.
static bool read_immediate(const IrFunction *function, const Intrinsic *intrinsic,
                           const Value *arguments, int64_t *immediate) {
  const IntrinsicType *type = immediate_of(intrinsic);
  *immediate = 0;
  if (!type)
    return true;
  if (!is_integer_value(function, arguments[intrinsic->parameter_count - 1], immediate))
    return false;
  if (type->immediate_bits == 8 && *immediate >= INT8_MIN && *immediate < 0)
    *immediate = (uint8_t)*immediate;
  return !((uint64_t)*immediate >> type->immediate_bits) &&
         (!type->is_scale || is_power_of_two(*immediate));
}

// ---- Plain IR ----

static Value build_pattern(Builder *builder, const Intrinsic *intrinsic, const Value *arguments,
                           unsigned control) {
  IrType type = intrinsic->result.type;
  uint8_t lanes[LARGEST_VECTOR];
  for (unsigned lane = 0; lane < ir_lanes(type); lane++)
    lanes[lane] = picked_lane(intrinsic->row->detail, type, lane, control);
  return build_shuffle(builder, arguments[0], arguments[intrinsic->parameters[1].type == type],
                       lanes);
}

// Works in twice the width, where the carry or borrow is one more bit of the result.
static Value build_with_carry(Builder *builder, Opcode opcode, const Value *arguments) {
  IrType type = type_of_value(builder->function, arguments[1]), wide = type + 1;
  Value carry =
      build_compare(builder, IF_NOT_EQUAL, arguments[0], zero_value(builder->function, IR_I8));
  Value result = build_resize(builder, wide, arguments[1], false);
  result = build_binary(builder, opcode, result, build_resize(builder, wide, arguments[2], false));
  result = build_binary(builder, opcode, result, build_resize(builder, wide, carry, false));
  build_store(builder, arguments[3], build_resize(builder, type, result, false), (Access){0});
  Value upper = build_with_integer(builder, IR_USHIFT_RIGHT, result, ir_bits(type));
  return build_with_integer(builder, IR_AND, build_resize(builder, IR_I8, upper, false), 1);
}

static Value build_from_lanes(Builder *builder, const Intrinsic *intrinsic, const Value *lanes) {
  Value vector = zero_value(builder->function, intrinsic->result.type);
  for (uint32_t lane = 0; lane < intrinsic->parameter_count; lane++)
    vector = build_insert(builder, vector, lanes[lane], lane);
  return vector;
}

static Value build_plain(Builder *builder, const Intrinsic *intrinsic, const Value *arguments) {
  unsigned detail = intrinsic->row->detail;
  int64_t immediate;
  if (!read_immediate(builder->function, intrinsic, arguments, &immediate))
    return 0;
  switch (intrinsic->row->meaning) {
  case MEANS_OPERATION:
    return intrinsic->parameter_count == 1
               ? build_unary(builder, detail, arguments[0])
               : build_binary(builder, detail, arguments[0], arguments[1]);
  case MEANS_COMPARE:
    return build_compare(builder, detail, arguments[0], arguments[1]);
  case MEANS_SHUFFLE:
    return build_pattern(builder, intrinsic, arguments, immediate);
  case MEANS_CARRY:
    return build_with_carry(builder, detail, arguments);
  case MEANS_EXTRACT:
    return build_extract(builder, arguments[0], immediate);
  case MEANS_INSERT:
    return build_insert(builder, arguments[0], arguments[1], immediate);
  case MEANS_SPLAT:
    return build_conversion(builder, IR_SPLAT, intrinsic->result.type, arguments[0]);
  case MEANS_LANES:
    return build_from_lanes(builder, intrinsic, arguments);
  default:
    return 0;
  }
}

// ---- Instructions ----

// ldmxcsr and stmxcsr reach their one operand only in memory.
static Value build_through_slot(Builder *builder, const Intrinsic *intrinsic, Value argument) {
  Value slot = new_slot(builder->function, 4, 2);
  if (!intrinsic->result.type)
    build_store(builder, slot, argument, (Access){0});
  Value call = build_asm(builder, &intrinsic->statement, IR_VOID, &slot, 1);
  return intrinsic->result.type ? build_load(builder, IR_I32, slot, (Access){0}) : call;
}

static Value build_operation(Builder *builder, const Intrinsic *intrinsic, const Value *arguments) {
  const AsmStatement *statement = &intrinsic->statement;
  if (statement->operand_count == 1 && statement->operands[0].is_memory &&
      !intrinsic->parameters[0].is_pointer)
    return build_through_slot(builder, intrinsic, arguments[0]);
  Value plain = build_plain(builder, intrinsic, arguments);
  return plain ? plain
               : build_asm(builder, statement, intrinsic->result.type, arguments,
                           intrinsic->parameter_count);
}

// ---- Forms ----

static Value widen_mmx(Builder *builder, FormBit form, Value bits, const Value *arguments) {
  IrType pair = ir_vector_of(IR_I64, 16);
  if (form == MMX_HIGH)
    bits = build_with_integer(builder, IR_USHIFT_RIGHT, bits, 32);
  if (form == MMX_HIGH || form == MMX_TWICE)
    return build_conversion(builder, IR_SPLAT, pair, bits);
  Value low = build_insert(builder, zero_value(builder->function, pair),
                           form == MMX_JOINED ? arguments[0] : bits, 0);
  return form == MMX_JOINED ? build_insert(builder, low, arguments[1], 1) : low;
}

static Value apply_mask(Builder *builder, Value result, Value otherwise, Value mask) {
  IrType type = type_of_value(builder->function, result);
  int64_t bits;
  if (is_integer_value(builder->function, mask, &bits) && bits == -1)
    return result;
  if (ir_size(type) < 64) {
    unsupported_at(builder->position, "a mask on a vector of fewer than 512 bits");
    return result;
  }
  Text blend = ir_lanes(type) == 8 ? TEXT("blendmq_512_mask") : TEXT("blendmd_512_mask");
  return build_intrinsic(builder, find_intrinsic(blend), (Value[]){otherwise, result, mask});
}

Value build_intrinsic(Builder *builder, const Intrinsic *intrinsic, const Value *arguments) {
  FormBit form = intrinsic->form->bit;
  uint32_t count = intrinsic->parameter_count;
  Value operands[MOST_INTRINSIC_PARAMETERS] = {0};
  for (uint32_t i = 0; i < count; i++) {
    const IntrinsicType *parameter = &intrinsic->parameters[i];
    Value whole =
        parameter->is_mmx ? widen_mmx(builder, form, arguments[i], arguments) : arguments[i];
    operands[i] = build_bitcast(builder, parameter->type, whole);
  }
  Value result = build_operation(builder, intrinsic, operands);
  if (intrinsic->result.is_mmx)
    return build_extract(builder, build_bitcast(builder, ir_vector_of(IR_I64, 16), result), 0);
  if (form == ZMM_ZEROING)
    return apply_mask(builder, result, zero_value(builder->function, intrinsic->result.type),
                      arguments[count]);
  if (form == ZMM_IN_PLACE)
    return apply_mask(builder, result, arguments[0], arguments[count]);
  return form & ANY_MASKED ? apply_mask(builder, result, arguments[count], arguments[count + 1])
                           : result;
}

// ---- Calls that have waited ----

Value simplify_intrinsic(Builder *builder, const Instruction *call) {
  const Intrinsic *intrinsic = call->assembly->intrinsic;
  return intrinsic && immediate_of(intrinsic)
             ? build_plain(builder, intrinsic, operands_of(builder->function, call))
             : 0;
}

Value legalize_intrinsic(Builder *builder, const Instruction *call) {
  const Intrinsic *intrinsic = call->assembly->intrinsic;
  const IntrinsicType *type = intrinsic ? immediate_of(intrinsic) : NULL;
  if (!type)
    return 0;
  IrFunction *function = builder->function;
  Value *arguments = operands_of(function, call);
  int64_t immediate;
  if (read_immediate(function, intrinsic, arguments, &immediate)) {
    arguments[intrinsic->parameter_count - 1] = integer_value(function, IR_I32, immediate);
    return build_plain(builder, intrinsic, arguments);
  }
  if (type->is_scale)
    error_at(call->position, "the last argument of '%s' must be 1, 2, 4 or 8", intrinsic->name);
  else
    error_at(call->position, "the last argument of '%s' must be a constant from 0 to %d",
             intrinsic->name, (1 << type->immediate_bits) - 1);
  return undefined_value(function, call->type);
}
