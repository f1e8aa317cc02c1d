// Memory for the length of one pass.
#pragma once

#include "common/base/vector.h"

extern _Thread_local Arena scratch_arena;

#define SCRATCH(Type, count) ARENA_ARRAY(&scratch_arena, Type, count)
#define PER_VALUE(Type, function) SCRATCH(Type, (function)->instructions.count)
#define PER_BLOCK(Type, function) SCRATCH(Type, (function)->blocks.count)
#define scratch_push(vector, ...) vector_push_in(&scratch_arena, vector, __VA_ARGS__)
#define scratch_resize(vector, count) vector_resize_in(&scratch_arena, vector, count)
