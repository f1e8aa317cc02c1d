// Shell-style wildcards.
#include "ld/script/pattern.h"

#include <fnmatch.h>

Pattern make_exact_pattern(Text text) {
  return (Pattern){text_to_string(text), text.length, PATTERN_EXACT};
}

Pattern make_pattern(Text text) {
  Pattern pattern = make_exact_pattern(text);
  pattern.literal_length = strcspn(pattern.text, "*?[\\");
  const char *rest = pattern.text + pattern.literal_length;
  if (*rest)
    pattern.kind = string_equal(rest, "*") ? PATTERN_PREFIX : PATTERN_GENERAL;
  return pattern;
}

bool pattern_matches(const Pattern *pattern, const char *string) {
  for (uint32_t i = 0; i < pattern->literal_length; i++)
    if (string[i] != pattern->text[i])
      return false;
  const char *rest = string + pattern->literal_length;
  if (pattern->kind == PATTERN_GENERAL)
    return fnmatch(pattern->text + pattern->literal_length, rest, 0) == 0;
  return pattern->kind == PATTERN_PREFIX || !*rest;
}
