// Standard output, for the tools that print a listing.
#include "common/inspect/listing.h"

#include "common/base/threads.h"

#include <pthread.h>
#include <unistd.h>

Output listing = {.path = "-", .descriptor = STDOUT_FILENO};

void finish_listing(int status) {
  output_flush(&listing);
  exit_program(status);
}

enum { BATCH_SIZE = 512, MOST_WAITING = 64 };

// Each batch is printed into a buffer of its own. Whichever thread finishes the one whose turn it
// is writes it, and any after it that are ready.
typedef struct {
  RecordPrinter *print;
  const void *context;
  size_t count, turn;
  pthread_mutex_t lock;
  pthread_cond_t turn_has_moved;
  struct {
    Buffer text;
    bool is_ready;
  } waiting[MOST_WAITING];
  Buffer spare[MOST_THREADS]; // Written already, and still in that thread's cache.
} Batches;

static void print_batch(void *context, size_t index) {
  Batches *batches = context;
  Buffer text = batches->spare[thread_index];
  batches->spare[thread_index] = (Buffer){0};
  text.length = 0;
  size_t start = index * BATCH_SIZE;
  batches->print(&text, batches->context, start, MIN(start + BATCH_SIZE, batches->count));

  pthread_mutex_lock(&batches->lock);
  while (index >= batches->turn + MOST_WAITING)
    pthread_cond_wait(&batches->turn_has_moved, &batches->lock);
  batches->waiting[index % MOST_WAITING].text = text;
  batches->waiting[index % MOST_WAITING].is_ready = true;
  for (; batches->waiting[batches->turn % MOST_WAITING].is_ready; batches->turn++) {
    batches->waiting[batches->turn % MOST_WAITING].is_ready = false;
    text = batches->waiting[batches->turn % MOST_WAITING].text;
    output_write(&listing, text.bytes, text.length);
    buffer_free(&batches->spare[thread_index]);
    batches->spare[thread_index] = text;
  }
  pthread_cond_broadcast(&batches->turn_has_moved);
  pthread_mutex_unlock(&batches->lock);
}

void list_records(size_t count, bool are_slow, RecordPrinter *print, const void *context) {
  if (are_slow && count > BATCH_SIZE) {
    Batches batches = {.print = print,
                       .context = context,
                       .count = count,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .turn_has_moved = PTHREAD_COND_INITIALIZER};
    parallel_for((count + BATCH_SIZE - 1) / BATCH_SIZE, true, print_batch, &batches);
    for (unsigned i = 0; i < MOST_THREADS; i++)
      buffer_free(&batches.spare[i]);
    return;
  }
  for (size_t start = 0; start < count; start += BATCH_SIZE) {
    print(&listing.buffer, context, start, MIN(start + BATCH_SIZE, count));
    output_flush_if_large(&listing);
  }
}
