// Turns an asm statement into the back end's form: a place for each operand, and a template that
// mentions them by number.

#include "cc1/front/semantics.h"
#include "cc1/lower/lowering.h"
#include "cc1/x86/constraints.h"
#include "common/base/buffer.h"
#include "common/base/message.h"
#include "common/c/characters.h"

#include <stdlib.h>

typedef struct {
  const AsmSource *source;
  Position position;
  unsigned alternative; // Of every constraint.
  AsmStatement *statement;
  Value inputs[2 * MOST_ASM_OPERANDS];
  uint32_t input_count;
  Place outputs[MOST_ASM_OPERANDS];
  bool is_read_too[MOST_ASM_OPERANDS];
} Assembly;

// ---- Operands ----

// The type as which a value sits in one of these registers; null if it cannot.
static Type *carrier_type(Type *type, RegisterSet registers) {
  type = type->unqualified;
  IrType own = ir_type_of(type);
  if (registers & X87_REGISTERS && (own == IR_F80 || !(registers & ~X87_REGISTERS)))
    return own == IR_F32 || own == IR_F64 || own == IR_F80 ? BASIC_TYPE(LONG_DOUBLE) : NULL;
  if (own == IR_I128 && !(registers & GENERAL_REGISTERS))
    return BASIC_TYPE(FLOAT128);
  bool allows_others = registers & ~GENERAL_REGISTERS & ~X87_REGISTERS;
  if (ir_is_integer(own) || (own && own != IR_F80 && allows_others))
    return type;
  if (registers & GENERAL_REGISTERS)
    return is_vector(type) && type->size > 8 ? NULL : integer_of_size(type->size, true);
  return type->size == 4 ? BASIC_TYPE(FLOAT) : type->size == 8 ? BASIC_TYPE(DOUBLE) : NULL;
}

// To or from a carrier. The x87 widens a number; any other register holds its very bits.
static Operand carry(Operand operand, Type *from, Type *to) {
  if (from->unqualified == to->unqualified)
    return operand;
  if (is_floating(from) && is_floating(to))
    return (Operand){.value = convert_scalar(operand.value, from, to)};
  return reinterpret(operand, from, to);
}

// The register that `register ... asm("r10")` names, if any.
static HardRegister register_of(const Declaration *variable) {
  const char *name = variable->is_register ? details_of(variable)->assembler_name : NULL;
  HardRegister hard = NO_REGISTER;
  if (name && (!find_register(name, &hard) || !hard))
    error_at(variable->position, "invalid register name for '%s'", spell_name(variable->name));
  return hard;
}

// Programs name the stack or frame pointer in order to read it, so such a variable starts as a
// copy.
void read_named_register(Declaration *variable) {
  HardRegister hard = register_of(variable);
  if ((hard != RSP && hard != RBP) || ir_type_of(variable->type) != IR_I64)
    return;
  Place place = place_of_variable(variable);
  const char *text = hard == RSP ? "mov\t{%%rsp, %0|%0, rsp}" : "mov\t{%%rbp, %0|%0, rbp}";
  Value value = emit_instruction(text, "=r", IR_I64, NULL, 0, true);
  store(&place, (Operand){.value = value});
}

static HardRegister register_named_by(const Expr *value) {
  value = strip_implicit(value);
  return value->kind == EXPR_NAME ? register_of(value->declaration) : NO_REGISTER;
}

static void apply_named_register(Constraint *constraint, const Expr *value) {
  HardRegister hard = register_named_by(value);
  if (hard == RSP) {
    constraint->is_read_too = true;
  } else if (hard && constraint->operand.registers) {
    constraint->operand.registers = REGISTER_BIT(hard);
    constraint->operand.allows_immediate = constraint->allows_memory = false;
  }
}

// The number of the operand or label that a number or a name stands for, or -1.
static int find_operand(const Assembly *assembly, Text name) {
  const AsmSource *source = assembly->source;
  if (name.length && is_digit(*name.bytes))
    return (int)strtol(name.bytes, NULL, 10);
  for (uint32_t index = 0; index < source->arguments.count; index++)
    if (source->arguments.items[index].name &&
        text_equal(source->arguments.items[index].name->text, name))
      return (int)index;
  for (uint32_t index = 0; index < source->labels.count; index++)
    if (text_equal(source->labels.items[index]->name->text, name))
      return (int)(assembly->statement->first_label + index);
  error_at(assembly->position, "undefined named operand '%.*s'", TEXT_ARGUMENTS(name));
  return -1;
}

static void tie(Assembly *assembly, AsmOperand *input, uint32_t number, Operand value, Type *type) {
  const AsmOperand *output = &assembly->statement->operands[number];
  Type *carrier = carrier_type(type, output->registers);
  if (output->is_memory || !carrier) {
    unsupported_at(assembly->position, "an asm input that must match an output in memory");
    return;
  }
  Value bits = carry(value, type, carrier).value;
  *input = (AsmOperand){
      .type = type_of(bits), .tied_to_plus_one = number + 1, .registers = output->registers};
  assembly->inputs[assembly->input_count++] = bits;
  for (unsigned depth = 0; depth < 2; depth++)
    assembly->statement->pops_x87[depth] |= output->registers == REGISTER_BIT(ST0 + depth);
}

// A register variable draws the output that it must match into its own register.
static void tie_written(Assembly *assembly, AsmOperand *input, uint32_t number, Expr *value) {
  AsmOperand *output = &assembly->statement->operands[number];
  HardRegister hard = register_named_by(value);
  if (hard && output->registers & REGISTER_BIT(hard)) {
    output->registers = REGISTER_BIT(hard);
    output->may_spill = false;
  }
  tie(assembly, input, number, lower(value), value->type);
}

static void pass_address(Assembly *assembly, AsmOperand *operand, Expr *value) {
  if (is_bit_field(value))
    error_at(value->position, "cannot take address of bit-field '%s'",
             spell_name(value->member->name));
  Place place = lower_place(value);
  *operand = (AsmOperand){
      .type = ir_type_of(value->type), .is_output = operand->is_output, .is_memory = true};
  assembly->inputs[assembly->input_count++] = address_of(&place);
}

static bool suits(const AsmArgument *argument, unsigned alternative) {
  Constraint constraint = read_constraint(argument->constraint, alternative);
  const AsmOperand *operand = &constraint.operand;
  if (constraint.unsupported)
    return false;
  if (constraint.allows_memory || constraint.allows_anything || constraint.tie.length ||
      (operand->registers && carrier_type(argument->value->type, operand->registers)))
    return true;
  const Expr *value = fold_fully(argument->value, FOLD_STRICTLY);
  if (value->kind == EXPR_LINK_CONSTANT)
    return operand->allows_symbol;
  int64_t number = is_integer_constant(value) ? (int64_t)value->constant.bits : 0;
  return is_integer_constant(value) && operand->allows_immediate && number >= operand->least &&
         number <= operand->greatest;
}

// The first that plainly suits every operand. Failing that the very first, which inlining may help.
static unsigned choose_alternative(const AsmSource *source) {
  unsigned count =
      source->arguments.count ? count_alternatives(source->arguments.items->constraint) : 0;
  for (unsigned alternative = 0; count > 1 && alternative < count; alternative++) {
    bool suits_all = true;
    vector_each (argument, &source->arguments)
      suits_all &= suits(argument, alternative);
    if (suits_all)
      return alternative;
  }
  return 0;
}

static Constraint checked_constraint(const Assembly *assembly, const AsmArgument *argument) {
  Constraint constraint = read_constraint(argument->constraint, assembly->alternative);
  if (constraint.unsupported)
    unsupported_at(assembly->position, "the asm constraint '%s'", constraint.unsupported);
  else if (constraint.unknown)
    error_at(assembly->position, "invalid punctuation or letter '%c' in constraint",
             constraint.unknown);
  if (constraint.allows_anything) {
    IrType type = ir_type_of(argument->value->type);
    constraint.allows_memory = true;
    constraint.operand.registers |= ir_is_integer(type)      ? GENERAL_REGISTERS
                                    : type && type != IR_F80 ? VECTOR_REGISTERS
                                                             : 0;
  }
  apply_named_register(&constraint, argument->value);
  return constraint;
}

static void add_operand(Assembly *assembly, uint32_t index) {
  const AsmArgument *argument = &assembly->source->arguments.items[index];
  Constraint constraint = checked_constraint(assembly, argument);
  AsmOperand *operand = &assembly->statement->operands[index];
  Expr *value = argument->value;
  *operand = constraint.operand;
  operand->is_output = index < assembly->source->output_count;
  if (constraint.tie.length && !operand->is_output && !operand->registers) {
    int number = find_operand(assembly, constraint.tie);
    if (number >= 0 && (uint32_t)number < assembly->source->output_count)
      tie_written(assembly, operand, number, value);
    else
      error_at(assembly->position, "matching constraint references invalid operand number");
    return;
  }
  bool may_be_immediate = operand->allows_immediate && !operand->is_output &&
                          (!constraint.allows_memory || value->kind == EXPR_CONSTANT);
  Type *carrier = operand->registers ? carrier_type(value->type, operand->registers)
                  : may_be_immediate ? carrier_type(value->type, GENERAL_REGISTERS)
                                     : NULL;
  operand->may_spill = constraint.allows_memory && carrier && ir_type_of(carrier) != IR_F80;
  if (constraint.allows_memory && (!carrier || (carrier->size > 8 && is_integer(carrier)))) {
    pass_address(assembly, operand, value);
  } else if (!carrier) {
    error_at(assembly->position, "impossible constraint in 'asm'");
  } else if (operand->is_output) {
    operand->type = ir_type_of(carrier);
    assembly->outputs[index] = lower_place(value);
    assembly->is_read_too[index] = constraint.is_read_too;
  } else {
    operand->type = ir_type_of(carrier);
    Value bits = carry(lower(value), value->type, carrier).value;
    assembly->inputs[assembly->input_count++] = bits;
  }
}

static void add_clobbers(Assembly *assembly) {
  AsmStatement *statement = assembly->statement;
  vector_each (name, &assembly->source->clobbers) {
    HardRegister hard;
    if (string_equal(*name, "memory"))
      statement->clobbers_memory = true;
    else if (!find_register(*name, &hard))
      error_at(assembly->position, "unknown register name '%s' in 'asm'", *name);
    else if (hard && hard != RSP)
      statement->clobbers |= REGISTER_BIT(hard);
  }
  for (uint32_t index = assembly->source->output_count; index < statement->operand_count; index++)
    for (unsigned depth = 0; depth < 2; depth++)
      statement->pops_x87[depth] |=
          statement->operands[index].registers == REGISTER_BIT(ST0 + depth) &&
          statement->clobbers & REGISTER_BIT(ST0 + depth);
}

// ---- The template ----

// Replaces each [name] that follows a `%` and its modifier by a number.
static Text number_operands(const Assembly *assembly) {
  Text template = assembly->source->template;
  if (!assembly->source->is_extended || !memchr(template.bytes, '[', template.length))
    return template;
  Buffer text = {0};
  for (const char *cursor = template.bytes; *cursor;) {
    size_t length = *cursor != '%' ? 1 : cursor[1] == '%' || is_name_start(cursor[1]) ? 2 : 1;
    bool may_name = *cursor == '%' && cursor[1] != '%' && cursor[length] == '[';
    put_bytes(&text, cursor, length);
    cursor += length;
    const char *close = may_name ? strchr(cursor, ']') : NULL;
    if (close) {
      put_signed(&text, find_operand(assembly, text_between(cursor + 1, close)));
      cursor = close + 1;
    }
  }
  template = text_of(text_to_string(buffer_text(&text)));
  buffer_free(&text);
  return template;
}

// ---- The whole ----

static bool has_result(const AsmOperand *operand) {
  return operand->is_output && !operand->is_memory;
}

static void follow_labels(const AsmSource *source, Value choice) {
  CaseTarget targets[MOST_ASM_OPERANDS];
  BlockId onward = new_block();
  for (uint32_t index = 0; index < source->labels.count; index++)
    targets[index] = (CaseTarget){index + 1, index + 1, new_block()};
  build_switch(&builder, choice, targets, source->labels.count, onward);
  for (uint32_t index = 0; index < source->labels.count; index++) {
    go_on_in(targets[index].target);
    jump_to_label(source->labels.items[index]);
  }
  go_on_in(onward);
}

static void emit(Assembly *assembly) {
  const AsmStatement *statement = assembly->statement;
  IrType types[MOST_ASM_OPERANDS + 1] = {IR_VOID};
  Value results[MOST_ASM_OPERANDS + 1];
  uint32_t count = 0;
  for (uint32_t index = 0; index < assembly->source->output_count; index++)
    if (has_result(&statement->operands[index]))
      types[count++] = statement->operands[index].type;
  if (statement->label_count)
    types[count++] = IR_I32;
  builder.position = assembly->position;
  Value value = build_asm(&builder, statement, types[0], assembly->inputs, assembly->input_count);
  for (uint32_t index = 0; index < count; index++)
    results[index] = build_result(&builder, types[index], value, index);

  const Value *result = results;
  for (uint32_t index = 0; index < assembly->source->output_count; index++) {
    if (!has_result(&statement->operands[index]))
      continue;
    const Place *place = &assembly->outputs[index];
    Type *carrier = carrier_type(place->type, statement->operands[index].registers);
    store(place, carry((Operand){.value = *result++}, carrier, place->type));
  }
  if (statement->label_count)
    follow_labels(assembly->source, *result);
}

void lower_asm(const Stmt *stmt) {
  const AsmSource *source = stmt->assembly;
  Assembly *assembly = NEW_NODE(Assembly);
  AsmStatement *statement = NEW(AsmStatement);
  assembly->source = source;
  assembly->position = stmt->position;
  assembly->statement = statement;
  assembly->alternative = choose_alternative(source);
  statement->is_basic = !source->is_extended;
  statement->is_volatile = source->is_volatile;
  statement->clobbers_memory = statement->is_basic;
  statement->label_count = source->labels.count;
  statement->operand_count = statement->first_label = source->arguments.count;
  statement->operands = NEW_ARRAY(AsmOperand, source->arguments.count + source->output_count);
  unsigned errors_before = error_count;
  for (uint32_t index = 0; index < source->arguments.count && error_count == errors_before; index++)
    add_operand(assembly, index);
  for (uint32_t index = 0; index < source->output_count; index++) {
    const Place *place = &assembly->outputs[index];
    if (strchr(source->arguments.items[index].constraint, '+'))
      statement->reread_outputs[statement->reread_count++] = index;
    if (assembly->is_read_too[index])
      tie(assembly, &statement->operands[statement->operand_count++], index, load(place),
          place->type);
  }
  statement->first_label += statement->reread_count;
  if (statement->first_label + statement->label_count > MOST_ASM_OPERANDS &&
      error_count == errors_before)
    error_at(assembly->position, "more than %d operands in 'asm'", MOST_ASM_OPERANDS);
  add_clobbers(assembly);
  statement->text = number_operands(assembly);
  if (error_count == errors_before)
    emit(assembly);
}
