// Reads a .table file: splits its lines into words, and repeats each row for its families' words.
#include "common/base/input.h"
#include "common/base/message.h"
#include "common/x86/generator/table.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
  const char *family, *word;
  unsigned number;
  StringVector notes;
} FamilyWord;

static Vector(FamilyWord) family_words;
static const char *current_path;
static unsigned current_line;

void reject_row(const char *format, ...) {
  Buffer message = {0};
  va_list arguments;
  va_start(arguments, format);
  put_format_list(&message, format, arguments);
  va_end(arguments);
  fatal("%s:%u: %.*s", current_path, current_line, TEXT_ARGUMENTS(buffer_text(&message)));
}

static StringVector split(const char *text, const char *separators) {
  StringVector words = {0};
  char *rest = text_to_string(text_of(text));
  for (char *word; (word = strtok_r(rest, separators, &rest));)
    vector_push(&words, word);
  return words;
}

static void append_all(StringVector *to, const StringVector *from) {
  vector_each (word, from)
    vector_push(to, *word);
}

static bool repeats_number(const FamilyWord *word) {
  vector_each (other, &family_words)
    if (string_equal(other->family, word->family) && other->number == word->number)
      return true;
  return false;
}

// family NAME: WORD=ITEM,ITEM ...
static void read_family(const StringVector *words) {
  for (uint32_t i = 2; i < words->count; i++) {
    StringVector items = split(words->items[i], "=,");
    FamilyWord word = {.family = words->items[1], .word = items.items[0]};
    if (string_equal(word.word, "-"))
      word.word = "";
    for (uint32_t j = 1; j < items.count; j++) {
      const char *item = items.items[j];
      if ((!isdigit(item[0]) && item[0] != '+') || string_equal(item, "66")) {
        vector_push(&word.notes, item);
        continue;
      }
      word.number = strtoul(item, NULL, 10);
      if (item[0] != '+' && repeats_number(&word))
        vector_push(&word.notes, "alias");
    }
    vector_push(&family_words, word);
  }
}

static OperandClass parse_register_class(const char *word) {
  static const char *const names[REGISTER_CLASS_COUNT] = {
      "",    "gpr8", "gpr16", "gpr32", "gpr64", "segment", "control", "debug",  "x87",
      "mmx", "xmm",  "ymm",   "zmm",   "mask",  "tile",    "bound",   "pointer"};
  for (OperandClass class = CLASS_GPR8; class < REGISTER_CLASS_COUNT; class ++)
    if (string_equal(names[class], word))
      return class;
  reject_row("unknown class of registers '%s'", word);
}

// registers CLASS FIRST: NAME NAME{FROM-TO}TAIL ...
static void read_registers(Table *table, const StringVector *words) {
  Register reg = {parse_register_class(words->items[1]), strtoul(words->items[2], NULL, 10)};
  for (uint32_t i = 3; i < words->count; i++) {
    StringVector parts = split(words->items[i], "{-}");
    bool is_range = parts.count >= 3;
    unsigned from = is_range ? strtoul(parts.items[1], NULL, 10) : 0;
    unsigned to = is_range ? strtoul(parts.items[2], NULL, 10) : 0;
    for (unsigned n = from; n <= to; n++, reg.number++) {
      const char *name = parts.items[0], *tail = parts.count > 3 ? parts.items[3] : "";
      if (is_range)
        name = format_string("%s%u%s", name, n, tail);
      vector_push(&table->registers, (TableRegister){name, reg});
    }
  }
}

static void expand_families(Table *table, const Row *row) {
  const char *open = strchr(row->mnemonic, '{');
  if (!open) {
    add_forms_of_row(table, row);
    return;
  }
  const char *close = strchrnul(open, '}');
  bool is_known = false;
  vector_each (word, &family_words) {
    if (!*close || !text_equal(text_of(word->family), text_between(open + 1, close)))
      continue;
    Row member = {.operands = row->operands, .number = row->number + word->number};
    member.mnemonic = format_string("%.*s%s%s", (int)(open - row->mnemonic), row->mnemonic,
                                    word->word, close + 1);
    append_all(&member.words, &word->notes);
    append_all(&member.words, &row->words);
    expand_families(table, &member);
    is_known = true;
  }
  if (!is_known)
    reject_row("unknown family in '%s'", row->mnemonic);
}

static void read_row(Table *table, char *line) {
  const char *mnemonics = strsep(&line, "|"), *operands = strsep(&line, "|");
  if (!line)
    reject_row("a row needs a mnemonic, operands and an encoding");
  StringVector names = split(mnemonics, " ");
  vector_each (name, &names) {
    Row row = {.mnemonic = *name, .operands = split(operands, ", "), .words = split(line, "| ")};
    if (name != names.items)
      vector_push(&row.words, "alias");
    expand_families(table, &row);
  }
}

void read_table_file(Table *table, const char *path) {
  Text contents;
  if (!read_file(path, &contents))
    fatal("cannot read %s", path);
  current_path = path;
  current_line = 0;
  for (char *rest = (char *)contents.bytes, *line; (line = strsep(&rest, "\n"));) {
    current_line++;
    *strchrnul(line, '#') = '\0';
    StringVector words = split(line, ": ");
    if (words.count > 2 && string_equal(words.items[0], "family"))
      read_family(&words);
    else if (words.count > 3 && string_equal(words.items[0], "registers"))
      read_registers(table, &words);
    else if (words.count)
      read_row(table, line);
  }
}
