// Running jobs side by side, each a chain of steps, with their messages kept in source order.
#include "driver/run.h"

#include "common/base/input.h"
#include "common/base/message.h"
#include "common/base/output.h"
#include "common/c/diagnostic.h"
#include "driver/jobserver.h"
#include "driver/process.h"
#include "driver/programs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

// Room for a stage to run ahead of the next.
enum { PIPE_SIZE = 512 * KIB };

typedef struct {
  const Job *job;
  unsigned started, ended; // Counts of its steps.
  pid_t processes[STAGE_LD];
  int outputs[STAGE_LD]; // Where each step's nameless output goes.
  int next_input;        // The reading end of the last of those.
  int messages;          // Holds them while an earlier job may still have some; or INHERITED.
  Text held_messages;
  bool is_done;
} Run;

static void close_if_open(int *descriptor) {
  if (*descriptor != INHERITED)
    close(*descriptor);
  *descriptor = INHERITED;
}

static void show_command(char **words) {
  Buffer line = {0};
  put_char(&line, ' ');
  put_command(&line, words);
  put_char(&line, '\n');
  write_to_standard_error(buffer_text(&line));
}

static void open_pipe(Run *run, int *output) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    fatal("fatal error: cannot connect two stages: %s", strerror(errno));
  fcntl(ends[1], F_SETPIPE_SZ, PIPE_SIZE); // The usual size works too.
  run->next_input = ends[0];
  *output = ends[1];
}

// Returns false if it could not be started.
static bool start_step(Run *run) {
  Step step = run->job->steps[run->started];
  const Program *program = stage_program(step.stage);
  int *output = &run->outputs[run->started], input = run->next_input;
  *output = run->next_input = INHERITED;
  if (!step.output) {
    open_pipe(run, output);
  } else if (step.is_temporary && program->is_ours && !request.is_verbose) {
    // A stage that is given the name would make a second file and rename it over this one.
    *output = open(step.output, O_WRONLY | O_CLOEXEC);
    step.output = *output == INHERITED ? step.output : NULL;
  }
  StringVector first_words = {0};
  push_all(&first_words, &program->words);
  if (run->messages != INHERITED && step.stage <= STAGE_CC1 && uses_colour())
    vector_push(&first_words, "-fdiagnostics-color=always");
  char **words = command_words(&first_words, &step);
  if (request.is_verbose)
    show_command(words);
  pid_t process = start_process(words, (Streams){input, *output, run->messages});
  close_if_open(&input);
  run->processes[run->started++] = process;
  return process > 0;
}

// A step that dies breaks its writer's pipe, and the writer's silent end may be seen first. So one
// that turns out to have ended by itself is still judged.
static void stop_step(const Step *step, pid_t process) {
  int status;
  kill(process, SIGTERM);
  wait_for_process(process, &status);
  if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGTERM)
    judge_step(step, process, status);
  if (step->output)
    remove_stale_output(step->output);
}

// Ends the steps that still run, before they can take a cut-off input for a whole one.
static void finish(Run *run) {
  for (unsigned step = run->started; step-- > run->ended;) {
    if (run->processes[step] > 0)
      stop_step(&run->job->steps[step], run->processes[step]);
    close_if_open(&run->outputs[step]);
  }
  close_if_open(&run->next_input);
  if (run->messages != INHERITED && lseek(run->messages, 0, SEEK_CUR) > 0) {
    lseek(run->messages, 0, SEEK_SET);
    read_descriptor(run->messages, &run->held_messages);
  }
  close_if_open(&run->messages);
  run->is_done = true;
}

// Starts the next step, and with it any that pipes join to it.
static void advance(Run *run) {
  const Job *job = run->job;
  if (run->ended == job->step_count) {
    if (job->stand_in)
      write_stand_in(job);
    finish(run);
    return;
  }
  while (run->started == run->ended || !job->steps[run->started - 1].output)
    if (!start_step(run)) {
      finish(run);
      return;
    }
}

// A pipe's writing end is held here until its writer has succeeded, so steps succeed in order.
static void end_step(Run *run, unsigned step, int status) {
  pid_t process = run->processes[step];
  run->processes[step] = 0;
  if (!judge_step(&run->job->steps[step], process, status)) {
    finish(run);
    return;
  }
  close_if_open(&run->outputs[step]);
  run->ended++;
  advance(run);
}

// Waits for a step of one of these runs. Returns whether its job is then done.
static bool wait_for_step(Run *runs, size_t count) {
  int status;
  pid_t process = wait_for_process(-1, &status);
  for (Run *run = runs; run < runs + count; run++)
    for (unsigned step = 0; !run->is_done && step < run->started; step++)
      if (run->processes[step] == process) {
        end_step(run, step, status);
        return run->is_done;
      }
  return false;
}

// Jobs that share standard output, or whose commands are shown, must take turns.
static bool may_overlap(const Job *jobs, size_t count) {
  for (const Job *job = jobs; job < jobs + count; job++)
    if (string_equal(job->steps[job->step_count - 1].output, "-"))
      return false;
  return !request.is_verbose;
}

static void show_commands(const Job *jobs, size_t count) {
  for (const Job *job = jobs; job < jobs + count; job++)
    for (const Step *step = job->steps; step < job->steps + job->step_count; step++)
      show_command(command_words(&stage_program(step->stage)->words, step));
}

void run_jobs(const Job *jobs, size_t count) {
  if (!count)
    return;
  if (request.is_dry_run) {
    show_commands(jobs, count);
    return;
  }
  Run *runs = NEW_ARRAY(Run, count);
  bool overlaps = count > 1 && may_overlap(jobs, count);
  size_t started = 0, reported = 0, running = 0, slots = 0;
  while (reported < count) {
    if (started < count && running > slots && overlaps)
      slots += take_job_slot();
    if (started < count && running <= slots) {
      Run *run = &runs[started];
      *run = (Run){&jobs[started], .next_input = INHERITED,
                   .messages = started > reported ? create_nameless_file() : INHERITED};
      started++;
      advance(run);
      running += !run->is_done;
    } else {
      running -= wait_for_step(runs + reported, started - reported);
    }
    for (; started == count && slots && slots >= running; slots--)
      return_job_slot();
    for (; reported < started && runs[reported].is_done; reported++)
      write_to_standard_error(runs[reported].held_messages);
  }
}
