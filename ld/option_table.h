// The options that ld knows, and what each does.
#pragma once

#include "common/base/options.h"

typedef enum {
  // The row's argument is the offset of a field.
  CHOOSE_YES,
  CHOOSE_NO,
  STORE_NUMBER,
  APPEND_LIST, // Of names that commas or colons divide.
  // The argument, if any, is the action's own.
  ADD_INPUT,
  ADD_RUN_FOLDER,
  SET_LOADER_FLAG,
  NEED_ISA,
  CHOOSE_BY_NAME,
  IGNORE, // It tunes, or asks for what is done anyway.
  REFUSE,
  APPLY_KEYWORD,
  PUSH_STATE,
  POP_STATE,
  SET_BUILD_ID,
  SET_SECTION_START,
  SET_SEGMENT_START,
  SET_UNRESOLVED,
  SET_STRIPPING,
  SET_DISCARDING,
  SET_SYMBOLIC,
  MAKE_PIE,
  MAKE_STATIC,
  MAKE_WRITABLE_TEXT,
  PRINT_MAP,
  PRINT_HELP,
  PRINT_VERSION,
} Action;

// The options whose value is one of a few words.
typedef enum {
  WORDS_EMULATION,
  WORDS_INPUT_FORMAT,
  WORDS_OUTPUT_FORMAT,
  WORDS_HASH_STYLE,
  WORDS_FOLDING,
  WORDS_COMPRESSION,
  WORDS_SORT_ORDER,
  WORDS_ORPHANS,
  WORDS_CET_REPORT,
} WordList;

typedef struct {
  size_t field, size;
  const char *words[5]; // Up to a null. Other spellings of a word follow it after "|".
} WordChoices;

extern const Option option_table[], keyword_table[];
extern const size_t option_count, keyword_count;
extern const WordChoices word_lists[];
