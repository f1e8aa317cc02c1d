// va_start and va_arg (System V x86-64 ABI, 3.5.7).
#include "cc1/lower/lowering.h"

static Access field(int32_t offset) {
  return (Access){.offset = offset, .align_log2 = 2};
}

void lower_va_start(Value list) {
  const Signature *signature = builder.function->signature;
  build_store(&builder, list, number(IR_I32, 8 * signature->general_count),
              field(VA_GENERAL_OFFSET));
  build_store(&builder, list, number(IR_I32, SAVED_GENERAL_END + 16 * signature->vector_count),
              field(VA_VECTOR_OFFSET));
  Value unnamed =
      build_offset(&builder, build_query(&builder, IR_STACK_ARGUMENTS), signature->stack_size);
  build_store(&builder, list, unnamed, field(VA_STACK_AREA));
  build_store(&builder, list, build_query(&builder, IR_SAVED_ARGUMENTS), field(VA_SAVE_AREA));
}

// The two kinds of register, each with its own cursor into the save area.
static const struct {
  int32_t cursor, step, end;
} banks[] = {{VA_GENERAL_OFFSET, 8, SAVED_GENERAL_END}, {VA_VECTOR_OFFSET, 16, SAVED_VECTOR_END}};

static unsigned bank_of(IrType piece) {
  return !ir_is_integer(piece);
}

static void leave_unless_registers_remain(Value list, const Passing *passing, BlockId on_stack) {
  for (unsigned bank = 0; bank < COUNT_OF(banks); bank++) {
    int32_t needed = 0;
    for (unsigned index = 0; index < passing->count; index++)
      needed += bank_of(passing->types[index]) == bank ? banks[bank].step : 0;
    if (!needed)
      continue;
    BlockId next = new_block();
    Value cursor = build_load(&builder, IR_I32, list, field(banks[bank].cursor));
    Value fits = build_compare(&builder, IF_BELOW_OR_EQUAL, cursor,
                               number(IR_I32, banks[bank].end - needed));
    build_branch(&builder, fits, next, on_stack, EXPECT_NOTHING);
    go_on_in(next);
  }
}

static Operand take_from_registers(Value list, Type *type, const Passing *passing) {
  Value area = build_load(&builder, IR_POINTER, list, field(VA_SAVE_AREA)), pieces[2];
  for (unsigned index = 0; index < passing->count; index++) {
    unsigned bank = bank_of(passing->types[index]);
    Value cursor = build_load(&builder, IR_I32, list, field(banks[bank].cursor));
    Value address =
        build_binary(&builder, IR_OFFSET, area, build_resize(&builder, IR_I64, cursor, false));
    pieces[index] = build_load(&builder, passing->types[index], address, (Access){.align_log2 = 3});
    build_store(&builder, list, build_with_integer(&builder, IR_ADD, cursor, banks[bank].step),
                field(banks[bank].cursor));
  }
  return join_pieces(pieces, type, passing);
}

static Operand take_from_stack(Value list, Type *type) {
  Value address = build_load(&builder, IR_POINTER, list, field(VA_STACK_AREA));
  int64_t alignment = stack_alignment(type);
  if (alignment > 8) {
    Value gap = build_with_integer(&builder, IR_AND, build_unary(&builder, IR_NEGATE, address),
                                   alignment - 1);
    address = build_binary(&builder, IR_OFFSET, address, gap);
  }
  build_store(&builder, list, build_offset(&builder, address, (int64_t)align_up(type->size, 8)),
              field(VA_STACK_AREA));
  Place place = place_within(place_at(address, type), 0, type);
  place.access.align_log2 = floor_log2(alignment);
  return load(&place);
}

Operand lower_va_arg(Expr *expr) {
  Value list = lower_scalar(expr->left);
  Type *type = expr->type;
  Passing passing = classify(type, AS_UNNAMED_ARGUMENT, builder.function->features);
  at(expr);
  if (passing.is_in_memory || passing.types[0] == IR_F80)
    return take_from_stack(list, type);
  Place result = new_temporary(type);
  if (!passing.count)
    return load(&result);
  BlockId on_stack = new_block(), done = new_block();
  leave_unless_registers_remain(list, &passing, on_stack);
  store(&result, take_from_registers(list, type, &passing));
  go_on_to(done);
  go_on_in(on_stack);
  store(&result, take_from_stack(list, type));
  go_on_in(done);
  return load(&result);
}
