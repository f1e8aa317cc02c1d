// Makes asm statements from an intrinsic's row: one for the legacy encoding, and one for VEX.
#include "cc1/x86/intrinsics/rows.h"

#include "cc1/code_options.h"
#include "cc1/x86/constraints.h"
#include "common/base/buffer.h"

enum { MOST_OPERANDS = MOST_INTRINSIC_PARAMETERS + 2 };

typedef struct {
  const Intrinsic *intrinsic;
  AsmStatement *statement;
  bool uses_vex;
  uint32_t leading; // The operand that is tied in the legacy encoding, or 0.
  Text constraints; // Those not yet read.
  Buffer text;
} Writer;

// Takes what comes before the separator, and the separator too.
static Text take_until(Text *text, Text separator) {
  const char *found = memmem(text->bytes, text->length, separator.bytes, separator.length);
  Text taken = found ? text_between(text->bytes, found) : *text;
  *text = text_after(*text, found ? taken.length + separator.length : taken.length);
  return taken;
}

// ---- Operands ----

static void add_operand(Writer *writer, IntrinsicType type) {
  AsmStatement *statement = writer->statement;
  AsmOperand *operand = &statement->operands[statement->operand_count];
  if (type.immediate_bits) {
    *operand = (AsmOperand){IR_I32, .allows_immediate = true, .greatest = INT32_MAX};
    statement->operand_count++;
    return;
  }
  Text vex = take_until(&writer->constraints, TEXT(",")), legacy = take_until(&vex, TEXT("|"));
  Text letters = writer->uses_vex && vex.length ? vex : legacy;
  Constraint constraint =
      read_constraint(text_to_string(text_after(letters, *letters.bytes == '~')), 0);
  if (*letters.bytes == '~') {
    statement->clobbers |= constraint.operand.registers;
    return;
  }
  writer->leading = *legacy.bytes == '0' ? statement->operand_count : writer->leading;
  *operand = constraint.operand;
  operand->is_output = *letters.bytes == '=';
  operand->is_memory = constraint.allows_memory && !operand->registers;
  operand->may_fold_load = constraint.allows_memory && operand->registers;
  operand->type = operand->is_memory && type.is_pointer ? type.pointee : type.type;
  if (constraint.tie.length) {
    operand->tied_to_plus_one = 1;
    operand->registers = statement->operands[0].registers;
  }
  statement->operand_count++;
}

static void add_operands(Writer *writer) {
  const Intrinsic *intrinsic = writer->intrinsic;
  writer->statement->operands = NEW_ARRAY(AsmOperand, MOST_OPERANDS);
  if (intrinsic->result.type)
    add_operand(writer, intrinsic->result);
  for (uint32_t i = 0; i < intrinsic->parameter_count; i++)
    add_operand(writer, intrinsic->parameters[i]);
  while (writer->constraints.length)
    add_operand(writer, intrinsic->result);
}

// ---- The text ----

static void put_operand(Writer *writer, Text operand) {
  for (size_t i = 0; i < operand.length; i++) {
    char character = operand.bytes[i];
    const char *intel_address = "[+*]", *found = strchr(intel_address, character);
    if (character == '{' || character == '}')
      put_char(&writer->text, '%');
    if (code_options.intel_syntax)
      put_repeated(&writer->text, character, character != '@' && character != '$');
    else if (character == '@')
      put_string(&writer->text, "%%");
    else
      put_char(&writer->text, found ? "(,,)"[found - intel_address] : character);
  }
}

static Text numbered(uint32_t operand) {
  return (Text){&"%0%1%2%3%4%5%6%7%8%9"[(size_t)2 * operand], 2};
}

static uint32_t list_all_operands(const Writer *writer, Text *listed) {
  const AsmStatement *statement = writer->statement;
  uint32_t count = 0;
  for (uint32_t i = 0; i < statement->operand_count; i++) {
    if (!statement->operands[i].flag_condition[0] && (!i || i != writer->leading))
      listed[count++] = numbered(i);
    if (!i && writer->leading)
      listed[count++] = numbered(writer->leading);
  }
  return count;
}

static void put_instruction(Writer *writer, Text mnemonic, Text *operands, uint32_t count) {
  bool is_tied = writer->leading && writer->statement->operands[writer->leading].tied_to_plus_one;
  if (is_tied && count > 2 &&
      (text_equal(operands[1], numbered(writer->leading)) ||
       text_equal(operands[1], numbered(0)))) {
    operands[1] = operands[0]; // The result and the first source are one operand.
    operands++;
    count--;
  }
  put_text(&writer->text, text_after(mnemonic, !writer->uses_vex && *mnemonic.bytes == 'v'));
  for (uint32_t i = 0; i < count; i++) {
    put_string(&writer->text, i ? ", " : "\t");
    put_operand(writer, operands[code_options.intel_syntax ? i : count - 1 - i]);
  }
}

static void put_instructions(Writer *writer, Text text) {
  bool is_bare = !memchr(text.bytes, ' ', text.length);
  while (text.length) {
    Text rest = take_until(&text, TEXT("; ")), mnemonic = take_until(&rest, TEXT(" "));
    Text operands[MOST_OPERANDS];
    uint32_t count = is_bare ? list_all_operands(writer, operands) : 0;
    while (rest.length)
      operands[count++] = take_until(&rest, TEXT(", "));
    put_instruction(writer, mnemonic, operands, count);
    put_string(&writer->text, text.length ? "\n\t" : "");
  }
}

static void write_encoding(const Intrinsic *intrinsic, AsmStatement *statement, bool uses_vex) {
  Writer writer = {intrinsic, statement, uses_vex,
                   .constraints = text_of(intrinsic->row->constraints)};
  add_operands(&writer);
  put_instructions(&writer, text_of(intrinsic->row->text));
  statement->text = text_of(text_to_string(buffer_text(&writer.text)));
  buffer_free(&writer.text);
}

void write_statement(Intrinsic *intrinsic) {
  AsmStatement *statement = &intrinsic->statement;
  statement->intrinsic = intrinsic;
  statement->is_volatile = statement->clobbers_memory = intrinsic_has_effects(intrinsic);
  statement->is_pure = !statement->is_volatile;
  for (uint32_t i = 0; i < intrinsic->parameter_count; i++)
    statement->is_pure &= !intrinsic->parameters[i].is_pointer;
  if (!intrinsic->row->text) { // It never reaches the selector. The text is for dumps.
    statement->text = text_of(intrinsic->name);
    return;
  }
  AsmStatement *vex_form = arena_copy(&permanent_arena, statement, sizeof *statement);
  write_encoding(intrinsic, statement, false);
  write_encoding(intrinsic, vex_form, true);
  statement->vex_form = vex_form;
}
