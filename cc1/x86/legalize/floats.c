// Rewrites the conversions and the arithmetic on floats that x86 lacks.
//
// SSE converts only signed integers of 32 and 64 bits. A _Float16 is computed as a float, and a
// _Float128 by libgcc.
#include "cc1/x86/legalize/legalize.h"

#include "cc1/ir/fold.h"

// libgcc's names for types.
static const char *const mode_names[] = {
    [IR_I32] = "si", [IR_I64] = "di", [IR_I128] = "ti", [IR_F16] = "hf",
    [IR_F32] = "sf", [IR_F64] = "df", [IR_F80] = "xf",  [IR_F128] = "tf"};

static Value call_with_one(Builder *builder, const char *stem, const char *ending, IrType type,
                           Value operand) {
  const char *from = mode_names[type_of_value(builder->function, operand)];
  return build_runtime_call(builder,
                            format_string("__%s%s%s%s", stem, from, mode_names[type], ending), type,
                            &operand, 1);
}

static Value real_value(Builder *builder, IrType type, double real) {
  return constant_value(builder->function, type, real_constant(type, real));
}

static Value convert_float(Builder *builder, IrType type, Value operand) {
  return build_conversion(builder, IR_FLOAT_TO_FLOAT, type, operand);
}

// ---- Conversions ----

// Above 2^63: halve it, keeping the lost bit for the rounding, and double the result.
static Value float_from_u64(Builder *builder, IrType type, Value bits) {
  Value is_large = build_compare(builder, IF_LESS, bits, zero_value(builder->function, IR_I64));
  if (type == IR_F80) {
    Value bias = build_select(builder, is_large, real_value(builder, type, 0x1p64),
                              real_value(builder, type, 0));
    return build_binary(builder, IR_FADD, build_conversion(builder, IR_SIGNED_TO_FLOAT, type, bits),
                        bias);
  }
  Value half = build_with_integer(builder, IR_USHIFT_RIGHT, bits, 1);
  half = build_binary(builder, IR_OR, half, build_with_integer(builder, IR_AND, bits, 1));
  Value real = build_conversion(builder, IR_SIGNED_TO_FLOAT, type,
                                build_select(builder, is_large, half, bits));
  return build_select(builder, is_large, build_binary(builder, IR_FADD, real, real), real);
}

Value expand_to_float(Builder *builder, const Instruction *conversion, IrType from) {
  IrType type = conversion->type;
  Value operand = conversion->operands[0];
  bool is_signed = conversion->opcode == IR_SIGNED_TO_FLOAT;
  if (type == IR_F16) // Whatever would round in between is too large for it anyway.
    return convert_float(builder, type,
                         build_conversion(builder, conversion->opcode, IR_F32, operand));
  if (from < IR_I32 || (from == IR_I32 && (!is_signed || type == IR_F80))) {
    Value wider = build_resize(builder, from < IR_I32 ? IR_I32 : IR_I64, operand, is_signed);
    return build_conversion(builder, IR_SIGNED_TO_FLOAT, type, wider);
  }
  if (from == IR_I128 || type == IR_F128)
    return call_with_one(builder, is_signed ? "float" : "floatun", "", type, operand);
  return is_signed ? 0 : float_from_u64(builder, type, operand);
}

// From 2^63 on: subtract that, convert, and set the top bit.
static Value u64_from_float(Builder *builder, IrType from, Value real) {
  Value limit = real_value(builder, from, 0x1p63);
  Value is_large = build_compare(builder, IF_GREATER_OR_EQUAL, real, limit);
  Value bias = build_select(builder, is_large, limit, real_value(builder, from, 0));
  Value low = build_conversion(builder, IR_FLOAT_TO_SIGNED, IR_I64,
                               build_binary(builder, IR_FSUBTRACT, real, bias));
  Value top = build_with_integer(builder, IR_SHIFT_LEFT,
                                 build_resize(builder, IR_I64, is_large, false), 63);
  return build_binary(builder, IR_XOR, low, top);
}

Value expand_to_integer(Builder *builder, const Instruction *conversion, IrType from) {
  IrType type = conversion->type;
  Value operand = conversion->operands[0];
  bool is_signed = conversion->opcode == IR_FLOAT_TO_SIGNED;
  if (from == IR_F16)
    return build_conversion(builder, conversion->opcode, type,
                            convert_float(builder, IR_F32, operand));
  if (type < IR_I32 || (type == IR_I32 && (!is_signed || from == IR_F80))) {
    Value wider =
        build_conversion(builder, IR_FLOAT_TO_SIGNED, type < IR_I32 ? IR_I32 : IR_I64, operand);
    return build_resize(builder, type, wider, false);
  }
  if (type == IR_I128 || from == IR_F128)
    return call_with_one(builder, is_signed ? "fix" : "fixuns", "", type, operand);
  return is_signed ? 0 : u64_from_float(builder, from, operand);
}

Value expand_between_floats(Builder *builder, IrType type, IrType from, Value operand) {
  if (from == IR_F16 && type != IR_F32)
    return convert_float(builder, type, convert_float(builder, IR_F32, operand));
  if (MIN(type, from) != IR_F16 && MAX(type, from) != IR_F128)
    return 0;
  return call_with_one(builder, type > from ? "extend" : "trunc", "2", type, operand);
}

// ---- Floats that the processor does not compute with ----

static Value expand_half(Builder *builder, const Instruction *instruction) {
  Instruction widened = *instruction;
  for (unsigned i = 0; i < instruction->operand_count; i++)
    widened.operands[i] = convert_float(builder, IR_F32, instruction->operands[i]);
  if (instruction->opcode == IR_COMPARE)
    return build_instruction(builder, widened);
  widened.type = IR_F32;
  return convert_float(builder, IR_F16, build_instruction(builder, widened));
}

static Value compare_quads(Builder *builder, Condition condition, const Value *operands);

// libgcc's orderings all raise an exception on a NaN, so they get zeros in place of such operands.
static Value compare_quads_quietly(Builder *builder, Condition condition, const Value *operands) {
  Value is_unordered = compare_quads(builder, IF_UNORDERED, operands), numbers[2];
  for (int i = 0; i < 2; i++)
    numbers[i] =
        build_select(builder, is_unordered, zero_value(builder->function, IR_F128), operands[i]);
  Value if_unordered = integer_value(builder->function, IR_I32, (condition & IF_UNORDERED) != 0);
  return build_select(builder, is_unordered, if_unordered,
                      compare_quads(builder, condition, numbers));
}

// __letf2 gives a number to compare with zero, positive if unordered; __getf2 a negative one then.
static Value compare_quads(Builder *builder, Condition condition, const Value *operands) {
  Value zero = zero_value(builder->function, IR_I32);
  if (condition & IF_QUIET)
    return compare_quads_quietly(builder, condition & ~IF_QUIET, operands);
  Condition ordered = condition & IF_ORDERED;
  bool if_unordered = condition & IF_UNORDERED;
  if (ordered == IF_ORDERED || !ordered)
    return build_compare(builder, if_unordered ? IF_NOT_EQUAL : IF_EQUAL,
                         build_runtime_call(builder, "__unordtf2", IR_I32, operands, 2), zero);
  if (condition == IF_NOT_EQUAL || condition == (IF_EQUAL | IF_UNORDERED)) {
    Value less = compare_quads(builder, IF_LESS, operands);
    Value differs =
        build_binary(builder, IR_OR, less, compare_quads(builder, IF_GREATER, operands));
    return build_with_integer(builder, IR_XOR, differs, if_unordered);
  }
  bool is_equality = is_equality_condition(ordered);
  const char *name = is_equality                                    ? "__eqtf2"
                     : (bool)(ordered & IF_GREATER) == if_unordered ? "__letf2"
                                                                    : "__getf2";
  return build_compare(builder, ordered, build_runtime_call(builder, name, IR_I32, operands, 2),
                       zero);
}

Value expand_float_arithmetic(Builder *builder, const Instruction *instruction, IrType type) {
  static const char *const helpers[] = {"__addtf3", "__subtf3", "__multf3", "__divtf3"};
  if (type == IR_F16)
    return expand_half(builder, instruction);
  if (type == IR_F128 && instruction->opcode == IR_COMPARE)
    return compare_quads(builder, instruction->condition, instruction->operands);
  if (type == IR_F128 && instruction->opcode <= IR_FDIVIDE)
    return build_runtime_call(builder, helpers[instruction->opcode - IR_FADD], type,
                              instruction->operands, 2);
  return 0;
}
