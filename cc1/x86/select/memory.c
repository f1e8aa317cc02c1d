// Selects loads, stores, atomics and short copies.
#include "cc1/x86/select/selector.h"

static void select_load(Selector *selector, Value value, const Instruction *load) {
  Address from = address_of_access(selector, load);
  if (load->type == IR_F80) {
    load_x87(selector, value, from);
    return;
  }
  Register result = define(selector, value);
  if (load->type == IR_I128) {
    emit(selector, machine_load(IR_I64, result, from));
    emit(selector, machine_load(IR_I64, result + 1, offset_address(from, 8)));
    return;
  }
  MachineOpcode opcode = load->type == IR_I8    ? M_ZERO_EXTEND_8
                         : load->type == IR_I16 ? M_ZERO_EXTEND_16
                                                : M_MOVE;
  emit_with_memory(selector, opcode, register_type(load->type), result, FIRST, from);
}

static bool reloads_target(const Selector *selector, Value value, const Instruction *store) {
  const Instruction *load = look(selector, value);
  return is_foldable_load(selector, value) && load->operands[0] == store->operands[0] &&
         load->access.offset == store->access.offset;
}

// `x = x op y` as one instruction on memory.
static bool select_update(Selector *selector, const Instruction *store) {
  const Instruction *operation = look(selector, store->operands[1]);
  MachineOpcode opcode = integer_machine_opcode(operation->opcode);
  if (!opcode || operation->type > IR_I64 || !is_private(selector, store->operands[1]) ||
      store->order || store->flags & FLAG_VOLATILE)
    return false;
  Value old = operation->operands[0], other = operation->operands[1];
  if (has_trait(operation, TRAIT_COMMUTES) && reloads_target(selector, other, store))
    SWAP(old, other);
  int64_t constant = 0;
  bool is_binary = operation->operand_count == 2,
       is_constant = is_binary && is_immediate(selector, other, &constant);
  bool is_shift = opcode >= M_SHIFT_LEFT && opcode <= M_ROTATE_RIGHT;
  if (!reloads_target(selector, old, store) ||
      (is_shift && (!is_constant || (uint64_t)constant >= ir_bits(operation->type))))
    return false;
  Machine update = machine_of(opcode, operation->type, 0, 0,
                              is_binary && !is_constant ? use(selector, other) : 0);
  if (is_constant)
    set_immediate(&update, constant);
  set_memory(&update, RESULT, address_of_access(selector, store));
  emit(selector, update);
  return true;
}

static void select_store(Selector *selector, const Instruction *store) {
  Value value = store->operands[1];
  const Instruction *stored = look(selector, value);
  IrType type = stored->type;
  if (select_update(selector, store))
    return;
  Address to = address_of_access(selector, store);
  if (type == IR_F80) {
    push_x87(selector, value);
    pop_x87(selector, to);
  } else if (type == IR_I128) {
    RegisterPair pair = use_pair(selector, value);
    emit(selector, machine_store(IR_I64, to, pair.low));
    emit(selector, machine_store(IR_I64, offset_address(to, 8), pair.high));
  } else if (stored->opcode == IR_CONSTANT && ir_size(type) <= 8 && fits_int32(stored->integer)) {
    set_immediate(emit(selector, machine_store(ir_as_integer(type), to, 0)), stored->integer);
  } else if (stored->opcode == IR_EXTRACT && !stored->index && ir_size(type) >= 4) {
    emit(selector, machine_store(ir_size(type) == 4 ? IR_F32 : IR_F64, to,
                                 use(selector, stored->operands[0])));
  } else {
    emit(selector, machine_store(type, to, use(selector, value)));
  }
}

static void emit_exchange(Selector *selector, MachineOpcode opcode, Register result,
                          const Instruction *atomic) {
  Machine machine = machine_of(opcode, look(selector, atomic->operands[1])->type, result,
                               use(selector, atomic->operands[1]), 0);
  set_memory(&machine, SECOND, address_of_access(selector, atomic));
  emit(selector, machine);
}

static void select_compare_exchange(Selector *selector, Value value, const Instruction *atomic) {
  Machine machine =
      machine_of(M_COMPARE_EXCHANGE, atomic->type, 0, use(selector, atomic->operands[2]), 0);
  set_memory(&machine, SECOND, address_of_access(selector, atomic));
  copy_value(selector, RAX, atomic->operands[1]);
  emit(selector, machine);
  emit_move(selector, atomic->type, define(selector, value), RAX);
}

// The widest type that fits in `size` bytes.
static IrType chunk_type(const Selector *selector, uint32_t size) {
  if (size >= 16 && may_use(selector, FEATURE_SSE2))
    return ir_vector_of(IR_F32, 16);
  return ir_integer_of_size(1u << floor_log2(MIN(size, 8)));
}

// Steps to the next chunk of a copy or fill. An odd tail overlaps the chunk before it.
static bool next_chunk(const Selector *selector, uint32_t size, uint32_t *offset, IrType *type) {
  *offset += ir_size(*type);
  uint32_t left = size - *offset;
  if (!left)
    return false;
  uint32_t rounded = is_power_of_two(left) ? left : 2u << floor_log2(left);
  *type = chunk_type(selector, rounded <= size ? rounded : left);
  *offset = MIN(*offset, size - ir_size(*type));
  return true;
}

void emit_copy_bytes(Selector *selector, Address to, Address from, uint32_t size) {
  if (size > LONGEST_INLINE_COPY) {
    Register target = use_address(selector, to), source = use_address(selector, from);
    emit_move(selector, IR_POINTER, RDI, target);
    emit_move(selector, IR_POINTER, RSI, source);
    emit_with_immediate(selector, M_MOVE, IR_I32, RCX, 0, size);
    emit_operation(selector, M_COPY_BYTES, IR_VOID, 0, 0, 0);
    return;
  }
  IrType type = IR_VOID;
  for (uint32_t offset = 0; next_chunk(selector, size, &offset, &type);) {
    Register chunk = new_virtual(selector->machine, type);
    emit(selector, machine_load(type, chunk, offset_address(from, offset)));
    emit(selector, machine_store(type, offset_address(to, offset), chunk));
  }
}

static void select_fill(Selector *selector, const Instruction *fill) {
  uint32_t size = look(selector, fill->operands[2])->integer;
  Address to = match_address(selector, fill->operands[0], 0);
  IrType type = IR_VOID, pattern_type = IR_VOID;
  Register pattern = 0;
  for (uint32_t offset = 0; next_chunk(selector, size, &offset, &type);) {
    Value constant = filled_value(selector->ir, type, fill);
    int64_t immediate;
    if (is_immediate(selector, constant, &immediate)) {
      set_immediate(emit(selector, machine_store(type, offset_address(to, offset), 0)), immediate);
      continue;
    }
    if (type != pattern_type)
      pattern = use(selector, constant);
    pattern_type = type;
    emit(selector, machine_store(type, offset_address(to, offset), pattern));
  }
}

void select_memory(Selector *selector, Value value) {
  const Instruction *access = look(selector, value);
  switch (access->opcode) {
  case IR_LOAD:
    select_load(selector, value, access);
    break;
  case IR_STORE:
    if (access->order == ORDER_SEQUENTIAL) // An exchange is the cheapest full barrier.
      emit_exchange(selector, M_EXCHANGE, new_virtual(selector->machine, IR_I64), access);
    else
      select_store(selector, access);
    break;
  case IR_COPY_BYTES: {
    Address to = match_address(selector, access->operands[0], 0);
    emit_copy_bytes(selector, to, match_address(selector, access->operands[1], 0),
                    look(selector, access->operands[2])->integer);
    break;
  }
  case IR_FILL_BYTES:
    select_fill(selector, access);
    break;
  case IR_ATOMIC_EXCHANGE:
  case IR_ATOMIC_ADD:
    emit_exchange(selector, access->opcode == IR_ATOMIC_ADD ? M_EXCHANGE_ADD : M_EXCHANGE,
                  define(selector, value), access);
    break;
  case IR_COMPARE_EXCHANGE:
    select_compare_exchange(selector, value, access);
    break;
  default:
    if (access->order == ORDER_SEQUENTIAL)
      emit_operation(selector, M_FENCE, IR_VOID, 0, 0, 0);
  }
}
