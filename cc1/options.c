// Reads cc1's command line.
#include "cc1/options.h"

#include "cc1/code_options.h"
#include "common/base/message.h"
#include "common/base/options.h"
#include "common/base/output.h"
#include "common/c/diagnostic.h"
#include "common/c/flags.h"

#include <stdlib.h>

Language language = {
    .dialect = {STANDARD_C17, false},
    .has_strict_aliasing = true,
    .math_sets_errno = true,
    .knows_library = true,
};

const char *const visibility_names[] = {"default", "protected", "hidden", "internal", NULL};

static const char help[] =
    "Usage: cc1 [OPTION]... [FILE.i] [-o FILE.s]\n"
    "Compiles preprocessed C to x86-64 assembly. With no FILE, or -, reads standard input;\n"
    "with no -o, writes standard output. The options are GCC's.\n\n"
    "  -std=DIALECT, -ansi     c89 to c23, or gnu89 to gnu23 (default: gnu17)\n"
    "  -O0, -O1, -O2, -Os      how hard to optimise\n"
    "  -g                      add debugging information\n"
    "  -Wall, -Wextra, -WNAME  turn on warnings; -Werror makes them errors, -w drops them\n"
    "  -fPIC, -fno-pie         code for a shared library, or for a fixed address\n"
    "  -march=CPU, -mFEATURE   allow more instructions\n"
    "  -masm=intel             write Intel syntax\n"
    "  -fsyntax-only           check the program, and write nothing\n"
    "  -fdump-ir[=PASS]        print the IR on standard error\n"
    "  @FILE                   read more options from FILE\n"
    "  --help, --help=warnings, --version\n";

// The first two are settled by the dialect unless an option says otherwise.
static bool gnu_keywords_were_chosen, inline_rules_were_chosen, only_checks;

// Each is set by -fNAME and cleared by -fno-NAME, or the reverse.
static const struct {
  const char *name;
  bool *field, value;
  bool *was_chosen;
} switches[] = {
    {"asm", &language.has_gnu_keywords, true, &gnu_keywords_were_chosen},
    {"gnu89-inline", &language.has_gnu89_inline, true, &inline_rules_were_chosen},
    {"builtin", &language.knows_library, true, NULL},
    {"hosted", &language.knows_library, true, NULL},
    {"freestanding", &language.knows_library, false, NULL},
    {"common", &language.uses_common, true, NULL},
    {"cx-limited-range", &language.has_limited_complex_range, true, NULL},
    {"fast-math", &language.has_limited_complex_range, true, NULL},
    {"fast-math", &language.math_sets_errno, false, NULL},
    {"math-errno", &language.math_sets_errno, true, NULL},
    {"lax-vector-conversions", &language.has_lax_vectors, true, NULL},
    {"ms-extensions", &language.has_microsoft_extensions, true, NULL},
    {"pack-struct", &language.packs_every_struct, true, NULL},
    {"permissive", &language.is_permissive, true, NULL},
    {"short-enums", &language.enums_are_short, true, NULL},
    {"signed-bitfields", &language.bit_fields_are_unsigned, false, NULL},
    {"unsigned-bitfields", &language.bit_fields_are_unsigned, true, NULL},
    {"signed-char", &language.char_is_unsigned, false, NULL},
    {"unsigned-char", &language.char_is_unsigned, true, NULL},
    {"single-precision-constant", &language.constants_are_single, true, NULL},
    {"strict-aliasing", &language.has_strict_aliasing, true, NULL},
    {"strict-overflow", &language.wraps, false, NULL},
    {"wrapv", &language.wraps, true, NULL},
    {"syntax-only", &only_checks, true, NULL},
};

static bool accept_switch(const char *name) {
  bool is_negated = string_starts_with(name, "no-"), is_known = false;
  for (size_t index = 0; index < COUNT_OF(switches); index++) {
    if (!string_equal(name + (is_negated ? 3 : 0), switches[index].name))
      continue;
    *switches[index].field = switches[index].value != is_negated;
    if (switches[index].was_chosen)
      *switches[index].was_chosen = true;
    is_known = true;
  }
  return is_known;
}

typedef enum {
  SET_OUTPUT,
  SET_DIALECT,
  SET_ANSI,
  SET_VISIBILITY,
  SET_PACKING,
  SET_STARTING_VALUE,
  FORGET_BUILTIN,
  MAP_PREFIX,
  PRINT_HELP,
  PRINT_WARNINGS,
  PRINT_VERSION,
  REFUSE_GCC,
} OptionId;

static const Option table[] = {
    {"-o", OPTION_JOINED_OR_SEPARATE, SET_OUTPUT, 0},
    {"-std=", OPTION_JOINED, SET_DIALECT, 0},
    {"-ansi", OPTION_FLAG, SET_ANSI, 0},
    {"-fvisibility=", OPTION_JOINED, SET_VISIBILITY, 0},
    {"-fpack-struct=", OPTION_JOINED, SET_PACKING, 0},
    {"-ftrivial-auto-var-init=uninitialized", OPTION_FLAG, SET_STARTING_VALUE, START_UNDEFINED},
    {"-ftrivial-auto-var-init=zero", OPTION_FLAG, SET_STARTING_VALUE, START_ZEROED},
    {"-ftrivial-auto-var-init=pattern", OPTION_FLAG, SET_STARTING_VALUE, START_PATTERNED},
    {"-fno-builtin-", OPTION_JOINED, FORGET_BUILTIN, 0},
    {"-fdebug-prefix-map=", OPTION_JOINED, MAP_PREFIX, 0},
    {"-ffile-prefix-map=", OPTION_JOINED, MAP_PREFIX, 0},
    {"--help", OPTION_FLAG, PRINT_HELP, 0},
    {"--help=warnings", OPTION_FLAG, PRINT_WARNINGS, 0},
    {"--version", OPTION_FLAG, PRINT_VERSION, 0},
    {"-quiet", OPTION_FLAG, REFUSE_GCC, 0},
    {"-E", OPTION_FLAG, REFUSE_GCC, 0},
};

static void set_visibility(const char *name) {
  for (language.visibility = 0; visibility_names[language.visibility]; language.visibility++)
    if (string_equal(name, visibility_names[language.visibility]))
      return;
  fatal("error: unrecognized visibility value '%s'", name);
}

static void set_packing(const char *number) {
  char *end;
  unsigned long alignment = strtoul(number, &end, 10);
  if (*end || !is_power_of_two(alignment) || alignment > 16)
    fatal("error: structure alignment must be a small power of two, not %s", number);
  language.most_alignment = alignment;
}

static _Noreturn void print_warnings(void) {
  Buffer list = {0};
  put_warning_list(&list);
  print_and_exit(text_to_string(buffer_text(&list)));
}

static void apply_option(const Argument *argument, Files *files) {
  const char *value = argument->value;
  switch ((OptionId)argument->option->id) {
  case SET_OUTPUT:
    files->output = value;
    break;
  case SET_DIALECT:
  case SET_ANSI:
    if (!find_dialect(value ? value : "c89", &language.dialect))
      report_unknown_option(argument->word, (Text){0});
    break;
  case SET_VISIBILITY:
    set_visibility(value);
    break;
  case SET_PACKING:
    set_packing(value);
    break;
  case SET_STARTING_VALUE:
    language.starting_value = argument->option->argument;
    break;
  case FORGET_BUILTIN:
    vector_push(&language.ordinary_functions, value);
    break;
  case MAP_PREFIX:
    if (!strchr(value, '='))
      fatal("error: invalid argument '%s' to -fdebug-prefix-map", value);
    vector_push(&language.prefix_maps, value);
    break;
  case PRINT_HELP:
    print_and_exit(help);
  case PRINT_WARNINGS:
    print_warnings();
  case PRINT_VERSION:
    print_and_exit("Baton cc1 " BATON_VERSION " " GCC_COMPATIBILITY "\n");
  case REFUSE_GCC:
    fatal("error: gcc has run Baton's cc1, which does not preprocess; point -B at the for-gcc "
          "folder, which holds only as and ld");
  }
}

// One that the shared table says cc1 obeys, but that cc1 has no row for, must not pass unnoticed.
static void check_other_flag(const char *word) {
  if (check_flag(word) == FLAG_IS_FOR_BOTH)
    report_error("error: '%s' is not supported by Baton", word);
}

static void apply_other_word(const OptionReader *reader, const char *word) {
  if (accept_code_option(word) || (word[1] == 'f' && accept_switch(word + 2)) ||
      accept_diagnostic_option(word) || accept_warning_option(word))
    return;
  if (word[1] == 'W')
    check_warning_option(word);
  else if (word[1] == 'f' || word[1] == 'm')
    check_other_flag(word);
  else
    report_unknown_option(word, suggest_option(reader, word));
}

// -Ofast counts only as the last level, and then yields to any -f option.
static void imply_fast_math(char **words) {
  const char *level = "";
  for (; *words; words++)
    level = string_starts_with(*words, "-O") ? *words : level;
  if (string_equal(level, "-Ofast"))
    accept_switch("fast-math");
}

static void settle_defaults(void) {
  Dialect dialect = language.dialect;
  if (!gnu_keywords_were_chosen)
    language.has_gnu_keywords = !dialect.strict;
  if (!inline_rules_were_chosen)
    language.has_gnu89_inline = dialect.standard < STANDARD_C99;
  set_warning_dialect(dialect);
}

Files parse_options(int argc, char **argv) {
  expand_response_files(&argc, &argv);
  Files files = {.output = "-"};
  OptionReader reader = {table, COUNT_OF(table), argv + 1};
  bool names_dialect = false;
  imply_fast_math(argv + 1);
  for (Argument argument; next_argument(&reader, &argument);) {
    if (argument.option)
      apply_option(&argument, &files);
    else if (is_unknown_option(&argument))
      apply_other_word(&reader, argument.word);
    else if (files.input)
      report_error("error: too many input files: '%s' and '%s'", files.input, argument.word);
    else
      files.input = argument.word;
    names_dialect |= argument.option && argument.option->id == SET_DIALECT;
  }
  stop_if_errors();
  settle_defaults();
  // Those who ask for a recent standard get its rule; old code built with the default still builds.
  if (names_dialect && language.dialect.standard >= STANDARD_C17 && !language.is_permissive)
    make_error_by_default(WARN_IMPLICIT_FUNCTION_DECLARATION);
  files.input = files.input ? files.input : "-";
  files.only_checks = only_checks;
  return files;
}

FeatureSet command_line_features(void) {
  static FeatureSet features;
  return features ? features : (features = chosen_features(&code_options.target));
}
