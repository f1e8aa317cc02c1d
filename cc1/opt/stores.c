// Removes stores that make no difference.
//
// From each store, a short search goes forward along every path. The store is dead if each path
// overwrites its bytes, or returns from the frame that holds them, before anything may read them.
// So is a store to a slot that nothing ever reads, and one that writes back what is there already.
#include "cc1/opt/passes.h"

#include "cc1/opt/alias.h"

enum { STEPS_PER_STORE = 60 };

static bool is_write(const Instruction *instruction) {
  return is_write_opcode(instruction->opcode) && is_plain_access(instruction);
}

typedef struct {
  MemoryRange range;
  bool is_in_frame;
  int steps_left;
  // A debugger can be told that a variable in the frame is out of date. Other memory it always
  // shows, so it must not stop at these statements, nor in a call, while that lacks a store.
  IndexVector *passed_marks;
} Search;

// Whether, on every path from `value`, the bytes die before anything can read them.
static bool dies_unread(const Aliases *aliases, Value value, Search *search) {
  const IrFunction *function = aliases->function;
  MemoryRange range = search->range;
  const Instruction *instruction = instruction_at(function, value);
  for (;; instruction = instruction_at(function, value = instruction->next)) {
    search->steps_left -= instruction->opcode != IR_BIND;
    if (search->steps_left < 0 || value == range.base || may_read(aliases, instruction, range) ||
        (instruction->opcode == IR_CALL && !search->is_in_frame))
      return false;
    if (marks_statement(instruction) && !search->is_in_frame)
      scratch_push(search->passed_marks, value);
    if (is_write(instruction) && range_covers(range_of_access(function, instruction), range))
      return true;
    if (!instruction->next)
      break;
  }
  if (instruction->opcode >= IR_RETURN)
    return instruction->opcode == IR_RETURN && search->is_in_frame;
  each_successor (next, function, instruction->block)
    if (!dies_unread(aliases, block_at(function, *next)->first, search))
      return false;
  return true;
}

// Storing back what was just loaded. A store in between counts whatever its type: allocated memory
// takes the type of the last store, so this one may be there to bring the old value back.
static bool changes_nothing(const Aliases *aliases, const Instruction *store, MemoryRange range) {
  const IrFunction *function = aliases->function;
  const Instruction *load = instruction_at(function, store->operands[1]), *between = store;
  if (store->opcode != IR_STORE || load->opcode != IR_LOAD || load->block != store->block ||
      !is_plain_access(load) || !range_covers(range_of_access(function, load), range))
    return false;
  range.tag = (AliasTag){0};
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
  IndexVector marks = {0};
  vector_each (block, &order)
    each_instruction (value, function, *block) {
      const Instruction *store = instruction_at(function, value);
      if (!is_write(store))
        continue;
      MemoryRange range = range_of_access(function, store);
      Value root = root_of(&aliases, range.base);
      Search search = {range, opcode_of(function, root) == IR_SLOT,
                       function->calls_returns_twice ? 0 : STEPS_PER_STORE, &marks};
      uint32_t mark_count = marks.count;
      if (changes_nothing(&aliases, store, range)) {
        delete_instruction(function, value);
      } else if ((search.is_in_frame && !aliases.has_escaped[root] && !is_read[root]) ||
                 dies_unread(&aliases, store->next, &search)) {
        omit_store(function, value, root);
      } else {
        marks.count = mark_count;
        continue;
      }
      has_changed = true;
    }
  vector_each (mark, &marks)
    if (opcode_of(function, *mark) == IR_BIND)
      delete_instruction(function, *mark);
  return has_changed;
}
