// Which tokens of the user's line each token of a preprocessed line came from.
#pragma once

#include "cc1/source.h"
#include "cc1/words.h"

typedef struct {
  uint32_t first, end; // Of the written words: one, or a whole macro call.
  bool is_macro;
} Match;

typedef struct {
  Words written, expanded;
  Vector(Match) matches; // One for each expanded word; none if they cannot be aligned.
  const SourceFile *file;
  uint32_t line;
  IndexVector costs; // Of aligning what follows each pair of indexes.
} Alignment;

// `line` is the user's line for that position. The result lasts until this thread's next call.
const Alignment *align_line(Position position, Location location, Text line);

// The last expanded word that starts at or before the position.
uint32_t word_at(const Alignment *alignment, Position position);
