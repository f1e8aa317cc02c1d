// #embed and __has_embed (C23 6.10.4).
#include "cpp/embed.h"

#include "common/base/input.h"
#include "common/c/words.h"
#include "cpp/dependencies.h"
#include "cpp/directives.h"
#include "cpp/expand.h"
#include "cpp/expression.h"
#include "cpp/includes.h"
#include "cpp/lexer.h"
#include "cpp/messages.h"
#include "cpp/printer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { EMBED_NOT_FOUND, EMBED_FOUND, EMBED_EMPTY };
enum { LONGEST_LIMITED_READ = 16 * MIB };

typedef struct {
  HeaderName name;
  Token place;
  int64_t limit;
  TokenList prefix, suffix, if_empty;
  Token unknown_parameter; // Of length 0 if there is none.
} Embedding;

// Reads up to the `)` that matches the one just read.
static bool read_balanced(TokenList *list) {
  Token token;
  for (unsigned depth = 1; next_token(&token), token.kind != TOKEN_END;) {
    depth += (token.kind == PUNCTUATOR_LEFT_PAREN) - (token.kind == PUNCTUATOR_RIGHT_PAREN);
    if (!depth)
      return true;
    token.gap = GAP_SPACED;
    vector_push(list, token);
  }
  error_at(&token, "missing ')' after embed parameter");
  return false;
}

static bool is_parameter(const Token *token, const char *name) {
  return text_equal(without_underscores(token_text(token)), text_of(name));
}

// After the parameter's `(`.
static bool read_parameter(Embedding *embedding, const Token *name) {
  if (is_parameter(name, "limit")) {
    if (!evaluate_parenthesized(name, &embedding->limit))
      return false;
    if (embedding->limit < 0)
      error_at(name, "negative embed parameter operand");
    return embedding->limit >= 0;
  }
  if (is_parameter(name, "prefix"))
    return read_balanced(&embedding->prefix);
  if (is_parameter(name, "suffix"))
    return read_balanced(&embedding->suffix);
  if (is_parameter(name, "if_empty"))
    return read_balanced(&embedding->if_empty);
  embedding->unknown_parameter = *name;
  return read_balanced(&(TokenList){0});
}

// header-name {name ["::" name] ["(" tokens ")"]} closer
static bool read_embedding(Embedding *embedding, uint8_t closer) {
  *embedding = (Embedding){.limit = INT64_MAX};
  if (!read_header_name(&embedding->name, &embedding->place) || !embedding->name.name.length) {
    error_at(&embedding->place, "#embed expects \"FILENAME\" or <FILENAME>");
    return false;
  }
  Token token;
  for (next_token(&token); token.kind == TOKEN_NAME || token.kind == PUNCTUATOR_SCOPE;) {
    Token name = token;
    next_token(&token);
    if (token.kind != PUNCTUATOR_LEFT_PAREN)
      embedding->unknown_parameter = name;
    else if (read_parameter(embedding, &name))
      next_token(&token);
    else
      return false;
  }
  if (token.kind != closer)
    error_at(&token, "expected an embed parameter");
  return token.kind == closer;
}

// With a limit, the file may be endless, as /dev/urandom is.
static bool read_resource(const char *path, int64_t limit, Text *bytes) {
  if (limit > LONGEST_LIMITED_READ) {
    bool was_read = map_file(path, bytes);
    bytes->length = was_read ? MIN(bytes->length, (uint64_t)limit) : 0;
    return was_read;
  }
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  char *start = allocate(limit + 1);
  ssize_t length = 0, count = descriptor < 0 ? -1 : 1;
  while (count > 0 && length < limit)
    length += (count = read(descriptor, start + length, limit - length));
  if (descriptor >= 0)
    close(descriptor);
  *bytes = (Text){start, MAX(length, 0)};
  return count >= 0;
}

static void print_tokens(const TokenList *list) {
  vector_each (token, list)
    print_token(token);
}

static void print_bytes(Text bytes) {
  enum { BATCH = 4096 };
  static char digits[BATCH * 4 + LONGEST_NUMBER];
  for (size_t start = 0; start < bytes.length; start += BATCH) {
    char *to = digits;
    for (size_t i = start; i < MIN(bytes.length, start + BATCH); i++) {
      to = write_unsigned(to, (uint8_t)bytes.bytes[i]);
      *to = ',';
      to += i + 1 < bytes.length;
    }
    print_token(&(Token){digits, to - digits, .kind = TOKEN_OTHER, .flags = AFTER_SPACE});
  }
}

void run_embed(const Token *directive) {
  Embedding embedding;
  if (lexer.in_arguments) {
    error_at(directive, "#embed within macro arguments is not supported");
    return;
  }
  if (!read_embedding(&embedding, TOKEN_END))
    return;
  if (embedding.unknown_parameter.length) {
    error_at(&embedding.unknown_parameter, "unknown embed parameter '%.*s'",
             TOKEN_ARGUMENTS(&embedding.unknown_parameter));
    return;
  }
  const char *path = find_resource(embedding.name);
  Text bytes;
  if (!path || !read_resource(path, embedding.limit, &bytes))
    fatal_at(&embedding.place, "%.*s: %s", TEXT_ARGUMENTS(embedding.name.name), strerror(errno));
  add_dependency(path, source.origin);

  begin_directive_line(directive->line);
  print_tokens(bytes.length ? &embedding.prefix : &embedding.if_empty);
  print_bytes(bytes);
  if (bytes.length)
    print_tokens(&embedding.suffix);
  end_directive_line();
}

unsigned test_embed(const Token *keyword) {
  Embedding embedding;
  if (!lexer.in_directive)
    error_at(keyword, "\"__has_embed\" used outside of preprocessing directive");
  if (!read_embedding(&embedding, PUNCTUATOR_RIGHT_PAREN) || embedding.unknown_parameter.length)
    return EMBED_NOT_FOUND;
  const char *path = find_resource(embedding.name);
  Text bytes;
  if (!path || !read_resource(path, MIN(embedding.limit, 1), &bytes))
    return EMBED_NOT_FOUND;
  return bytes.length ? EMBED_FOUND : EMBED_EMPTY;
}
