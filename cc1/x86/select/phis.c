// Leaves SSA form: each phi gets a register, and each predecessor moves its operand there.
//
// Critical edges have been split, so these moves run only on the way to that block. The allocator
// makes most of them vanish.
#include "cc1/x86/select/selector.h"

typedef struct {
  Value phi, operand;
  RegisterPair source; // Zero while the operand has not been read.
  Address x87_source;
} PhiMove;

// Moves are made one after another, so a source that is also a target is first set aside.
static void read_early(Selector *selector, PhiMove *move) {
  IrType type = look(selector, move->phi)->type;
  if (type == IR_F80) {
    move->x87_source = slot_address(selector->ir, new_spill_slot(selector->machine, type));
    push_x87(selector, move->operand);
    pop_x87(selector, move->x87_source);
  } else if (type == IR_I128) {
    RegisterPair pair = use_pair(selector, move->operand);
    move->source.low = compute(selector, M_MOVE, IR_I64, pair.low, 0);
    move->source.high = compute(selector, M_MOVE, IR_I64, pair.high, 0);
  } else if (look(selector, move->operand)->block) {
    move->source.low = use(selector, move->operand);
  }
}

static void finish_phi_move(Selector *selector, const PhiMove *move) {
  IrType type = look(selector, move->phi)->type;
  if (type == IR_F80) {
    load_x87(selector, move->phi, move->x87_source);
  } else if (type == IR_I128) {
    emit_move(selector, IR_I64, define(selector, move->phi), move->source.low);
    emit_move(selector, IR_I64, define(selector, move->phi) + 1, move->source.high);
  } else if (move->source.low) {
    emit_move(selector, type, define(selector, move->phi), move->source.low);
  } else {
    copy_value(selector, define(selector, move->phi), move->operand);
  }
}

// Whether the value's register belongs to a phi of `block`, as that of a free conversion may.
static bool is_phi_of(const Selector *selector, Value value, BlockId block) {
  const Instruction *source = look(selector, value);
  while (source->opcode == IR_TRUNCATE || is_free_extension(selector, source) ||
         is_free_cast(selector, source))
    source = look(selector, source->operands[0]);
  return source->type == IR_I128 || (source->opcode == IR_PHI && source->block == block);
}

void select_phi_moves(Selector *selector, BlockId target) {
  Vector(PhiMove) moves = {0};
  each_phi (phi, selector->ir, target) {
    PhiMove move = {phi, *operand_at(selector->ir, phi, selector->phi_indexes[selector->block])};
    if (move.operand == phi || !selector->facts[phi].uses)
      continue;
    read_early(selector, &move);
    if (move.source.low && !move.source.high && is_phi_of(selector, move.operand, target))
      move.source.low =
          compute(selector, M_MOVE, register_type(look(selector, phi)->type), move.source.low, 0);
    scratch_push(&moves, move);
  }
  vector_each (move, &moves)
    finish_phi_move(selector, move);
}
