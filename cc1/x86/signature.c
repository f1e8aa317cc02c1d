// Deals out registers and stack to the pieces of a call (System V x86-64 ABI, 3.2.3).
#include "cc1/x86/signature.h"

#include "common/base/arena.h"

const HardRegister argument_registers[GENERAL_ARGUMENT_REGISTERS] = {RDI, RSI, RDX, RCX, R8, R9};

static bool fits_registers(const Signature *signature, const Piece *pieces, unsigned count) {
  unsigned general = signature->general_count, vector = signature->vector_count;
  for (const Piece *piece = pieces; piece < pieces + count; piece++) {
    if (piece->is_copy || piece->type == IR_F80)
      return false;
    *(ir_is_integer(piece->type) ? &general : &vector) += 1;
  }
  return general <= GENERAL_ARGUMENT_REGISTERS && vector <= VECTOR_ARGUMENT_REGISTERS;
}

static void place_in_register(Signature *signature, Piece *piece) {
  piece->hard = ir_is_integer(piece->type) ? argument_registers[signature->general_count++]
                                           : XMM0 + signature->vector_count++;
}

static void place_on_stack(Signature *signature, Piece *piece) {
  unsigned size = piece->is_copy ? piece->copy_size : ir_size(piece->type);
  unsigned align_log2 = MAX(piece->align_log2, floor_log2(MAX(ir_size(piece->type), 8)));
  piece->hard = NO_REGISTER;
  piece->stack_offset = align_up(signature->stack_size, 1u << align_log2);
  signature->stack_size = piece->stack_offset + align_up(size, 8);
  signature->stack_align_log2 = MAX(signature->stack_align_log2, align_log2);
}

static void place_results(Signature *signature) {
  unsigned general = 0, vector = 0, x87 = 0;
  for (unsigned i = 0; i < signature->result_count; i++) {
    Piece *piece = &signature->results[i];
    if (ir_is_integer(piece->type))
      piece->hard = general++ ? RDX : RAX;
    else
      piece->hard = piece->type == IR_F80 ? ST0 + x87++ : XMM0 + vector++;
  }
}

void place_signature(Signature *signature) {
  signature->general_count = signature->vector_count = signature->stack_align_log2 = 0;
  signature->stack_size = 0;
  for (uint32_t first = 0, count; first < signature->parameter_count; first += count) {
    Piece *pieces = &signature->parameters[first];
    count = 1 + pieces->joins_next;
    bool in_registers = fits_registers(signature, pieces, count);
    for (uint32_t i = 0; i < count; i++)
      (in_registers ? place_in_register : place_on_stack)(signature, &pieces[i]);
  }
  place_results(signature);
}

const Signature *scalar_signature(IrType result, const IrType *parameters, unsigned count) {
  Signature *signature = NEW(Signature);
  signature->parameters = NEW_ARRAY(Piece, 2 * count);
  for (unsigned i = 0; i < count; i++) {
    if (parameters[i] == IR_I128)
      signature->parameters[signature->parameter_count++] = (Piece){IR_I64, .joins_next = true};
    signature->parameters[signature->parameter_count++].type =
        parameters[i] == IR_I128 ? IR_I64 : parameters[i];
  }
  signature->result_count = result == IR_I128 ? 2 : result != IR_VOID;
  signature->results[0].type = signature->results[1].type = result == IR_I128 ? IR_I64 : result;
  place_signature(signature);
  return signature;
}

static bool pieces_agree(const Piece *a, const Piece *b, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (a[i].type != b[i].type || a[i].is_copy != b[i].is_copy || a[i].copy_size != b[i].copy_size)
      return false;
  return true;
}

bool signatures_agree(const Signature *call, const Signature *definition) {
  bool counts_agree = definition->is_variadic
                          ? call->parameter_count >= definition->parameter_count
                          : call->parameter_count == definition->parameter_count;
  return counts_agree && call->result_count == definition->result_count &&
         pieces_agree(call->parameters, definition->parameters, definition->parameter_count) &&
         pieces_agree(call->results, definition->results, call->result_count);
}
