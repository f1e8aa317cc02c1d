// cpp: the C preprocessor.
#include "common/base/message.h"
#include "common/base/output.h"
#include "common/base/paths.h"
#include "cpp/computed.h"
#include "cpp/dependencies.h"
#include "cpp/directives.h"
#include "cpp/expand.h"
#include "cpp/includes.h"
#include "cpp/lexer.h"
#include "cpp/macro_listing.h"
#include "cpp/messages.h"
#include "cpp/options.h"
#include "cpp/predefined.h"
#include "cpp/printer.h"
#include "cpp/search_path.h"

// Reads to the end of the file at the bottom of the stack. Without the text, only directives count.
static void preprocess(bool wants_text) {
  Token token;
  if (wants_text)
    print_all_tokens();
  else
    while (next_unexpanded_token(&token), token.kind != TOKEN_END)
      continue;
}

static void apply_macro_options(void) {
  if (options.uses_threads)
    define_from_text(TEXT("_REENTRANT 1"));
  vector_each (option, &options.macros) {
    const char *text = option->text, *equals = strchr(text, '=');
    if (option->undefines)
      undefine_from_text(text_of(text));
    else if (equals)
      define_from_text(text_of(format_string("%.*s %s", (int)(equals - text), text, equals + 1)));
    else
      define_from_text(text_of(format_string("%s 1", text)));
  }
}

static void include_files(const StringVector *paths, bool wants_text) {
  vector_each (path, paths) {
    include_header(find_command_line_header(*path), (HeaderName){text_of(*path), false, false},
                   WHOLE_LINE(0));
    preprocess(wants_text);
  }
}

// The C library says here what it adds to the language, such as IEC 60559 arithmetic.
static void include_library_preamble(bool wants_text) {
  if (options.settings[SETTING_FREESTANDING] || options.omits_standard_folders)
    return;
  Header *header = find_header((HeaderName){TEXT("stdc-predef.h"), .is_angled = true});
  if (!header->error) {
    enter_header(header);
    preprocess(wants_text);
  }
}

static Header *open_main_file(void) {
  if (is_same_file(options.input, options.output))
    fatal_at(NULL, "input file '%s' is the same as output file", options.input);
  Header *file = read_main_file(options.input);
  if (file->error)
    fatal_at(NULL, "%s: %s", options.input, strerror(file->error));
  if (!string_equal(options.input, "-"))
    add_dependency(file->path, false);
  return file;
}

static bool wants_working_directory(void) {
  uint8_t choice = options.settings[SETTING_WORKING_DIRECTORY];
  return choice ? choice == 1 : options.debug_level > 0;
}

static _Noreturn void finish(Buffer *output) {
  warn_of_unused_macros();
  if (options.lists_headers)
    list_unguarded_headers();
  print_promotion_remark();
  end_text();
  if (options.macro_dump == 'M' && !options.dependencies.replace_output)
    put_all_definitions(output);
  write_dependencies(output);
  if (error_count) {
    abandon_output();
    exit_program(failure_status);
  }
  close_output();
  exit_program(0);
}

int main(int argc, char **argv) {
  program_name = "cpp";
  parse_options(argc, argv);
  build_search_path();
  Header *main_file = open_main_file();
  bool wants_text = options.macro_dump != 'M' && !options.dependencies.replace_output;
  Buffer *output = open_output(wants_text);

  lexer.punctuator_spellings =
      options.is_assembly ? SCAN_DIGRAPHS : dialect_punctuators(options.dialect);
  lexer.keeps_comments = options.keeps_comments;
  start_names();
  start_directives();
  enter_imaginary_file(main_file->path);
  if (wants_working_directory())
    print_working_directory();

  enter_imaginary_file("<built-in>");
  define_computed_macros();
  define_predefined_macros();

  enter_imaginary_file("<command-line>");
  apply_macro_options();
  include_files(&options.macro_files, false);
  include_library_preamble(wants_text);
  include_files(&options.included_files, wants_text);

  enter_main_file(main_file);
  preprocess(wants_text);
  finish(output);
}
