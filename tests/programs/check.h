// What the self-checking programs share. Each exits with 0 only if every CHECK held.
#pragma once

int printf(const char *, ...);

static int failures;

#define CHECK(...)         \
  ((__VA_ARGS__) ? (void)0 \
                 : (void)(failures++, printf("%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__)))

// Hides a value from constant folding, so that the generated code is what gets tested.
#define OPAQUE(value)                             \
  (__extension__({                                \
    volatile __typeof__(value) opaque_ = (value); \
    opaque_;                                      \
  }))

#define HAS_TYPE(expression, type) _Generic((expression), type : 1, default : 0)
