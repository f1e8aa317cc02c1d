// Numbers the instructions, and finds where each register is alive.
//
// Each virtual register is followed backward from its uses to its definitions, so the cost is the
// total size of the live ranges rather than blocks times registers.
#include "cc1/x86/allocate/allocator.h"

#include "cc1/ir/sort.h"

enum { VISITS_PER_INSTRUCTION = 48, FREE_VISITS = 200000 };

static void number_instructions(Allocator *allocator) {
  const MachineFunction *function = allocator->function;
  uint32_t most = function->code.count + function->order.count, index = 0;
  allocator->ids = SCRATCH(MachineId, most);
  allocator->blocks = SCRATCH(BlockId, most);
  allocator->block_ranges = PER_BLOCK(Range, function->ir);
  vector_each (block, &function->order) {
    allocator->block_ranges[*block].from = read_point(index);
    allocator->blocks[index++] = *block;
    each_machine (id, function, *block) {
      const Machine *machine = machine_at(function, id);
      if (machine->opcode == M_BIND)
        continue;
      if (machine_has(machine, MACHINE_CALLS))
        scratch_push(&allocator->calls, index);
      for (Role role = RESULT; role < REGISTER_ROLES; role++)
        allocator->bundles[machine->registers[role]].uses.capacity++;
      allocator->ids[index] = id;
      allocator->blocks[index++] = *block;
    }
    allocator->block_ranges[*block].to = read_point(index);
  }
  allocator->index_count = index;
}

static void add_use(Allocator *allocator, Register reg, Use use) {
  UseVector *uses = &allocator->bundles[reg].uses;
  if (!uses->items)
    uses->items = SCRATCH(Use, uses->capacity);
  if (uses->count && vector_last(uses).index == use.index) {
    vector_last(uses).roles |= use.roles;
    vector_last(uses).is_late |= use.is_late;
  } else {
    uses->items[uses->count++] = use;
  }
}

// A hard register is alive only within a block: from its last write, or the top, to its last read.
static void note_registers(Allocator *allocator, uint32_t index, Point *written_at) {
  const MachineFunction *function = allocator->function;
  const Machine *machine = machine_at(function, allocator->ids[index]);
  const Implicit *implicit = implicit_registers(machine);
  RegisterSet writes = implicit ? implicit->writes : 0;
  each_register (hard, implicit ? implicit->reads : 0)
    mark_points(allocator->fixed[hard], (Range){written_at[hard], write_point(index)}, true);
  for (Role role = RESULT; role < REGISTER_ROLES; role++) {
    Register reg = machine->registers[role];
    bool is_late = reg && role != RESULT && is_read_late(function, machine, role);
    if (is_virtual(reg))
      add_use(allocator, reg, (Use){index, 1 << role, is_late});
    else if (reg && role == RESULT)
      writes |= REGISTER_BIT(reg);
    else if (reg)
      mark_points(allocator->fixed[reg], (Range){written_at[reg], write_point(index) + is_late},
                  true);
  }
  each_register (hard, writes) {
    written_at[hard] = write_point(index);
    mark_point(allocator->fixed[hard], write_point(index));
  }
}

static void find_uses(Allocator *allocator) {
  uint32_t words = point_set_words(allocator);
  for (Register hard = RAX; hard <= XMM15; hard++)
    allocator->fixed[hard] = SCRATCH(uint64_t, words);
  // Only parameters are read before they are written, and the entry block starts at 0.
  Point written_at[REGISTER_COUNT] = {0};
  for (uint32_t index = 0; index < allocator->index_count; index++)
    if (allocator->ids[index])
      note_registers(allocator, index, written_at);
  for (Register hard = RAX; hard <= XMM15; hard++)
    allocator->busy[hard] =
        arena_copy(&scratch_arena, allocator->fixed[hard], words * sizeof(uint64_t));
}

// Marks hold the number of the register that they are about, so they need no clearing.
typedef struct {
  Register defines, is_live_in, is_live_out, is_listed;
} BlockMarks;

typedef struct {
  Allocator *allocator;
  BlockMarks *marks;
  IndexVector pending;
  Vector(uint64_t) listed; // The blocks where the register appears, keyed by their start.
  int64_t budget;
} Search;

static void list_block(Search *search, Register reg, BlockId block) {
  if (search->marks[block].is_listed != reg)
    scratch_push(&search->listed,
                 (uint64_t)search->allocator->block_ranges[block].from << 32 | block);
  search->marks[block].is_listed = reg;
}

static void mark_live_in(Search *search, Register reg, BlockId block) {
  if (search->marks[block].is_live_in != reg)
    scratch_push(&search->pending, block);
  search->marks[block].is_live_in = reg;
}

static void find_live_blocks(Search *search, Register reg) {
  const Allocator *allocator = search->allocator;
  BlockMarks *marks = search->marks;
  search->listed.count = 0;
  vector_each (use, &allocator->bundles[reg].uses) {
    BlockId block = allocator->blocks[use->index];
    list_block(search, reg, block);
    if (use_reads(*use) && marks[block].defines != reg)
      mark_live_in(search, reg, block);
    if (use_writes(*use))
      marks[block].defines = reg;
  }
  while (search->pending.count) {
    BlockId block = vector_pop(&search->pending);
    each_predecessor (from, allocator->function->ir, block) {
      search->budget--;
      marks[*from].is_live_out = reg;
      list_block(search, reg, *from);
      if (marks[*from].defines != reg)
        mark_live_in(search, reg, *from);
    }
  }
  sort_keys(search->listed.items, search->listed.count);
}

static void build_ranges(Search *search, Register reg) {
  Bundle *bundle = &search->allocator->bundles[reg];
  const Use *use = bundle->uses.items, *end = use + bundle->uses.count;
  vector_each (key, &search->listed) {
    BlockId block = (BlockId)*key;
    Range whole = search->allocator->block_ranges[block], open = {whole.from, whole.from};
    for (; use < end && read_point(use->index) < whole.to; use++) {
      if (use_writes(*use) && !use_reads(*use)) {
        add_range(&bundle->ranges, open);
        open.from = write_point(use->index);
      }
      open.to = use_end(*use);
    }
    if (search->marks[block].is_live_out == reg)
      open.to = whole.to;
    add_range(&bundle->ranges, open);
  }
}

bool find_live_ranges(Allocator *allocator) {
  const MachineFunction *function = allocator->function;
  allocator->bundles = SCRATCH(Bundle, function->virtuals.count);
  number_instructions(allocator);
  find_uses(allocator);
  Search search = {allocator, PER_BLOCK(BlockMarks, function->ir),
                   .budget =
                       FREE_VISITS + (int64_t)VISITS_PER_INSTRUCTION * allocator->index_count};
  for (Register reg = FIRST_VIRTUAL; reg < function->virtuals.count && search.budget >= 0; reg++) {
    Bundle *bundle = &allocator->bundles[reg];
    bundle->type = function->virtuals.items[reg].type;
    bundle->recipe = function->virtuals.items[reg].recipe;
    if (!bundle->uses.count)
      continue;
    Use first = bundle->uses.items[0], last = vector_last(&bundle->uses);
    if (allocator->blocks[first.index] == allocator->blocks[last.index] &&
        !function->virtuals.items[reg].crosses_blocks) {
      bundle->ranges = (RangeVector){SCRATCH(Range, 1), 1, 1};
      bundle->ranges.items[0] = (Range){write_point(first.index), use_end(last)};
    } else {
      find_live_blocks(&search, reg);
      build_ranges(&search, reg);
    }
    // Each test of a register will read a word of points for every 64 that this spans.
    search.budget -= (2 * (int64_t)last.index - 2 * (int64_t)first.index) / 64;
  }
  return search.budget >= 0;
}
