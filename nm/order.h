// Putting symbols in the order that the options ask for.
#pragma once

#include "common/base/sort.h"
#include "common/inspect/symbols.h"

// Symbols in a row: each entry's value points to one, and its key is for sorting.
typedef struct {
  SortEntry *entries;
  uint32_t count;
} Lineup;

static inline Symbol *lineup_symbol(Lineup lineup, uint32_t index) {
  return (Symbol *)lineup.entries[index].value;
}

// Sorting by size also drops the symbols that have none.
void sort_symbols(Lineup *lineup, Arena *arena);
