// --disassembler-color: cuts an instruction's text into the pieces that GNU objdump colours.
#include "objdump/disassemble_colors.h"

#include <ctype.h>
#include <stdlib.h>

typedef enum {
  STYLE_PLAIN,
  STYLE_MNEMONIC,
  STYLE_REGISTER,
  STYLE_NUMBER,
  STYLE_SYMBOL,
  STYLE_COMMENT,
} Style;

typedef struct {
  Buffer *out;
  ColorMode mode;
  bool is_in_comment;
} Painter;

static void paint(const Painter *painter, Text text, Style style) {
  static const uint8_t colors[][STYLE_COMMENT + 1] = {
      [COLOR_BASIC] = {0, 33, 34, 35, 32, 0},
      [COLOR_EXTENDED] = {0, 142, 27, 134, 40, 250},
  };
  if (!text.length)
    return;
  unsigned color = colors[painter->mode][painter->is_in_comment ? STYLE_COMMENT : style];
  if (color) {
    put_string(painter->out, painter->mode == COLOR_EXTENDED ? "\033[38;5;" : "\033[");
    put_unsigned(painter->out, color);
    put_char(painter->out, 'm');
  }
  put_text(painter->out, text);
  put_string(painter->out, color ? "\033[0m" : "");
}

static const char punctuation[] = " ,:*+()[]{}#";

static bool is_register(Text word) {
  return word.bytes[0] == '%' || find_register(word).class || text_equal(word, TEXT("st"));
}

// Prefixes and the mnemonic each take the spaces after them. Returns where the operands start.
static const char *paint_mnemonic(const Painter *painter, const char *text) {
  if (string_equal(text, "(bad)")) {
    paint(painter, text_of(text), STYLE_MNEMONIC);
    return text + strlen(text);
  }
  for (const char *start = text; islower((uint8_t)*text);) {
    Text word = {text, strcspn(text, punctuation)};
    bool is_first = text == start;
    if (!is_first && is_register(word) &&
        !(text[word.length] == ' ' && text[word.length + 1] != ' '))
      break;
    word.length += strspn(text + word.length, " ");
    paint(painter, word, STYLE_MNEMONIC);
    text += word.length;
  }
  return text;
}

// In Intel syntax: a bare address, a shift's count of 1, and the sign of a long displacement.
static bool stays_plain(const char *operands, const char *number) {
  if (number == operands || strchr(operands, '%'))
    return false;
  if (*number == '-')
    return strchr(number, ']') && strtoull(number + 1, NULL, 0) > 0x80;
  return number[-1] == ':' ||
         (string_starts_with(number - 1, ",1") && (!number[1] || number[1] == ' '));
}

static void paint_operands(Painter *painter, const char *text) {
  for (const char *start = text; *text;) {
    Text word = {text, *text == '$' || *text == '-' ? 1 : strcspn(text, punctuation) ?: 1};
    const char *minus = memchr(text + 1, '-', word.length - 1);
    word.length = minus && minus[1] == '0' ? (size_t)(minus - text) : word.length;
    if (text[strspn(text, " ")] == '#') {
      painter->is_in_comment = true;
      word = text_of(text);
    }
    Style style = is_register(word) ? STYLE_REGISTER : STYLE_PLAIN;
    if (text_ends_with(word, TEXT("st")) && text[word.length] == '(')
      word.length += strlen("(0)");
    if ((*text == '$' || *text == '-' || isdigit((uint8_t)*text)) && !stays_plain(start, text))
      style = STYLE_NUMBER;
    paint(painter, word, style);
    text += word.length;
  }
}

// As in "1040 <puts@plt+0x6>". Any part may be missing.
static void paint_reference(const Painter *painter, const char *text) {
  Text address = {text, strcspn(text, " <")};
  size_t prefix = text_starts_with(address, TEXT("0x")) ? 2 : 0;
  paint(painter, (Text){text, prefix}, STYLE_NUMBER);
  paint(painter, text_after(address, prefix), STYLE_NUMBER);
  const char *name = strchr(text, '<'), *close = text + strlen(text) - 1;
  if (!name)
    return;
  paint(painter, text_between(text + address.length, name), STYLE_PLAIN);
  paint(painter, (Text){name++, 1}, STYLE_PLAIN);
  const char *digits = close;
  while (isxdigit((uint8_t)digits[-1]))
    digits--;
  bool has_offset =
      digits - name > 3 && (digits[-3] == '+' || digits[-3] == '-') && digits[-1] == 'x';
  const char *end = has_offset ? digits - 3 : close;
  const char *version = memchr(name, '@', end - name);
  version = version && !text_equal(text_between(version, end), TEXT("@plt")) ? version : end;
  paint(painter, text_between(name, version), STYLE_SYMBOL);
  paint(painter, text_between(version, end), STYLE_SYMBOL);
  if (has_offset) {
    paint(painter, text_between(end, digits), STYLE_NUMBER);
    paint(painter, text_between(digits, close), STYLE_NUMBER);
  }
  paint(painter, TEXT(">"), STYLE_PLAIN);
}

// Returns where the copy starts.
static size_t copy_as_string(Buffer *to, const Buffer *from, size_t start, size_t end) {
  put_bytes(to, from->bytes + start, end - start);
  put_char(to, '\0');
  return to->length - (end - start) - 1;
}

void add_colors(Buffer *out, size_t start, size_t reference_start, size_t note_start,
                ColorMode mode) {
  Buffer plain = {0};
  copy_as_string(&plain, out, start, reference_start);
  size_t reference = copy_as_string(&plain, out, reference_start, note_start);
  size_t note = copy_as_string(&plain, out, note_start, out->length);
  buffer_reserve(&plain, sizeof(uint64_t)); // find_register reads past the end of a short word.
  out->length = start;
  Painter painter = {out, mode};
  paint_operands(&painter, paint_mnemonic(&painter, plain.bytes));
  paint_reference(&painter, plain.bytes + reference);
  paint(&painter, text_of(plain.bytes + note), STYLE_PLAIN);
  buffer_free(&plain);
}
