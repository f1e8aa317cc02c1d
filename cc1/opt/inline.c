// Decides which calls to inline.
#include "cc1/opt/passes.h"

#include "cc1/diagnostics.h"
#include "cc1/opt/inline_body.h"

enum { DEEPEST_INLINING = 64 };

// Whether the call already sits inside a copy of its callee, or too many copies of others.
static bool is_recursive(const IrFunction *function, const Instruction *call,
                         const Global *callee) {
  unsigned depth = 0;
  for (uint32_t scope = call->scope; scope; scope = function->scopes.items[scope].parent) {
    const Global *inlined = function->scopes.items[scope].inlined;
    if (inlined == callee || (inlined && ++depth == DEEPEST_INLINING))
      return true;
  }
  return callee == function->global;
}

void inline_calls(IrFunction *function) {
  if (!function->calls_always_inline)
    return;
  remove_unreachable_blocks(function);
  for (Value start = 1, end; start < (end = function->instructions.count); start = end)
    for (Value value = end; value-- > start;) {
      const Instruction *call = instruction_at(function, value);
      const Global *callee = call->opcode == IR_CALL ? callee_of(function, call) : NULL;
      if (!callee || !callee->is_always_inline || !callee->body ||
          is_recursive(function, call, callee))
        continue;
      const char *obstacle = inlining_obstacle(function, call, callee->body);
      if (obstacle)
        error_at(call->position, "inlining failed in call to 'always_inline' '%.*s': %s",
                 TEXT_ARGUMENTS(callee->name), obstacle);
      else
        inline_body(function, value, callee->body);
    }
  resolve_all_operands(function);
}
