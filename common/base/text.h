// Text: a view of bytes that someone else owns, with no terminator.
#pragma once

#include "common/base/core.h"

typedef struct {
  const char *bytes;
  size_t length;
} Text;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})

// The two arguments of printf's "%.*s".
#define TEXT_ARGUMENTS(text) (int)(text).length, (text).bytes

static inline Text text_of(const char *string) {
  return (Text){string, strlen(string)};
}

static inline Text text_between(const char *start, const char *end) {
  return (Text){start, (size_t)(end - start)};
}

static inline Text text_after(Text text, size_t skipped) {
  return (Text){text.bytes + skipped, text.length - skipped};
}

static inline bool text_starts_with(Text text, Text prefix) {
  return text.length >= prefix.length &&
         (!prefix.length || memcmp(text.bytes, prefix.bytes, prefix.length) == 0);
}

static inline bool text_ends_with(Text text, Text suffix) {
  return text.length >= suffix.length &&
         text_starts_with(text_after(text, text.length - suffix.length), suffix);
}

static inline bool text_equal(Text a, Text b) {
  return a.length == b.length && text_starts_with(a, b);
}

static inline bool string_equal(const char *a, const char *b) {
  return strcmp(a, b) == 0;
}

static inline bool string_starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

// For a name or a few bytes, which musl's memcpy takes longer to start on than this to copy.
static inline void write_short_text(char *to, Text text) {
  const char *from = text.bytes;
  if (text.length >= 16) {
    for (size_t done = 0; done + 16 < text.length; done += 16)
      memcpy(to + done, from + done, 16);
    memcpy(to + text.length - 16, from + text.length - 16, 16);
  } else if (text.length >= 8) {
    memcpy(to, from, 8);
    memcpy(to + text.length - 8, from + text.length - 8, 8);
  } else {
    for (size_t i = 0; i < text.length; i++)
      to[i] = from[i];
  }
}

// These return terminated strings that live until exit.
char *text_to_string(Text text);
char *format_string(const char *format, ...) PRINTF_LIKE(1);

// Finds the candidate that a misspelt word most probably meant. Start from `{.word = ...}`.
typedef struct {
  Text word;
  Text best; // Empty while no candidate is near enough.
  size_t best_distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, Text candidate);
