// Turning a request into commands: which stages each input needs, and what their files are called.
#include "driver/plan.h"

#include "common/base/message.h"
#include "common/base/output.h"
#include "common/base/paths.h"
#include "common/base/temporary_files.h"
#include "common/c/flags.h"
#include "driver/link.h"
#include "driver/programs.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const stage_suffixes[] = {".i", ".s", ".o"};

static unsigned source_count;

// ---- Names ----

const char *make_temporary_file(const char *suffix) {
  const char *folder = getenv("TMPDIR"), *path;
  if (!folder || !is_folder(folder))
    folder = "/tmp";
  int descriptor = create_temporary_file(format_string("%s/cc", folder), suffix, 0600, &path);
  if (descriptor < 0)
    fatal("fatal error: cannot create a temporary file in %s: %s", folder, strerror(errno));
  close(descriptor);
  return path;
}

static bool has_suffix(const char *path, const char *suffix) {
  return text_ends_with(text_of(path), text_of(suffix));
}

// A slip such as `cc -o a.c b.c` must not cost anyone a source file.
static const char *checked_output(const char *path, Stage stage) {
  if (access(path, F_OK) != 0)
    return path;
  vector_each (input, &request.inputs)
    if (input->language != LANGUAGE_LINKER_WORD && is_same_file(input->word, path))
      fatal("fatal error: input file '%s' is the same as output file", input->word);
  if (stage != STAGE_CPP && (has_suffix(path, ".c") || has_suffix(path, ".h")))
    fatal("fatal error: refusing to write over the source file '%s'", path);
  return path;
}

// What GCC calls the files that go with an output, such as dependency files and kept ones.
static const char *companion_name(const char *source, const char *suffix) {
  const char *stem = with_suffix(base_name(source), ""), *output = request.output;
  if (output && (string_equal(output, "-") || string_equal(output, "/dev/null")))
    output = NULL;
  if (request.explains && !request.kept_files && source_count == 1)
    return format_string("%s%s", stem, suffix);
  if (output && request.kept_files == KEEP_HERE)
    output = base_name(output);
  if (request.last_stage < STAGE_LD)
    return output ? with_suffix(output, suffix) : format_string("%s%s", stem, suffix);
  if (source_count == 1 && string_equal(base_name(output ?: "a"), stem))
    return format_string("%s%s", output ?: stem, suffix);
  return format_string("%s-%s%s", output ?: "a", stem, suffix);
}

static const char *final_name(const char *source, Stage stage) {
  if (request.checks_syntax_only)
    return "/dev/null";
  if (stage == STAGE_CPP && request.last_stage == STAGE_CPP)
    return request.output ? checked_output(request.output, stage) : "-";
  const char *usual = with_suffix(base_name(source), stage_suffixes[stage]);
  return checked_output(request.output ?: usual, stage);
}

// Whoever is shown the commands, or runs them with other programs, needs real files.
static bool needs_name(Stage stage, Stage next) {
  return next == STAGE_LD || request.is_verbose || request.is_dry_run || request.compares ||
         !stage_program(stage)->is_ours || !stage_program(next)->is_ours;
}

static void name_intermediate(Step *step, Stage next, const char *source) {
  const char *suffix = stage_suffixes[next - 1];
  if (request.kept_files || request.explains) {
    step->output = checked_output(companion_name(source, suffix), step->stage);
  } else if (needs_name(step->stage, next)) {
    step->output = make_temporary_file(suffix);
    step->is_temporary = true;
  }
}

// ---- Options ----

static void add_option(Step *step, const char *name, const char *value) {
  vector_push(&step->options, name);
  if (value)
    vector_push(&step->options, value);
}

static void add_dependency_options(Step *step, const char *source) {
  if (!request.names_dependency_file)
    add_option(step, "-MF",
               request.output ? with_suffix(request.output, ".d") : companion_name(source, ".d"));
  if (!request.names_dependency_target && request.output && request.last_stage != STAGE_CPP)
    add_option(step, "-MQ", request.output);
}

// These would give cc1 text that is not C, or take away the line markers that it needs.
static bool only_shapes_text(const char *word) {
  return string_equal(word, "-P") || string_equal(word, "-C") || string_equal(word, "-CC") ||
         (word[0] == '-' && word[1] == 'd' && word[2] && !word[3]);
}

static void add_cpp_options(Step *step, const Input *input) {
  bool is_last = request.last_stage == STAGE_CPP;
  vector_each (word, &request.words[STAGE_CPP]) {
    if (is_last || !only_shapes_text(*word))
      add_option(step, *word, NULL);
    else if (step->options.count && string_equal(vector_last(&step->options), "-Xpreprocessor"))
      step->options.count--;
  }
  if (input->language == LANGUAGE_ASSEMBLY_WITH_CPP)
    add_option(step, "-xassembler-with-cpp", NULL);
  else if (!has_suffix(input->word, ".c"))
    add_option(step, "-xc", NULL);
  if (request.has_debug_info)
    add_option(step, is_last && request.has_macro_debug_info ? "-g3" : "-g", NULL);
  if (*request.sysroot)
    add_option(step, format_string("--sysroot=%s", request.sysroot), NULL);
  vector_each (prefix, &request.prefixes)
    if (is_folder(format_string("%s/include", *prefix)))
      add_option(step, "-isystem", format_string("%s/include", *prefix));
  if (request.is_verbose)
    add_option(step, "-v", NULL);
  if (request.writes_dependencies)
    add_dependency_options(step, input->word);
}

static Step make_step(Stage stage, const Input *input) {
  Step step = {.stage = stage};
  if (stage == STAGE_AS) {
    add_option(&step, "--64", NULL);
    if (request.has_debug_info)
      add_option(&step, request.has_old_dwarf ? "--gdwarf-4" : "--gdwarf-5", NULL);
  }
  if (stage == STAGE_CC1 && request.checks_syntax_only)
    add_option(&step, "-fsyntax-only", NULL);
  if (stage == STAGE_CPP)
    add_cpp_options(&step, input);
  else
    push_all(&step.options, &request.words[stage]);
  return step;
}

// ---- Jobs ----

// The stage that takes this language's text after `stage` has made it.
static Stage stage_after(Stage stage, Language language) {
  return stage == STAGE_CPP && language == LANGUAGE_ASSEMBLY_WITH_CPP ? STAGE_AS : stage + 1;
}

static Stage first_stage(Language language) {
  switch (language) {
  case LANGUAGE_PREPROCESSED:
    return STAGE_CC1;
  case LANGUAGE_ASSEMBLY:
    return STAGE_AS;
  case LANGUAGE_LINKER_FILE:
  case LANGUAGE_LINKER_WORD:
    return STAGE_LD;
  default:
    return STAGE_CPP;
  }
}

static Job plan_compilation(const Input *input) {
  Job job = {.source = input->word};
  bool is_header = input->language == LANGUAGE_HEADER && request.last_stage > STAGE_CPP;
  Stage last = is_header ? STAGE_CC1 : request.last_stage;
  const char *file = input->word;
  for (Stage stage = first_stage(input->language), next; stage <= MIN(last, STAGE_AS);
       stage = next) {
    Step *step = &job.steps[job.step_count++];
    *step = make_step(stage, input);
    step->input = file;
    next = stage_after(stage, input->language);
    if (next <= last)
      name_intermediate(step, next, input->word);
    else if (stage == STAGE_CPP && last > stage) // As with GCC, -S shows preprocessed assembly.
      step->output = "-";
    else
      step->output = is_header ? "/dev/null" : final_name(input->word, stage);
    file = step->output;
  }
  if (is_header && !request.checks_syntax_only)
    job.stand_in =
        checked_output(request.output ?: format_string("%s.gch", input->word), STAGE_CC1);
  return job;
}

static void check_input(Input *input) {
  if (input->language == LANGUAGE_LINKER_FILE && string_equal(input->word, "-")) {
    if (request.last_stage != STAGE_CPP)
      fatal("error: '-E' or '-x' required when input is from standard input");
    input->language = LANGUAGE_C;
  }
  source_count += first_stage(input->language) <= MIN(request.last_stage, STAGE_AS);
  if (input->language != LANGUAGE_LINKER_FILE || request.last_stage == STAGE_LD)
    return;
  report("warning: %s: linker input file unused because linking not done", input->word);
  if (access(input->word, F_OK) != 0)
    report_error("error: %s: linker input file not found: %s", input->word, strerror(errno));
}

Plan make_plan(void) {
  vector_each (input, &request.inputs)
    check_input(input);
  if (source_count > 1 && request.output && request.last_stage < STAGE_LD)
    fatal("fatal error: cannot specify '-o' with '-c', '-S' or '-E' with multiple files");

  Plan plan = {0};
  StringVector linked = {0};
  vector_each (input, &request.inputs) {
    Job job = plan_compilation(input);
    if (job.step_count)
      vector_push(&plan.compilations, job);
    if (input->language != LANGUAGE_HEADER)
      vector_push(&linked, job.step_count ? job.steps[job.step_count - 1].output : input->word);
  }
  if (request.last_stage == STAGE_LD && linked.count) {
    const char *output = checked_output(request.output ?: "a.out", STAGE_LD);
    plan.link = (Job){{{STAGE_LD, link_options(&linked), .output = output}}, .step_count = 1};
  }
  return plan;
}

void write_stand_in(const Job *job) {
  char *path = realpath(job->source, NULL);
  Output output = output_open(job->stand_in, OUTPUT_DATA);
  put_string(&output.buffer, PRECOMPILED_HEADER_MARK);
  if (path)
    put_format(&output.buffer, strchr(path, '"') ? "#include <%s>\n" : "#include \"%s\"\n", path);
  output_close(&output);
  free(path);
}
