// Shell-style wildcards, as scripts use for files, sections and symbols.
#pragma once

#include "common/base/text.h"

// Nearly every pattern is a plain name, or one followed by a star, and needs no general matcher.
typedef enum { PATTERN_EXACT, PATTERN_PREFIX, PATTERN_GENERAL } PatternKind;

typedef struct {
  const char *text;
  uint32_t literal_length; // Up to the first wildcard.
  PatternKind kind;
} Pattern;

Pattern make_pattern(Text text);
Pattern make_exact_pattern(Text text);
bool pattern_matches(const Pattern *pattern, const char *string);

static inline bool matches_everything(const Pattern *pattern) {
  return pattern->kind == PATTERN_PREFIX && !pattern->literal_length;
}
