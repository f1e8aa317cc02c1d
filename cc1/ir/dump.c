// The IR as text, for -fdump-ir.
#include "cc1/ir/dump.h"

#include "cc1/ir/fold.h"
#include "common/base/buffer.h"

#include <inttypes.h>
#include <stdio.h>

static void put_type(Buffer *out, IrType type) {
  static const char *const names[] = {"void", "i8",  "i16", "i32", "i64", "i128",
                                      "f16",  "f32", "f64", "f80", "f128"};
  put_string(out, names[ir_element(type)]);
  if (ir_is_vector(type))
    put_format(out, "x%u", ir_lanes(type));
}

static void put_constant(Buffer *out, const Instruction *constant) {
  if (constant->type <= IR_I64) {
    put_signed(out, constant->integer);
  } else if (ir_is_float(constant->type)) {
    put_format(out, "%#Lg", (long double)constant_of(constant).real);
  } else {
    put_string(out, "0x");
    for (unsigned i = ir_size(constant->type); i--;)
      put_hex(out, constant->bytes[i], 2);
  }
}

static void put_value(Buffer *out, const IrFunction *function, Value value) {
  const Instruction *instruction = instruction_at(function, value);
  if (instruction->opcode == IR_CONSTANT)
    put_constant(out, instruction);
  else if (instruction->opcode == IR_GLOBAL)
    put_format(out, "@%.*s", TEXT_ARGUMENTS(instruction->global->name));
  else if (instruction->opcode == IR_SLOT)
    put_format(out, "slot%u", instruction->index);
  else if (instruction->opcode == IR_UNDEFINED)
    put_string(out, "undefined");
  else
    put_format(out, "%%%u", value);
}

static void put_details(Buffer *out, const IrFunction *function, const Instruction *instruction) {
  static const char *const outcomes[] = {"never", "<", "==", "<=", ">", "!=", ">=", "ordered"};
  static const char *const flags[] = {"no-overflow", "exact",         "volatile", "restrict",
                                      "varargs",     "returns-twice", "tail",     "may-not-return"};
  switch (instruction->opcode) {
  case IR_COMPARE:
    put_format(out, " %s%s%s%s", outcomes[instruction->condition & IF_ORDERED],
               instruction->condition & IF_UNSIGNED ? " unsigned" : "",
               instruction->condition & IF_UNORDERED ? " or unordered" : "",
               instruction->condition & IF_QUIET ? ", quiet" : "");
    break;
  case IR_LOAD:
  case IR_STORE:
    put_format(out, " at %+d alias %u.%u", instruction->access.offset,
               instruction->access.tag.class, instruction->access.tag.field);
    break;
  case IR_PARAMETER:
  case IR_RESULT:
  case IR_EXTRACT:
  case IR_INSERT:
    put_format(out, " #%u", instruction->index);
    break;
  case IR_BIND:
    put_format(out, " variable%u = ", instruction->bound.variable);
    put_value(out, function, instruction->bound.value);
    break;
  case IR_SWITCH:
    for (const SwitchCase *item = instruction->cases->items;
         item < instruction->cases->items + instruction->cases->count; item++)
      put_format(out, " [%" PRId64 "..%" PRId64 "]:%u", item->least, item->greatest,
                 item->successor);
    break;
  default:
    break;
  }
  for (unsigned bit = 0; bit < COUNT_OF(flags); bit++)
    if (instruction->flags >> bit & 1)
      put_format(out, " %s", flags[bit]);
}

static void put_instruction(Buffer *out, const IrFunction *function, Value value) {
  const Instruction *instruction = instruction_at(function, value);
  put_string(out, "  ");
  if (instruction->type) {
    put_format(out, "%%%u: ", value);
    put_type(out, instruction->type);
    put_string(out, " = ");
  }
  put_string(out, opcode_table[instruction->opcode].name);
  each_operand (operand, function, instruction) {
    put_string(out, operand == operands_of(function, instruction) ? " " : ", ");
    put_value(out, function, *operand);
  }
  put_details(out, function, instruction);
  if (has_trait(instruction, TRAIT_TERMINATES))
    each_successor (successor, function, instruction->block)
      put_format(out, " -> b%u", *successor);
  put_char(out, '\n');
}

void dump_function(const IrFunction *function, const char *after_pass) {
  Buffer out = {0};
  put_format(&out, "function %.*s, after %s\n", TEXT_ARGUMENTS(function->global->name), after_pass);
  each_block (block, function) {
    put_format(&out, "b%u:", block);
    each_predecessor (predecessor, function, block)
      put_format(&out, " <- b%u", *predecessor);
    if (block_at(function, block)->frequency > 0)
      put_format(&out, " (runs %.3g times)", block_at(function, block)->frequency);
    put_char(&out, '\n');
    each_instruction (value, function, block)
      put_instruction(&out, function, value);
  }
  put_char(&out, '\n');
  fwrite(out.bytes, 1, out.length, stderr);
  buffer_free(&out);
}
