// Reading cc's command line, which is GCC's.
#include "driver/request.h"

#include "common/base/message.h"
#include "common/base/options.h"
#include "common/c/dialect.h"
#include "common/c/flags.h"

Request request;

const char *const stage_names[STAGE_COUNT] = {"cpp", "cc1", "as", "ld"};

enum {
  TO_CPP = 1 << STAGE_CPP,
  TO_CC1 = 1 << STAGE_CC1,
  TO_AS = 1 << STAGE_AS,
  TO_LD = 1 << STAGE_LD,
};

// What to do with an option. Each comment says what the row's argument is.
enum {
  PASS,         // The stages that get it as it is.
  PASS_VALUE,   // The stage that gets only its value.
  PASS_COMMAS,  // The stage that gets the words of its value.
  PASS_AND_SET, // A field, for cpp's options that the driver must know of.
  STOP_AFTER,   // A stage.
  DEPEND_ONLY,
  LINK_IN_PLACE,
  LINK_POSITION, // Whether the program is at a fixed address.
  NO_STANDARD_LIBRARY,
  EXPORT_DYNAMIC,
  THREADS,
  LANGUAGE,
  STANDARD,
  OPTIMIZE,
  DEBUG,
  COMPRESS,
  WARNING, // How many leading dashes to drop.
  FLAG,
  KEEP,
  USE_PROGRAM,
  USE_LINKER,
  PROBE, // The Probe.
  IGNORE,
  REFUSE,
};

#define FIELD(name) offsetof(Request, name)
#define EITHER OPTION_JOINED_OR_SEPARATE

static const Option option_table[] = {
    // What to make.
    {"-o", EITHER, SET_STRING, FIELD(output)},
    {"--output", OPTION_EQUALS_OR_SEPARATE, SET_STRING, FIELD(output)},
    {"-E", OPTION_FLAG, STOP_AFTER, STAGE_CPP},
    {"-S", OPTION_FLAG, STOP_AFTER, STAGE_CC1},
    {"-c", OPTION_FLAG, STOP_AFTER, STAGE_AS},
    {"--preprocess", OPTION_FLAG, STOP_AFTER, STAGE_CPP},
    {"--assemble", OPTION_FLAG, STOP_AFTER, STAGE_CC1},
    {"--compile", OPTION_FLAG, STOP_AFTER, STAGE_AS},
    {"-fsyntax-only", OPTION_FLAG, SET_FLAG, FIELD(checks_syntax_only)},
    {"-x", EITHER, LANGUAGE, 0},

    // Preprocessing.
    {"-D", EITHER, PASS, TO_CPP},
    {"-U", EITHER, PASS, TO_CPP},
    {"-I", EITHER, PASS, TO_CPP | TO_AS},
    {"-include", EITHER, PASS, TO_CPP},
    {"-imacros", EITHER, PASS, TO_CPP},
    {"-iquote", EITHER, PASS, TO_CPP},
    {"-isystem", EITHER, PASS, TO_CPP},
    {"-idirafter", EITHER, PASS, TO_CPP},
    {"-iprefix", EITHER, PASS, TO_CPP},
    {"-iwithprefix", EITHER, PASS, TO_CPP},
    {"-iwithprefixbefore", EITHER, PASS, TO_CPP},
    {"-isysroot", EITHER, PASS, TO_CPP},
    {"-nostdinc", OPTION_FLAG, PASS, TO_CPP},
    {"-undef", OPTION_FLAG, PASS, TO_CPP},
    {"-trigraphs", OPTION_FLAG, PASS, TO_CPP},
    {"-P", OPTION_FLAG, PASS, TO_CPP},
    {"-C", OPTION_FLAG, PASS, TO_CPP},
    {"-CC", OPTION_FLAG, PASS, TO_CPP},
    {"-H", OPTION_FLAG, PASS, TO_CPP},
    {"-dM", OPTION_FLAG, PASS, TO_CPP},
    {"-dD", OPTION_FLAG, PASS, TO_CPP},
    {"-dN", OPTION_FLAG, PASS, TO_CPP},
    {"-dI", OPTION_FLAG, PASS, TO_CPP},
    {"-Wp,", OPTION_JOINED, PASS, TO_CPP},
    {"-Xpreprocessor", OPTION_SEPARATE, PASS, TO_CPP},
    {"-M", OPTION_FLAG, DEPEND_ONLY, 0},
    {"-MM", OPTION_FLAG, DEPEND_ONLY, 0},
    {"-MD", OPTION_FLAG, PASS_AND_SET, FIELD(writes_dependencies)},
    {"-MMD", OPTION_FLAG, PASS_AND_SET, FIELD(writes_dependencies)},
    {"-MF", EITHER, PASS_AND_SET, FIELD(names_dependency_file)},
    {"-MT", EITHER, PASS_AND_SET, FIELD(names_dependency_target)},
    {"-MQ", EITHER, PASS_AND_SET, FIELD(names_dependency_target)},
    {"-MP", OPTION_FLAG, PASS, TO_CPP},
    {"-MG", OPTION_FLAG, PASS, TO_CPP},

    // Compiling and assembling.
    {"-std=", OPTION_JOINED, STANDARD, 0},
    {"--std", OPTION_EQUALS_OR_SEPARATE, STANDARD, 0},
    {"-ansi", OPTION_FLAG, STANDARD, 0},
    {"-O", OPTION_JOINED, OPTIMIZE, 0},
    {"-g", OPTION_JOINED, DEBUG, 0},
    {"-gz", OPTION_JOINED, COMPRESS, 0},
    {"-W", OPTION_JOINED, WARNING, 0},
    {"-w", OPTION_FLAG, WARNING, 0},
    {"-pedantic", OPTION_FLAG, WARNING, 0},
    {"-pedantic-errors", OPTION_FLAG, WARNING, 0},
    {"--pedantic", OPTION_FLAG, WARNING, 1},
    {"--pedantic-errors", OPTION_FLAG, WARNING, 1},
    {"-f", OPTION_JOINED, FLAG, 0},
    {"-m", OPTION_JOINED, FLAG, 0},
    {"--param", OPTION_EQUALS_OR_SEPARATE, IGNORE, 0},
    {"-Wa,", OPTION_JOINED, PASS_COMMAS, STAGE_AS},
    {"-Xassembler", OPTION_SEPARATE, PASS_VALUE, STAGE_AS},

    // Linking.
    {"-l", EITHER, LINK_IN_PLACE, 0},
    {"-L", EITHER, ADD_STRING, FIELD(library_folders)},
    {"-Wl,", OPTION_JOINED, PASS_COMMAS, STAGE_LD},
    {"-Xlinker", OPTION_SEPARATE, PASS_VALUE, STAGE_LD},
    {"-z", EITHER, PASS, TO_LD},
    {"-u", EITHER, PASS, TO_LD},
    {"-e", EITHER, PASS, TO_LD},
    {"-T", EITHER, PASS, TO_LD},
    {"-s", OPTION_FLAG, PASS, TO_LD},
    {"-t", OPTION_FLAG, PASS, TO_LD},
    {"-n", OPTION_FLAG, PASS, TO_LD},
    {"-N", OPTION_FLAG, PASS, TO_LD},
    {"-rdynamic", OPTION_FLAG, EXPORT_DYNAMIC, 0},
    {"-export-dynamic", OPTION_FLAG, EXPORT_DYNAMIC, 0},
    {"-static", OPTION_FLAG, SET_FLAG, FIELD(is_static)},
    {"--static", OPTION_FLAG, SET_FLAG, FIELD(is_static)},
    {"-static-pie", OPTION_FLAG, SET_FLAG, FIELD(is_static_pie)},
    {"-shared", OPTION_FLAG, SET_FLAG, FIELD(is_shared)},
    {"--shared", OPTION_FLAG, SET_FLAG, FIELD(is_shared)},
    {"-r", OPTION_FLAG, SET_FLAG, FIELD(is_relocatable)},
    {"-pie", OPTION_FLAG, LINK_POSITION, false},
    {"-no-pie", OPTION_FLAG, LINK_POSITION, true},
    {"-nostdlib", OPTION_FLAG, NO_STANDARD_LIBRARY, 0},
    {"-nostartfiles", OPTION_FLAG, SET_FLAG, FIELD(omits_start_files)},
    {"-nodefaultlibs", OPTION_FLAG, SET_FLAG, FIELD(omits_libraries)},
    {"-nolibc", OPTION_FLAG, SET_FLAG, FIELD(omits_libc)},
    {"-static-libgcc", OPTION_FLAG, SET_FLAG, FIELD(has_static_libgcc)},
    {"-shared-libgcc", OPTION_FLAG, IGNORE, 0},
    {"-static-libstdc++", OPTION_FLAG, IGNORE, 0},
    {"-pthread", OPTION_FLAG, THREADS, 0},

    // Where things are, and how the stages are run.
    {"-B", EITHER, ADD_STRING, FIELD(prefixes)},
    {"--sysroot", OPTION_EQUALS_OR_SEPARATE, SET_STRING, FIELD(sysroot)},
    {"--use", OPTION_EQUALS_OR_SEPARATE, USE_PROGRAM, 0},
    {"-fuse-ld=", OPTION_JOINED, USE_LINKER, 0},
    {"-pipe", OPTION_FLAG, IGNORE, 0},
    {"-save-temps", OPTION_JOINED, KEEP, 0},
    {"--save-temps", OPTION_JOINED, KEEP, 0},
    {"-v", OPTION_FLAG, SET_FLAG, FIELD(is_verbose)},
    {"--verbose", OPTION_FLAG, SET_FLAG, FIELD(is_verbose)},
    {"-###", OPTION_FLAG, SET_FLAG, FIELD(is_dry_run)},
    {"--explain", OPTION_FLAG, SET_FLAG, FIELD(explains)},
    {"--compare", OPTION_FLAG, SET_FLAG, FIELD(compares)},
    {"-no-canonical-prefixes", OPTION_FLAG, IGNORE, 0},
    {"-no-integrated-cpp", OPTION_FLAG, IGNORE, 0},
    {"-pass-exit-codes", OPTION_FLAG, IGNORE, 0},

    // Questions. Each that starts with "-print" may have two dashes.
    {"--help", OPTION_FLAG, PROBE, PROBE_HELP},
    {"--help=warnings", OPTION_FLAG, PROBE, PROBE_WARNINGS},
    {"--version", OPTION_FLAG, PROBE, PROBE_VERSION},
    {"-dumpversion", OPTION_FLAG, PROBE, PROBE_MAJOR_VERSION},
    {"-dumpfullversion", OPTION_FLAG, PROBE, PROBE_FULL_VERSION},
    {"-dumpmachine", OPTION_FLAG, PROBE, PROBE_MACHINE},
    {"-print-multiarch", OPTION_FLAG, PROBE, PROBE_MACHINE},
    {"-print-search-dirs", OPTION_FLAG, PROBE, PROBE_SEARCH_FOLDERS},
    {"-print-file-name", OPTION_EQUALS_OR_SEPARATE, PROBE, PROBE_FILE_NAME},
    {"-print-prog-name", OPTION_EQUALS_OR_SEPARATE, PROBE, PROBE_PROGRAM_NAME},
    {"-print-libgcc-file-name", OPTION_FLAG, PROBE, PROBE_LIBGCC},
    {"-print-sysroot", OPTION_FLAG, PROBE, PROBE_SYSROOT},
    {"-print-multi-directory", OPTION_FLAG, PROBE, PROBE_MULTI_FOLDER},
    {"-print-multi-os-directory", OPTION_FLAG, PROBE, PROBE_MULTI_OS_FOLDER},
    {"-print-multi-lib", OPTION_FLAG, PROBE, PROBE_MULTI_LIBRARIES},

    {"-p", OPTION_FLAG, REFUSE, 0},
    {"-pg", OPTION_FLAG, REFUSE, 0},
    {"-coverage", OPTION_FLAG, REFUSE, 0},
    {"--coverage", OPTION_FLAG, REFUSE, 0},
    {"-gsplit-dwarf", OPTION_FLAG, REFUSE, 0},
    {"-traditional", OPTION_JOINED, REFUSE, 0},
    {"-specs", OPTION_EQUALS_OR_SEPARATE, REFUSE, 0},
    {"--specs", OPTION_EQUALS_OR_SEPARATE, REFUSE, 0},
    {"-dumpspecs", OPTION_FLAG, REFUSE, 0},
    {"-wrapper", OPTION_SEPARATE, REFUSE, 0},
    {"-aux-info", OPTION_EQUALS_OR_SEPARATE, REFUSE, 0},
    {"-I-", OPTION_FLAG, REFUSE, 0},
    {"-A", EITHER, REFUSE, 0},
};

static const struct {
  const char *name, *suffix;
  Language language;
} languages[] = {
    {"c", ".c", LANGUAGE_C},
    {"c-header", ".h", LANGUAGE_HEADER},
    {"cpp-output", ".i", LANGUAGE_PREPROCESSED},
    {"assembler", ".s", LANGUAGE_ASSEMBLY},
    {"assembler-with-cpp", ".S", LANGUAGE_ASSEMBLY_WITH_CPP},
    {"assembler-with-cpp", ".sx", LANGUAGE_ASSEMBLY_WITH_CPP},
};

static const char *const foreign_suffixes[] = {".cc", ".cpp", ".cxx", ".c++", ".C", ".ii",
                                               ".hh", ".hpp", ".m",   ".mm",  ".f", ".f90"};

static Language chosen_language;

void push_all(StringVector *to, const StringVector *from) {
  vector_each (word, from)
    vector_push(to, *word);
}

static void pass_word(unsigned stages, const char *word) {
  for (Stage stage = 0; stage < STAGE_COUNT; stage++)
    if (stages >> stage & 1)
      vector_push(&request.words[stage], word);
}

static void pass_option(unsigned stages, const Argument *argument) {
  bool has_two_words = argument->value && string_equal(argument->word, argument->option->name);
  pass_word(stages, argument->word);
  if (has_two_words && argument->option->form != OPTION_JOINED)
    pass_word(stages, argument->value);
}

static void pass_value(Stage stage, const char *word) {
  if (stage == STAGE_LD)
    vector_push(&request.inputs, (Input){word, LANGUAGE_LINKER_WORD});
  else
    pass_word(1 << stage, word);
}

static void choose_language(const char *name) {
  chosen_language = LANGUAGE_BY_SUFFIX;
  for (size_t i = 0; i < COUNT_OF(languages); i++)
    if (string_equal(name, languages[i].name))
      chosen_language = languages[i].language;
  if (!chosen_language && !string_equal(name, "none"))
    report_error("error: language %s not recognized; Baton compiles C and assembly", name);
}

static void add_input(const char *path) {
  Language language = chosen_language;
  const char *suffix = strrchr(path, '.') ?: "";
  for (size_t i = 0; !language && i < COUNT_OF(languages); i++)
    if (string_equal(suffix, languages[i].suffix))
      language = languages[i].language;
  for (size_t i = 0; !language && i < COUNT_OF(foreign_suffixes); i++)
    if (string_equal(suffix, foreign_suffixes[i]))
      report_error("error: %s: Baton compiles only C and assembly", path);
  vector_push(&request.inputs, (Input){path, language ?: LANGUAGE_LINKER_FILE});
}

static void choose_standard(const Argument *argument) {
  const char *name = argument->value ?: "c90";
  if (find_dialect(name, &(Dialect){0}))
    pass_word(TO_CPP | TO_CC1, format_string("-std=%s", name));
  else if (strstr(name, "++"))
    report("warning: command-line option '%s' is valid for C++/ObjC++ but not for C",
           argument->word);
  else
    report_unknown_option(argument->word, TEXT(""));
}

static bool is_one_of(const char *word, const char *spaced_list) {
  return strstr(spaced_list, format_string(" %s ", word));
}

static void choose_optimization(const Argument *argument) {
  const char *level = argument->value;
  if (!level[strspn(level, "0123456789")] || is_one_of(level, " s z g fast "))
    pass_word(TO_CPP | TO_CC1, argument->word);
  else
    report_error(
        "error: argument to '-O' should be a non-negative integer, 'g', 's', 'z' or 'fast'");
}

static void choose_debug_info(const Argument *argument) {
  static const char details[] =
      " column-info record-gcc-switches strict-dwarf pubnames gnu-pubnames statement-frontiers "
      "variable-location-views inline-points as-loc-support as-locview-support dwarf32 "
      "describe-dies ";
  const char *kind = argument->value, *level = kind + (string_starts_with(kind, "gdb") ? 3 : 0);
  if (!*level || is_one_of(level, " 0 1 2 3 ")) {
    request.has_debug_info = *level != '0';
    request.has_macro_debug_info = *level ? *level == '3' : request.has_macro_debug_info;
    pass_word(TO_CC1, argument->word);
  } else if (is_one_of(kind, " dwarf dwarf-2 dwarf-3 dwarf-4 dwarf-5 ")) {
    request.has_debug_info = true;
    request.has_old_dwarf = strpbrk(kind, "234");
    pass_word(TO_CC1, request.has_old_dwarf ? "-gdwarf-4" : "-gdwarf-5");
  } else if (!is_one_of(kind + (string_starts_with(kind, "no-") ? 3 : 0), details) &&
             !string_equal(kind, "no-split-dwarf")) {
    report_error("error: unrecognized debug output level '%s'", kind);
  }
}

static void choose_compression(const Argument *argument) {
  const char *method = *argument->value == '=' ? argument->value + 1 : "zlib";
  if (is_one_of(argument->word, " -gz -gz=none -gz=zlib -gz=zlib-gnu -gz=zstd "))
    pass_word(TO_AS | TO_LD, format_string("--compress-debug-sections=%s", method));
  else
    report_unknown_option(argument->word, TEXT(""));
}

static void apply_flag(const char *word) {
  FlagRole role = check_flag(word);
  pass_word(role == FLAG_IS_FOR_BOTH  ? TO_CPP | TO_CC1
            : role == FLAG_IS_FOR_CPP ? TO_CPP
                                      : 0,
            word);
  if (string_starts_with(word, "-fdebug-prefix-map=") ||
      string_starts_with(word, "-ffile-prefix-map=")) {
    pass_word(TO_AS, "--debug-prefix-map");
    pass_word(TO_AS, strchr(word, '=') + 1);
  }
}

static void apply_warning(const char *word) {
  check_warning_option(word);
  pass_word(TO_CPP | TO_CC1, word);
  if (string_equal(word, "-w"))
    pass_word(TO_AS, "-W");
}

static void choose_program(const char *choice) {
  for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
    const char *prefix = format_string("%s=", stage_names[stage]);
    if (string_starts_with(choice, prefix) && choice[strlen(prefix)]) {
      request.programs[stage] = choice + strlen(prefix);
      return;
    }
  }
  report_error("error: '--use %s' should be cpp=, cc1=, as= or ld=, then a program or 'gnu'",
               choice);
}

static void apply_link_option(const Argument *argument) {
  switch (argument->option->id) {
  case LINK_IN_PLACE:
    pass_value(STAGE_LD, format_string("-l%s", argument->value));
    break;
  case LINK_POSITION:
    request.is_fixed = argument->option->argument;
    request.is_shared &= request.is_fixed; // As in GCC, -pie undoes an earlier -shared.
    break;
  case NO_STANDARD_LIBRARY:
    request.omits_start_files = request.omits_libraries = true;
    break;
  case EXPORT_DYNAMIC:
    pass_word(TO_LD, "-export-dynamic");
    break;
  case THREADS:
    request.uses_threads = true;
    pass_word(TO_CPP, argument->word);
    break;
  case USE_LINKER:
    request.programs[STAGE_LD] = format_string("ld.%s", argument->value);
    break;
  default:
    break;
  }
}

static void apply_option(const Argument *argument) {
  unsigned detail = argument->option->argument;
  const char *value = argument->value;
  switch (argument->option->id) {
  case PASS:
    pass_option(detail, argument);
    break;
  case PASS_VALUE:
    pass_value(detail, value);
    break;
  case PASS_COMMAS:
    for (char **word = split_at_commas(value); *word; word++)
      pass_value(detail, *word);
    break;
  case PASS_AND_SET:
    pass_option(TO_CPP, argument);
    *(bool *)((char *)&request + detail) = true;
    break;
  case DEPEND_ONLY:
    pass_option(TO_CPP, argument);
    request.last_stage = STAGE_CPP;
    break;
  case STOP_AFTER:
    request.last_stage = MIN(request.last_stage, detail);
    break;
  case LANGUAGE:
    choose_language(value);
    break;
  case STANDARD:
    choose_standard(argument);
    break;
  case OPTIMIZE:
    choose_optimization(argument);
    break;
  case DEBUG:
    choose_debug_info(argument);
    break;
  case COMPRESS:
    choose_compression(argument);
    break;
  case WARNING:
    apply_warning(argument->word + detail);
    break;
  case FLAG:
    apply_flag(argument->word);
    break;
  case KEEP:
    request.kept_files = string_equal(value, "=cwd") ? KEEP_HERE : KEEP_BESIDE_OUTPUT;
    break;
  case USE_PROGRAM:
    choose_program(value);
    break;
  case PROBE:
    request.probe = request.probe ?: detail;
    request.probed_name = request.probed_name ?: value;
    break;
  case REFUSE:
    report_error("error: '%s' is not supported by Baton", argument->word);
    break;
  default:
    apply_link_option(argument);
  }
}

void read_request(int argc, char **argv) {
  request = (Request){.last_stage = STAGE_LD, .sysroot = ""};
  expand_response_files(&argc, &argv);
  OptionReader reader = {option_table, COUNT_OF(option_table), argv + 1};
  for (Argument argument;;) {
    if (*reader.next && string_starts_with(*reader.next, "--print-"))
      ++*reader.next;
    if (!next_argument(&reader, &argument))
      break;
    if (is_unknown_option(&argument))
      report_unknown_option(argument.word, suggest_option(&reader, argument.word));
    else if (!argument.option)
      add_input(argument.word);
    else if (!set_option_field(&request, &argument))
      apply_option(&argument);
  }
  if (request.checks_syntax_only)
    request.last_stage = MIN(request.last_stage, STAGE_CC1);
  stop_if_errors();
}
