// Value numbering: finds a computation that has been done already.
//
// In SSA form, two instructions with the same operation and operands have the same value. A hash
// table holds the latest of each kind, and one that dominates a new instruction takes its place.
#include "cc1/opt/simplify/simplifier.h"

#include "cc1/ir/probing.h"
#include "common/base/names.h"

static uint32_t hash_computation(const IrFunction *function, const Instruction *instruction) {
  uint64_t sum = 0; // The same in either order.
  each_operand (operand, function, instruction)
    sum += (uint64_t)*operand * (*operand + 0x9e3779b9);
  return (uint32_t)hash_mix(sum, instruction->opcode | instruction->type << 8 |
                                     instruction->condition << 16);
}

static bool is_same_computation(const IrFunction *function, const Instruction *a,
                                const Instruction *b) {
  if (a->opcode != b->opcode || a->type != b->type || a->condition != b->condition ||
      count_operands(a) != count_operands(b) || (a->opcode != IR_CALL && a->integer != b->integer))
    return false;
  const Value *left = operands_of(function, a), *right = operands_of(function, b);
  if (has_trait(a, TRAIT_COMMUTES) && left[0] == right[1] && left[1] == right[0])
    return true;
  return memcmp(left, right, count_operands(a) * sizeof(Value)) == 0;
}

static Value *table_entry(const Simplifier *simplifier, const Instruction *instruction) {
  uint32_t hash = hash_computation(simplifier->function, instruction), near = 0;
  each_operand (operand, simplifier->function, instruction)
    near += 2 * *operand;
  for (uint32_t step = 0;; step++) {
    uint32_t probe = probe_place(near + hash % 4, hash, step);
    Value *entry = &simplifier->numbered[probe & (simplifier->numbered_capacity - 1)];
    if (!*entry || is_same_computation(simplifier->function, peek(simplifier, *entry), instruction))
      return entry;
  }
}

// The twin may have been moved out from under a branch, so that it or an operand now overflows on
// paths that ignored its result. Once it stands for `value` too, only what holds of both is known.
static void keep_common_promises(Simplifier *simplifier, Value twin, Value value) {
  Instruction *kept = instruction_at(simplifier->function, twin);
  if (kept->opcode == IR_CALL)
    return;
  kept->flags &= peek(simplifier, value)->flags;
  Knowledge of_value = notes_of(simplifier, value)->knowledge;
  ValueNotes *notes = notes_of(simplifier, twin);
  notes->knowledge = either(notes->knowledge, of_value);
}

// The walk never comes back to a subtree, so an entry that does not dominate this place will
// dominate no later one, and gives way.
Value find_twin(Simplifier *simplifier, Value value) {
  const Instruction *instruction = peek(simplifier, value);
  if (simplifier->numbered_count >= simplifier->numbered_capacity * 3 / 4)
    return 0;
  Value *entry = table_entry(simplifier, instruction);
  const Instruction *twin = peek(simplifier, *entry);
  if (!*entry || *entry == value ||
      !dominates(&simplifier->dominators, twin->block, instruction->block)) {
    simplifier->numbered_count += !*entry;
    *entry = value;
    return 0;
  }
  keep_common_promises(simplifier, *entry, value);
  return *entry;
}
