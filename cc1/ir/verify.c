// Checks that a function is well formed: its edges, its types, and that definitions dominate uses.
#include "cc1/ir/verify.h"

#include "cc1/ir/dominators.h"
#include "cc1/ir/dump.h"
#include "common/base/message.h"

typedef struct {
  IrFunction *function;
  const char *pass;
  Dominators dominators;
  bool *is_defined;
  BlockId block;
  Value value;
} Verifier;

static void require(const Verifier *verifier, bool holds, const char *fault) {
  if (holds)
    return;
  dump_function(verifier->function, verifier->pass);
  internal_error("after pass '%s', in function '%.*s', at b%u %%%u: %s", verifier->pass,
                 TEXT_ARGUMENTS(verifier->function->global->name), verifier->block, verifier->value,
                 fault);
}

static void verify_edges(Verifier *verifier, BlockId block, BlockId *last_seen_from) {
  const IrFunction *function = verifier->function;
  verifier->block = block;
  const Instruction *terminator = terminator_of(function, block);
  require(verifier, has_trait(terminator, TRAIT_TERMINATES), "no terminator");
  uint32_t count = successor_count(function, block);
  require(verifier, terminator->opcode != IR_JUMP || count == 1, "a jump needs one successor");
  require(verifier, terminator->opcode != IR_BRANCH || count == 2, "a branch needs two successors");
  require(verifier, terminator->opcode < IR_RETURN || count == 0, "an exit has a successor");
  each_successor (to, function, block) {
    require(verifier, last_seen_from[*to] != block, "a successor is listed twice");
    require(verifier, block_at(function, *to)->first, "a successor is empty");
    require(verifier, predecessor_index(function, *to, block) != UINT32_MAX, "a one-way edge");
    require(verifier,
            (terminator->opcode == IR_INDIRECT_JUMP) == (block_at(function, *to)->label != NULL),
            "an indirect jump and a label must go together");
    last_seen_from[*to] = block;
  }
  each_predecessor (from, function, block)
    require(verifier, find_block(&block_at(function, *from)->successors, block) != UINT32_MAX,
            "a predecessor has no such edge");
}

static bool pieces_fit(const IrFunction *function, const Value *values, const Piece *pieces,
                       uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (type_of_value(function, values[i]) != pieces[i].type)
      return false;
  return true;
}

static bool types_fit(const IrFunction *function, const Instruction *instruction) {
  const Value *operands = operands_of(function, instruction);
  uint32_t count = count_operands(instruction);
  IrType type = instruction->type, first = count ? type_of_value(function, operands[0]) : IR_VOID;
  IrType last = count ? type_of_value(function, operands[count - 1]) : IR_VOID;
  switch (instruction->opcode) {
  case IR_SHIFT_LEFT ... IR_ROTATE_RIGHT:
    return first == type && (last == type || last <= IR_I64);
  case IR_ADD ... IR_XOR:
  case IR_SMINIMUM ... IR_OFFSET:
    return first == type && last == type && ir_is_integer(ir_element(type));
  case IR_FADD ... IR_FSQUARE_ROOT:
    return first == type && last == type && ir_is_float(ir_element(type));
  case IR_COMPARE ... IR_UMUL_OVERFLOWS:
    return first == last;
  case IR_SELECT:
    return ir_is_integer(first) && last == type && type_of_value(function, operands[1]) == type;
  case IR_TRUNCATE:
    return ir_size(first) > ir_size(type);
  case IR_ZERO_EXTEND:
  case IR_SIGN_EXTEND:
    return ir_size(first) < ir_size(type);
  case IR_BITCAST:
    return ir_size(first) == ir_size(type);
  case IR_LOAD ... IR_COMPARE_EXCHANGE:
    return first == IR_POINTER;
  case IR_BRANCH:
  case IR_SWITCH:
    return ir_is_integer(first);
  case IR_CALL:
    return count == instruction->signature->parameter_count + 1 &&
           pieces_fit(function, operands + 1, instruction->signature->parameters, count - 1);
  case IR_RETURN:
    return count == function->signature->result_count &&
           pieces_fit(function, operands, function->signature->results, count);
  default:
    return true;
  }
}

static void verify_operand(const Verifier *verifier, const Instruction *user, uint32_t index) {
  const IrFunction *function = verifier->function;
  Value operand = operands_of(function, user)[index];
  const Instruction *definition = instruction_at(function, operand);
  require(verifier, user->opcode != IR_PHI || definition->type == user->type, "a phi mixes types");
  if (has_trait(definition, TRAIT_FLOATING))
    return;
  require(verifier, definition->block, "an operand was deleted");
  bool is_phi = user->opcode == IR_PHI;
  BlockId place = is_phi ? predecessor_of(function, user->block, index) : user->block;
  require(verifier,
          dominates(&verifier->dominators, definition->block, place) &&
              (is_phi || verifier->is_defined[operand]),
          "a definition does not dominate its use");
}

static void verify_instruction(Verifier *verifier, Value value) {
  const IrFunction *function = verifier->function;
  const Instruction *instruction = instruction_at(function, value);
  verifier->value = value;
  require(verifier, instruction->block == verifier->block, "in the wrong block");
  require(verifier, has_trait(instruction, TRAIT_TERMINATES) == !instruction->next,
          "a terminator before the end");
  const Instruction *previous = instruction_at(function, instruction->previous);
  require(verifier,
          instruction->opcode != IR_RESULT || instruction->previous == instruction->operands[0] ||
              previous->opcode == IR_RESULT,
          "a result does not follow its instruction");
  if (instruction->opcode == IR_PHI) {
    require(verifier,
            !instruction->previous || opcode_of(function, instruction->previous) == IR_PHI,
            "a phi is not at the top");
    require(verifier, instruction->list.count == predecessor_count(function, verifier->block),
            "a phi needs one operand for each predecessor");
  }
  for (uint32_t i = 0; i < count_operands(instruction); i++)
    verify_operand(verifier, instruction, i);
  require(verifier, types_fit(function, instruction), "the types do not fit");
  verifier->is_defined[value] = true;
}

void verify_function(IrFunction *function, const char *after_pass) {
  Verifier verifier = {function, after_pass, .is_defined = PER_VALUE(bool, function)};
  BlockId *last_seen_from = PER_BLOCK(BlockId, function);
  each_block (block, function)
    verify_edges(&verifier, block, last_seen_from);
  verifier.dominators = find_dominators(function);
  vector_each (block, &verifier.dominators.order) {
    verifier.block = *block;
    each_instruction (value, function, *block)
      verify_instruction(&verifier, value);
  }
}
