// Putting a macro's arguments into its body (C17 6.10.3.1 to 6.10.3.3, and C23's __VA_OPT__).
#include "cpp/substitute.h"

#include "common/base/input.h"
#include "cpp/lexer.h"
#include "cpp/messages.h"
#include "cpp/options.h"
#include "cpp/printer.h"
#include "cpp/trace.h"

enum { LONGEST_TOKEN_MIB = 64 };

typedef struct {
  Invocation *invocation;
  TokenList *tokens;
  Gap gap;             // What the next token comes after.
  bool is_pasting;     // The last token waits for the right operand of ##.
  bool opens_optional; // Nothing has been added since the start of a __VA_OPT__.
  bool ends_empty;     // The last thing added was an argument with no tokens.
  size_t chain_bytes;  // The lengths of the steps so far in `a ## b ## c`.
} Builder;

static struct {
  const char *cursor; // Of the file, when the token was made.
  Origin origin;
} last_made;

static Buffer spelling;

void note_made_token(Origin origin) {
  last_made.cursor = source.cursor;
  last_made.origin = origin;
}

static void add_gap(Builder *builder, Gap gap) {
  builder->gap = join_gaps(builder->gap, gap);
}

static void add_end_gap(Builder *builder) {
  if (keeps_gaps())
    add_gap(builder, GAP_END);
}

static void put_spelling(const Token *token) {
  char *to = buffer_reserve(&spelling, (size_t)token->length + 16);
  buffer_commit(&spelling, copy_loosely(to, token->spelling, token->length));
}

// Nested macros can double a token's length at each level.
static Text keep_spelling(const Token *name) {
  if (UNLIKELY(spelling.length > LONGEST_TOKEN_MIB * (size_t)MIB))
    fatal_at(name, "macro \"%.*s\" makes a token of more than %d MiB", TOKEN_ARGUMENTS(name),
             LONGEST_TOKEN_MIB);
  buffer_reserve(&spelling, 16);
  char *copy = allocate(spelling.length + INPUT_PADDING);
  memset(copy_loosely(copy, spelling.bytes, spelling.length), 0, 16);
  return (Text){copy, spelling.length};
}

// Returns false, and leaves `left` alone, if the two do not spell one token.
static bool paste(const Token *name, Token *left, const Token *right) {
  spelling.length = 0;
  put_spelling(left);
  put_spelling(right);
  Text text = keep_spelling(name);
  Token pasted = *left;
  pasted.flags = (left->flags & (AFTER_SPACE | PREDEFINED)) | NEWLY_PASTED;

  if (scan_lone_token(text, &pasted) != text.bytes + text.length ||
      (pasted.kind == TOKEN_OTHER && right->kind != TOKEN_OTHER))
    return false;
  *left = pasted;
  return true;
}

static void report_bad_paste(const Invocation *invocation, Token left, const Token *right) {
  left.line = invocation->name->line;
  left.column = invocation->name->column;
  left.flags |= FROM_MACRO;
  left.expansion = left.expansion ?: invocation->expansion;
  error_at(TRACE(&left), "pasting \"%.*s\" and \"%.*s\" does not give a valid preprocessing token",
           TOKEN_ARGUMENTS(&left), TOKEN_ARGUMENTS(right));
  if (!find_in_body(invocation->macro, left.spelling, &(Place){0}))
    note_at(invocation->macro->place, "in definition of macro '%.*s'",
            TOKEN_ARGUMENTS(invocation->name));
}

// Each step of a chain copies and scans all that came before it.
static void count_chain_step(Builder *builder, const Token *left) {
  const Token *name = builder->invocation->name;
  builder->chain_bytes = left->flags & NEWLY_PASTED ? builder->chain_bytes + left->length : 0;
  if (UNLIKELY(builder->chain_bytes > LONGEST_TOKEN_MIB * (size_t)MIB))
    fatal_at(name, "the steps of a chain of ## in macro \"%.*s\" come to more than %d MiB",
             TOKEN_ARGUMENTS(name), LONGEST_TOKEN_MIB);
}

static void add_pasted_token(Builder *builder, const Token *right) {
  Token *left = &vector_last(builder->tokens);
  if (keeps_gaps())
    left->gap = join_gaps(left->gap, gap_in_place_of(left));
  builder->is_pasting = false;
  builder->gap = GAP_NONE;
  add_end_gap(builder);
  count_chain_step(builder, left);
  if (paste(builder->invocation->name, left, right))
    return;
  if (!options.is_assembly)
    report_bad_paste(builder->invocation, *left, right);
  vector_push(builder->tokens, *right);
  vector_last(builder->tokens).gap = builder->gap;
  builder->gap = GAP_NONE;
}

// `gap` takes the place of the token's own.
static inline void add_token(Builder *builder, const Token *token, Gap gap) {
  builder->opens_optional = builder->ends_empty = false;
  if (UNLIKELY(builder->is_pasting)) {
    add_pasted_token(builder, token);
    return;
  }
  TokenList *list = builder->tokens;
  vector_reserve(list, list->count + 1);
  Token *added = &list->items[list->count++];
  *added = *token;
  added->gap = join_gaps(builder->gap, gap);
  builder->gap = GAP_NONE;
}

static inline void add_tokens(Builder *builder, const Token *tokens, uint32_t count,
                              Gap first_gap) {
  if (!count)
    return;
  add_token(builder, tokens, first_gap);
  if (count == 1)
    return;
  TokenList *list = builder->tokens;
  vector_reserve(list, (size_t)list->count + count);
  Token *to = list->items + list->count;
  Gap gap = builder->gap;
  for (uint32_t i = 1; i < count; i++, to++, gap = GAP_NONE) {
    *to = tokens[i];
    to->gap = join_gaps(gap, tokens[i].gap);
  }
  builder->gap = GAP_NONE;
  list->count += count - 1;
  check_list_length(list, builder->invocation->name);
}

static Token stringize(const Token *name, const Token *tokens, uint32_t count) {
  unsigned backslashes = 0;
  spelling.length = 0;
  put_char(&spelling, '"');
  for (uint32_t i = 0; i < count; i++) {
    const Token *token = &tokens[i];
    if (i && has_space_before(token))
      put_char(&spelling, ' ');
    if (token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER)
      put_escaped(&spelling, token_text(token));
    else
      put_spelling(token);
    backslashes = token->kind == TOKEN_OTHER && token->spelling[0] == '\\' ? backslashes + 1 : 0;
  }
  if (backslashes % 2) {
    warning_at(WARN_ALWAYS, name, "invalid string literal, ignoring final '\\'");
    spelling.length--;
  }
  put_char(&spelling, '"');
  Text text = keep_spelling(name);
  Origin origin = last_made.cursor == source.cursor ? last_made.origin : source.origin;
  return (Token){text.bytes, text.length, .kind = TOKEN_STRING, .origin = origin};
}

// In `, ## __VA_ARGS__`, GNU C pastes nothing, and drops the comma if the arguments are absent.
static void settle_comma(Builder *builder, const Token *use, const MacroArgument *argument) {
  const Macro *macro = builder->invocation->macro;
  if (!builder->is_pasting || !macro->is_variadic || use->parameter + 1 != macro->parameter_count ||
      vector_last(builder->tokens).kind != PUNCTUATOR_COMMA || (use->flags & PASTED_TO_NEXT))
    return;
  builder->is_pasting = false;
  if (argument->is_absent)
    builder->gap = vector_pop(builder->tokens).gap;
}

static void add_argument(Builder *builder, const Token *use, bool follows_paste) {
  Invocation *invocation = builder->invocation;
  MacroArgument *argument = &invocation->arguments[use->parameter];
  bool opens_optional = builder->opens_optional;
  if (use != invocation->macro->body && !follows_paste && !opens_optional)
    add_gap(builder, gap_in_place_of(use));

  bool has_tokens = true;
  if (use->flags & STRINGIZED) {
    Token string = stringize(invocation->name, argument->tokens, argument->count);
    add_token(builder, &string, GAP_NONE);
  } else if (follows_paste || (use->flags & PASTED_TO_NEXT)) {
    settle_comma(builder, use, argument);
    add_tokens(builder, argument->tokens, argument->count, GAP_NONE);
    has_tokens = argument->count;
  } else {
    const Token *tokens = expanded_argument(invocation, argument);
    bool keeps_gap = argument->state == ARGUMENT_EXPANDED && !opens_optional;
    add_tokens(builder, tokens, argument->expanded_count, keeps_gap ? tokens->gap : GAP_NONE);
    if (!builder->opens_optional)
      add_gap(builder, argument->gap_after);
    builder->ends_empty = !argument->expanded_count;
  }

  // An empty operand of ## leaves the token before it to be pasted to the one after.
  if (use->flags & PASTED_TO_NEXT) {
    builder->is_pasting |= has_tokens;
  } else if (!builder->opens_optional) {
    builder->is_pasting = false;
    add_end_gap(builder);
  }
}

static void add_range(Builder *builder, const Token *token, const Token *end, bool follows_paste);

// __VA_OPT__(...) acts as a parameter whose argument is its contents, or nothing.
static void add_optional(Builder *builder, const Token *first, bool follows_paste) {
  Invocation *invocation = builder->invocation;
  MacroArgument *variable = &invocation->arguments[invocation->macro->parameter_count - 1];
  expanded_argument(invocation, variable);
  const Token *last = first + first->span, *start = variable->expanded_count ? first + 2 : last;
  if (first != invocation->macro->body && !follows_paste)
    add_gap(builder, gap_in_place_of(first));

  TokenList contents = {0};
  Builder inner = {invocation, &contents, .opens_optional = true};
  add_range(&inner, start, last, false);
  if (first->flags & STRINGIZED) {
    Token string = stringize(invocation->name, contents.items, contents.count);
    add_token(builder, &string, GAP_NONE);
  } else if (contents.count) {
    add_tokens(builder, contents.items, contents.count, contents.items->gap);
  }
  if ((last->flags & PASTED_TO_NEXT) && contents.count && inner.ends_empty &&
      !(first->flags & STRINGIZED)) {
    add_gap(builder, inner.gap); // It is the empty argument that is pasted.
  } else if (last->flags & PASTED_TO_NEXT) {
    builder->is_pasting |= contents.count || (first->flags & STRINGIZED);
  } else if (builder->is_pasting) {
    builder->is_pasting = false;
  } else if (!(first->flags & STRINGIZED)) {
    add_gap(builder, join_gaps(inner.gap, GAP_END));
  }
  vector_free(&contents);
}

static void add_range(Builder *builder, const Token *token, const Token *end, bool follows_paste) {
  for (; token < end; follows_paste = token->flags & PASTED_TO_NEXT, token++) {
    if (token->kind == TOKEN_PARAMETER) {
      add_argument(builder, token, follows_paste);
    } else if (token->kind == TOKEN_OPTIONAL) {
      add_optional(builder, token, follows_paste);
      token += token->span;
    } else if (token->plain_run) {
      uint32_t count = MIN(token->plain_run, end - token);
      add_tokens(builder, token, count, GAP_NONE);
      token += count - 1;
    } else {
      add_token(builder, token, GAP_NONE);
      builder->is_pasting = token->flags & PASTED_TO_NEXT;
      if (token->flags & PREDEFINED) // Spelt nowhere, it takes the origin of the name.
        vector_last(builder->tokens).origin = builder->invocation->name->origin;
    }
  }
}

Gap substitute(Invocation *invocation, TokenList *result) {
  const Macro *macro = invocation->macro;
  Builder builder = {.invocation = invocation, .tokens = result};
  vector_reserve(result, (size_t)macro->length + invocation->written.count + 1);
  add_range(&builder, macro->body, macro->body + macro->length, false);
  return builder.gap;
}
