// Conditional assembly: the .if family.
#pragma once

typedef enum {
  IF_NOT_ZERO,
  IF_NEGATIVE,
  IF_POSITIVE,
  IF_DEFINED,
  IF_BLANK,
  IF_SAME_TEXT,
  IF_SAME_STRING,
  IF_NEGATED = 8, // Added to any of the others.
} Condition;

void directive_if(int condition);
void directive_else(int has_condition);
void directive_endif(int unused);

// Closes the conditionals of sources that .exitm or .end has left.
void close_conditionals_from_depth(unsigned source_depth);
void check_conditionals_closed(void);
