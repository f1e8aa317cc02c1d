// Says where a variable is, as a program for DWARF's stack machine.
#include "cc1/debug/annotator.h"
#include "cc1/x86/frame.h"
#include "common/dwarf/constants.h"

typedef struct {
  const Annotator *annotator;
  Buffer *bytes;
  const Global *symbol;
} Description;

static void put_operation(Description *description, int operation) {
  put_char(description->bytes, (char)operation);
}

static void put_with_offset(Description *description, int operation, int64_t offset) {
  put_operation(description, operation);
  put_sleb128(description->bytes, offset);
}

// The frame base is the canonical frame address, which the unwind tables give at every instruction.
static void put_slot_address(Description *description, uint32_t slot, int64_t offset) {
  const Frame *frame = &description->annotator->function->frame;
  offset += frame->slot_offsets[slot];
  if (frame->is_realigned)
    put_with_offset(description, DW_OP_breg0 + dwarf_register(frame->slot_base), offset);
  else
    put_with_offset(description, DW_OP_fbreg, offset - frame->incoming_offset);
}

// Turns the address of `size` bytes into the variable, which is `addend` more than they are.
static void put_addend(Description *description, unsigned size, int32_t addend) {
  if (!addend)
    return;
  put_operation(description, DW_OP_deref_size);
  put_operation(description, (int)size);
  put_with_offset(description, DW_OP_consts, addend);
  put_operation(description, DW_OP_plus);
  put_operation(description, DW_OP_stack_value);
}

static void put_register(Description *description, HardRegister hard, int32_t addend) {
  int number = dwarf_register(hard);
  if (addend) {
    put_with_offset(description, DW_OP_breg0 + number, addend);
    put_operation(description, DW_OP_stack_value);
  } else if (number < 32) {
    put_operation(description, DW_OP_reg0 + number);
  } else {
    put_operation(description, DW_OP_regx);
    put_operation(description, number);
  }
}

static void put_number(Description *description, const Instruction *constant, unsigned size,
                       int32_t addend) {
  if (ir_size(constant->type) > 8) {
    put_operation(description, DW_OP_implicit_value);
    put_operation(description, (int)size);
    put_bytes(description->bytes, constant->bytes, size);
    return;
  }
  int64_t value = (int64_t)((uint64_t)constant->integer + addend);
  if (value >= 0 && value < 32)
    put_operation(description, DW_OP_lit0 + (int)value);
  else
    put_with_offset(description, DW_OP_consts, value);
  put_operation(description, DW_OP_stack_value);
}

static void put_constant(Description *description, const Holding *holding, unsigned size) {
  const MachineFunction *function = description->annotator->function;
  const Instruction *constant = instruction_at(function->ir, holding->constant);
  if (constant->opcode == IR_CONSTANT) {
    put_number(description, constant, size, holding->addend);
  } else if (constant->opcode == IR_PARAMETER) {
    put_with_offset(description, DW_OP_fbreg,
                    function->ir->signature->parameters[constant->index].stack_offset);
    put_addend(description, size, holding->addend);
  } else if (constant->opcode == IR_GLOBAL && !description->bytes->length) {
    description->symbol = constant->global; // Only the start of an expression can be one.
    put_with_offset(description, DW_OP_consts, holding->addend);
    put_operation(description, DW_OP_plus);
    put_operation(description, DW_OP_stack_value);
  } else if (constant->opcode == IR_SLOT &&
             function->frame.slot_offsets[constant->index] != NO_SLOT_OFFSET) {
    put_slot_address(description, constant->index, holding->addend);
    put_operation(description, DW_OP_stack_value);
  }
}

// Of several places, the one that is likely to last longest keeps the list short.
static void put_holding(Description *description, const Holding *holding) {
  unsigned size = size_of_variable(description->annotator->ir, holding->variable);
  RegisterSet saved = holding->registers & CALLEE_SAVED;
  if (holding->constant) {
    put_constant(description, holding, size);
  } else if (holding->slot_plus_one && !saved) {
    put_slot_address(description, holding->slot_plus_one - 1, 0);
    put_addend(description, size, holding->addend);
  } else {
    put_register(description, __builtin_ctzll(saved ? saved : holding->registers), holding->addend);
  }
}

// Returns whether this variable or piece is anywhere.
static bool put_place(Description *description, uint32_t variable) {
  const Annotator *annotator = description->annotator;
  const SourceVariable *source = source_of(annotator->ir, variable);
  const Holding *holding =
      annotator->tracker.function ? find_holding(annotator->tracker.current, variable) : NULL;
  const VariableNode *node = &annotator->variables[variable];
  size_t start = description->bytes->length;
  if (node->slot_plus_one)
    put_slot_address(description, node->slot_plus_one - 1, 0);
  else if (holding)
    put_holding(description, holding);
  else if (source->stays_in_arguments && node->whole == variable &&
           !annotator->ir->variables.items[variable].scope)
    put_with_offset(description, DW_OP_fbreg, source->arrival->stack_offset);
  return description->bytes->length > start;
}

static void end_piece(Description *description, uint64_t size) {
  if (!size)
    return;
  put_operation(description, DW_OP_piece);
  put_uleb128(description->bytes, size);
}

static void put_pieces(Description *description, uint32_t whole) {
  const Annotator *annotator = description->annotator;
  uint64_t done = 0;
  bool is_anywhere = false;
  for (uint32_t index = annotator->variables[whole].next_piece; index;
       index = annotator->variables[index].next_piece) {
    const IrVariable *piece = &annotator->ir->variables.items[index];
    if (piece->offset < done)
      continue;
    end_piece(description, piece->offset - done);
    is_anywhere |= put_place(description, index);
    end_piece(description, size_of_variable(annotator->ir, index));
    done = piece->offset + size_of_variable(annotator->ir, index);
  }
  uint64_t size = source_of(annotator->ir, whole)->type->size;
  end_piece(description, size - MIN(done, size));
  if (!is_anywhere)
    description->bytes->length = 0;
}

// A variable-length array's variable holds its address. That makes a place in memory of a value.
static void put_dereference(Description *description) {
  Buffer *bytes = description->bytes;
  uint8_t first = bytes->bytes[0];
  if (first >= DW_OP_reg0 && first < DW_OP_breg0) {
    bytes->length = 0;
    put_with_offset(description, first - DW_OP_reg0 + DW_OP_breg0, 0);
  } else if ((uint8_t)bytes->bytes[bytes->length - 1] == DW_OP_stack_value) {
    bytes->length--;
  } else {
    put_operation(description, DW_OP_deref);
  }
}

Expression describe_location(const Annotator *annotator, uint32_t variable) {
  static _Thread_local Buffer bytes;
  Description description = {annotator, &bytes};
  bytes.length = 0;
  const VariableNode *node = &annotator->variables[variable];
  if (node->is_never_shown ||
      (node->outdated_bit && node->outdated_bit & annotator->tracker.current->outdated))
    return (Expression){0};
  if (!put_place(&description, variable))
    put_pieces(&description, variable);
  else if (source_of(annotator->ir, variable)->type->has_variable_size)
    put_dereference(&description);
  return (Expression){description.symbol, buffer_text(&bytes)};
}
