// The listing that -a asks for: each source line beside its address and bytes, and the symbols.
#pragma once

#include "as/sections.h"

// Each of these does nothing unless a listing is wanted.

// Call this before a file is pushed, while its text is still as it was saved.
void list_file(const char *path, Text contents);

// Call these when a line has been assembled, with the cursor at its end or that of the text.
void list_line(void);
void list_source_end(void);

void list_definition(SymbolId id);

// Whether the lines that follow are those of a false conditional.
void list_skipping(bool is_skipping);

typedef enum {
  LISTING_ON,
  LISTING_OFF,
  LISTING_TITLE,
  LISTING_SUBTITLE,
  LISTING_PAGE_SIZE,
  LISTING_EJECT,
} ListingDirective;

void directive_listing(int directive);

// The sections' contents must have been built.
void print_listing(void);
