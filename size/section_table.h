// size -A: a table of each object's sections.
#pragma once

#include "common/inspect/object.h"

void print_section_table(Object *object);
