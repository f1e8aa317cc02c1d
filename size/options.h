// What size was asked to do.
#pragma once

#include <stdbool.h>

typedef enum { FORMAT_BERKELEY, FORMAT_GNU, FORMAT_SYSV } Format;

typedef struct {
  char **paths; // Up to a null.
  Format format;
  unsigned radix;
  bool totals, common, symbols, difference, json;
} Options;

extern Options options;

void parse_options(int argc, char **argv);
