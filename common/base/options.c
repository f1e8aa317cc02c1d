// Command lines: @FILE expansion, and options in GCC's style, read from a table.
#include "common/base/options.h"

#include "common/base/input.h"
#include "common/base/look_alikes.h"
#include "common/base/message.h"
#include "common/base/vector.h"

#include <ctype.h>
#include <unistd.h>

enum { MOST_RESPONSE_FILES = 2000 };

typedef struct {
  Vector(char *) words;
  unsigned files_read;
} Expansion;

// Removes the quotes and backslashes of the word at `*cursor`, in place, and steps past it.
static char *take_word(char **cursor) {
  char *word = *cursor, *from = word, *to = word;
  for (char quote = 0; *from && (quote || !isspace((unsigned char)*from)); from++) {
    if (*from == '\\' && from[1])
      *to++ = *++from;
    else if (*from == quote)
      quote = 0;
    else if (!quote && (*from == '"' || *from == '\''))
      quote = *from;
    else
      *to++ = *from;
  }
  *cursor = from + (*from != '\0');
  *to = '\0';
  return word;
}

// Such a character neither quotes nor separates, which would show only as a file that is missing.
static void warn_of_look_alike(const char *path, const char *word) {
  const char *cause = find_look_alike(text_of(word));
  if (cause && access(word, F_OK) != 0)
    report("warning: %s: '%s' holds %s", path, word, cause);
}

static void expand_word(Expansion *expansion, char *word) {
  Text contents;
  if (word[0] != '@' || !read_file(word + 1, &contents)) {
    vector_push(&expansion->words, word);
    return;
  }
  if (++expansion->files_read > MOST_RESPONSE_FILES)
    fatal("error: %s: more than %d @-files; does one include itself?", word, MOST_RESPONSE_FILES);
  const char *problem = accept_source_text(&contents);
  if (problem)
    fatal("error: %s: %s", word + 1, problem);
  for (char *cursor = (char *)contents.bytes; *cursor;) {
    if (isspace((unsigned char)*cursor)) {
      cursor++;
      continue;
    }
    bool is_quoted = *cursor == '"' || *cursor == '\'';
    char *inner = take_word(&cursor);
    if (!is_quoted)
      warn_of_look_alike(word + 1, inner);
    expand_word(expansion, inner);
  }
}

void expand_response_files(int *argc, char ***argv) {
  bool any = false;
  for (int i = 1; i < *argc; i++)
    any |= (*argv)[i][0] == '@';
  if (!any)
    return;
  Expansion expansion = {0};
  vector_push(&expansion.words, (*argv)[0]);
  for (int i = 1; i < *argc; i++)
    expand_word(&expansion, (*argv)[i]);
  *argc = expansion.words.count;
  vector_push(&expansion.words, NULL);
  *argv = expansion.words.items;
}

static bool accepts_rest(OptionForm form, const char *rest) {
  return !*rest || form == OPTION_JOINED || form == OPTION_JOINED_OR_SEPARATE ||
         (form == OPTION_EQUALS_OR_SEPARATE && *rest == '=');
}

static const Option *find_option(const OptionReader *reader, const char *word, const char **rest) {
  const Option *best = NULL;
  *rest = word;
  for (const Option *row = reader->table; row < reader->table + reader->table_size; row++) {
    const char *name = row->name, *unmatched = word;
    for (; *name && *name == *unmatched; name++)
      unmatched++;
    if (!*name && unmatched > *rest && accepts_rest(row->form, unmatched)) {
      best = row;
      *rest = unmatched;
    }
  }
  return best;
}

bool next_argument(OptionReader *reader, Argument *argument) {
  if (!*reader->next)
    return false;
  const char *word = *reader->next++, *rest;
  const Option *option = word[0] == '-' ? find_option(reader, word, &rest) : NULL;
  *argument = (Argument){.option = option, .word = word};
  if (!option || option->form == OPTION_FLAG)
    return true;
  if (*rest || option->form == OPTION_JOINED)
    argument->value = rest + (option->form == OPTION_EQUALS_OR_SEPARATE);
  else if (*reader->next)
    argument->value = *reader->next++;
  else
    fatal("error: missing argument to '%s'", word);
  return true;
}

bool set_option_field(void *fields, const Argument *argument) {
  int action = argument->option->id;
  if (action >= 0)
    return false;
  void *field = (char *)fields + argument->option->argument;
  if (action == SET_FLAG || action == CLEAR_FLAG)
    *(bool *)field = action == SET_FLAG;
  else if (action == SET_STRING)
    *(const char **)field = argument->value;
  else
    vector_push((StringVector *)field, argument->value);
  return true;
}

Text suggest_option(const OptionReader *reader, const char *word) {
  Suggestion suggestion = {.word = text_of(word)};
  for (size_t i = 0; i < reader->table_size; i++)
    suggestion_consider(&suggestion, text_of(reader->table[i].name));
  return suggestion.best;
}
