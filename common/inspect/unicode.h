// Showing names that hold more than ASCII, as --unicode asks.
#pragma once

#include "common/base/buffer.h"

typedef enum {
  UNICODE_AS_IS,
  UNICODE_INVALID,   // {0xc3a9}
  UNICODE_HEX,       // <0xc3a9>
  UNICODE_ESCAPE,    // \u00e9
  UNICODE_HIGHLIGHT, // The same, and in red on a terminal.
} UnicodeStyle;

// An unknown word is fatal.
UnicodeStyle unicode_style_named(const char *word);

// The length of the UTF-8 character of several bytes that `text` starts with; 0 if there is none.
size_t decode_character(Text text, uint32_t *code);

// Rewrites what was appended since the buffer's length was `start`.
void restyle_unicode(Buffer *out, size_t start, UnicodeStyle style);
