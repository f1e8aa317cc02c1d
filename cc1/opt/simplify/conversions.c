// Rules for conversions, and for the lanes of vectors.
#include "cc1/opt/simplify/simplifier.h"

static Value convert(Simplifier *simplifier, Opcode opcode, IrType type, Value value) {
  return build_conversion(&simplifier->builder, opcode, type, value);
}

// Whether truncating it costs nothing, and undoes an extension.
static bool is_widened(const Simplifier *simplifier, Value value, IrType type) {
  const Instruction *instruction = peek(simplifier, value);
  return is_extension_opcode(instruction->opcode) &&
         peek(simplifier, instruction->operands[0])->type <= type;
}

static Value simplify_truncation(Simplifier *simplifier, IrType type, Value operand) {
  Builder *builder = &simplifier->builder;
  const Instruction *source = peek(simplifier, operand);
  Value left = source->operands[0], right = source->operands[1], x;
  int64_t count;
  if (is_extension_opcode(source->opcode) || source->opcode == IR_TRUNCATE ||
      source->opcode == IR_PAIR)
    return build_resize(builder, type, left, source->opcode == IR_SIGN_EXTEND);
  if (source->type == IR_I128) {
    bool takes_high = matches(simplifier, operand, IR_USHIFT_RIGHT, &x, &count) && count == 64 &&
                      peek(simplifier, x)->opcode == IR_PAIR;
    return takes_high ? build_resize(builder, type, peek(simplifier, x)->operands[1], false) : 0;
  }
  if ((x = with_demanded_bits(simplifier, operand, ir_mask(type))) != operand)
    return convert(simplifier, IR_TRUNCATE, type, x);
  // The low bits of these depend only on the low bits of their operands.
  bool is_modular = source->opcode == IR_ADD || source->opcode == IR_SUBTRACT ||
                    (source->opcode == IR_MULTIPLY && type >= IR_I32) ||
                    is_bitwise_opcode(source->opcode);
  if (!is_modular || !has_one_use(simplifier, operand) ||
      (!is_widened(simplifier, left, type) && !is_widened(simplifier, right, type)))
    return 0;
  Value narrow = convert(simplifier, IR_TRUNCATE, type, left);
  return build_binary(builder, source->opcode, narrow,
                      convert(simplifier, IR_TRUNCATE, type, right));
}

static Value simplify_extension(Simplifier *simplifier, const Instruction *extension) {
  Value operand = extension->operands[0], x;
  const Instruction *source = peek(simplifier, operand);
  bool is_signed = extension->opcode == IR_SIGN_EXTEND;
  IrType type = extension->type;
  int64_t addend;
  if (source->opcode == extension->opcode || source->opcode == IR_ZERO_EXTEND)
    return convert(simplifier, source->opcode, type, source->operands[0]);
  // Extending what was truncated gives it back, if nothing was lost.
  if (source->opcode == IR_TRUNCATE && type <= IR_I64 &&
      peek(simplifier, source->operands[0])->type <= IR_I64) {
    Knowledge whole = knowledge_of(simplifier, source->operands[0]);
    if (is_signed
            ? whole.least >= ir_least(source->type) && whole.greatest <= ir_greatest(source->type)
            : whole.ones <= ir_mask(source->type))
      return build_resize(&simplifier->builder, type, source->operands[0], is_signed);
    if (!is_signed && peek(simplifier, source->operands[0])->type == type && source->type < IR_I32)
      return with_constant(simplifier, IR_AND, source->operands[0], ir_mask(source->type));
  }
  // With the constant outside, a[i + 1] and a[i] share their index.
  if (type == IR_I64 && source->type == IR_I32 &&
      matches(simplifier, operand, IR_ADD, &x, &addend) && source->flags & FLAG_NO_OVERFLOW &&
      has_one_use(simplifier, operand) &&
      (is_signed || (is_not_negative(simplifier, x) && is_not_negative(simplifier, operand))))
    return with_constant(simplifier, IR_ADD, convert(simplifier, extension->opcode, type, x),
                         addend);
  return is_signed && is_not_negative(simplifier, operand)
             ? convert(simplifier, IR_ZERO_EXTEND, type, operand)
             : 0;
}

static Value simplify_extract(Simplifier *simplifier, const Instruction *extract) {
  const Instruction *source = peek(simplifier, extract->operands[0]);
  if (source->opcode == IR_INSERT)
    return source->index == extract->index
               ? source->operands[1]
               : build_extract(&simplifier->builder, source->operands[0], extract->index);
  if (source->opcode != IR_SHUFFLE)
    return operand_if(simplifier, extract->operands[0], IR_SPLAT);
  unsigned from = shuffled_lane(simplifier->function, source, extract->index);
  unsigned count = ir_lanes(source->type);
  return build_extract(&simplifier->builder, source->operands[from / count], from % count);
}

// One scalar that is put in every lane, in order, as an initialiser does.
static Value simplify_insert(Simplifier *simplifier, const Instruction *insert) {
  const Instruction *link = insert;
  for (unsigned lane = ir_lanes(insert->type); lane--; link = peek(simplifier, link->operands[0]))
    if (link->opcode != IR_INSERT || link->index != lane ||
        link->operands[1] != insert->operands[1])
      return 0;
  return convert(simplifier, IR_SPLAT, insert->type, insert->operands[1]);
}

Value simplify_conversion(Simplifier *simplifier, const Instruction *conversion) {
  Value operand = conversion->operands[0], x;
  const Instruction *source = peek(simplifier, operand);
  IrType type = conversion->type;
  if (source->opcode == IR_UNDEFINED && conversion->operand_count == 1)
    return is_extension_opcode(conversion->opcode) ? zero_value(simplifier->function, type)
                                                   : undefined_value(simplifier->function, type);
  if (conversion->opcode == IR_BITCAST)
    return (x = operand_if(simplifier, operand, IR_BITCAST))
               ? convert(simplifier, IR_BITCAST, type, x)
               : 0;
  if (conversion->opcode == IR_EXTRACT)
    return simplify_extract(simplifier, conversion);
  if (conversion->opcode == IR_INSERT)
    return simplify_insert(simplifier, conversion);
  if (ir_is_vector(type))
    return 0;
  switch (conversion->opcode) {
  case IR_TRUNCATE:
    return simplify_truncation(simplifier, type, operand);
  case IR_ZERO_EXTEND:
  case IR_SIGN_EXTEND:
    return simplify_extension(simplifier, conversion);
  case IR_UNSIGNED_TO_FLOAT:
    return source->type <= IR_I64 && is_not_negative(simplifier, operand)
               ? convert(simplifier, IR_SIGNED_TO_FLOAT, type, operand)
               : 0;
  case IR_FLOAT_TO_FLOAT:
    return simplify_float_conversion(simplifier, type, operand);
  default:
    return 0;
  }
}
