// #define and #undef.
#include "cpp/macro.h"

#include "cpp/definition.h"
#include "cpp/directives.h"
#include "cpp/lexer.h"
#include "cpp/macro_listing.h"
#include "cpp/messages.h"
#include "cpp/options.h"
#include "cpp/source.h"

// C17 6.10.3p2
static bool are_identical(Macro *a, Macro *b) {
  complete_macro(a);
  complete_macro(b);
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

static void check_redefinition(const Token *name, Macro *old, Macro *macro) {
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
  macro->origin = source.origin;
  macro->is_predefined = is_predefining;
  if (!read_definition(macro, &name))
    return;

  // GCC 12's <stdarg.h> predates C23, where va_start's second argument may be left out.
  if (options.dialect.standard >= STANDARD_C23 && macro->parameter_count == 2 &&
      text_equal((Text){name.spelling, name.length}, TEXT("va_start")))
    macro->is_variadic = true;

  if (name_at(name.name)->macro)
    check_redefinition(&name, name_at(name.name)->macro, macro);
  set_macro(name.name, macro);
  print_definition(name.name, directive->line);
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
    source.cursor = strchrnul(source.cursor, '\n');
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
