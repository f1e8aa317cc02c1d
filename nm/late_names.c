// Demangling the names of many small objects together, so that threads can share the work.
#include "nm/late_names.h"

#include "common/base/vector.h"
#include "common/inspect/batches.h"
#include "common/inspect/demangle.h"
#include "common/inspect/listing.h"

enum { NAMES_IN_BATCH = 96, FEWEST_SHARED_NAMES = 400 };

// A part of the listing in which names are still mangled, each with a zero byte after it.
typedef struct {
  Buffer text;
  IndexVector names; // Their offsets.
} Draft;

static IndexVector waiting_names; // In the listing's buffer.

// A batch takes the text after each of its names. The first also takes what comes before.
static void put_batch(Buffer *out, const void *context, size_t index) {
  const Draft *draft = context;
  const char *text = draft->text.bytes;
  size_t first = index * NAMES_IN_BATCH, count = draft->names.count;
  if (!index)
    put_bytes(out, text, draft->names.items[0]);
  for (size_t i = first; i < MIN(first + NAMES_IN_BATCH, count); i++) {
    const char *name = text + draft->names.items[i];
    const char *next = text + (i + 1 < count ? draft->names.items[i + 1] : draft->text.length);
    put_symbol_name(out, name);
    put_text(out, text_between(name + strlen(name) + 1, next));
  }
}

static void demangle_waiting_names(void) {
  static Draft draft;
  complete_listing = NULL;
  draft.text.length = draft.names.count = 0;
  SWAP(draft.text, listing.buffer);
  SWAP(draft.names, waiting_names);
  list_batches((draft.names.count + NAMES_IN_BATCH - 1) / NAMES_IN_BATCH,
               draft.names.count >= FEWEST_SHARED_NAMES, put_batch, &draft);
}

void list_name_for_later(const char *name) {
  complete_listing = demangle_waiting_names;
  vector_push(&waiting_names, listing.buffer.length);
  put_bytes(&listing.buffer, name, strlen(name) + 1);
}
