// Reads size's command line.
#include "size/options.h"

#include "common/base/output.h"
#include "common/inspect/command_line.h"
#include "common/inspect/demangle.h"

#include <stdlib.h>

Options options = {.radix = 10};

static const char help[] =
    "Usage: size [option...] [file...]\n"
    "       size --diff [option...] OLD NEW\n"
    "Shows how much room code and data take in each file; in a.out if none is named.\n"
    "\n"
    "  -B, --format=berkeley  text, data and bss; read-only data counts as text (the default)\n"
    "  -G, --format=gnu       the same, but only code counts as text\n"
    "  -A, --format=sysv      each section\n"
    "      --symbols          each loaded section and its symbols, largest first, with bars\n"
    "      --diff             the sections and symbols whose sizes differ between two files\n"
    "      --json             one JSON object for each line of any of these\n"
    "  -d, -o, -x, --radix=N  decimal (10), octal (8) or hexadecimal (16)\n"
    "  -t, --totals           add up all files\n"
    "      --common           count common symbols too\n"
    "  -C, --demangle         show C++ and Rust names as in the source\n"
    "  @FILE                  read more options from FILE\n"
    "  -h, --help\n"
    "  -V, --version\n"
    "size: supported targets: elf64-x86-64\n";

enum { COMMON = 256, DIFF, FORMAT, JSON, RADIX, SYMBOLS, TARGET };

static const struct option long_options[] = {
    {"common", no_argument, NULL, COMMON},
    {"demangle", optional_argument, NULL, 'C'},
    {"diff", no_argument, NULL, DIFF},
    {"format", required_argument, NULL, FORMAT},
    {"help", no_argument, NULL, 'h'},
    {"json", no_argument, NULL, JSON},
    {"radix", required_argument, NULL, RADIX},
    {"symbols", no_argument, NULL, SYMBOLS},
    {"target", required_argument, NULL, TARGET},
    {"totals", no_argument, NULL, 't'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static bool *const switches[] = {
    ['t'] = &options.totals, [COMMON] = &options.common,   [DIFF] = &options.difference,
    [JSON] = &options.json,  [SYMBOLS] = &options.symbols,
};

// Only the first letter counts.
static Format format_named(const char *name) {
  static const char letters[] = {[FORMAT_BERKELEY] = 'b', [FORMAT_GNU] = 'g', [FORMAT_SYSV] = 's'};
  const char *found = memchr(letters, name[0] | ' ', sizeof letters);
  if (found)
    return found - letters;
  report("invalid argument to --format: %s", name);
  fail_with_usage(help);
}

static unsigned radix_named(const char *name) {
  long radix = strtol(name, NULL, 10);
  if (radix == 8 || radix == 10 || radix == 16)
    return radix;
  report("Invalid radix: %s\n", name);
  fail_with_usage(help);
}

static void apply_option(int option) {
  if ((size_t)option < COUNT_OF(switches) && switches[option])
    *switches[option] = true;
  else if (option == 'A' || option == 'B' || option == 'G')
    options.format = option == 'A' ? FORMAT_SYSV : option == 'G' ? FORMAT_GNU : FORMAT_BERKELEY;
  else if (option == FORMAT)
    options.format = format_named(optarg);
  else if (option == 'd' || option == 'o' || option == 'x')
    options.radix = option == 'd' ? 10 : option == 'o' ? 8 : 16;
  else if (option == RADIX)
    options.radix = radix_named(optarg);
  else if (option == 'C')
    start_demangling(optarg);
  else if (option == TARGET)
    require_own_format(optarg);
  else if (option == 'h' || option == 'H')
    print_and_exit(help);
  else if (option == 'v' || option == 'V')
    print_and_exit(VERSION_TEXT("size"));
  else if (option != 'f') // GNU size ignores it too.
    fail_with_usage(help);
}

void parse_options(int argc, char **argv) {
  start_command_line("size", &argc, &argv);
  for (int option; (option = next_option(argc, argv, "ABCdfGhHotvVx", long_options)) != -1;)
    apply_option(option);
  options.paths = input_paths(argv);
  if (options.difference && argc - optind != 2)
    fatal("--diff takes two files, the old and the new");
}
