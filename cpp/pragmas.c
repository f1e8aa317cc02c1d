// #pragma and _Pragma.
#include "cpp/pragmas.h"

#include "cpp/directives.h"
#include "cpp/expand.h"
#include "cpp/includes.h"
#include "cpp/lexer.h"
#include "cpp/macro_listing.h"
#include "cpp/messages.h"
#include "cpp/options.h"
#include "cpp/predefined.h"
#include "cpp/printer.h"

#include <sys/stat.h>

static Text string_contents(const Token *string) {
  return (Text){string->spelling + 1, string->length - 2};
}

// "(" string ")"
static bool read_string_in_parens(void (*read)(Token *), Token *string) {
  Token paren;
  read(&paren);
  *string = paren;
  if (paren.kind != PUNCTUATOR_LEFT_PAREN || (read(string), string->kind != TOKEN_STRING))
    return false;
  read(&paren);
  return paren.kind == PUNCTUATOR_RIGHT_PAREN;
}

// ---- Those that are obeyed here ----

static const Token pragma_word = {"pragma", .length = sizeof "pragma" - 1};

static void run_once(const Token *word) {
  if (!include_depth())
    warning_at(WARN_ALWAYS, word, "#pragma once in main file");
  expect_end_of_line(&pragma_word);
  if (source.header)
    mark_once_only(source.header);
}

typedef struct {
  uint32_t name;
  Macro *macro;
} PushedMacro;

static Vector(PushedMacro) pushed_macros;

static uint32_t read_quoted_macro_name(const Token *word) {
  Token string;
  if (read_string_in_parens(lex_token, &string) && is_plain_string(&string))
    return intern_name(string_contents(&string));
  error_at(&string, "invalid #pragma %.*s directive", TOKEN_ARGUMENTS(word));
  return 0;
}

static void run_push_macro(const Token *word) {
  uint32_t name = read_quoted_macro_name(word);
  vector_push(&pushed_macros, (PushedMacro){name, name_at(name)->macro});
}

static void run_pop_macro(const Token *word) {
  uint32_t name = read_quoted_macro_name(word);
  for (size_t i = pushed_macros.count; i-- > 0;) {
    PushedMacro *pushed = &pushed_macros.items[i];
    if (pushed->name != name)
      continue;
    if (name_at(name)->macro)
      print_undefinition(name, word->line);
    name_at(name)->macro = pushed->macro;
    memmove(pushed, pushed + 1, (--pushed_macros.count - i) * sizeof *pushed);
    return;
  }
}

static void run_poison(const Token *word) {
  (void)word;
  lexer.allows_poisoned = lexer.has_poisoned_names = true;
  Token token;
  while (lex_token(&token), token.kind == TOKEN_NAME) {
    Name *name = name_at(token.name);
    if (name->macro)
      warning_at(WARN_ALWAYS, &token, "poisoning existing macro \"%.*s\"", TOKEN_ARGUMENTS(&token));
    name->macro = NULL;
    name->is_poisoned = true;
    set_needs_check(token.name);
  }
  if (token.kind != TOKEN_END)
    error_at(&token, "invalid #pragma GCC poison directive");
  lexer.allows_poisoned = false;
}

static void run_system_header(const Token *word) {
  if (!include_depth()) {
    warning_at(WARN_ALWAYS, word, "#pragma system_header ignored outside include file");
    return;
  }
  expect_end_of_line(&pragma_word);
  renumber_next_line(source.line + 1, source.name, ORIGIN_SYSTEM_PRAGMA, MARKER_PLAIN);
}

static void run_dependency(const Token *word) {
  HeaderName name = {0};
  Token token;
  if (!read_header_name(&name, &token)) {
    error_at(word, "#pragma dependency expects \"FILENAME\" or <FILENAME>");
    return;
  }
  const Header *header = find_header(name);
  struct stat other, own;
  if (header->error || stat(header->path, &other) != 0)
    warning_at(WARN_ALWAYS, &token, "cannot find source file %.*s", TEXT_ARGUMENTS(name.name));
  else if (source.header && stat(source.header->path, &own) == 0 && own.st_mtime < other.st_mtime)
    warning_at(WARN_ALWAYS, &token, "current file is older than %.*s", TEXT_ARGUMENTS(name.name));
}

static void run_report(const Token *word) {
  Token string;
  lex_token(&string);
  if (!is_plain_string(&string))
    error_at(&string, "invalid \"#pragma GCC %.*s\" directive", TOKEN_ARGUMENTS(word));
  else if (word->spelling[0] == 'e')
    error_at(&string, "%.*s", TEXT_ARGUMENTS(string_contents(&string)));
  else
    warning_at(WARN_ALWAYS, &string, "%.*s", TEXT_ARGUMENTS(string_contents(&string)));
}

// ---- Those that cc1 obeys, but which bear on preprocessing too ----

static void watch_diagnostic(const Token *word) {
  (void)word;
  Token action, option;
  lex_token(&action);
  lex_token(&option);
  apply_warning_pragma(token_text(&action),
                       is_plain_string(&option) ? string_contents(&option) : TEXT(""));
}

// The macros of a target follow these pragmas, as they do when GCC compiles. Its own intrinsic
// headers are left as GNU cpp leaves them.
static void watch_target(const Token *word) {
  static Vector(TargetChoice) pushed;
  static TargetChoice current;
  static bool has_changed;
  if (source.origin)
    return;
  TargetChoice next = has_changed ? current : options.target;
  FeatureSet before = chosen_features(&next);
  if (text_equal(token_text(word), TEXT("push_options")))
    vector_push(&pushed, next);
  else if (text_equal(token_text(word), TEXT("pop_options")) && pushed.count)
    next = vector_pop(&pushed);
  else if (text_equal(token_text(word), TEXT("reset_options")))
    next = options.target;
  for (Token token; lex_token(&token), token.kind != TOKEN_END;)
    for (const char *item = token.spelling + 1;
         is_plain_string(&token) && item < token.spelling + token.length;) {
      Text feature = {item, strcspn(item, ",\"")};
      choose_target(&next, feature);
      item += feature.length + 1;
    }
  current = next;
  has_changed = true;
  change_feature_macros(before, chosen_features(&next));
}

typedef enum {
  PRAGMA_OBEYED,
  PRAGMA_WATCHED,
  PRAGMA_EXPANDED, // Written out with its macros expanded.
} PragmaKind;

typedef struct {
  const char *name;
  bool follows_gcc;
  PragmaKind kind;
  void (*run)(const Token *word);
} Pragma;

static const Pragma pragmas[] = {
    {"once", false, PRAGMA_OBEYED, run_once},
    {"push_macro", false, PRAGMA_OBEYED, run_push_macro},
    {"pop_macro", false, PRAGMA_OBEYED, run_pop_macro},
    {"poison", true, PRAGMA_OBEYED, run_poison},
    {"system_header", true, PRAGMA_OBEYED, run_system_header},
    {"dependency", true, PRAGMA_OBEYED, run_dependency},
    {"warning", true, PRAGMA_OBEYED, run_report},
    {"error", true, PRAGMA_OBEYED, run_report},
    {"diagnostic", true, PRAGMA_WATCHED, watch_diagnostic},
    {"target", true, PRAGMA_WATCHED, watch_target},
    {"push_options", true, PRAGMA_WATCHED, watch_target},
    {"pop_options", true, PRAGMA_WATCHED, watch_target},
    {"reset_options", true, PRAGMA_WATCHED, watch_target},
    {"message", false, PRAGMA_EXPANDED, NULL},
    {"redefine_extname", false, PRAGMA_EXPANDED, NULL},
};

// Reads the pragma's name, of one word or two. Returns null for one that is only passed on.
static const Pragma *identify_pragma(Token *first, Token *word) {
  lex_token(first);
  bool follows_gcc = text_equal(token_text(first), TEXT("GCC"));
  *word = *first;
  if (follows_gcc)
    lex_token(word);
  for (const Pragma *pragma = pragmas; pragma < pragmas + COUNT_OF(pragmas); pragma++)
    if (pragma->follows_gcc == follows_gcc && text_equal(token_text(word), text_of(pragma->name)))
      return pragma;
  return NULL;
}

static void print_expanded_pragma(const Token *word, uint32_t line) {
  put_format(begin_directive_line(line), "#pragma %.*s", TOKEN_ARGUMENTS(word));
  lexer.in_expanded_pragma = true;
  for (Token token; next_token(&token), token.kind != TOKEN_END;)
    print_token(&token);
  lexer.in_expanded_pragma = false;
  end_directive_line();
}

// `operator` is the _Pragma that the text comes from, if any.
static void handle_pragma(uint32_t line, const Token *operator) {
  Source start = source;
  Token first, word;
  const Pragma *pragma = identify_pragma(&first, &word);
  if (pragma && pragma->kind == PRAGMA_EXPANDED) {
    if (!operator)
      start_output_line(first.line, first.column + 1);
    else if (operator->flags & AFTER_SPACE)
      print_token(&(Token){word.spelling, .line = operator->line, .flags = AFTER_SPACE | PREDEFINED,
                           .kind = TOKEN_OTHER});
    print_expanded_pragma(&word, line);
    return;
  }
  if (pragma && pragma->kind == PRAGMA_OBEYED) {
    if (operator) {
      word = (Token){word.spelling, word.length, .line = operator->line, .column = operator->column,
                     .flags = FROM_MACRO};
    }
    start_output_line(first.line, first.column);
  }
  if (pragma)
    pragma->run(&word);
  if (!pragma || pragma->kind == PRAGMA_WATCHED) {
    source = start;
    Buffer *out = begin_directive_line(line);
    put_string(out, "#pragma ");
    put_rest_of_line(out);
    end_directive_line();
  }
  if (operator)
    restart_text_line();
}

void run_pragma(const Token *directive) {
  handle_pragma(directive->line, NULL);
}

// C17 6.10.9
static Text destringize(const Token *string) {
  const char *from = strchr(string->spelling, '"') + 1,
             *end = string->spelling + string->length - 1;
  char *start = (char *)padded_copy(token_text(string)).bytes, *to = start;
  for (; from < end; from++) {
    from += from[0] == '\\' && (from[1] == '\\' || from[1] == '"');
    *to++ = *from;
  }
  *to++ = '\n';
  return text_between(start, to);
}

bool run_pragma_operator(Token *token) {
  if (lexer.in_directive || is_expanding_argument())
    return true;
  Token string;
  if (!read_string_in_parens(next_token, &string)) {
    error_at(&string, "_Pragma takes a parenthesized string literal");
    return true;
  }
  Source outer = source;
  Lexer outer_lexer = lexer;
  Interruption interruption = interrupt_expansion();
  source = source_for_text(destringize(&string));
  lexer.in_directive = true;
  lexer.keeps_comments = false;
  handle_pragma(source.line, token);
  outer.origin = source.origin;
  source = outer;
  outer_lexer.has_poisoned_names = lexer.has_poisoned_names;
  lexer = outer_lexer;
  resume_expansion(interruption);
  return false;
}
