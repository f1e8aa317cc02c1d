// Showing names that hold more than ASCII.
#include "common/inspect/unicode.h"

#include "common/base/message.h"
#include "common/c/characters.h"

#include <unistd.h>

UnicodeStyle unicode_style_named(const char *word) {
  static const struct {
    const char *word, *letter;
    UnicodeStyle style;
  } styles[] = {
      {"default", "d", UNICODE_AS_IS},   {"locale", "l", UNICODE_AS_IS},
      {"invalid", "i", UNICODE_INVALID}, {"hex", "x", UNICODE_HEX},
      {"escape", "e", UNICODE_ESCAPE},   {"highlight", "h", UNICODE_HIGHLIGHT},
  };
  for (size_t i = 0; i < COUNT_OF(styles); i++)
    if (string_equal(word, styles[i].word) || string_equal(word, styles[i].letter))
      return styles[i].style;
  fatal("invalid argument to -U/--unicode: %s", word);
}

size_t decode_character(Text text, uint32_t *code) {
  char padded[8] = {0};
  memcpy(padded, text.bytes, MIN(text.length, 4));
  return (uint8_t)padded[0] < 0x80 ? 0 : decode_utf8(padded, code);
}

static void put_styled(Buffer *out, Text bytes, uint32_t code, UnicodeStyle style) {
  if (style >= UNICODE_ESCAPE) {
    bool is_red = style == UNICODE_HIGHLIGHT && isatty(STDOUT_FILENO);
    put_format(out, "%s\\u%0*x%s", is_red ? "\33[31;47m" : "", bytes.length == 4 ? 6 : 4, code,
               is_red ? "\33[0m" : "");
    return;
  }
  put_string(out, style == UNICODE_HEX ? "<0x" : "{0x");
  for (size_t i = 0; i < bytes.length; i++)
    put_hex(out, (uint8_t)bytes.bytes[i], 2);
  put_char(out, style == UNICODE_HEX ? '>' : '}');
}

void restyle_unicode(Buffer *out, size_t start, UnicodeStyle style) {
  static _Thread_local Buffer copy;
  copy.length = 0;
  put_text(&copy, text_after(buffer_text(out), start));
  out->length = start;
  for (Text rest = buffer_text(&copy); rest.length;) {
    uint32_t code;
    size_t length = decode_character(rest, &code);
    if (length)
      put_styled(out, (Text){rest.bytes, length}, code, style);
    else
      put_char(out, rest.bytes[0]);
    rest = text_after(rest, MAX(length, 1));
  }
}
