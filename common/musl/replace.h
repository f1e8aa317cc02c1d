// Declaring a function that takes the place of one of musl's.
#pragma once

#include "common/base/core.h"

// Under their own names, the compiler would take these for its builtins and drop them as unused.
#define REPLACES(name) __asm__(#name) __attribute__((used))
