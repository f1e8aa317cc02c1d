// Single instructions that the IR has no operation for, passed to the back end as asm statements.
#include "cc1/lower/lowering.h"
#include "cc1/x86/constraints.h"

Value emit_instruction(const char *text, const char *constraints, IrType result,
                       const Value *arguments, uint32_t count, bool is_volatile) {
  uint32_t outputs = result != IR_VOID;
  AsmStatement *statement = NEW(AsmStatement);
  statement->text = text_of(text);
  statement->is_volatile = is_volatile;
  statement->clobbers_memory = is_volatile && !count && !outputs;
  statement->operand_count = outputs + count;
  statement->operands = NEW_ARRAY(AsmOperand, statement->operand_count);
  for (uint32_t index = 0; index < statement->operand_count; index++) {
    Constraint constraint = read_constraint(constraints, 0);
    AsmOperand *operand = &statement->operands[index];
    *operand = constraint.operand;
    operand->is_output = index < outputs;
    operand->is_memory = constraint.allows_memory;
    operand->type = operand->is_output   ? result
                    : operand->is_memory ? IR_I8
                                         : type_of(arguments[index - outputs]);
    if (constraint.tie.length) {
      operand->tied_to_plus_one = 1;
      operand->registers = statement->operands[0].registers;
    }
    constraints = strchrnul(constraints, ',') + 1;
  }
  return build_asm(&builder, statement, result, arguments, count);
}

// The frame's address is an operand so that the function keeps a frame pointer, which saves %rbp.
void force_saving_of_registers(void) {
  static AsmOperand frame = {.type = IR_POINTER, .registers = REGISTER_BIT(RAX)};
  static const AsmStatement statement = {.text = {"", 0},
                                         .is_volatile = true,
                                         .clobbers = CALLEE_SAVED & ~REGISTER_BIT(RBP),
                                         .operands = &frame,
                                         .operand_count = 1};
  build_asm(&builder, &statement, IR_VOID, (Value[]){build_query(&builder, IR_FRAME_ADDRESS)}, 1);
}
