// The register allocator for optimised code: its queue of pieces, and how each gets its register.
#include "cc1/x86/allocate/allocator.h"

#include "cc1/ir/sort.h"
#include "cc1/x86/frame.h"
#include "common/base/message.h"

#include <float.h>

#define MUST_HAVE_REGISTER FLT_MAX

enum {
  // Keeps very short pieces from outweighing everything, however rarely they run.
  LENGTH_BIAS = 40,
  MOST_EVICTIONS_AT_ONCE = 32,
  MOST_GENERATIONS = 5,
  SPLIT_STEPS_PER_INSTRUCTION = 300,
};

// ---- The queue: a heap of keys ----

static bool is_local(const Allocator *allocator, const LivePiece *piece) {
  return allocator->blocks[piece->ranges.items[0].from / 2] ==
         allocator->blocks[(vector_last(&piece->ranges).to - 1) / 2];
}

// Long pieces go first, since short ones fit the holes that they leave. Those within one block go
// in order, which colours them best. One that found no room waits until the others have their
// places.
static uint32_t priority_of(const Allocator *allocator, const LivePiece *piece) {
  // The three sorts of piece each have a band of their own, of this width.
  uint32_t most = (1 << 29) - 1;
  if (piece->has_waited)
    return MIN((uint32_t)(weight_key(piece->weight) >> 34), most);
  return is_local(allocator, piece) ? 2 * most - piece->ranges.items[0].from
                                    : 2 * most + piece->length;
}

static void enqueue(Allocator *allocator, const LivePiece *piece) {
  scratch_push(&allocator->queue, (uint64_t)priority_of(allocator, piece) << 32 | piece->number);
  uint64_t *heap = allocator->queue.items;
  for (uint32_t at = allocator->queue.count - 1; at && heap[(at - 1) / 2] < heap[at];
       at = (at - 1) / 2)
    SWAP(heap[at], heap[(at - 1) / 2]);
}

static LivePiece *dequeue(Allocator *allocator) {
  uint64_t *heap = allocator->queue.items, top = heap[0], moved = vector_pop(&allocator->queue);
  uint32_t at = 0;
  for (uint32_t child; (child = 2 * at + 1) < allocator->queue.count; at = child) {
    child += child + 1 < allocator->queue.count && heap[child + 1] > heap[child];
    if (heap[child] <= moved)
      break;
    heap[at] = heap[child];
  }
  heap[at] = moved;
  return allocator->pieces.items[(uint32_t)top];
}

// ---- Pieces ----

static bool is_smallest(const LivePiece *piece) {
  Use use = piece->uses.items[0];
  return piece->uses.count == 1 && piece->ranges.items[0].from >= read_point(use.index) &&
         vector_last(&piece->ranges).to <= use_end(use);
}

static float total_gain(const Allocator *allocator, const LivePiece *piece) {
  float gain = 0;
  vector_each (use, &piece->uses)
    gain += frequency_at(allocator, use->index) * (float)(use_reads(*use) + use_writes(*use));
  // What can be made anew is cheap to leave out: it needs no store, and often no load.
  return piece->bundle->recipe ? gain / 3 : gain;
}

LivePiece *add_piece(Allocator *allocator, Bundle *bundle, RangeVector ranges, UseVector uses) {
  if (!uses.count)
    return NULL;
  LivePiece *piece = SCRATCH(LivePiece, 1);
  *piece = (LivePiece){bundle, ranges, uses, .number = allocator->pieces.count,
                       .next_of_bundle = bundle->pieces};
  bundle->pieces = piece;
  vector_each (range, &ranges)
    piece->length += range->to - range->from;
  piece->weight = is_smallest(piece)
                      ? MUST_HAVE_REGISTER
                      : total_gain(allocator, piece) / (float)(piece->length + LENGTH_BIAS);
  scratch_push(&allocator->pieces, piece);
  enqueue(allocator, piece);
  return piece;
}

void assign_piece(Allocator *allocator, LivePiece *piece, HardRegister hard) {
  if (!allocator->owners[hard]) {
    allocator->owners[hard] = SCRATCH(uint32_t, 2 * allocator->index_count);
    allocator->starts[hard] = SCRATCH(uint64_t, point_set_words(allocator));
  }
  vector_each (range, &piece->ranges) {
    mark_points(allocator->busy[hard], *range, true);
    mark_point(allocator->starts[hard], range->from);
    allocator->owners[hard][range->from] = piece->number;
  }
  piece->hard = piece->bundle->last_hard = hard;
  allocator->used |= REGISTER_BIT(hard);
}

static void evict_piece(Allocator *allocator, LivePiece *piece) {
  vector_each (range, &piece->ranges) {
    mark_points(allocator->busy[piece->hard], *range, false);
    allocator->starts[piece->hard][range->from / 64] &= ~((uint64_t)1 << range->from % 64);
  }
  piece->hard = NO_REGISTER;
  enqueue(allocator, piece);
}

// The frequency of the calls that the piece lives through.
static float calls_crossed(const Allocator *allocator, const LivePiece *piece) {
  const IndexVector *calls = &allocator->calls;
  float frequency = 0;
  uint32_t low = 0;
  vector_each (range, &piece->ranges) {
    for (uint32_t high = calls->count; low < high;) {
      uint32_t middle = (low + high) / 2;
      if (write_point(calls->items[middle]) < range->from)
        low = middle + 1;
      else
        high = middle;
    }
    for (; low < calls->count && write_point(calls->items[low]) < range->to; low++)
      frequency += frequency_at(allocator, calls->items[low]);
  }
  return frequency;
}

// ---- Choosing a register ----

static bool meets(const uint64_t *points, const LivePiece *piece) {
  vector_each (range, &piece->ranges)
    if (first_point(points, *range) != NO_POINT)
      return true;
  return false;
}

typedef struct {
  RegisterSet set;
  float gains[REGISTER_COUNT]; // For those in the set: the moves that the choice would save.
} Hints;

// A move to or from `partner` would vanish if the piece took its register.
static void add_hint(const Allocator *allocator, Hints *hints, Register partner, float gain) {
  HardRegister hard = is_virtual(partner) ? bundle_of(allocator, partner)->last_hard : partner;
  if (!(hints->set & REGISTER_BIT(hard)))
    hints->gains[hard] = 0;
  hints->set |= REGISTER_BIT(hard);
  hints->gains[hard] += gain;
}

static void gather_hints(const Allocator *allocator, const LivePiece *piece, Hints *hints) {
  hints->set = 0;
  add_hint(allocator, hints, piece->bundle->last_hard,
           1e-3f * frequency_at(allocator, piece->uses.items[0].index));
  vector_each (use, &piece->uses) {
    const Machine *machine = instruction_of_use(allocator, *use);
    if (machine->opcode != M_MOVE && !is_tied(allocator->function, machine))
      continue;
    float gain = frequency_at(allocator, use->index) * (machine->opcode == M_ADD ? 0.1f : 1);
    unsigned partners = 1 << FIRST | machine_has(machine, MACHINE_COMMUTES) << SECOND;
    if (use->roles & partners && !use_writes(*use))
      add_hint(allocator, hints, machine->registers[RESULT], gain);
    for (Role role = FIRST; role <= SECOND && use_writes(*use) && !(use->roles & partners); role++)
      if (partners >> role & 1)
        add_hint(allocator, hints, machine->registers[role], gain);
  }
}

static HardRegister best_hint(const Hints *hints, RegisterSet among) {
  HardRegister best = NO_REGISTER;
  each_register (hard, hints->set & among)
    if (!best || hints->gains[hard] > hints->gains[best])
      best = hard;
  return best;
}

static HardRegister find_free_register(const Allocator *allocator, const LivePiece *piece,
                                       RegisterSet allowed, const Hints *hints) {
  // A register that must be saved costs nothing more once something else has used it.
  RegisterSet costless = CALLER_SAVED | allocator->used;
  while (allowed) {
    HardRegister hard = best_hint(hints, allowed);
    if (!hard)
      hard = preferred_register(allowed & costless ? allowed & costless : allowed);
    if (!meets(allocator->busy[hard], piece))
      return hard;
    allowed &= ~REGISTER_BIT(hard);
  }
  return NO_REGISTER;
}

typedef struct {
  LivePiece *pieces[MOST_EVICTIONS_AT_ONCE];
  uint32_t count;
  float heaviest, total;
} Victims;

static bool add_victim(Victims *victims, LivePiece *victim, float limit) {
  for (uint32_t i = 0; i < victims->count; i++)
    if (victims->pieces[i] == victim)
      return true;
  if (victim->weight >= limit || victims->count == MOST_EVICTIONS_AT_ONCE)
    return false;
  victims->pieces[victims->count++] = victim;
  victims->heaviest = MAX(victims->heaviest, victim->weight);
  victims->total += victim->weight;
  return true;
}

// Lists what is in the piece's way in a register. Returns false if any of it weighs `limit` or
// more.
static bool find_victims(const Allocator *allocator, const LivePiece *piece, HardRegister hard,
                         float limit, Victims *victims) {
  victims->count = 0;
  victims->heaviest = victims->total = 0;
  if (meets(allocator->fixed[hard], piece))
    return false;
  vector_each (range, &piece->ranges)
    for (Point at = range->from;
         at < range->to &&
         (at = first_point(allocator->busy[hard], (Range){at, range->to})) != NO_POINT;) {
      Point start = last_point(allocator->starts[hard], (Range){0, at + 1});
      LivePiece *victim = allocator->pieces.items[allocator->owners[hard][start]];
      if (!add_victim(victims, victim, limit))
        return false;
      at = victim->ranges.items[find_range(&victim->ranges, at)].to;
    }
  return true;
}

// Evicts the lightest pieces that stand in the way in any one register. Each weighs less than this
// one, so evictions cannot go round in a circle.
static HardRegister make_room(Allocator *allocator, const LivePiece *piece, RegisterSet allowed,
                              const Hints *hints) {
  Victims victims;
  HardRegister best = NO_REGISTER, hinted = best_hint(hints, allowed);
  float best_cost = 0;
  each_register (hard, allowed) {
    if (!find_victims(allocator, piece, hard, piece->weight, &victims))
      continue;
    float cost = (victims.heaviest + victims.total / 4) * (hard == hinted ? 0.7f : 1);
    if (!best || cost < best_cost) {
      best = hard;
      best_cost = cost;
    }
  }
  if (best && find_victims(allocator, piece, best, piece->weight, &victims))
    for (uint32_t i = 0; i < victims.count; i++)
      evict_piece(allocator, victims.pieces[i]);
  return best;
}

static void split_piece(Allocator *allocator, LivePiece *piece, RegisterSet allowed) {
  if (piece->weight == MUST_HAVE_REGISTER)
    internal_error("in register allocation of '%.*s': no register is left",
                   TEXT_ARGUMENTS(allocator->function->ir->global->name));
  piece->bundle->is_split = true;
  if (is_local(allocator, piece) || piece->generation >= MOST_GENERATIONS ||
      !split_by_region(allocator, piece, allowed))
    split_at_gaps(allocator, piece);
}

// Saving and restoring one more register on every call costs more than a slot around rare calls.
static bool is_too_costly(const Allocator *allocator, const LivePiece *piece, HardRegister hard) {
  if (REGISTER_BIT(hard) & (CALLER_SAVED | allocator->used))
    return false;
  float crossed = calls_crossed(allocator, piece);
  return crossed > 0 && piece->weight != MUST_HAVE_REGISTER &&
         (piece->bundle->recipe ? total_gain(allocator, piece) < 2 : crossed < 0.05f);
}

static void allocate_piece(Allocator *allocator, LivePiece *piece) {
  RegisterSet allowed = registers_for(allocator->function, piece->bundle->type);
  Hints hints;
  gather_hints(allocator, piece, &hints);
  HardRegister hard = find_free_register(allocator, piece, allowed, &hints);
  if (hard && is_too_costly(allocator, piece, hard)) {
    allowed &= CALLER_SAVED | allocator->used;
    hard = NO_REGISTER;
  } else if (!hard) {
    hard = make_room(allocator, piece, allowed, &hints);
  }
  if (hard) {
    assign_piece(allocator, piece, hard);
  } else if (!piece->has_waited) {
    piece->has_waited = true;
    enqueue(allocator, piece);
  } else {
    split_piece(allocator, piece, allowed);
  }
}

// The stretch of the function that can run, and return, before any call needs a frame.
static RangeVector find_frameless_region(const Allocator *allocator) {
  const MachineFunction *function = allocator->function;
  RangeVector region = {0};
  const bool *is_framed = allocator->calls.count ? find_framed_blocks(function->ir) : NULL;
  bool has_exit = false;
  if (is_framed)
    vector_each (block, &function->order)
      if (!is_framed[*block]) {
        add_range(&region, allocator->block_ranges[*block]);
        has_exit |= terminator_of(function->ir, *block)->opcode == IR_RETURN;
      }
  return has_exit ? region : (RangeVector){0};
}

// What lives through calls is split where the frame starts, so that it takes a saved register only
// from there on.
static void add_bundles(Allocator *allocator) {
  RangeVector frameless = find_frameless_region(allocator);
  for (Register reg = FIRST_VIRTUAL; reg < allocator->function->virtuals.count; reg++) {
    Bundle *bundle = &allocator->bundles[reg];
    if (bundle->merged_into || !bundle->ranges.count)
      continue;
    LivePiece whole = {bundle, bundle->ranges, bundle->uses}, *parts[2];
    uint32_t at = find_range(&frameless, bundle->ranges.items[0].from);
    bool starts_frameless =
        at < frameless.count && frameless.items[at].from <= bundle->ranges.items[0].from;
    bundle->is_split = starts_frameless && calls_crossed(allocator, &whole) > 0;
    if (bundle->is_split)
      split_by_ranges(allocator, &whole, &frameless, parts);
    else
      bundle->is_split = !add_piece(allocator, bundle, bundle->ranges, bundle->uses);
  }
}

bool allocate_by_priority(MachineFunction *function) {
  Allocator allocator = {.function = function};
  if (!find_live_ranges(&allocator))
    return false;
  allocator.has_folded = SCRATCH(bool, allocator.index_count);
  allocator.split_budget = (int64_t)SPLIT_STEPS_PER_INSTRUCTION * (allocator.index_count + 1000);
  find_live_bindings(&allocator);
  coalesce(&allocator);
  add_bundles(&allocator);
  while (allocator.queue.count) {
    LivePiece *piece = dequeue(&allocator);
    if (!piece->hard) // A split may have placed it already.
      allocate_piece(&allocator, piece);
  }
  rewrite_registers(&allocator);
  place_bindings(&allocator);
  return true;
}
