// Decides which calls to inline, and learns what it can from the callees that stay.
#include "cc1/opt/passes.h"

#include "cc1/diagnostics.h"
#include "cc1/opt/inline_body.h"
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
};

// By level: how much one call may add, without and with `inline`.
static const struct { int plain, hinted; } growth_limits[] = {{0, 0}, {4, 30}, {18, 90}, {60, 250}};

typedef struct {
  IrFunction *function;
  Summary summary; // Of the caller, as it grows.
  uint32_t first_size;
} Inliner;

static Summary summarize(const IrFunction *function) {
  Summary summary = {.effects = EFFECTS_NONE, .never_returns = true};
  bool *is_counted = SCRATCH(bool, function->slots.count);
  vector_each (instruction, &function->instructions) {
    if (!instruction->block)
      continue;
    summary.size += instruction_size(instruction);
    summary.never_returns &= instruction->opcode != IR_RETURN;
    each_operand (operand, function, instruction)
      if (opcode_of(function, *operand) == IR_SLOT &&
          !is_counted[instruction_at(function, *operand)->index]) {
        is_counted[instruction_at(function, *operand)->index] = true;
        summary.frame_size += slot_at(function, *operand)->size;
      }
    bool is_call = instruction->opcode == IR_CALL;
    summary.has_loop |= is_call && instruction->flags & FLAG_MAY_NOT_RETURN;
    Effects effects =
        is_call ? instruction->effects
        : instruction->opcode == IR_TRAP || (has_side_effects(instruction) && instruction->next)
            ? EFFECTS_ANY
        : has_trait(instruction, TRAIT_READS) ? EFFECTS_READS
                                              : EFFECTS_NONE;
    summary.effects = MIN(summary.effects, effects);
  }
  return summary;
}

bool record_summary(IrFunction *function) {
  bool has_loop = false, *is_seen = PER_BLOCK(bool, function);
  IndexVector order = remove_unreachable_blocks(function);
  vector_each (block, &order) {
    is_seen[*block] = true;
    each_successor (next, function, *block)
      has_loop |= is_seen[*next];
  }
  function->summary = summarize(function);
  function->summary.has_loop |= has_loop;
  return false;
}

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

static bool is_worth_inlining(const Inliner *inliner, const Instruction *call,
                              const IrFunction *body) {
  const IrFunction *function = inliner->function;
  const Global *callee = body->global, *caller = function->global;
  if (!code_options.inlines || callee->is_never_inline || body->is_unoptimized ||
      body->has_opcode[IR_ALLOCA] || body->has_opcode[IR_FRAME_ADDRESS] ||
      body->stack_protection == PROTECT_ALWAYS)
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
  if (is_only_call(function, call, callee) && (growth < 20 || !(is_rare || is_small_caller)))
    return true;
  int limit = limit_for(callee);
  if (limit && frequency >= BUSY_CALL)
    limit = 3 * limit + argument_bonus(function, call);
  else if (limit && callee->is_inline)
    limit += argument_bonus(function, call);
  return !is_rare && growth <= limit;
}

static bool apply_summary(IrFunction *function, Value value, const IrFunction *body) {
  Instruction *call = instruction_at(function, value);
  if (body->summary.never_returns && !body->global->is_naked && !body->has_opcode[IR_ASM] &&
      !call->type && opcode_of(function, call->next) != IR_UNREACHABLE) {
    Builder builder = builder_before(function, value);
    split_block_before(function, call->next);
    builder.before = 0;
    build_stop(&builder, IR_UNREACHABLE);
    return true;
  }
  if (body->summary.effects <= call->effects || body->summary.never_returns ||
      body->global->is_naked || call->signature->stack_size)
    return false;
  call->effects = body->summary.effects;
  call->flags |= body->summary.has_loop ? FLAG_MAY_NOT_RETURN : 0;
  return true;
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
  LoopForest loops = find_loops(function);
  estimate_frequencies(function, &loops);
  bool has_changed = false;
  for (Value start = 1, end; start < (end = function->instructions.count); start = end)
    has_changed |= consider_calls(&inliner, start, end, start > 1 || !is_optimized(function));
  resolve_all_operands(function);
  remove_unreachable_blocks(function);
  return has_changed;
}
