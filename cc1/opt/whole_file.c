// Work on all the functions that were kept until the end of the file.
//
// Functions are optimised side by side, but each only after those that it calls, whose results it
// inlines or relies on. So the output does not depend on the number of threads.
#include "cc1/opt/whole_file.h"

#include "cc1/diagnostics.h"
#include "cc1/ir/copy.h"
#include "cc1/ir/sort.h"
#include "cc1/opt/needed.h"
#include "cc1/opt/passes.h"
#include "cc1/timing.h"
#include "cc1/x86/generate.h"
#include "common/base/threads.h"

#include <pthread.h>

// Instructions that take about as long to compile as a few threads take to start.
enum { SMALLEST_PARALLEL_WORK = 1500 };

typedef struct {
  Global *global;
  IndexVector callees; // Jobs.
  uint32_t next_callee;
  _Atomic bool is_done;
  Buffer assembly;
} Job;

typedef struct {
  Vector(Job) jobs;
  uint64_t *schedule; // Sorted keys, with the index of a job in the lower half.
  size_t instruction_count;
} WholeFile;

static _Thread_local Arena working_arena;

// ---- The order of work ----

static void add_job(Global *global, void *context) {
  WholeFile *file = context;
  if (!global->body || !global->is_needed || global->is_emitted)
    return;
  global->job = file->jobs.count + 1;
  vector_push(&file->jobs, (Job){.global = global});
  file->instruction_count += global->body->instructions.count;
}

// A function whose address is only mentioned counts too, as folding may turn that into a call.
static void find_callees(Job *job) {
  vector_each (instruction, &job->global->body->instructions)
    if (instruction->opcode == IR_GLOBAL && instruction->global->job)
      vector_push_in(&permanent_arena, &job->callees, instruction->global->job - 1);
}

static void measure_heights(WholeFile *file, uint32_t root) {
  IndexVector stack = {0};
  scratch_push(&stack, root);
  while (stack.count) {
    Job *job = &file->jobs.items[vector_last(&stack)];
    if (job->next_callee < job->callees.count) {
      uint32_t callee = job->callees.items[job->next_callee++];
      if (!file->jobs.items[callee].next_callee && !file->jobs.items[callee].global->height)
        scratch_push(&stack, callee);
      continue;
    }
    uint32_t height = 0;
    vector_each (callee, &job->callees)
      height = MAX(height, file->jobs.items[*callee].global->height);
    job->global->height = height + 1;
    stack.count--;
  }
}

static void schedule_jobs(WholeFile *file) {
  visit_globals(add_job, file);
  vector_each (job, &file->jobs)
    find_callees(job);
  file->schedule = NEW_ARRAY(uint64_t, file->jobs.count);
  for (uint32_t i = 0; i < file->jobs.count; i++) {
    if (!file->jobs.items[i].global->height)
      measure_heights(file, i);
    file->schedule[i] = (uint64_t)file->jobs.items[i].global->height << 32 | i;
  }
  sort_keys(file->schedule, file->jobs.count);
}

// ---- The work ----

static _Thread_local const WholeFile *current_file;

static pthread_mutex_t progress_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;

// Spinning would keep the job's thread waiting for a whole time slice, if the two share a core.
static void wait_for(const Job *job) {
  pthread_mutex_lock(&progress_lock);
  while (!job->is_done)
    pthread_cond_wait(&progress, &progress_lock);
  pthread_mutex_unlock(&progress_lock);
}

static void announce_done(Job *job) {
  pthread_mutex_lock(&progress_lock);
  job->is_done = true;
  pthread_cond_broadcast(&progress);
  pthread_mutex_unlock(&progress_lock);
}

const IrFunction *finished_body(const IrFunction *caller, const Global *callee) {
  if (!current_file || !callee->job || callee->height >= caller->global->height)
    return NULL;
  const Job *job = &current_file->jobs.items[callee->job - 1];
  if (!job->is_done) // It comes earlier in the schedule, so another thread is at work on it.
    wait_for(job);
  return callee->optimized_body;
}

// A copy of a kept body that passes may change.
static IrFunction *thaw(const Global *global, const IrFunction *body) {
  arena_reset(&working_arena);
  set_diagnosed_function(global->name);
  IrFunction *function = copy_function(&working_arena, body);
  end_phase("copying");
  return function;
}

static void optimize_job(void *context, size_t turn) {
  const WholeFile *file = current_file = context;
  Job *job = &file->jobs.items[(uint32_t)file->schedule[turn]];
  IrFunction *function = thaw(job->global, job->global->body);
  optimize_function(function);
  job->global->optimized_body = freeze_function(copy_function(&scratch_arena, function));
  arena_reset(&scratch_arena);
  announce_done(job);
}

static void generate_job(void *context, size_t turn) {
  const WholeFile *file = context;
  Job *job = &file->jobs.items[(uint32_t)file->schedule[turn]];
  if (job->global->is_needed && !job->global->is_inline_only)
    generate_function(thaw(job->global, job->global->body), &job->assembly);
}

// Sorts the schedule anew, by a key for each job.
static void reschedule(WholeFile *file, uint32_t (*key)(const Global *global)) {
  for (uint32_t i = 0; i < file->jobs.count; i++)
    file->schedule[i] = (uint64_t)key(file->jobs.items[i].global) << 32 | i;
  sort_keys(file->schedule, file->jobs.count);
}

static uint32_t largest_first(const Global *global) {
  return ~global->body->instructions.count;
}

static uint32_t in_source_order(const Global *global) {
  return global->number;
}

void compile_kept_functions(Output *output) {
  WholeFile file = {0};
  find_needed_globals(true);
  schedule_jobs(&file);
  end_phase("call graph");
  bool is_parallel = file.instruction_count >= SMALLEST_PARALLEL_WORK &&
                     !code_options.dumped_pass && code_options.pass_limit < 0;
  parallel_for(file.jobs.count, is_parallel, optimize_job, &file);
  current_file = NULL;

  vector_each (job, &file.jobs)
    job->global->body = job->global->optimized_body;
  // Inlining and folding may have taken the last use of a function or an object.
  if (file.jobs.count)
    find_needed_globals(false);
  reschedule(&file, largest_first);
  parallel_for(file.jobs.count, is_parallel, generate_job, &file);

  reschedule(&file, in_source_order);
  for (uint32_t turn = 0; turn < file.jobs.count; turn++) {
    const Job *job = &file.jobs.items[(uint32_t)file.schedule[turn]];
    job->global->is_emitted = job->assembly.length;
    put_text(&output->buffer, buffer_text(&job->assembly));
    output_flush_if_large(output);
  }
}
