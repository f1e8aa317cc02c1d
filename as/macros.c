// Macros and repeated blocks: each builds a text, which is then read like a file.
#include "as/macros.h"

#include "as/conditionals.h"
#include "as/diagnostics.h"
#include "as/expression.h"
#include "as/line_cache.h"
#include "as/macro_text.h"
#include "as/scan.h"
#include "as/statements.h"
#include "common/base/names.h"

typedef struct {
  Text text;
  SourceLine origin;
} Body;

typedef struct {
  bool is_defined;
  ParameterVector parameters; // With their defaults.
  Body body;
} Macro;

bool any_macros;
static NameTable macro_names; // In lower case.
static Vector(Macro) macros;
static uint64_t invocations;

static bool is_any_word(Text word, const char *const *words) {
  while (*words && !is_word(word, *words))
    words++;
  return *words;
}

// Takes the statements after this one, up to the directive that closes it.
static Body take_body(bool is_macro) {
  static const char *const macro_openers[] = {".macro", NULL};
  static const char *const repeat_openers[] = {".rept", ".rep",   ".irp", ".irpc",
                                               ".irep", ".irepc", NULL};
  const char *closer = is_macro ? ".endm" : ".endr", *start = find_statement_end(cursor);
  Body body = {.origin = source_line};
  if (*start == '#')
    start += strcspn(start, "\n");
  body.origin.line += *start == '\n';
  start += *start != '\0';
  for (unsigned depth = 1; depth;) {
    Text name = skip_to_directive();
    if (!name.length) {
      error_at(body.origin, "missing %s for the block that starts here", closer);
      stop_if_source_errors();
    }
    depth += is_any_word(name, is_macro ? macro_openers : repeat_openers) - is_word(name, closer);
  }
  body.text = text_between(start, statement_start);
  return body;
}

static Macro *find_macro(Text name, bool may_add) {
  static Buffer lower;
  lower.length = 0;
  for (size_t i = 0; i < name.length; i++)
    put_char(&lower, lower_case(name.bytes[i]));
  uint32_t number = name_table_find(&macro_names, buffer_text(&lower));
  if (number == NO_NAME && may_add) {
    number = name_table_intern(&macro_names, scannable_copy(buffer_text(&lower)));
    vector_push(&macros, (Macro){0});
  }
  return number == NO_NAME ? NULL : &macros.items[number];
}

// name, name=default, name:req, name:vararg
static ParameterVector parse_parameters(const char *text) {
  ParameterVector parameters = {0};
  for (text = after_separator(text); *text; text = after_separator(text)) {
    Parameter parameter = {.name = text_between(text, after_name(text))};
    if (!parameter.name.length)
      reject("Bad parameter list for macro");
    text += parameter.name.length;
    if (*text == ':') {
      Text qualifier = text_between(text + 1, after_name(text + 1));
      text += 1 + qualifier.length;
      parameter.is_required = is_word(qualifier, "req");
      parameter.takes_rest = is_word(qualifier, "vararg");
      if (!parameter.is_required && !parameter.takes_rest)
        reject("`%.*s' is not a valid parameter qualifier", TEXT_ARGUMENTS(qualifier));
    }
    if (*text == '=') {
      text++;
      parameter.value = text_of(text_to_string(take_argument(&text)));
    }
    vector_push(&parameters, parameter);
  }
  return parameters;
}

void directive_macro(int unused) {
  (void)unused;
  Text name = scan_word(), header = take_rest_of_statement();
  Body body = take_body(true);
  if (!name.length)
    reject("Missing macro name");
  Macro *macro = find_macro(name, true);
  if (macro->is_defined)
    reject("Macro `%.*s' was already defined", TEXT_ARGUMENTS(name));
  body.text = lasting_text(body.text);
  *macro = (Macro){true, parse_parameters(scannable_copy(squeeze_spaces(header)).bytes), body};
  any_macros = true;
  forget_lines(); // Its name may be that of an instruction or a prefix.
}

void directive_purgem(int unused) {
  (void)unused;
  do {
    Text name = parse_name();
    Macro *macro = find_macro(name, false);
    if (macro && macro->is_defined)
      macro->is_defined = false;
    else
      warning("Attempt to purge non-existing macro `%.*s'", TEXT_ARGUMENTS(name));
  } while (accept(','));
}

static Parameter *parameter_named(ParameterVector *parameters, Text name, Text macro) {
  vector_each (parameter, parameters)
    if (text_equal(parameter->name, name))
      return parameter;
  reject("Parameter named `%.*s' does not exist for macro `%.*s'", TEXT_ARGUMENTS(name),
         TEXT_ARGUMENTS(macro));
}

static void bind_arguments(ParameterVector *parameters, const char *text, Text macro) {
  bool has_keyword = false;
  for (uint32_t position = 0; *text; text = after_separator(text)) {
    const char *end = after_name(text);
    Parameter *parameter;
    if (is_name_start(*text) && end[0] == '=' && end[1] != '=') {
      parameter = parameter_named(parameters, text_between(text, end), macro);
      text = end + 1;
      has_keyword = true;
    } else if (has_keyword) {
      reject("can't mix positional and keyword arguments");
    } else if (position < parameters->count) {
      parameter = &parameters->items[position++];
    } else {
      reject("too many positional arguments");
    }
    bool takes_rest = parameter->takes_rest && !has_keyword;
    Text value = takes_rest ? text_of(text) : take_argument(&text);
    text += takes_rest ? value.length : 0;
    if (value.length)
      parameter->value = value;
  }
  vector_each (parameter, parameters)
    if (parameter->is_required && !parameter->value.length)
      reject("Missing value for required parameter `%.*s' of macro `%.*s'",
             TEXT_ARGUMENTS(parameter->name), TEXT_ARGUMENTS(macro));
}

bool invoke_macro(Text name) {
  static ParameterVector bound;
  const Macro *macro = find_macro(name, false);
  if (!macro || !macro->is_defined)
    return false;
  forget_arguments();
  bound.count = 0;
  vector_each (parameter, &macro->parameters)
    vector_push(&bound, *parameter);
  bind_arguments(&bound, squeeze_spaces(take_rest_of_statement()).bytes, name);
  Buffer text = {0};
  substitute(&text, macro->body.text, &bound, invocations++);
  push_expansion(SOURCE_MACRO, text, 1, macro->body.origin);
  return true;
}

void directive_exitm(int unused) {
  (void)unused;
  if (leave_expansion())
    close_conditionals_from_depth(source_depth());
  else
    warning("ignoring macro exit outside a macro definition.");
}

void directive_stray_end(int is_macro) {
  warning(".end%s encountered without preceding %s", is_macro ? "m" : "r",
          is_macro ? ".macro" : ".rept, .irp, or .irpc");
}

void directive_altmacro(int is_on) {
  alternate_macros = is_on;
}

void directive_rept(int unused) {
  (void)unused;
  Value count = reduce(parse_expression());
  if (!is_constant(count) || count.addend < 0) {
    error("the count for .rept must be a number that is not negative");
    count.addend = 0;
  }
  Body body = take_body(false);
  Buffer text = {0};
  put_text(&text, body.text);
  push_expansion(SOURCE_REPEAT, text, count.addend, body.origin);
}

// Spaces count only between quotes, and the quotes themselves do not.
static Text take_character(const char **text, bool *is_quoted) {
  for (; **text == '"' || (**text == ' ' && !*is_quoted); ++*text)
    *is_quoted ^= **text == '"';
  Text character = {*text, **text != '\0'};
  for (*text += character.length; **text == '"'; ++*text)
    *is_quoted = !*is_quoted;
  return character;
}

// .irp name, value, value   or   .irpc name, characters
void directive_irp(int is_by_character) {
  static ParameterVector bound;
  Text name = scan_word(), header = take_rest_of_statement();
  Body body = take_body(false);
  if (!name.length)
    reject("missing model parameter");
  const char *values = after_separator(squeeze_spaces(header).bytes);
  Buffer text = {0};
  bool is_quoted = false;
  do {
    forget_arguments();
    Text value = is_by_character ? take_character(&values, &is_quoted) : take_argument(&values);
    values = is_by_character ? values : after_separator(values);
    bound.count = 0;
    vector_push(&bound, (Parameter){name, .value = value});
    substitute(&text, body.text, &bound, invocations);
    put_char(&text, '\0');
  } while (*values);
  push_expansion(SOURCE_REPEAT, text, 1, body.origin);
}
