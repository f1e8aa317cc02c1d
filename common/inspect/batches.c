// Printing a listing on several threads, and writing it in order.
#include "common/inspect/batches.h"

#include "common/base/threads.h"
#include "common/base/vector.h"
#include "common/inspect/listing.h"

#include <pthread.h>

// ---- Batches ----

enum { WAITING_FOR_EACH_THREAD = 2, MOST_WAITING = WAITING_FOR_EACH_THREAD * MOST_THREADS };

typedef struct {
  Buffer text;
  bool is_ready;
} Printed;

// Each batch is printed into a buffer of its own. Whichever thread finishes the one whose turn it
// is writes it, and any after it that are ready.
static struct {
  BatchPrinter *print;
  size_t turn;
  pthread_mutex_t lock;
  pthread_cond_t turn_has_moved;
  Printed waiting[MOST_WAITING];
  Vector(Buffer) spare; // Written already. The last is the likeliest to be in cache.
} batches = {.lock = PTHREAD_MUTEX_INITIALIZER, .turn_has_moved = PTHREAD_COND_INITIALIZER};

static _Thread_local size_t own_batch;

static Printed *place_of(size_t index) {
  return &batches.waiting[index % MOST_WAITING];
}

// Returns with the lock held, once fewer than `distance` earlier batches are unwritten.
static void lock_when_within(size_t distance) {
  pthread_mutex_lock(&batches.lock);
  while (own_batch >= batches.turn + distance)
    pthread_cond_wait(&batches.turn_has_moved, &batches.lock);
}

void flush_batch(Buffer *out) {
  if (out == &listing.buffer) {
    flush_listing();
    return;
  }
  lock_when_within(1);
  pthread_mutex_unlock(&batches.lock);
  output_write(&listing, out->bytes, out->length);
  out->length = 0;
}

static void write_ready_batches(void) {
  for (Printed *next; (next = place_of(batches.turn))->is_ready; batches.turn++) {
    next->is_ready = false;
    pthread_mutex_unlock(&batches.lock); // No one else writes until the turn moves.
    output_write(&listing, next->text.bytes, next->text.length);
    pthread_mutex_lock(&batches.lock);
    next->text.length = 0;
    vector_push(&batches.spare, next->text);
    pthread_cond_broadcast(&batches.turn_has_moved);
  }
}

static void print_batch(void *context, size_t index) {
  own_batch = index;
  lock_when_within(WAITING_FOR_EACH_THREAD * thread_count());
  Buffer text = batches.spare.count ? vector_pop(&batches.spare) : (Buffer){0};
  pthread_mutex_unlock(&batches.lock);

  batches.print(&text, context, index);

  pthread_mutex_lock(&batches.lock);
  *place_of(index) = (Printed){text, .is_ready = true};
  write_ready_batches();
  pthread_mutex_unlock(&batches.lock);
}

void list_batches(size_t count, bool worth_threads, BatchPrinter *print, const void *context) {
  if (worth_threads && count > 1) {
    batches.print = print;
    batches.turn = 0;
    parallel_for(count, true, print_batch, (void *)context);
    return;
  }
  for (size_t index = 0; index < count; index++) {
    print(&listing.buffer, context, index);
    flush_listing_if_large();
  }
}

// ---- Records ----

enum { RECORDS_IN_BATCH = 512 };

typedef struct {
  RecordPrinter *print;
  const void *context;
  size_t count;
} Records;

static void print_records(Buffer *out, const void *context, size_t index) {
  const Records *records = context;
  size_t start = index * RECORDS_IN_BATCH;
  records->print(out, records->context, start, MIN(start + RECORDS_IN_BATCH, records->count));
}

void list_records(size_t count, bool are_slow, RecordPrinter *print, const void *context) {
  list_batches((count + RECORDS_IN_BATCH - 1) / RECORDS_IN_BATCH, are_slow, print_records,
               &(Records){print, context, count});
}
