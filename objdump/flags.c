// Naming the bits that are set in a word.
#include "objdump/flags.h"

void put_flags(Buffer *out, uint32_t flags, const FlagName *names) {
  for (bool is_first = true; names->flag; names++) {
    if (flags & names->flag) {
      put_text(out, is_first ? TEXT("") : TEXT(", "));
      put_string(out, names->name);
      is_first = false;
    }
  }
}

void json_flags(Buffer *out, uint32_t flags, const FlagName *names) {
  put_string(out, ",\"flags\":[");
  for (const char *separator = ""; names->flag; names++) {
    if (flags & names->flag) {
      put_format(out, "%s\"%s\"", separator, names->name);
      separator = ",";
    }
  }
  put_char(out, ']');
}
