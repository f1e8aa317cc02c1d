// The text handling under macros and repeats: splitting arguments, and putting them in a body.
#include "as/macro_text.h"

#include "as/expression.h"
#include "as/scan.h"

bool alternate_macros;

static Arena argument_arena;

void forget_arguments(void) {
  arena_reset(&argument_arena);
}

// These can start an x86 operand, so `a -b` is two arguments while `a + b` is one.
static bool is_like_name(char character) {
  return is_name_character(character) || (character && strchr("*%-([{}", character));
}

static bool space_matters(char before, char after) {
  bool starts_word = is_like_name(after) || after == '\\' || after == '"' || after == '\'';
  return starts_word && (is_like_name(before) || before == '"');
}

Text squeeze_spaces(Text text) {
  static Buffer result;
  result.length = 0;
  const char *end = text.bytes + text.length;
  for (const char *from = text.bytes, *next; from < end; from = next) {
    if (is_space(*from)) {
      next = after_spaces(from);
      if (result.length && next < end && space_matters(from[-1], *next))
        put_char(&result, ' ');
    } else {
      next = *from == '"' || *from == '\'' ? MIN(skip_quoted(from), end) : from + 1;
      put_text(&result, text_between(from, next));
    }
  }
  memset(buffer_reserve(&result, sizeof(__m128i)), 0, sizeof(__m128i));
  return buffer_text(&result);
}

const char *after_separator(const char *text) {
  text = after_spaces(text);
  return after_spaces(text + (*text == ','));
}

// "text", where a doubled quote is one; in alternate mode also <text>, where ! quotes a character.
static const char *take_quoted(const char *from, Buffer *to) {
  char open = *from++, close = open == '<' ? '>' : open;
  for (unsigned depth = 0; *from; put_char(to, *from++)) {
    if (alternate_macros && from[0] == '!' && from[1])
      from++;
    else if (open != '<' && from[0] == '\\' && from[1])
      put_char(to, *from++);
    else if (open == '<' && *from == '<')
      depth++;
    else if (open != '<' && from[0] == close && from[1] == close)
      from++;
    else if (*from == close && !depth--)
      return from + 1;
  }
  return from;
}

static const char *take_plain(const char *from, Buffer *to) {
  const char *start = from;
  for (unsigned depth = 0; *from && *from != ',' && (depth || *from != ' ');) {
    if (alternate_macros && *from == '<')
      break;
    depth += *from == '(' || *from == '[';
    depth -= depth && (*from == ')' || *from == ']');
    from = *from == '"' || *from == '\'' ? skip_quoted(from) : from + 1;
  }
  put_text(to, text_between(start, from));
  return from;
}

static const char *take_number(const char *from, Buffer *to) {
  const char *resume = cursor;
  cursor = from;
  put_signed(to, parse_absolute());
  SWAP(cursor, resume);
  return resume;
}

Text take_argument(const char **text) {
  static Buffer value;
  const char *from = *text;
  value.length = 0;
  if (alternate_macros && *from == '%') {
    from = take_number(from + 1, &value);
  } else if (*from == '"' || (alternate_macros && (*from == '<' || *from == '\''))) {
    bool keeps_quotes = alternate_macros && *from != '<';
    put_string(&value, keeps_quotes ? "\"" : "");
    from = take_quoted(from, &value);
    put_string(&value, keeps_quotes ? "\"" : "");
  } else {
    from = take_plain(from, &value);
  }
  *text = from;
  return (Text){arena_copy(&argument_arena, value.bytes, value.length), value.length};
}

static const Parameter *find_parameter(const ParameterVector *parameters, Text name) {
  vector_each (parameter, parameters)
    if (text_equal(parameter->name, name))
      return parameter;
  return NULL;
}

// LOCAL name, name
static const char *declare_locals(const char *from, ParameterVector *parameters) {
  static unsigned count;
  for (from = after_spaces(from); is_name_start(*from); from = after_separator(after_name(from)))
    vector_push(parameters, (Parameter){text_between(from, after_name(from)),
                                        .value = text_of(format_string(".LL%04x", ++count))});
  return from;
}

// `from` is after a backslash.
static const char *substitute_escape(Buffer *out, const char *from,
                                     const ParameterVector *parameters, uint64_t serial) {
  if (*from == '@') {
    put_unsigned(out, serial);
    return from + 1;
  }
  const char *close = *from == '(' ? from + strcspn(from, ")\n") : from;
  if (*from == '(' && *close == ')') {
    put_text(out, text_between(from + 1, close));
    return close + 1;
  }
  const char *end = is_name_start(*from) ? after_name(from) : from;
  const Parameter *parameter = find_parameter(parameters, text_between(from, end));
  put_text(out, parameter ? parameter->value : text_between(from - 1, end));
  return end + (parameter && *end == '\'');
}

// A parameter with no backslash, as alternate mode has it; an & may join it to the text around.
static const char *substitute_word(Buffer *out, const char *from, ParameterVector *parameters,
                                   bool starts_line) {
  const char *start = from + (*from == '&'), *end = after_name(start);
  Text word = text_between(start, end);
  if (starts_line && is_word(word, "local") && is_space(*end))
    return declare_locals(end, parameters);
  const Parameter *parameter = find_parameter(parameters, word);
  put_text(out, parameter ? parameter->value : text_between(from, end));
  return end + (parameter && *end == '&');
}

void substitute(Buffer *out, Text body, ParameterVector *parameters, uint64_t serial) {
  const char *from = body.bytes, *end = from + body.length, *line = after_spaces(from);
  while (from < end) {
    check_expansion_size(out->length);
    if (*from == '\\') {
      from = substitute_escape(out, from + 1, parameters, serial);
    } else if (!alternate_macros) {
      const char *next = memchr(from, '\\', end - from) ?: end;
      put_text(out, text_between(from, next));
      from = next;
    } else if (is_name_character(*from) || *from == '&') {
      from = substitute_word(out, from, parameters, from == line);
    } else {
      line = *from == '\n' || *from == ';' ? after_spaces(from + 1) : line;
      put_char(out, *from++);
    }
  }
}
