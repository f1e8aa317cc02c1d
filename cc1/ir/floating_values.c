// The values that belong to no block: constants, and the addresses of globals and slots.
//
// Each is made only once in a function, so passes compare them as they do any values, by index.
#include "cc1/ir/ir.h"

#include "cc1/ir/probing.h"
#include "common/base/names.h"

static bool is_large_constant(const Instruction *instruction) {
  return instruction->opcode == IR_CONSTANT && instruction->type > IR_I64 &&
         ir_size(instruction->type) > 8;
}

// The entry of the table that holds a value equal to `wanted`, or the empty one where it belongs.
static Value *floating_entry(const IrFunction *function, const Instruction *wanted) {
  bool is_large = is_large_constant(wanted);
  uint64_t key = is_large ? hash_text((Text){(const char *)wanted->bytes, ir_size(wanted->type)})
                          : (uint64_t)wanted->integer;
  uint32_t hash = hash_mix(key, wanted->type);
  for (uint32_t step = 0;; step++) {
    uint32_t probe = probe_place(wanted->opcode == IR_CONSTANT ? key : hash, hash, step);
    Value *entry = &function->floating_values[probe & (function->floating_capacity - 1)];
    const Instruction *found = instruction_at(function, *entry);
    if (!*entry || (found->opcode == wanted->opcode && found->type == wanted->type &&
                    (is_large ? memcmp(found->bytes, wanted->bytes, ir_size(wanted->type)) == 0
                              : found->integer == wanted->integer)))
      return entry;
  }
}

static void grow_floating_table(IrFunction *function) {
  const Value *old = function->floating_values;
  uint32_t old_capacity = function->floating_capacity;
  function->floating_capacity = MAX(4 * old_capacity, 64);
  function->floating_values = ARENA_ARRAY(function->arena, Value, function->floating_capacity);
  for (uint32_t i = 0; i < old_capacity; i++)
    if (old[i])
      *floating_entry(function, instruction_at(function, old[i])) = old[i];
}

static Value floating_value(IrFunction *function, Instruction *wanted) {
  if (function->floating_count >= function->floating_capacity / 2)
    grow_floating_table(function);
  Value *entry = floating_entry(function, wanted);
  if (*entry)
    return *entry;
  if (is_large_constant(wanted))
    wanted->bytes = arena_copy(&permanent_arena, wanted->bytes, ir_size(wanted->type));
  function->floating_count++;
  return *entry = add_instruction(function, wanted);
}

Value integer_value(IrFunction *function, IrType type, int64_t integer) {
  if (type == IR_I128)
    return bytes_value(function, type, &(Int128){integer});
  unsigned unused = 64 - ir_bits(type);
  int64_t extended = (int64_t)((uint64_t)integer << unused) >> unused;
  return floating_value(function, &(Instruction){IR_CONSTANT, type, .integer = extended});
}

Value bytes_value(IrFunction *function, IrType type, const void *bytes) {
  uint8_t padded[16] = {0};
  // Its padding must not make equal constants differ.
  if (type == IR_F80)
    bytes = memcpy(padded, bytes, X87_STORED_SIZE);
  if (ir_size(type) > 8)
    return floating_value(function, &(Instruction){IR_CONSTANT, type, .bytes = bytes});
  memcpy(padded, bytes, ir_size(type));
  return integer_value(function, type, (int64_t)load64(padded));
}

Value zero_value(IrFunction *function, IrType type) {
  static const uint8_t zeros[LARGEST_VECTOR];
  return type <= IR_I64 ? integer_value(function, type, 0) : bytes_value(function, type, zeros);
}

Value filled_value(IrFunction *function, IrType type, const Instruction *fill) {
  uint8_t bytes[LARGEST_VECTOR];
  memset(bytes, (uint8_t)instruction_at(function, fill->operands[1])->integer, sizeof bytes);
  return bytes_value(function, type, bytes);
}

Value undefined_value(IrFunction *function, IrType type) {
  return floating_value(function, &(Instruction){IR_UNDEFINED, .type = type});
}

Value global_value(IrFunction *function, Global *global) {
  return floating_value(function, &(Instruction){IR_GLOBAL, IR_POINTER, .global = global});
}

Value new_slot(IrFunction *function, uint64_t size, unsigned align_log2) {
  Instruction address = {IR_SLOT, IR_POINTER, .index = function->slots.count};
  Slot slot = {size, align_log2, .address = add_instruction(function, &address)};
  vector_push_in(function->arena, &function->slots, slot);
  return slot.address;
}
