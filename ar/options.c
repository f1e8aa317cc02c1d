// Reads the command lines of ar and ranlib.
#include "ar/options.h"

#include "common/base/output.h"
#include "common/inspect/command_line.h"

#include <stdlib.h>

Options options;

// Build systems look for "[D]", "[T]" and "@<" here.
static const char help[] =
    "Usage: ar [-]OPERATION[MODIFIER...] [member] [count] archive [file...]\n"
    "       ar -M <script\n"
    "Makes, changes and reads archives, such as static libraries.\n"
    "\n"
    "Operations:\n"
    "  r  add files, replacing members of the same name\n"
    "  q  add files at the end\n"
    "  d  delete members\n"
    "  m  move members\n"
    "  s  write the index of symbols, as ranlib does\n"
    "  t  list members\n"
    "  p  print members\n"
    "  x  extract members\n"
    "Modifiers:\n"
    "  [a] [b]  put files after, or before, the member named first\n"
    "  [c]      create the archive without saying so\n"
    "  [s] [S]  write an index (the default), or none\n"
    "  [D] [U]  store zeros for dates and owners (the default), or the real ones\n"
    "  [u]      with U, replace only members older than their files\n"
    "  [T]      make a thin archive, which only names its members; also --thin\n"
    "  [N]      act on the count-th member of each name\n"
    "  [P]      keep and match whole paths\n"
    "  [f]      cut names to 15 bytes\n"
    "  [o]      give extracted files their stored dates\n"
    "  [O]      list members' offsets\n"
    "  [v]      say more\n"
    "Options:\n"
    "  --output=FOLDER        extract into FOLDER\n"
    "  --record-libdeps=TEXT  store the libraries that this one needs; also [l]\n"
    "  @<file>                read more arguments from a file\n"
    "  -h, --help\n"
    "  -V, --version\n"
    "ar: supported targets: elf64-x86-64\n";

static const char ranlib_help[] = "Usage: ranlib [option...] archive...\n"
                                  "Writes each archive's index of symbols.\n"
                                  "\n"
                                  "  -D       date the index 0 (the default)\n"
                                  "  -U       date it now\n"
                                  "  -t       only check that there is one\n"
                                  "  @<file>  read more arguments from a file\n"
                                  "  -h, --help\n"
                                  "  -v, --version\n";

enum { OUTPUT = 256, PLUGIN, TARGET };

static const struct option long_options[] = {
    {"help", no_argument, NULL, 'h'},
    {"output", required_argument, NULL, OUTPUT},
    {"plugin", required_argument, NULL, PLUGIN},
    {"record-libdeps", required_argument, NULL, 'l'},
    {"target", required_argument, NULL, TARGET},
    {"thin", no_argument, NULL, 'T'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static bool *const switches[] = {
    ['c'] = &options.quiet_creation, ['f'] = &options.short_names, ['N'] = &options.is_counted,
    ['o'] = &options.keep_dates,     ['O'] = &options.offsets,     ['P'] = &options.full_paths,
    ['T'] = &options.thin,           ['u'] = &options.only_newer,  ['v'] = &options.verbose,
};

static bool takes_neighbour, asks_for_zeros;

static void apply_option(int option) {
  if ((size_t)option < COUNT_OF(switches) && switches[option]) {
    *switches[option] = true;
  } else if (option < OUTPUT && strchr("dmpqrtxM", option)) {
    if (options.operation)
      fatal("two different operation options specified");
    options.operation = option;
  } else if (option == 'a' || option == 'b' || option == 'i') {
    takes_neighbour = true;
    options.goes_before = option != 'a';
  } else if (option == 's' || option == 'S') {
    options.wants_index = option == 's';
    options.no_index = option == 'S';
  } else if (option == 'D' || option == 'U') {
    asks_for_zeros = option == 'D';
    options.real_details = option == 'U';
  } else if (option == 'l') {
    if (options.dependencies)
      fatal("libdeps specified more than once");
    options.dependencies = optarg;
  } else if (option == OUTPUT) {
    options.output_folder = optarg;
  } else if (option == TARGET) {
    require_own_format(optarg);
  } else if (option == 'h' || option == 'V') {
    print_and_exit(option == 'h' ? help : VERSION_TEXT("ar"));
  } else if (option != PLUGIN) { // The symbols of gcc -flto are read without one.
    fail_with_usage(help);
  }
}

#define LETTERS "abcdDfhil:mMNoOpPqrsStTuUvVx"

// A word of letters with no dash, as in "ar rcs". Returns the words that are left.
static char **apply_bare_letters(char **words) {
  for (const char *letter = *words++; *letter; letter++) {
    if (*letter == ':' || !strchr(LETTERS, *letter)) {
      report("invalid option -- '%c'", *letter);
      fail_with_usage(help);
    }
    if (*letter == 'l' && !(optarg = *words++))
      fail_with_usage(help);
    apply_option(*letter);
  }
  return words;
}

static const char *take_operand(const char *complaint) {
  if (*options.names)
    return *options.names++;
  if (complaint)
    fatal("%s", complaint);
  fail_with_usage(help);
}

static void check_modifiers(void) {
  Operation operation = options.operation;
  if (!operation)
    fatal("no operation specified");
  if (options.only_newer && operation != DO_REPLACE)
    fatal("`u' is only meaningful with the `r' option.");
  if (options.only_newer && asks_for_zeros)
    fatal("`u' is not meaningful with the `D' option.");
  if (options.only_newer && !options.real_details) {
    report("`u' modifier ignored since `D' is the default (see `U')");
    options.only_newer = false;
  }
  if (options.is_counted && operation != DO_EXTRACT && operation != DO_DELETE)
    fatal("`N' is only meaningful with the `x' and `d' options.");
}

static void parse_ar_options(int argc, char **argv) {
  start_command_line("ar", &argc, &argv);
  if (argc > 1 && string_equal(argv[1], "-X32_64")) // For AIX; GNU ar skips it too.
    optind++;
  if (argv[optind] && argv[optind][0] != '-')
    optind = apply_bare_letters(argv + optind) - argv;
  for (int option; (option = next_option(argc, argv, LETTERS, long_options)) != -1;)
    apply_option(option);
  options.names = argv + optind;
  if (!options.operation && !options.wants_index) {
    if (!*options.names)
      fail_with_usage(help);
    options.names = apply_bare_letters(options.names);
  }
  if (options.operation == DO_SCRIPT)
    return;
  if (!options.operation && options.wants_index)
    options.operation = DO_INDEX;
  if (options.operation == DO_APPEND && options.wants_index)
    options.operation = DO_REPLACE;
  if (!*options.names)
    fail_with_usage(help);
  check_modifiers();
  if (takes_neighbour)
    options.neighbour = take_operand("missing position arg.");
  if (options.is_counted && (options.instance = atol(take_operand("`N' missing value."))) <= 0)
    fatal("Value for `N' must be positive.");
  options.archive_path = take_operand(NULL);
}

static void parse_ranlib_options(int argc, char **argv) {
  start_command_line("ranlib", &argc, &argv);
  for (int option; (option = next_option(argc, argv, "DhHtUvV", long_options)) != -1;) {
    if (option == 'D' || option == 'U')
      options.real_details = option == 'U';
    else if (option == 't')
      options.only_touch = true;
    else if (option == 'h' || option == 'H')
      print_and_exit(ranlib_help);
    else if (option == 'v' || option == 'V')
      print_and_exit(VERSION_TEXT("ranlib"));
    else if (option != PLUGIN)
      fail_with_usage(ranlib_help);
  }
  if (optind == argc)
    fail_with_usage(ranlib_help);
  options.operation = DO_INDEX;
  options.archive_path = argv[optind];
  options.names = argv + optind + 1;
}

void parse_options(int argc, char **argv) {
  bool is_ranlib = text_ends_with(text_of(argv[0]), TEXT("ranlib"));
  (is_ranlib ? parse_ranlib_options : parse_ar_options)(argc, argv);
}
