// The dialects of C that -std= names, and how they differ in their tokens.
#pragma once

#include "common/base/core.h"

typedef enum {
  STANDARD_C89,
  STANDARD_C94,
  STANDARD_C99,
  STANDARD_C11,
  STANDARD_C17,
  STANDARD_C23,
} Standard;

typedef struct {
  Standard standard;
  bool strict; // -std=c17, not -std=gnu17.
} Dialect;

#define DEFAULT_DIALECT ((Dialect){STANDARD_C17, false})

// `name` is what follows "-std=". (-ansi means "c89".) Returns false for an unknown one.
bool find_dialect(const char *name, Dialect *dialect);

// True for GNU C, which takes what it can from later standards, and from `standard` on.
static inline bool dialect_allows(Dialect dialect, Standard standard) {
  return !dialect.strict || dialect.standard >= standard;
}

// GNU C99 and later have u"", U"" and u8"".
static inline bool dialect_has_unicode_literals(Dialect dialect) {
  return dialect.standard >= (dialect.strict ? STANDARD_C11 : STANDARD_C99);
}

// R"delimiter(text)delimiter"
static inline bool dialect_has_raw_strings(Dialect dialect) {
  return !dialect.strict && dialect.standard >= STANDARD_C99;
}

// The `spellings` argument of scan_punctuator.
unsigned dialect_punctuators(Dialect dialect);
