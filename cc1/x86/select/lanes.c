// Selects moves between scalars and the lanes of vectors.
#include "cc1/x86/select/selector.h"

// Controls of pshufd, which has two bits for each lane: lanes 0 1 2 3, and lanes 0 1 0 1.
enum { LANES_IN_ORDER = 0xe4, LOW_HALF_TWICE = 0x44 };

// A scalar of 4 or 8 bytes leaves the other lanes zero, unless it was in a vector register already.
static void move_to_first_lane(Selector *selector, Register result, Value scalar) {
  IrType type = look(selector, scalar)->type;
  Machine transfer = machine_of(transfer_for(type), IR_F64, result, 0, 0);
  if (uses_vector_register(type)) {
    copy_value(selector, result, scalar);
    return;
  }
  // An __m64 is handed about as a double, and movq takes that where it is.
  if (type == IR_I64 && look(selector, scalar)->opcode == IR_BITCAST &&
      is_private(selector, scalar))
    scalar = look(selector, scalar)->operands[0];
  set_source(selector, &transfer, FIRST, scalar);
  emit(selector, transfer);
}

Register in_vector_register(Selector *selector, Value scalar) {
  if (uses_vector_register(look(selector, scalar)->type))
    return use(selector, scalar);
  Register result = new_virtual(selector->machine, IR_F64);
  move_to_first_lane(selector, result, scalar);
  return result;
}

void select_splat(Selector *selector, Register result, const Instruction *splat) {
  IrType type = ir_as_integer(splat->type), element = ir_element(type);
  Value scalar = splat->operands[0];
  if (may_use(selector, FEATURE_AVX2) && is_foldable_load(selector, scalar)) {
    emit_with_memory(selector, M_VBROADCAST_8 + (element - IR_I8), type, result, FIRST,
                     address_of_access(selector, look(selector, scalar)));
    return;
  }
  Register lanes = in_vector_register(selector, scalar);
  if (may_use(selector, FEATURE_AVX2)) {
    emit_operation(selector, M_VBROADCAST_8 + (element - IR_I8), type, result, lanes, 0);
    return;
  }
  if (element == IR_I8)
    lanes = compute(selector, M_VUNPACK_LOW_8, type, lanes, lanes);
  if (element <= IR_I16)
    lanes = compute_with(selector, M_VSHUFFLE_LOW_16, type, lanes, 0);
  emit_with_immediate(selector, M_VSHUFFLE_32, type, result, lanes,
                      element == IR_I64 ? LOW_HALF_TWICE : 0);
}

void select_extract(Selector *selector, Register result, const Instruction *extract) {
  IrType type = extract->type, low_part = ir_vector_of(IR_I8, 16);
  Register lanes = use(selector, extract->operands[0]);
  unsigned offset = extract->index * ir_size(type);
  if (offset % 4 && type == IR_I16) {
    emit_with_immediate(selector, M_VEXTRACT_16, IR_I32, result, lanes, extract->index);
    return;
  }
  if (offset % 4)
    lanes = compute_with(selector, M_VSHIFT_BYTES, low_part, lanes, offset);
  else if (offset) // Unlike the shift, this leaves its source alone.
    lanes = compute_with(selector, M_VSHUFFLE_32, low_part, lanes, LANES_IN_ORDER >> offset / 2);
  if (uses_vector_register(type))
    emit_move(selector, type, result, lanes);
  else
    emit_operation(selector, transfer_for(type), register_type(type), result, lanes, 0);
}

// Whether the insertion needs nothing of the vector that it is given.
static bool starts_afresh(const IrFunction *function, const Instruction *insert) {
  const Instruction *vector = instruction_at(function, insert->operands[0]);
  IrType element = ir_element(insert->type);
  return !insert->index && (vector->opcode == IR_UNDEFINED ||
                            (is_all_zeros(vector) && (element == IR_I32 || element == IR_I64)));
}

bool can_select_insert(const IrFunction *function, const Instruction *insert) {
  IrType element = ir_element(insert->type);
  return ir_size(insert->type) == 16 && (starts_afresh(function, insert) || element == IR_I16 ||
                                         (has_feature(function->features, FEATURE_SSE4_1) &&
                                          (ir_is_integer(element) || element == IR_F32)));
}

void select_insert(Selector *selector, Register result, const Instruction *insert) {
  if (starts_afresh(selector->ir, insert)) {
    move_to_first_lane(selector, result, insert->operands[1]);
    return;
  }
  IrType element = ir_element(insert->type);
  MachineOpcode opcode = element == IR_F32   ? M_FINSERT
                         : element == IR_I64 ? M_VINSERT_64
                                             : M_VINSERT;
  Register vector = use(selector, insert->operands[0]), scalar = use(selector, insert->operands[1]);
  set_immediate(emit_operation(selector, opcode, insert->type, result, vector, scalar),
                opcode == M_FINSERT ? insert->index << 4 : insert->index);
}
