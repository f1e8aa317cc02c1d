// The tables and the slow half of the punctuator scanner.
#include "common/c/punctuators.h"

const char punctuator_spellings[PUNCTUATOR_COUNT][4] = {
#define X(name, spelling) [PUNCTUATOR_##name] = spelling,
    PUNCTUATORS(X)
#undef X
};

const uint8_t single_punctuators[256] = {
    ['('] = PUNCTUATOR_LEFT_PAREN,   [')'] = PUNCTUATOR_RIGHT_PAREN,
    ['['] = PUNCTUATOR_LEFT_BRACKET, [']'] = PUNCTUATOR_RIGHT_BRACKET,
    ['{'] = PUNCTUATOR_LEFT_BRACE,   ['}'] = PUNCTUATOR_RIGHT_BRACE,
    [','] = PUNCTUATOR_COMMA,        [';'] = PUNCTUATOR_SEMICOLON,
    ['?'] = PUNCTUATOR_QUESTION,     ['~'] = PUNCTUATOR_TILDE,
    [':'] = PUNCTUATOR_COLON,        ['.'] = PUNCTUATOR_DOT,
    ['!'] = PUNCTUATOR_NOT,          ['*'] = PUNCTUATOR_STAR,
    ['/'] = PUNCTUATOR_SLASH,        ['%'] = PUNCTUATOR_PERCENT,
    ['+'] = PUNCTUATOR_PLUS,         ['-'] = PUNCTUATOR_MINUS,
    ['&'] = PUNCTUATOR_AMPERSAND,    ['^'] = PUNCTUATOR_CARET,
    ['|'] = PUNCTUATOR_BAR,          ['<'] = PUNCTUATOR_LESS,
    ['>'] = PUNCTUATOR_GREATER,      ['='] = PUNCTUATOR_ASSIGN,
    ['#'] = PUNCTUATOR_HASH,
};

const bool continues_punctuator[256] = {
    ['='] = true, ['+'] = true, ['-'] = true, ['<'] = true, ['>'] = true, ['&'] = true,
    ['|'] = true, ['#'] = true, ['.'] = true, [':'] = true, ['%'] = true,
};

// What a punctuator becomes when `=` follows it.
static const uint8_t with_equals_sign[PUNCTUATOR_COUNT] = {
    [PUNCTUATOR_NOT] = PUNCTUATOR_NOT_EQUAL,
    [PUNCTUATOR_ASSIGN] = PUNCTUATOR_EQUAL,
    [PUNCTUATOR_LESS] = PUNCTUATOR_LESS_EQUAL,
    [PUNCTUATOR_GREATER] = PUNCTUATOR_GREATER_EQUAL,
    [PUNCTUATOR_STAR] = PUNCTUATOR_STAR_ASSIGN,
    [PUNCTUATOR_SLASH] = PUNCTUATOR_SLASH_ASSIGN,
    [PUNCTUATOR_PERCENT] = PUNCTUATOR_PERCENT_ASSIGN,
    [PUNCTUATOR_PLUS] = PUNCTUATOR_PLUS_ASSIGN,
    [PUNCTUATOR_MINUS] = PUNCTUATOR_MINUS_ASSIGN,
    [PUNCTUATOR_SHIFT_LEFT] = PUNCTUATOR_SHIFT_LEFT_ASSIGN,
    [PUNCTUATOR_SHIFT_RIGHT] = PUNCTUATOR_SHIFT_RIGHT_ASSIGN,
    [PUNCTUATOR_AMPERSAND] = PUNCTUATOR_AMPERSAND_ASSIGN,
    [PUNCTUATOR_CARET] = PUNCTUATOR_CARET_ASSIGN,
    [PUNCTUATOR_BAR] = PUNCTUATOR_BAR_ASSIGN,
};

// What a punctuator becomes when its character is repeated.
static const uint8_t doubled[PUNCTUATOR_COUNT] = {
    [PUNCTUATOR_PLUS] = PUNCTUATOR_INCREMENT,  [PUNCTUATOR_MINUS] = PUNCTUATOR_DECREMENT,
    [PUNCTUATOR_LESS] = PUNCTUATOR_SHIFT_LEFT, [PUNCTUATOR_GREATER] = PUNCTUATOR_SHIFT_RIGHT,
    [PUNCTUATOR_AMPERSAND] = PUNCTUATOR_AND,   [PUNCTUATOR_BAR] = PUNCTUATOR_OR,
    [PUNCTUATOR_HASH] = PUNCTUATOR_PASTE,
};

static Punctuator digraph_kind(char first, char second) {
  if (first == '<' && second == ':')
    return PUNCTUATOR_LEFT_BRACKET;
  if (first == ':' && second == '>')
    return PUNCTUATOR_RIGHT_BRACKET;
  if (first == '<' && second == '%')
    return PUNCTUATOR_LEFT_BRACE;
  if (first == '%' && second == '>')
    return PUNCTUATOR_RIGHT_BRACE;
  return first == '%' && second == ':' ? PUNCTUATOR_HASH : PUNCTUATOR_NONE;
}

ScannedPunctuator scan_long_punctuator(const char *cursor, unsigned spellings) {
  char first = cursor[0], second = cursor[1];
  ScannedPunctuator found = {single_punctuators[(uint8_t)first], 1};
  if (first == '-' && second == '>')
    return (ScannedPunctuator){PUNCTUATOR_ARROW, 2};
  if (first == second && doubled[found.kind])
    found = (ScannedPunctuator){doubled[found.kind], 2};
  if (cursor[found.length] == '=' && with_equals_sign[found.kind])
    return (ScannedPunctuator){with_equals_sign[found.kind], found.length + 1};
  if (found.length > 1)
    return found;

  if (first == '.' && second == '.' && cursor[2] == '.')
    return (ScannedPunctuator){PUNCTUATOR_ELLIPSIS, 3};
  if (first == ':' && second == ':' && (spellings & SCAN_SCOPE))
    return (ScannedPunctuator){PUNCTUATOR_SCOPE, 2};
  Punctuator digraph = spellings & SCAN_DIGRAPHS ? digraph_kind(first, second) : PUNCTUATOR_NONE;
  if (digraph == PUNCTUATOR_HASH && cursor[2] == '%' && cursor[3] == ':')
    return (ScannedPunctuator){PUNCTUATOR_PASTE, 4};
  return digraph ? (ScannedPunctuator){digraph, 2} : found;
}
