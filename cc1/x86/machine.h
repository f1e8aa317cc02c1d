// Machine code: x86 instructions, in the blocks of the IR function that they were selected from.
//
// Every instruction has the form `result = first op second`, even where x86 overwrites its first
// source: the allocator tries to give both one register, and a move is added afterwards where it
// could not. Any one of the three may be in memory instead, and an immediate may come last.
#pragma once

#include "cc1/ir/cfg.h"

// A HardRegister or, from FIRST_VIRTUAL on, one that the allocator has yet to place.
typedef uint32_t Register;
typedef uint32_t MachineId;

enum { FIRST_VIRTUAL = 64 };

static inline bool is_virtual(Register reg) {
  return reg >= FIRST_VIRTUAL;
}

typedef enum __attribute__((packed)) {
#define MACHINE(id, att, intel, result_size, source_size, traits) M_##id,
#include "cc1/x86/machine.def"
#undef MACHINE
  M_OPCODE_COUNT
} MachineOpcode;

typedef enum {
  MACHINE_TIED = 1 << 0, // The result overwrites the first source, except in a VEX form.
  MACHINE_COMMUTES = 1 << 1,
  MACHINE_FOLDS = 1 << 2,       // The last source may be in memory.
  MACHINE_FOLDS_FIRST = 1 << 3, // The first of two sources may.
  MACHINE_STORES = 1 << 4,      // The result may, together with a source that is tied to it.
  MACHINE_SETS_FLAGS = 1 << 5,
  MACHINE_READS_FLAGS = 1 << 6,
  MACHINE_TESTS_RESULT = 1 << 7, // The zero and sign flags describe the result.
  MACHINE_CALLS = 1 << 8,
  MACHINE_ENDS = 1 << 9,
  MACHINE_SSE = 1 << 10,         // Under AVX, it takes a "v" and has three operands.
  MACHINE_SIZED = 1 << 11,       // The name ends in b, w, l or q,
  MACHINE_FLOAT_NAMED = 1 << 12, // or in ss, sd, ps or pd,
  MACHINE_LANE_NAMED = 1 << 13,  // or in b, w, d or q,
  MACHINE_CONDITIONAL = 1 << 14, // or in the condition.
  MACHINE_REVERSED = 1 << 15,    // The memory operand is written as the destination.
} MachineTrait;

typedef struct {
  char names[2][24]; // AT&T, Intel.
  uint8_t name_lengths[2];
  uint8_t result_size, source_size;
  uint32_t traits;
} MachineInfo;

extern const MachineInfo machine_table[M_OPCODE_COUNT];

// In the order of their encoding, so that flipping the lowest bit negates one.
typedef enum __attribute__((packed)) {
  // clang-format off
  CC_O, CC_NO, CC_B, CC_AE, CC_E, CC_NE, CC_BE, CC_A,
  CC_S, CC_NS, CC_P, CC_NP, CC_L, CC_GE, CC_LE, CC_G,
  // clang-format on
  CC_E_AND_NP, // Equality of floats takes two flags. Only M_BRANCH knows these.
  CC_NE_OR_P,
} ConditionCode;

static inline ConditionCode negate_code(ConditionCode code) {
  return code ^ 1;
}

extern const char condition_names[16][3];

// Code relies on the order: the four kinds in the frame are together, those from PLACE_CONSTANT on
// name a symbol, and those from PLACE_GLOBAL on have a `global`.
typedef enum __attribute__((packed)) {
  PLACE_REGISTERS, // Just base, index and offset.
  PLACE_SLOT,
  PLACE_INCOMING, // The caller's arguments on the stack.
  PLACE_OUTGOING,
  PLACE_ALLOCATED, // Just above the outgoing arguments, where alloca's memory starts.
  PLACE_THREAD,    // In the thread's own segment, %fs.
  PLACE_PROCESSOR, // In %gs, where a kernel keeps each processor's own data.
  PLACE_CONSTANT,  // The bytes of an IR constant, by its Value.
  PLACE_TABLE,     // The jump table of a block.
  PLACE_GLOBAL,
  PLACE_GOT,        // The global's entry in the global offset table.
  PLACE_TLS_OFFSET, // The global's offset from the thread pointer.
  PLACE_TLS_DIRECT, // The same, in the thread's segment.
  PLACE_TLS_GOT,    // The entry that holds that offset.
} PlaceKind;

typedef struct {
  PlaceKind kind;
  uint8_t scale_log2;
  int32_t offset;
  union {
    Global *global;
    uint32_t number;
  };
} Place;

typedef struct {
  Place place;
  Register base, index;
} Address;

typedef enum { RESULT, FIRST, SECOND, BASE, INDEX, REGISTER_ROLES } Role;
enum { NOT_IN_MEMORY = REGISTER_ROLES };

// Where each operand of an asm statement is.
typedef struct {
  enum __attribute__((packed)) { ASM_IN_REGISTER, ASM_IN_ROLE, ASM_IN_MEMORY, ASM_IMMEDIATE } kind;
  Role role;
  Address address; // Its `base` is also the register, and its `global` the immediate's symbol.
  int64_t immediate;
} AsmLocation;

// The hard registers that an instruction uses without naming them.
typedef struct {
  RegisterSet reads, writes;
  const AsmStatement *statement;
  AsmLocation *locations;
  HardRegister label_register; // Receives the number of the label that an `asm goto` took.
  bool has_early_result;
  bool passes_wide_vectors;
} Implicit;

typedef struct {
  MachineOpcode opcode;
  IrType type;
  ConditionCode condition;
  uint8_t memory; // The Role that is in memory, or NOT_IN_MEMORY.
  bool has_immediate;
  bool is_volatile;
  Register registers[REGISTER_ROLES];
  MachineId next, previous;
  Position position;
  uint32_t scope;
  Place place;
  union {
    int64_t immediate; // Also a local label's number, or a binding's IR_BIND.
    const Implicit *implicit;
    const char *text;
  };
} Machine;

typedef struct {
  IrType type; // IR_I32, IR_I64, or whatever gives the size of a vector register's contents.
  bool crosses_blocks;
  MachineId recipe; // Its one definition, if that can be repeated anywhere instead of a reload.
} VirtualRegister;

typedef struct {
  MachineId first, last;
  BlockId forwarded_to;                    // Set if the block only jumps there, and so is left out.
  bool starts_with_frame, ends_with_frame; // Whether the prologue has run by then.
  bool is_jumped_to;
  uint8_t align_log2;
} MachineBlock;

#define NO_SLOT_OFFSET INT64_MIN

typedef struct {
  bool uses_frame_pointer;
  bool is_realigned; // Slots are then found from %rsp, or with alloca from a saved register.
  bool has_alloca;
  bool makes_calls;
  uint8_t align_log2;
  uint8_t outgoing_align_log2; // What the arguments on the stack need of %rsp.
  uint32_t outgoing_size;
  Value cleanup_list; // Its slot, if there is one; the function then has a landing pad.
  RegisterSet saved;  // Callee-saved registers that the prologue pushes.
  uint64_t size;      // What the prologue subtracts from %rsp after its pushes.
  HardRegister slot_base;
  int64_t *slot_offsets; // From `slot_base`; NO_SLOT_OFFSET for a slot that nothing uses.
  HardRegister incoming_base;
  int64_t incoming_offset;
} Frame;

// Where the value of an IR_BIND is, at that point: in either place, both or neither.
typedef struct {
  HardRegister hard;
  uint32_t slot_plus_one;
  int32_t addend; // The value is that much more than what they hold.
} Binding;

typedef struct {
  IrFunction *ir;
  Vector(Machine) code;
  Vector(VirtualRegister) virtuals; // Indexed by Register, so the first FIRST_VIRTUAL are unused.
  MachineBlock *blocks;             // By BlockId.
  IndexVector order;                // The reverse postorder, until the blocks are laid out.
  Register *value_registers;        // By Value; 0 for one that needed none.
  Binding *bindings;                // By Value; null unless the priority allocator met any.
  RegisterSet allocatable;
  Frame frame;
  uint32_t local_label_count;
  bool uses_vex;
  bool uses_wide_vectors;
} MachineFunction;

static inline Machine *machine_at(const MachineFunction *function, MachineId id) {
  return &function->code.items[id];
}

static inline bool machine_has(const Machine *machine, unsigned traits) {
  return machine_table[machine->opcode].traits & traits;
}

static inline bool is_tied(const MachineFunction *function, const Machine *machine) {
  return machine_has(machine, MACHINE_TIED) &&
         !(function->uses_vex && machine_has(machine, MACHINE_SSE));
}

static inline bool is_copy(const Machine *machine) {
  return machine->opcode == M_MOVE && machine->registers[RESULT] && machine->registers[FIRST];
}

// Narrower integers take 32 bits, with rubbish in the upper ones.
static inline IrType register_type(IrType type) {
  return type < IR_I32 ? IR_I32 : type == IR_F16 ? IR_F32 : type;
}

static inline bool uses_vector_register(IrType type) {
  return type > IR_I128;
}

static inline RegisterSet registers_for(const MachineFunction *function, IrType type) {
  return function->allocatable &
         (uses_vector_register(type) ? VECTOR_REGISTERS : GENERAL_REGISTERS);
}

// The register that the allocators try first, of a set that is not empty.
HardRegister preferred_register(RegisterSet set);

// Null if there are none.
const Implicit *implicit_registers(const Machine *machine);

// Whether that source must not share the result's register, as it is read after that is written.
bool is_read_late(const MachineFunction *function, const Machine *machine, Role role);

// The source that MACHINE_FOLDS is about.
static inline Role last_source(const Machine *machine) {
  return machine->registers[SECOND] || machine->memory == SECOND ? SECOND : FIRST;
}

// The bytes that the instruction reads or writes there.
unsigned operand_size(const Machine *machine, Role role);

static inline Machine machine_of(MachineOpcode opcode, IrType type, Register result, Register first,
                                 Register second) {
  return (Machine){opcode, type, .memory = NOT_IN_MEMORY, .registers = {result, first, second}};
}

static inline void set_memory(Machine *machine, Role role, Address address) {
  machine->memory = role;
  machine->registers[role] = NO_REGISTER;
  machine->registers[BASE] = address.base;
  machine->registers[INDEX] = address.index;
  machine->place = address.place;
}

static inline void set_immediate(Machine *machine, int64_t immediate) {
  machine->has_immediate = true;
  machine->immediate = immediate;
}

static inline Address slot_address(const IrFunction *function, Value slot) {
  return (Address){{PLACE_SLOT, .number = instruction_at(function, slot)->index}};
}

static inline Machine machine_load(IrType type, Register to, Address from) {
  Machine load = machine_of(M_MOVE, type, to, 0, 0);
  set_memory(&load, FIRST, from);
  return load;
}

static inline Machine machine_store(IrType type, Address to, Register from) {
  Machine store = machine_of(M_MOVE, type, 0, from, 0);
  set_memory(&store, RESULT, to);
  return store;
}

// Adds a copy of `machine` before `before`, or at the end of the block if that is 0. One that has
// no position takes that of `before`. Pointers to other instructions become invalid.
Machine *insert_machine(MachineFunction *function, BlockId block, MachineId before,
                        Machine machine);
void remove_machine(MachineFunction *function, BlockId block, MachineId id);

Register new_virtual(MachineFunction *function, IrType type);

// A slot in which a register of this type can be kept.
Value new_spill_slot(MachineFunction *function, IrType type);

#define each_machine(id, function, block)                         \
  for (MachineId id = (function)->blocks[block].first, id##_next; \
       id && (id##_next = machine_at(function, id)->next, true); id = id##_next)
#define each_machine_backward(id, function, block)               \
  for (MachineId id = (function)->blocks[block].last, id##_next; \
       id && (id##_next = machine_at(function, id)->previous, true); id = id##_next)
#define each_register(hard, set)              \
  for (RegisterSet hard##_left = (set), hard; \
       hard##_left && (hard = __builtin_ctzll(hard##_left), true); hard##_left &= hard##_left - 1)
