// Running the turns of a loop on several cores.
#pragma once

#include "common/base/core.h"

enum { MOST_THREADS = 16 };

// The cores we may run on, at most MOST_THREADS. The variable BATON_THREADS overrides it.
unsigned thread_count(void);

// Which of parallel_for's threads this is: below thread_count(), and 0 on the main thread.
extern _Thread_local unsigned thread_index;

typedef void LoopBody(void *context, size_t index);

// Calls `body` for each index below `count`, starting them in order, and waits for all. Starting a
// thread costs about 70 microseconds, so the caller says whether the work repays it.
void parallel_for(size_t count, bool worth_threads, LoopBody *body, void *context);

// Lets the main thread's stack grow as large as that of the others, for deeply nested input.
void allow_deep_recursion(void);

// Lets it grow as far as the system allows.
void allow_endless_recursion(void);
