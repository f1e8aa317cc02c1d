// Byte-order marks, line ends and trigraphs.
#include "cpp/file_text.h"

#include "common/base/bytes.h"
#include "common/base/input.h"
#include "common/c/diagnostic.h"
#include "cpp/options.h"

char trigraph_at(const char *cursor) {
  static const char thirds[] = "=/'()!<>-", meanings[] = "#\\^[]|{}~";
  const char *third =
      cursor[0] == '?' && cursor[1] == '?' && cursor[2] ? strchr(thirds, cursor[2]) : NULL;
  return third ? meanings[third - thirds] : 0;
}

// Slides the text down over what each replacement saves, and returns its new end.
static char *replace_each(char *start, char *end, char first) {
  char *to = (char *)find_character(start, end, first);
  for (char *from = to; from < end;) {
    char meaning = first == '\r' ? '\n' : trigraph_at(from);
    *to++ = meaning ?: *from;
    from += first == '\r' ? 1 + (from[1] == '\n') : meaning ? 3 : 1;
    size_t run = find_character(from, end, first) - from;
    if (to != from)
      memmove(to, from, run);
    to += run;
    from += run;
  }
  memset(to, 0, end - to);
  return to;
}

Text clean_file_text(const char *path, Text contents) {
  const char *problem = accept_source_text(&contents);
  if (problem)
    print_diagnostic(&(Diagnostic){SEVERITY_FATAL, .place = {path}, .message = problem});
  char *start = (char *)contents.bytes;
  char *end = replace_each(start, start + contents.length, '\r');
  if (options.has_trigraphs)
    end = replace_each(start, end, '?');
  if (end > start && end[-1] != '\n')
    *end++ = '\n';
  return text_between(start, end);
}
