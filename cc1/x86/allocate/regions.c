// Splits a piece by region: it keeps a register through the blocks where that pays, and lets go of
// it elsewhere, which is usually around calls and through loops that do not use it.
//
// The edges that leave one branch, or that enter one join, form a junction, and the value is either
// in the register on all of them or on none. Uses pull their junctions toward the register, and
// other holders of it push them away; a block that the value only passes through pulls its two
// junctions toward each other. Each force is the block's frequency. Junctions follow the forces
// until none changes its mind. The method is that of LLVM's greedy allocator.
#include "cc1/x86/allocate/allocator.h"

#include "cc1/ir/sort.h"

#define FORBIDDEN (-1e30f)

// The piece's part in one block.
typedef struct {
  Range range; // From its first point there to its last.
  float frequency;
  const Use *first_use, *end_use;
  uint32_t entry, exit; // Junctions; 0 where the piece does not reach that end of the block.
  float exit_share;     // Letting go costs less if the slot is still good.
  Point first_conflict, last_conflict;
  uint32_t next_link[2]; // The next passing part at its entry, and at its exit.
} Part;

typedef struct {
  float bias;
  int8_t choice; // 1 for the register, -1 for the slot, 0 while undecided.
  bool is_pending;
  uint32_t first_link; // See linked_part.
} Junction;

typedef struct {
  Allocator *allocator;
  const LivePiece *piece;
  Vector(Part) parts;
  Vector(Junction) junctions;
  IndexVector using_parts;
  IndexVector pending;
} Network;

// A map from the function's junctions to a network's, kept clear between uses.
static uint32_t junction_number(Network *network, uint32_t key, bool is_added) {
  uint32_t *number = &network->allocator->junction_numbers[key];
  if (is_added && !*number) {
    *number = network->junctions.count;
    scratch_push(&network->junctions, (Junction){0});
  }
  return is_added ? *number : (*number = 0);
}

// Critical edges have been split, so each edge belongs to one branch or to one join.
static void connect_part(Network *network, Part *part, bool is_added) {
  const IrFunction *ir = network->allocator->function->ir;
  BlockId block = network->allocator->blocks[part->range.from / 2];
  Range whole = network->allocator->block_ranges[block];
  BlockId next = successor_count(ir, block) == 1 ? successor_of(ir, block, 0) : 0;
  uint32_t entry =
      predecessor_count(ir, block) == 1 ? 2 * predecessor_of(ir, block, 0) + 1 : 2 * block;
  uint32_t exit = next && predecessor_count(ir, next) > 1 ? 2 * next : 2 * block + 1;
  entry = part->range.from == whole.from ? junction_number(network, entry, is_added) : 0;
  exit = part->range.to == whole.to ? junction_number(network, exit, is_added) : 0;
  if (is_added) {
    part->entry = entry;
    part->exit = exit;
  }
}

static void find_parts(Network *network) {
  const Allocator *allocator = network->allocator;
  const LivePiece *piece = network->piece;
  const Use *use = piece->uses.items, *end = use + piece->uses.count;
  BlockId last_block = 0;
  vector_each (range, &piece->ranges)
    for (Point from = range->from; from < range->to;
         from = allocator->block_ranges[last_block].to) {
      BlockId block = allocator->blocks[from / 2];
      if (block != last_block)
        scratch_push(&network->parts,
                     (Part){{from}, frequency_at(allocator, from / 2), use, .exit_share = 0.3f});
      Part *part = &vector_last(&network->parts);
      part->range.to = MIN(range->to, allocator->block_ranges[block].to);
      for (; use < end && read_point(use->index) < part->range.to; use++)
        part->exit_share = use_writes(*use) ? 1 : part->exit_share;
      part->end_use = use;
      last_block = block;
    }
  vector_each (part, &network->parts)
    if (part->first_use < part->end_use)
      scratch_push(&network->using_parts, part - network->parts.items);
  scratch_push(&network->junctions, (Junction){0});
  // The second round only clears the map again.
  for (int is_added = 1; is_added >= 0; is_added--)
    vector_each (part, &network->parts)
      connect_part(network, part, is_added);
}

static bool has_uses(const Part *part) {
  return part->first_use < part->end_use;
}

static bool is_passing(const Part *part) {
  return !has_uses(part) && part->first_conflict == NO_POINT && part->entry && part->exit;
}

// What it gains to have the value in the register at the part's entry, and at its exit.
static float entry_gain(const Part *part) {
  if (part->first_conflict < part->range.from + 2)
    return FORBIDDEN;
  bool reaches_use = has_uses(part) && part->first_conflict >= use_end(*part->first_use);
  return reaches_use ? part->frequency : -0.5f * part->frequency;
}

static float exit_gain(const Part *part) {
  if (part->last_conflict != NO_POINT && part->last_conflict + 2 >= part->range.to)
    return FORBIDDEN;
  bool follows_use = has_uses(part) && (part->last_conflict == NO_POINT ||
                                        part->last_conflict < read_point(part->end_use[-1].index));
  return follows_use ? part->exit_share * part->frequency : -part->frequency;
}

static void find_conflicts(Part *part, const uint64_t *conflicts) {
  part->first_conflict = first_point(conflicts, part->range);
  part->last_conflict =
      part->first_conflict == NO_POINT ? NO_POINT : last_point(conflicts, part->range);
}

static void apply_forces(Network *network, const uint64_t *conflicts, float passing_cost) {
  Junction *junctions =
      memset(network->junctions.items, 0, network->junctions.count * sizeof(Junction));
  for (uint32_t i = 0; i < network->parts.count; i++) {
    Part *part = &network->parts.items[i];
    find_conflicts(part, conflicts);
    if (!is_passing(part)) {
      junctions[part->entry].bias += entry_gain(part);
      junctions[part->exit].bias += exit_gain(part);
      continue;
    }
    for (int side = 0; side < 2 && part->entry != part->exit; side++) {
      Junction *junction = &junctions[side ? part->exit : part->entry];
      junction->bias -= passing_cost * part->frequency;
      part->next_link[side] = junction->first_link;
      junction->first_link = 2 * (i + 1) + side;
    }
  }
}

// A link is 2 * (the part's index + 1), plus 1 if the junction is at its exit; 0 ends the list.
static const Part *linked_part(const Network *network, uint32_t link) {
  return &network->parts.items[link / 2 - 1];
}

static uint32_t next_link(const Network *network, uint32_t link) {
  return linked_part(network, link)->next_link[link % 2];
}

static uint32_t other_junction(const Part *part, uint32_t link) {
  return link % 2 ? part->entry : part->exit;
}

static void reconsider(Network *network, uint32_t number) {
  Junction *junctions = network->junctions.items, *junction = &junctions[number];
  float force = junction->bias;
  for (uint32_t link = junction->first_link; link; link = next_link(network, link)) {
    const Part *part = linked_part(network, link);
    force += part->frequency * (float)junctions[other_junction(part, link)].choice;
    network->allocator->split_budget--;
  }
  int8_t choice = (int8_t)((force > 0) - (force < 0));
  if (choice == junction->choice)
    return;
  junction->choice = choice;
  for (uint32_t link = junction->first_link; link; link = next_link(network, link)) {
    uint32_t other = other_junction(linked_part(network, link), link);
    if (!junctions[other].is_pending && junctions[other].choice != choice)
      scratch_push(&network->pending, other);
    junctions[other].is_pending |= junctions[other].choice != choice;
  }
}

// The register spreads outward from the junctions that want it.
static void settle(Network *network) {
  Junction *junctions = network->junctions.items;
  network->pending.count = 0;
  for (uint32_t number = 1; number < network->junctions.count; number++) {
    junctions[number].choice = junctions[number].bias <= FORBIDDEN ? -1 : 0;
    if ((junctions[number].is_pending = junctions[number].bias > 0))
      scratch_push(&network->pending, number);
  }
  for (uint32_t next = 0; next < network->pending.count && next < 8 * network->junctions.count;
       next++) {
    junctions[network->pending.items[next]].is_pending = false;
    reconsider(network, network->pending.items[next]);
  }
}

// Returns the gain over keeping the value in its slot between blocks.
static float solve(Network *network, const uint64_t *conflicts, float passing_cost) {
  network->allocator->split_budget -= network->parts.count;
  apply_forces(network, conflicts, passing_cost);
  settle(network);
  float gain = 0;
  vector_each (part, &network->parts) {
    bool enters = network->junctions.items[part->entry].choice > 0,
         leaves = network->junctions.items[part->exit].choice > 0;
    if (is_passing(part))
      gain -= enters == leaves ? 0 : (leaves ? 1 : 0.5f) * part->frequency;
    else
      gain += (enters ? entry_gain(part) : 0) + (leaves ? exit_gain(part) : 0);
  }
  return gain;
}

// The register is held from the top to the last use before a conflict, and from the first use after
// one to the bottom.
static void add_part(const Part *part, bool enters, bool leaves, RangeVector *region) {
  Point start = part->range.from & ~1u;
  if (enters && leaves && part->first_conflict == NO_POINT) {
    add_range(region, part->range);
    return;
  }
  Point end = start + 2;
  for (const Use *use = part->first_use;
       use < part->end_use && use_end(*use) <= part->first_conflict; use++)
    end = MIN(read_point(use->index + 1), part->first_conflict);
  if (enters)
    add_range(region, (Range){start, end});
  start = part->range.to - 2;
  for (const Use *use = part->end_use;
       use-- > part->first_use &&
       (part->last_conflict == NO_POINT || read_point(use->index) > part->last_conflict);)
    start = read_point(use->index);
  if (leaves)
    add_range(region, (Range){start, part->range.to});
}

static RangeVector chosen_region(const Network *network) {
  RangeVector region = {0};
  vector_each (part, &network->parts)
    add_part(part, network->junctions.items[part->entry].choice > 0,
             network->junctions.items[part->exit].choice > 0, &region);
  return region;
}

// The most that a register could gain, going only by the blocks that use the value.
static float promise_of(Network *network, const uint64_t *conflicts) {
  float promise = 0;
  vector_each (index, &network->using_parts) {
    Part *part = &network->parts.items[*index];
    find_conflicts(part, conflicts);
    promise +=
        (part->entry ? MAX(entry_gain(part), 0) : 0) + (part->exit ? MAX(exit_gain(part), 0) : 0);
  }
  return promise;
}

// Tries the most promising registers. Returns the best, if any gains at all.
static HardRegister choose_register(Network *network, RegisterSet candidates, float *best_gain) {
  enum { MOST_TRIED = 5 };
  uint64_t *const *busy = network->allocator->busy, keys[REGISTER_COUNT];
  float promises[REGISTER_COUNT];
  uint32_t count = 0;
  // On a tie, the later register is the less crowded between the uses too.
  each_register (hard, candidates) {
    promises[hard] = promise_of(network, busy[hard]);
    keys[count++] = weight_key(promises[hard]) | (hard == network->piece->bundle->last_hard) << 9 |
                    !(CALLEE_SAVED & REGISTER_BIT(hard)) << 8 | hard;
  }
  sort_keys(keys, count);
  HardRegister best = NO_REGISTER;
  for (uint32_t tried = 0; tried < MIN(count, MOST_TRIED); tried++) {
    HardRegister hard = (uint8_t)keys[count - 1 - tried];
    float gain = promises[hard] > *best_gain ? solve(network, busy[hard], 0) : 0;
    if (gain > *best_gain) {
      best = hard;
      *best_gain = gain;
    }
  }
  return best;
}

bool split_by_region(Allocator *allocator, LivePiece *piece, RegisterSet candidates) {
  // A compact region ignores the present holders, and hopes to be busy enough to evict them.
  const float compact_passing_cost = 0.1f, compact_margin = 1.5f;
  const uint64_t *calls = call_points(allocator);
  if (allocator->split_budget < 0)
    return false;
  if (!allocator->junction_numbers)
    allocator->junction_numbers = SCRATCH(uint32_t, 2 * allocator->function->ir->blocks.count);
  Network network = {allocator, piece};
  find_parts(&network);

  float best_gain = 0;
  HardRegister best = choose_register(&network, candidates, &best_gain);
  bool is_compact = !piece->is_compact &&
                    promise_of(&network, calls) > compact_margin * best_gain &&
                    solve(&network, calls, compact_passing_cost) > compact_margin * best_gain;
  if (!is_compact && !best)
    return false;
  if (!is_compact)
    solve(&network, allocator->busy[best], 0);
  RangeVector region = chosen_region(&network);
  LivePiece *parts[2];
  split_by_ranges(allocator, piece, &region, parts);
  if (parts[0] && is_compact)
    parts[0]->is_compact = true;
  else if (parts[0])
    assign_piece(allocator, parts[0], best);
  return true;
}
