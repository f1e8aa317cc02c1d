// The builder: adds instructions at one place in a function.
//
// It folds operations on constants and branches on them, at every level. Code after the end of a
// block goes into a new block that nothing reaches, so callers need not check. The front end keeps
// variables, and values that arrive by several paths, in slots: the optimiser makes the phis.
#pragma once

#include "cc1/ir/ir.h"

typedef struct {
  IrFunction *function;
  BlockId block; // 0 after a terminator.
  Value before;  // 0 to add at the end of the block.
  Position position;
  uint32_t scope;
} Builder;

// Starts as `{0}`: unaligned, and able to alias anything.
typedef struct {
  int32_t offset;
  uint8_t align_log2;
  bool is_volatile;
  MemoryOrder order;
  AliasTag tag;
} Access;

// Adds in front of an instruction, with its position.
Builder builder_before(IrFunction *function, Value value);

// Puts a block from new_ir_block last in the function, and goes on there. If the current block has
// no terminator, it jumps to the new one.
void start_block(Builder *builder, BlockId block);

// Adds an instruction as it is given, without folding.
Value build_instruction(Builder *builder, Instruction instruction);

// ---- Arithmetic ----

Value build_unary(Builder *builder, Opcode opcode, Value operand);

// Whether an operation with this constant on its right gives its left operand.
bool is_identity(Opcode opcode, int64_t right);

// Also for IR_OFFSET, IR_PAIR and the overflow tests.
Value build_binary(Builder *builder, Opcode opcode, Value left, Value right);
Value build_flagged(Builder *builder, Opcode opcode, unsigned flags, Value left, Value right);
Value build_with_integer(Builder *builder, Opcode opcode, Value left, int64_t right);
Value build_offset(Builder *builder, Value pointer, int64_t offset);
Value build_compare(Builder *builder, Condition condition, Value left, Value right);
Value build_select(Builder *builder, Value condition, Value if_true, Value if_false);

// Also for IR_SPLAT and IR_IS_CONSTANT. A conversion to the operand's own type is the operand.
Value build_conversion(Builder *builder, Opcode opcode, IrType type, Value operand);

static inline Value build_bitcast(Builder *builder, IrType type, Value operand) {
  return build_conversion(builder, IR_BITCAST, type, operand);
}

// Truncates or extends an integer, as needed.
Value build_resize(Builder *builder, IrType type, Value operand, bool is_signed);

Value build_extract(Builder *builder, Value vector, unsigned lane);
Value build_insert(Builder *builder, Value vector, Value scalar, unsigned lane);
Value build_shuffle(Builder *builder, Value first, Value second, const uint8_t *lanes);

// ---- Memory ----

Value build_address_of(Builder *builder, Global *global); // Thread-local or not.
Value build_load(Builder *builder, IrType type, Value address, Access access);
void build_store(Builder *builder, Value address, Value value, Access access);

// Only the access's alignment and volatility count. The size is an IR_I64.
void build_copy(Builder *builder, Value to, Value from, Value size, Access access);
void build_fill(Builder *builder, Value to, Value byte, Value size, Access access);

// `desired` is only for IR_COMPARE_EXCHANGE.
Value build_atomic(Builder *builder, Opcode opcode, Value address, Value operand, Value desired);
void build_fence(Builder *builder, MemoryOrder order);
Value build_alloca(Builder *builder, Value size, unsigned align_log2);

// For IR_SAVE_STACK, IR_FRAME_ADDRESS, IR_STACK_ARGUMENTS, IR_SAVED_ARGUMENTS, IR_VARARGS_COUNT.
Value build_query(Builder *builder, Opcode opcode);
void build_restore_stack(Builder *builder, Value saved);
Value build_object_size(Builder *builder, Value pointer, unsigned kind);

// ---- Calls. Signatures and asm statements must live until exit ----

// Build all the parameters before anything else.
Value build_parameter(Builder *builder, uint32_t index, unsigned flags);

// These return the first result. Take any others at once, with build_result.
Value build_call(Builder *builder, const Signature *signature, Value callee, const Value *arguments,
                 unsigned flags);
Value build_asm(Builder *builder, const AsmStatement *statement, IrType first_result,
                const Value *operands, uint32_t count);
Value build_result(Builder *builder, IrType type, Value producer, uint32_t index);

// Calls a function of libc or libgcc on scalars, IR_I128 included.
Value build_runtime_call(Builder *builder, const char *name, IrType result, const Value *arguments,
                         unsigned count);

// ---- Terminators ----

typedef struct {
  int64_t least, greatest; // Sign-extended from the value's type; least <= greatest as C sees it.
  BlockId target;
} CaseTarget;

void build_jump(Builder *builder, BlockId target);
void build_branch(Builder *builder, Value condition, BlockId if_true, BlockId if_false,
                  Expectation expectation);

// The value has at most 64 bits. The cases are in any order, and do not overlap.
void build_switch(Builder *builder, Value value, const CaseTarget *cases, uint32_t count,
                  BlockId otherwise);

// A function has at most one: every `goto *` stores its address and jumps to that block, which
// keeps the edges linear, and the back end gives each its own jump again. Each target is a block
// that has a `label` from new_label_global, has no other way in, and jumps on to the C label.
void build_indirect_jump(Builder *builder, Value address, const BlockId *targets, uint32_t count);

// One value for each result of the function's signature.
void build_return(Builder *builder, const Value *results);

// IR_UNREACHABLE or IR_TRAP.
void build_stop(Builder *builder, Opcode opcode);
