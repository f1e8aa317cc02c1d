// The questions that people and build systems ask cc about itself.
#include "driver/probes.h"

#include "common/base/output.h"
#include "common/c/flags.h"
#include "common/c/warnings.h"
#include "driver/programs.h"

#include <stdio.h>

static const char help[] =
    "Usage: cc [OPTION...] FILE...\n"
    "Builds a program from C (.c, .i), assembly (.S, .s), objects and libraries,\n"
    "by running cpp, cc1, as and ld. The options are GCC's.\n\n"
    "  -o FILE                 name the output\n"
    "  -E, -S, -c              stop after cpp, cc1 or as\n"
    "  -x LANGUAGE             c, c-header, cpp-output, assembler, assembler-with-cpp or none\n"
    "  -std=NAME               c89 to c23, or gnu89 to gnu23; the default is gnu17\n"
    "  -O0, -O1, -O2, -O3, -Os optimise\n"
    "  -g                      add debugging information\n"
    "  -Wall, -Wextra, -Werror choose warnings; --help=warnings lists them\n"
    "  -D NAME[=BODY], -I DIR  define a macro; search DIR for headers\n"
    "  -MD, -MMD               also write a rule for make\n"
    "  -l NAME, -L DIR         link with libNAME; search DIR for libraries\n"
    "  -shared, -static, -static-pie, -no-pie, -r\n"
    "                          choose the kind of output\n"
    "  -Wp,A,B  -Wa,A,B  -Wl,A,B\n"
    "                          pass words to cpp, as or ld\n"
    "  -save-temps             keep the files between the stages\n"
    "  -v, -###                show the commands; -### does not run them\n"
    "  @FILE                   read more options from FILE\n\n"
    "Baton's own:\n"
    "  --explain               show each stage's command, time and result, and keep its file\n"
    "  --compare               give each stage's input to GNU's tool too, and compare\n"
    "  --use STAGE=PROGRAM     run PROGRAM as cpp, cc1, as or ld; 'gnu' finds the system's\n";

// Builds look for "gcc version", and for no other line with " version " before it.
void print_identity(void) {
  fputs("Target: " TARGET_TRIPLE "\nThread model: posix\n"
        "gcc version 12.2.0 compatible (Baton " BATON_VERSION ")\n",
        stderr);
}

static void put_folders(Buffer *out, const StringVector *folders) {
  vector_each (folder, folders)
    put_format(out, "%s%s%s", folder == folders->items ? "" : ":", *folder,
               text_ends_with(text_of(*folder), TEXT("/")) ? "" : "/");
}

static const char *search_folders(void) {
  Buffer out = {0};
  StringVector program_folders = {0};
  push_all(&program_folders, &request.prefixes);
  vector_push(&program_folders, own_folder());
  put_format(&out, "install: %s/\nprograms: =", support_folder(request.sysroot));
  put_folders(&out, &program_folders);
  put_string(&out, "\nlibraries: =");
  put_folders(&out, library_folders());
  return text_to_string(buffer_text(&out));
}

// GCC's folder also holds its plug-ins, which a build would hand to our ar and nm.
static const char *library_file(const char *name) {
  return strstr(name, "plugin") ? name : find_in_folders(library_folders(), name) ?: name;
}

static const char *program_file(const char *name) {
  for (Stage stage = 0; stage < STAGE_COUNT; stage++)
    if (string_equal(name, stage_names[stage]))
      return stage_program(stage)->words.items[0];
  return find_tool(name) ?: name;
}

void answer_probe(void) {
  static const char *const fixed_answers[] = {
      [PROBE_VERSION] = ("Baton cc " BATON_VERSION " " GCC_COMPATIBILITY),
      [PROBE_MAJOR_VERSION] = "12",
      [PROBE_FULL_VERSION] = "12.2.0",
      [PROBE_MACHINE] = TARGET_TRIPLE,
      [PROBE_MULTI_FOLDER] = ".",
      [PROBE_MULTI_OS_FOLDER] = "../lib",
      [PROBE_MULTI_LIBRARIES] = ".;",
  };
  const char *answer;
  Buffer list = {0};
  switch (request.probe) {
  case PROBE_HELP:
    print_and_exit(help);
  case PROBE_WARNINGS:
    put_warning_list(&list);
    print_and_exit(text_to_string(buffer_text(&list)));
  case PROBE_SEARCH_FOLDERS:
    answer = search_folders();
    break;
  case PROBE_FILE_NAME:
    answer = library_file(request.probed_name);
    break;
  case PROBE_LIBGCC:
    answer = library_file("libgcc.a");
    break;
  case PROBE_PROGRAM_NAME:
    answer = program_file(request.probed_name);
    break;
  case PROBE_SYSROOT:
    answer = request.sysroot;
    break;
  default:
    answer = fixed_answers[request.probe];
  }
  print_and_exit(*answer ? format_string("%s\n", answer) : "");
}
