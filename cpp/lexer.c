// Splitting the current file into preprocessing tokens.
//
// Tokens point into the file's text, where line splices still stand. The few tokens that a splice
// runs through are scanned a second time, from a copy without it.
#include "cpp/lexer.h"

#include "common/c/characters.h"
#include "common/c/literals.h"
#include "common/c/numbers.h"
#include "cpp/comments.h"
#include "cpp/file_text.h"
#include "cpp/kept_comments.h"
#include "cpp/messages.h"
#include "cpp/names.h"
#include "cpp/options.h"
#include "cpp/spaces.h"

Lexer lexer;

// ---- Finding a token's kind and end ----

static const char *scan_literal(const char *quote, const char *limit, bool is_raw, Token *token) {
  const char *end = is_raw ? find_raw_string_end(quote, limit) : NULL;
  if (end) {
    token->kind = TOKEN_STRING;
    token->flags |= PRINTS_SPECIALLY;
    return end;
  }
  end = find_closing_quote(quote, limit);
  bool is_closed = end < limit && *end == *quote;
  token->kind = !is_closed ? TOKEN_OTHER : *quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
  return end + is_closed;
}

static unsigned extended_length(const char *cursor) {
  uint32_t code_point;
  if ((*cursor != '\\' && *cursor >= 0) || options.dialect.standard < STANDARD_C99)
    return 0;
  return scan_extended_name_character(cursor, &code_point);
}

static const char *stop_at_dollar(const char *start, const char *end) {
  return options.settings[SETTING_NO_DOLLARS] ? memchr(start, '$', end - start) ?: end : end;
}

// For a name that may be a literal's prefix, or go on past ASCII.
static const char *scan_unusual_name(const char *start, const char *limit, Token *token) {
  const char *end = skip_name_characters(start);
  for (unsigned length; (length = extended_length(end));) {
    end = skip_name_characters(end + length);
    token->flags |= PRINTS_SPECIALLY;
  }
  end = stop_at_dollar(start, end);
  if ((*end == '"' || *end == '\'') &&
      is_literal_prefix(text_between(start, end), *end, options.dialect))
    return scan_literal(end, limit, end[-1] == 'R', token);
  token->kind = TOKEN_NAME;
  return end;
}

static const char *scan_token(const char *start, const char *limit, Token *token) {
  char first = *start;
  if (is_digit(first) || (first == '.' && is_digit(start[1]))) {
    token->kind = TOKEN_NUMBER;
    return stop_at_dollar(start, scan_pp_number(start, options.dialect));
  }
  ScannedPunctuator punctuator = scan_punctuator(start, lexer.punctuator_spellings);
  if (punctuator.kind) {
    token->kind = punctuator.kind;
    return start + punctuator.length;
  }
  if (first == '"' || first == '\'')
    return scan_literal(start, limit, false, token);
  if (is_name_start(first) ? stop_at_dollar(start, start + 1) > start : extended_length(start))
    return scan_unusual_name(start, limit, token);
  uint32_t code_point;
  token->kind = TOKEN_OTHER;
  return start + (decode_utf8(start, &code_point) ?: 1);
}

// ---- Names ----

// A name is the same whether its letters are written in UTF-8 or as \u escapes.
static Text name_in_utf8(Text spelling) {
  char *start = (char *)padded_copy(spelling).bytes, *to = start;
  for (size_t offset = 0; offset < spelling.length;) {
    uint32_t code_point;
    unsigned length = decode_universal_name(spelling.bytes + offset, &code_point);
    if (length)
      to = write_utf8(to, code_point);
    else
      *to++ = spelling.bytes[offset];
    offset += length ?: 1;
  }
  return text_between(start, to);
}

static void check_name(const Token *token) {
  if (lexer.is_skipping)
    return;
  if (name_at(token->name)->is_poisoned) {
    if (!lexer.allows_poisoned)
      error_at(token, "attempt to use poisoned \"%.*s\"", TOKEN_ARGUMENTS(token));
  } else if (token->name == NAME_VA_OPT && options.pedantic && options.dialect.strict &&
             !options.is_final_c23) {
    pedantic_at(WARN_PEDANTIC, token, "__VA_OPT__ is not available until C++20");
  } else if (!lexer.allows_va_args) {
    pedantic_at(WARN_ALWAYS, token, "%.*s can only appear in the expansion of a %s variadic macro",
                TOKEN_ARGUMENTS(token), token->name == NAME_VA_OPT ? "C++20" : "C99");
  }
}

static inline bool needs_number(Text name) {
  return lexer.in_directive || may_be_notable(name);
}

static void identify(Token *token) {
  if (token->kind != TOKEN_NAME)
    return;
  Text spelling = token_text(token);
  if (token->flags & PRINTS_SPECIALLY)
    token->name = intern_name(name_in_utf8(spelling));
  else
    token->name = needs_number(spelling) ? intern_name(spelling) : 0;
}

const char *scan_lone_token(Text text, Token *token) {
  const char *end = scan_token(text.bytes, text.bytes + text.length, token);
  token->spelling = text.bytes;
  token->length = end - text.bytes;
  identify(token);
  return end;
}

// ---- Splices ----

// Copies up to `count` characters of the logical line at `cursor`.
static Text copy_without_splices(const char *cursor, size_t count) {
  static Buffer copy;
  copy.length = 0;
  for (; copy.length < count && *(cursor = look_past_splices(cursor)) != '\n'; cursor++)
    if (cursor < source.end)
      put_char(&copy, *cursor);
    else
      break;
  return padded_copy(buffer_text(&copy));
}

// A macro's one logical line may be megabytes long, so only about the token's worth is copied.
static const char *scan_spliced_token(const char *cursor, Token *token) {
  enum { LONGEST_LOOKAHEAD = 10 };
  for (size_t window = 32;; window *= 2) {
    Text copy = copy_without_splices(cursor, window);
    size_t length = scan_lone_token(copy, token) - copy.bytes;
    if (length + LONGEST_LOOKAHEAD < window)
      break;
  }
  for (size_t i = 0; i < token->length; i++, cursor++)
    while (splice_length(cursor))
      cursor = pass_splice(cursor);
  return cursor;
}

static bool may_cross_splice(const Token *token, const char *end) {
  if (token->kind == TOKEN_OTHER && *end == '\n')
    return memchr(token->spelling, '\\', end - token->spelling);
  if (token->kind == PUNCTUATOR_DOT && *end == '.')
    end++;
  return *end == '\\' && splice_length(end) && !is_blank(*look_past_splices(end));
}

// ---- Tokens of the file ----

static void warn_of_trigraphs(const char *start, const char *end) {
  for (; (start = memchr(start, '?', end - start)); start++)
    if (trigraph_at(start)) {
      Token place = token_at(start);
      warning_at(WARN_TRIGRAPHS, &place, "trigraph ??%c ignored, use -trigraphs to enable",
                 start[2]);
    }
}

static void check_quotes(const Token *token) {
  const char *quote = token->spelling + strspn(token->spelling, "LuU8R");
  bool is_quoted = *quote == '"' || *quote == '\'';
  if (is_quoted && quote > token->spelling && quote[-1] == 'R' &&
      !(token->flags & PRINTS_SPECIALLY))
    error_at(token, "unterminated raw string");
  else if (is_quoted && token->kind == TOKEN_OTHER && !options.is_assembly)
    pedantic_at(WARN_ALWAYS, &(Token){.line = token->line, .column = token->column},
                "missing terminating %c character", *quote);
}

// Everything but the usual name and the usual punctuator.
static const char *lex_other_token(const char *start, Token *token) {
  const char *end = scan_token(start, source.end, token);
  token->length = end - start;
  if (UNLIKELY(may_cross_splice(token, end))) {
    end = scan_spliced_token(start, token);
  } else if (token->kind == TOKEN_STRING && (token->flags & PRINTS_SPECIALLY)) {
    count_lines(start, end);
  } else if (token->kind == TOKEN_STRING || token->kind == PUNCTUATOR_QUESTION) {
    warn_of_trigraphs(start, end);
  } else {
    identify(token);
  }
  if (token->kind == TOKEN_OTHER || (token->kind == TOKEN_STRING && *start != '"'))
    check_quotes(token);
  else if (token->kind == TOKEN_NAME && name_at(token->name)->needs_check)
    check_name(token);
  return end;
}

static const char *lex_comment(const char *slash, Token *token) {
  const char *end = skip_comment(slash);
  if (!end)
    return lex_other_token(slash, token);
  Text spelling = spell_comment(text_between(slash, end));
  token->kind = TOKEN_COMMENT;
  token->flags |= PRINTS_SPECIALLY;
  token->spelling = spelling.bytes;
  token->length = spelling.length;
  return end;
}

typedef enum {
  STARTS_OTHER,
  STARTS_NAME,
  STARTS_DIGIT,
  STARTS_PUNCTUATOR,
} Start;

static const uint8_t starts[256] = {
    ['a' ... 'z'] = STARTS_NAME,
    ['A' ... 'Z'] = STARTS_NAME,
    ['_'] = STARTS_NAME,
    ['0' ... '9'] = STARTS_DIGIT,
    ['(' ... '-'] = STARTS_PUNCTUATOR,
    [':' ... '>'] = STARTS_PUNCTUATOR,
    ['{' ... '~'] = STARTS_PUNCTUATOR,
    ['['] = STARTS_PUNCTUATOR,
    [']'] = STARTS_PUNCTUATOR,
    ['!'] = STARTS_PUNCTUATOR,
    ['#'] = STARTS_PUNCTUATOR,
    ['&'] = STARTS_PUNCTUATOR,
};

// Characters after a name that make it more than a plain ASCII one.
static const bool complicates_name[256] = {
    ['"'] = true, ['\''] = true, ['\\'] = true, [0x80 ... 0xff] = true};

// An ASCII name, a simple number or a punctuator that no splice touches; otherwise no kind.
static inline __attribute__((always_inline)) const char *scan_usual_token(const char *cursor,
                                                                          uint8_t *kind) {
  Start start = starts[(uint8_t)*cursor];
  if (start == STARTS_PUNCTUATOR) {
    ScannedPunctuator punctuator = scan_punctuator(cursor, lexer.punctuator_spellings);
    *kind = cursor[punctuator.length] != '\\' ? punctuator.kind : PUNCTUATOR_NONE;
    return cursor + punctuator.length;
  }
  const char *end = skip_name_characters(cursor);
  if (UNLIKELY(complicates_name[(uint8_t)*end] || options.settings[SETTING_NO_DOLLARS]))
    *kind = PUNCTUATOR_NONE;
  else if (start == STARTS_NAME)
    *kind = TOKEN_NAME;
  else
    *kind = start == STARTS_DIGIT && *end != '.' && *end != '+' && *end != '-' ? TOKEN_NUMBER
                                                                               : PUNCTUATOR_NONE;
  return end;
}

static void lex_unusual_token(const char *cursor, Token *token) {
  source.cursor = cursor;
  if (*cursor == '\n' || cursor >= source.end)
    token->kind = TOKEN_END;
  else if (*cursor == '/' && lexer.keeps_comments)
    source.cursor = lex_comment(cursor, token);
  else
    source.cursor = lex_other_token(cursor, token);
}

static void identify_name(Token *token) {
  token->name = intern_name(token_text(token));
  if (UNLIKELY(name_at(token->name)->needs_check))
    check_name(token);
}

void lex_token(Token *token) {
  unsigned flags = source.next_flags;
  uint8_t kind;
  const char *cursor = skip_space(source.cursor, &flags), *end = scan_usual_token(cursor, &kind);
  source.cursor = end;
  source.next_flags = 0;
  *token = (Token){.spelling = cursor,
                   .length = kind ? end - cursor : 0,
                   .line = source.line,
                   .column = cursor - source.line_start + 1,
                   .flags = flags,
                   .kind = kind,
                   .origin = source.origin};
  if (!kind)
    lex_unusual_token(cursor, token);
  else if (kind == TOKEN_NAME && needs_number(text_between(cursor, end)))
    identify_name(token);
}

bool lex_angled_name(Token *token) {
  unsigned flags = source.next_flags;
  const char *start = source.cursor = skip_space(source.cursor, &flags);
  source.next_flags = flags;
  const char *end = start + strcspn(start, ">\n");
  if (*start != '<' || *end != '>')
    return false;
  *token = token_at(start);
  token->kind = TOKEN_STRING;
  token->spelling = start;
  token->length = end + 1 - start;
  source.cursor = end + 1;
  source.next_flags = 0;
  return true;
}
