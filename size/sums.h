// size -B and -G: a line of sums for each object.
#pragma once

#include "common/inspect/object.h"

void print_sums(Object *object);
void print_total_sums(void);
