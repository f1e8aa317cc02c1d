// The parts of GCC's command line that cc and cpp both read: what becomes of each -f and -m word.
#pragma once

#include "common/base/text.h"

// Meson knows GCC by the Foundation's name.
#define GCC_COMPATIBILITY "(compatible with the Free Software Foundation's GCC 12.2.0)"

// cc "precompiles" a header into a file that starts with this and then includes the header.
#define PRECOMPILED_HEADER_MARK "/* Baton: this stands in for a precompiled header. */\n"

typedef enum {
  FLAG_IS_DROPPED, // It only tunes, or asks for what Baton always does.
  FLAG_IS_FOR_CPP, // It matters only for the macros that announce it.
  FLAG_IS_FOR_BOTH,
  FLAG_IS_REFUSED,
} FlagRole;

// A word that is unknown or refused is reported, and comes back as dropped.
FlagRole check_flag(const char *word);

// Applies a -W, -w or -pedantic word, or reports that it is unknown.
void check_warning_option(const char *word);

// `suggestion` may be empty.
void report_unknown_option(const char *word, Text suggestion);

// The words of -Wl,A,B and its like, up to a null.
char **split_at_commas(const char *list);
