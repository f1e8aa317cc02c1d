// Conditional assembly: the .if family.
#include "as/conditionals.h"

#include "as/diagnostics.h"
#include "as/expression.h"
#include "as/listing.h"
#include "as/macro_text.h"
#include "as/scan.h"
#include "as/statements.h"

// One whose chosen branch is being assembled. The other branches are skipped as soon as met.
typedef struct {
  SourceLine where;
  unsigned source_depth;
  bool has_seen_else;
} Conditional;

static Vector(Conditional) conditionals;

// For .ifc: text in single quotes, or else up to `end`.
static Text take_compared_text(Text *rest, char end) {
  const char *start = rest->bytes, *limit = start + rest->length;
  const char *close =
      rest->length && *start == '\'' ? memchr(start + 1, '\'', rest->length - 1) : NULL;
  const char *stop = memchr(close ?: start, end, limit - (close ?: start)) ?: limit;
  *rest = text_between(stop + (stop < limit), limit);
  return text_between(start, stop);
}

static bool are_same_text(void) {
  Text rest = squeeze_spaces(take_rest_of_statement());
  if (!memchr(rest.bytes, ',', rest.length))
    error("bad format for ifc or ifnc");
  Text first = take_compared_text(&rest, ',');
  return text_equal(first, take_compared_text(&rest, '\0'));
}

static bool are_same_string(void) {
  Buffer strings = {0};
  parse_string(&strings);
  size_t length = strings.length;
  expect(',');
  parse_string(&strings);
  bool are_same = strings.length == 2 * length &&
                  text_ends_with(buffer_text(&strings), (Text){strings.bytes, length});
  buffer_free(&strings);
  return are_same;
}

static bool test(Condition condition) {
  if (condition == IF_BLANK)
    return !take_rest_of_statement().length;
  if (condition == IF_SAME_TEXT)
    return are_same_text();
  if (condition == IF_SAME_STRING)
    return are_same_string();
  if (condition == IF_DEFINED) {
    SymbolId id = find_symbol(parse_name());
    return id && symbol_at(id)->kind != SYMBOL_UNDEFINED && symbol_at(id)->kind != SYMBOL_REGISTER;
  }
  Value value = reduce(parse_expression());
  if (!is_constant(value))
    error("non-constant expression in \".if\" statement");
  return condition == IF_NEGATIVE   ? value.addend < 0
         : condition == IF_POSITIVE ? value.addend > 0
                                    : value.addend != 0;
}

// Skips to the next branch that holds, if `wants_branch`, or else to the end of the conditional.
static void skip_branches(bool wants_branch) {
  list_skipping(true);
  for (unsigned depth = 0;;) {
    Text name = skip_to_directive();
    if (!name.length)
      break;
    if (name.length >= 3 && is_word((Text){name.bytes, 3}, ".if")) {
      depth++;
    } else if (is_word(name, ".endif") || is_word(name, ".endc")) {
      if (!depth--) {
        conditionals.count--;
        break;
      }
    } else if (!depth && wants_branch) {
      bool is_else = is_word(name, ".else") || is_word(name, ".elsec");
      vector_last(&conditionals).has_seen_else |= is_else;
      if (is_else || (is_word(name, ".elseif") && test(IF_NOT_ZERO)))
        break;
    }
  }
  list_skipping(false);
}

void directive_if(int condition) {
  vector_push(&conditionals, (Conditional){source_line, .source_depth = source_depth()});
  bool holds = test(condition & ~IF_NEGATED) != !!(condition & IF_NEGATED);
  if (!holds && at_statement_end())
    skip_branches(true);
}

void directive_else(int has_condition) {
  const char *name = has_condition ? ".elseif" : ".else";
  if (!conditionals.count)
    reject("\"%s\" without matching \".if\"", name);
  if (vector_last(&conditionals).has_seen_else)
    error("\"%s\" after \".else\"", name);
  skip_branches(false);
}

void directive_endif(int unused) {
  (void)unused;
  if (!conditionals.count)
    reject("\".endif\" without \".if\"");
  conditionals.count--;
}

void close_conditionals_from_depth(unsigned source_depth) {
  while (conditionals.count && vector_last(&conditionals).source_depth >= source_depth)
    conditionals.count--;
}

void check_conditionals_closed(void) {
  if (conditionals.count)
    error_at(vector_last(&conditionals).where,
             "end of file inside the conditional that starts here");
}
