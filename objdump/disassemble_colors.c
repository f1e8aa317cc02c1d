// --disassembler-color: colours an instruction's text for a terminal.
#include "objdump/disassemble_colors.h"

#include <ctype.h>

typedef enum { STYLE_PLAIN, STYLE_MNEMONIC, STYLE_REGISTER, STYLE_NUMBER, STYLE_SYMBOL } Style;

static void put_styled(Buffer *out, Text text, Style style, ColorMode mode) {
  static const uint8_t basic[] = {0, 33, 34, 35, 32}, extended[] = {0, 142, 27, 134, 40};
  if (style && mode == COLOR_EXTENDED)
    put_format(out, "\033[38;5;%dm", extended[style]);
  else if (style)
    put_format(out, "\033[%dm", basic[style]);
  put_text(out, text);
  put_string(out, style ? "\033[0m" : "");
}

static Style style_of(Text word, bool is_before_operands) {
  if (word.bytes[0] == '$' || isdigit((uint8_t)word.bytes[0]))
    return STYLE_NUMBER;
  if (word.bytes[0] == '%' || (!is_before_operands && find_register(word).class))
    return STYLE_REGISTER;
  return is_before_operands && islower((uint8_t)word.bytes[0]) ? STYLE_MNEMONIC : STYLE_PLAIN;
}

static void color_instruction(Buffer *out, const char *text, ColorMode mode) {
  static const char punctuation[] = " ,:*+-()[]{}#";
  for (bool is_before_operands = true; *text;) {
    Text word = {text, strcspn(text, punctuation) ?: 1};
    bool is_register = find_register(word).class && text[word.length] != ' ';
    is_before_operands &= !is_register && (*text == ' ' || islower((uint8_t)*text));
    put_styled(out, word, style_of(word, is_before_operands), mode);
    text += word.length;
  }
}

static void color_reference(Buffer *out, Text text, ColorMode mode) {
  const char *open = memchr(text.bytes, '<', text.length);
  size_t digits = open ? (size_t)(open - text.bytes) : text.length;
  if (digits)
    put_styled(out, (Text){text.bytes, digits}, STYLE_NUMBER, mode);
  if (open)
    put_styled(out, text_after(text, digits), STYLE_SYMBOL, mode);
}

void add_colors(Buffer *out, size_t start, size_t reference_start, ColorMode mode) {
  Buffer plain = {0};
  put_bytes(&plain, out->bytes + start, reference_start - start);
  put_char(&plain, '\0');
  size_t split = plain.length;
  put_bytes(&plain, out->bytes + reference_start, out->length - reference_start);
  out->length = start;
  color_instruction(out, plain.bytes, mode);
  color_reference(out, text_after(buffer_text(&plain), split), mode);
  buffer_free(&plain);
}
