// cc: turns a command line into a list of commands, and runs them.
#include "common/base/message.h"
#include "common/base/pages.h"
#include "driver/narrate.h"
#include "driver/probes.h"
#include "driver/process.h"
#include "driver/run.h"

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
