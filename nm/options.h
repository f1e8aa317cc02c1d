// What nm was asked to do.
#pragma once

#include "common/inspect/unicode.h"

typedef enum { FORMAT_BSD, FORMAT_POSIX, FORMAT_SYSV, FORMAT_NAMES, FORMAT_JSON } Format;
typedef enum { BY_NAME, BY_ADDRESS, BY_SIZE, UNSORTED } Order;

typedef struct {
  char **paths; // Up to a null.

  // Which symbols.
  bool dynamic, synthetic, debugging;
  bool only_external, only_undefined, only_defined, no_weak;

  Order order;
  bool reverse;

  // How to show them.
  Format format;
  unsigned radix;
  bool file_on_each_line, sizes, line_numbers, archive_index, quiet, no_versions;
  const char *ifunc_letters; // For a global one, then a local one.
  UnicodeStyle unicode;
} Options;

extern Options options;

void parse_options(int argc, char **argv);
