// What the binary utilities' command lines have in common.
#include "common/inspect/command_line.h"

#include "common/base/buffer.h"
#include "common/base/options.h"
#include "common/inspect/object.h"

#include <stdio.h>

void start_command_line(const char *name, int *argc, char ***argv) {
  program_name = name;
  expand_response_files(argc, argv);
}

// `word` is as typed, with its dashes and any value.
static void report_long_option(const char *word, const struct option *names) {
  Text typed = {word + 2, strcspn(word + 2, "=")};
  Vector(const struct option *) matches = {0};
  for (const struct option *row = names; row->name; row++) {
    bool is_exact = text_equal(text_of(row->name), typed);
    matches.count = is_exact ? 0 : matches.count;
    bool is_synonym = matches.count && row->val == matches.items[0]->val;
    if (!is_synonym && text_starts_with(text_of(row->name), typed))
      vector_push(&matches, row);
    if (is_exact)
      break;
  }
  if (!matches.count) {
    report("unrecognized option '%s'", word);
  } else if (matches.count == 1) {
    report("option '--%s' %s an argument", matches.items[0]->name,
           strchr(word, '=') ? "doesn't allow" : "requires");
  } else {
    Buffer list = {0};
    vector_each (match, &matches)
      put_format(&list, " '--%s'", (*match)->name);
    report("option '%s' is ambiguous; possibilities:%.*s", word,
           TEXT_ARGUMENTS(buffer_text(&list)));
  }
}

static void report_short_option(char letter, const char *letters) {
  bool is_known = letter != ':' && strchr(letters, letter);
  report("%s -- '%c'", is_known ? "option requires an argument" : "invalid option", letter);
}

int next_option(int argc, char **argv, const char *letters, const struct option *names) {
  opterr = 0;
  int start = optind, option = getopt_long(argc, argv, letters, names, NULL);
  const char *word = optind > start ? argv[optind - 1] : NULL;
  if (option == '?' && word && string_starts_with(word, "--"))
    report_long_option(word, names);
  else if (option == '?')
    report_short_option(optopt, letters);
  return option;
}

void fail_with_usage(const char *help) {
  fputs(help, stderr);
  exit_program(failure_status);
}

void require_own_format(const char *name) {
  if (!string_equal(name, OBJECT_FORMAT) && !string_equal(name, "default"))
    fatal("target '%s' is not supported; the only one is " OBJECT_FORMAT, name);
}

char **input_paths(char **argv) {
  static char *default_paths[] = {"a.out", NULL};
  return argv[optind] ? argv + optind : default_paths;
}
