// Rules for calls of the C library whose arguments have turned out to be known.
#include "cc1/opt/simplify/simplifier.h"

// -1 unless the pointer is to a constant string.
static int64_t string_length(const IrFunction *function, Value pointer) {
  MemoryRange range = range_at(function, pointer, 0, 1, (AliasTag){0});
  const Global *global = constant_object(function, range);
  if (!global || global->data.address_count || (uint64_t)range.offset >= global->data.length)
    return -1;
  size_t length =
      strnlen((const char *)global->data.bytes + range.offset, global->data.length - range.offset);
  return range.offset + length < global->size ? (int64_t)length : -1;
}

typedef struct {
  Simplifier *simplifier;
  const Value *arguments;
  int64_t size; // The third argument, or -1 if that is not a constant.
} LibraryCall;

static Value fold_strlen(LibraryCall call) {
  int64_t length = string_length(call.simplifier->function, call.arguments[0]);
  return length < 0 ? 0 : constant(call.simplifier, IR_I64, length);
}

static Value fold_memcpy(LibraryCall call) {
  build_copy(&call.simplifier->builder, call.arguments[0], call.arguments[1], call.arguments[2],
             (Access){0});
  return call.arguments[0];
}

static Value fold_memset(LibraryCall call) {
  Builder *builder = &call.simplifier->builder;
  build_fill(builder, call.arguments[0], build_resize(builder, IR_I8, call.arguments[1], false),
             call.arguments[2], (Access){0});
  return call.arguments[0];
}

static Value fold_memmove(LibraryCall call) {
  if (call.size >= 0 && call.size <= 8 && (!call.size || is_power_of_two(call.size)))
    return fold_memcpy(call);
  return 0;
}

static Value checked_memmove(LibraryCall call) {
  return build_runtime_call(&call.simplifier->builder, "memmove", IR_POINTER, call.arguments, 3);
}

// With the first byte the most significant, the order of the numbers is that of the bytes.
static Value fold_memcmp(LibraryCall call) {
  Builder *builder = &call.simplifier->builder;
  if (call.size == 0)
    return constant(call.simplifier, IR_I32, 0);
  if (call.size < 0 || call.size > 8 || !is_power_of_two(call.size))
    return 0;
  Value sides[2];
  for (int i = 0; i < 2; i++) {
    sides[i] = build_load(builder, ir_integer_of_size(call.size), call.arguments[i], (Access){0});
    sides[i] = call.size > 1 ? build_unary(builder, IR_BYTE_SWAP, sides[i]) : sides[i];
  }
  Value above = build_compare(builder, IF_ABOVE, sides[0], sides[1]);
  return build_binary(builder, IR_SUBTRACT, above,
                      build_compare(builder, IF_BELOW, sides[0], sides[1]));
}

// A checked form, which _FORTIFY_SOURCE calls, has the room at the target as a fourth argument.
static const struct {
  const char *name;
  uint8_t argument_count;
  IrType result;
  Value (*fold)(LibraryCall call);
} library_folds[] = {
    {"strlen", 1, IR_I64, fold_strlen},           {"memcmp", 3, IR_I32, fold_memcmp},
    {"memmove", 3, IR_POINTER, fold_memmove},     {"__memcpy_chk", 4, IR_POINTER, fold_memcpy},
    {"__memset_chk", 4, IR_POINTER, fold_memset}, {"__memmove_chk", 4, IR_POINTER, checked_memmove},
};

static bool is_sure_to_fit(Simplifier *simplifier, const Value *arguments) {
  return !(possible_outcomes(simplifier, arguments[2], arguments[3], true) & IF_GREATER);
}

Value simplify_call(Simplifier *simplifier, Value value) {
  const Instruction *instruction = peek(simplifier, value);
  const Global *callee = callee_of(simplifier->function, instruction);
  if (!callee || !callee->is_library_function || callee->is_defined)
    return 0;
  for (size_t i = 0; i < COUNT_OF(library_folds); i++) {
    if (library_folds[i].argument_count != instruction->signature->parameter_count ||
        library_folds[i].result != instruction->type ||
        !text_equal(callee->name, text_of(library_folds[i].name)))
      continue;
    Value arguments[4] = {0};
    memcpy(arguments, operands_of(simplifier->function, instruction) + 1,
           library_folds[i].argument_count * sizeof(Value));
    LibraryCall call = {simplifier, arguments, -1};
    if (!is_integer(simplifier, arguments[2], &call.size))
      call.size = -1;
    return !arguments[3] || is_sure_to_fit(simplifier, arguments) ? library_folds[i].fold(call) : 0;
  }
  return 0;
}
