// Alias analysis: whether two accesses can touch the same bytes. Any of these shows that they
// cannot.
//
// - They are at constant offsets from one pointer, and do not overlap.
// - Their types differ (C17 6.5p7). Allocated memory takes the type of each store, so this says
//   only that a load does not read a store of another type.
// - They point into different objects. C's pointer arithmetic never leaves an object, so each
//   pointer is traced back to a root: a slot, a global, a parameter, or something unknown.
// - One is into an object whose address has not escaped: it was never stored, passed to a call or
//   turned into a number. No pointer with another root, and no callee, can reach that.
#include "cc1/opt/alias.h"

#include "cc1/code_options.h"

// The root that a phi's operands share, or else the phi itself. An operand that comes around a loop
// has none yet in the first round: it is taken to agree, and another round must check that.
static Value root_of_phi(const Aliases *aliases, Value phi, bool *needs_round) {
  Value root = 0;
  each_operand (operand, aliases->function, instruction_at(aliases->function, phi)) {
    Value other = aliases->roots[*operand];
    if (!other)
      *needs_round = true;
    else
      root = !root || other == root ? other : phi;
  }
  return root;
}

// Returns whether another round is needed.
static bool update_roots(Aliases *aliases, const IndexVector *order) {
  const IrFunction *function = aliases->function;
  bool needs_round = false;
  vector_each (block, order)
    each_instruction (value, function, *block) {
      const Instruction *instruction = instruction_at(function, value);
      Value root = value, *known = &aliases->roots[value];
      if (instruction->opcode == IR_OFFSET)
        root = aliases->roots[instruction->operands[0]];
      else if (instruction->opcode == IR_PHI && instruction->type == IR_POINTER && *known != value)
        root = root_of_phi(aliases, value, &needs_round);
      needs_round |= *known && *known != root;
      *known = root;
    }
  return needs_round;
}

// Whether this use lets the pointer go nowhere that the analysis does not follow.
static bool keeps_pointer(const Aliases *aliases, Value user, const Value *operand) {
  const Instruction *instruction = instruction_at(aliases->function, user);
  switch (instruction->opcode) {
  case IR_LOAD:
  case IR_COMPARE:
  case IR_OBJECT_SIZE:
    return true;
  case IR_COPY_BYTES:
    return operand != &instruction->operands[2];
  case IR_OFFSET:
  case IR_STORE:
  case IR_FILL_BYTES:
    return operand == instruction->operands;
  default:
    return instruction->opcode == IR_PHI && aliases->roots[user] == aliases->roots[*operand];
  }
}

Aliases analyze_aliases(const IrFunction *function, const IndexVector *order) {
  enum { MOST_ROUNDS = 6 };
  uint32_t count = function->instructions.count;
  Aliases aliases = {function, count, PER_VALUE(Value, function), PER_VALUE(bool, function)};
  for (Value value = 1; value < count; value++)
    aliases.roots[value] = instruction_at(function, value)->block ? 0 : value;
  for (int round = 1; update_roots(&aliases, order); round++)
    if (round == MOST_ROUNDS) // Gives up: each phi becomes its own root, which settles everything.
      for (Value value = 1; value < count; value++)
        if (opcode_of(function, value) == IR_PHI)
          aliases.roots[value] = value;
  for (Value value = 1; value < count; value++)
    if (instruction_at(function, value)->block)
      each_operand (operand, function, instruction_at(function, value))
        if (!keeps_pointer(&aliases, value, operand))
          aliases.has_escaped[aliases.roots[*operand]] = true;
  return aliases;
}

// A pass may have replaced the root since, with a value that is derived from another.
Value root_of(const Aliases *aliases, Value pointer) {
  const IrFunction *function = aliases->function;
  for (;;) {
    const Instruction *instruction = instruction_at(function, pointer);
    if (instruction->opcode == IR_REPLACED)
      pointer = instruction->replacement;
    else if (pointer >= aliases->value_count && instruction->opcode == IR_OFFSET)
      pointer = instruction->operands[0];
    else if (pointer < aliases->value_count && aliases->roots[pointer] != pointer &&
             aliases->roots[pointer])
      pointer = aliases->roots[pointer];
    else
      return pointer;
  }
}

MemoryRange range_at(const IrFunction *function, Value pointer, int64_t offset, uint64_t size,
                     AliasTag tag) {
  for (;;) {
    const Instruction *step = instruction_at(function, pointer);
    int64_t constant;
    if (step->opcode == IR_REPLACED) {
      pointer = step->replacement;
    } else if (step->opcode == IR_OFFSET &&
               is_integer_value(function, step->operands[1], &constant) && fits_int32(constant)) {
      offset += constant;
      pointer = step->operands[0];
    } else {
      return (MemoryRange){pointer, offset, size, tag};
    }
  }
}

static uint64_t length_of(const IrFunction *function, const Instruction *access) {
  int64_t length;
  return is_integer_value(function, access->operands[2], &length)
             ? MIN((uint64_t)length, UNKNOWN_SIZE)
             : UNKNOWN_SIZE;
}

MemoryRange range_of_access(const IrFunction *function, const Instruction *access) {
  IrType type =
      access->opcode == IR_LOAD ? access->type : type_of_value(function, access->operands[1]);
  uint64_t size = access->opcode >= IR_COPY_BYTES ? length_of(function, access)
                  : type == IR_F80                ? X87_STORED_SIZE
                                                  : ir_size(type);
  return range_at(function, access->operands[0], access->access.offset, size, access->access.tag);
}

// An object that no pointer with another root can reach.
static bool is_private(const Aliases *aliases, Value root) {
  const Instruction *instruction = instruction_at(aliases->function, root);
  bool is_owned = instruction->opcode == IR_SLOT ||
                  (instruction->opcode == IR_GLOBAL && !instruction->global->is_address_taken) ||
                  (instruction->opcode == IR_PARAMETER && instruction->flags & FLAG_RESTRICT);
  return is_owned && root < aliases->value_count && !aliases->has_escaped[root];
}

typedef enum {
  ORIGIN_UNKNOWN,
  ORIGIN_CALLER, // It may point to a global, or where another parameter does.
  ORIGIN_GLOBAL,
  ORIGIN_HERE, // Made in this call, or `restrict`: no other known root leads to it.
} Origin;

static Origin origin_of(const IrFunction *function, Value root) {
  const Instruction *instruction = instruction_at(function, root);
  const Global *callee = instruction->opcode == IR_CALL ? callee_of(function, instruction) : NULL;
  if (instruction->opcode == IR_SLOT || instruction->opcode == IR_ALLOCA ||
      (callee && callee->is_malloc))
    return ORIGIN_HERE;
  if (instruction->opcode == IR_PARAMETER)
    return instruction->flags & FLAG_RESTRICT ? ORIGIN_HERE : ORIGIN_CALLER;
  // An alias, or a name that the linker may make into one, is another name for some object.
  bool is_distinct = instruction->opcode == IR_GLOBAL && !instruction->global->alias_target &&
                     instruction->global->binding != BINDING_WEAK;
  return is_distinct ? ORIGIN_GLOBAL : ORIGIN_UNKNOWN;
}

static bool is_constant_object(const IrFunction *function, Value root) {
  const Instruction *instruction = instruction_at(function, root);
  return instruction->opcode == IR_GLOBAL && instruction->global->is_read_only;
}

bool may_overlap(const Aliases *aliases, MemoryRange a, MemoryRange b) {
  if (a.base == b.base)
    return a.offset < b.offset + (int64_t)b.size && b.offset < a.offset + (int64_t)a.size;
  if ((a.tag.class && b.tag.class && a.tag.class != b.tag.class) ||
      (a.tag.field && b.tag.field && a.tag.field != b.tag.field))
    return false;
  Value root_a = root_of(aliases, a.base), root_b = root_of(aliases, b.base);
  if (root_a == root_b)
    return true;
  if (is_private(aliases, root_a) || is_private(aliases, root_b))
    return false;
  Origin origin_a = origin_of(aliases->function, root_a),
         origin_b = origin_of(aliases->function, root_b);
  if (!origin_a || !origin_b)
    return true;
  if (origin_a == ORIGIN_HERE || origin_b == ORIGIN_HERE)
    return false;
  return origin_a == ORIGIN_CALLER || origin_b == ORIGIN_CALLER;
}

// Whether other functions and other threads may reach it, or a longjmp come back to it.
static bool is_shared(const Aliases *aliases, MemoryRange range) {
  Value root = root_of(aliases, range.base);
  return aliases->function->calls_returns_twice || opcode_of(aliases->function, root) != IR_SLOT ||
         !is_private(aliases, root);
}

bool may_write(const Aliases *aliases, const Instruction *instruction, MemoryRange range) {
  bool writes;
  if (is_write_opcode(instruction->opcode) && !instruction->order)
    writes = may_overlap(aliases, range_of_access(aliases->function, instruction), range);
  else if (instruction->opcode == IR_LOAD) // After an acquire, what other threads wrote shows.
    writes = instruction->order > ORDER_RELAXED && is_shared(aliases, range);
  else if (instruction->opcode == IR_CALL)
    writes = !instruction->effects && is_shared(aliases, range);
  else
    writes = has_trait(instruction, TRAIT_WRITES) && has_side_effects(instruction) &&
             (instruction->opcode == IR_STORE || is_shared(aliases, range));
  return writes && !is_constant_object(aliases->function, root_of(aliases, range.base));
}

bool may_read(const Aliases *aliases, const Instruction *instruction, MemoryRange range) {
  const IrFunction *function = aliases->function;
  if (instruction->opcode == IR_LOAD)
    return may_overlap(aliases, range_of_access(function, instruction), range) ||
           instruction->order;
  if (instruction->opcode == IR_COPY_BYTES)
    return may_overlap(aliases,
                       range_at(function, instruction->operands[1], 0,
                                length_of(function, instruction), (AliasTag){0}),
                       range);
  if (instruction->opcode == IR_CALL && instruction->effects == EFFECTS_NONE &&
      !has_side_effects(instruction))
    return false;
  return ((has_trait(instruction, TRAIT_READS) && !is_pure(instruction)) ||
          (instruction->opcode == IR_STORE && instruction->order)) &&
         is_shared(aliases, range);
}

static bool may_be_absent(const Global *global) {
  return global->binding == BINDING_WEAK || global->is_weak_reference;
}

bool is_always_readable(const IrFunction *function, MemoryRange range) {
  const Instruction *base = instruction_at(function, range.base);
  uint64_t size = base->opcode == IR_SLOT ? function->slots.items[base->index].size
                  : base->opcode == IR_GLOBAL && !may_be_absent(base->global) ? base->global->size
                                                                              : 0;
  return range.offset >= 0 && range.offset + range.size <= size;
}

bool is_never_null(const IrFunction *function, Value value) {
  const Instruction *pointer = instruction_at(function, value);
  if (pointer->opcode == IR_OFFSET)
    pointer = instruction_at(function, pointer->operands[0]);
  if (pointer->opcode == IR_GLOBAL)
    return !may_be_absent(pointer->global) && !code_options.keeps_null_checks;
  return pointer->opcode == IR_SLOT || pointer->opcode == IR_ALLOCA;
}
