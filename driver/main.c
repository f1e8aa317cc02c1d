// cc: turns a command line into a list of commands, and runs them.
#include "common/base/message.h"
#include "common/base/pages.h"
#include "driver/compare.h"
#include "driver/explain.h"
#include "driver/probes.h"
#include "driver/process.h"
#include "driver/programs.h"
#include "driver/run.h"

static void say(Buffer *text) {
  write_to_standard_error(buffer_text(text));
  text->length = 0;
}

// For --explain and --compare: one step at a time, so that each is timed alone.
static void narrate_job(const Job *job) {
  static Buffer text;
  for (const Step *step = job->steps; step < job->steps + job->step_count; step++) {
    const StringVector *program = &stage_program(step->stage)->words;
    put_format(&text, "%s: %s\n", stage_names[step->stage], job->source ?: step->output);
    if (request.explains) {
      put_string(&text, "    ");
      put_command(&text, command_words(program, step));
      put_char(&text, '\n');
    }
    say(&text);
    Outcome outcome = run_timed(program, step, INHERITED);
    if (!judge_step(step, outcome.process, outcome.status)) {
      report("the %s stage failed", stage_names[step->stage]);
      return;
    }
    if (request.explains)
      put_explanation(&text, step, outcome.milliseconds);
    if (request.compares)
      put_comparison(&text, step, outcome.milliseconds);
    say(&text);
  }
  if (job->stand_in)
    write_stand_in(job);
}

static void carry_out(const Job *jobs, size_t count) {
  if ((request.explains || request.compares) && !request.is_dry_run)
    for (size_t i = 0; i < count; i++)
      narrate_job(&jobs[i]);
  else
    run_jobs(jobs, count);
  stop_if_errors();
}

int main(int argc, char **argv) {
  program_name = "cc";
  pages_start_small(128 * KIB);
  read_request(argc, argv);
  if (request.probe)
    answer_probe();
  if (request.is_verbose || request.is_dry_run)
    print_identity();
  else if (!request.inputs.count)
    fatal("fatal error: no input files\ncompilation terminated.");

  prepare_for_processes();
  Plan plan = make_plan();
  carry_out(plan.compilations.items, plan.compilations.count);
  carry_out(&plan.link, plan.link.step_count);
  exit_program(0);
}
