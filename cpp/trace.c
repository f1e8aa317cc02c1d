// Following a token back through the macros that it came from.
#include "cpp/trace.h"

#include "cpp/messages.h"
#include "cpp/source.h"

ExpansionVector expansions;

static const Expansion *expansion_of(const Token *token) {
  bool is_recorded = token->expansion && token->expansion <= expansions.count;
  return is_recorded ? &expansions.items[token->expansion - 1] : NULL;
}

bool find_in_body(const Macro *macro, const char *spelling, Place *place) {
  for (uint32_t i = 0; i < macro->length && !macro->is_predefined; i++) {
    const Token *token = &macro->body[i];
    if (token->spelling == spelling) {
      *place = (Place){macro->place.file, token->line, token->line ? token->column : 0};
      return true;
    }
  }
  return false;
}

static bool find_in_file(const char *spelling, Place *place) {
  const char *start = source.start;
  if ((uintptr_t)spelling - (uintptr_t)start >= (size_t)(source.cursor - start))
    return false;
  const char *newline = memrchr(start, '\n', spelling - start);
  *place = (Place){source.name, source.line, spelling - (newline ? newline + 1 : start) + 1};
  for (const char *cursor = spelling; cursor < source.line_start; cursor++)
    place->line -= *cursor == '\n';
  return true;
}

bool find_spelling(const Token *token, Place *place) {
  const Expansion *expansion = expansion_of(token);
  return (expansion && find_in_body(expansion->macro, token->spelling, place)) ||
         find_in_file(token->spelling, place);
}

void note_expansions(const Token *token) {
  Token use = *token;
  for (const Expansion *expansion; (expansion = expansion_of(&use));) {
    use = (Token){expansion->name, expansion->name_length, .expansion = expansion->outer};
    Place place;
    if (find_spelling(&use, &place))
      note_token_at(place, use.length, "in expansion of macro '%.*s'", TOKEN_ARGUMENTS(&use));
  }
}
