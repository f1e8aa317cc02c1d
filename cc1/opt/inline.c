// Decides which calls to inline.
//
// Inlining saves the call, and lets the other passes see the callee with this caller's arguments.
// It costs size. Callees are optimised first, so their true size is known, and each call may add as
// much as its frequency and its constant arguments justify. A function's only call adds nothing.
#include "cc1/opt/passes.h"

#include "cc1/diagnostics.h"
#include "cc1/opt/inline_body.h"
#include "cc1/opt/summary.h"
#include "cc1/opt/whole_file.h"

#define RARE_CALL 0.02f
#define BUSY_CALL 3.0f

enum {
  DEEPEST_INLINING = 64,
  LARGEST_CALLER = 6000,
  // Inlined frames add up, which a recursive caller would multiply.
  LARGEST_FREE_FRAME = 256,
  CONSTANT_ARGUMENT_BONUS = 12,
  SLOT_ARGUMENT_BONUS = 12,
  BUSY_CALL_FACTOR = 3,
  // An only call that adds less than this is inlined wherever it is.
  SLIGHT_GROWTH = 20,
};

// By level: how much one call may add, without and with `inline`.
static const struct { int plain, hinted; } growth_limits[] = {{0, 0}, {4, 30}, {18, 90}, {60, 250}};

// Even for calls that must be inlined: each function may call the one before it twice.
enum { MOST_GROWTH = 1000000, DEEPEST_REQUIRED_INLINING = 1000 };

typedef struct {
  IrFunction *function;
  Summary summary; // Of the caller, as it grows.
  uint32_t first_size, first_count;
} Inliner;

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

static bool has_one_call(const Global *global) {
  return global->call_count == 1 && !global->is_address_taken;
}

// Whether inlining here leaves the callee with no other use.
static bool is_only_call(const IrFunction *function, const Instruction *call,
                         const Global *callee) {
  for (uint32_t scope = call->scope; scope; scope = function->scopes.items[scope].parent)
    if (function->scopes.items[scope].inlined &&
        !has_one_call(function->scopes.items[scope].inlined))
      return false;
  return has_one_call(callee) && !function->global->is_always_inline;
}

static int limit_for(const Global *callee) {
  int level = code_options.for_size ? 0 : code_options.level;
  return callee->is_inline || callee->is_hot ? growth_limits[level].hinted
                                             : growth_limits[level].plain;
}

// A constant may fold parts of the body away, and a slot may become a register.
static int argument_bonus(const IrFunction *function, const Instruction *call) {
  int bonus = 0;
  for (uint32_t i = 1; i < call->list.count; i++) {
    Opcode opcode = opcode_of(function, operands_of(function, call)[i]);
    bonus += opcode == IR_CONSTANT ? CONSTANT_ARGUMENT_BONUS
             : opcode == IR_SLOT   ? SLOT_ARGUMENT_BONUS
                                   : 0;
  }
  return MIN(bonus, 2 * CONSTANT_ARGUMENT_BONUS);
}

// A body keeps a scope for each call that was inlined into it, even one of which no code is left.
// Down a long chain of calls, copying those would cost the square of its length, or worse.
static bool has_long_history(const Summary *summary) {
  enum { FREE_CALLS = 500, CALLS_PER_INSTRUCTION = 8 };
  return summary->inlined_depth >= DEEPEST_INLINING ||
         summary->inlined_count > FREE_CALLS + CALLS_PER_INSTRUCTION * summary->size;
}

// Inlined, it would get the caller's frame, and the caller's return address.
static bool uses_its_frame(const IrFunction *body) {
  return body->has_opcode[IR_ALLOCA] || body->has_opcode[IR_FRAME_ADDRESS] ||
         body->has_opcode[IR_STACK_ARGUMENTS];
}

static bool is_worth_inlining(const Inliner *inliner, const Instruction *call,
                              const IrFunction *body) {
  const IrFunction *function = inliner->function;
  const Global *callee = body->global, *caller = function->global;
  if (!code_options.inlines || callee->is_never_inline || body->is_unoptimized ||
      uses_its_frame(body) || body->stack_protection == PROTECT_ALWAYS ||
      has_long_history(&body->summary))
    return false;
  int growth = (int)body->summary.size - (int)instruction_size(call) - 1;
  if (caller->is_flattened || (growth <= 1 && body->summary.frame_size <= LARGEST_FREE_FRAME))
    return true;
  float frequency = block_at(function, call->block)->frequency;
  bool is_rare =
      frequency < RARE_CALL || callee->is_cold || caller->is_cold || body->summary.never_returns;
  if (inliner->summary.size + growth > MAX(LARGEST_CALLER, inliner->first_size * 3 / 2) ||
      body->summary.frame_size > MAX(LARGEST_FREE_FRAME, 4 * inliner->summary.frame_size))
    return false;
  // A small caller is worth more if it stays small enough to be inlined itself.
  bool is_small_caller =
      caller->call_count > 1 && (int)inliner->summary.size <= 3 * limit_for(caller);
  if (is_only_call(function, call, callee) &&
      (growth < SLIGHT_GROWTH || !(is_rare || is_small_caller)))
    return true;
  int limit = limit_for(callee);
  if (limit && frequency >= BUSY_CALL)
    limit = BUSY_CALL_FACTOR * limit + argument_bonus(function, call);
  else if (limit && callee->is_inline)
    limit += argument_bonus(function, call);
  return !is_rare && growth <= limit;
}

static uint32_t count_records(const IrFunction *function) {
  return function->instructions.count + function->scopes.count;
}

static bool has_room_for(const Inliner *inliner, const Instruction *call, const IrFunction *body) {
  if (body->summary.inlined_depth >= DEEPEST_REQUIRED_INLINING)
    fatal_at(call->position, "'always_inline' calls nest deeper than the limit of %d",
             DEEPEST_REQUIRED_INLINING);
  uint32_t growth = count_records(inliner->function) - inliner->first_count;
  if (growth + count_records(body) <= MOST_GROWTH)
    return true;
  if (body->global->is_always_inline)
    fatal_at(call->position, "inlining would add more than the limit of %d instructions",
             MOST_GROWTH);
  return false;
}

static bool consider_call(Inliner *inliner, Value value) {
  IrFunction *function = inliner->function;
  const Instruction *call = instruction_at(function, value);
  const Global *callee = callee_of(function, call);
  if (!callee || !callee->body || is_recursive(function, call, callee))
    return false;
  const IrFunction *body = finished_body(function, callee);
  if (callee->is_always_inline && !body)
    body = callee->body;
  else if (!callee->is_always_inline &&
           (!body || !is_optimized(function) || !has_final_definition(callee) || callee->is_opaque))
    return false;
  const char *obstacle = inlining_obstacle(function, call, body);
  if (obstacle && callee->is_always_inline) {
    if (!call->scope)
      error_at(call->position, "inlining failed in call to 'always_inline' '%.*s': %s",
               TEXT_ARGUMENTS(callee->name), obstacle);
    return false;
  }
  if (!callee->is_always_inline && (obstacle || !is_worth_inlining(inliner, call, body)))
    return !callee->is_inline_only && apply_summary(function, value, body);
  if (!has_room_for(inliner, call, body))
    return false;
  inliner->summary.size += body->summary.size;
  inliner->summary.frame_size += body->summary.frame_size;
  inline_body(function, value, body);
  return true;
}

// Going backward through a block keeps the part that each inlining splits off short.
static bool consider_calls(Inliner *inliner, Value start, Value end, bool only_required) {
  IrFunction *function = inliner->function;
  IndexVector calls = {0};
  each_block (block, function)
    each_instruction_backward (value, function, block) {
      const Instruction *call = instruction_at(function, value);
      const Global *callee = call->opcode == IR_CALL && value >= start && value < end
                                 ? callee_of(function, call)
                                 : NULL;
      if (callee && (callee->is_always_inline || !only_required))
        scratch_push(&calls, value);
    }
  bool has_changed = false;
  vector_each (call, &calls)
    has_changed |= consider_call(inliner, *call);
  return has_changed;
}

bool inline_calls(IrFunction *function) {
  if (is_optimized(function) ? !function->has_opcode[IR_CALL] : !function->calls_always_inline)
    return false;
  Inliner inliner = {function, summarize(function)};
  inliner.first_size = inliner.summary.size;
  inliner.first_count = count_records(function);
  LoopForest loops = find_loops(function);
  estimate_frequencies(function, &loops);
  bool has_changed = false;
  // Each round looks at the calls that the last one brought in, but after the first only at those
  // that must be inlined: the callees have already decided on the others.
  for (Value start = 1, end; start < (end = function->instructions.count); start = end)
    has_changed |= consider_calls(&inliner, start, end, start > 1 || !is_optimized(function));
  resolve_all_operands(function);
  remove_unreachable_blocks(function);
  return has_changed;
}
