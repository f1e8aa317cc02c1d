// The intermediate representation: one function as blocks of instructions in SSA form.
//
// Instructions and blocks sit in two arrays and name each other by index, with 0 for "none". An
// instruction is also the value that it computes. There are no lists of uses: to replace a value,
// a pass leaves a forwarding note in its place, and operands are brought up to date in one sweep.
#pragma once

#include "cc1/ir/global.h"
#include "cc1/ir/types.h"
#include "cc1/x86/inline_asm.h"
#include "cc1/x86/signature.h"
#include "common/base/vector.h"
#include "common/x86/features.h"

typedef uint32_t Value;
typedef uint32_t BlockId;

typedef enum __attribute__((packed)) {
#define OPCODE(id, name, operands, traits) IR_##id,
#include "cc1/ir/opcodes.def"
#undef OPCODE
  IR_OPCODE_COUNT
} Opcode;

typedef enum {
  TRAIT_FLOATING = 1,
  TRAIT_PURE = 2, // Depends only on its operands.
  TRAIT_COMMUTES = 4,
  TRAIT_MAY_TRAP = 8,
  TRAIT_READS = 16,
  TRAIT_WRITES = 32,
  TRAIT_TERMINATES = 64,
} OpcodeTrait;

// The families that passes ask about. Each is a run of rows in opcodes.def.
static inline bool is_bitwise_opcode(Opcode opcode) {
  return opcode >= IR_AND && opcode <= IR_XOR;
}

// Rotations are not shifts.
static inline bool is_shift_opcode(Opcode opcode) {
  return opcode >= IR_SHIFT_LEFT && opcode <= IR_SSHIFT_RIGHT;
}

// The minimum or maximum of integers.
static inline bool is_extreme_opcode(Opcode opcode) {
  return opcode >= IR_SMINIMUM && opcode <= IR_UMAXIMUM;
}

static inline bool is_extension_opcode(Opcode opcode) {
  return opcode == IR_ZERO_EXTEND || opcode == IR_SIGN_EXTEND;
}

static inline bool is_overflow_test_opcode(Opcode opcode) {
  return opcode >= IR_SADD_OVERFLOWS && opcode <= IR_UMUL_OVERFLOWS;
}

// A comparison or a test for overflow.
static inline bool is_test_opcode(Opcode opcode) {
  return opcode >= IR_COMPARE && opcode <= IR_UMUL_OVERFLOWS;
}

// A load, store, copy or fill.
static inline bool is_access_opcode(Opcode opcode) {
  return opcode >= IR_LOAD && opcode <= IR_FILL_BYTES;
}

// A store, copy or fill.
static inline bool is_write_opcode(Opcode opcode) {
  return opcode >= IR_STORE && opcode <= IR_FILL_BYTES;
}

enum { OPERAND_LIST = 255 };

typedef struct {
  char name[15];
  uint8_t operand_count;
  uint8_t traits;
} OpcodeInfo;

extern const OpcodeInfo opcode_table[IR_OPCODE_COUNT];

// A condition is the set of outcomes for which it holds, so negating one or swapping its operands
// is a matter of bits.
typedef enum __attribute__((packed)) {
  IF_LESS = 1,
  IF_EQUAL = 2,
  IF_GREATER = 4,
  IF_UNORDERED = 8, // Floats only. C's != is IF_NOT_EQUAL | IF_UNORDERED.
  IF_UNSIGNED = 16, // Integers only, and never with IF_EQUAL or IF_NOT_EQUAL alone.
  IF_QUIET = 32,    // Scalar floats only: unlike C's <, it raises no exception on a quiet NaN.
  IF_LESS_OR_EQUAL = IF_LESS | IF_EQUAL,
  IF_NOT_EQUAL = IF_LESS | IF_GREATER,
  IF_GREATER_OR_EQUAL = IF_GREATER | IF_EQUAL,
  IF_BELOW = IF_UNSIGNED | IF_LESS,
  IF_BELOW_OR_EQUAL = IF_UNSIGNED | IF_LESS_OR_EQUAL,
  IF_ABOVE = IF_UNSIGNED | IF_GREATER,
  IF_ABOVE_OR_EQUAL = IF_UNSIGNED | IF_GREATER_OR_EQUAL,
  IF_ORDERED = IF_LESS | IF_EQUAL | IF_GREATER,
} Condition;

static inline bool is_equality_condition(Condition condition) {
  return condition == IF_EQUAL || condition == IF_NOT_EQUAL;
}

// Whether comparing floats raises FE_INVALID on a quiet NaN: C17 F.3.
static inline bool is_signaling_condition(Condition condition) {
  return !(condition & IF_QUIET) && !(condition & IF_LESS) != !(condition & IF_GREATER);
}

static inline Condition negate_condition(Condition condition, IrType compared) {
  return condition ^ (ir_is_float(ir_element(compared)) ? IF_ORDERED | IF_UNORDERED : IF_ORDERED);
}

static inline Condition swap_condition(Condition condition) {
  return (condition & ~IF_NOT_EQUAL) | (condition & IF_LESS) << 2 | (condition & IF_GREATER) >> 2;
}

// The outcomes that a condition on integers allows when they are compared in the signed or the
// unsigned order. The two orders agree on numbers of the same sign.
static inline Condition outcomes_in_order(Condition known, bool is_unsigned, bool orders_agree) {
  if (known == IF_EQUAL || orders_agree || is_unsigned == ((known & IF_UNSIGNED) != 0))
    return known & IF_ORDERED;
  return IF_NOT_EQUAL | (known & IF_EQUAL);
}

// x86 gives acquire and release for free, so the back end tells only the strongest order apart.
typedef enum __attribute__((packed)) {
  ORDER_NONE,
  ORDER_RELAXED,
  ORDER_ACQUIRE_RELEASE,
  ORDER_SEQUENTIAL,
} MemoryOrder;

typedef enum __attribute__((packed)) { EFFECTS_ANY, EFFECTS_READS, EFFECTS_NONE } Effects;

typedef enum __attribute__((packed)) { EXPECT_NOTHING, EXPECT_TRUE, EXPECT_FALSE } Expectation;

typedef enum __attribute__((packed)) {
  // This add, sub, mul, neg or shl has no signed overflow; this zext's operand is not negative.
  FLAG_NO_OVERFLOW = 1,
  FLAG_EXACT = 2, // This division or right shift leaves no remainder.
  FLAG_VOLATILE = 4,
  FLAG_RESTRICT = 8,          // Of a parameter.
  FLAG_FORWARDS_VARARGS = 16, // Of a call: __builtin_va_arg_pack() follows its arguments.
  FLAG_RETURNS_TWICE = 32,    // Of a call. The builder sets it from the callee.
  FLAG_TAIL_CALL = 64,
  FLAG_MAY_NOT_RETURN = 128, // Of a call that writes nothing.
} InstructionFlag;

// The first two are the bits of __builtin_object_size's second argument.
typedef enum { SIZE_OF_MEMBER = 1, SIZE_AT_LEAST = 2, SIZE_AT_RUN_TIME = 4 } SizeQuestion;

// A load cannot read what a store wrote if they have different classes, or different fields,
// neither 0. Two stores may still be to the same bytes: see opt/alias.c.
typedef struct {
  uint16_t class; // The accessed type; 0 for characters, unions and whole records.
  uint16_t field; // The innermost member that the access names, counting every record's apart.
} AliasTag;

// Values are sign-extended from the switch's type and ordered as signed numbers. No two overlap.
typedef struct {
  int64_t least, greatest;
  uint32_t successor;
} SwitchCase;

// Shared between copies of a function, so never changed.
typedef struct {
  uint32_t count;
  SwitchCase items[];
} SwitchCases;

typedef struct {
  uint32_t count;
  uint32_t successors[];
} JumpTable;

typedef struct {
  Opcode opcode;
  IrType type;
  uint8_t operand_count; // OPERAND_LIST if they are in `list`.
  uint8_t flags;
  union {
    Condition condition;     // IR_COMPARE
    MemoryOrder order;       // Accesses to memory
    Expectation expectation; // IR_BRANCH
    int8_t addend;           // IR_BIND: the variable is that much more than the value.
    Effects effects;         // IR_CALL: on memory
  };
  uint8_t align_log2;
  union {
    Value operands[3];
    struct {
      uint32_t start, count, capacity; // In the function's `operand_pool`.
    } list;
  };
  BlockId block;
  Value next, previous;
  Position position;
  uint32_t scope;
  union {
    int64_t integer;      // A constant to 8 bytes: its bits, sign-extended.
    const uint8_t *bytes; // A larger constant.
    Global *global;
    uint32_t index; // Of a slot, parameter, result or lane.
    Value replacement;
    struct {
      int32_t offset; // Added to the address.
      AliasTag tag;
    } access;
    const Signature *signature;
    const AsmStatement *assembly;
    const SwitchCases *cases;
    const JumpTable *table;
    struct {
      Value value;
      uint32_t variable; // With 0, this marks the start of a statement instead.
    } bound;
  };
} Instruction;

typedef struct {
  Value first, last;
  BlockId next, previous; // In the order of the assembly.
  // No block is twice in either list.
  IndexVector predecessors, successors;
  Global *label;   // Set if the block's address is taken; then only IR_INDIRECT_JUMP leads here.
  float frequency; // Runs for each call of the function, once that has been estimated.
} IrBlock;

// A stretch of the frame.
typedef struct {
  uint64_t size;
  uint8_t align_log2;
  bool is_array; // Or holds one: the stack protector guards it.
  bool is_character_array;
  bool is_spill;          // The register allocator's: nothing has its address.
  bool is_cleanup_list;   // See x86/cleanups.h.
  bool is_set_before_use; // On every path, so that no value in it comes around a loop.
  Value address;
  uint32_t variable; // In the function's `variables`, or 0.
} Slot;

// A block of the source, or the body of an inlined call. Scope 0 is the function's own.
typedef struct {
  uint32_t parent;
  Global *inlined;
  Position call_position;
  const void *origin; // The SourceFunction, unless this is a block.
} IrScope;

// A variable of the source. These are recorded only under -g or -fverbose-asm.
typedef struct {
  const void *declaration; // A SourceVariable.
  uint32_t scope;
  uint32_t offset, size; // The part of it that this stands for; a size of 0 means all.
} IrVariable;

typedef enum __attribute__((packed)) {
  PROTECT_AS_OPTIONS_SAY,
  PROTECT_NEVER,
  PROTECT_ALWAYS
} StackProtection;

// What a caller may want to know of a body.
typedef struct {
  uint32_t size;                         // Roughly, in machine instructions.
  uint32_t inlined_count, inlined_depth; // Of the calls that have been inlined into it.
  uint64_t frame_size;
  Effects effects;
  bool has_loop, never_returns;
} Summary;

struct IrFunction {
  Global *global;
  const Signature *signature;
  Position end_position;
  FeatureSet features; // The instructions that it may use.
  bool is_unoptimized; // Attribute `optimize("O0")`.
  StackProtection stack_protection;

  Arena *arena; // Holds all of the following.
  Vector(Instruction) instructions;
  Vector(IrBlock) blocks;
  Vector(Slot) slots;
  Vector(IrScope) scopes;
  Vector(IrVariable) variables;
  IndexVector operand_pool;
  BlockId last_block;
  Value guard; // The stack protector's slot, once it has one.

  // Equal floating values are one value. This open-addressed table finds it.
  Value *floating_values;
  uint32_t floating_count, floating_capacity;

  // What was ever added, so that most functions skip the passes for rare things.
  bool has_opcode[IR_OPCODE_COUNT];
  uint16_t used_types; // See type_bit.
  bool calls_returns_twice;
  bool calls_always_inline;
  Summary summary; // Of a function that has been optimised.
};

// A bit for each scalar type, and one that all vectors share.
static inline unsigned type_bit(IrType type) {
  return 1u << MIN(type, IR_ELEMENT_MASK);
}

enum { ENTRY_BLOCK = 1 }; // It has no predecessors.

// ---- Looking ----

// Adding an instruction may move them all, after which this pointer reads an old copy.
static inline Instruction *instruction_at(const IrFunction *function, Value value) {
  return &function->instructions.items[value];
}

static inline IrBlock *block_at(const IrFunction *function, BlockId block) {
  return &function->blocks.items[block];
}

static inline IrType type_of_value(const IrFunction *function, Value value) {
  return instruction_at(function, value)->type;
}

static inline Opcode opcode_of(const IrFunction *function, Value value) {
  return instruction_at(function, value)->opcode;
}

static inline bool has_trait(const Instruction *instruction, unsigned traits) {
  return opcode_table[instruction->opcode].traits & traits;
}

// Whether it depends only on its operands, as many intrinsics do too.
static inline bool is_pure(const Instruction *instruction) {
  return has_trait(instruction, TRAIT_PURE) ||
         (instruction->opcode == IR_ASM && instruction->assembly->is_pure);
}

static inline uint32_t count_operands(const Instruction *instruction) {
  return instruction->operand_count == OPERAND_LIST ? instruction->list.count
                                                    : instruction->operand_count;
}

static inline Value *operands_of(const IrFunction *function, const Instruction *instruction) {
  return instruction->operand_count == OPERAND_LIST
             ? function->operand_pool.items + instruction->list.start
             : (Value *)instruction->operands;
}

static inline Value *operand_at(const IrFunction *function, Value user, uint32_t index) {
  return operands_of(function, instruction_at(function, user)) + index;
}

static inline Instruction *terminator_of(const IrFunction *function, BlockId block) {
  return instruction_at(function, block_at(function, block)->last);
}

static inline BlockId successor_of(const IrFunction *function, BlockId block, uint32_t index) {
  return block_at(function, block)->successors.items[index];
}

// Whether `value` is an integer constant of at most 64 bits; if so, gives it sign-extended.
static inline bool is_integer_value(const IrFunction *function, Value value, int64_t *integer) {
  const Instruction *instruction = instruction_at(function, value);
  *integer = instruction->integer;
  return instruction->opcode == IR_CONSTANT && instruction->type <= IR_I64;
}

// Where a lane of an IR_SHUFFLE comes from.
static inline unsigned shuffled_lane(const IrFunction *function, const Instruction *shuffle,
                                     size_t lane) {
  return instruction_at(function, shuffle->operands[2])
      ->bytes[lane * ir_size(ir_element(shuffle->type))];
}

// The function that a call names, or null.
static inline Global *callee_of(const IrFunction *function, const Instruction *call) {
  const Instruction *callee = instruction_at(function, operands_of(function, call)[0]);
  return callee->opcode == IR_GLOBAL && callee->global->kind == GLOBAL_FUNCTION ? callee->global
                                                                                : NULL;
}

// A debugger stops at such a mark, so it may be copied or dropped but never moved to another path.
static inline bool marks_statement(const Instruction *instruction) {
  return instruction->opcode == IR_BIND && !instruction->bound.variable;
}

// Whether it must run even if nothing uses its value.
bool has_side_effects(const Instruction *instruction);

// The index of the successor that a switch takes.
uint32_t switch_successor(const SwitchCases *cases, int64_t value);

// Roughly how many machine instructions it becomes.
uint32_t instruction_size(const Instruction *instruction);

// The current instruction may be removed or moved; one added just after it is not visited.
#define each_instruction(value, function, block)                              \
  for (Value value = block_at(function, block)->first, value##_next;          \
       value && (value##_next = instruction_at(function, value)->next, true); \
       value = value##_next)
#define each_instruction_backward(value, function, block)                         \
  for (Value value = block_at(function, block)->last, value##_next;               \
       value && (value##_next = instruction_at(function, value)->previous, true); \
       value = value##_next)
#define each_phi(value, function, block)                             \
  for (Value value = block_at(function, block)->first, value##_next; \
       opcode_of(function, value) == IR_PHI &&                       \
       (value##_next = instruction_at(function, value)->next, true); \
       value = value##_next)
#define each_block(block, function) \
  for (BlockId block = ENTRY_BLOCK; block; block = block_at(function, block)->next)
#define each_operand(operand, function, instruction)                 \
  for (Value *operand = operands_of(function, instruction),          \
             *operand##_end = operand + count_operands(instruction); \
       operand < operand##_end; operand++)
#define each_successor(successor, function, block) \
  vector_each (successor, &block_at(function, block)->successors)
#define each_predecessor(predecessor, function, block) \
  vector_each (predecessor, &block_at(function, block)->predecessors)

static inline bool uses_value(const IrFunction *function, const Instruction *user, Value value) {
  each_operand (operand, function, user)
    if (*operand == value)
      return true;
  return false;
}

// ---- Changing ----

// An empty function with an entry block.
IrFunction *new_ir_function(Arena *arena, Global *global, const Signature *signature);

// Gives the instruction an index, but no block.
Value add_instruction(IrFunction *function, const Instruction *instruction);
void set_operand_list(IrFunction *function, Value value, const Value *operands, uint32_t count);
void append_operand(IrFunction *function, Value value, Value operand);

// Puts `value` before `before`, or at the end of `block` if that is 0.
void link_instruction(IrFunction *function, Value value, BlockId block, Value before);
void unlink_instruction(IrFunction *function, Value value);
void delete_instruction(IrFunction *function, Value value);

static inline void move_instruction(IrFunction *function, Value value, BlockId block,
                                    Value before) {
  unlink_instruction(function, value);
  link_instruction(function, value, block, before);
}

// Moves to the operand from which a debugger can get the value, by adding `addend` and dropping
// high bits. Returns false if there is none.
bool trace_to_operand(IrFunction *function, Value *value, int32_t *addend);

// Deletes a store that the source has here. If `root`, the object that it is to, is a variable's
// slot, a debugger is told that the slot no longer holds the variable's value.
void omit_store(IrFunction *function, Value store, Value root);

// Deletes `value`, and leaves a note that its users should use `replacement`.
void replace_value(IrFunction *function, Value value, Value replacement);

Value follow_replacements(IrFunction *function, Value value);

static inline Value resolve(IrFunction *function, Value value) {
  return opcode_of(function, value) == IR_REPLACED ? follow_replacements(function, value) : value;
}

static inline void resolve_operands(IrFunction *function, Instruction *instruction) {
  each_operand (operand, function, instruction)
    *operand = resolve(function, *operand);
}

// Every pass that replaces values ends with this.
void resolve_all_operands(IrFunction *function);

// A block that is not yet in the function's order.
BlockId new_ir_block(IrFunction *function);
void place_block_after(IrFunction *function, BlockId block, BlockId after);
void unplace_block(IrFunction *function, BlockId block);

// The caller gives the phis of `to` their new operand.
void add_edge(IrFunction *function, BlockId from, BlockId to);

// ---- Floating values ----
//
// These belong to no block, so they need no scheduling and are available everywhere. The name has
// nothing to do with floating point.

Value integer_value(IrFunction *function, IrType type, int64_t integer); // Also IR_I128.
Value bytes_value(IrFunction *function, IrType type, const void *bytes); // Of any type.
Value zero_value(IrFunction *function, IrType type);
Value undefined_value(IrFunction *function, IrType type);
Value global_value(IrFunction *function, Global *global); // Not for thread-locals.

// What a load gives after an IR_FILL_BYTES with a constant.
Value filled_value(IrFunction *function, IrType type, const Instruction *fill);

// Returns the slot's address.
Value new_slot(IrFunction *function, uint64_t size, unsigned align_log2);

static inline Slot *slot_at(const IrFunction *function, Value address) {
  return &function->slots.items[instruction_at(function, address)->index];
}

static inline const uint8_t *constant_bytes(const Instruction *constant) {
  return ir_size(constant->type) > 8 ? constant->bytes : (const uint8_t *)&constant->integer;
}
