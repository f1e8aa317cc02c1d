// Decides whether a debugger that steps out of a call stops in the middle of the calling line.
//
// It does if a row of the line table starts at the return address, so we start one where GCC's
// unoptimised code has one. But where a line runs on from block to block, GCC numbers the blocks
// with discriminators, and gdb joins the rows of any line that has one. We write no discriminators,
// and leave those rows out instead.
#include "cc1/debug/annotator.h"

enum { MOST_EDGES = 4 }; // Where more meet, the others come from other lines.

// Jumps are no statements to GCC, and loads of variables have no position.
static Location find_line(const IrFunction *function, BlockId block, bool wants_last) {
  for (Value value = wants_last ? block_at(function, block)->last
                                : block_at(function, block)->first;
       value;) {
    const Instruction *instruction = instruction_at(function, value);
    if (instruction->position && instruction->opcode != IR_JUMP)
      return locate(instruction->position);
    value = wants_last ? instruction->previous : instruction->next;
  }
  return (Location){0};
}

static bool runs_on(const IrFunction *function, BlockId from, BlockId to) {
  Location line = find_line(function, from, true);
  return line.line && (is_same_line(line, find_line(function, to, false)) ||
                       is_same_line(line, find_line(function, to, true)));
}

// The first predecessor whose line runs on into the block, or 0.
static BlockId continued_block(const IrFunction *function, BlockId block) {
  for (uint32_t i = 0; i < MIN(predecessor_count(function, block), MOST_EDGES); i++)
    if (runs_on(function, predecessor_of(function, block, i), block))
      return predecessor_of(function, block, i);
  return 0;
}

// To GCC, all of a macro's expansion is at one column. The preprocessed text does not show macros,
// but people write these only in one.
static bool looks_like_macro(Position position) {
  enum { REACH = 400 };
  size_t before = MIN(locate(position).column - 1, REACH);
  static const char *const signs[] = {"__builtin_expect", "do {", "({"};
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    if (memmem(text_at(position) - before, before, signs[i], strlen(signs[i])))
      return true;
  return false;
}

// Of two blocks that run on into a third, the second takes the discriminator itself.
static bool has_discriminator(const IrFunction *function, BlockId block) {
  for (uint32_t i = 0; i < MIN(successor_count(function, block), MOST_EDGES); i++) {
    BlockId next = successor_of(function, block, i);
    if (runs_on(function, block, next) && continued_block(function, next) != block)
      return true;
  }
  return continued_block(function, block);
}

// Subtracting from a variable needs the register that the result came in, as do other arguments.
static bool moves_aside(const IrFunction *function, const Instruction *user, Value result) {
  if (user->opcode == IR_CALL)
    return count_operands(user) > 2;
  bool is_lopsided =
      user->opcode == IR_SUBTRACT || (user->opcode >= IR_SDIVIDE && user->opcode <= IR_UREMAINDER);
  return is_lopsided && user->operands[1] == result &&
         opcode_of(function, user->operands[0]) == IR_LOAD &&
         !instruction_at(function, user->operands[0])->position;
}

// So does a load through a pointer, and another call.
static bool takes_result_register(const IrFunction *function, const Instruction *instruction) {
  return instruction->opcode == IR_CALL ||
         (instruction->opcode == IR_LOAD &&
          instruction_at(function, instruction->operands[0])->block);
}

// GCC's code either goes straight from a call to the use of its result, or first puts that away as
// part of the call. The address that a result is stored at, it computes before the call.
static Position position_of_prompt_use(const IrFunction *function, Value call) {
  enum { FARTHEST = 12 };
  Position own = instruction_at(function, call)->position;
  bool is_prompt = true;
  Value result = call, value = call;
  for (int steps = 0; steps < FARTHEST && (value = instruction_at(function, value)->next);
       steps++) {
    const Instruction *next = instruction_at(function, value);
    if (!uses_value(function, next, result))
      is_prompt &= !takes_result_register(function, next);
    else if (next->position != own)
      return (is_prompt || next->opcode == IR_STORE) && !moves_aside(function, next, result)
                 ? next->position
                 : 0;
    else if (next->opcode == IR_TRUNCATE || result != call) // GCC never widens a narrow result.
      result = value;
    else
      break;
  }
  return 0;
}

Position stop_after_call(const IrFunction *function, Value call) {
  Position use = position_of_prompt_use(function, call);
  const Instruction *instruction = instruction_at(function, call);
  return use && !has_discriminator(function, instruction->block) &&
                 !looks_like_macro(instruction->position)
             ? use
             : 0;
}
