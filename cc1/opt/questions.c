// __builtin_constant_p and __builtin_object_size, which inlining may yet answer.
#include "cc1/opt/passes.h"

#include "cc1/opt/alias.h"

// The size of what a pointer starts at, or -1.
static int64_t allocated_size(const IrFunction *function, Value pointer) {
  const Instruction *origin = instruction_at(function, pointer);
  if (origin->opcode == IR_SLOT)
    return (int64_t)slot_at(function, pointer)->size;
  if (origin->opcode == IR_GLOBAL)
    return origin->global->size ? (int64_t)origin->global->size : -1;
  const Global *callee = origin->opcode == IR_CALL ? callee_of(function, origin) : NULL;
  int64_t size = 1, factor;
  if (origin->opcode == IR_ALLOCA)
    return is_integer_value(function, origin->operands[0], &size) ? size : -1;
  if (!callee || !callee->size_arguments[0])
    return -1;
  for (int i = 0; i < 2 && callee->size_arguments[i]; i++)
    if (callee->size_arguments[i] >= origin->list.count ||
        !is_integer_value(function, operands_of(function, origin)[callee->size_arguments[i]],
                          &factor) ||
        __builtin_mul_overflow(size, factor, &size))
      return -1;
  return size;
}

// The room in the whole object is an upper bound for a member's too, but no lower bound.
Value known_object_size(IrFunction *function, const Instruction *question) {
  enum { LEAST_IN_MEMBER = 3 };
  MemoryRange place = range_at(function, question->operands[0], 0, 0, (AliasTag){0});
  int64_t size = allocated_size(function, place.base);
  if (size < 0 || question->index == LEAST_IN_MEMBER)
    return 0;
  return integer_value(function, IR_I64, place.offset < 0 ? 0 : MAX(size - place.offset, 0));
}

static int64_t last_answer(const IrFunction *function, const Instruction *question) {
  if (question->opcode == IR_IS_CONSTANT || question->index >= 2)
    return 0;
  Value pointer = question->operands[0];
  while (opcode_of(function, pointer) == IR_OFFSET)
    pointer = instruction_at(function, pointer)->operands[0];
  int64_t size = allocated_size(function, pointer);
  return MAX(size, -1);
}

static bool answer_all(IrFunction *function, Opcode opcode) {
  bool has_changed = false;
  for (Value value = 1; function->has_opcode[opcode] && value < function->instructions.count;
       value++) {
    const Instruction *question = instruction_at(function, value);
    if (question->opcode != opcode)
      continue;
    replace_value(function, value,
                  integer_value(function, question->type, last_answer(function, question)));
    has_changed = true;
  }
  if (has_changed)
    resolve_all_operands(function);
  return has_changed;
}

// Sizes go first, since the headers ask whether a comparison with one is constant.
bool answer_questions(IrFunction *function) {
  bool has_sizes = answer_all(function, IR_OBJECT_SIZE);
  if (has_sizes && is_optimized(function))
    simplify(function);
  return answer_all(function, IR_IS_CONSTANT) || has_sizes;
}
