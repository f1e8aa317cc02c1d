// #include and its like (C17 6.10.2).
#include "cpp/includes.h"

#include "cpp/comments.h"
#include "cpp/dependencies.h"
#include "cpp/directives.h"
#include "cpp/expand.h"
#include "cpp/lexer.h"
#include "cpp/messages.h"
#include "cpp/options.h"
#include "cpp/printer.h"

#include <errno.h>

// What a directive leaves to be done once its line has been read to the end.
static struct {
  Header *header;
  HeaderName name;
  Token token;
  bool is_import;
} pending_include;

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

void run_include(const Token *directive) {
  read_include(directive, false);
}

void run_include_next(const Token *directive) {
  if (!include_depth())
    warning_at(WARN_ALWAYS, directive, "#include_next in primary source file");
  read_include(directive, include_depth());
}

void run_import(const Token *directive) {
  if (!options.pedantic)
    warning_at(WARN_DEPRECATED, directive, "#import is a deprecated GCC extension");
  read_include(directive, false);
  Header *header = pending_include.header;
  if (header && header->times_entered)
    mark_once_only(header);
  pending_include.is_import = true;
}

void finish_include(void) {
  if (pending_include.header) {
    include_header(pending_include.header, pending_include.name, &pending_include.token);
    if (pending_include.is_import)
      mark_once_only(pending_include.header);
  }
  pending_include.header = NULL;
  pending_include.is_import = false;
}
