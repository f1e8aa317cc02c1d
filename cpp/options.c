// Reading cpp's command line, which is as much of GCC's as bears on preprocessing.
#include "cpp/options.h"

#include "common/base/message.h"
#include "common/base/options.h"
#include "common/base/output.h"
#include "common/c/diagnostic.h"
#include "common/c/flags.h"
#include "cpp/dependencies.h"
#include "cpp/settings.h"

#include <stdlib.h>

Options options;

// The words of -Wp and -Xpreprocessor. As in GCC, they count after all the others.
static Vector(char *) passed_words;

static const char help[] =
    "Usage: cpp [OPTION...] [INPUT [OUTPUT]]\n"
    "Preprocesses C or assembly. Files default to standard input and output.\n\n"
    "  -D NAME[=BODY], -U NAME    define or undefine a macro\n"
    "  -I DIR, -iquote DIR, -isystem DIR, -idirafter DIR\n"
    "                             search DIR for headers\n"
    "  -nostdinc, --sysroot=DIR   leave out, or move, the standard folders\n"
    "  -include FILE              read FILE first; -imacros keeps only its macros\n"
    "  -std=NAME                  c89 to c23, or gnu89 to gnu23; the default is gnu17\n"
    "  -x LANGUAGE                c or assembler-with-cpp\n"
    "  -o FILE                    write to FILE\n"
    "  -P                         leave out line markers\n"
    "  -C, -CC                    keep comments; -CC keeps those in macros too\n"
    "  -dM, -dD, -dN, -dI         list the macros, or keep #define or #include lines\n"
    "  -M, -MM                    write a rule for make; -MM leaves out system headers\n"
    "  -MD, -MMD                  write the rule as well as the text\n"
    "  -MF FILE, -MT TARGET, -MQ TARGET, -MP, -MG\n"
    "                             shape the rule\n"
    "  -H, -v                     show the headers read, or the folders searched\n"
    "  -WNAME, -Werror, -w        choose warnings\n"
    "  @FILE                      read more options from FILE\n\n"
    "The -O, -f and -m options of cc set the macros that announce them.\n";

enum {
  ADD_PREFIXED_FOLDER,
  DEFINE,
  STANDARD,
  LANGUAGE,
  DUMP,
  DEPEND,
  DEPEND_TOO,
  QUOTED_TARGET,
  OPTIMIZE,
  DEBUG,
  INCLUDE_DEPTH,
  TUNE,
  PASS_ON,
  PASS_ON_LIST,
  WARNING,
  CODE_FLAG,
  IGNORE,
  REFUSE,
  HELP,
  VERSION,
};

#define FIELD(name) offsetof(Options, name)

static const Option option_table[] = {
    {"-o", OPTION_JOINED_OR_SEPARATE, SET_STRING, FIELD(output)},
    {"-D", OPTION_JOINED_OR_SEPARATE, DEFINE, false},
    {"-U", OPTION_JOINED_OR_SEPARATE, DEFINE, true},
    {"-undef", OPTION_FLAG, SET_FLAG, FIELD(omits_predefined)},
    {"-pthread", OPTION_FLAG, SET_FLAG, FIELD(uses_threads)},
    {"-include", OPTION_JOINED_OR_SEPARATE, ADD_STRING, FIELD(included_files)},
    {"-imacros", OPTION_JOINED_OR_SEPARATE, ADD_STRING, FIELD(macro_files)},
    {"-I", OPTION_JOINED_OR_SEPARATE, ADD_STRING, FIELD(folders[CHAIN_ANGLE])},
    {"-iquote", OPTION_JOINED_OR_SEPARATE, ADD_STRING, FIELD(folders[CHAIN_QUOTE])},
    {"-isystem", OPTION_JOINED_OR_SEPARATE, ADD_STRING, FIELD(folders[CHAIN_SYSTEM])},
    {"-idirafter", OPTION_JOINED_OR_SEPARATE, ADD_STRING, FIELD(folders[CHAIN_AFTER])},
    {"-iprefix", OPTION_JOINED_OR_SEPARATE, SET_STRING, FIELD(folder_prefix)},
    {"-iwithprefix", OPTION_JOINED_OR_SEPARATE, ADD_PREFIXED_FOLDER, CHAIN_SYSTEM},
    {"-iwithprefixbefore", OPTION_JOINED_OR_SEPARATE, ADD_PREFIXED_FOLDER, CHAIN_ANGLE},
    {"-isysroot", OPTION_JOINED_OR_SEPARATE, SET_STRING, FIELD(sysroot)},
    {"--sysroot", OPTION_EQUALS_OR_SEPARATE, SET_STRING, FIELD(sysroot)},
    {"-nostdinc", OPTION_FLAG, SET_FLAG, FIELD(omits_standard_folders)},
    {"-fmax-include-depth=", OPTION_JOINED, INCLUDE_DEPTH, 0},
    {"-fmacro-prefix-map=", OPTION_JOINED, ADD_STRING, FIELD(prefix_maps)},
    {"-ffile-prefix-map=", OPTION_JOINED, ADD_STRING, FIELD(prefix_maps)},
    {"-std=", OPTION_JOINED, STANDARD, 0},
    {"--std", OPTION_EQUALS_OR_SEPARATE, STANDARD, 0},
    {"-ansi", OPTION_FLAG, STANDARD, 0},
    {"-trigraphs", OPTION_FLAG, SET_FLAG, FIELD(has_trigraphs)},
    {"-x", OPTION_JOINED_OR_SEPARATE, LANGUAGE, 0},
    {"-P", OPTION_FLAG, SET_FLAG, FIELD(omits_markers)},
    {"-C", OPTION_FLAG, SET_FLAG, FIELD(keeps_comments)},
    {"-CC", OPTION_FLAG, SET_FLAG, FIELD(keeps_macro_comments)},
    {"-d", OPTION_JOINED, DUMP, 0},
    {"-H", OPTION_FLAG, SET_FLAG, FIELD(lists_headers)},
    {"-v", OPTION_FLAG, SET_FLAG, FIELD(is_verbose)},
    {"-M", OPTION_FLAG, DEPEND, DEPEND_ON_ALL_HEADERS},
    {"-MM", OPTION_FLAG, DEPEND, DEPEND_ON_USER_HEADERS},
    {"-MD", OPTION_FLAG, DEPEND_TOO, DEPEND_ON_ALL_HEADERS},
    {"-MMD", OPTION_FLAG, DEPEND_TOO, DEPEND_ON_USER_HEADERS},
    {"-MF", OPTION_JOINED_OR_SEPARATE, SET_STRING, FIELD(dependencies.file)},
    {"-MT", OPTION_JOINED_OR_SEPARATE, ADD_STRING, FIELD(dependencies.targets)},
    {"-MQ", OPTION_JOINED_OR_SEPARATE, QUOTED_TARGET, 0},
    {"-MP", OPTION_FLAG, SET_FLAG, FIELD(dependencies.add_phony_rules)},
    {"-MG", OPTION_FLAG, SET_FLAG, FIELD(dependencies.allow_missing)},
    {"-O", OPTION_JOINED, OPTIMIZE, 0},
    {"-g", OPTION_JOINED, DEBUG, 0},
    {"-mcmodel=", OPTION_JOINED, SET_STRING, FIELD(code_model)},
    {"-mtune=", OPTION_JOINED, TUNE, 0},
    {"-f", OPTION_JOINED, CODE_FLAG, 0},
    {"-m", OPTION_JOINED, CODE_FLAG, 0},
    {"-Wp,", OPTION_JOINED, PASS_ON_LIST, 0},
    {"-Xpreprocessor", OPTION_SEPARATE, PASS_ON, 0},
    {"-W", OPTION_JOINED, WARNING, 0},
    {"-w", OPTION_FLAG, WARNING, 0},
    {"-pedantic", OPTION_JOINED, WARNING, 0},
    {"-E", OPTION_FLAG, IGNORE, 0},
    {"-pipe", OPTION_FLAG, IGNORE, 0},
    {"-I-", OPTION_FLAG, REFUSE, 0},
    {"-A", OPTION_JOINED_OR_SEPARATE, REFUSE, 0},
    {"-traditional", OPTION_JOINED, REFUSE, 0},
    {"-fpreprocessed", OPTION_FLAG, REFUSE, 0},
    {"--help", OPTION_FLAG, HELP, 0},
    {"--version", OPTION_FLAG, VERSION, 0},
};

static void choose_standard(const Argument *argument) {
  const char *name = argument->value ?: "c89";
  if (!find_dialect(name, &options.dialect))
    report_error("error: unrecognized command-line option '%s'", argument->word);
  options.is_final_c23 = options.dialect.standard == STANDARD_C23 && !strchr(name, 'x');
}

static void choose_language(const char *name) {
  options.names_language = !string_equal(name, "none");
  options.is_assembly = string_equal(name, "assembler-with-cpp");
  if (options.names_language && !options.is_assembly && !string_equal(name, "c") &&
      !string_equal(name, "c-header"))
    report_error("error: language %s is not supported; Baton reads C and assembly", name);
}

static void choose_dumps(const Argument *argument) {
  for (const char *letter = argument->value; *letter; letter++) {
    if (strchr("MDN", *letter))
      options.macro_dump = *letter;
    else if (*letter == 'I')
      options.prints_includes = true;
    else
      report_error("error: '%s' is not supported", argument->word);
  }
}

static void choose_optimization(const char *level) {
  while (level[0] == '0' && level[1])
    level++;
  options.optimization = *level ? *level : '1';
}

static void choose_debug_level(const char *kind) {
  if (string_starts_with(kind, "gdb"))
    kind += strlen("gdb");
  if (*kind >= '0' && *kind <= '9')
    options.debug_level = *kind - '0';
  else if ((!*kind || string_starts_with(kind, "dwarf")) && options.debug_level < 2)
    options.debug_level = 2;
}

// Those about the code to be made, which matter here for the macros that announce them.
static void apply_code_option(const Argument *argument) {
  const char *value = argument->value;
  switch (argument->option->id) {
  case OPTIMIZE:
    choose_optimization(value);
    break;
  case DEBUG:
    choose_debug_level(value);
    break;
  case TUNE:
    options.tuning = find_processor(text_of(value)) ?: find_processor(TEXT("x86-64"));
    break;
  case CODE_FLAG:
    apply_code_flag(argument->word);
    break;
  default:
    break;
  }
}

static void apply_option(const Argument *argument) {
  const char *value = argument->value;
  unsigned detail = argument->option->argument;
  switch (argument->option->id) {
  case ADD_PREFIXED_FOLDER:
    vector_push(&options.folders[detail], format_string("%s%s", options.folder_prefix, value));
    break;
  case DEFINE:
    vector_push(&options.macros, (MacroOption){value, detail});
    break;
  case STANDARD:
    choose_standard(argument);
    break;
  case LANGUAGE:
    choose_language(value);
    break;
  case DUMP:
    choose_dumps(argument);
    break;
  case DEPEND:
  case DEPEND_TOO:
    options.dependencies.scope = detail;
    options.dependencies.replace_output |= argument->option->id == DEPEND;
    break;
  case QUOTED_TARGET:
    vector_push(&options.dependencies.targets, quote_for_make(value));
    break;
  case INCLUDE_DEPTH:
    options.deepest_include = strtoul(value, NULL, 10);
    break;
  case PASS_ON:
    vector_push(&passed_words, (char *)value);
    break;
  case PASS_ON_LIST:
    for (char **word = split_at_commas(value); *word; word++)
      vector_push(&passed_words, *word);
    break;
  case WARNING:
    check_warning_option(argument->word);
    break;
  case REFUSE:
    report_error("error: '%s' is not supported", argument->word);
    break;
  case HELP:
    print_and_exit(help);
  case VERSION:
    print_and_exit("Baton cpp " BATON_VERSION " " GCC_COMPATIBILITY "\n");
  default:
    apply_code_option(argument);
  }
}

static void read_arguments(char **words) {
  OptionReader reader = {option_table, COUNT_OF(option_table), words};
  for (Argument argument; next_argument(&reader, &argument);) {
    if (argument.option && set_option_field(&options, &argument))
      continue;
    if (argument.option)
      apply_option(&argument);
    else if (is_unknown_option(&argument))
      report_unknown_option(argument.word, suggest_option(&reader, argument.word));
    else if (!options.input)
      options.input = argument.word;
    else if (!options.output)
      options.output = argument.word;
    else
      fatal("fatal error: too many input files");
  }
}

// Among these, the word that follows -MD or -MMD is the file to write.
static void read_passed_words(void) {
  while (passed_words.count) {
    vector_push(&passed_words, NULL);
    char **words = passed_words.items;
    memset(&passed_words, 0, sizeof passed_words); // They may pass on more.
    for (char **word = words; word[1]; word++)
      if (string_equal(*word, "-MD") || string_equal(*word, "-MMD"))
        word[1] = format_string("-MF%s", word[1]);
    read_arguments(words);
  }
}

// Fills in what the options leave to one another.
static void settle_options(void) {
  options.input = options.input ?: "-";
  options.output = options.output ?: "-";
  Text input = text_of(options.input);
  if (!options.names_language)
    options.is_assembly = text_ends_with(input, TEXT(".S")) || text_ends_with(input, TEXT(".sx"));
  options.keeps_comments |= options.keeps_macro_comments;
  options.has_trigraphs |= options.dialect.strict && !options.is_final_c23;
  if (options.is_assembly) {
    options.dialect = (Dialect){STANDARD_C89, true};
    options.settings[SETTING_NO_DOLLARS] = true;
  }
  if (options.debug_level >= 3 && !options.macro_dump)
    options.macro_dump = 'D';
  if (options.optimization == 'f')
    use_fast_math_by_default();

  set_warning_dialect(options.dialect);
  options.pedantic = is_warning_enabled(WARN_PEDANTIC);
  if (!options.has_trigraphs)
    enable_warning_by_default(WARN_TRIGRAPHS);
  vector_each (map, &options.prefix_maps)
    if (!strchr(*map, '='))
      report_error("error: invalid argument '%s' to -fmacro-prefix-map", *map);
  settle_dependency_options();
}

void parse_options(int argc, char **argv) {
  options = (Options){.dialect = DEFAULT_DIALECT,
                      .sysroot = "",
                      .folder_prefix = "",
                      .deepest_include = 200,
                      .optimization = '0',
                      .code_model = "small"};
  options.settings[SETTING_PIC] = options.settings[SETTING_PIE] = 2;
  options.settings[SETTING_ASYNCHRONOUS_UNWIND_TABLES] = true;
  expand_response_files(&argc, &argv);
  read_arguments(argv + 1);
  read_passed_words();
  settle_options();
  stop_if_errors();
}
