// The macros whose values are worked out at each use.
#include "cpp/computed.h"

#include "common/base/paths.h"
#include "common/c/words.h"
#include "cpp/embed.h"
#include "cpp/expand.h"
#include "cpp/includes.h"
#include "cpp/lexer.h"
#include "cpp/messages.h"
#include "cpp/options.h"
#include "cpp/pragmas.h"
#include "cpp/printer.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

static Buffer spelling;

// Turns the macro's name into the token that `spelling` holds.
static bool become(Token *token, uint8_t kind) {
  Text text = padded_copy(buffer_text(&spelling));
  spelling.length = 0;
  token->spelling = text.bytes;
  token->length = text.length;
  token->kind = kind;
  token->flags = FROM_MACRO;
  return true;
}

static bool become_number(Token *token, uint64_t value) {
  put_unsigned(&spelling, value);
  return become(token, TOKEN_NUMBER);
}

static bool become_string(Token *token, const char *text) {
  put_char(&spelling, '"');
  put_escaped(&spelling, text_of(text));
  put_char(&spelling, '"');
  return become(token, TOKEN_STRING);
}

// ---- Where ----

static bool compute_file(Token *token) {
  return become_string(token, map_path_prefix(&options.prefix_maps, source.name));
}

static bool compute_file_name(Token *token) {
  return become_string(token, base_name(source.name));
}

static bool compute_base_file(Token *token) {
  return become_string(token, string_equal(options.input, "-")
                                  ? "<stdin>"
                                  : map_path_prefix(&options.prefix_maps, options.input));
}

static bool compute_line(Token *token) {
  return become_number(token, line_for_macro(token));
}

static bool compute_include_level(Token *token) {
  return become_number(token, include_chain.count);
}

static bool compute_counter(Token *token) {
  static uint64_t counter;
  return become_number(token, counter++);
}

// ---- When ----

static struct tm time_of_build(const Token *token) {
  const long long latest_epoch = 253402300799; // The end of the year 9999.
  static struct tm parts;
  const char *epoch = getenv("SOURCE_DATE_EPOCH");
  if (parts.tm_mday)
    return parts;
  time_t moment = time(NULL);
  if (!epoch)
    return *localtime_r(&moment, &parts);
  char *end;
  long long seconds = strtoll(epoch, &end, 10);
  if (end == epoch || *end || seconds < 0 || seconds > latest_epoch)
    error_at(token,
             "environment variable 'SOURCE_DATE_EPOCH' must expand to a non-negative integer "
             "less than or equal to %lld",
             latest_epoch);
  else
    moment = seconds;
  return *gmtime_r(&moment, &parts);
}

static bool become_time(Token *token, const char *format, struct tm parts) {
  char text[64];
  warning_at(WARN_DATE_TIME, token, "macro \"%.*s\" might prevent reproducible builds",
             TOKEN_ARGUMENTS(token));
  strftime(text, sizeof text, format, &parts);
  return become_string(token, text);
}

static bool compute_date(Token *token) {
  return become_time(token, "%b %e %Y", time_of_build(token));
}

static bool compute_time(Token *token) {
  return become_time(token, "%H:%M:%S", time_of_build(token));
}

static bool compute_timestamp(Token *token) {
  struct stat status;
  struct tm parts;
  if (!source.header || stat(source.header->path, &status) != 0)
    return become_string(token, "??? ??? ?? ??:??:?? ????");
  return become_time(token, "%a %b %e %H:%M:%S %Y", *localtime_r(&status.st_mtime, &parts));
}

// ---- What the compiler has ----

static bool expect_paren(const Token *keyword, uint8_t kind) {
  Token token;
  next_token(&token);
  if (token.kind != kind)
    error_at(&token, "missing '%s' after \"%.*s\"", punctuator_spellings[kind],
             TOKEN_ARGUMENTS(keyword));
  return token.kind == kind;
}

static bool expect_name(const Token *keyword, Token *name) {
  next_token(name);
  if (name->kind != TOKEN_NAME)
    error_at(name, "macro \"%.*s\" requires an identifier", TOKEN_ARGUMENTS(keyword));
  return name->kind == TOKEN_NAME;
}

typedef struct {
  Text name;
  unsigned value;
} Word;

static const Word *find_word(const Word *words, size_t count, Text name) {
  for (size_t i = 0; i < count; i++)
    if (names_equal(words[i].name, name))
      return &words[i];
  return NULL;
}

// The value is that of __has_c_attribute.
static const Word attributes[] = {
#define ATTRIBUTE(name, action, fewest, most, standard) {{#name, sizeof #name - 1}, standard},
#include "common/c/attributes.def"
#undef ATTRIBUTE
};

// "(" [name "::"] name ")"
static unsigned test_attribute(const Token *keyword) {
  Token name, next;
  if (!expect_paren(keyword, PUNCTUATOR_LEFT_PAREN) || !expect_name(keyword, &name))
    return 0;
  next_token(&next);
  bool is_scoped = next.kind == PUNCTUATOR_SCOPE;
  bool is_gnu = is_scoped && text_equal(without_underscores(token_text(&name)), TEXT("gnu"));
  if (is_scoped && expect_name(keyword, &name))
    next_token(&next);
  if (next.kind != PUNCTUATOR_RIGHT_PAREN)
    error_at(&next, "missing ')' after \"%.*s\"", TOKEN_ARGUMENTS(keyword));
  const Word *attribute =
      find_word(attributes, COUNT_OF(attributes), without_underscores(token_text(&name)));
  if (!attribute || is_scoped)
    return attribute && is_gnu;
  return attribute->value ?: !text_equal(token_text(keyword), TEXT("__has_c_attribute"));
}

static bool compute_has_attribute(Token *token) {
  return become_number(token, test_attribute(token));
}

// The value says whether it is a library function, which is known with "__builtin_" and without.
static const Word builtins[] = {
#define BUILTIN(name, ...) {{#name, sizeof #name - 1}, false},
#define LIBRARY(name, ...) {{#name, sizeof #name - 1}, true},
#include "common/c/builtins.def"
#undef BUILTIN
#undef LIBRARY
};

static bool is_builtin(Text name) {
  const Word *builtin = find_word(builtins, COUNT_OF(builtins), name);
  if (builtin)
    return !builtin->value ||
           !(options.settings[SETTING_NO_BUILTINS] || options.settings[SETTING_FREESTANDING]);
  if (text_starts_with(name, TEXT("__builtin_")))
    builtin = find_word(builtins, COUNT_OF(builtins), text_after(name, strlen("__builtin_")));
  return builtin && builtin->value;
}

static bool compute_has_builtin(Token *token) {
  Token name;
  bool is_well_formed = expect_paren(token, PUNCTUATOR_LEFT_PAREN) && expect_name(token, &name) &&
                        expect_paren(token, PUNCTUATOR_RIGHT_PAREN);
  return become_number(token, is_well_formed && is_builtin(token_text(&name)));
}

static bool compute_has_include(Token *token) {
  HeaderName name = {.is_next = text_ends_with(token_text(token), TEXT("_next"))};
  Token operand;
  if (!lexer.in_directive)
    error_at(token, "\"%.*s\" used outside of preprocessing directive", TOKEN_ARGUMENTS(token));
  if (!expect_paren(token, PUNCTUATOR_LEFT_PAREN))
    return become_number(token, 0);
  bool has_name = read_header_name(&name, &operand);
  if (!has_name)
    error_at(&operand, "operator \"%.*s\" requires a header-name", TOKEN_ARGUMENTS(token));
  expect_paren(token, PUNCTUATOR_RIGHT_PAREN);
  return become_number(token, has_name && name.name.length && find_header(name)->error != ENOENT);
}

static bool compute_has_embed(Token *token) {
  return become_number(token, expect_paren(token, PUNCTUATOR_LEFT_PAREN) ? test_embed(token) : 0);
}

void define_computed_macros(void) {
  static const struct {
    const char *name;
    MacroFunction *compute;
    enum { ALWAYS, IN_C, IN_C23 } when;
  } macros[] = {
      {"__FILE__", compute_file, ALWAYS},
      {"__FILE_NAME__", compute_file_name, ALWAYS},
      {"__BASE_FILE__", compute_base_file, ALWAYS},
      {"__LINE__", compute_line, ALWAYS},
      {"__INCLUDE_LEVEL__", compute_include_level, ALWAYS},
      {"__COUNTER__", compute_counter, ALWAYS},
      {"__DATE__", compute_date, ALWAYS},
      {"__TIME__", compute_time, ALWAYS},
      {"__TIMESTAMP__", compute_timestamp, ALWAYS},
      {"__has_include", compute_has_include, ALWAYS},
      {"__has_include_next", compute_has_include, ALWAYS},
      {"_Pragma", run_pragma_operator, ALWAYS},
      {"__has_attribute", compute_has_attribute, IN_C},
      {"__has_c_attribute", compute_has_attribute, IN_C},
      {"__has_cpp_attribute", compute_has_attribute, IN_C},
      {"__has_builtin", compute_has_builtin, IN_C},
      {"__has_embed", compute_has_embed, IN_C23},
  };
  for (size_t i = 0; i < COUNT_OF(macros); i++) {
    if ((macros[i].when == IN_C && options.is_assembly) ||
        (macros[i].when == IN_C23 && options.dialect.standard < STANDARD_C23))
      continue;
    Macro *macro = NEW(Macro);
    *macro = (Macro){.compute = macros[i].compute, .was_used = true};
    set_macro(name_number(macros[i].name), macro);
  }
}
