// Command lines: @FILE expansion, and options in GCC's style, read from a table.
#pragma once

#include "common/base/text.h"

// Replaces each @FILE with the words in FILE. As in GNU's tools, one that cannot be read stays.
void expand_response_files(int *argc, char ***argv);

typedef enum {
  OPTION_FLAG,               // -c
  OPTION_JOINED,             // -O2, -std=c11; the value may be empty
  OPTION_SEPARATE,           // -Xlinker x
  OPTION_JOINED_OR_SEPARATE, // -Idir, -I dir
  OPTION_EQUALS_OR_SEPARATE, // --sysroot=dir, --sysroot dir
} OptionForm;

// What any tool's options may do to a bool, a string or a StringVector. The row's argument is that
// field's offset. A tool's own actions count from 0.
enum { SET_FLAG = -4, CLEAR_FLAG, SET_STRING, ADD_STRING };

typedef struct {
  const char *name; // With its dashes.
  OptionForm form;
  int id;            // What to do,
  unsigned argument; // and with what.
} Option;

typedef struct {
  const Option *table;
  size_t table_size;
  char **next; // The words not yet read, up to a null.
} OptionReader;

typedef struct {
  const Option *option; // Null for an operand or an unknown option.
  const char *word;     // As typed.
  const char *value;    // Null for a flag.
} Argument;

// Reads the next argument, matching the longest name that fits. Returns false at the end.
bool next_argument(OptionReader *reader, Argument *argument);

// Returns false, having done nothing, if the option's action is one of the tool's own.
bool set_option_field(void *fields, const Argument *argument);

static inline bool is_unknown_option(const Argument *argument) {
  return !argument->option && argument->word[0] == '-' && argument->word[1];
}

// The known option that an unknown word probably meant; empty if there is none.
Text suggest_option(const OptionReader *reader, const char *word);
