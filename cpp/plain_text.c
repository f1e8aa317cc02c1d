// Copying runs of text to the output without splitting them into tokens.
//
// Tokens that stand at most one space apart are printed just as they are written. So only the names
// among them are looked at, to see that none is a macro's.
#include "cpp/plain_text.h"

#include "common/c/blocks.h"
#include "cpp/names.h"
#include "cpp/options.h"
#include "cpp/printer.h"
#include "cpp/spaces.h"

// Line ends, tabs, what is not ASCII, and what may start a comment, literal, splice or trigraph.
static inline __m128i are_awkward(__m128i bytes) {
  __m128i controls = _mm_cmplt_epi8(bytes, _mm_set1_epi8(' '));
  __m128i quotes = _mm_or_si128(bytes_equal(bytes, '"'), bytes_equal(bytes, '\''));
  __m128i others = _mm_or_si128(bytes_either(bytes, '/', '?'), bytes_equal(bytes, '\\'));
  return _mm_or_si128(_mm_or_si128(controls, quotes), others);
}

static inline __m128i are_spaces(__m128i bytes) {
  return bytes_equal(bytes, ' ');
}

// A token ends with each of these, whatever stands on either side.
static const bool ends_token[256] = {
    [' '] = true, ['('] = true, [')'] = true, ['['] = true, [']'] = true,
    ['{'] = true, ['}'] = true, [','] = true, [';'] = true, ['~'] = true,
};

// The first character that cannot just be copied, or the last of the block.
typedef struct {
  const char *place;
  const char *last_boundary; // The block's start, or the end of the last literal before `place`.
  bool is_name;
} Obstacle;

// The bits of the literal that starts at the first obstacle, if it holds nothing awkward; or 0.
static inline uint64_t plain_literal(const char *block, uint64_t obstacles, uint64_t awkward) {
  const char *quote = block + __builtin_ctzll(obstacles);
  uint64_t first = obstacles & -obstacles, later = awkward & -first & ~first;
  if ((*quote != '"' && *quote != '\'') || !(later << 1) ||
      block[__builtin_ctzll(later)] != *quote || (quote > block && !ends_token[(uint8_t)quote[-1]]))
    return 0;
  return (later ^ (later - 1)) & -first;
}

static inline Obstacle find_obstacle(const char *block) {
  uint64_t spaces = test_block(block, are_spaces), awkward = test_block(block, are_awkward);
  uint64_t obstacles = awkward | (spaces & spaces << 1) | 1ULL << (BLOCK_SIZE - 1), literals = 0;
  for (uint64_t literal; (literal = plain_literal(block, obstacles, awkward));) {
    literals |= literal;
    obstacles &= ~literal;
  }
  uint64_t letters =
      test_block(block, are_name_characters) & bits_before_first(obstacles) & ~literals;
  uint64_t starts = letters & ~(letters << 1), ends = ~letters & letters << 1;
  for (; starts; starts &= starts - 1, ends &= ends - 1)
    if (may_be_notable(
            text_between(block + __builtin_ctzll(starts), block + __builtin_ctzll(ends))))
      break;
  obstacles |= starts;
  literals &= bits_before_first(obstacles);
  return (Obstacle){block + __builtin_ctzll(obstacles), block + floor_log2(literals << 1 | 1),
                    starts};
}

// Whole tokens, and the kind of the last as far as that can bear on the space before the next.
typedef struct {
  const char *end;
  uint8_t last_kind;
} Run;

// For operators that a name follows with no space. No kind means that they may be part of a number.
static Run end_with_operators(const char *start, const char *end) {
  const char *cursor = end;
  while (cursor > start && !ends_token[(uint8_t)cursor[-1]] && !is_name_character(cursor[-1]))
    cursor--;
  if (*cursor == '.' || *cursor == '+' || *cursor == '-')
    return (Run){0};
  ScannedPunctuator last = {0};
  for (; cursor < end; cursor += last.length)
    last = scan_punctuator(cursor, lexer.punctuator_spellings);
  return (Run){end, last.kind};
}

static inline Run measure_run(Obstacle obstacle) {
  const char *start = obstacle.last_boundary, *end = obstacle.place;
  if (*end != '\n' && end > start && !ends_token[(uint8_t)end[-1]]) {
    Run run = obstacle.is_name ? end_with_operators(start, end) : (Run){0};
    if (run.last_kind)
      return run;
    while (end > start && !ends_token[(uint8_t)end[-1]])
      end--;
  }
  return (Run){end - (end > start && end[-1] == ' '), PUNCTUATOR_SEMICOLON};
}

bool copy_plain_text(bool follows_expansion) {
  const char *cursor = source.cursor;
  if (cursor < source.obstacle || !is_printing_in_step(source.origin) ||
      options.settings[SETTING_NO_DOLLARS] ||
      (follows_expansion && !ends_token[(uint8_t)*cursor] && *cursor != '\n'))
    return false;
  unsigned flags = source.next_flags;
  bool has_printed = false;
  for (;;) {
    cursor = skip_space(cursor, &flags);
    bool starts_line = flags & STARTS_LINE;
    if (cursor >= source.end || *cursor == '#' || *cursor == '%' ||
        (!starts_line && !is_printing_on_line(source.line)))
      break;
    Obstacle obstacle = find_obstacle(cursor);
    Run run = measure_run(obstacle);
    if (run.end == cursor || obstacle.is_name)
      source.obstacle = obstacle.place;
    if (run.end == cursor)
      break;
    if (starts_line)
      start_text_line(source.line, cursor - source.line_start + 1);
    print_block(text_between(cursor, run.end), run.last_kind, flags & AFTER_SPACE);
    has_printed = true;
    cursor = run.end;
    flags = 0;
    if (obstacle.is_name)
      break;
  }
  source.cursor = cursor;
  source.next_flags = flags;
  return has_printed;
}
