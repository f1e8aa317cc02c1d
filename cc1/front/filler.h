// What reading an initialiser (initializers.c) shares with recording its values (filler.c).
#pragma once

#include "cc1/front/tree.h"
#include "common/base/names.h"

// An object, or a piece of one, that can be given a value.
typedef struct {
  Type *type;
  uint64_t offset;
  const Member *bit_field;
} Target;

// An aggregate being filled, and which of its elements or members comes next.
typedef struct {
  Type *type;
  uint64_t offset, index;
} Level;

// [first ... last] repeats a value at `count` places, of which the parser stands at the last.
typedef struct {
  uint64_t count, stride;
} Repetition;

typedef struct {
  Initializer *result;
  Arena *arena;
  Type *type;
  bool is_static;
  bool has_overlap;     // Something was written below the highest bit written before.
  uint64_t end_bit;     // The end of the highest part written.
  uint64_t bits_given;  // By parts, while there is no overlap.
  uint64_t open_length; // Of the array with no stated length, if there is one.
  Vector(Level) levels;
  Vector(Repetition) repetitions;
  NameTable unions; // Numbers the result's choices.
  bool tracks_unions;
  uint32_t value_count; // With `is_last_zero`, this tells the idiom {0}.
  bool is_last_zero, lacks_braces;
  bool has_designator; // Of an item that is being read.
  uint64_t latest_bit; // One more than where the latest designated value went.
} Filler;

static inline uint64_t first_bit(Target target) {
  return target.offset * 8 + (target.bit_field ? target.bit_field->bit_offset : 0);
}

static inline uint64_t bit_count(Target target) {
  return target.bit_field ? target.bit_field->bit_width : target.type->size * 8;
}

static inline bool is_open(const Type *type) {
  return is_array(type) && !type->is_complete;
}

Filler start_filling(const Declaration *variable);

// The value has the target's type; a null one clears the target. Any repetitions apply.
void store_in(Filler *filler, Target target, Expr *value);

// A union forgets its value when another of its members is given one. Any repetitions apply. Until
// `tracks_unions` is set, every union is known to hold its first.
void choose_member(Filler *filler, const Level *level);

// A quick way for big tables. Returns false if the value has to take the usual one.
bool store_plain_integer(Filler *filler, Target target, uint64_t value);

// Gives the variable its initialiser, and an array with no stated length its type.
void finish_filling(Filler *filler, Declaration *variable);
