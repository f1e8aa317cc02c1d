// What the parts of the priority allocator share.
//
// Virtual registers that are joined by moves and never alive together form a bundle. A bundle
// starts as one piece. Pieces take registers, the longest first, and a busy one may evict an idler
// one. A piece that finds no room is split into smaller ones; wherever a bundle is alive but has no
// piece, it is in its slot. Moves between these places are added last, so splitting never edits the
// code.
#pragma once

#include "cc1/x86/allocate/allocate.h"

// Instruction i reads at point 2i and writes at point 2i + 1. Each block starts with an index that
// has no instruction. Moves can be added only between instructions.
typedef uint32_t Point;

static inline Point read_point(uint32_t index) {
  return 2 * index;
}

static inline Point write_point(uint32_t index) {
  return 2 * index + 1;
}

typedef struct {
  Point from, to; // `to` is not included.
} Range;

typedef Vector(Range) RangeVector;

// What one instruction does with a bundle.
typedef struct {
  uint32_t index;
  uint8_t roles; // A bit for each Role.
  bool is_late;  // It is read after the result has been written.
} Use;

typedef Vector(Use) UseVector;
typedef struct Bundle Bundle;

typedef struct LivePiece {
  Bundle *bundle;
  RangeVector ranges; // In order.
  UseVector uses;
  float weight; // What it gains from a register, for each point that it holds one.
  uint32_t length;
  HardRegister hard;
  uint8_t generation; // How many splits by region led to it.
  bool has_waited, is_compact;
  bool is_dirty; // Its register may differ from the slot.
  uint32_t number;
  struct LivePiece *next_of_bundle;
} LivePiece;

// A stretch of a bundle's life in a register.
typedef struct {
  Range range;
  LivePiece *piece;
} Stay;

struct Bundle {
  Bundle *merged_into;
  RangeVector ranges;
  UseVector uses;
  IrType type;
  MachineId recipe;
  LivePiece *pieces;      // Those that were split again have no register.
  HardRegister last_hard; // A hint for its neighbours.
  bool is_split;
  bool is_stored_when_defined;
  Vector(Stay) stays;
  Value slot;
};

// An M_BIND whose value, or one that it can be worked out from, is alive in `reg`.
typedef struct {
  Value bind;
  Register reg;
  Point point;
  int32_t addend;
} LiveBinding;

typedef struct {
  MachineFunction *function;

  uint32_t index_count;
  MachineId *ids;      // By index.
  BlockId *blocks;     // By index.
  Range *block_ranges; // By block.
  IndexVector calls;   // Their indexes.
  bool *has_folded;    // By index: an operand has been left in its slot.
  Bundle *bundles;     // By virtual register.

  // For each hard register, a bit for each point: where anything holds it, where an instruction
  // needs that very register, and where a range of a piece starts.
  uint64_t *busy[REGISTER_COUNT], *fixed[REGISTER_COUNT], *starts[REGISTER_COUNT];
  uint32_t *owners[REGISTER_COUNT]; // At the start of each range, its piece's number.
  RegisterSet used;

  Vector(LivePiece *) pieces;
  Vector(uint64_t) queue;
  int64_t split_budget;
  uint32_t *junction_numbers; // See regions.c.
  Vector(LiveBinding) bindings;
} Allocator;

static inline Bundle *bundle_of(const Allocator *allocator, Register reg) {
  Bundle *bundle = &allocator->bundles[reg], *root = bundle;
  while (root->merged_into)
    root = root->merged_into;
  while (bundle != root) {
    Bundle *next = bundle->merged_into;
    bundle->merged_into = root;
    bundle = next;
  }
  return root;
}

static inline Machine *instruction_of_use(const Allocator *allocator, Use use) {
  return machine_at(allocator->function, allocator->ids[use.index]);
}

static inline float frequency_at(const Allocator *allocator, uint32_t index) {
  return block_at(allocator->function->ir, allocator->blocks[index])->frequency;
}

static inline bool use_writes(Use use) {
  return use.roles & 1 << RESULT;
}

static inline bool use_reads(Use use) {
  return use.roles & ~(1 << RESULT);
}

// The first point after it at which the value need not be in a register.
static inline Point use_end(Use use) {
  return write_point(use.index) + (use_writes(use) || use.is_late);
}

// No vector register outlives a call, so the points where the last is fixed show where the calls
// are.
static inline const uint64_t *call_points(const Allocator *allocator) {
  return allocator->fixed[XMM15];
}

// ---- points.c: sets of points ----

#define NO_POINT UINT32_MAX

static inline uint32_t point_set_words(const Allocator *allocator) {
  return read_point(allocator->index_count) / 64 + 1;
}

static inline void mark_point(uint64_t *set, Point point) {
  set[point / 64] |= (uint64_t)1 << point % 64;
}

void mark_points(uint64_t *set, Range range, bool value);
Point first_point(const uint64_t *set, Range range);
Point last_point(const uint64_t *set, Range range);

// Appends a range, or lengthens the last if they touch.
void add_range(RangeVector *ranges, Range range);

// The first of the ranges that ends after `point`.
uint32_t find_range(const RangeVector *ranges, Point point);

// ---- The steps ----

// Returns false if that takes too long.
bool find_live_ranges(Allocator *allocator);
void coalesce(Allocator *allocator);

// Makes a piece of a bundle and queues it. One with no uses is dropped, and gives null.
LivePiece *add_piece(Allocator *allocator, Bundle *bundle, RangeVector ranges, UseVector uses);
void assign_piece(Allocator *allocator, LivePiece *piece, HardRegister hard);

// Makes one piece of what lies inside `region`, and one of the rest.
void split_by_ranges(Allocator *allocator, const LivePiece *piece, const RangeVector *region,
                     LivePiece *parts[2]);

// Tries to keep the piece in a register through the blocks where that pays. Returns whether it did.
bool split_by_region(Allocator *allocator, LivePiece *piece, RegisterSet candidates);

// Makes pieces of the groups of uses that are close together.
void split_at_gaps(Allocator *allocator, LivePiece *piece);

// Whether the instruction can use the bundle's slot, or do without it, instead of a register.
bool can_fold(const Allocator *allocator, const Bundle *bundle, Use use);

void rewrite_registers(Allocator *allocator);

// A step of a bundle from one place to the next.
typedef struct {
  Point point;
  Bundle *bundle;
  LivePiece *from, *to; // Null for the slot.
} Move;

typedef Vector(Move) MoveVector;

// Also lists the stays of each bundle that was split, which piece_at needs.
MoveVector find_moves(Allocator *allocator);

// Null while the bundle is in its slot.
LivePiece *piece_at(const Bundle *bundle, Point point);
bool is_alive(const Bundle *bundle, Point point);

// For -g. The first comes before coalescing, and the second after rewriting.
void find_live_bindings(Allocator *allocator);
void place_bindings(Allocator *allocator);
