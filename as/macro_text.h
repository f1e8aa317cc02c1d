// The text handling under macros and repeats: splitting arguments, and putting them in a body.
#pragma once

#include "common/base/buffer.h"
#include "common/base/vector.h"

// .altmacro: parameters need no backslash, <text> quotes, %expression passes a number, and LOCAL
// makes fresh names.
extern bool alternate_macros;

typedef struct {
  Text name, value;
  bool is_required, takes_rest;
} Parameter;

typedef Vector(Parameter) ParameterVector;

// Keeps only the spaces that could separate two arguments, as GNU as does to every line before it
// looks at it. The result is terminated, and lasts until the next call.
Text squeeze_spaces(Text text);

// Takes one argument from squeezed text, without its quotes. It lasts until forget_arguments.
Text take_argument(const char **text);
void forget_arguments(void);

// Steps over a space or a comma, or both.
const char *after_separator(const char *text);

// Appends `body`, with the parameters replaced and \@ replaced by `serial`.
void substitute(Buffer *out, Text body, ParameterVector *parameters, uint64_t serial);
