// Characters that word processors and web pages put in place of plain ones.
#include "common/base/look_alikes.h"

// The closing single quotation mark is left out: it is also the apostrophe of ordinary names.
static const struct {
  const char *bytes, *name;
} look_alikes[] = {
    {"\u00a0", "a no-break space"},
    {"\u201c", "a curly quotation mark"},
    {"\u201d", "a curly quotation mark"},
    {"\u2018", "a curly quotation mark"},
};

const char *find_look_alike(Text text) {
  for (size_t i = 0; i < COUNT_OF(look_alikes); i++)
    if (memmem(text.bytes, text.length, look_alikes[i].bytes, strlen(look_alikes[i].bytes)))
      return look_alikes[i].name;
  return NULL;
}

const char *find_look_alike_in_line(const char *start) {
  enum { LONGEST_SEARCH = 1000 };
  size_t length = strnlen(start, LONGEST_SEARCH);
  return find_look_alike(text_between(start, memchr(start, '\n', length) ?: start + length));
}
