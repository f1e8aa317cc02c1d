// Finds the word that a misspelt one most probably meant.
#include "common/base/text.h"

enum { LONGEST_SUGGESTED_WORD = 127 };

// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
static size_t edit_distance(Text a, Text b) {
  // Entry j of row i is the distance between the first i bytes of `a` and the first j of `b`. Only
  // the last three rows are kept.
  uint8_t rows[3][LONGEST_SUGGESTED_WORD + 1];
  for (size_t j = 0; j <= b.length; j++)
    rows[0][j] = j;
  for (size_t i = 1; i <= a.length; i++) {
    uint8_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.length; j++) {
      int cost = above[j - 1] + (a.bytes[i - 1] != b.bytes[j - 1]);
      cost = MIN(cost, MIN(above[j], row[j - 1]) + 1);
      if (i > 1 && j > 1 && a.bytes[i - 1] == b.bytes[j - 2] && a.bytes[i - 2] == b.bytes[j - 1])
        cost = MIN(cost, two_above[j - 2] + 1);
      row[j] = cost;
    }
  }
  return rows[a.length % 3][b.length];
}

void suggestion_consider(Suggestion *suggestion, Text candidate) {
  size_t longer = MAX(suggestion->word.length, candidate.length);
  size_t shorter = MIN(suggestion->word.length, candidate.length);
  size_t limit = suggestion->best.length ? suggestion->best_distance - 1 : (longer + 1) / 3;
  if (longer > LONGEST_SUGGESTED_WORD || longer - shorter > limit)
    return;
  size_t distance = edit_distance(suggestion->word, candidate);
  if (distance > 0 && distance <= limit) {
    suggestion->best = candidate;
    suggestion->best_distance = distance;
  }
}
