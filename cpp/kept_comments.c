// Spelling a comment as GNU cpp prints it.
#include "cpp/kept_comments.h"

#include "cpp/comments.h"
#include "cpp/lexer.h"

// How many characters are taken up by splices, from the start of the logical line to `cursor`.
static size_t count_spliced_before(const char *cursor) {
  size_t count = 0;
  for (const char *newline; (newline = memrchr(source.start, '\n', cursor - source.start));) {
    cursor = splice_ending_at(newline);
    if (!cursor)
      break;
    count += newline + 1 - cursor;
  }
  return count;
}

// GNU cpp removes a line's splices by sliding its text down, and prints a comment from that buffer.
// So after a line that lost some characters, as many from its old end are printed again.
static void put_without_splices(Buffer *out, Text comment) {
  const char *end = comment.bytes + comment.length;
  size_t removed = 0;
  bool is_first_line = true;
  for (const char *cursor = comment.bytes; cursor < end;) {
    unsigned splice = splice_length(cursor);
    removed += splice;
    cursor += splice;
    if (splice)
      continue;
    put_char(out, *cursor);
    if (*cursor++ != '\n')
      continue;
    removed += is_first_line ? count_spliced_before(comment.bytes) : 0;
    if (!memmem(cursor - removed, removed, "*/", 2)) // That would end the comment early.
      put_bytes(out, cursor - removed, removed);
    removed = 0;
    is_first_line = false;
  }
}

// Within a macro, a `//` comment would swallow whatever followed the expansion.
static void make_block_comment(Buffer *comment) {
  char *bytes = comment->bytes;
  for (size_t i = 2; i < comment->length; i++)
    if (bytes[i] == '/' &&
        (bytes[i - 1] == '*' || (i + 1 < comment->length && bytes[i + 1] == '*')))
      bytes[i] = '|';
  bytes[1] = '*';
  put_string(comment, "*/");
}

Text spell_comment(Text comment) {
  static Buffer copy;
  copy.length = 0;
  put_without_splices(&copy, comment);
  if (copy.bytes[1] == '/' && (lexer.in_directive || lexer.in_arguments))
    make_block_comment(&copy);
  return padded_copy(buffer_text(&copy));
}
