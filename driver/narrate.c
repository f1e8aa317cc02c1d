// Running a job for --explain and --compare: one step at a time, so that each is timed alone.
#include "driver/narrate.h"

#include "common/base/message.h"
#include "driver/compare.h"
#include "driver/explain.h"
#include "driver/process.h"
#include "driver/programs.h"

static void say(Buffer *text) {
  write_to_standard_error(buffer_text(text));
  text->length = 0;
}

void narrate_job(const Job *job) {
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
