// What objdump was asked to do.
#pragma once

#include "common/inspect/unicode.h"
#include "objdump/disassemble.h"

typedef struct {
  char **paths; // Up to a null.

  // What to show.
  bool archive_header, file_header, private_headers, section_headers;
  bool symbols, dynamic_symbols, contents, code;
  DisassemblyOptions listing; // It also holds -F, -r, -R, -j, -w and the range of addresses.

  // With the code.
  bool line_numbers, source, inlines, file_start_context;
  const char *source_comment, *source_prefix;
  long stripped_levels;
  StringVector source_folders;

  bool json, is_raw_binary, follows_links;
  UnicodeStyle unicode;
} Options;

extern Options command;

void parse_options(int argc, char **argv);
