// The names of the dialects.
#include "common/c/dialect.h"

#include "common/base/text.h"
#include "common/c/punctuators.h"

// Each follows "c" or "gnu".
static const struct {
  char name[4];
  Standard standard;
} years[] = {
    {"89", STANDARD_C89}, {"90", STANDARD_C89}, {"99", STANDARD_C99}, {"9x", STANDARD_C99},
    {"11", STANDARD_C11}, {"1x", STANDARD_C11}, {"17", STANDARD_C17}, {"18", STANDARD_C17},
    {"23", STANDARD_C23}, {"2x", STANDARD_C23},
};

// Each follows "iso9899:".
static const struct {
  char name[8];
  Standard standard;
} editions[] = {
    {"1990", STANDARD_C89}, {"199409", STANDARD_C94}, {"1999", STANDARD_C99},
    {"199x", STANDARD_C99}, {"2011", STANDARD_C11},   {"2017", STANDARD_C17},
    {"2018", STANDARD_C17}, {"2024", STANDARD_C23},
};

bool find_dialect(const char *name, Dialect *dialect) {
  if (string_starts_with(name, "iso9899:")) {
    for (size_t i = 0; i < COUNT_OF(editions); i++)
      if (string_equal(name + strlen("iso9899:"), editions[i].name)) {
        *dialect = (Dialect){editions[i].standard, true};
        return true;
      }
    return false;
  }
  bool strict = name[0] == 'c';
  if (!strict && !string_starts_with(name, "gnu"))
    return false;
  for (size_t i = 0; i < COUNT_OF(years); i++)
    if (string_equal(name + (strict ? 1 : 3), years[i].name)) {
      *dialect = (Dialect){years[i].standard, strict};
      return true;
    }
  return false;
}

unsigned dialect_punctuators(Dialect dialect) {
  return (dialect_allows(dialect, STANDARD_C94) ? SCAN_DIGRAPHS : 0) |
         (dialect_allows(dialect, STANDARD_C23) ? SCAN_SCOPE : 0);
}
