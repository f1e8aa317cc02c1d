// What the parts of the instruction selector share.
//
// The selector walks backward, so it meets each value's users before the value. A user either asks
// for the value in a register, which marks it as wanted, or folds its computation into an operand.
// A value that nobody wanted is skipped.
#pragma once

#include "cc1/code_options.h"
#include "cc1/x86/select/select.h"

typedef struct {
  uint32_t uses;
  uint32_t epoch; // Changes at each block and each write to memory.
  bool is_used_elsewhere;
  bool is_used_as_data; // Other than as the address of a load or store.
} ValueFacts;

// A constant that is set up once, before a loop.
typedef struct Hoisted {
  struct Hoisted *next;
  Machine definition;
} Hoisted;

typedef struct {
  MachineFunction *machine;
  IrFunction *ir;
  const LoopForest *loops;
  ValueFacts *facts;
  uint32_t *phi_indexes; // By block: its place among the predecessors of its one successor.
  Hoisted **hoisted;     // By the block that sets them up.
  Value saved_arguments; // The slot of a variadic function's register arguments.

  // The instruction being selected.
  BlockId block;
  MachineId before;
  Position position;
  uint32_t scope, epoch;
} Selector;

static inline const Instruction *look(const Selector *selector, Value value) {
  return instruction_at(selector->ir, value);
}

static inline bool may_use(const Selector *selector, Feature feature) {
  return has_feature(selector->ir->features, feature);
}

static inline bool is_immediate(const Selector *selector, Value value, int64_t *immediate) {
  return is_integer_value(selector->ir, value, immediate) && fits_int32(*immediate);
}

// The move between a general register and a vector register.
static inline MachineOpcode transfer_for(IrType scalar) {
  return ir_size(scalar) == 8 ? M_TRANSFER_64 : M_TRANSFER_32;
}

// ---- emit.c ----

Machine *emit(Selector *selector, Machine machine);
Machine *emit_operation(Selector *selector, MachineOpcode opcode, IrType type, Register result,
                        Register first, Register second);
void emit_with_immediate(Selector *selector, MachineOpcode opcode, IrType type, Register result,
                         Register first, int64_t immediate);
void emit_with_memory(Selector *selector, MachineOpcode opcode, IrType type, Register result,
                      Role role, Address address);
void emit_move(Selector *selector, IrType type, Register to, Register from);

// These make a new register for the result.
Register compute(Selector *selector, MachineOpcode opcode, IrType type, Register first,
                 Register second);
Register compute_with(Selector *selector, MachineOpcode opcode, IrType type, Register first,
                      int64_t immediate);

// ---- values.c ----

// The register in which an instruction leaves its value. An IR_I128 has this one and the next.
Register define(Selector *selector, Value value);

// A register that holds the value, which is not to be changed.
Register use(Selector *selector, Value value);
Register use_address(Selector *selector, Address address);
void copy_value(Selector *selector, Register to, Value value);

// Gives the machine instruction an operand: memory if that can be folded, otherwise a register.
void set_source(Selector *selector, Machine *machine, Role role, Value value);

// The same, but an immediate if it is one.
void set_last_source(Selector *selector, Machine *machine, Role role, Value value);

// Whether only the instruction being selected uses the value, so that folding it saves its work.
bool is_private(const Selector *selector, Value value);
bool is_foldable_load(const Selector *selector, Value value);

bool is_all_zeros(const Instruction *constant);

// Whether it is a cast between vectors, which share one register.
bool is_free_cast(const Selector *selector, const Instruction *cast);

// The operand of such casts, if the instruction being selected is their only user.
Value without_free_casts(const Selector *selector, Value value);

// Whether a zero-extension needs no instruction.
bool is_free_extension(const Selector *selector, const Instruction *extension);
void emit_hoisted_constants(Selector *selector);

// ---- addresses.c ----

Address match_address(Selector *selector, Value pointer, int32_t offset);
Address address_of_access(Selector *selector, const Instruction *access);

// Selects a sum as one lea, if that covers more than a single addition.
bool select_as_lea(Selector *selector, Value value);

static inline Address constant_address(Value constant) {
  return (Address){{PLACE_CONSTANT, .number = constant}};
}

static inline Address offset_address(Address address, int32_t offset) {
  address.place.offset += offset;
  return address;
}

// ---- globals.c ----

// Whether an instruction can name it, rather than load its address first.
bool is_reached_directly(const Global *global);

// An instruction that puts the address of a global in `to`.
Machine load_global_address(Global *global, Register to);

TlsModel tls_model_of(const Global *global);
Register load_thread_pointer(Selector *selector);
void select_thread_local(Selector *selector, Value value);

// ---- phis.c ----

// Ends the current block with moves into the phis of its one successor.
void select_phi_moves(Selector *selector, BlockId target);

// ---- conditions.c ----

// Sets the flags, and returns the condition that holds if the value is not zero.
ConditionCode select_condition(Selector *selector, Value value);

ConditionCode integer_condition_code(Condition condition);
void select_test(Selector *selector, Value value);
void select_choice(Selector *selector, Value value);

// ---- lanes.c and shuffles.c ----

// A register whose first lane holds the scalar.
Register in_vector_register(Selector *selector, Value scalar);

bool can_select_insert(const IrFunction *function, const Instruction *insert);
bool can_select_shuffle(const IrFunction *function, const Instruction *shuffle);
void select_splat(Selector *selector, Register result, const Instruction *splat);
void select_extract(Selector *selector, Register result, const Instruction *extract);
void select_insert(Selector *selector, Register result, const Instruction *insert);
void select_shuffle(Selector *selector, Register result, const Instruction *shuffle);

// ---- The other files: one for each kind of value or operation ----

void select_integer(Selector *selector, Value value);
MachineOpcode integer_machine_opcode(Opcode opcode);
void select_memory(Selector *selector, Value value);
void emit_copy_bytes(Selector *selector, Address to, Address from, uint32_t size);
void select_float(Selector *selector, Value value);
void select_vector(Selector *selector, Value value);
void select_asm(Selector *selector, Value value);

typedef struct {
  Register low, high;
} RegisterPair;

RegisterPair use_pair(Selector *selector, Value value);
Register use_half(Selector *selector, Value value, bool is_high);
void select_wide(Selector *selector, Value value);
ConditionCode compare_wide(Selector *selector, const Instruction *comparison);

// An IR_F80 lives in a slot, and visits the x87 stack only for each operation.
Address x87_home(Selector *selector, Value value);
void push_x87(Selector *selector, Value value);
void pop_x87(Selector *selector, Address to);
void load_x87(Selector *selector, Value value, Address from); // Into its home.
void select_x87(Selector *selector, Value value);

void select_call(Selector *selector, Value value);
void select_parameter(Selector *selector, Value value);
void select_return(Selector *selector, Value value);
void save_argument_registers(Selector *selector);

// The value that stands for a result of a call or asm; 0 if it is gone.
Value find_result(const Selector *selector, Value producer, uint32_t index);
