// The command line.
#include "as/options.h"

#include "common/base/message.h"
#include "common/base/options.h"
#include "common/base/output.h"

#include <stddef.h>
#include <stdio.h>

Options options = {.output = "a.out"};

// OpenSSL, and all that borrow its scripts, choose instructions by "GNU assembler version N".
#define VERSION_LINE "Baton as " BATON_VERSION " (compatible with GNU assembler version 2.40)\n"

static const char help[] =
    "Usage: as [option...] [file...]\n"
    "Assembles x86-64 source, from the files or standard input, into an ELF object.\n"
    "\n"
    "  -o FILE                  write FILE (default a.out); - is standard output\n"
    "  -I DIR                   search DIR for .include and .incbin\n"
    "  --defsym NAME=VALUE      define a symbol\n"
    "  -g, --gdwarf-N           describe the source for a debugger, in DWARF 2 to 5\n"
    "  --debug-prefix-map A=B   record paths under A as under B\n"
    "  --compress-debug-sections[=none|zlib|zlib-gabi|zstd]\n"
    "  --noexecstack, --execstack  say whether the stack must be executable\n"
    "  -a[clmns][=FILE]         list the assembly (l), symbols (s) and macro expansions (m),\n"
    "                           without false conditionals (c) or page headers (n)\n"
    "  --MD FILE                write the files read, as a rule for make\n"
    "  -L, --keep-locals        keep .L symbols\n"
    "  --strip-local-absolute   drop local absolute symbols\n"
    "  -W, --no-warn            hide warnings\n"
    "  --fatal-warnings         fail if there are warnings\n"
    "  --alternate              start in .altmacro mode\n"
    "  -msyntax=att|intel       start in that syntax\n"
    "  -mnaked-reg              take registers without %\n"
    "  -mshared                 never shorten a jump to a global symbol\n"
    "  -mrelax-relocations=no   write no GOTPCRELX relocations\n"
    "  -n                       pad code with one-byte nops\n"
    "  --64                     write a 64-bit object, the only kind\n"
    "  @FILE                    read more options from FILE\n"
    "  --help, --version, -v\n";

typedef enum { IGNORE, REFUSE, LISTING, DWARF, STACK, COMPRESS, HELP, VERSION, VERBOSE } Action;

#define FIELD(name) offsetof(Options, name)

static const Option table[] = {
    {"-o", OPTION_JOINED_OR_SEPARATE, SET_STRING, FIELD(output)},
    {"-I", OPTION_JOINED_OR_SEPARATE, ADD_STRING, FIELD(include_folders)},
    {"--defsym", OPTION_EQUALS_OR_SEPARATE, ADD_STRING, FIELD(definitions)},
    {"--debug-prefix-map", OPTION_EQUALS_OR_SEPARATE, ADD_STRING, FIELD(prefix_maps)},
    {"--MD", OPTION_EQUALS_OR_SEPARATE, SET_STRING, FIELD(dependency_file)},
    {"-a", OPTION_JOINED, LISTING, 0},
    {"-g", OPTION_FLAG, DWARF, 0},
    {"--gen-debug", OPTION_FLAG, DWARF, 0},
    {"--gdwarf2", OPTION_FLAG, DWARF, 2},
    {"--gdwarf-2", OPTION_FLAG, DWARF, 2},
    {"--gdwarf-3", OPTION_FLAG, DWARF, 3},
    {"--gdwarf-4", OPTION_FLAG, DWARF, 4},
    {"--gdwarf-5", OPTION_FLAG, DWARF, 5},
    {"--execstack", OPTION_FLAG, STACK, STACK_EXECUTABLE},
    {"--noexecstack", OPTION_FLAG, STACK, STACK_NOT_EXECUTABLE},
    {"--compress-debug-sections", OPTION_FLAG, COMPRESS, COMPRESSION_ZLIB},
    {"--compress-debug-sections=zlib", OPTION_FLAG, COMPRESS, COMPRESSION_ZLIB},
    {"--compress-debug-sections=zlib-gabi", OPTION_FLAG, COMPRESS, COMPRESSION_ZLIB},
    {"--compress-debug-sections=zstd", OPTION_FLAG, COMPRESS, COMPRESSION_ZSTD},
    {"--compress-debug-sections=none", OPTION_FLAG, COMPRESS, COMPRESSION_NONE},
    {"--nocompress-debug-sections", OPTION_FLAG, COMPRESS, COMPRESSION_NONE},
    {"-L", OPTION_FLAG, SET_FLAG, FIELD(keeps_locals)},
    {"--keep-locals", OPTION_FLAG, SET_FLAG, FIELD(keeps_locals)},
    {"--strip-local-absolute", OPTION_FLAG, SET_FLAG, FIELD(strips_absolute_locals)},
    {"-W", OPTION_FLAG, SET_FLAG, FIELD(hides_warnings)},
    {"--no-warn", OPTION_FLAG, SET_FLAG, FIELD(hides_warnings)},
    {"--warn", OPTION_FLAG, CLEAR_FLAG, FIELD(hides_warnings)},
    {"--fatal-warnings", OPTION_FLAG, SET_FLAG, FIELD(warnings_are_fatal)},
    {"--alternate", OPTION_FLAG, SET_FLAG, FIELD(alternate_macros)},
    {"-msyntax=intel", OPTION_FLAG, SET_FLAG, FIELD(intel_syntax)},
    {"-msyntax=att", OPTION_FLAG, CLEAR_FLAG, FIELD(intel_syntax)},
    {"-mnaked-reg", OPTION_FLAG, SET_FLAG, FIELD(naked_registers)},
    {"-mshared", OPTION_FLAG, SET_FLAG, FIELD(is_shared)},
    {"-mrelax-relocations=no", OPTION_FLAG, SET_FLAG, FIELD(omits_relaxable_relocations)},
    {"-mrelax-relocations=yes", OPTION_FLAG, CLEAR_FLAG, FIELD(omits_relaxable_relocations)},
    {"-n", OPTION_FLAG, SET_FLAG, FIELD(pads_with_plain_nops)},
    {"--help", OPTION_FLAG, HELP, 0},
    {"--version", OPTION_FLAG, VERSION, 0},
    {"-v", OPTION_FLAG, VERBOSE, 0},
    {"-V", OPTION_FLAG, VERBOSE, 0},

    // These ask for what is done anyway, or only tune or check.
    {"--64", OPTION_FLAG, IGNORE, 0},
    {"--divide", OPTION_FLAG, IGNORE, 0},
    {"--hash-size", OPTION_EQUALS_OR_SEPARATE, IGNORE, 0},
    {"--no-pad-sections", OPTION_FLAG, IGNORE, 0},
    {"--reduce-memory-overheads", OPTION_FLAG, IGNORE, 0},
    {"--size-check=error", OPTION_FLAG, IGNORE, 0},
    {"--traditional-format", OPTION_FLAG, IGNORE, 0},
    {"-march=", OPTION_JOINED, IGNORE, 0},
    {"-mtune=", OPTION_JOINED, IGNORE, 0},
    {"-mamd64", OPTION_FLAG, IGNORE, 0},
    {"-mmnemonic=", OPTION_JOINED, IGNORE, 0},
    {"-mx86-used-note=no", OPTION_FLAG, IGNORE, 0},
    {"-nocpp", OPTION_FLAG, IGNORE, 0},
    {"-Qy", OPTION_FLAG, IGNORE, 0},
    {"-Qn", OPTION_FLAG, IGNORE, 0},
    {"-f", OPTION_FLAG, IGNORE, 0},
    {"-k", OPTION_FLAG, IGNORE, 0},
    {"-q", OPTION_FLAG, IGNORE, 0},
    {"-s", OPTION_FLAG, IGNORE, 0},
    {"-w", OPTION_FLAG, IGNORE, 0},
    {"-X", OPTION_FLAG, IGNORE, 0},

    {"--32", OPTION_FLAG, REFUSE, 0},
    {"--x32", OPTION_FLAG, REFUSE, 0},
    {"--gstabs", OPTION_JOINED, REFUSE, 0},
    {"--gsframe", OPTION_FLAG, REFUSE, 0},
    {"--compress-debug-sections=zlib-gnu", OPTION_FLAG, REFUSE, 0},
    {"-msse2avx", OPTION_FLAG, REFUSE, 0},
    {"-O", OPTION_JOINED, REFUSE, 0},
    {"-R", OPTION_FLAG, REFUSE, 0},
};

static void parse_listing_letters(const char *letters) {
  ListingOptions *listing = &options.listing;
  bool names_part = false;
  for (; *letters && *letters != '='; letters++) {
    if (!strchr("cdghlmns", *letters))
      fatal("Fatal error: invalid listing option `%c'", *letters);
    names_part |= strchr("hls", *letters) != NULL;
    listing->has_assembly |= *letters == 'l' || *letters == 'h';
    listing->has_symbols |= *letters == 's';
    listing->has_expansions |= *letters == 'm';
    listing->omits_false_conditions |= *letters == 'c';
    listing->omits_pages |= *letters == 'n';
  }
  if (!names_part && !listing->is_wanted)
    listing->has_assembly = listing->has_symbols = true;
  listing->is_wanted = true;
  if (*letters)
    listing->path = letters + 1;
}

static void apply_option(const Argument *argument) {
  const Option *option = argument->option;
  if (set_option_field(&options, argument))
    return;
  switch ((Action)option->id) {
  case IGNORE:
    break;
  case REFUSE:
    fatal("option '%s' is not supported", argument->word);
  case LISTING:
    parse_listing_letters(argument->value);
    break;
  case DWARF:
    options.describes_source = true;
    options.dwarf_version = option->argument ?: MAX(options.dwarf_version, 2);
    break;
  case STACK:
    options.stack = option->argument;
    break;
  case COMPRESS:
    options.compression = option->argument;
    break;
  case HELP:
    print_and_exit(help);
  case VERSION:
    print_and_exit(VERSION_LINE);
  case VERBOSE:
    fputs(VERSION_LINE, stderr);
    break;
  }
}

static _Noreturn void reject_option(const OptionReader *reader, const char *word) {
  Text meant = suggest_option(reader, word);
  if (meant.length)
    fatal("unrecognized option '%s'; did you mean '%.*s'?", word, TEXT_ARGUMENTS(meant));
  fatal("unrecognized option '%s'", word);
}

// GNU's long options may be written with one dash.
static bool apply_with_second_dash(OptionReader *reader, const char *word) {
  char *words[] = {format_string("-%s", word), *reader->next, NULL};
  OptionReader retry = {table, COUNT_OF(table), words};
  Argument argument;
  if (!next_argument(&retry, &argument) || !argument.option)
    return false;
  reader->next += retry.next - words - 1;
  apply_option(&argument);
  return true;
}

void parse_options(int argc, char **argv) {
  expand_response_files(&argc, &argv);
  OptionReader reader = {table, COUNT_OF(table), argv + 1};
  for (Argument argument; next_argument(&reader, &argument);) {
    if (argument.option)
      apply_option(&argument);
    else if (string_equal(argument.word, "--"))
      vector_push(&options.inputs, "-");
    else if (!is_unknown_option(&argument))
      vector_push(&options.inputs, argument.word);
    else if (!apply_with_second_dash(&reader, argument.word))
      reject_option(&reader, argument.word);
  }
  if (!options.inputs.count)
    vector_push(&options.inputs, "-");
}
