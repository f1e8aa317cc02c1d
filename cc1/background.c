// At -O0, lets a second thread turn finished functions into assembly while the first parses on.
//
// Functions cross over in batches. The parser goes on changing globals, so each function takes
// along copies of those that it names, and comes out as if it had been written at once.
#include "cc1/background.h"

#include "cc1/code_options.h"
#include "cc1/x86/generate.h"
#include "common/base/threads.h"

#include <pthread.h>
#include <semaphore.h>

enum {
  BATCH_COUNT = 4,
  INSTRUCTIONS_PER_BATCH = 1500,
  SMALLEST_SOURCE = 200 * KIB,
  LARGEST_QUIET_SLOT = MIB
};

typedef struct {
  IrFunction *function;
  size_t text_before; // How much of its batch's text.
} Entry;

typedef struct {
  Arena arena;
  Buffer text; // What goes between the functions.
  Vector(Entry) functions;
  uint32_t instruction_count;
} Batch;

static Batch batches[BATCH_COUNT];
static unsigned filling; // The batch that the parser has.
static sem_t full, free_again;
static bool is_running, is_busy;

static void wait_on(sem_t *semaphore) {
  while (sem_wait(semaphore) != 0) {
  }
}

static void put_text_between(Output *output, const Batch *batch, size_t start, size_t end) {
  if (start < end)
    put_bytes(&output->buffer, batch->text.bytes + start, end - start);
}

static void generate_batch(const Batch *batch, Output *output) {
  size_t done = 0;
  vector_each (entry, &batch->functions) {
    put_text_between(output, batch, done, entry->text_before);
    done = entry->text_before;
    generate_function(entry->function, &output->buffer);
    output_flush_if_large(output);
  }
  put_text_between(output, batch, done, batch->text.length);
}

static void *generate_batches(void *output) {
  for (unsigned next = 0;; next = (next + 1) % BATCH_COUNT) {
    wait_on(&full);
    generate_batch(&batches[next], output);
    sem_post(&free_again);
  }
  return NULL;
}

static void hand_over(void) {
  sem_post(&full);
  wait_on(&free_again);
  filling = (filling + 1) % BATCH_COUNT;
  batches[filling].functions.count = batches[filling].instruction_count = 0;
  batches[filling].text.length = 0;
}

void wait_for_background(void) {
  for (unsigned i = 0; is_busy && i < BATCH_COUNT; i++)
    hand_over();
  is_busy = false;
}

Arena *next_function_arena(void) {
  if (batches[filling].instruction_count >= INSTRUCTIONS_PER_BATCH)
    hand_over();
  if (!batches[filling].functions.count)
    arena_reset(&batches[filling].arena);
  return &batches[filling].arena;
}

Buffer *text_before_next_function(Output *output) {
  return is_busy ? &batches[filling].text : &output->buffer;
}

// Messages must keep their order, and -fverbose-asm quotes text that may still be arriving.
static bool is_quiet(const IrFunction *function) {
  vector_each (slot, &function->slots)
    if (slot->size > LARGEST_QUIET_SLOT)
      return false;
  return !code_options.verbose_assembly && !code_options.dumped_pass &&
         !function->has_opcode[IR_ASM] && !function->signature->is_variadic &&
         has_feature(function->features, FEATURE_SSE2);
}

static Global *snapshot(Arena *arena, Global *global) {
  Global *copy = ARENA_NEW(arena, Global);
  memcpy(copy, global, offsetof(Global, is_referenced));
  copy->original = global;
  return copy;
}

// Returns false if the function may call something that it must be warned of.
static bool take_snapshots(IrFunction *function) {
  bool is_safe = true;
  function->global = snapshot(function->arena, function->global);
  vector_each (instruction, &function->instructions)
    if ((instruction->opcode == IR_GLOBAL || instruction->opcode == IR_THREAD_LOCAL) &&
        instruction->global->kind != GLOBAL_LABEL) {
      instruction->global = snapshot(function->arena, instruction->global);
      is_safe &= !instruction->global->call_error && !instruction->global->call_warning;
    }
  return is_safe;
}

static bool has_helper(Output *output) {
  pthread_t thread;
  if (!is_running && source_text.length >= SMALLEST_SOURCE && thread_count() > 1)
    is_running = sem_init(&full, 0, 0) == 0 && sem_init(&free_again, 0, BATCH_COUNT - 1) == 0 &&
                 pthread_create(&thread, NULL, generate_batches, output) == 0;
  return is_running;
}

void generate_in_turn(IrFunction *function, Output *output) {
  if (is_quiet(function) && has_helper(output) && take_snapshots(function)) {
    vector_push(&batches[filling].functions, (Entry){function, batches[filling].text.length});
    batches[filling].instruction_count += function->instructions.count;
    is_busy = true;
    return;
  }
  wait_for_background();
  generate_function(function, &output->buffer);
  output_flush_if_large(output);
}
