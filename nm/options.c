// Reads nm's command line.
#include "nm/options.h"

#include "common/base/output.h"
#include "common/inspect/command_line.h"
#include "common/inspect/demangle.h"

Options options = {.radix = 16};

static const char help[] =
    "Usage: nm [option...] [file...]\n"
    "Lists the symbols of objects, programs, libraries and archives; of a.out if none is named.\n"
    "\n"
    "Which symbols:\n"
    "  -D, --dynamic          those that the loader sees\n"
    "  -a, --debug-syms       also those of files and sections\n"
    "      --synthetic        also a name for each PLT stub\n"
    "  -g, --extern-only      only global ones\n"
    "  -u, --undefined-only   only undefined ones\n"
    "  -U, --defined-only     only defined ones\n"
    "  -W, --no-weak          no weak ones\n"
    "Order (by name unless given):\n"
    "  -n, --numeric-sort     by address\n"
    "      --size-sort        by size\n"
    "  -p, --no-sort          as in the file\n"
    "  -r, --reverse-sort     backwards\n"
    "Form:\n"
    "  -f, --format=FORMAT    bsd (-B), posix (-P), sysv or just-symbols (-j)\n"
    "      --json             one JSON object for each symbol\n"
    "  -t, --radix=RADIX      x, d or o\n"
    "  -A, --print-file-name  start each line with the file's name\n"
    "  -S, --print-size       show sizes\n"
    "  -l, --line-numbers     show where each symbol is defined or used\n"
    "  -s, --print-armap      show each archive's index\n"
    "  -C, --demangle[=STYLE] show C++, Rust and other names as in the source\n"
    "      --no-recurse-limit demangle however deep a name nests\n"
    "      --without-symbol-versions\n"
    "      --ifunc-chars=GL   letters for global and local indirect functions\n"
    "      --unicode=STYLE    locale, escape, hex, invalid or highlight\n"
    "      --quiet            say nothing of files with no symbols\n"
    "  @FILE                  read more options from FILE\n"
    "  -h, --help\n"
    "  -V, --version\n"
    "nm: supported targets: elf64-x86-64\n";

enum {
  IFUNC_CHARS = 256,
  JSON,
  NO_DEMANGLE,
  NO_RECURSE_LIMIT,
  QUIET,
  RECURSE_LIMIT,
  SIZE_SORT,
  SYNTHETIC,
  TARGET,
  UNICODE,
  WITH_VERSIONS,
  WITHOUT_VERSIONS,
};

static const struct option long_options[] = {
    {"debug-syms", no_argument, NULL, 'a'},
    {"defined-only", no_argument, NULL, 'U'},
    {"demangle", optional_argument, NULL, 'C'},
    {"dynamic", no_argument, NULL, 'D'},
    {"extern-only", no_argument, NULL, 'g'},
    {"format", required_argument, NULL, 'f'},
    {"help", no_argument, NULL, 'h'},
    {"ifunc-chars", required_argument, NULL, IFUNC_CHARS},
    {"json", no_argument, NULL, JSON},
    {"just-symbols", no_argument, NULL, 'j'},
    {"line-numbers", no_argument, NULL, 'l'},
    {"no-cplus", no_argument, NULL, NO_DEMANGLE},
    {"no-demangle", no_argument, NULL, NO_DEMANGLE},
    {"no-recurse-limit", no_argument, NULL, NO_RECURSE_LIMIT},
    {"no-recursion-limit", no_argument, NULL, NO_RECURSE_LIMIT},
    {"no-sort", no_argument, NULL, 'p'},
    {"no-weak", no_argument, NULL, 'W'},
    {"numeric-sort", no_argument, NULL, 'n'},
    {"plugin", required_argument, NULL, 'e'},
    {"portability", no_argument, NULL, 'P'},
    {"print-armap", no_argument, NULL, 's'},
    {"print-file-name", no_argument, NULL, 'A'},
    {"print-size", no_argument, NULL, 'S'},
    {"quiet", no_argument, NULL, QUIET},
    {"radix", required_argument, NULL, 't'},
    {"recurse-limit", no_argument, NULL, RECURSE_LIMIT},
    {"recursion-limit", no_argument, NULL, RECURSE_LIMIT},
    {"reverse-sort", no_argument, NULL, 'r'},
    {"size-sort", no_argument, NULL, SIZE_SORT},
    {"special-syms", no_argument, NULL, 'e'},
    {"synthetic", no_argument, NULL, SYNTHETIC},
    {"target", required_argument, NULL, TARGET},
    {"undefined-only", no_argument, NULL, 'u'},
    {"unicode", required_argument, NULL, UNICODE},
    {"version", no_argument, NULL, 'V'},
    {"with-symbol-versions", no_argument, NULL, WITH_VERSIONS},
    {"without-symbol-versions", no_argument, NULL, WITHOUT_VERSIONS},
    {0},
};

static bool *const switches[] = {
    ['a'] = &options.debugging,    ['A'] = &options.file_on_each_line,
    ['D'] = &options.dynamic,      ['g'] = &options.only_external,
    ['l'] = &options.line_numbers, ['o'] = &options.file_on_each_line,
    ['r'] = &options.reverse,      ['s'] = &options.archive_index,
    ['S'] = &options.sizes,        ['W'] = &options.no_weak,
    [QUIET] = &options.quiet,      [SYNTHETIC] = &options.synthetic,
};

// Only the first letter counts.
static Format format_named(const char *name) {
  static const char letters[] = {
      [FORMAT_BSD] = 'b', [FORMAT_POSIX] = 'p', [FORMAT_SYSV] = 's', [FORMAT_NAMES] = 'j'};
  const char *found = memchr(letters, name[0] | ' ', sizeof letters);
  if (!found)
    fatal("%s: invalid output format", name);
  return found - letters;
}

static unsigned radix_named(const char *name) {
  if (name[0] != 'x' && name[0] != 'd' && name[0] != 'o')
    fatal("%s: invalid radix", name);
  return name[0] == 'x' ? 16 : name[0] == 'd' ? 10 : 8;
}

static void apply_naming_option(int option) {
  switch (option) {
  case 'C':
    start_demangling(optarg);
    break;
  case NO_DEMANGLE:
    demangles_names = false;
    break;
  case RECURSE_LIMIT:
  case NO_RECURSE_LIMIT:
    limit_demangling_depth(option == RECURSE_LIMIT);
    break;
  case WITH_VERSIONS:
  case WITHOUT_VERSIONS:
    options.no_versions = option == WITHOUT_VERSIONS;
    break;
  case IFUNC_CHARS:
    options.ifunc_letters = optarg;
    break;
  case UNICODE:
    options.unicode = unicode_style_named(optarg);
    break;
  default:
    fail_with_usage(help);
  }
}

static void apply_option(int option) {
  switch (option) {
  case 'B':
  case 'P':
  case 'j':
  case 'f':
    options.format = format_named(option == 'f' ? optarg : &(char){option});
    break;
  case JSON:
    options.format = FORMAT_JSON;
    break;
  case 'n':
  case 'v':
    options.order = BY_ADDRESS;
    break;
  case 'p':
    options.order = UNSORTED;
    break;
  case SIZE_SORT:
    options.order = BY_SIZE;
    break;
  case 'u':
  case 'U':
    options.only_undefined = option == 'u';
    options.only_defined = option == 'U';
    break;
  case 't':
    options.radix = radix_named(optarg);
    break;
  case 'X':
    if (!string_equal(optarg, "32_64"))
      fatal("Only -X 32_64 is supported");
    break;
  case TARGET:
    require_own_format(optarg);
    break;
  case 'e': // It changes nothing on x86-64.
    break;
  case 'h':
  case 'H':
    print_and_exit(help);
  case 'V':
    print_and_exit(VERSION_TEXT("nm"));
  default:
    apply_naming_option(option);
  }
}

void parse_options(int argc, char **argv) {
  start_command_line("nm", &argc, &argv);
  const char *letters = "aABCDef:ghHjlnopPrsSt:uUvVWX:";
  for (int option; (option = next_option(argc, argv, letters, long_options)) != -1;) {
    if ((size_t)option < COUNT_OF(switches) && switches[option])
      *switches[option] = true;
    else
      apply_option(option);
  }
  options.paths = input_paths(argv);
  if (options.order == BY_SIZE && options.only_undefined) {
    report("Using the --size-sort and --undefined-only options together");
    report("will produce no output, since undefined symbols have no size.");
    exit_program(0);
  }
}
