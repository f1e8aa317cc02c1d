// The table of directives, and those that include files, set the line or report a message.
#include "cpp/directives.h"

#include "common/c/characters.h"
#include "common/c/literals.h"
#include "cpp/comments.h"
#include "cpp/conditionals.h"
#include "cpp/dependencies.h"
#include "cpp/embed.h"
#include "cpp/expand.h"
#include "cpp/lexer.h"
#include "cpp/messages.h"
#include "cpp/options.h"
#include "cpp/pragmas.h"
#include "cpp/printer.h"

#include <errno.h>

// What a directive leaves to be done once its line has been read to the end.
static struct {
  Header *header;
  HeaderName name;
  Token token;
  bool is_import;
} pending_include;

static void finish_line(void) {
  for (Token token; *source.cursor != '\n' && (lex_token(&token), token.kind != TOKEN_END);)
    continue;
}

static void warn_of_extra_token(const Token *directive, const Token *token) {
  if (token->kind != TOKEN_END)
    pedantic_at(WARN_ALWAYS, token, "extra tokens at end of #%.*s directive",
                TOKEN_ARGUMENTS(directive));
}

void expect_end_of_line(const Token *directive) {
  Token token;
  lex_token(&token);
  warn_of_extra_token(directive, &token);
}

static void expect_end_after_macros(const Token *directive) {
  Token token;
  next_token(&token);
  warn_of_extra_token(directive, &token);
}

void put_rest_of_line(Buffer *buffer) {
  size_t start = buffer->length;
  for (Token token; lex_token(&token), token.kind != TOKEN_END;) {
    if ((token.flags & AFTER_SPACE) && buffer->length > start)
      put_char(buffer, ' ');
    if (token.kind == TOKEN_NAME)
      put_name(buffer, token.name);
    else
      put_text(buffer, token_text(&token));
  }
}

// ---- #include ----

bool read_header_name(HeaderName *name, Token *token) {
  if (!is_reading_file() || !lex_angled_name(token))
    next_token(token);
  name->is_angled = token->spelling[0] == '<';
  if (token->kind == TOKEN_STRING && (name->is_angled || is_plain_string(token))) {
    name->name = (Text){token->spelling + 1, token->length - 2};
    return true;
  }
  if (token->kind != PUNCTUATOR_LESS)
    return false;
  Buffer spelling = {0};
  for (Token part; next_token(&part), part.kind != PUNCTUATOR_GREATER;) {
    if (part.kind == TOKEN_END) {
      error_at(&part, "missing terminating > character");
      break;
    }
    put_string(&spelling, part.flags & AFTER_SPACE ? " " : "");
    put_text(&spelling, token_text(&part));
  }
  name->name = padded_copy(buffer_text(&spelling));
  buffer_free(&spelling);
  return true;
}

void include_header(Header *header, HeaderName name, const Token *token) {
  if (!header->error) {
    enter_header(header);
    return;
  }
  if (header->error == ENOENT && excuse_missing_header(header, name.is_angled || source.origin))
    return;
  Text near = header->error == ENOENT && token->line ? suggest_header(name) : TEXT("");
  const char *fix =
      format_string(name.is_angled ? "<%s>" : "\"%s\"", near.length ? near.bytes : "");
  report_at(token, (Diagnostic){
                       SEVERITY_FATAL, .fix = near.length ? fix : NULL,
                       .message = format_string("%s: %s", header->path, strerror(header->error))});
}

static void read_include(const Token *directive, bool is_next) {
  HeaderName name = {.is_next = is_next};
  Token token;
  if (!read_header_name(&name, &token)) {
    error_at(&token, "#%.*s expects \"FILENAME\" or <FILENAME>", TOKEN_ARGUMENTS(directive));
    return;
  }
  expect_end_after_macros(directive);
  if (!name.name.length) {
    error_at(&token, "empty filename in #%.*s", TOKEN_ARGUMENTS(directive));
    return;
  }
  // Going on, as GCC does, would take a file that includes itself twice 2^200 steps.
  if (include_depth() + 1 >= options.deepest_include) {
    Token end = token_at(source.cursor);
    fatal_at(&end,
             "#include nested depth %u exceeds maximum of %u (use -fmax-include-depth=DEPTH "
             "to increase the maximum)",
             include_depth() + 1, options.deepest_include);
  }
  if (options.prints_includes) {
    put_format(begin_directive_line(directive->line),
               name.is_angled ? "#%.*s <%.*s>" : "#%.*s \"%.*s\"", TOKEN_ARGUMENTS(directive),
               TEXT_ARGUMENTS(name.name));
    end_directive_line();
  }
  pending_include.header = find_header(name);
  pending_include.name = name;
  pending_include.token = token;
}

static void run_include(const Token *directive) {
  read_include(directive, false);
}

static void run_include_next(const Token *directive) {
  if (!include_depth())
    warning_at(WARN_ALWAYS, directive, "#include_next in primary source file");
  read_include(directive, include_depth());
}

static void run_import(const Token *directive) {
  if (!options.pedantic)
    warning_at(WARN_DEPRECATED, directive, "#import is a deprecated GCC extension");
  read_include(directive, false);
  Header *header = pending_include.header;
  if (header && header->times_entered)
    mark_once_only(header);
  pending_include.is_import = true;
}

// ---- #line, and the line markers of text that was preprocessed before ----

static bool read_line_number(const Token *token, const char *after, uint32_t *line) {
  uint64_t value = 0;
  uint32_t length = 0;
  for (; token->kind == TOKEN_NUMBER && length < token->length; length++) {
    if (is_digit(token->spelling[length]))
      value = MIN(value * 10 + digit_value(token->spelling[length]), (uint64_t)1 << 32);
    else if (token->spelling[length] != '\'')
      break;
  }
  if (token->kind == TOKEN_END)
    error_at(token, "unexpected end of file after %s", after);
  else if (length != token->length)
    error_at(token, "\"%.*s\" after %s is not a positive integer", TOKEN_ARGUMENTS(token), after);
  else if (value >> 32 || (options.pedantic && after[1] && (!value || value > INT32_MAX)))
    pedantic_at(WARN_ALWAYS, token, "line number out of range");
  *line = (uint32_t)value;
  return length && length == token->length;
}

// Leaves `name` alone if the line has none.
static bool read_file_name(const char **name) {
  Token token;
  next_token(&token);
  if (is_plain_string(&token)) {
    Buffer bytes = {0};
    decode_string(token_text(&token), ENCODING_PLAIN, &bytes, &(LiteralProblem){0});
    *name = padded_copy(buffer_text(&bytes)).bytes;
    buffer_free(&bytes);
  } else if (token.kind != TOKEN_END) {
    error_at(&token, "\"%.*s\" is not a valid filename", TOKEN_ARGUMENTS(&token));
    return false;
  }
  return true;
}

static void run_line(const Token *directive) {
  Token number;
  uint32_t line;
  const char *name = source.name;
  next_token(&number);
  if (!read_line_number(&number, "#line", &line) || !read_file_name(&name))
    return;
  expect_end_after_macros(directive);
  finish_line();
  renumber_next_line(line, name, source.origin, MARKER_PLAIN);
}

// "#" number [name [1 | 2] [3 [4]]]
static void run_line_marker(const Token *number) {
  uint32_t line;
  const char *name = source.name;
  pedantic_at(WARN_PEDANTIC, number, "style of line directive is a GCC extension");
  if (!read_line_number(number, "#", &line) || !read_file_name(&name))
    return;
  MarkerKind kind = MARKER_PLAIN;
  Origin origin = name == source.name ? source.origin : ORIGIN_USER;
  for (Token flag; lex_token(&flag), flag.kind != TOKEN_END;) {
    int digit = flag.length == 1 ? flag.spelling[0] - '0' : 0;
    if (digit == 1 || digit == 2)
      kind = digit == 1 ? MARKER_ENTERS : MARKER_LEAVES;
    else if (digit == 3 || digit == 4)
      origin = digit == 3 ? ORIGIN_SYSTEM_PRAGMA : ORIGIN_SYSTEM;
    else
      error_at(&flag, "invalid flag \"%.*s\" in line directive", TOKEN_ARGUMENTS(&flag));
  }
  if (kind == MARKER_LEAVES && include_chain.count && !*name)
    name = vector_last(&include_chain).file;
  if (kind == MARKER_LEAVES &&
      (!include_chain.count || !string_equal(name, vector_last(&include_chain).file)))
    warning_at(WARN_ALWAYS, number, "file \"%s\" linemarker ignored due to incorrect nesting",
               name);
  else
    renumber_next_line(line, name, origin, kind);
}

// ---- The rest ----

static const char *rest_of_line(void) {
  Buffer text = {0};
  put_rest_of_line(&text);
  put_char(&text, '\0');
  return text.bytes;
}

static void run_error(const Token *directive) {
  error_at(directive, "#error %s", rest_of_line());
}

static void run_warning(const Token *directive) {
  warning_at(WARN_CPP, directive, "#warning %s", rest_of_line());
}

static void run_ident(const Token *directive) {
  Token string;
  next_token(&string);
  if (!is_plain_string(&string)) {
    error_at(&string, "invalid #%.*s directive", TOKEN_ARGUMENTS(directive));
    return;
  }
  put_format(begin_directive_line(directive->line), "#ident %.*s", TOKEN_ARGUMENTS(&string));
  end_directive_line();
  expect_end_of_line(directive);
}

static void run_assertion(const Token *directive) {
  error_at(directive, "#%.*s is not supported; use a macro", TOKEN_ARGUMENTS(directive));
}

enum {
  OPENS_GROUP = 1,  // It leaves the watch for an include guard alone.
  CONDITIONAL = 2,  // It counts even in a group that is skipped.
  EXTENSION = 4,    // -pedantic warns of it,
  FROM_C23 = 8,     // but not in C23.
  STRICTLY_C23 = 16 // Earlier strict dialects do not know it at all.
};

static const struct {
  char name[14];
  uint8_t traits;
  void (*run)(const Token *directive);
} directives[] = {
    {"define", 0, define_macro},
    {"undef", 0, undefine_macro},
    {"include", 0, run_include},
    {"include_next", EXTENSION, run_include_next},
    {"import", EXTENSION, run_import},
    {"embed", EXTENSION | FROM_C23, run_embed},
    {"if", CONDITIONAL | OPENS_GROUP, run_if},
    {"ifdef", CONDITIONAL | OPENS_GROUP, run_ifdef},
    {"ifndef", CONDITIONAL | OPENS_GROUP, run_ifndef},
    {"elif", CONDITIONAL, run_elif},
    {"elifdef", CONDITIONAL | STRICTLY_C23, run_elifdef},
    {"elifndef", CONDITIONAL | STRICTLY_C23, run_elifndef},
    {"else", CONDITIONAL, run_else},
    {"endif", CONDITIONAL, run_endif},
    {"line", 0, run_line},
    {"error", 0, run_error},
    {"warning", EXTENSION | FROM_C23, run_warning},
    {"pragma", 0, run_pragma},
    {"ident", EXTENSION, run_ident},
    {"sccs", EXTENSION, run_ident},
    {"assert", 0, run_assertion},
    {"unassert", 0, run_assertion},
};

void start_directives(void) {
  for (size_t i = 0; i < COUNT_OF(directives); i++) {
    if ((directives[i].traits & STRICTLY_C23) && !dialect_allows(options.dialect, STANDARD_C23))
      continue;
    if (directives[i].run == run_embed && options.is_assembly)
      continue;
    uint32_t name = name_number(directives[i].name);
    name_at(name)->directive_plus_one = i + 1;
  }
}

static void report_unknown_directive(const Token *word) {
  Suggestion suggestion = {.word = token_text(word)};
  for (size_t i = 0; word->kind == TOKEN_NAME && i < COUNT_OF(directives); i++)
    suggestion_consider(&suggestion, text_of(directives[i].name));
  const char *near = suggestion.best.length ? suggestion.best.bytes : NULL;
  const char *message =
      format_string("invalid preprocessing directive #%.*s%s", TOKEN_ARGUMENTS(word),
                    near ? format_string("; did you mean #%s?", near) : "");
  report_at(word, (Diagnostic){SEVERITY_ERROR, .message = message, .fix = near});
}

// Reads what follows the `#`. Returns false if it is no directive's name.
static bool dispatch(const Token *hash) {
  Token word;
  lex_token(&word);
  unsigned row_plus_one = word.kind == TOKEN_NAME ? name_at(word.name)->directive_plus_one : 0;
  unsigned traits = row_plus_one ? directives[row_plus_one - 1].traits : 0;
  if (word.kind == TOKEN_END || (lexer.is_skipping && !(traits & CONDITIONAL)))
    return true;
  guard_watch.holds &= (traits & OPENS_GROUP) != 0;
  word.line = hash->line;
  if ((traits & EXTENSION) && !((traits & FROM_C23) && options.dialect.standard >= STANDARD_C23))
    pedantic_at(WARN_PEDANTIC, &word, "#%.*s is a GCC extension", TOKEN_ARGUMENTS(&word));
  if (row_plus_one)
    directives[row_plus_one - 1].run(&word);
  else if (options.is_assembly)
    return false;
  else if (word.kind == TOKEN_NUMBER)
    run_line_marker(&word);
  else
    report_unknown_directive(&word);
  return true;
}

static void skip_groups(void) {
  while (lexer.is_skipping) {
    Token hash;
    skip_to_directive();
    lex_token(&hash);
    if (hash.kind == TOKEN_END)
      lexer.is_skipping = false; // The end of the file is reported as an unterminated group.
    else if (hash.kind == PUNCTUATOR_HASH)
      dispatch(&hash);
  }
}

bool run_directive(const Token *hash) {
  Source after_hash = source;
  bool was_in_arguments = lexer.in_arguments;
  if (was_in_arguments)
    pedantic_at(WARN_PEDANTIC, hash,
                "embedding a directive within macro arguments is not portable");
  Interruption interruption = interrupt_expansion();
  lexer.in_directive = true;
  lexer.keeps_comments = false;

  bool is_directive = dispatch(hash);
  skip_groups();
  if (is_directive)
    finish_line();
  else
    source = after_hash;

  lexer.in_directive = false;
  lexer.in_arguments = was_in_arguments;
  lexer.keeps_comments = options.keeps_comments;
  resume_expansion(interruption);
  if (pending_include.header) {
    include_header(pending_include.header, pending_include.name, &pending_include.token);
    if (pending_include.is_import)
      mark_once_only(pending_include.header);
    pending_include.header = NULL;
  }
  pending_include.is_import = false;
  return is_directive;
}
