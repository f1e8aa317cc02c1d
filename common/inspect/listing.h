// Standard output, for the tools that print a listing.
#pragma once

#include "common/base/message.h"
#include "common/base/output.h"

extern Output listing;

// If this is set, the buffer holds a draft, which the function must finish before it is written.
extern void (*complete_listing)(void);

enum { LISTING_BLOCK = 128 * KIB };

void flush_listing(void);
void flush_listing_blocks(void);

// Call this between records, as output_flush_if_large.
static inline void flush_listing_if_large(void) {
  if (listing.buffer.length >= LISTING_BLOCK)
    flush_listing_blocks();
}

// Messages. What is in the listing is written first, to keep the two in order.
#define complain(...) (flush_listing(), report(__VA_ARGS__))
#define complain_and_fail(...) (flush_listing(), report_error(__VA_ARGS__))

// Writes what is left of the listing, and exits.
_Noreturn void finish_listing(int status);
