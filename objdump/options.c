// Reads objdump's command line.
#include "objdump/options.h"

#include "common/base/output.h"
#include "common/inspect/command_line.h"
#include "common/inspect/demangle.h"

#include <stdlib.h>
#include <unistd.h>

Options command = {.listing = DEFAULT_DISASSEMBLY_OPTIONS};

static const char help[] =
    "Usage: objdump option... [file...]\n"
    "Shows what is in objects, programs, libraries and archives; in a.out if none is named.\n"
    "\n"
    "What to show (give at least one):\n"
    "  -a, --archive-headers      each member's details\n"
    "  -f, --file-headers         the kind of file, and its entry point\n"
    "  -p, --private-headers      segments, the dynamic section and versions\n"
    "  -h, --section-headers      sections\n"
    "  -t, --syms                 symbols; -T, --dynamic-syms: the loader's\n"
    "  -r, --reloc                relocations; -R, --dynamic-reloc: the loader's\n"
    "  -x, --all-headers          the same as -afphtr\n"
    "  -s, --full-contents        the sections' bytes\n"
    "  -d, --disassemble[=NAME]   the code, or that of one function\n"
    "  -D, --disassemble-all      every section, as if it were code\n"
    "  -S, --source               the code among its source lines\n"
    "Which part:\n"
    "  -j, --section=NAME         only this section; may be repeated\n"
    "      --start-address=A, --stop-address=A\n"
    "  -b binary -m MACHINE       a raw file of i386:x86-64, i386 or i8086 code\n"
    "      --adjust-vma=N         add N to each section's address\n"
    "Form:\n"
    "      --json                 one JSON object for each header, symbol or instruction\n"
    "  -C, --demangle[=STYLE]     show C++, Rust and other names as in the source\n"
    "  -w, --wide                 one line for each item\n"
    "  -l, --line-numbers         show files and lines; --inlines adds the callers\n"
    "  -M intel|att|suffix        the syntax of instructions\n"
    "  -z, --disassemble-zeroes   do not skip runs of zeros\n"
    "  -F, --file-offsets         say where in the file each label and section is\n"
    "      --prefix-addresses     name the address on every line, in place of headings\n"
    "      --show-all-symbols     head code with every symbol at its address\n"
    "      --no-show-raw-insn, --no-addresses, --insn-width=N\n"
    "      --visualize-jumps[=color|extended-color|off]\n"
    "      --disassembler-color=on|terminal|extended|off\n"
    "      --unicode=locale|escape|hex|invalid|highlight\n"
    "Finding sources:\n"
    "  -I, --include=FOLDER       also look here\n"
    "      --prefix=P             put P before absolute paths, less --prefix-strip=N folders\n"
    "      --source-comment[=T]   start each source line with T\n"
    "      --file-start-context   show each file from its first line\n"
    "  -WK                        also take symbols from a separate debugging file\n"
    "  @FILE                      read more options from FILE\n"
    "  -H, --help\n"
    "  -v, --version\n"
    "objdump: supported targets: elf64-x86-64 binary\n";

enum {
  ADJUST = 256,
  ALL_LABELS,
  COLOR,
  FILE_START,
  INLINES,
  JSON,
  JUMPS,
  LIMIT,
  NO_ADDRESSES,
  NO_BYTES,
  NO_EFFECT,
  NO_LIMIT,
  PREFIX,
  PREFIX_ADDRESSES,
  PREFIX_STRIP,
  SHOW_BYTES,
  SOURCE_COMMENT,
  START,
  STOP,
  UNSUPPORTED,
  WIDTH,
};

static const struct option long_options[] = {
    {"adjust-vma", required_argument, NULL, ADJUST},
    {"all-headers", no_argument, NULL, 'x'},
    {"architecture", required_argument, NULL, 'm'},
    {"archive-headers", no_argument, NULL, 'a'},
    {"ctf", optional_argument, NULL, UNSUPPORTED},
    {"debugging", no_argument, NULL, UNSUPPORTED},
    {"debugging-tags", no_argument, NULL, UNSUPPORTED},
    {"demangle", optional_argument, NULL, 'C'},
    {"disassemble", optional_argument, NULL, 'd'},
    {"disassemble-all", no_argument, NULL, 'D'},
    {"disassemble-zeroes", no_argument, NULL, 'z'},
    {"disassembler-color", required_argument, NULL, COLOR},
    {"disassembler-options", required_argument, NULL, 'M'},
    {"dwarf", optional_argument, NULL, 'W'},
    {"dynamic-reloc", no_argument, NULL, 'R'},
    {"dynamic-syms", no_argument, NULL, 'T'},
    {"endian", required_argument, NULL, 'E'},
    {"file-headers", no_argument, NULL, 'f'},
    {"file-offsets", no_argument, NULL, 'F'},
    {"file-start-context", no_argument, NULL, FILE_START},
    {"full-contents", no_argument, NULL, 's'},
    {"headers", no_argument, NULL, 'h'},
    {"help", no_argument, NULL, 'H'},
    {"include", required_argument, NULL, 'I'},
    {"info", no_argument, NULL, UNSUPPORTED},
    {"inlines", no_argument, NULL, INLINES},
    {"insn-width", required_argument, NULL, WIDTH},
    {"json", no_argument, NULL, JSON},
    {"line-numbers", no_argument, NULL, 'l'},
    {"no-addresses", no_argument, NULL, NO_ADDRESSES},
    {"no-recurse-limit", no_argument, NULL, NO_LIMIT},
    {"no-show-raw-insn", no_argument, NULL, NO_BYTES},
    {"prefix", required_argument, NULL, PREFIX},
    {"prefix-addresses", no_argument, NULL, PREFIX_ADDRESSES},
    {"prefix-strip", required_argument, NULL, PREFIX_STRIP},
    {"private", required_argument, NULL, 'P'},
    {"private-headers", no_argument, NULL, 'p'},
    {"process-links", no_argument, NULL, UNSUPPORTED},
    {"recurse-limit", no_argument, NULL, LIMIT},
    {"reloc", no_argument, NULL, 'r'},
    {"section", required_argument, NULL, 'j'},
    {"section-headers", no_argument, NULL, 'h'},
    {"sframe", optional_argument, NULL, UNSUPPORTED},
    {"show-all-symbols", no_argument, NULL, ALL_LABELS},
    {"show-raw-insn", no_argument, NULL, SHOW_BYTES},
    {"source", no_argument, NULL, 'S'},
    {"source-comment", optional_argument, NULL, SOURCE_COMMENT},
    {"special-syms", no_argument, NULL, NO_EFFECT},
    {"stabs", no_argument, NULL, UNSUPPORTED},
    {"start-address", required_argument, NULL, START},
    {"stop-address", required_argument, NULL, STOP},
    {"syms", no_argument, NULL, 't'},
    {"target", required_argument, NULL, 'b'},
    {"unicode", required_argument, NULL, 'U'},
    {"version", no_argument, NULL, 'v'},
    {"visualize-jumps", optional_argument, NULL, JUMPS},
    {"wide", no_argument, NULL, 'w'},
    {0},
};

static bool *const switches[] = {
    ['a'] = &command.archive_header,
    ['D'] = &command.listing.takes_all_sections,
    ['f'] = &command.file_header,
    ['F'] = &command.listing.shows_file_offsets,
    ['h'] = &command.section_headers,
    ['l'] = &command.line_numbers,
    ['p'] = &command.private_headers,
    ['r'] = &command.listing.shows_relocations,
    ['R'] = &command.listing.shows_dynamic_relocations,
    ['s'] = &command.contents,
    ['S'] = &command.source,
    ['t'] = &command.symbols,
    ['T'] = &command.dynamic_symbols,
    ['w'] = &command.listing.is_wide,
    ['z'] = &command.listing.shows_zeros,
    [ALL_LABELS] = &command.listing.shows_all_labels,
    [FILE_START] = &command.file_start_context,
    [INLINES] = &command.inlines,
    [JSON] = &command.json,
    [NO_ADDRESSES] = &command.listing.hides_addresses,
    [PREFIX_ADDRESSES] = &command.listing.prefixes_addresses,
};

static uint64_t number_for(const char *option) {
  char *end;
  uint64_t value = strtoull(optarg, &end, 0);
  if (*end)
    fatal("%s: bad number: %s", option, optarg);
  return value;
}

static ColorMode color_mode(const char *option) {
  if (string_equal(optarg, "off"))
    return COLOR_OFF;
  if (string_equal(optarg, "terminal"))
    return isatty(STDOUT_FILENO) ? COLOR_BASIC : COLOR_OFF;
  if (string_equal(optarg, "on") || string_starts_with(optarg, "colo"))
    return COLOR_BASIC;
  if (!string_starts_with(optarg, "extended"))
    fatal("unrecognized argument to %s", option);
  return COLOR_EXTENDED;
}

// These two obey -M and -m. They return false for a word that they do not know.
static bool set_disassembler_options(DisassemblyOptions *options, const char *words) {
  X86Dialect *dialect = &options->dialect;
  while (*words) {
    Text word = {words, strcspn(words, ",")};
    words += word.length + (words[word.length] == ',');
    if (text_starts_with(word, TEXT("intel")) && !text_equal(word, TEXT("intel64")))
      dialect->is_intel = true;
    else if (text_starts_with(word, TEXT("att")))
      dialect->is_intel = false;
    else if (text_equal(word, TEXT("suffix")))
      dialect->always_has_suffix = true;
    else if (text_equal(word, TEXT("x86-64")))
      dialect->code_size = 8;
    else if (text_equal(word, TEXT("i386")))
      dialect->code_size = 4;
    else if (text_equal(word, TEXT("i8086")))
      dialect->code_size = 2;
    else if (word.length && !text_equal(word, TEXT("amd64")))
      return false;
  }
  return true;
}

static bool set_disassembler_machine(DisassemblyOptions *options, const char *name) {
  static const struct {
    const char *name;
    uint8_t code_size;
  } machines[] = {{"i386:x86-64", 8}, {"i386", 4}, {"i8086", 2}};
  Text machine = text_of(name);
  bool is_intel = text_ends_with(machine, TEXT(":intel"));
  machine.length -= is_intel ? strlen(":intel") : 0;
  for (size_t i = 0; i < COUNT_OF(machines); i++) {
    if (text_equal(machine, text_of(machines[i].name))) {
      options->dialect.code_size = machines[i].code_size;
      options->dialect.is_intel |= is_intel;
      return true;
    }
  }
  return false;
}

static bool has_link_option, has_bytes_option;

static void apply_dwarf_option(void) {
  has_link_option = true;
  const char *word = optarg ? optarg : "";
  command.follows_links = string_equal(word, "K") || string_equal(word, "follow-links");
  if (!command.follows_links && !string_equal(word, "N") && !string_equal(word, "no-follow-links"))
    fatal("dumping DWARF (-W, --dwarf) is not supported; readelf --debug-dump does it");
}

// Each of these three returns whether the option is one of its own.
static bool apply_code_option(int option) {
  DisassemblyOptions *options = &command.listing;
  switch (option) {
  case 'd':
    command.code = true;
    options->only_symbol = optarg;
    return true;
  case 'M':
    if (!set_disassembler_options(options, optarg))
      fatal("the disassembler option '%s' is not supported", optarg);
    return true;
  case 'm':
    if (!set_disassembler_machine(options, optarg))
      fatal("can't use supplied machine %s", optarg);
    return true;
  case NO_BYTES:
  case SHOW_BYTES:
    options->hides_bytes = option == NO_BYTES;
    has_bytes_option = true;
    return true;
  case WIDTH:
    if ((options->bytes_per_line = number_for("--insn-width")) - 1 >= 49)
      fatal("error: instruction width must be in the range 1 to 49");
    return true;
  case JUMPS:
    options->visualizes_jumps = !optarg || !string_equal(optarg, "off");
    options->jump_colors = optarg ? color_mode("--visualize-jumps") : COLOR_OFF;
    return true;
  case COLOR:
    options->colors = color_mode("--disassembler-color");
    return true;
  default:
    return false;
  }
}

static bool apply_source_option(int option) {
  if (option == 'I')
    vector_push(&command.source_folders, optarg);
  else if (option == PREFIX)
    command.source_prefix = optarg;
  else if (option == PREFIX_STRIP)
    command.stripped_levels = number_for("--prefix-strip");
  else if (option == SOURCE_COMMENT)
    command.source_comment = optarg ? optarg : "# ";
  else if (option == 'W')
    apply_dwarf_option();
  else
    return false;
  return true;
}

static bool apply_general_option(int option) {
  if ((size_t)option < COUNT_OF(switches) && switches[option])
    *switches[option] = true;
  else if (option == 'x')
    for (const char *letter = "afphtr"; *letter; letter++)
      *switches[(int)*letter] = true;
  else if (option == 'j')
    vector_push(&command.listing.only_sections, optarg);
  else if (option == START)
    command.listing.start_address = number_for("--start-address");
  else if (option == STOP)
    command.listing.stop_address = number_for("--stop-address");
  else if (option == ADJUST)
    command.listing.address_shift = number_for("--adjust-vma");
  else if (option == 'b' && string_equal(optarg, "binary"))
    command.is_raw_binary = true;
  else if (option == 'b')
    require_own_format(optarg);
  else if (option == 'C')
    start_demangling(optarg);
  else if (option == LIMIT || option == NO_LIMIT)
    limit_demangling_depth(option == LIMIT);
  else if (option == 'U')
    command.unicode = unicode_style_named(optarg);
  else if (option == 'H' || option == 'v' || option == 'V')
    print_and_exit(option == 'H' ? help : VERSION_TEXT("objdump"));
  else if (option == 'E' && (optarg[0] | ' ') != 'l')
    fatal("big-endian code is not supported");
  else
    return option == NO_EFFECT || option == 'E';
  return true;
}

static void check_combination(void) {
  const DisassemblyOptions *options = &command.listing;
  bool needs_elf = command.archive_header || command.file_header || command.private_headers ||
                   command.section_headers || command.symbols || command.dynamic_symbols ||
                   options->shows_relocations || options->shows_dynamic_relocations;
  if (!needs_elf && !command.code && !command.contents) {
    failure_status = 2;
    fail_with_usage(help);
  }
  if (options->stop_address <= options->start_address)
    fatal("error: the stop address should be after the start address");
  if (command.is_raw_binary && needs_elf)
    fatal("with -b binary, only -D and -s are supported");
}

void parse_options(int argc, char **argv) {
  start_command_line("objdump", &argc, &argv);
  const char *letters = "CDE:FGHI:LM:P:RSTU:VW::ab:defghij:lm:prstvwxz";
  for (int option; (option = next_option(argc, argv, letters, long_options)) != -1;) {
    if (option == '?')
      fail_with_usage(help);
    if (option == UNSUPPORTED)
      fatal("the option %s is not supported", argv[optind - 1]);
    if (!apply_general_option(option) && !apply_code_option(option) && !apply_source_option(option))
      fatal("the option -%c is not supported", option);
  }
  command.source |= command.source_comment != NULL;
  command.follows_links |= command.source && !has_link_option;
  command.listing.hides_bytes |= command.listing.prefixes_addresses && !has_bytes_option;
  command.code |= command.source || command.listing.takes_all_sections;
  command.listing.colors = command.json ? COLOR_OFF : command.listing.colors;
  command.listing.shows_file_offsets &= !command.json;
  command.paths = input_paths(argv);
  check_combination();
}
