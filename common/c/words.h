// Words as GCC's options, attributes and tables spell them.
#pragma once

#include "common/base/text.h"

// Steps through a list in which a space follows each word. Returns false at its end.
static inline bool next_listed_word(const char **cursor, Text *word) {
  *word = text_between(*cursor, strchrnul(*cursor, ' '));
  *cursor += word->length + (word->length > 0);
  return word->length;
}

// `__packed__` means `packed`, and is safe from macros.
static inline Text without_underscores(Text word) {
  bool has_them =
      word.length > 4 && text_starts_with(word, TEXT("__")) && text_ends_with(word, TEXT("__"));
  return has_them ? (Text){word.bytes + 2, word.length - 4} : word;
}
