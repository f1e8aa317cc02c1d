// A statement that looks as though an `if`, `else` or loop guarded it, when it does not.
//
// The preprocessed text keeps the column at which each line starts, so most statements are cleared
// without opening the user's file.
#include "cc1/front/warnings/checks.h"
#include "cc1/origin.h"

enum { TAB_WIDTH = 8, DEEPEST_INDENTATION = 200, LONGEST_GUARDED = 4 * KIB };

// The token's column in the preprocessed text if it starts a line there, and otherwise 0.
static uint32_t leading_column(Position position) {
  const char *at = text_at(position);
  for (uint32_t column = 1; column < MIN(position, DEEPEST_INDENTATION); column++)
    if (*--at != ' ')
      return *at == '\n' ? column : 0;
  return 0;
}

static bool share_line(Position first, Position second) {
  return !memchr(text_at(first), '\n', second - first);
}

static bool deserves_a_look(Position guard, Position body, Position next) {
  if (next < body || next - guard > LONGEST_GUARDED)
    return false;
  if (share_line(body, next))
    return leading_column(guard) || leading_column(body);
  if (*text_at(body) == ';' && share_line(guard, body))
    return leading_column(guard) &&
           leading_column(next) + (token.kind == TOKEN_LEFT_BRACE) > leading_column(guard);
  return leading_column(body) && leading_column(body) == leading_column(next) &&
         leading_column(body) != leading_column(guard);
}

// How far in a line's first token is, as an editor shows it.
static uint32_t indentation_of(const char *file, uint32_t number) {
  Text line = read_source_line(file, number);
  uint32_t width = 0;
  for (size_t index = 0; index < line.length; index++) {
    if (line.bytes[index] != ' ' && line.bytes[index] != '\t')
      return width;
    width += line.bytes[index] == '\t' ? TAB_WIDTH - width % TAB_WIDTH : 1;
  }
  return UINT32_MAX;
}

static bool misleads(Place guard, Place body, Place next) {
  if (guard.file != next.file || guard.line > body.line || body.line > next.line)
    return false;
  if (body.line == next.line)
    return true;
  uint32_t outer = indentation_of(guard.file, guard.line);
  uint32_t inner = indentation_of(next.file, next.line);
  // A directive or a label between them shows that the two do not belong together.
  for (uint32_t line = body.line + 1; line < next.line; line++)
    if (indentation_of(next.file, line) < inner)
      return false;
  if (guard.line == body.line)
    return inner + (token.kind == TOKEN_LEFT_BRACE) > outer;
  return inner > outer && inner == indentation_of(body.file, body.line);
}

static bool are_in_one_call(Origin a, Origin b) {
  return a.macro_place.line == b.macro_place.line && a.macro_place.column == b.macro_place.column;
}

static void check_macro_statements(Position guard, Position body, Origin inner, Origin next) {
  Origin end = find_origin(previous_token_end - 1);
  if (may_be_in_macro(guard) || end.is_argument || !are_in_one_call(inner, next) ||
      !are_in_one_call(inner, end))
    return;
  if (warning_at(WARN_MULTISTATEMENT_MACROS, body, "macro expands to multiple statements"))
    note_at(guard, "some parts of macro expansion are not guarded by this '%.*s' clause",
            (int)token_length_at(guard), text_at(guard));
}

void check_indentation(Position guard, Position body) {
  TokenKind kind = token.kind;
  Position next = token.position;
  if (*text_at(body) == '{' || kind == TOKEN_RIGHT_BRACE || kind == TOKEN_ELSE ||
      kind == TOKEN_SEMICOLON || kind == TOKEN_END || !deserves_a_look(guard, body, next) ||
      !(would_warn(WARN_MISLEADING_INDENTATION, guard) ||
        would_warn(WARN_MULTISTATEMENT_MACROS, guard)))
    return;
  Origin inner = find_origin(body), after = find_origin(next);
  if (inner.macro.length && after.macro.length)
    check_macro_statements(guard, body, inner, after);
  if (!inner.is_known || !after.is_known || inner.macro.length || after.macro.length ||
      may_be_in_macro(guard) || !misleads(find_origin(guard).place, inner.place, after.place))
    return;
  Text keyword = {text_at(guard), token_length_at(guard)};
  if (warning_at(WARN_MISLEADING_INDENTATION, guard, "this '%.*s' clause does not guard...",
                 TEXT_ARGUMENTS(keyword)))
    note_at(next,
            "...this statement, but the latter is misleadingly indented as if it were guarded by "
            "the '%.*s'",
            TEXT_ARGUMENTS(keyword));
}
