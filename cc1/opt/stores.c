// Removes stores that nothing reads: those that are overwritten first, and those to a slot that is
// never read again.
#include "cc1/opt/passes.h"

#include "cc1/opt/alias.h"

enum { STEPS_PER_STORE = 60 };

static bool is_write(const Instruction *instruction) {
  return instruction->opcode >= IR_STORE && instruction->opcode <= IR_FILL_BYTES &&
         is_plain_access(instruction);
}

// Whether, on every path from `value`, the bytes die before anything can read them.
static bool dies_unread(const Aliases *aliases, Value value, MemoryRange range, int *steps_left) {
  const IrFunction *function = aliases->function;
  const Instruction *instruction = instruction_at(function, value);
  for (;; instruction = instruction_at(function, value = instruction->next)) {
    *steps_left -= instruction->opcode != IR_BIND;
    if (*steps_left < 0 || value == range.base || may_read(aliases, instruction, range))
      return false;
    if (is_write(instruction) && range_covers(range_of_access(function, instruction), range))
      return true;
    if (!instruction->next)
      break;
  }
  if (instruction->opcode >= IR_RETURN)
    return instruction->opcode == IR_RETURN &&
           opcode_of(function, root_of(aliases, range.base)) == IR_SLOT;
  each_successor (next, function, instruction->block)
    if (!dies_unread(aliases, block_at(function, *next)->first, range, steps_left))
      return false;
  return true;
}

// Storing back what was just loaded.
static bool changes_nothing(const Aliases *aliases, const Instruction *store, MemoryRange range) {
  const IrFunction *function = aliases->function;
  const Instruction *load = instruction_at(function, store->operands[1]), *between = store;
  if (store->opcode != IR_STORE || load->opcode != IR_LOAD || load->block != store->block ||
      !is_plain_access(load) || !range_covers(range_of_access(function, load), range))
    return false;
  for (int steps = 0; (between = instruction_at(function, between->previous)) != load;
       steps += between->opcode != IR_BIND)
    if (steps == STEPS_PER_STORE || may_write(aliases, between, range))
      return false;
  return true;
}

static bool *find_read_roots(const Aliases *aliases) {
  bool *is_read = PER_VALUE(bool, aliases->function);
  vector_each (instruction, &aliases->function->instructions)
    if (instruction->opcode == IR_LOAD || instruction->opcode == IR_COPY_BYTES)
      is_read[root_of(aliases, instruction->operands[instruction->opcode == IR_COPY_BYTES])] = true;
  return is_read;
}

bool remove_stores(IrFunction *function) {
  IndexVector order = remove_unreachable_blocks(function);
  Aliases aliases = analyze_aliases(function, &order);
  const bool *is_read = find_read_roots(&aliases);
  bool has_changed = false;
  vector_each (block, &order)
    each_instruction (value, function, *block) {
      const Instruction *store = instruction_at(function, value);
      if (!is_write(store))
        continue;
      MemoryRange range = range_of_access(function, store);
      Value root = root_of(&aliases, range.base);
      int steps_left = function->calls_returns_twice ? 0 : STEPS_PER_STORE;
      if (changes_nothing(&aliases, store, range))
        delete_instruction(function, value);
      else if ((opcode_of(function, root) == IR_SLOT && !aliases.has_escaped[root] &&
                !is_read[root]) ||
               dies_unread(&aliases, store->next, range, &steps_left))
        omit_store(function, value, root);
      else
        continue;
      has_changed = true;
    }
  return has_changed;
}
