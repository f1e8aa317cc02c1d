// Rewrites the operations that x86 lacks into those that it has, or into calls to libgcc.
//
// This file has the walk, and the rewrites for integers and memory. An expansion may use operations
// that need expanding in turn.
#include "cc1/x86/legalize/legalize.h"

#include "cc1/code_options.h"
#include "cc1/diagnostics.h"
#include "cc1/x86/intrinsics/intrinsics.h"
#include "cc1/x86/select/select.h"

// What an expansion returns for an instruction that has no value and is to be deleted.
#define NO_RESULT UINT32_MAX

static Value through_memory(Builder *builder, IrType type, Value operand) {
  Value slot = new_slot(builder->function, ir_size(type), STACK_ALIGN_LOG2);
  build_store(builder, slot, operand, (Access){.align_log2 = STACK_ALIGN_LOG2});
  return build_load(builder, type, slot, (Access){.align_log2 = STACK_ALIGN_LOG2});
}

// ---- Integers ----

static Value in_32_bits(Builder *builder, const Instruction *instruction) {
  Opcode opcode = instruction->opcode;
  bool is_signed = opcode == IR_SDIVIDE || opcode == IR_SREMAINDER || opcode == IR_SMULTIPLY_HIGH;
  Value left = build_resize(builder, IR_I32, instruction->operands[0], is_signed);
  Value right = build_resize(builder, IR_I32, instruction->operands[1], is_signed);
  Value wide = build_binary(builder, opcode >= IR_SDIVIDE ? opcode : IR_MULTIPLY, left, right);
  if (opcode < IR_SDIVIDE)
    wide = build_with_integer(builder, IR_USHIFT_RIGHT, wide, ir_bits(instruction->type));
  return build_resize(builder, instruction->type, wide, false);
}

// Adds up neighbouring groups of 1, 2 and 4 bits, and then all the bytes with one multiplication.
static Value count_ones(Builder *builder, Value bits, IrType type) {
  Value odd = build_with_integer(builder, IR_USHIFT_RIGHT, bits, 1);
  bits = build_binary(builder, IR_SUBTRACT, bits,
                      build_with_integer(builder, IR_AND, odd, 0x5555555555555555));
  Value upper = build_with_integer(builder, IR_USHIFT_RIGHT, bits, 2);
  upper = build_with_integer(builder, IR_AND, upper, 0x3333333333333333);
  bits = build_binary(builder, IR_ADD, upper,
                      build_with_integer(builder, IR_AND, bits, 0x3333333333333333));
  bits = build_binary(builder, IR_ADD, bits, build_with_integer(builder, IR_USHIFT_RIGHT, bits, 4));
  bits = build_with_integer(builder, IR_AND, bits, 0x0f0f0f0f0f0f0f0f);
  bits = build_with_integer(builder, IR_MULTIPLY, bits, 0x0101010101010101);
  return build_with_integer(builder, IR_USHIFT_RIGHT, bits, ir_bits(type) - 8);
}

// Makes the select or branch at the builder's place test a comparison with zero instead.
static void test_wide_condition(Builder *builder, Value condition) {
  Value test =
      build_compare(builder, IF_NOT_EQUAL, condition, zero_value(builder->function, IR_I128));
  instruction_at(builder->function, builder->before)->operands[0] = test;
}

static Value expand_wide(Builder *builder, const Instruction *instruction) {
  static const char *const helpers[IR_OPCODE_COUNT] = {
      [IR_SDIVIDE] = "__divti3",      [IR_UDIVIDE] = "__udivti3",
      [IR_SREMAINDER] = "__modti3",   [IR_UREMAINDER] = "__umodti3",
      [IR_SHIFT_LEFT] = "__ashlti3",  [IR_USHIFT_RIGHT] = "__lshrti3",
      [IR_SSHIFT_RIGHT] = "__ashrti3"};
  Value operands[2] = {instruction->operands[0], instruction->operands[1]};
  Opcode opcode = instruction->opcode;
  if (is_extension_opcode(opcode)) {
    Value low = build_conversion(builder, opcode, IR_I64, operands[0]);
    return low == operands[0] ? 0 : build_conversion(builder, opcode, IR_I128, low);
  }
  if (is_shift_opcode(opcode)) {
    operands[1] = build_resize(builder, IR_I32, operands[1], false);
    if (opcode_of(builder->function, operands[1]) == IR_CONSTANT)
      return 0;
  }
  return helpers[opcode] ? build_runtime_call(builder, helpers[opcode], IR_I128, operands, 2) : 0;
}

// ---- Memory ----

// A _Float16 moves as an integer. A sequential store is an exchange, which only integers have, or
// else a store and a fence.
static Value expand_access(Builder *builder, const Instruction *access) {
  Instruction changed = *access;
  if (access->opcode == IR_LOAD) {
    changed.type = IR_I16;
    return access->type == IR_F16
               ? build_bitcast(builder, IR_F16, build_instruction(builder, changed))
               : 0;
  }
  IrType type = type_of_value(builder->function, access->operands[1]);
  if (type != IR_F16 && (access->order != ORDER_SEQUENTIAL || type <= IR_I64))
    return 0;
  if (ir_size(type) <= 8) {
    changed.operands[1] = build_bitcast(builder, ir_as_integer(type), access->operands[1]);
    build_instruction(builder, changed);
  } else {
    changed.order = ORDER_ACQUIRE_RELEASE;
    build_instruction(builder, changed);
    build_fence(builder, ORDER_SEQUENTIAL);
  }
  return NO_RESULT;
}

static Value expand_bytes(Builder *builder, const Instruction *instruction) {
  Value arguments[3] = {instruction->operands[0], instruction->operands[1],
                        instruction->operands[2]};
  bool is_fill = instruction->opcode == IR_FILL_BYTES;
  int64_t size;
  if (is_integer_value(builder->function, arguments[2], &size) &&
      (uint64_t)size <= LONGEST_INLINE_COPY &&
      (!is_fill || opcode_of(builder->function, arguments[1]) == IR_CONSTANT))
    return 0;
  if (is_fill)
    arguments[1] = build_resize(builder, IR_I32, arguments[1], false);
  build_runtime_call(builder, is_fill ? "memset" : "memcpy", IR_VOID, arguments, 3);
  return NO_RESULT;
}

// The selector keeps the stack aligned to 16 bytes; anything more is found inside a larger block.
static Value expand_alloca(Builder *builder, const Instruction *alloca) {
  if (alloca->align_log2 <= STACK_ALIGN_LOG2)
    return 0;
  int64_t slack = ((int64_t)1 << alloca->align_log2) - 1;
  Value block = build_alloca(
      builder, build_with_integer(builder, IR_ADD, alloca->operands[0], slack), STACK_ALIGN_LOG2);
  return build_with_integer(builder, IR_AND, build_with_integer(builder, IR_ADD, block, slack),
                            ~slack);
}

// Returns the replacement, or 0 for an instruction that is fine as it is.
static Value expand(Builder *builder, Instruction *instruction) {
  IrFunction *function = builder->function;
  IrType type = instruction->type;
  IrType from = count_operands(instruction)
                    ? type_of_value(function, operands_of(function, instruction)[0])
                    : IR_VOID;
  Value operand = instruction->operands[0];
  if (has_trait(instruction, TRAIT_PURE) && (ir_is_vector(type) || ir_is_vector(from)) &&
      instruction->opcode < IR_LOAD)
    return can_select_vector(function, instruction) ? 0
                                                    : expand_vector_operation(builder, instruction);
  switch (instruction->opcode) {
  case IR_SMULTIPLY_HIGH ... IR_UREMAINDER:
    return type < IR_I32     ? in_32_bits(builder, instruction)
           : type == IR_I128 ? expand_wide(builder, instruction)
                             : 0;
  case IR_SHIFT_LEFT ... IR_SSHIFT_RIGHT:
  case IR_ZERO_EXTEND:
  case IR_SIGN_EXTEND:
    return type == IR_I128 ? expand_wide(builder, instruction) : 0;
  case IR_COUNT_ONES:
    return has_feature(function->features, FEATURE_POPCNT) ? 0 : count_ones(builder, operand, type);
  case IR_FADD ... IR_COMPARE:
    return expand_float_arithmetic(builder, instruction, from);
  case IR_SELECT:
  case IR_BRANCH:
    if (from == IR_I128)
      test_wide_condition(builder, operand);
    return 0;
  case IR_SIGNED_TO_FLOAT:
  case IR_UNSIGNED_TO_FLOAT:
    return expand_to_float(builder, instruction, from);
  case IR_FLOAT_TO_SIGNED:
  case IR_FLOAT_TO_UNSIGNED:
    return expand_to_integer(builder, instruction, from);
  case IR_FLOAT_TO_FLOAT:
    return expand_between_floats(builder, type, from, operand);
  case IR_BITCAST:
    return type == IR_I128 || from == IR_I128 ? through_memory(builder, type, operand) : 0;
  case IR_LOAD:
  case IR_STORE:
    return expand_access(builder, instruction);
  case IR_COPY_BYTES:
  case IR_FILL_BYTES:
    return expand_bytes(builder, instruction);
  case IR_ALLOCA:
    return expand_alloca(builder, instruction);
  case IR_ASM:
    return legalize_intrinsic(builder, instruction);
  case IR_VARARGS_COUNT:
    error_at(instruction->position, "invalid use of '__builtin_va_arg_pack_len ()'");
    return zero_value(function, type);
  case IR_CALL:
    if (instruction->flags & FLAG_FORWARDS_VARARGS)
      error_at(instruction->position, "invalid use of '__builtin_va_arg_pack ()'");
    return 0;
  default:
    return 0;
  }
}

static bool may_need_expanding(const IrFunction *function) {
  static const Opcode rare[] = {
      IR_COUNT_ONES,        IR_SIGNED_TO_FLOAT, IR_UNSIGNED_TO_FLOAT, IR_FLOAT_TO_SIGNED,
      IR_FLOAT_TO_UNSIGNED, IR_COPY_BYTES,      IR_FILL_BYTES,        IR_ALLOCA,
      IR_VARARGS_COUNT,     IR_SMULTIPLY_HIGH,  IR_UMULTIPLY_HIGH,    IR_SDIVIDE,
      IR_UDIVIDE,           IR_SREMAINDER,      IR_UREMAINDER};
  for (size_t i = 0; i < COUNT_OF(rare); i++)
    if (function->has_opcode[rare[i]])
      return true;
  return function->used_types >= type_bit(IR_I128) || function->signature->is_variadic;
}

// `types` has a bit for each, as in the function's `used_types`.
static void refuse_types(const IrFunction *function, unsigned types, const char *what) {
  if (!(function->used_types & types))
    return;
  vector_each (instruction, &function->instructions)
    if (instruction->block && types & type_bit(instruction->type)) {
      unsupported_at(instruction->position, "%s", what);
      return;
    }
}

static void refuse_missing_registers(const IrFunction *function) {
  if (!has_feature(function->features, FEATURE_SSE2))
    refuse_types(function,
                 type_bit(IR_F16) | type_bit(IR_F32) | type_bit(IR_F64) | type_bit(IR_F128) |
                     type_bit(IR_VECTOR_16),
                 "floating point or vectors with SSE2 disabled");
  if (!code_options.has_x87)
    refuse_types(function, type_bit(IR_F80), "long double with the x87 disabled");
}

bool legalize(IrFunction *function) {
  if (!may_need_expanding(function))
    return false;
  refuse_missing_registers(function);
  rebuild_vectors(function);
  each_block (block, function) {
    for (Value value = block_at(function, block)->first, previous = 0; value;) {
      resolve_operands(function, instruction_at(function, value));
      Instruction instruction = *instruction_at(function, value);
      Builder builder = builder_before(function, value);
      Value replacement = expand(&builder, &instruction);
      if (replacement == NO_RESULT)
        delete_instruction(function, value);
      else if (replacement)
        replace_value(function, value, replacement);
      else
        previous = value;
      // What an expansion added is looked at in turn.
      value =
          previous ? instruction_at(function, previous)->next : block_at(function, block)->first;
    }
  }
  resolve_all_operands(function);
  return false;
}
