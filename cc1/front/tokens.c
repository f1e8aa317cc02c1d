// Feeds the parser its tokens.
//
// The usual ones are scanned a run at a time, in two loops that seldom branch on what they read:
// the first finds where tokens start, and the second looks up the names. Whatever has an effect or
// may be wrong ends the run, and is left to scanner.c until the parser gets there.
#include "cc1/front/tokens.h"

#include "cc1/front/scanner.h"
#include "cc1/options.h"
#include "common/c/characters.h"
#include "common/c/numbers.h"

_Static_assert((int)TOKEN_NUMBER == (int)PUNCTUATOR_COUNT, "punctuators keep their numbers");

enum { CHUNK_SIZE = 64, LONGEST_RUN = 256 };

Token token;
Position previous_token_end;

static Token run[LONGEST_RUN];
static const Token *next_token, *run_end;
static const char *cursor;   // Just after the run.
static bool is_unusual_next; // What stopped the run is at `cursor`.

// ---- Keywords ----

typedef enum { EVERYWHERE, IN_C99, IN_C23, IN_GNU, IN_GNU_OR_C99, IN_GNU_OR_C23 } Availability;

static const struct {
  TokenKind kind : 8;
  Availability where : 8;
  char spelling[22];
} keywords[] = {
#define KEYWORD(name, spelling, where) {TOKEN_##name, where, spelling},
#define SYNONYM KEYWORD
#include "cc1/front/keywords.def"
#undef KEYWORD
#undef SYNONYM
};

static bool is_available(Availability where) {
  Standard standard = language.dialect.standard;
  bool is_gnu = language.has_gnu_keywords;
  const bool available[] = {
      [EVERYWHERE] = true,
      [IN_C99] = standard >= STANDARD_C99,
      [IN_C23] = standard >= STANDARD_C23,
      [IN_GNU] = is_gnu,
      [IN_GNU_OR_C99] = is_gnu || standard >= STANDARD_C99,
      [IN_GNU_OR_C23] = is_gnu || standard >= STANDARD_C23,
  };
  return available[where];
}

const char *spell_token_kind(TokenKind kind) {
  for (size_t index = 0; index < COUNT_OF(keywords); index++)
    if (keywords[index].kind == kind)
      return keywords[index].spelling;
  return punctuator_spellings[kind];
}

// ---- Runs ----

// A token needs a closer look if its first two characters have one of these in common.
enum { ALWAYS = 1, IF_CONTINUED = 2 };

static struct {
  uint8_t kind; // Of a token that is only this character, or of a name.
  uint8_t as_first, as_second;
  bool starts_name;
} characters[256];

static void classify_characters(void) {
  for (unsigned byte = 0; byte < COUNT_OF(characters); byte++) {
    characters[byte].starts_name = is_name_start((char)byte);
    characters[byte].kind = is_name_start((char)byte) ? TOKEN_IDENTIFIER : single_punctuators[byte];
    characters[byte].as_first = characters[byte].kind ? 0 : ALWAYS;
    characters[byte].as_second = ALWAYS | (continues_punctuator[byte] ? IF_CONTINUED : 0);
  }
  for (const char *first = "!%&*+-:<=>^|"; *first; first++)
    characters[(uint8_t)*first].as_first = IF_CONTINUED;
  for (const char *first = "#./{"; *first; first++)
    characters[(uint8_t)*first].as_first = ALWAYS;
}

// A bit for each character of the chunk that would start a token, if names were the only long ones.
static inline uint64_t find_starts(const char *chunk, bool *is_in_name) {
  uint64_t names = 0, blanks = 0;
#pragma GCC unroll 4
  for (unsigned offset = 0; offset < CHUNK_SIZE; offset += 16) {
    __m128i bytes = load_16_bytes(chunk + offset);
    __m128i are_blank = _mm_or_si128(bytes_equal(bytes, ' '), bytes_equal(bytes, '\n'));
    names |= (uint64_t)_mm_movemask_epi8(are_name_characters(bytes)) << offset;
    blanks |= (uint64_t)_mm_movemask_epi8(are_blank) << offset;
  }
  uint64_t continued = names & (names << 1 | *is_in_name);
  *is_in_name = names >> (CHUNK_SIZE - 1);
  return ~(blanks | continued);
}

// Returns the end of a number or a punctuator, and null for anything else.
static const char *look_closer(Token *to, const char *at) {
  if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
    to->kind = TOKEN_NUMBER;
    return scan_pp_number(at, language.dialect);
  }
  if (!to->kind || *at == '#' || (*at == '/' && (at[1] == '*' || at[1] == '/')))
    return NULL;
  ScannedPunctuator punctuator = scan_punctuator(at, dialect_punctuators(language.dialect));
  to->kind = (TokenKind)punctuator.kind;
  return at + punctuator.length;
}

typedef struct {
  Token *end;
  Token **names_end;
} Filling;

// A name just before something unusual may be part of it, as in L"text".
static Filling stop_before(const char *at, Filling filling) {
  cursor = at;
  is_unusual_next = true;
  if (filling.end > run && filling.end[-1].kind == TOKEN_IDENTIFIER && is_name_character(at[-1])) {
    cursor = text_at((--filling.end)->position);
    filling.names_end--;
  }
  return filling;
}

// A `{` ends the run too, as the body after it may be skipped.
static Filling find_tokens(Token **names) {
  const char *text = source_text.bytes;
  Token *to = run;
  bool is_in_name = false;
  for (const char *chunk = cursor;; chunk += CHUNK_SIZE) {
    for (uint64_t starts = find_starts(chunk, &is_in_name); starts; to++) {
      const char *at = chunk + __builtin_ctzll(starts);
      starts &= starts - 1;
      if (UNLIKELY(to >= run + LONGEST_RUN)) {
        cursor = at;
        return (Filling){to, names};
      }
      uint8_t first = at[0], second = at[1];
      to->kind = characters[first].kind;
      to->position = at - text + 1;
      to->end = to->position + 1;
      *names = to;
      names += characters[first].starts_name;
      if (LIKELY(!(characters[first].as_first & characters[second].as_second)))
        continue;
      const char *end = look_closer(to, at);
      if (!end)
        return stop_before(at, (Filling){to, names});
      to->end = end - text + 1;
      if (first == '{' || end >= chunk + CHUNK_SIZE) {
        cursor = end;
        return (Filling){to + 1, names};
      }
      starts &= UINT64_MAX << (end - chunk);
    }
  }
}

static void look_up_names(Token **names, Token **end) {
  for (; names < end; names++) {
    Token *to = *names;
    to->name = intern_name_at(text_at(to->position));
    to->kind = to->name->token_kind;
    to->end = to->position + to->name->text.length;
  }
}

__attribute__((noinline)) static void scan_run(void) {
  next_token = run_end = run;
  if (!is_unusual_next) {
    Token *names[COUNT_OF(run)];
    Filling filling = find_tokens(names);
    look_up_names(names, filling.names_end);
    run_end = filling.end;
  }
  if (run_end == run) {
    cursor = scan_token(run, cursor);
    is_unusual_next = false;
    run_end++;
  }
}

// ---- Taking tokens ----

const Token *peek(void) {
  if (UNLIKELY(next_token == run_end))
    scan_run();
  return next_token;
}

Position advance(void) {
  Position position = token.position;
  previous_token_end = token.end;
  token = *peek();
  next_token++;
  return position;
}

void rewind_to(Position position) {
  cursor = text_at(position);
  next_token = run_end;
  is_unusual_next = false;
  token.end = position;
  advance();
}

void start_scanning(void) {
  classify_characters();
  for (size_t index = 0; index < COUNT_OF(keywords); index++)
    if (is_available(keywords[index].where))
      intern_name(text_of(keywords[index].spelling))->token_kind = keywords[index].kind;
  rewind_to(position_of(source_text.bytes));
}

bool skip_braces_quickly(void) {
  const char *end = find_end_of_braces(text_at(token.end));
  if (end)
    rewind_to(position_of(end));
  return end;
}
