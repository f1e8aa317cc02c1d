// What the words of a row say: its encoding and its notes.
#pragma once

#include "common/x86/generator/table.h"

// A way to encode a row.
typedef struct {
  const char *name;
  Encoding encoding;
  unsigned vector_size;
} Variant;

enum { VARIANT_COUNT = 10 };
extern const Variant variants[VARIANT_COUNT];

enum { W_IGNORED = -1 };

// What a row's words say, beyond what goes straight into the form.
typedef struct {
  Form form;
  const char *att_name;
  uint8_t bytes[5];
  unsigned byte_count;
  unsigned variants; // A bit for each.
  int w, evex_w;
  unsigned element_size, fixed_size;
  bool is_sized, is_narrow, is_stack, broadcasts, is_elementwise, has_intel_suffix;
} Description;

Description describe_row(const Row *row);
