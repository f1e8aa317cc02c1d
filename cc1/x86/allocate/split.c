// Cutting a piece into smaller ones.
#include "cc1/x86/allocate/allocator.h"

// Adds to `into` the part of the ranges that lies within `window`.
static void add_clipped(RangeVector *into, const RangeVector *ranges, Range window) {
  for (uint32_t i = find_range(ranges, window.from);
       i < ranges->count && ranges->items[i].from < window.to; i++)
    add_range(into, (Range){MAX(ranges->items[i].from, window.from),
                            MIN(ranges->items[i].to, window.to)});
}

void split_by_ranges(Allocator *allocator, const LivePiece *piece, const RangeVector *region,
                     LivePiece *parts[2]) {
  RangeVector ranges[2] = {0};
  UseVector uses[2] = {0};
  Point outside = 0;
  for (uint32_t i = find_range(region, piece->ranges.items[0].from);
       i < region->count && outside < vector_last(&piece->ranges).to; i++) {
    add_clipped(&ranges[1], &piece->ranges, (Range){outside, region->items[i].from});
    add_clipped(&ranges[0], &piece->ranges, region->items[i]);
    outside = align_up(region->items[i].to, 2); // No register can be filled during an instruction.
  }
  add_clipped(&ranges[1], &piece->ranges, (Range){outside, NO_POINT});
  vector_each (use, &piece->uses) {
    uint32_t at = find_range(region, read_point(use->index));
    bool is_inside = at < region->count && region->items[at].from <= read_point(use->index);
    scratch_push(&uses[!is_inside], *use);
  }
  for (int side = 0; side < 2; side++)
    if ((parts[side] = add_piece(allocator, piece->bundle, ranges[side], uses[side])))
      parts[side]->generation = piece->generation + 1;
}

static void add_group(Allocator *allocator, const LivePiece *piece, Use *first, Use *end) {
  if (end - first == 1 && can_fold(allocator, piece->bundle, *first)) {
    allocator->has_folded[first->index] = true;
    return;
  }
  RangeVector ranges = {0};
  add_clipped(&ranges, &piece->ranges,
              (Range){read_point(first->index) + !use_reads(*first), use_end(end[-1])});
  add_piece(allocator, piece->bundle, ranges, (UseVector){first, end - first, end - first});
}

static bool is_other_block(const Allocator *allocator, const Use *use) {
  return allocator->blocks[use[-1].index] != allocator->blocks[use->index];
}

static bool follows_call(const Allocator *allocator, const Use *use) {
  return first_point(call_points(allocator),
                     (Range){write_point(use[-1].index), read_point(use->index)}) != NO_POINT;
}

// Cuts between blocks; failing that, at calls; failing that, at the longer gaps.
void split_at_gaps(Allocator *allocator, LivePiece *piece) {
  Use *first = piece->uses.items, *end = first + piece->uses.count;
  bool has_blocks = false, has_calls = false;
  for (const Use *use = first + 1; use < end; use++) {
    has_blocks |= is_other_block(allocator, use);
    has_calls |= !has_blocks && follows_call(allocator, use);
  }
  bool has_loose_ends = piece->ranges.items[0].from < read_point(first->index) ||
                        vector_last(&piece->ranges).to > use_end(end[-1]);
  uint32_t average =
      piece->uses.count > 1 ? (end[-1].index - first->index) / (piece->uses.count - 1) : 0;
  for (Use *use = first + 1; use < end; use++)
    if (has_blocks  ? is_other_block(allocator, use)
        : has_calls ? follows_call(allocator, use)
                    : !has_loose_ends && use->index - use[-1].index >= average) {
      add_group(allocator, piece, first, use);
      first = use;
    }
  add_group(allocator, piece, first, end);
}
