// Joins virtual registers into bundles, so that the moves between them vanish: the most frequent
// moves first.
#include "cc1/x86/allocate/allocator.h"

#include "cc1/ir/sort.h"

// Real code needs a few. Past this, the rarer moves are left as they are.
enum { MOVES_PER_INSTRUCTION = 200 };

static bool ranges_overlap(const RangeVector *few, const RangeVector *many) {
  vector_each (range, few) {
    uint32_t at = find_range(many, range->from);
    if (at < many->count && many->items[at].from < range->to)
      return true;
  }
  return false;
}

// A range that touches one of the others just lengthens it, which is how a move's source usually
// meets a large bundle. Returns false if it touches none.
static bool extend_in_place(RangeVector *ranges, Range range) {
  uint32_t at = find_range(ranges, range.from);
  if (at < ranges->count && ranges->items[at].from == range.to)
    ranges->items[at].from = range.from;
  else if (at && ranges->items[at - 1].to == range.from)
    ranges->items[at - 1].to = range.to;
  else
    return false;
  return true;
}

// Returns how many ranges it had to move.
static uint32_t merge_ranges(RangeVector *into, RangeVector *from) {
  uint32_t left = 0;
  vector_each (range, from)
    if (!extend_in_place(into, *range))
      from->items[left++] = *range;
  uint32_t old = into->count;
  scratch_resize(into, old + left);
  while (left) {
    uint32_t to = old + left - 1;
    bool takes_old = old && into->items[old - 1].from > from->items[left - 1].from;
    into->items[to] = takes_old ? into->items[--old] : from->items[--left];
  }
  return into->count - old;
}

static void try_merging(Bundle *a, Bundle *b, int64_t *budget) {
  if (a->ranges.count < b->ranges.count)
    SWAP(a, b);
  if (a == b || a->recipe || b->recipe || ranges_overlap(&b->ranges, &a->ranges))
    return;
  *budget -= merge_ranges(&a->ranges, &b->ranges);
  a->uses.capacity += b->uses.capacity;
  a->type = ir_size(b->type) > ir_size(a->type) ? b->type : a->type;
  b->merged_into = a;
}

// What it would cost, relative to a move, if that source and the result had different registers.
static float affinity(const MachineFunction *function, const Machine *machine, Role role) {
  if (!is_virtual(machine->registers[role]) || !is_virtual(machine->registers[RESULT]))
    return 0;
  if (machine->opcode == M_MOVE)
    return 1;
  if (!is_tied(function, machine) || (role == SECOND && !machine_has(machine, MACHINE_COMMUTES)))
    return 0;
  bool could_be_lea = machine->opcode == M_ADD && machine->memory == NOT_IN_MEMORY;
  return could_be_lea ? 0 : role == FIRST ? 0.5f : 0.45f;
}

// A move within a bundle, and an undefined value, ask nothing of it.
static bool is_idle(const Machine *machine, Use use) {
  return machine->opcode == M_UNDEFINED ||
         (machine->opcode == M_MOVE && use.roles == (1 << RESULT | 1 << FIRST));
}

static void gather_uses(Allocator *allocator) {
  const MachineFunction *function = allocator->function;
  for (Register reg = FIRST_VIRTUAL; reg < function->virtuals.count; reg++) {
    Bundle *bundle = &allocator->bundles[reg];
    if (bundle->merged_into)
      continue;
    bundle->uses = (UseVector){SCRATCH(Use, bundle->uses.capacity), 0, bundle->uses.capacity};
    RangeVector fused = {bundle->ranges.items, 0, bundle->ranges.capacity};
    vector_each (range, &bundle->ranges)
      add_range(&fused, *range);
    bundle->ranges = fused;
  }
  for (uint32_t index = 0; index < allocator->index_count; index++) {
    const Machine *machine = machine_at(function, allocator->ids[index]);
    for (Role role = RESULT; role < REGISTER_ROLES; role++) {
      if (!is_virtual(machine->registers[role]))
        continue;
      UseVector *uses = &bundle_of(allocator, machine->registers[role])->uses;
      if (!uses->count || vector_last(uses).index != index)
        uses->items[uses->count++] = (Use){.index = index};
      vector_last(uses).roles |= 1 << role;
      vector_last(uses).is_late |= role != RESULT && is_read_late(function, machine, role);
      uses->count -= is_idle(machine, vector_last(uses));
    }
  }
}

void coalesce(Allocator *allocator) {
  const MachineFunction *function = allocator->function;
  Vector(uint64_t) keys = {0};
  for (uint32_t index = 0; index < allocator->index_count; index++) {
    const Machine *machine = machine_at(function, allocator->ids[index]);
    for (Role role = FIRST; role <= SECOND; role++) {
      float gain = affinity(function, machine, role) * frequency_at(allocator, index);
      if (gain > 0)
        // The lower half is inverted, so that among equal gains the earlier is tried first.
        scratch_push(&keys, weight_key(gain) | ~(2 * index + (role == SECOND)));
    }
  }
  sort_keys(keys.items, keys.count);
  int64_t budget = (int64_t)MOVES_PER_INSTRUCTION * allocator->index_count;
  for (uint32_t i = keys.count; i-- && budget >= 0;) {
    uint32_t choice = ~(uint32_t)keys.items[i];
    const Register *registers = machine_at(function, allocator->ids[choice / 2])->registers;
    try_merging(bundle_of(allocator, registers[RESULT]),
                bundle_of(allocator, registers[FIRST + choice % 2]), &budget);
  }
  gather_uses(allocator);
}
