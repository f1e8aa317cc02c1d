// __builtin_constant_p and __builtin_object_size, which inlining may yet answer.
#include "cc1/opt/passes.h"

static bool answer_all(IrFunction *function, Opcode opcode) {
  bool has_changed = false;
  for (Value value = 1; function->has_opcode[opcode] && value < function->instructions.count;
       value++) {
    if (opcode_of(function, value) != opcode)
      continue;
    replace_value(function, value,
                  opcode == IR_OBJECT_SIZE ? last_object_size(function, value)
                                           : integer_value(function, IR_I32, 0));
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
