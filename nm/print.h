// Printing symbols, and the headings above them, in each format.
#pragma once

#include "nm/order.h"

void print_archive_heading(const char *path, const Archive *archive);
void print_object_heading(const Object *object);
void print_symbols(Object *object, Lineup lineup);
