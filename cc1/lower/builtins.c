// Expands the builtins that the front end could not turn into ordinary trees.
#include "cc1/front/builtins.h"
#include "cc1/lower/lowering.h"

static Value count_bits(BuiltinVariant variant, Value value) {
  IrType type = type_of(value);
  Value count;
  switch (variant) {
  case VARIANT_LEADING_ZEROS:
    return build_unary(&builder, IR_LEADING_ZEROS, value);
  case VARIANT_TRAILING_ZEROS:
    return build_unary(&builder, IR_TRAILING_ZEROS, value);
  case VARIANT_ONES:
    return build_unary(&builder, IR_COUNT_ONES, value);
  case VARIANT_PARITY:
    return build_with_integer(&builder, IR_AND, build_unary(&builder, IR_COUNT_ONES, value), 1);
  case VARIANT_FIRST_ONE:
    count =
        build_with_integer(&builder, IR_ADD, build_unary(&builder, IR_TRAILING_ZEROS, value), 1);
    return build_select(&builder, build_compare(&builder, IF_NOT_EQUAL, value, number(type, 0)),
                        count, number(type, 0));
  default:
    // The first bit that differs from its neighbour ends the run; a 1 at the bottom stops the
    // count.
    value = build_binary(&builder, IR_XOR, value,
                         build_with_integer(&builder, IR_SHIFT_LEFT, value, 1));
    return build_unary(&builder, IR_LEADING_ZEROS, build_with_integer(&builder, IR_OR, value, 1));
  }
}

static Value swap_bytes(Value value) {
  if (type_of(value) != IR_I128)
    return build_unary(&builder, IR_BYTE_SWAP, value);
  Value low = swap_bytes(eightbyte_of(value, 1));
  return build_binary(&builder, IR_PAIR, low, swap_bytes(eightbyte_of(value, 0)));
}

static Value absolute(Value value) {
  if (ir_is_float(type_of(value)))
    return build_unary(&builder, IR_FABSOLUTE, value);
  return build_binary(&builder, IR_SMAXIMUM, value, build_unary(&builder, IR_NEGATE, value));
}

static Value sign_bit(Value value) {
  enum { X87_SIGN_BYTE = 9 };
  IrType type = type_of(value);
  if (type == IR_F80) {
    Place copy = place_of_operand((Operand){.value = value}, BASIC_TYPE(LONG_DOUBLE));
    Place byte = place_within(copy, X87_SIGN_BYTE, BASIC_TYPE(CHAR));
    value = load(&byte).value;
  } else {
    value = build_conversion(&builder, IR_BITCAST, ir_as_integer(type), value);
  }
  return build_compare(&builder, IF_LESS, value, number(type_of(value), 0));
}

static Value copy_sign(Value magnitude, Value sign) {
  if (type_of(magnitude) != IR_F80)
    return build_binary(&builder, IR_FCOPY_SIGN, magnitude, sign);
  magnitude = absolute(magnitude);
  Value negative = build_unary(&builder, IR_FNEGATE, magnitude);
  return build_select(&builder, sign_bit(sign), negative, magnitude);
}

// Each frame starts with the address of its caller's, and has the return address above that.
static Value walk_frames(uint64_t levels, bool wants_return_address) {
  const Access link = {.align_log2 = 3}, above = {.offset = 8, .align_log2 = 3};
  if (!levels && wants_return_address)
    return build_load(&builder, IR_POINTER, build_query(&builder, IR_STACK_ARGUMENTS),
                      (Access){.offset = -8, .align_log2 = 3});
  Value frame = build_query(&builder, IR_FRAME_ADDRESS);
  while (levels--)
    frame = build_load(&builder, IR_POINTER, frame, link);
  return wants_return_address ? build_load(&builder, IR_POINTER, frame, above) : frame;
}

static uint64_t constant_argument(const Expr *call, uint32_t index, uint64_t otherwise) {
  return index < call->argument_count ? call->arguments[index]->constant.bits : otherwise;
}

static void prefetch(const Expr *call, Value address) {
  static const char *const by_locality[] = {"prefetchnta\t%0", "prefetcht2\t%0", "prefetcht1\t%0",
                                            "prefetcht0\t%0"};
  bool is_for_writing =
      constant_argument(call, 1, 0) && has_feature(builder.function->features, FEATURE_PRFCHW);
  emit_instruction(is_for_writing ? "prefetchw\t%0"
                                  : by_locality[constant_argument(call, 2, 3) % 4],
                   "m", IR_VOID, &address, 1, true);
}

static void move_through_register(Value to, Value from, uint64_t size) {
  IrType type = size == 16 ? ir_vector_of(IR_I64, 16) : ir_integer_of_size(size);
  build_store(&builder, to, build_load(&builder, type, from, (Access){0}), (Access){0});
}

// Those that yield nothing, or their first argument.
static void perform(const Expr *call, const Value *values) {
  switch (call->builtin->action) {
  case BUILTIN_VA_START:
    lower_va_start(values[0]);
    break;
  case BUILTIN_VA_COPY:
    build_copy(&builder, values[0], values[1], number(IR_I64, VA_LIST_SIZE),
               (Access){.align_log2 = 3});
    break;
  case BUILTIN_PREFETCH:
    prefetch(call, values[0]);
    break;
  case BUILTIN_UNREACHABLE ... BUILTIN_TRAP:
    build_stop(&builder, call->builtin->action == BUILTIN_TRAP ? IR_TRAP : IR_UNREACHABLE);
    break;
  case BUILTIN_SAVE_REGISTERS:
    force_saving_of_registers();
    break;
  case BUILTIN_CLEAR_PADDING:
    clear_padding(place_at(values[0], call->arguments[0]->type->base));
    break;
  case BUILTIN_MEMCPY:
    build_copy(&builder, values[0], values[1], values[2], (Access){0});
    break;
  case BUILTIN_MEMMOVE:
    move_through_register(values[0], values[1], constant_argument(call, 2, 0));
    break;
  case BUILTIN_MEMSET:
    build_fill(&builder, values[0], build_resize(&builder, IR_I8, values[1], false), values[2],
               (Access){0});
    break;
  default:
    break;
  }
}

static Value expand(const Expr *call, const Value *values) {
  BuiltinAction action = call->builtin->action;
  switch (action) {
  case BUILTIN_CONSTANT_P:
    return build_conversion(&builder, IR_IS_CONSTANT, IR_I32, values[0]);
  case BUILTIN_OBJECT_SIZE:
    return build_object_size(&builder, values[0], constant_argument(call, 1, 0));
  case BUILTIN_DYNAMIC_OBJECT_SIZE:
    return build_object_size(&builder, values[0], constant_argument(call, 1, 0) | SIZE_AT_RUN_TIME);
  case BUILTIN_VA_PACK:
    error_at(call->position, "invalid use of '__builtin_va_arg_pack ()'");
    return number(IR_I32, 0);
  case BUILTIN_VA_PACK_LEN:
    return build_query(&builder, IR_VARARGS_COUNT);
  case BUILTIN_FRAME_ADDRESS ... BUILTIN_RETURN_ADDRESS:
    return walk_frames(MIN(constant_argument(call, 0, 0), UINT16_MAX),
                       action == BUILTIN_RETURN_ADDRESS);
  case BUILTIN_ALLOCA:
    return build_alloca(&builder, values[0],
                        floor_log2(MAX(constant_argument(call, 1, 0) / 8, 16)));
  case BUILTIN_COUNT_BITS:
    return build_resize(&builder, IR_I32, count_bits(call->builtin->variant, values[0]), false);
  case BUILTIN_SWAP_BYTES:
    return swap_bytes(values[0]);
  case BUILTIN_ABSOLUTE:
    return absolute(values[0]);
  case BUILTIN_COPY_SIGN:
    return copy_sign(values[0], values[1]);
  case BUILTIN_TEST_FLOAT:
    return sign_bit(values[0]);
  case BUILTIN_THREAD_POINTER:
    return emit_instruction("mov\t{%%fs:0, %0|%0, QWORD PTR fs:0}", "=r", IR_POINTER, NULL, 0,
                            false);
  case BUILTIN_CALLER_STACK:
    return build_query(&builder, IR_STACK_ARGUMENTS);
  case BUILTIN_MATH:
    return build_unary(&builder, IR_FSQUARE_ROOT, values[0]);
  default:
    perform(call, values);
    return values[0];
  }
}

Operand lower_builtin(Expr *call) {
  BuiltinAction action = call->builtin->action;
  if (action == BUILTIN_SHUFFLE || action == BUILTIN_SHUFFLE_VECTOR)
    return lower_shuffle(call);
  if (action == BUILTIN_INTRINSIC)
    return lower_intrinsic(call);
  Value *values = ARENA_ARRAY(&tree_arena, Value, call->argument_count + 1);
  for (uint32_t index = 0; index < call->argument_count; index++)
    values[index] = lower_scalar(call->arguments[index]);
  at(call);
  if (action >= BUILTIN_ATOMIC_LOAD && action <= BUILTIN_IS_LOCK_FREE)
    return (Operand){.value = expand_atomic_builtin(call, values)};
  if (action == BUILTIN_OVERFLOW || action == BUILTIN_OVERFLOW_TEST)
    return (Operand){.value = expand_overflow(call, values)};
  return (Operand){.value = expand(call, values)};
}
