// Macro expansion (C17 6.10.3), as a stack of token lists that are being read.
//
// A macro is marked while its expansion is on the stack. Its name, read during that time, is marked
// in turn, so that it stays as it is wherever it is copied.
#include "cpp/expand.h"

#include "common/base/threads.h"
#include "cpp/arguments.h"
#include "cpp/definition.h"
#include "cpp/directives.h"
#include "cpp/lexer.h"
#include "cpp/messages.h"
#include "cpp/plain_text.h"
#include "cpp/printer.h"
#include "cpp/skim.h"
#include "cpp/substitute.h"
#include "cpp/trace.h"

enum {
  USUAL_DEEPEST_ARGUMENT = 200,
  DEEPEST_ARGUMENT = 10000,
  LONGEST_LIST = 8 * 1000 * 1000,
  MOST_TOKENS_PER_EXPANSION = 50 * 1000 * 1000, // With all that it expands in turn.
};

typedef struct {
  const Token *next, *end;
  uint32_t macro_name; // 0 for an argument, whose end is TOKEN_END.
  uint32_t line, column;
  uint8_t gap_after; // A Gap.
  uint16_t expansion;
  TokenList owned;
} Context;

typedef enum {
  READING_TEXT,
  READING_PAREN, // Looking for the `(` after a macro's name, which no directive may precede.
  READING_ARGUMENTS,
} Reading;

static struct {
  Vector(Context) contexts;
  Vector(TokenList) spare_lists;
  uint32_t floor; // The contexts below this have been interrupted.
  Reading reading;
  Gap gap; // What the next token comes after.

  // What was found instead of a `(`.
  enum { NO_LOOKAHEAD, LOOKAHEAD_FROM_FILE, LOOKAHEAD_FROM_MACRO } has_lookahead;
  Token lookahead;

  Token outermost; // The name in the file that began the current expansion.
  bool outermost_has_arguments;
  uint32_t tokens_made, argument_depth, interruptions;
} state;

static void add_gap(Gap gap) {
  if (keeps_gaps())
    state.gap = join_gaps(state.gap, gap);
}

static void take_gap(Token *token) {
  token->gap = join_gaps(state.gap, token->gap);
  state.gap = GAP_NONE;
}

// ---- Reading tokens, unexpanded ----

// For a token that starts a line or ends a file. Returns false if it was used up.
static bool accept_edge_token(const Token *token) {
  if (token->kind == TOKEN_END)
    return lexer.in_directive || state.reading != READING_TEXT || !leave_file();
  if (token->kind == PUNCTUATOR_HASH && state.reading != READING_PAREN && run_directive(token))
    return false;
  if (state.reading == READING_TEXT) {
    start_text_line(token->line, token->column);
    state.gap = state.gap ? GAP_END : GAP_NONE;
  }
  return true;
}

static inline bool accept_file_token(const Token *token) {
  return LIKELY(!(token->flags & STARTS_LINE) && token->kind != TOKEN_END) ||
         accept_edge_token(token);
}

// Lists are needed and done with in the order of a stack, so the same few serve over and over.
static TokenList borrow_list(void) {
  return state.spare_lists.count ? vector_pop(&state.spare_lists) : (TokenList){0};
}

static inline void return_list(TokenList list) {
  if (list.items)
    vector_push(&state.spare_lists, (TokenList){list.items, 0, list.capacity});
}

static inline void pop_context(void) {
  Context *context = &vector_pop(&state.contexts);
  name_at(context->macro_name)->is_expanding = false;
  return_list(context->owned);
}

// Each field is worked out from the original, since reading back a copy just made would stall.
static inline void copy_next_token(Context *context, Token *token) {
  const Token *next = context->next++;
  unsigned flags = next->flags;
  flags |= name_at(name_of(next))->is_expanding * NEVER_EXPANDS;
  *token = *next;
  if (context->macro_name) {
    token->line = context->line;
    token->column = context->column;
    token->expansion = next->expansion ?: context->expansion;
    if (UNLIKELY(flags & NEWLY_PASTED)) // GCC pastes only now.
      note_made_token(source.origin);
    flags = (flags & ~NEWLY_PASTED) | FROM_MACRO;
  }
  token->flags = flags;
}

// Drops the expansions that have been read to their end, and returns the context then on top.
static inline Context *current_context(void) {
  while (state.contexts.count > state.floor) {
    Context *context = &vector_last(&state.contexts);
    if (context->next < context->end || !context->macro_name)
      return context;
    add_gap(join_gaps(context->gap_after, GAP_END));
    pop_context();
  }
  return NULL;
}

static bool read_lookahead(Token *token) {
  bool is_from_file = state.has_lookahead == LOOKAHEAD_FROM_FILE;
  state.has_lookahead = NO_LOOKAHEAD;
  *token = state.lookahead;
  return !is_from_file || accept_file_token(token);
}

static inline __attribute__((always_inline)) void read_token(Token *token) {
  if (LIKELY(!state.has_lookahead) || !read_lookahead(token)) {
    Context *context = current_context();
    if (!context)
      do
        lex_token(token);
      while (!accept_file_token(token));
    else if (LIKELY(context->next < context->end))
      copy_next_token(context, token);
    else
      *token = (Token){"", .kind = TOKEN_END, .line = source.line};
  }
  take_gap(token);
}

void next_unexpanded_token(Token *token) {
  read_token(token);
}

bool is_reading_file(void) {
  return state.contexts.count == state.floor && !state.has_lookahead && !state.gap;
}

// ---- Arguments ----

void check_list_length(const TokenList *list, const Token *name) {
  if (UNLIKELY(list->count > LONGEST_LIST))
    fatal_at(name, "macro \"%.*s\" has an argument or expansion of more than %d tokens",
             TOKEN_ARGUMENTS(name), LONGEST_LIST);
}

// Whether a `(` comes next. If not, the token that does is kept for the next read.
static bool find_opening_paren(void) {
  Token token;
  state.reading = READING_PAREN;
  read_token(&token);
  state.reading = READING_TEXT;
  if (token.kind == PUNCTUATOR_LEFT_PAREN)
    return true;
  Gap gap = token.gap > GAP_SPACED ? GAP_SPACED : token.gap;
  state.gap = gap ? join_gaps(gap, GAP_END) : GAP_NONE;
  token.gap = GAP_NONE;
  state.lookahead = token;
  state.has_lookahead =
      state.contexts.count > state.floor ? LOOKAHEAD_FROM_MACRO : LOOKAHEAD_FROM_FILE;
  return false;
}

// Tells each `(` how far away its own `)` is. Until then it holds the place, plus one, of the `(`
// around it, and `open` that of the innermost. Returns whether the token is the call's own `)`.
static inline bool match_paren(Token *first, Token *token, uint32_t *open) {
  if (token->kind == PUNCTUATOR_LEFT_PAREN) {
    token->span = *open;
    *open = token + 1 - first;
  } else if (token->kind == PUNCTUATOR_RIGHT_PAREN) {
    if (!*open)
      return true;
    Token *opening = first + *open - 1;
    *open = opening->span;
    opening->span = token - opening;
  }
  return false;
}

// Most calls lie wholly within one expansion, from which a tighter loop can copy.
static bool copy_arguments_from(Context *context, TokenList *list, uint32_t *open) {
  enum { MOST_AT_ONCE = 256 };
  Context copy = *context; // Which no store can change, so that it stays in registers.
  copy.end = copy.next + MIN(copy.end - copy.next, MOST_AT_ONCE);
  vector_reserve(list, MOST_AT_ONCE);
  Token *first = list->items, *token = first;
  bool is_closed = false;
  for (; copy.next < copy.end && !is_closed; token++) {
    copy_next_token(&copy, token);
    is_closed = match_paren(first, token, open);
  }
  context->next = copy.next;
  list->count = token - first;
  return is_closed;
}

// Copies tokens up to and including the closing `)`.
static bool copy_arguments(Invocation *invocation, Context *context) {
  TokenList *list = &invocation->written;
  *list = borrow_list();
  uint32_t open = 0;
  for (bool is_closed = context && copy_arguments_from(context, list, &open); !is_closed;) {
    Token *token = vector_extend(list);
    read_token(token);
    if (token->kind == TOKEN_END) {
      const Token *last = list->count > 1 ? token - 1 : invocation->name;
      error_at(&(Token){.line = last->line, .column = last->column + last->length},
               "unterminated argument list invoking macro \"%.*s\"",
               TOKEN_ARGUMENTS(invocation->name));
      return false;
    }
    check_list_length(list, invocation->name);
    is_closed = match_paren(list->items, token, &open);
  }
  return true;
}

// After the `(`. A call that lies within another's argument is used where it is: copying it would
// cost each level of nesting the whole of what is inside.
static bool collect_arguments(Invocation *invocation) {
  Context *context = state.contexts.count > state.floor ? &vector_last(&state.contexts) : NULL;
  if (context && !context->macro_name)
    return split_arguments(invocation, &context->next);
  state.reading = READING_ARGUMENTS;
  lexer.in_arguments = true;
  unsigned interruptions = state.interruptions;
  bool is_closed = copy_arguments(invocation, context);
  if (UNLIKELY(state.interruptions != interruptions)) // A directive may have defined more macros.
    vector_each (token, &invocation->written)
      if (token->kind == TOKEN_NAME && !token->name)
        token->name = intern_name(token_text(token));
  lexer.in_arguments = false;
  state.reading = READING_TEXT;
  const Token *first = invocation->written.items;
  return is_closed && split_arguments(invocation, &first);
}

static bool is_expandable(const Token *token) {
  return (name_at(name_of(token))->macro != NULL) & !(token->flags & NEVER_EXPANDS);
}

static bool has_macros(const MacroArgument *argument) {
  for (uint32_t i = 0; i < argument->count; i++)
    if (is_expandable(&argument->tokens[i]))
      return true;
  return false;
}

static void check_depth(unsigned depth, const Token *name) {
  if (depth > DEEPEST_ARGUMENT)
    fatal_at(name, "macro calls nested more than %d deep", DEEPEST_ARGUMENT);
  if (UNLIKELY(depth == USUAL_DEEPEST_ARGUMENT))
    allow_deep_recursion();
}

// Such as __has_attribute and _Pragma expand their own operands.
static bool compute_macro(const Macro *macro, Token *token) {
  static unsigned depth;
  check_depth(++depth, token);
  bool has_value = macro->compute(token);
  depth--;
  return has_value;
}

static void expand_argument(Invocation *invocation, MacroArgument *argument) {
  check_depth(++state.argument_depth, invocation->name);
  // A gap before an argument does not count, though it does in any argument around this one.
  Token *first = (Token *)argument->tokens;
  Gap first_gap = first->gap;
  first->gap = GAP_NONE;
  vector_push(&state.contexts, (Context){.next = first, .end = first + argument->count});

  TokenList *list = &invocation->expanded;
  if (!list->items)
    *list = borrow_list();
  argument->expanded_start = list->count;
  for (;; list->count++) {
    check_list_length(list, invocation->name);
    vector_reserve(list, list->count + 1);
    next_token(&list->items[list->count]);
    if (list->items[list->count].kind == TOKEN_END)
      break;
  }
  argument->gap_after = list->items[list->count].gap;
  argument->expanded_count = list->count - argument->expanded_start;
  state.contexts.count--;
  first->gap = first_gap;
  state.argument_depth--;
}

const Token *expanded_argument(Invocation *invocation, MacroArgument *argument) {
  if (argument->state == ARGUMENT_AS_WRITTEN) {
    argument->state = has_macros(argument) ? ARGUMENT_EXPANDED : ARGUMENT_HAS_NO_MACROS;
    argument->expanded_count = argument->count;
    if (argument->state == ARGUMENT_EXPANDED)
      expand_argument(invocation, argument);
  }
  if (argument->state == ARGUMENT_HAS_NO_MACROS || !argument->expanded_count)
    return argument->tokens;
  return invocation->expanded.items + argument->expanded_start;
}

bool is_expanding_argument(void) {
  return state.argument_depth;
}

// ---- Expansion ----

static void push_expansion(Invocation *invocation) {
  const Token *name = invocation->name;
  const Macro *macro = invocation->macro;
  TokenList owned = {0};
  Gap gap_after = GAP_NONE;
  invocation->expansion = record_expansion(macro, name);
  if (macro->needs_substitution) {
    owned = borrow_list();
    gap_after = substitute(invocation, &owned);
  }
  const Token *first = macro->needs_substitution ? owned.items : macro->body; // Never null.
  uint32_t count = macro->needs_substitution ? owned.count : macro->length;
  state.tokens_made += count + 1;
  if (UNLIKELY(state.tokens_made > MOST_TOKENS_PER_EXPANSION))
    fatal_at(&state.outermost, "expanding macro \"%.*s\" takes more than %d tokens",
             TOKEN_ARGUMENTS(&state.outermost), MOST_TOKENS_PER_EXPANSION);
  vector_reserve(&state.contexts, state.contexts.count + 1);
  state.contexts.items[state.contexts.count++] =
      (Context){first,     first + count,         name->name, name->line, name->column,
                gap_after, invocation->expansion, owned};
  name_at(name->name)->is_expanding = true;
  state.gap = name->gap;
  add_gap(gap_in_place_of(name));
}

// After the `(`.
static bool expand_call(const Token *name, Macro *macro) {
  MacroArgument few[4];
  size_t size = macro->parameter_count * sizeof(MacroArgument);
  Invocation invocation = {name, macro, size > sizeof few ? block_grow(NULL, 0, 0, size) : few};
  bool is_valid = collect_arguments(&invocation);
  if (is_valid) {
    macro->was_used = true;
    push_expansion(&invocation);
  }
  if (size > sizeof few)
    block_free(invocation.arguments, size);
  return_list(invocation.written);
  return_list(invocation.expanded);
  return is_valid;
}

// After the `(`. A macro that uses no argument, such as a disabled assert, needs no tokens of them.
static bool drop_arguments(const Macro *macro) {
  return !macro->needs_substitution && state.contexts.count == state.floor &&
         skim_arguments(macro->parameter_count);
}

// Returns false if `token` is to be delivered, perhaps as the value of a computed macro.
static __attribute__((noinline)) bool start_expansion(Token *token) {
  Macro *macro = name_at(token->name)->macro;
  if (state.contexts.count == state.floor && state.reading == READING_TEXT) {
    state.outermost = *token;
    state.outermost_has_arguments = macro->is_function_like;
    state.tokens_made = 0;
    if (!lexer.in_directive)
      expansions.count = 0;
  }
  if (macro->compute) {
    Gap gap = token->gap, own_gap = keeps_gaps() ? gap_in_place_of(token) : GAP_NONE;
    bool has_value = compute_macro(macro, token);
    if (has_value && token->kind == TOKEN_NAME) // A _Pragma that has to wait.
      return false;
    token->gap = join_gaps(has_value || !gap ? gap : GAP_END, own_gap);
    if (has_value)
      note_made_token(token->origin);
    if (state.contexts.count > state.floor) // Straight from the file, it counts as spelt there.
      token->flags |= PREDEFINED;
    state.gap = has_value ? GAP_NONE : token->gap;
    add_gap(GAP_END);
    return !has_value;
  }

  complete_macro(macro);
  if (macro->is_function_like && !find_opening_paren())
    return false;
  if (macro->is_function_like && !drop_arguments(macro))
    return expand_call(token, macro);
  macro->was_used = true;
  push_expansion(&(Invocation){.name = token, .macro = macro});
  return true;
}

void next_token(Token *token) {
  do
    read_token(token);
  while (is_expandable(token) && start_expansion(token));
}

// Most tokens come in runs that are only copied, which tight loops do faster.
static void print_plain_run(void) {
  if (state.has_lookahead)
    return;
  for (Context *context; (context = current_context());) {
    const Token *first = context->next;
    context->next = print_plain_tokens(first, context->end, context->line, state.gap);
    if (context->next > first)
      state.gap = GAP_NONE;
    if (context->next < context->end)
      return;
  }
  if (state.gap <= GAP_END && copy_plain_text(state.gap))
    state.gap = GAP_NONE;
}

void print_all_tokens(void) {
  for (Token token;; print_plain_run()) {
    read_token(&token);
    if (is_expandable(&token) && start_expansion(&token))
      continue;
    if (token.kind == TOKEN_END)
      return;
    print_token(&token);
  }
}

uint32_t line_for_macro(const Token *token) {
  return state.outermost_has_arguments ? token->line : state.outermost.line;
}

Interruption interrupt_expansion(void) {
  Interruption interruption = {state.floor, state.reading, state.gap};
  state.interruptions++;
  if (!state.contexts.count && state.reading == READING_TEXT)
    expansions.count = 0;
  state.floor = state.contexts.count;
  state.reading = READING_TEXT;
  state.gap = GAP_NONE;
  return interruption;
}

void resume_expansion(Interruption interruption) {
  while (state.contexts.count > state.floor)
    pop_context();
  state.has_lookahead = NO_LOOKAHEAD;
  state.floor = interruption.floor;
  state.reading = interruption.reading;
  state.gap = interruption.gap;
}
