// For -l: where in the source each symbol is defined or, if it is undefined, first used.
#pragma once

#include "nm/order.h"

typedef struct {
  const char *path; // Null if the place is not known.
  uint32_t line;
} Place;

// One for each symbol of the lineup.
const Place *find_places(Object *object, Lineup lineup);
