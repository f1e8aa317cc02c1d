// The classes of source characters, UTF-8, and universal character names.
#include "common/c/characters.h"

const uint8_t character_classes[256] = {
    ['a' ... 'f'] = CHARACTER_LETTER | CHARACTER_HEX_DIGIT,
    ['A' ... 'F'] = CHARACTER_LETTER | CHARACTER_HEX_DIGIT,
    ['g' ... 'z'] = CHARACTER_LETTER,
    ['G' ... 'Z'] = CHARACTER_LETTER,
    ['_'] = CHARACTER_LETTER,
    ['$'] = CHARACTER_LETTER,
    ['0' ... '9'] = CHARACTER_DIGIT | CHARACTER_HEX_DIGIT,
    [' '] = CHARACTER_BLANK,
    ['\t'] = CHARACTER_BLANK,
    ['\v'] = CHARACTER_BLANK,
    ['\f'] = CHARACTER_BLANK,
    [0x80 ... 0xff] = CHARACTER_EXTENDED,
};

typedef struct {
  uint32_t first, last;
} CodeRange;

// C11 D.1, within the first plane.
static const CodeRange name_ranges[] = {
    {0xa8, 0xa8},     {0xaa, 0xaa},     {0xad, 0xad},     {0xaf, 0xaf},     {0xb2, 0xb5},
    {0xb7, 0xba},     {0xbc, 0xbe},     {0xc0, 0xd6},     {0xd8, 0xf6},     {0xf8, 0x167f},
    {0x1681, 0x180d}, {0x180f, 0x1fff}, {0x200b, 0x200d}, {0x202a, 0x202e}, {0x203f, 0x2040},
    {0x2054, 0x2054}, {0x2060, 0x218f}, {0x2460, 0x24ff}, {0x2776, 0x2793}, {0x2c00, 0x2dff},
    {0x2e80, 0x2fff}, {0x3004, 0x3007}, {0x3021, 0x302f}, {0x3031, 0xd7ff}, {0xf900, 0xfd3d},
    {0xfd40, 0xfdcf}, {0xfdf0, 0xfe44}, {0xfe47, 0xfffd},
};

// Combining marks and invisible controls.
static const CodeRange zero_width_ranges[] = {
    {0x300, 0x36f},   {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff}, {0x200b, 0x200f}, {0x202a, 0x202e},
    {0x2060, 0x206f}, {0x20d0, 0x20ff}, {0xfe00, 0xfe0f}, {0xfe20, 0xfe2f}, {0xfeff, 0xfeff},
};

// East Asian scripts and emoji.
static const CodeRange double_width_ranges[] = {
    {0x1100, 0x115f},   {0x2e80, 0x303e},   {0x3041, 0xa4cf},   {0xac00, 0xd7a3},
    {0xf900, 0xfaff},   {0xfe30, 0xfe6f},   {0xff01, 0xff60},   {0xffe0, 0xffe6},
    {0x1f300, 0x1f64f}, {0x1f680, 0x1f6ff}, {0x1f900, 0x1f9ff}, {0x20000, 0x3fffd},
};

static bool in_ranges(const CodeRange *ranges, size_t count, uint32_t code_point) {
  for (size_t i = 0; i < count && ranges[i].first <= code_point; i++)
    if (code_point <= ranges[i].last)
      return true;
  return false;
}

unsigned decode_utf8(const char *cursor, uint32_t *code_point) {
  static const uint32_t least_for_length[] = {0, 0, 0x80, 0x800, 0x10000};
  uint8_t lead = *cursor;
  if (lead < 0x80) {
    *code_point = lead;
    return 1;
  }
  if (lead < 0xc0 || lead >= 0xf8)
    return 0;
  unsigned length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  uint32_t value = lead & (0x7f >> length);
  for (unsigned i = 1; i < length; i++) {
    if ((cursor[i] & 0xc0) != 0x80)
      return 0;
    value = value << 6 | (cursor[i] & 0x3f);
  }
  if (value < least_for_length[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
    return 0;
  *code_point = value;
  return length;
}

unsigned decode_universal_name(const char *cursor, uint32_t *code_point) {
  if (cursor[0] != '\\' || (cursor[1] != 'u' && cursor[1] != 'U'))
    return 0;
  unsigned length = cursor[1] == 'u' ? 6 : 10;
  uint32_t value = 0;
  for (unsigned i = 2; i < length; i++) {
    if (!is_hex_digit(cursor[i]))
      return 0;
    value = value << 4 | digit_value(cursor[i]);
  }
  *code_point = value;
  return length;
}

unsigned scan_extended_name_character(const char *cursor, uint32_t *code_point) {
  unsigned length =
      *cursor == '\\' ? decode_universal_name(cursor, code_point) : decode_utf8(cursor, code_point);
  if (!length)
    return 0;
  if (*code_point >= 0x10000)
    return *code_point < 0xf0000 && (*code_point & 0xffff) < 0xfffe ? length : 0;
  return in_ranges(name_ranges, COUNT_OF(name_ranges), *code_point) ? length : 0;
}

char *write_utf8(char *to, uint32_t code_point) {
  if (code_point < 0x80) {
    *to = (char)code_point;
    return to + 1;
  }
  unsigned length = (floor_log2(code_point) + 4) / 5;
  length = MIN(length, 6);
  for (unsigned i = length - 1; i > 0; i--, code_point >>= 6)
    to[i] = (char)(0x80 | (code_point & 0x3f));
  to[0] = (char)((0xff00 >> length) | code_point);
  return to + length;
}

unsigned display_width(uint32_t code_point) {
  if (in_ranges(zero_width_ranges, COUNT_OF(zero_width_ranges), code_point))
    return 0;
  return in_ranges(double_width_ranges, COUNT_OF(double_width_ranges), code_point) ? 2 : 1;
}
