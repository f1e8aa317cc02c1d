// --symbols and --diff: what takes the room in a file, and what has grown since another.
#pragma once

#include "common/inspect/object.h"

typedef enum { SIDE_OLD, SIDE_NEW } Side;

// Forgets what has been counted.
void start_breakdown(void);

// Counts an object's loaded sections and their symbols. --symbols uses only the new side.
void add_to_breakdown(Object *object, Side side);

// Prints what was counted, under the name of `path`.
void print_breakdown(const char *path);
