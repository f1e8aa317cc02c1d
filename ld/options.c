// Reads the command line.
#include "ld/options.h"

#include "common/base/message.h"
#include "common/base/output.h"
#include "common/base/paths.h"
#include "common/system.h"
#include "ld/option_table.h"
#include "ld/reports/reports.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { PAGE = 4 * KIB };

// Scripts look for the default layout between two such lines of --verbose.
#define SCRIPT_RULE "=================================================="

typedef struct {
  Options options;
  Vector(InputMode) saved_modes;
  unsigned open_groups;
  bool is_static;
} Parser;

// ---- Values ----

static uint64_t parse_number(const Argument *argument, const char *text, int base) {
  char *end;
  errno = 0;
  uint64_t number = strtoull(text, &end, base);
  if (end == text || *end || errno)
    fatal("invalid number `%s' for %s", text, argument->word);
  return number;
}

static void choose_by_name(Options *options, const Argument *argument) {
  const WordChoices *list = &word_lists[argument->option->argument];
  Buffer known = {0};
  for (uint32_t index = 0; list->words[index]; index++) {
    char *spellings = text_to_string(text_of(list->words[index]));
    for (const char *word; (word = strsep(&spellings, "|")) && *word;) {
      if (string_equal(word, argument->value)) {
        memcpy((char *)options + list->field, &index, list->size);
        return;
      }
      put_string(&known, known.length ? ", " : "");
      put_string(&known, word);
    }
  }
  fatal("`%s' is not supported for %.*s; use %.*s", argument->value,
        (int)strcspn(argument->word, "="), argument->word, TEXT_ARGUMENTS(buffer_text(&known)));
}

// --section-start=NAME=ADDRESS, or -Ttext=ADDRESS for .text. These addresses are hexadecimal.
static void set_section_start(Options *options, const Argument *argument) {
  NamedAddress start = {.name = format_string(".%s", argument->option->name + 2)};
  const char *address = argument->value;
  if (argument->option->name[1] != 'T') {
    if (!(address = strrchr(address, '=')))
      fatal("%s needs SECTION=ADDRESS", argument->word);
    start.name = text_to_string(text_between(argument->value, address++));
  }
  start.address = parse_number(argument, address, 16);
  vector_push(&options->section_starts, start);
}

static void set_unresolved(Options *options, const char *method) {
  bool in_all = string_equal(method, "ignore-all");
  bool in_objects = string_equal(method, "ignore-in-object-files");
  bool in_libraries = string_equal(method, "ignore-in-shared-libs");
  if (!in_all && !in_objects && !in_libraries && !string_equal(method, "report-all"))
    fatal("bad --unresolved-symbols option: %s", method);
  options->allow_undefined = in_all || in_objects ? CHOICE_YES : CHOICE_NO;
  options->allow_library_undefined = in_all || in_libraries ? CHOICE_YES : CHOICE_NO;
}

// -R is -rpath for a folder, but --just-symbols for a file.
static void add_run_folder(Options *options, const char *path) {
  if (access(path, F_OK) == 0 && !is_folder(path))
    fatal("-R with a file (--just-symbols) is not supported: %s", path);
  vector_push(&options->run_paths, path);
}

static void add_input(Parser *parser, ItemKind kind, const char *name) {
  if (kind == ITEM_GROUP_END && !parser->open_groups--)
    fatal("group ended before it began");
  parser->open_groups += kind == ITEM_GROUP_START;
  vector_push(&parser->options.inputs, (InputItem){kind, name, parser->options.mode});
}

// ---- Options ----

static void apply_option(Parser *parser, const Argument *argument);

static void apply_keyword(Parser *parser, const char *keyword) {
  OptionReader reader = {keyword_table, keyword_count,
                         (char *[]){format_string("-%s", keyword), NULL}};
  Argument argument;
  next_argument(&reader, &argument);
  argument.word = format_string("-z %s", keyword);
  if (argument.option)
    apply_option(parser, &argument);
  else
    report("warning: -z %s ignored", keyword);
}

static void set_field(void *field, const Argument *argument) {
  Action action = argument->option->id;
  if (action == CHOOSE_YES || action == CHOOSE_NO) {
    *(Choice *)field = action == CHOOSE_YES ? CHOICE_YES : CHOICE_NO;
  } else if (action == STORE_NUMBER) {
    *(uint64_t *)field = parse_number(argument, argument->value, 0);
  } else {
    for (char *rest = text_to_string(text_of(argument->value)); rest;)
      vector_push((StringVector *)field, strsep(&rest, ",:"));
  }
}

static void apply_option(Parser *parser, const Argument *argument) {
  Options *options = &parser->options;
  const Option *option = argument->option;
  const char *value = argument->value;
  if (set_option_field(options, argument))
    return;
  // clang-format off
  switch ((Action)option->id) {
  case CHOOSE_YES ... APPEND_LIST:
                            set_field((char *)options + option->argument, argument); break;
  case ADD_INPUT:           add_input(parser, option->argument, value); break;
  case ADD_RUN_FOLDER:      add_run_folder(options, value); break;
  case SET_LOADER_FLAG:     options->loader_flags |= option->argument; break;
  case NEED_ISA:            options->needed_isa |= option->argument; break;
  case CHOOSE_BY_NAME:      choose_by_name(options, argument); break;
  case APPLY_KEYWORD:       apply_keyword(parser, value); break;
  case SET_BUILD_ID:        options->build_id = value ? value : "sha1"; break;
  case SET_SECTION_START:   set_section_start(options, argument); break;
  case SET_UNRESOLVED:      set_unresolved(options, value); break;
  case SET_STRIPPING:       options->stripping = option->argument; break;
  case SET_DISCARDING:      options->discarding = option->argument; break;
  case SET_SYMBOLIC:        options->symbolic = option->argument; break;
  case MAKE_PIE:            options->asked_pie = CHOICE_YES; options->shared = false; break;
  case MAKE_STATIC:         parser->is_static = options->mode.only_archives = true; break;
  case MAKE_WRITABLE_TEXT:  options->writable_text = options->unpaged = true; break;
  case PRINT_MAP:           options->map_path = "-"; break;
  case PRINT_HELP:          print_and_exit(help_text);
  case PRINT_VERSION:       print_and_exit(version_text);
  case REFUSE:              fatal("option '%s' is not supported", argument->word);
  case IGNORE:              break;
  case PUSH_STATE:          vector_push(&parser->saved_modes, options->mode); break;
  // clang-format on
  case POP_STATE:
    if (!parser->saved_modes.count)
      fatal("no state pushed before popping");
    options->mode = vector_pop(&parser->saved_modes);
    break;
  case SET_SEGMENT_START:
    vector_push(&options->segment_starts,
                (NamedAddress){"text-segment", parse_number(argument, value, 16)});
    break;
  }
}

static _Noreturn void refuse_unknown(const OptionReader *reader, const char *word) {
  const char *name = word + (word[1] == '-');
  Text suggestion = suggest_option(reader, text_to_string((Text){name, strcspn(name, "=")}));
  if (suggestion.length > 2)
    fatal("unrecognized option '%s'; did you mean '-%.*s'?", word, TEXT_ARGUMENTS(suggestion));
  fatal("unrecognized option '%s'; use --help for the list", word);
}

static void read_words(Parser *parser, char **words) {
  OptionReader reader = {option_table, option_count, words};
  while (*reader.next) {
    char *word = *reader.next;
    bool has_two_dashes = string_starts_with(word, "--") && word[2];
    *reader.next += has_two_dashes;
    Argument argument;
    next_argument(&reader, &argument);
    argument.word = word;
    if (is_unknown_option(&argument) || (has_two_dashes && !argument.option->name[2]))
      refuse_unknown(&reader, word);
    if (argument.option)
      apply_option(parser, &argument);
    else
      add_input(parser, ITEM_FILE, word);
  }
}

// ---- After the last option ----

static void read_word_list(Parser *parser, StringVector words) {
  vector_push(&words, NULL);
  read_words(parser, (char **)words.items);
}

// --libc: puts around the inputs what cc would, and makes the same choices of those left open.
static void add_libc(Parser *parser) {
  Options *options = &parser->options;
  options->pie = !options->shared && (options->asked_pie ? options->pie : !parser->is_static);
  options->no_interpreter |= parser->is_static;
  if (!options->asked_frame_index)
    options->frame_index = options->pie || !parser->is_static;
  options->hash_style = options->hash_style ? options->hash_style : HASH_GNU;
  options->build_id = options->build_id ? options->build_id : "sha1";
  LinkKind kind = options->shared     ? LINK_SHARED
                  : parser->is_static ? (options->pie ? LINK_STATIC_PIE : LINK_STATIC)
                                      : (options->pie ? LINK_PIE : LINK_FIXED);
  list_library_folders(options->sysroot ? options->sysroot : "", &options->library_folders);
  Runtime runtime = find_runtime(kind, parser->is_static, &options->library_folders);

  InputItems own = options->inputs;
  options->inputs = (InputItems){0};
  options->mode = (InputMode){.as_needed = true, .only_archives = parser->is_static};
  read_word_list(parser, runtime.start_files);
  vector_each (item, &own) {
    item->mode.only_archives |= parser->is_static;
    vector_push(&options->inputs, *item);
  }
  read_word_list(parser, runtime.libraries);
  read_word_list(parser, runtime.end_files);
}

static void settle_options(Parser *parser) {
  Options *options = &parser->options;
  options->pie = options->asked_pie == CHOICE_YES && !options->shared;
  if (options->relocatable && is_position_independent(options))
    fatal("-r cannot be used with -shared or -pie");
  if (options->relocatable && options->collect_garbage && !options->entry &&
      !options->undefined.count && !options->keep_exported)
    fatal("-r with --gc-sections needs a root, from -e or -u");
  if (options->why_live.count && !options->collect_garbage)
    fatal("--why-live needs --gc-sections; without it, everything is live");
  if (!is_power_of_two(options->max_page_size) || !is_power_of_two(options->common_page_size))
    fatal("a page size must be a power of two");
  if (options->max_page_size == PAGE) // Not given, so it makes room for the other.
    options->max_page_size = MAX(PAGE, options->common_page_size);
  options->common_page_size = MIN(options->common_page_size, options->max_page_size);
  options->relro &= !options->unpaged;
  options->frame_index = options->asked_frame_index == CHOICE_YES;
  const char *run_path = getenv("LD_RUN_PATH");
  if (run_path && *run_path && !options->run_paths.count)
    vector_push(&options->run_paths, run_path);
  while (parser->open_groups)
    add_input(parser, ITEM_GROUP_END, NULL);
  if (options->add_libc && options->inputs.count && !options->relocatable) // As with cc -r.
    add_libc(parser);
  if (!options->hash_style)
    options->hash_style = HASH_SYSV | HASH_GNU;
  if (options->build_id && string_equal(options->build_id, "none"))
    options->build_id = NULL;
}

Options parse_options(int argc, char **argv) {
  Parser parser = {.options = {
                       .init = "_init",
                       .fini = "_fini",
                       .allow_undefined_versions = true,
                       .relax = true,
                       .max_page_size = PAGE,
                       .common_page_size = PAGE,
                       .separate_code = true,
                       .relro = true,
                       .check_overlaps = true,
                       .use_runpath = true,
                       .copy_relocations = true,
                       .dynamic_undefined_weak = true,
                       .warn_executable_stack = true,
                       .warn_writable_code = true,
                       .demangle = true,
                   }};
  expand_response_files(&argc, &argv);
  read_words(&parser, argv + 1);
  settle_options(&parser);

  const Options *options = &parser.options;
  if (options->print_version || options->verbose)
    print_line("%.*s", (int)strcspn(version_text, "\n"), version_text);
  if (options->verbose)
    print_line("using internal linker script:\n%s\n%s%s", SCRIPT_RULE, default_script(options),
               SCRIPT_RULE);
  if (!options->inputs.count && (options->print_version || options->verbose))
    exit_program(0);
  return parser.options;
}
