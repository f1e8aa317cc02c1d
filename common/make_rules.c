// Writing rules for make.
#include "common/make_rules.h"

#include "common/base/buffer.h"
#include "common/base/message.h"

const char *quote_for_make(const char *name) {
  if (!name[strcspn(name, " \t\n$#")])
    return name;
  Buffer quoted = {0};
  for (size_t backslashes = 0; *name; backslashes = *name++ == '\\' ? backslashes + 1 : 0) {
    if (*name == '\n')
      fatal("error: make cannot name a file that has a newline in its name");
    if (*name == ' ' || *name == '\t')
      put_repeated(&quoted, '\\', backslashes + 1);
    else if (*name == '$' || *name == '#')
      put_char(&quoted, *name == '$' ? '$' : '\\');
    put_char(&quoted, *name);
  }
  put_char(&quoted, '\0');
  return quoted.bytes;
}
