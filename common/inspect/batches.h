// Printing a listing on several threads, and writing it in order.
#pragma once

#include "common/base/buffer.h"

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
