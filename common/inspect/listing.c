// Standard output, for the tools that print a listing.
#include "common/inspect/listing.h"

#include <unistd.h>

Output listing = {.path = "-", .descriptor = STDOUT_FILENO};

void (*complete_listing)(void);

void flush_listing(void) {
  if (complete_listing)
    complete_listing();
  output_flush(&listing);
}

void flush_listing_blocks(void) {
  if (complete_listing)
    complete_listing();
  output_flush_blocks(&listing, LISTING_BLOCK);
}

void finish_listing(int status) {
  flush_listing();
  exit_program(status);
}
