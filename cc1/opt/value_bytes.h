// Loads and stores, done on a value that is no longer in memory.
#pragma once

#include "cc1/ir/build.h"

// The part of a value that a load at that offset into it would give.
Value extract_bytes(Builder *builder, Value whole, uint32_t offset, IrType type);

// What the value would be after a store of `piece` at that offset into it.
Value insert_bytes(Builder *builder, Value whole, uint32_t offset, Value piece);

// An integer of `type` that has `piece` at that offset, and zeros elsewhere.
Value shifted_bytes(Builder *builder, IrType type, Value piece, uint32_t offset);
