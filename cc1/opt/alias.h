// Alias analysis: whether two accesses can touch the same bytes.
#pragma once

#include "cc1/ir/cfg.h"

typedef struct {
  const IrFunction *function;
  uint32_t value_count; // Values made later are looked through, or else count as unknown.
  Value *roots;         // By value: the pointer that it was derived from by offsets and phis.
  bool *has_escaped;    // By root: code that we cannot see may know it.
} Aliases;

typedef struct {
  Value base; // The access is `size` bytes at `base + offset`.
  int64_t offset;
  uint64_t size;
  AliasTag tag;
} MemoryRange;

#define UNKNOWN_SIZE ((uint64_t)1 << 62)

// `order` is the reverse postorder.
Aliases analyze_aliases(const IrFunction *function, const IndexVector *order);

Value root_of(const Aliases *aliases, Value pointer);

// Moves constant offsets out of the base.
MemoryRange range_at(const IrFunction *function, Value pointer, int64_t offset, uint64_t size,
                     AliasTag tag);

// The same for a bare pointer.
static inline MemoryRange place_of(const IrFunction *function, Value pointer) {
  return range_at(function, pointer, 0, 0, (AliasTag){0});
}

// What a load reads, or a store, copy or fill writes.
MemoryRange range_of_access(const IrFunction *function, const Instruction *access);

static inline bool range_covers(MemoryRange outer, MemoryRange inner) {
  return outer.base == inner.base && outer.size != UNKNOWN_SIZE && inner.offset >= outer.offset &&
         inner.offset + (int64_t)inner.size <= outer.offset + (int64_t)outer.size;
}

// Neither volatile nor atomic.
static inline bool is_plain_access(const Instruction *access) {
  return !(access->flags & FLAG_VOLATILE) && !access->order;
}

// Tags say only that a load does not read a store. To ask whether a store may replace what another
// access touches, clear one of them.
bool may_overlap(const Aliases *aliases, MemoryRange a, MemoryRange b);
bool may_write(const Aliases *aliases, const Instruction *instruction, MemoryRange range);
bool may_read(const Aliases *aliases, const Instruction *instruction, MemoryRange range);

// Whether a load of it cannot fault.
bool is_always_readable(const IrFunction *function, MemoryRange range);

bool is_never_null(const IrFunction *function, Value value);
