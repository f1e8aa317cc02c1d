// Removes loads whose value is already at hand.
//
// From each load, a search goes backward along every path until it meets a source: a store to the
// same bytes, an earlier load of them, a copy or a fill. Anything that may write them ends the
// search. If every path has a source, phis bring their values together. If just one way into the
// load's block lacks one, the load moves there, which takes it out of a loop whose other turns have
// the value.
#include "cc1/opt/passes.h"

#include "cc1/opt/alias.h"
#include "cc1/opt/value_bytes.h"

enum { STEPS_PER_LOAD = 400, MOST_PREDECESSORS = 16 };

// What the search for one load found at the end of a block.
typedef struct {
  uint32_t search;
  MemoryRange range; // Phis may have changed it on the way.
  Value source;      // The access that provides it; 0 if it comes from the predecessors.
  Value at_end;
} BlockState;

typedef struct {
  IrFunction *function;
  Aliases aliases;
  BlockState *states;
  uint32_t search;
  IrType type;
  int steps_left;
  bool has_passed_call;
} Finder;

#define BLOCKED UINT32_MAX // In place of a source: the bytes may have changed.
#define NO_GAP UINT32_MAX  // In place of a predecessor's index.

// ---- Searching ----

static bool can_take_from(IrType whole, IrType part, int64_t offset) {
  if (whole == IR_F80 || part == IR_F80)
    return whole == part;
  return ir_size(whole) == ir_size(part) ||
         (ir_size(part) <= 8 && (!ir_is_vector(whole) || offset % ir_size(part) == 0));
}

static bool provides(const Finder *finder, const Instruction *access, MemoryRange wanted) {
  const IrFunction *function = finder->function;
  MemoryRange range = range_of_access(function, access);
  if (!range_covers(range, wanted) || !is_plain_access(access))
    return false;
  if (access->opcode == IR_LOAD)
    return range.size == wanted.size && can_take_from(access->type, finder->type, 0);
  if (access->opcode == IR_STORE)
    return can_take_from(type_of_value(function, access->operands[1]), finder->type,
                         wanted.offset - range.offset);
  return access->opcode == IR_COPY_BYTES ? range.size <= INT32_MAX
                                         : opcode_of(function, access->operands[1]) == IR_CONSTANT;
}

// Searches upward from `value`. Returns the source, BLOCKED, or 0 at the top of the block.
static Value scan(Finder *finder, Value value, MemoryRange range) {
  for (const Instruction *instruction; value; value = instruction->previous) {
    instruction = instruction_at(finder->function, value);
    if (instruction->opcode == IR_PHI)
      return 0;
    finder->steps_left -= instruction->opcode != IR_BIND;
    if (value == range.base || finder->steps_left < 0)
      return BLOCKED;
    if (!has_trait(instruction, TRAIT_READS | TRAIT_WRITES))
      continue;
    if (is_access_opcode(instruction->opcode) && provides(finder, instruction, range))
      return value;
    if (may_write(&finder->aliases, instruction, range))
      return BLOCKED;
    finder->has_passed_call |= instruction->opcode >= IR_CALL;
  }
  return 0;
}

// The same place as a predecessor names it. A base in this block is a phi, or `scan` would have
// stopped.
static MemoryRange range_from(const Finder *finder, BlockId block, uint32_t index,
                              MemoryRange range) {
  const Instruction *base = instruction_at(finder->function, range.base);
  if (base->block != block)
    return range;
  return range_at(finder->function, operands_of(finder->function, base)[index], range.offset,
                  range.size, range.tag);
}

// A block that is met again is taken to have it: either that is so, or the whole search fails.
static bool is_available_at_end(Finder *finder, BlockId block, MemoryRange range) {
  IrFunction *function = finder->function;
  BlockState *state = &finder->states[block];
  if (state->search == finder->search)
    return state->range.base == range.base && state->range.offset == range.offset;
  *state =
      (BlockState){finder->search, range, scan(finder, block_at(function, block)->last, range)};
  if (state->source)
    return state->source != BLOCKED;
  for (uint32_t i = 0; i < predecessor_count(function, block); i++)
    if (!is_available_at_end(finder, predecessor_of(function, block, i),
                             range_from(finder, block, i, range)))
      return false;
  return block != ENTRY_BLOCK;
}

// ---- Building the value ----

static Value take_from(Finder *finder, Value source, MemoryRange range) {
  IrFunction *function = finder->function;
  resolve_operands(function, instruction_at(function, source));
  Instruction access = *instruction_at(function, source);
  int32_t offset = (int32_t)(range.offset - range_of_access(function, &access).offset);
  Builder builder = builder_before(function, access.opcode == IR_LOAD ? access.next : source);
  if (access.opcode == IR_COPY_BYTES)
    return build_load(&builder, finder->type, access.operands[1], (Access){.offset = offset});
  if (access.opcode == IR_FILL_BYTES)
    return filled_value(function, finder->type, &access);
  return extract_bytes(&builder, access.opcode == IR_LOAD ? source : access.operands[1], offset,
                       finder->type);
}

static Value value_at_end(Finder *finder, BlockId block);

// `known` gets the phi before its operands are sought, since a path around a loop leads back to it.
static Value value_at_start(Finder *finder, BlockId block, Value *known) {
  IrFunction *function = finder->function;
  if (predecessor_count(function, block) == 1)
    return value_at_end(finder, predecessor_of(function, block, 0));
  Value phi = *known = add_phi(function, block, finder->type), only = 0;
  bool has_several = false;
  for (uint32_t i = 0; i < predecessor_count(function, block); i++) {
    Value operand = resolve(function, value_at_end(finder, predecessor_of(function, block, i)));
    *operand_at(function, phi, i) = operand;
    has_several |= operand != phi && only && operand != only;
    only = operand == phi ? only : operand;
  }
  if (!has_several)
    replace_value(function, phi, only);
  return phi;
}

static Value value_at_end(Finder *finder, BlockId block) {
  BlockState *state = &finder->states[block];
  if (!state->at_end)
    state->at_end = state->source ? take_from(finder, state->source, state->range)
                                  : value_at_start(finder, block, &state->at_end);
  return state->at_end;
}

// ---- One load ----

// The first predecessor but `supplied` that lacks the value, or NO_GAP if none does.
static uint32_t find_gap(Finder *finder, BlockId block, MemoryRange range, uint32_t supplied) {
  const IrFunction *function = finder->function;
  finder->search++;
  if (supplied != NO_GAP)
    finder->states[predecessor_of(function, block, supplied)] =
        (BlockState){finder->search, range_from(finder, block, supplied, range), BLOCKED};
  for (uint32_t i = 0; i < predecessor_count(function, block); i++)
    if (i != supplied && !is_available_at_end(finder, predecessor_of(function, block, i),
                                              range_from(finder, block, i, range)))
      return i;
  return NO_GAP;
}

static void supply(Finder *finder, const Instruction *load, BlockId block) {
  BlockState *state = &finder->states[block];
  Builder builder = builder_before(finder->function, block_at(finder->function, block)->last);
  builder.position = load->position;
  builder.scope = load->scope;
  Access access = {(int32_t)state->range.offset, load->align_log2, .tag = load->access.tag};
  state->at_end = build_load(&builder, load->type, state->range.base, access);
}

static Value find_across_blocks(Finder *finder, const Dominators *dominators,
                                const Instruction *load, MemoryRange range) {
  IrFunction *function = finder->function;
  BlockId block = load->block;
  uint32_t count = predecessor_count(function, block);
  // A call on the way might not have returned, so ahead of one the load must be unable to fault.
  bool can_move = count > 1 && !code_options.for_size &&
                  (!finder->has_passed_call || is_always_readable(function, range));
  if (count == 0 || count > MOST_PREDECESSORS)
    return 0;
  uint32_t gap = find_gap(finder, block, range, NO_GAP);
  if (gap != NO_GAP) {
    BlockId lacking = predecessor_of(function, block, gap);
    if (!can_move || dominates(dominators, block, lacking) ||
        find_gap(finder, block, range, gap) != NO_GAP ||
        !fits_int32(finder->states[lacking].range.offset))
      return 0;
    supply(finder, load, lacking);
  }
  Value unused;
  return value_at_start(finder, block, &unused);
}

static bool remove_load(Finder *finder, const Dominators *dominators, Value value) {
  Instruction load = *instruction_at(finder->function, value);
  MemoryRange range = range_of_access(finder->function, &load);
  finder->type = load.type;
  finder->steps_left = STEPS_PER_LOAD;
  finder->has_passed_call = false;
  Value source = scan(finder, load.previous, range);
  if (source == BLOCKED)
    return false;
  Value known = source ? take_from(finder, source, range)
                       : find_across_blocks(finder, dominators, &load, range);
  if (known)
    replace_value(finder->function, value, known);
  return known;
}

bool remove_loads(IrFunction *function) {
  if (!function->has_opcode[IR_LOAD])
    return false;
  split_critical_edges(function, false);
  Dominators dominators = find_dominators(function);
  Finder finder = {function, analyze_aliases(function, &dominators.order),
                   PER_BLOCK(BlockState, function)};
  // A load that looks through a copy adds another, which in a loop could go on for ever.
  Value first_added = function->instructions.count;
  bool has_changed = false;
  vector_each (block, &dominators.order)
    each_instruction (value, function, *block)
      if (opcode_of(function, value) == IR_LOAD && value < first_added &&
          is_plain_access(instruction_at(function, value)))
        has_changed |= remove_load(&finder, &dominators, value);
  resolve_all_operands(function);
  tidy_blocks(function);
  return has_changed;
}
