// Reads what both syntaxes share: prefixes, the mnemonic, the list of operands and {decorations}.
#include "as/x86/instruction.h"

#include "as/diagnostics.h"
#include "as/lines.h"
#include "as/scan.h"

#include <stdlib.h>

typedef struct {
  const char *name;
  PrefixKind kind;
  uint8_t byte;
  uint32_t needed_flags;
} Prefix;

enum { ANY_REPEAT = FORM_REP | FORM_REPZ };

static const Prefix prefixes[] = {
    {"rep", KIND_REPEAT, PREFIX_REP, ANY_REPEAT},
    {"repz", KIND_REPEAT, PREFIX_REP, ANY_REPEAT},
    {"repe", KIND_REPEAT, PREFIX_REP, ANY_REPEAT},
    {"repnz", KIND_REPEAT, PREFIX_REPNE, ANY_REPEAT},
    {"repne", KIND_REPEAT, PREFIX_REPNE, ANY_REPEAT},
    {"lock", KIND_LOCK, PREFIX_LOCK, 0},
    {"notrack", KIND_SEGMENT, 0x3e, FORM_INDIRECT},
    {"bnd", KIND_REPEAT, PREFIX_REPNE, FORM_BRANCH},
    {"xacquire", KIND_REPEAT, PREFIX_REPNE, FORM_LOCK},
    {"xrelease", KIND_REPEAT, PREFIX_REP, FORM_LOCK | FORM_RELEASE},
    {"data16", KIND_OPERAND_SIZE, PREFIX_OPERAND_SIZE, 0},
    {"data32", KIND_OPERAND_SIZE, PREFIX_OPERAND_SIZE, 0},
    {"addr16", KIND_ADDRESS_SIZE, PREFIX_ADDRESS_SIZE, 0},
    {"addr32", KIND_ADDRESS_SIZE, PREFIX_ADDRESS_SIZE, 0},
    {"es", KIND_SEGMENT, 0x26, 0},
    {"cs", KIND_SEGMENT, 0x2e, 0},
    {"ss", KIND_SEGMENT, 0x36, 0},
    {"ds", KIND_SEGMENT, 0x3e, 0},
    {"fs", KIND_SEGMENT, 0x64, 0},
    {"gs", KIND_SEGMENT, 0x65, 0},
    {"hnt", KIND_SEGMENT, 0x2e, 0},
    {"ht", KIND_SEGMENT, 0x3e, 0},
};

void add_prefix(Instruction *instruction, PrefixKind kind, uint8_t byte) {
  if (instruction->prefixes[kind] && kind != KIND_REX)
    reject("same type of prefix used twice");
  instruction->prefixes[kind] |= byte;
}

// rex, rex64 and rexxyz, or rex.wrxb. Returns 0 for any other word.
static uint8_t rex_named(Text word) {
  if (!text_starts_with(word, TEXT("rex")) || syntax.code_size != 8)
    return 0;
  Text rest = text_after(word, 3);
  bool is_dotted = text_starts_with(rest, TEXT("."));
  const char *const bits[] = {is_dotted ? "w" : "64", is_dotted ? "r" : "x", is_dotted ? "x" : "y",
                              is_dotted ? "b" : "z"};
  rest = text_after(rest, is_dotted);
  uint8_t rex = REX;
  for (size_t i = 0; i < COUNT_OF(bits); i++) {
    if (text_starts_with(rest, text_of(bits[i]))) {
      rex |= REX_W >> i;
      rest = text_after(rest, strlen(bits[i]));
    }
  }
  return rest.length ? 0 : rex;
}

static bool take_prefix(Instruction *instruction, Text word) {
  uint8_t rex = rex_named(word);
  if (rex)
    add_prefix(instruction, KIND_REX, rex);
  for (const Prefix *prefix = prefixes; prefix < prefixes + COUNT_OF(prefixes); prefix++) {
    if (!is_word(word, prefix->name))
      continue;
    add_prefix(instruction, prefix->kind, prefix->byte);
    if (prefix->needed_flags) {
      instruction->needed_flags = prefix->needed_flags;
      instruction->needy_prefix = prefix->name;
    }
    return true;
  }
  return rex;
}

// {vex3}, {disp32} and the like, which choose among encodings.
static void parse_pseudo_prefix(Instruction *instruction) {
  instruction->may_need_evex = true;
  Text word = scan_word();
  if (is_word(word, "vex") || is_word(word, "vex2"))
    instruction->encoding = WISH_VEX;
  else if (is_word(word, "vex3"))
    instruction->encoding = WISH_VEX3;
  else if (is_word(word, "evex"))
    instruction->encoding = WISH_EVEX;
  else if (is_word(word, "load"))
    instruction->direction = DIRECTION_LOAD;
  else if (is_word(word, "store"))
    instruction->direction = DIRECTION_STORE;
  else if (is_word(word, "disp8") || is_word(word, "disp16") || is_word(word, "disp32"))
    instruction->displacement_size = strtoul(word.bytes + strlen("disp"), NULL, 10) / 8;
  else if (is_word(word, "rex"))
    add_prefix(instruction, KIND_REX, REX);
  else if (!is_word(word, "nooptimize"))
    reject("no such pseudo-prefix: `{%.*s}'", TEXT_ARGUMENTS(word));
  expect('}');
}

static _Noreturn void reject_mnemonic(Text word) {
  // Each suggestion searches every name, which a file full of prose must not pay for each line.
  static unsigned suggestions_left = 100;
  char storage[LONGEST_KEYWORD];
  Suggestion suggestion = {.word = lower_case_word(word, storage)};
  for (size_t i = 0; suggestions_left && i < MNEMONIC_SLOTS; i++)
    if (mnemonic_entries[i].length)
      suggestion_consider(&suggestion, text_of(instruction_names + mnemonic_entries[i].name));
  suggestions_left -= suggestions_left > 0;
  Text operands = take_rest_of_statement();
  reject("no such instruction: `%.*s%s%.*s'%s", TEXT_ARGUMENTS(word), operands.length ? " " : "",
         TEXT_ARGUMENTS(operands), did_you_mean(&suggestion));
}

// The older way to choose an encoding: mov.s, jmp.d32.
static Text strip_encoding_suffix(Instruction *instruction, Text word) {
  const char *dot = memrchr(word.bytes, '.', word.length);
  Text suffix = dot ? text_between(dot, word.bytes + word.length) : TEXT("");
  if (is_word(suffix, ".s"))
    instruction->direction = DIRECTION_LOAD;
  else if (is_word(suffix, ".d8") || is_word(suffix, ".d32"))
    instruction->displacement_size = suffix.length == 3 ? 1 : 4;
  else
    return word;
  return text_between(word.bytes, dot);
}

// Anything but a lower-case mnemonic. Leaves no entry if the statement is only prefixes.
static void parse_unusual_mnemonic(Instruction *instruction, Text word) {
  for (;; word = scan_word()) {
    if (!word.length && accept('{')) {
      parse_pseudo_prefix(instruction);
      continue;
    }
    if (!word.length)
      return;
    if (word.bytes[word.length] == '-' && is_name_start(word.bytes[word.length + 1])) {
      cursor = after_name(word.bytes + word.length + 1); // As in xcrypt-ecb.
      word = text_between(word.bytes, cursor);
    }
    char storage[LONGEST_KEYWORD];
    Text lower = lower_case_word(word, storage);
    if (take_prefix(instruction, lower)) {
      accept('/');
      continue;
    }
    instruction->mnemonic = word;
    instruction->entry = find_mnemonic(strip_encoding_suffix(instruction, lower));
    if (!instruction->entry)
      reject_mnemonic(word);
    return;
  }
}

static bool parse_rounding(Instruction *instruction) {
  static const char *const names[] = {"", "rn-sae}", "rd-sae}", "ru-sae}", "rz-sae}", "sae}"};
  for (Rounding rounding = ROUND_NEAREST; rounding <= ROUND_SAE; rounding++) {
    if (!strncasecmp(cursor, names[rounding], strlen(names[rounding]))) {
      cursor += strlen(names[rounding]);
      instruction->rounding = rounding;
      return true;
    }
  }
  return false;
}

static void parse_decoration(Instruction *instruction) {
  instruction->may_need_evex = true;
  peek();
  if (parse_rounding(instruction))
    return;
  if (string_starts_with(cursor, "1to")) {
    cursor += strlen("1to");
    Uint128 count = parse_wide_number();
    if (count < 2 || count > 32 || !is_power_of_two(count))
      reject("Unsupported broadcast");
    instruction->broadcast = count;
  } else if (accept_word("z")) {
    instruction->is_zeroing = true;
  } else {
    Register mask = parse_register();
    if (mask.class != CLASS_MASK)
      reject("unknown vector operation: `{%s'", text_to_string(take_rest_of_statement()));
    if (!mask.number)
      reject("`%%k0' can't be used for write mask");
    instruction->mask = mask.number;
  }
  expect('}');
}

static inline void parse_operand(Instruction *instruction) {
  if (instruction->operand_count == MOST_OPERANDS)
    reject("spurious operands; (%d operands/instruction max)", MOST_OPERANDS);
  Operand *operand = &instruction->operands[instruction->operand_count++];
  *operand = (Operand){0};
  if (syntax.is_intel)
    parse_intel_operand(instruction, operand);
  else
    parse_att_operand(operand);
  instruction->may_need_evex |= (operand->number | operand->index.number) >= 16;
}

static void parse_operands(Instruction *instruction) {
  // A branch's hint follows its mnemonic: jne,pt.
  if (UNLIKELY(accept(','))) {
    bool is_taken = accept_word("pt");
    if (!is_taken && !accept_word("pn"))
      reject("expecting operand before ','; got nothing");
    add_prefix(instruction, KIND_SEGMENT, segment_prefixes[is_taken ? SEGMENT_DS : SEGMENT_CS]);
  }
  if (at_statement_end())
    return;
  for (;;) {
    char first = peek();
    if (UNLIKELY(is_statement_end(first) || first == ','))
      reject("expecting operand after ','; got nothing");
    if (LIKELY(first != '{'))
      parse_operand(instruction);
    while (UNLIKELY(peek() == '{')) {
      cursor++;
      parse_decoration(instruction);
    }
    if (*cursor != ',')
      break;
    cursor += 1 + (cursor[1] == ' ');
  }
  if (!is_statement_end(*cursor))
    reject("junk `%s' after expression", text_to_string(take_rest_of_statement()));
}

uint8_t scale_logarithm(Value scale) {
  if (!is_constant(scale) || scale.addend > 8 || !is_power_of_two(scale.addend) || scale.addend < 0)
    reject("expecting scale factor of 1, 2, 4, or 8");
  return floor_log2(scale.addend);
}

static void check_prefixes(const Instruction *instruction, const Form *form) {
  if (instruction->needed_flags && !(form->flags & instruction->needed_flags))
    reject("invalid instruction `%.*s' after `%s'", TEXT_ARGUMENTS(instruction->mnemonic),
           instruction->needy_prefix);
  if (!instruction->prefixes[KIND_LOCK])
    return;
  bool has_memory = false;
  for (unsigned i = 0; i < instruction->operand_count; i++)
    has_memory |= instruction->operands[i].class == CLASS_MEMORY;
  if (!(form->flags & FORM_LOCK) || !has_memory)
    reject("expecting lockable instruction after `lock'");
}

// GNU as first takes movq for the vector instruction, and then reads the operands again. That
// second mention of a symbol decides its place in the symbol table.
static void mention_again(const Instruction *instruction, const Form *form) {
  for (unsigned i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].starts_with_name && form->map == MAP_PLAIN &&
        form->suffix[0] == 'q' && is_word(instruction->mnemonic, "movq"))
      fix_table_position(instruction->operands[i].value.plus);
}

void assemble_instruction(Text word) {
  Instruction instruction;
  memset(&instruction, 0, offsetof(Instruction, operands));
  statement_is_repeatable = true;
  instruction.mnemonic = word;
  instruction.entry = find_mnemonic(word);
  const Form *form = NULL;
  if (UNLIKELY(!instruction.entry || word.bytes[word.length] == '-')) {
    parse_unusual_mnemonic(&instruction, word);
  } else if (!syntax.is_intel && parse_att_target(instruction.operands)) {
    instruction.operand_count = 1;
    form = select_target_form(&instruction);
  }
  if (instruction.entry && !form) {
    parse_operands(&instruction);
    form = select_form(&instruction);
    check_prefixes(&instruction, form);
    if (!statement_is_repeatable)
      mention_again(&instruction, form);
  }
  if (instruction_needs_row)
    add_row_for_instruction();
  if (form)
    encode_instruction(&instruction, form);
  else
    emit_prefixes(&instruction);
}
