// Rules for loads, stores and short copies.
#include "cc1/opt/simplify/simplifier.h"

const Global *constant_object(const IrFunction *function, MemoryRange range) {
  const Instruction *base = instruction_at(function, range.base);
  if (base->opcode != IR_GLOBAL || base->global->kind == GLOBAL_FUNCTION ||
      !is_always_readable(function, range))
    return NULL;
  const Global *global = base->global;
  return (global->is_read_only || !global->is_written) && has_final_definition(global) ? global
                                                                                       : NULL;
}

static uint32_t first_address_after(const InitialData *data, int64_t offset) {
  uint32_t low = 0, high = data->address_count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if ((int64_t)data->addresses[middle].offset + data->addresses[middle].size > offset)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

static Value load_constant(Simplifier *simplifier, IrType type, MemoryRange range) {
  const Global *global = constant_object(simplifier->function, range);
  if (!global)
    return 0;
  const InitialData *data = &global->data;
  uint32_t next = first_address_after(data, range.offset);
  if (next < data->address_count && data->addresses[next].offset < range.offset + range.size) {
    const DataAddress *address = &data->addresses[next];
    if ((int64_t)address->offset != range.offset || type != IR_POINTER || address->subtracted)
      return 0;
    return build_offset(&simplifier->builder, global_value(simplifier->function, address->target),
                        address->addend);
  }
  uint8_t bytes[LARGEST_VECTOR] = {0};
  if ((uint64_t)range.offset < data->length)
    memcpy(bytes, data->bytes + range.offset, MIN(range.size, data->length - range.offset));
  return bytes_value(simplifier->function, type, bytes);
}

// A copy or fill of one register's worth is a load and a store, which other passes understand.
static void simplify_bytes(Simplifier *simplifier, Value value, const Instruction *instruction) {
  Builder *builder = &simplifier->builder;
  int64_t size, byte;
  bool is_fill = instruction->opcode == IR_FILL_BYTES;
  if (!is_integer(simplifier, instruction->operands[2], &size) || (uint64_t)size > 8 ||
      (size && !is_power_of_two(size)) ||
      (is_fill && !is_integer(simplifier, instruction->operands[1], &byte)))
    return;
  if (size) {
    IrType type = ir_integer_of_size(size);
    Access access = {.align_log2 = instruction->align_log2};
    Value bits = is_fill ? constant(simplifier, type, (uint8_t)byte * (UINT64_MAX / 255))
                         : build_load(builder, type, instruction->operands[1], access);
    build_store(builder, instruction->operands[0], bits, access);
  }
  delete_instruction(simplifier->function, value);
}

Value simplify_access(Simplifier *simplifier, Value value) {
  IrFunction *function = simplifier->function;
  Instruction *access = instruction_at(function, value);
  MemoryRange range = range_of_access(function, access);
  // The constant part of the address moves into the access. Half the range is left for what the
  // back end adds.
  if (access->opcode <= IR_STORE && fits_int32(2 * range.offset)) {
    access->operands[0] = range.base;
    access->access.offset = (int32_t)range.offset;
  }
  if (!is_plain_access(access))
    return 0;
  if (access->opcode == IR_LOAD)
    return load_constant(simplifier, access->type, range);
  if (access->opcode != IR_STORE)
    simplify_bytes(simplifier, value, access);
  else if (opcode_of(function, access->operands[1]) == IR_UNDEFINED)
    delete_instruction(function, value);
  else if (operand_if(simplifier, access->operands[1], IR_BITCAST))
    access->operands[1] = operand_if(simplifier, access->operands[1], IR_BITCAST);
  return 0;
}
