// What ar or ranlib was asked to do.
#pragma once

#include "common/base/text.h"

typedef enum {
  DO_NOTHING,
  DO_DELETE = 'd',
  DO_MOVE = 'm',
  DO_PRINT = 'p',
  DO_APPEND = 'q',
  DO_REPLACE = 'r',
  DO_INDEX = 's',
  DO_LIST = 't',
  DO_EXTRACT = 'x',
  DO_SCRIPT = 'M',
} Operation;

typedef struct {
  Operation operation;
  const char *archive_path;
  char **names; // Up to a null. For ranlib, more archives.

  const char *neighbour; // The member that others go before or after; null for the end.
  bool goes_before;
  bool is_counted;
  long instance; // Which of the members of one name, from 1.

  bool thin, real_details, no_index, wants_index, only_newer, only_touch;
  bool full_paths, short_names, keep_dates, offsets, quiet_creation, verbose;
  const char *output_folder, *dependencies;
} Options;

extern Options options;

void parse_options(int argc, char **argv);
