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

// Appends one batch's text. Several threads may call it at once.
typedef void BatchPrinter(Buffer *out, const void *context, size_t index);

// Lists `count` batches in order, on several threads if the caller says that the work repays them.
void list_batches(size_t count, bool worth_threads, BatchPrinter *print, const void *context);

// For a printer whose text has grown large: writes it, once all that comes before is written.
void flush_batch(Buffer *out);

// Appends the text of the records from `start` up to `end`. Several threads may call it at once.
typedef void RecordPrinter(Buffer *out, const void *context, size_t start, size_t end);

// Lists `count` records in order, on several threads if they are many and slow to print.
void list_records(size_t count, bool are_slow, RecordPrinter *print, const void *context);

// Writes what is left of the listing, and exits.
_Noreturn void finish_listing(int status);
