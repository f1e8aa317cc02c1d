// #define and #undef.
#include "cpp/macro.h"

#include "cpp/directives.h"
#include "cpp/lexer.h"
#include "cpp/messages.h"
#include "cpp/options.h"
#include "cpp/printer.h"
#include "cpp/source.h"

// The definition being read.
static IndexVector parameters;
static TokenList body;

// ---- Writing definitions out ----

static void put_definition(Buffer *out, uint32_t name, bool with_body) {
  const Macro *macro = name_at(name)->macro;
  put_string(out, "#define ");
  put_name(out, name);
  if (!with_body)
    return;
  if (macro->is_function_like) {
    put_char(out, '(');
    for (uint32_t i = 0; i < macro->parameter_count; i++) {
      put_string(out, i ? "," : "");
      if (macro->parameters[i] != NAME_VA_ARGS)
        put_text(out, name_spelling(macro->parameters[i]));
    }
    put_string(out, macro->is_variadic ? "...)" : ")");
  }
  put_char(out, ' ');
  for (const Token *token = macro->body; token < macro->body + macro->length; token++) {
    put_string(out, token->flags & AFTER_SPACE ? " " : "");
    put_string(out, token->flags & STRINGIZED ? "#" : "");
    put_text(out, token_text(token));
    put_string(out, token->flags & PASTED_TO_NEXT ? " ##" : "");
  }
}

void put_all_definitions(Buffer *buffer) {
  for (uint32_t name = 0; name < names.count; name++)
    if (name_at(name)->macro && !name_at(name)->macro->compute) {
      put_definition(buffer, name, true);
      put_char(buffer, '\n');
    }
}

static bool keeps_definitions(void) {
  return options.macro_dump == 'D' || options.macro_dump == 'N';
}

void print_undefinition(uint32_t name, uint32_t line) {
  if (!keeps_definitions())
    return;
  Buffer *out = begin_directive_line(line);
  put_string(out, "#undef ");
  put_text(out, name_spelling(name));
  end_directive_line();
}

// ---- Parameters ----

static bool add_parameter(const Token *token, uint32_t name) {
  if (name_at(name)->parameter_plus_one) {
    error_at(token, "duplicate macro parameter \"%.*s\"", TOKEN_ARGUMENTS(token));
    return false;
  }
  vector_push(&parameters, name);
  name_at(name)->parameter_plus_one = parameters.count;
  return true;
}

static bool expected(const char *what, const Token *token) {
  if (token->kind == TOKEN_END)
    error_at(token, "expected %s before end of line", strchr(what, ',') ? "')'" : what);
  else
    error_at(token, "expected %s, found \"%.*s\"", what, TOKEN_ARGUMENTS(token));
  return false;
}

static bool read_ellipsis(Macro *macro, const Token *ellipsis, bool is_named) {
  macro->is_variadic = true;
  if (is_named)
    pedantic_at(WARN_VARIADIC_MACROS, ellipsis, "ISO C does not permit named variadic macros");
  else if (options.dialect.standard < STANDARD_C99 && !options.is_assembly)
    pedantic_at(WARN_VARIADIC_MACROS, ellipsis, "anonymous variadic macros were introduced in C99");
  lexer.allows_va_args = true;
  Token token;
  lex_token(&token);
  if (token.kind != PUNCTUATOR_RIGHT_PAREN)
    error_at(&token, "expected ')' after \"...\"");
  return token.kind == PUNCTUATOR_RIGHT_PAREN &&
         (is_named || add_parameter(ellipsis, NAME_VA_ARGS));
}

// C17 6.10: "(" [name {"," name}] ["," "..."] ")", and GNU's name "..."
static bool read_parameters(Macro *macro) {
  for (Token token;;) {
    lex_token(&token);
    if (token.kind == PUNCTUATOR_RIGHT_PAREN && !parameters.count)
      return true;
    if (token.kind == PUNCTUATOR_ELLIPSIS)
      return read_ellipsis(macro, &token, false);
    if (token.kind != TOKEN_NAME)
      return expected("parameter name", &token);
    if (!add_parameter(&token, token.name))
      return false;
    lex_token(&token);
    if (token.kind == PUNCTUATOR_ELLIPSIS)
      return read_ellipsis(macro, &token, true);
    if (token.kind == PUNCTUATOR_RIGHT_PAREN)
      return true;
    if (token.kind != PUNCTUATOR_COMMA)
      return expected("',' or ')'", &token);
  }
}

// ---- The body ----

// Finds the `)` of the __VA_OPT__ at `first`.
static bool measure_optional(Token *first, const Token *end) {
  const char *problem = "unterminated __VA_OPT__";
  Token *token = first + 1;
  if (token < end && token->kind != PUNCTUATOR_LEFT_PAREN) {
    error_at(first, "__VA_OPT__ must be followed by an open parenthesis");
    return false;
  }
  for (unsigned depth = 0; token < end && token->kind != TOKEN_OPTIONAL; token++) {
    depth += token->kind == PUNCTUATOR_LEFT_PAREN;
    if (token->kind != PUNCTUATOR_RIGHT_PAREN || --depth)
      continue;
    first->span = token - first;
    if (!((first[1].flags | token[-1].flags) & PASTED_TO_NEXT))
      return true;
    problem = "'##' cannot appear at either end of __VA_OPT__";
    break;
  }
  if (token < end && token->kind == TOKEN_OPTIONAL)
    error_at(token, "__VA_OPT__ may not appear in a __VA_OPT__");
  else
    error_at(first, "%s", problem);
  return false;
}

static bool measure_optionals(void) {
  vector_each (token, &body)
    if (token->kind == TOKEN_OPTIONAL && !measure_optional(token, body.items + body.count))
      return false;
  return true;
}

// The operators # and ## become flags on their operands. `token` is the body's first.
static bool read_body(Macro *macro, Token token) {
  for (;; lex_token(&token)) {
    if (token.kind == TOKEN_NAME && name_at(token.name)->parameter_plus_one) {
      token.kind = TOKEN_PARAMETER;
      token.parameter = name_at(token.name)->parameter_plus_one - 1;
    } else if (token.kind == TOKEN_NAME && token.name == NAME_VA_OPT && macro->is_variadic) {
      token.kind = TOKEN_OPTIONAL;
    }
    bool is_replaced = token.kind == TOKEN_PARAMETER || token.kind == TOKEN_OPTIONAL;
    macro->needs_substitution |= is_replaced || token.kind == PUNCTUATOR_PASTE;

    Token *last = body.count ? &vector_last(&body) : NULL;
    if (last && last->kind == PUNCTUATOR_HASH && macro->is_function_like) {
      if (is_replaced) {
        token.flags = (token.flags & ~AFTER_SPACE) | (last->flags & AFTER_SPACE) | STRINGIZED;
        body.count--;
      } else if (!options.is_assembly) {
        error_at(last, "'#' is not followed by a macro parameter");
        return false;
      }
    }
    bool ends_in_paste = token.kind == TOKEN_END && last && (last->flags & PASTED_TO_NEXT);
    if (ends_in_paste || (token.kind == PUNCTUATOR_PASTE && !last)) {
      error_at(&token, "'##' cannot appear at either end of a macro expansion");
      return false;
    }
    if (token.kind == TOKEN_END)
      return !macro->is_variadic || measure_optionals();
    if (token.kind == PUNCTUATOR_PASTE)
      last->flags |= PASTED_TO_NEXT;
    else
      vector_push(&body, token);
  }
}

static void measure_plain_runs(void) {
  unsigned run = 0;
  for (Token *token = body.items + body.count; token-- > body.items;) {
    bool is_plain =
        token->kind < TOKEN_PARAMETER && !(token->flags & (PASTED_TO_NEXT | PREDEFINED));
    run = is_plain ? MIN(run + 1, (unsigned)UINT8_MAX) : 0;
    token->plain_run = run;
  }
}

static bool read_definition(Macro *macro, const Token *name) {
  Token token;
  lexer.keeps_comments = options.keeps_macro_comments;
  lex_token(&token);
  if (token.kind == PUNCTUATOR_LEFT_PAREN && !(token.flags & AFTER_SPACE)) {
    macro->is_function_like = true;
    lexer.keeps_comments = false;
    if (!read_parameters(macro))
      return false;
    lexer.keeps_comments = options.keeps_macro_comments;
    lex_token(&token);
  } else if (token.kind != TOKEN_END && !(token.flags & AFTER_SPACE) && !options.is_assembly) {
    if (options.dialect.standard >= STANDARD_C99)
      pedantic_at(WARN_ALWAYS, name, "ISO C99 requires whitespace after the macro name");
    else
      warning_at(WARN_ALWAYS, name, "missing whitespace after the macro name");
  }
  token.flags &= ~AFTER_SPACE;
  return read_body(macro, token);
}

// ---- The directives ----

// C17 6.10.3p2
static bool are_identical(const Macro *a, const Macro *b) {
  if (a->compute || a->length != b->length || a->parameter_count != b->parameter_count ||
      a->is_function_like != b->is_function_like || a->is_variadic != b->is_variadic)
    return false;
  for (uint32_t i = 0; i < a->parameter_count; i++)
    if (a->parameters[i] != b->parameters[i])
      return false;
  for (uint32_t i = 0; i < a->length; i++)
    if (((a->body[i].flags ^ b->body[i].flags) & (AFTER_SPACE | STRINGIZED | PASTED_TO_NEXT)) ||
        !text_equal(token_text(&a->body[i]), token_text(&b->body[i])))
      return false;
  return true;
}

// Builds redefine __FILE__ and the dates to be reproducible, so that warning has a switch.
static Warning warning_for_changing(const Token *name) {
  Text spelling = token_text(name);
  bool has_switch = memmem(spelling.bytes, spelling.length, "FILE", 4) ||
                    text_starts_with(spelling, TEXT("__TIME")) ||
                    text_equal(spelling, TEXT("__DATE__"));
  return has_switch && name_at(name->name)->macro->compute ? WARN_BUILTIN_MACRO_REDEFINED
                                                           : WARN_ALWAYS;
}

static void warn_if_unused(uint32_t name) {
  const Macro *macro = name_at(name)->macro;
  if (!macro || macro->was_used)
    return;
  Severity severity = warning_severity(warning_settings, WARN_UNUSED_MACROS, false);
  if (severity)
    print_diagnostic(&(Diagnostic){severity, WARN_UNUSED_MACROS, macro->place,
                                   .message = format_string("macro \"%.*s\" is not used",
                                                            TEXT_ARGUMENTS(name_spelling(name)))});
}

void warn_of_unused_macros(void) {
  if (is_warning_enabled(WARN_UNUSED_MACROS))
    for (uint32_t name = 0; name < names.count; name++)
      warn_if_unused(name);
}

static void check_redefinition(const Token *name, const Macro *old, const Macro *macro) {
  warn_if_unused(name->name);
  if (!are_identical(old, macro) &&
      pedantic_at(warning_for_changing(name), WHOLE_LINE(macro->place.line), "\"%.*s\" redefined",
                  TOKEN_ARGUMENTS(name)) &&
      !old->compute)
    note_at(old->place, "this is the location of the previous definition");
}

bool read_macro_name(const Token *directive, Token *name) {
  lex_token(name);
  if (name->kind == TOKEN_END)
    error_at(name, "no macro name given in #%.*s directive", TOKEN_ARGUMENTS(directive));
  else if (name->kind != TOKEN_NAME)
    error_at(name, "macro names must be identifiers");
  return name->kind == TOKEN_NAME && !name_at(name->name)->is_poisoned;
}

static bool read_changeable_name(const Token *directive, Token *name) {
  if (!read_macro_name(directive, name))
    return false;
  if (name->name == NAME_DEFINED)
    error_at(name, "\"defined\" cannot be used as a macro name");
  return name->name != NAME_DEFINED;
}

bool test_macro(uint32_t name) {
  Macro *macro = name_at(name)->macro;
  if (macro)
    macro->was_used = true;
  return macro;
}

static bool is_predefining;

void define_macro(const Token *directive) {
  Token name;
  if (!read_changeable_name(directive, &name))
    return;
  Macro *macro = NEW(Macro);
  macro->place = (Place){source.name, directive->line, 0};
  macro->was_used = include_depth() || !source.header; // Only the main file's are reported.
  parameters.count = body.count = 0;
  bool is_valid = read_definition(macro, &name);
  lexer.allows_va_args = lexer.keeps_comments = false;
  vector_each (parameter, &parameters)
    name_at(*parameter)->parameter_plus_one = 0;
  if (!is_valid)
    return;

  // GCC 12's <stdarg.h> predates C23, where va_start's second argument may be left out.
  if (options.dialect.standard >= STANDARD_C23 && parameters.count == 2 &&
      text_equal((Text){name.spelling, name.length}, TEXT("va_start")))
    macro->is_variadic = true;

  if (is_predefining) {
    macro->needs_substitution = true;
    vector_each (token, &body)
      token->flags |= PREDEFINED;
  } else if (macro->needs_substitution) {
    measure_plain_runs();
  }
  macro->length = body.count;
  macro->body = arena_copy(&permanent_arena, body.items, body.count * sizeof(Token));
  macro->parameter_count = parameters.count;
  macro->parameters =
      arena_copy(&permanent_arena, parameters.items, parameters.count * sizeof(uint32_t));
  if (name_at(name.name)->macro)
    check_redefinition(&name, name_at(name.name)->macro, macro);
  set_macro(name.name, macro);
  if (keeps_definitions()) {
    put_definition(begin_directive_line(directive->line), name.name, options.macro_dump == 'D');
    end_directive_line();
  }
}

void undefine_macro(const Token *directive) {
  Token name;
  if (!read_changeable_name(directive, &name))
    return;
  print_undefinition(name.name, directive->line);
  const Macro *macro = name_at(name.name)->macro;
  if (macro && (macro->compute || (text_starts_with(token_text(&name), TEXT("__STDC_")) &&
                                   !text_ends_with(token_text(&name), TEXT("_MACROS"))))) {
    Warning warning = warning_for_changing(&name);
    warning_at(warning, warning ? WHOLE_LINE(name.line) : &name, "undefining \"%.*s\"",
               TOKEN_ARGUMENTS(&name));
  }
  warn_if_unused(name.name);
  name_at(name.name)->macro = NULL;
  expect_end_of_line(directive);
}

static void run_on_text(void (*action)(const Token *), Text word, Text text) {
  Source outer = source;
  Lexer outer_lexer = lexer;
  lexer.in_directive = true;
  lexer.keeps_comments = false;
  for (source = source_for_text(text); source.cursor < source.end; source.cursor++) {
    action(&(Token){word.bytes, word.length, .line = source.line});
    source.cursor = rawmemchr(source.cursor, '\n');
    source.line_start = source.cursor + 1;
  }
  source = outer;
  lexer = outer_lexer;
}

static Text as_one_line(Text text) {
  size_t length =
      (const char *)(memchr(text.bytes, '\n', text.length) ?: text.bytes + text.length) -
      text.bytes;
  return padded_copy(text_of(format_string("%.*s \n", (int)length, text.bytes)));
}

void define_from_text(Text text) {
  run_on_text(define_macro, TEXT("define"), as_one_line(text));
}

void undefine_from_text(Text text) {
  run_on_text(undefine_macro, TEXT("undef"), as_one_line(text));
}

void define_from_lines(Text lines) {
  is_predefining = true;
  run_on_text(define_macro, TEXT("define"), lines);
  is_predefining = false;
}
