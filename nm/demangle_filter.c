// c++filt demangles its arguments or, if it has none, each word of standard input.
#include "nm/demangle_filter.h"

#include "common/c/characters.h"
#include "common/inspect/command_line.h"
#include "common/inspect/demangle.h"
#include "common/inspect/listing.h"

#include <errno.h>
#include <unistd.h>

static const char help[] =
    "Usage: c++filt [option...] [name...]\n"
    "Demangles each name or, if none is given, the names in standard input.\n"
    "\n"
    "  -p, --no-params           leave out functions' parameters\n"
    "  -t, --types               also demangle types, such as \"i\" to \"int\"\n"
    "  -i, --no-verbose          keep short forms such as std::string\n"
    "  -_, --strip-underscore    skip a leading underscore; -n does not\n"
    "  -r, --no-recurse-limit    demangle however deep a name nests; -R does not\n"
    "  -s, --format=STYLE        auto, gnu-v3, rust, dlang, java, gnat or none\n"
    "  @FILE                     read more options from FILE\n"
    "  -h, --help\n"
    "  -v, --version\n";

static const struct option long_options[] = {
    {"format", required_argument, NULL, 's'},
    {"help", no_argument, NULL, 'h'},
    {"no-params", no_argument, NULL, 'p'},
    {"no-recurse-limit", no_argument, NULL, 'r'},
    {"no-recursion-limit", no_argument, NULL, 'r'},
    {"no-strip-underscore", no_argument, NULL, 'n'},
    {"no-verbose", no_argument, NULL, 'i'},
    {"recurse-limit", no_argument, NULL, 'R'},
    {"recursion-limit", no_argument, NULL, 'R'},
    {"strip-underscore", no_argument, NULL, '_'},
    {"types", no_argument, NULL, 't'},
    {"version", no_argument, NULL, 'v'},
    {0},
};

static bool strips_underscore;

static void apply_option(int option) {
  if (option == '_' || option == 'n')
    strips_underscore = option == '_';
  else if (option == 'p' || option == 'i')
    demangling_flags &= ~(option == 'p' ? DMGL_PARAMS : DMGL_VERBOSE);
  else if (option == 't')
    demangling_flags |= DMGL_TYPES;
  else if (option == 'r' || option == 'R')
    limit_demangling_depth(option == 'R');
  else if (option == 's')
    start_demangling(optarg);
  else if (option == 'h' || option == 'v')
    print_and_exit(option == 'h' ? help : VERSION_TEXT("c++filt"));
  else
    fail_with_usage(help);
}

// Assemblers put a dot or a dollar sign before some names.
static void put_word(Buffer *out, const char *word) {
  const char *name = word + (word[0] == '.' || word[0] == '$');
  if (word[0] == '.')
    put_char(out, '.');
  if (!put_demangled(out, name + (strips_underscore && name[0] == '_')))
    put_string(out, word + (word[0] == '.'));
}

static void end_word(Buffer *word) {
  if (!word->length)
    return;
  put_char(word, '\0');
  put_word(&listing.buffer, word->bytes);
  word->length = 0;
}

// Answers each read before the next, since a program may wait for its answer.
static void filter_input(void) {
  Buffer word = {0};
  char block[64 * KIB];
  for (ssize_t count; (count = read(STDIN_FILENO, block, sizeof block));) {
    if (count < 0 && errno != EINTR)
      fatal("cannot read standard input: %s", strerror(errno));
    for (const char *next = block; next < block + count; next++) {
      bool is_in_word = is_name_character(*next) || *next == '.';
      if (!is_in_word)
        end_word(&word);
      put_char(is_in_word ? &word : &listing.buffer, *next);
    }
    flush_listing();
  }
  end_word(&word);
}

void run_demangle_filter(int argc, char **argv) {
  start_command_line("c++filt", &argc, &argv);
  demangling_flags |= DMGL_VERBOSE;
  for (int option; (option = next_option(argc, argv, "_hinprRs:tv", long_options)) != -1;)
    apply_option(option);
  if (optind == argc)
    filter_input();
  for (int i = optind; i < argc; i++) {
    put_word(&listing.buffer, argv[i]);
    put_char(&listing.buffer, '\n');
  }
  finish_listing(0);
}
