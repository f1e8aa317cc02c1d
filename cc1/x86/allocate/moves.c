// Finds the moves that carry each bundle that was split from one place to the next.
//
// Wherever a bundle is alive on both sides of a point or of an edge, but not in the same piece, it
// needs a move, a store or a load there.
#include "cc1/x86/allocate/allocator.h"

#include "cc1/ir/sort.h"

typedef struct {
  const Allocator *allocator;
  MoveVector moves;
} MoveFinder;

// ---- Where a bundle is ----

static void list_stays(Bundle *bundle) {
  Vector(uint64_t) keys = {0};
  Vector(Stay) stays = {0};
  for (LivePiece *piece = bundle->pieces; piece; piece = piece->next_of_bundle)
    for (uint32_t i = 0; piece->hard && i < piece->ranges.count; i++) {
      scratch_push(&keys, (uint64_t)piece->ranges.items[i].from << 32 | stays.count);
      scratch_push(&stays, (Stay){piece->ranges.items[i], piece});
    }
  sort_keys(keys.items, keys.count);
  vector_each (key, &keys)
    scratch_push(&bundle->stays, stays.items[(uint32_t)*key]);
}

LivePiece *piece_at(const Bundle *bundle, Point point) {
  if (!bundle->is_split)
    return bundle->pieces;
  for (uint32_t low = 0, high = bundle->stays.count; low < high;) {
    uint32_t middle = (low + high) / 2;
    const Stay *stay = &bundle->stays.items[middle];
    if (point < stay->range.from)
      high = middle;
    else if (point >= stay->range.to)
      low = middle + 1;
    else
      return stay->piece;
  }
  return NULL;
}

bool is_alive(const Bundle *bundle, Point point) {
  uint32_t at = find_range(&bundle->ranges, point);
  return at < bundle->ranges.count && bundle->ranges.items[at].from <= point;
}

// ---- Finding the moves ----

static void add_move(MoveFinder *finder, Move move) {
  if (move.from != move.to)
    scratch_push(&finder->moves, move);
}

// At an odd point a bundle only ever goes to its slot, or is written anew.
static void find_moves_in_blocks(MoveFinder *finder, Bundle *bundle) {
  const Allocator *allocator = finder->allocator;
  Point previous = NO_POINT;
  vector_each (stay, &bundle->stays)
    for (int side = 0; side < 2; side++) {
      Point point = side ? stay->range.to : stay->range.from;
      bool is_inside_block = point / 2 < allocator->index_count && allocator->ids[point / 2];
      if (point != previous && is_inside_block && (side || point % 2 == 0) &&
          is_alive(bundle, point - 1) && is_alive(bundle, point))
        add_move(finder,
                 (Move){point, bundle, piece_at(bundle, point - 1), piece_at(bundle, point)});
      previous = point;
    }
}

// A move on an edge goes at the top of its target if that has no other way in, and otherwise at the
// bottom of its source, which then has no other way out.
static void find_moves_on_edges(MoveFinder *finder, Bundle *bundle) {
  const Allocator *allocator = finder->allocator;
  const IrFunction *ir = allocator->function->ir;
  vector_each (range, &bundle->ranges)
    for (Point point = range->from; point < range->to;
         point = allocator->block_ranges[allocator->blocks[point / 2]].to) {
      BlockId block = allocator->blocks[point / 2];
      if (point != allocator->block_ranges[block].from)
        continue;
      LivePiece *to = piece_at(bundle, point);
      each_predecessor (from, ir, block) {
        Point end = allocator->block_ranges[*from].to - 1;
        add_move(finder, (Move){predecessor_count(ir, block) == 1 ? point : end, bundle,
                                piece_at(bundle, end), to});
      }
    }
}

// The slot is written either after each definition, or wherever a changed value leaves its
// register: whichever runs less often.
static void choose_stores(MoveFinder *finder, Bundle *bundle, uint32_t first_move) {
  const Allocator *allocator = finder->allocator;
  float at_definitions = 0, at_exits = 0;
  vector_each (use, &bundle->uses) {
    LivePiece *piece = use_writes(*use) ? piece_at(bundle, write_point(use->index)) : NULL;
    if (piece) {
      piece->is_dirty = true;
      at_definitions += frequency_at(allocator, use->index);
    }
  }
  Move *moves = finder->moves.items;
  uint32_t end = finder->moves.count;
  for (uint32_t i = first_move; i < end; i++)
    if (moves[i].from && moves[i].to)
      moves[i].to->is_dirty = true;
  for (uint32_t i = first_move; i < end; i++)
    if (!moves[i].to && moves[i].from->is_dirty)
      at_exits += frequency_at(allocator, moves[i].point / 2);

  bool stores_at_definitions = !bundle->recipe && at_definitions <= at_exits;
  bundle->is_stored_when_defined = stores_at_definitions;
  finder->moves.count = first_move;
  for (uint32_t i = first_move; i < end; i++)
    if (moves[i].to || (moves[i].from->is_dirty && !bundle->recipe && !stores_at_definitions))
      moves[finder->moves.count++] = moves[i];
  if (stores_at_definitions)
    vector_each (use, &bundle->uses)
      if (use_writes(*use) && is_alive(bundle, read_point(use->index + 1)))
        add_move(finder, (Move){read_point(use->index + 1), bundle,
                                piece_at(bundle, write_point(use->index)), NULL});
}

MoveVector find_moves(Allocator *allocator) {
  MoveFinder finder = {allocator};
  for (Register reg = FIRST_VIRTUAL; reg < allocator->function->virtuals.count; reg++) {
    Bundle *bundle = &allocator->bundles[reg];
    if (!bundle->is_split)
      continue;
    uint32_t first_move = finder.moves.count;
    list_stays(bundle);
    find_moves_in_blocks(&finder, bundle);
    find_moves_on_edges(&finder, bundle);
    choose_stores(&finder, bundle, first_move);
  }
  return finder.moves;
}
