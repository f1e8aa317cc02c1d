// Asking early for memory that will soon be read.
#pragma once

// GCC takes a function that only prefetches to have no effect, and drops the calls that it has not
// yet inlined. The empty statement gives it one.
static inline void prefetch(const void *address) {
  __builtin_prefetch(address);
  __asm__ volatile("");
}
