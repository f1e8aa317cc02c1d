// Cuts text into tokens roughly, for a look at the user's own file. Nothing in it is an error.
#pragma once

#include "common/base/text.h"
#include "common/base/vector.h"
#include "common/c/characters.h"

typedef struct {
  Text text;
  uint32_t line, column;
} Word;

typedef Vector(Word) Words;

static inline bool is_in_name(char character) {
  return character_is(character, CHARACTER_LETTER | CHARACTER_DIGIT | CHARACTER_EXTENDED);
}

static inline bool is_name(const Word *word) {
  return is_in_name(*word->text.bytes) && !is_digit(*word->text.bytes);
}

static inline bool is_sign(const Word *word, char sign) {
  return *word->text.bytes == sign;
}

const char *end_of_word(const char *at);

// Reads to the end of the line. With `follows_calls`, it goes on while a parenthesis is open.
void read_words(Words *words, const char *line_start, const char *at, uint32_t line,
                bool follows_calls);

// A line may start inside a comment. This is where that ends, or else the line's start.
const char *start_of_code(Text line);

// The index after the arguments that follow a name, or 0 if none do.
uint32_t end_of_call(const Words *words, uint32_t name);
