// The listing that -a asks for: each source line beside its address and bytes, and the symbols.
#pragma once

#include "as/sections.h"

// Call this before a file is pushed, while its text is still as it was saved.
void list_file(const char *path, Text contents);

void list_definition(SymbolId id);

// Call these only if a listing is wanted: before a pushed source is entered, and when the cursor is
// at the end of a line or of the text.
void list_source_start(void);
void list_line(void);
void list_source_end(void);

// Whether the lines that follow are those of a false conditional.
void list_skipping(bool is_skipping);

enum {
  LISTING_ON,
  LISTING_OFF,
  LISTING_TITLE,
  LISTING_SUBTITLE,
  LISTING_PAGE_SIZE,
  LISTING_EJECT,
};

void directive_listing(int directive);

// The sections' contents must have been built.
void print_listing(void);
